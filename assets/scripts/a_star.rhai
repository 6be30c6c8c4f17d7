// A*, written out: finds its own way to the nearest opponent, and shows the search.
//
// Click the bot to see the cells that it tried. At greed 0 this is Dijkstra's search, which tries the
// most. Above 1 it tries fewer, but may miss the shortest way.
let greed = param("greed", 1.0, 0.0, 5.0);

// The steps from one cell to another, if there were no walls.
fn guess(from, goal) {
    abs(from.column - goal.column) + abs(from.row - goal.row)
}

let prey = me.nearest_opponent();
if prey == () {
    return "stay";
}
let start = me.cell;
let goal = prey.cell;

let steps = me.grid(());
let came_from = me.grid(());
let frontier = queue();
steps[start] = 0;
frontier.push(start, 0);

let tried = 0;
while !frontier.is_empty() {
    let here = frontier.pop();
    if here == goal {
        break;
    }
    tried += 1;
    me.paint(here);
    for next in me.neighbours(here) {
        if steps[next] == () || steps[here] + 1 < steps[next] {
            steps[next] = steps[here] + 1;
            came_from[next] = here;
            frontier.push(next, steps[next] + greed * guess(next, goal));
        }
    }
}

// Follow the trail back from the goal. It ends at the first step.
let first = goal;
while first != start && came_from[first] != start {
    me.line(first, came_from[first], "white");
    first = came_from[first];
}
me.note(`I tried ${tried} cells, and found a way of ${steps[goal]} steps.`);
me.step_toward(if first == goal { prey } else { first })
