//! Importing objects and entities as bots, routes and goals.

use chaselab::prelude::*;

use super::{
    helpers::{open_level, render_scenario},
    samples::{create_ldtk_sample, create_tmx_sample_with_objects},
};

/// Formats a Tiled map of 12×2 cells of 10 pixels, whose only wall tile is the last cell.
pub fn format_map_with_objects(objects: &str) -> String {
    format!(
        "<map width='12' height='2' tilewidth='10' tileheight='10'>\
         <layer name='Walls'><data encoding='csv'>{}1</data></layer>\
         <objectgroup name='Things'>{objects}</objectgroup></map>",
        "0,".repeat(23)
    )
}

fn format_polyline(id: usize, name: &str) -> String {
    format!("<object id='{id}' name='{name}' x='5' y='5'><polyline points='0,0 50,0'/></object>")
}

/// Imports a map with `objects`, and counts the bots that have a route.
fn count_routes(objects: &str) -> usize {
    let scenario = open_level(format_map_with_objects(objects)).unwrap().scenario;
    scenario.bots.fixed_bots().iter().filter(|bot| bot.route.is_some()).count()
}

/// Returns the coordinates of the first attacker's waypoints.
fn get_attacker_route(scenario: &Scenario) -> Vec<(i32, i32)> {
    let attacker = scenario.bots.fixed_bots().iter().find(|bot| bot.team == Team::Attacker).unwrap();
    attacker.route.as_ref().unwrap().iter().map(|waypoint| (waypoint.x, waypoint.y)).collect()
}

#[test]
fn tiled_objects_become_bots_routes_and_goals() {
    let map_with_referenced_route = create_tmx_sample_with_objects();
    let map_with_named_route = map_with_referenced_route.replace("id='7'", "id='8' name='patrol'");
    for map in [map_with_referenced_route, map_with_named_route] {
        let loaded = open_level(map).unwrap();
        assert_eq!(render_scenario(&loaded.scenario), "####\n#D$#\n#E.A\n");
        assert_eq!(get_attacker_route(&loaded.scenario), [(1, 2), (2, 2), (2, 1)]);
        assert_eq!(
            loaded.import.unwrap().summary,
            "Tiled map, 4×3; walls: `Walls` (7 cells); found 1 attacker, 1 route, 1 defender, 1 exit, \
             1 piece of loot. Objects: 1 moved out of a wall; 1 ignored."
        );
    }
}

#[test]
fn ldtk_entities_become_bots_and_routes() {
    let scenario = open_level(create_ldtk_sample()).unwrap().scenario;
    assert_eq!(render_scenario(&scenario), "####\n#D.#\n#..A\n");
    assert_eq!(get_attacker_route(&scenario), [(3, 2), (1, 2)]);
}

#[test]
fn only_non_empty_route_properties_reference_routes() {
    for (property_name, value, expected_route_count) in
        [("patrolSpeed", "2", 0), ("route", "", 0), ("patrolPath", "2", 1), ("path_id", "2", 1)]
    {
        let objects = format!(
            "<object id='1' name='guard' x='5' y='5'>\
             <properties><property name='{property_name}' value='{value}'/></properties></object>{}",
            format_polyline(2, "")
        );
        assert_eq!(count_routes(&objects), expected_route_count, "{property_name}");
    }
}

#[test]
fn every_named_route_is_assigned_when_all_start_at_one_cell() {
    // More than the 8 nearest guards that the reader first considers for each route.
    const GUARD_COUNT: usize = 11;
    let mut objects = String::new();
    for guard_index in 0..GUARD_COUNT {
        objects += &format!("<object name='guard' x='{}' y='5'/>", 10 * guard_index + 5);
        objects += &format_polyline(guard_index + 1, "path");
    }
    assert_eq!(count_routes(&objects), GUARD_COUNT);
}
