// Minimax with alpha-beta pruning: imagines the next steps of the chase, a cell at a time.
//
// It plays either side. The runner wants a long walk between the two, and the hunter a short one.
let depth = param("depth", 5, 1, 9);

// What the chase is worth to the runner, if both do their best for `depth` more steps. The runner can
// already make sure of `low`, and the hunter of `high`, so anything outside those need not be exact.
fn worth(me, runner, hunter, is_runners_turn, depth, low, high) {
    if touches(runner, hunter) {
        // To be caught sooner is worse.
        return -depth;
    }
    if depth == 0 {
        return me.distance(hunter, runner);
    }
    let from = if is_runners_turn { runner } else { hunter };
    for next in me.neighbours(from) + [from] {
        if is_runners_turn {
            low = max(low, worth(me, next, hunter, false, depth - 1, low, high));
        } else {
            high = min(high, worth(me, runner, next, true, depth - 1, low, high));
        }
        if low >= high {
            break;
        }
    }
    if is_runners_turn { low } else { high }
}

let other = me.nearest_opponent();
if other == () {
    return "stay";
}
let is_runner = me.team == "defender";
if !is_runner && me.distance(other) <= 24 {
    me.note("It is too near to need a search.");
    return me.step_toward(other);
}

// It thinks again only when it has reached the cell that it chose.
if memory.next == () || memory.next == me.place || me.distance(memory.next) == () {
    let far = 1_000_000;
    let best = -far;
    for way in me.open(me.cell) {
        let next = ahead(me, way, 1);
        let score = if is_runner {
            worth(me, next, other.cell, false, depth - 1, -far, far)
        } else {
            -worth(me, other.cell, next, true, depth - 1, -far, far)
        };
        me.score(way, score);
        if score > best {
            best = score;
            memory.next = next;
        }
    }
}
me.note(`I looked ${depth} steps ahead against ${other}, and chose ${memory.next}.`);
me.step_toward(memory.next ?? me)
