// A state machine: patrol, chase, search, and back to the patrol. A sighting alerts the whole team.
//
// For attackers with limited sight. Try it on `museum`, whose guards have routes.
let patience = param("patience", 150, 0, 600);

// First the transitions.
let seen = me.nearest_opponent();
if seen != () {
    memory.state = "chase";
    team.last_seen = seen.cell;
} else if memory.state == "chase" {
    memory.state = "search";
    memory.spot = team.last_seen;
    memory.give_up = me.tick + patience;
} else if memory.state == () || memory.state == "search" && me.tick > memory.give_up {
    memory.state = "patrol";
}
me.label(memory.state);

// Then what each state does.
switch memory.state {
    "chase" => {
        me.colour("red");
        me.note(`I am after ${seen}.`);
        me.step_toward(seen)
    }
    "search" => {
        me.colour("orange");
        me.note(`It was last seen at ${team.last_seen}. I look round there until tick ${memory.give_up}.`);
        if me.step_toward(memory.spot) == "stay" {
            memory.spot = me.pick(me.visible() + [me.cell]);
        }
        me.step_toward(memory.spot)
    }
    "patrol" => {
        me.colour("yellow");
        if me.step_toward(memory.stop ?? me) == "stay" {
            // With no route, it strolls to somewhere that it can see.
            let route = me.route();
            memory.stops = (memory.stops ?? -1) + 1;
            memory.stop = if route.is_empty() {
                me.pick(me.visible() + [me.cell])
            } else {
                route[memory.stops % route.len()]
            };
        }
        me.line(me.route(), "yellow");
        me.note(`All is calm. I walk to ${memory.stop}.`);
        me.step_toward(memory.stop)
    }
}
