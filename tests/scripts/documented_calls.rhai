// Makes each call that docs/scripts.md shows. For an attacker on a map with loot and an exit.

let range = param("range", 6, 1, 12);
let prey = me.nearest_opponent();
let target = cell(2, 1);
memory.calls = 1;
team.calls = 1;
print("print");
debug("debug");

// Bots and positions
for position in [me, prey, target] {
    let coordinates = [position.x, position.y, position.column, position.row, position.cell];
}
for bot in [me, prey] {
    let properties = [bot.id, bot.speed, bot.heading, bot.place, bot.sight, bot.cone, bot.team];
}
let properties = [prey.seen_at, me.tick, me.columns, me.rows, me.is_first, me.loot_left, me.opponents_left];
let moves = ["left", "right", "up", "down", "stay", reverse("left"), "attacker", "defender"];
let numbers = [3, 1, 2];
numbers.sort(|a, b| a - b);

// Queries
let answers = [
    me.open(), me.is_open("right"), me.after("right"), me.is_wall(target), me.danger(target),
    me.allies(), me.opponents(), me.opponent_distance(target), me.distance(target), me.step_toward(target),
    me.can_see(target), me.random(5), me.pick(numbers), me.builtin("chaser"),
];
answers = [
    me.loot(), me.exits(), me.nearest_goal(), me.route(), me.sightings(), me.notices(target),
    me.is_watched(target), me.visible(), me.visible(prey), me.step_toward(target, [cell(1, 1)]),
];

// Lookahead
answers = [
    me.distance(prey, target), me.open(target), me.after(prey, "left"), me.step_toward(prey, target),
    me.neighbours(target), me.cells(), ahead(target, "left", 2), touches(me, prey),
];

// Grids and queues
let grid = me.grid(0);
grid[target] = 1;
let distances = me.flood([target]) + me.flood(target, [cell(1, 1)]) - 1;
let influence = max(min(grid.spread(0.5) * 2 / 3, 1), distances);
answers = [influence.lowest(), influence.highest(), me.downhill(influence), me.uphill(influence)];
let frontier = queue();
frontier.push(true);
frontier.push(false, 2);
answers = [frontier.pop(), frontier.len, frontier.is_empty()];

// Constants and methods
const RANGE = 48;
fn visit() { this.push(global::RANGE); }
answers.visit();

// Debug output
me.score("right", 1);
me.mark(target);
me.paint([target]);
me.line(me, prey);
me.line([me, target, prey]);
me.show(grid);
me.show(grid, "influence");
me.label("label");
for colour in ["red", "pink", "cyan", "orange", "violet", "white", "blue", "green", "yellow"] {
    me.colour(colour);
    me.mark(target, colour);
    me.paint(target, colour);
    me.line(me, prey, colour);
}
me.note("Every call succeeded.");
return "right";
