// A breadth-first search in plain Rhai, as a student would first write it. It notes the steps to the prey.
let prey = me.nearest_opponent();
let steps = [];
steps.pad(me.columns * me.rows, -1);
steps[me.row * me.columns + me.column] = 0;
let waiting = [[me.column, me.row]];
let head = 0;
while head < waiting.len() {
    let here = waiting[head];
    head += 1;
    for way in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
        let x = here[0] + way[0];
        let y = here[1] + way[1];
        if !me.is_wall(cell(x, y)) && steps[y * me.columns + x] < 0 {
            steps[y * me.columns + x] = steps[here[1] * me.columns + here[0]] + 1;
            waiting.push([x, y]);
        }
    }
}
me.note(steps[prey.row * me.columns + prey.column]);
"stay"
