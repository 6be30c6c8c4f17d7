// The four ghosts: none plans a route, yet each aims at another cell, and together they surround you.
//
// For attackers. Try it on `pellets`. The targets are those of the 1980 arcade game.
let scatter_ticks = param("scatter", 210, 0, 900);
let chase_ticks = param("chase", 600, 30, 1800);

fn cells_apart(one, other) {
    hypot((one.column - other.column).to_float(), (one.row - other.row).to_float())
}

// The bots decide in turn, so they can count themselves off.
if me.is_first {
    team.counted = 0;
    team.leader = me.cell;
}
let nth = team.counted % 4;
team.counted += 1;
me.label(["chaser", "ambusher", "flanker", "shy"][nth]);
me.colour(["red", "pink", "cyan", "orange"][nth]);

let prey = me.nearest_opponent();
let corner = [cell(me.columns - 1, 0), cell(0, 0), cell(me.columns - 1, me.rows - 1), cell(0, me.rows - 1)][nth];
let is_scattering = prey == () || me.tick % (scatter_ticks + chase_ticks) < scatter_ticks;
let target = if is_scattering {
    corner
} else if nth == 0 {
    prey.cell
} else if nth == 1 {
    ahead(prey, prey.heading, 4)
} else if nth == 2 {
    // As far beyond the prey as the first ghost is short of it.
    let pivot = ahead(prey, prey.heading, 2);
    me.line(team.leader, pivot, "cyan");
    cell(2 * pivot.column - team.leader.column, 2 * pivot.row - team.leader.row)
} else if cells_apart(me, prey) > 8 {
    prey.cell
} else {
    corner
};
me.mark(target);
me.note(`I ${if is_scattering { "scatter to" } else { "aim at" }} ${target}.`);

// A ghost turns only in the middle of a cell, and turns back only in a dead end.
if me.place != me.cell {
    return me.heading;
}
let best = reverse(me.heading);
let least = ();
for way in me.open() {
    let gap = cells_apart(ahead(me, way, 1), target);
    me.score(way, gap);
    if way != reverse(me.heading) && (least == () || gap < least) {
        best = way;
        least = gap;
    }
}
best
