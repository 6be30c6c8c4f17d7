// An influence map in plain Rhai: rows of numbers, kept in memory and blurred five times a tick.
let prey = me.nearest_opponent();
if memory.rows == () {
    let row = [];
    row.pad(me.columns, 0.0);
    memory.rows = [];
    memory.rows.pad(me.rows, row);
}
memory.rows[prey.row][prey.column] = 1024.0;
for pass in 0..5 {
    let next = memory.rows;
    for y in 0..me.rows {
        for x in 0..me.columns {
            if me.is_wall(cell(x, y)) { continue; }
            for way in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
                if !me.is_wall(cell(x + way[0], y + way[1])) {
                    next[y][x] = max(next[y][x], memory.rows[y + way[1]][x + way[0]] / 2.0);
                }
            }
        }
    }
    memory.rows = next;
}
me.note(memory.rows[prey.row][prey.column - 5]);
"stay"
