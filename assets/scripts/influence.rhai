// An influence map: the team works out once a tick who holds each cell, and each bot climbs it.
//
// For defenders. Pick the Field overlay to see the map.
let fade = param("fade", 0.85, 0.5, 0.99);
let wanderlust = param("wanderlust", 0.3, 0.0, 1.0);

// The first bot to decide plans for all of them, and leaves the result in `team`.
if me.is_first {
    let threats = me.grid(0);
    for other in me.opponents() {
        threats[other] = -100;
    }
    let danger = threats.spread(fade);

    // Danger alone would hold a bot in the nearest corner, so the safest cell of all pulls too.
    let refuge = me.grid(0);
    refuge[danger.highest()] = 100;
    team.influence = danger + refuge.spread(0.95) * wanderlust;
    team.refuge = danger.highest();
}

me.show(team.influence, "influence: high is safe");
me.mark(team.refuge, "green");
me.note(`The influence here is ${team.influence[me].round()}. I climb it.`);
me.uphill(team.influence)
