// A* in plain Rhai, with maps keyed by text and a list that is scanned for its best entry.
fn key(x, y) { `${x},${y}` }
let prey = me.nearest_opponent();
let open = [#{ x: me.column, y: me.row, f: 0 }];
let cost = #{};
let parent = #{};
cost[key(me.column, me.row)] = 0;
while open.len() > 0 {
    let best = 0;
    for i in 1..open.len() {
        if open[i].f < open[best].f { best = i; }
    }
    let here = open.remove(best);
    if here.x == prey.column && here.y == prey.row { break; }
    for way in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
        let x = here.x + way[0];
        let y = here.y + way[1];
        let g = cost[key(here.x, here.y)] + 1;
        if !me.is_wall(cell(x, y)) && (!(key(x, y) in cost) || g < cost[key(x, y)]) {
            cost[key(x, y)] = g;
            parent[key(x, y)] = #{ x: here.x, y: here.y };
            open.push(#{ x: x, y: y, f: g + abs(x - prey.column) + abs(y - prey.row) });
        }
    }
}
me.note(cost[key(prey.column, prey.row)]);
"stay"
