//! Collision, distance fields, shortest paths, safe loops, generators and spawning.

use std::collections::{HashMap, VecDeque};

use crate::common::{any_map, list_floor_cells, map_size, proptest_config};
use chaselab::prelude::*;
use proptest::{
    collection::vec,
    prelude::{Strategy as Arbitrary, any},
    prop_assert, prop_assert_eq, proptest,
};

/// One BFS step, in points.
const STEP: u32 = CELL as u32;

/// The reference collision test: all four corners of a bot at `position` are on floor.
fn are_corners_on_floor(map: &Map, position: Point) -> bool {
    let corner_offsets = [(-6, -6), (5, -6), (-6, 5), (5, 5)];
    corner_offsets.iter().all(|(dx, dy)| map.is_floor(Point::new(position.x + dx, position.y + dy).cell()))
}

/// The reference search: a BFS over individual points, to every position that is reachable from `source`.
fn compute_point_distances(map: &Map, source: Point) -> HashMap<Point, u32> {
    let mut distances = HashMap::new();
    let mut queue = VecDeque::from([(source, 0)]);
    while let Some((position, distance)) = queue.pop_front() {
        if are_corners_on_floor(map, position) && !distances.contains_key(&position) {
            distances.insert(position, distance);
            queue.extend(Direction::ALL.map(|direction| (position.moved(direction, 1), distance + 1)));
        }
    }
    distances
}

/// The positions that are reachable from cell (0, 0), in a deterministic order.
fn list_reachable_positions(map: &Map) -> Vec<Point> {
    let mut positions: Vec<_> = compute_point_distances(map, Cell::new(0, 0).centre()).into_keys().collect();
    positions.sort_by_key(|position| (position.x, position.y));
    positions
}

fn run_bfs(map: &Map, sources: impl IntoIterator<Item = Point>) -> Field {
    let mut field = Field::default();
    field.start(map, sources);
    field.finish(map);
    field
}

/// Calls `measure` on a field that holds the result of an earlier search.
fn measure_in_reused_field(map: &Map, sources: &[Point]) -> Field {
    let mut field = run_bfs(map, [Cell::new(0, 0).centre()]);
    field.measure(map, sources.iter().copied());
    field
}

fn collect_distances(field: &Field) -> HashMap<Cell, u32> {
    field.reached().map(|reached| (reached.cell, reached.distance)).collect()
}

/// A map with up to 15 sources, which is on both sides of the source limit of the all-pairs table.
fn any_map_with_sources() -> impl Arbitrary<Value = (Map, Vec<Point>)> {
    (any_map(9), vec(any::<usize>(), 0..16)).prop_map(|(map, indices)| {
        let positions = list_reachable_positions(&map);
        let sources = indices.iter().map(|index| positions[index % positions.len()]).collect();
        (map, sources)
    })
}

proptest! {
    #![proptest_config(proptest_config(60))]

    #[test]
    fn measure_gives_the_same_distances_as_bfs((map, sources) in any_map_with_sources()) {
        let measured = measure_in_reused_field(&map, &sources);
        prop_assert_eq!(collect_distances(&measured), collect_distances(&run_bfs(&map, sources)));
    }

    #[test]
    fn start_clears_a_measured_field((map, sources) in any_map_with_sources()) {
        let mut field = measure_in_reused_field(&map, &sources);
        field.start(&map, []);
        prop_assert!(map.size().cells().all(|cell| field.at(cell) == UNREACHED));
    }

    #[test]
    fn field_queries_match_a_scan_of_the_distances((map, sources) in any_map_with_sources()) {
        let searched = run_bfs(&map, sources.clone());
        let distances = collect_distances(&searched);
        let near_cell_count = distances.values().filter(|&&distance| distance < 2 * STEP).count();
        let is_local_maximum = |cell: &Cell| match distances.get(cell) {
            Some(&distance) => map.neighbours(*cell).all(|neighbour| distances[&neighbour] <= distance),
            None => false,
        };
        for field in [searched, measure_in_reused_field(&map, &sources)] {
            prop_assert_eq!(field.within(2).count(), near_cell_count);
            prop_assert!(distances.values().all(|&distance| distance <= field.bound()));
            prop_assert!(field.peaks().map(|peak| peak.cell).eq(map.size().cells().filter(is_local_maximum)));
        }
    }

    #[test]
    fn step_back_gives_the_first_neighbour_one_step_nearer((map, sources) in any_map_with_sources()) {
        let field = run_bfs(&map, sources);
        for Reached { cell, distance, .. } in field.reached() {
            let is_nearer = |&direction: &Direction| field.at(cell.neighbour(direction)) + STEP == distance;
            prop_assert_eq!(field.step_back(cell), map.exits(cell).iter().find(is_nearer));
        }
    }

    #[test]
    fn each_cell_records_a_nearest_source((map, sources) in any_map_with_sources()) {
        let single_source_fields: Vec<_> = sources.iter().map(|&source| run_bfs(&map, [source])).collect();
        for reached in run_bfs(&map, sources).reached() {
            prop_assert_eq!(single_source_fields[reached.source as usize].at(reached.cell), reached.distance);
        }
    }

    #[test]
    fn resumed_search_equals_an_uninterrupted_one(
        (map, sources) in any_map_with_sources(),
        visit_limit in 0..40_usize,
    ) {
        let mut field = Field::default();
        field.start(&map, sources.clone());
        let mut visit_count = 0;
        field.flood(&map, |_| {
            visit_count += 1;
            if visit_count > visit_limit { Visit::Pause } else { Visit::Spread }
        });
        field.finish(&map);
        prop_assert_eq!(collect_distances(&field), collect_distances(&run_bfs(&map, sources)));
    }

    #[test]
    fn shortest_paths_match_a_bfs_over_points(map in any_map(7), random_index in any::<usize>()) {
        let positions = list_reachable_positions(&map);
        let target = positions[random_index % positions.len()];
        let expected_distances = compute_point_distances(&map, target);
        let field = run_bfs(&map, [target]);
        for (&position, &distance) in &expected_distances {
            prop_assert_eq!(field.route_length(&map, position, target), distance);
            let expected_directions = Directions::ALL.filter(|direction| {
                expected_distances.get(&position.moved(direction, 1)).is_some_and(|&next| next < distance)
            });
            prop_assert_eq!(field.toward(&map, position, target), expected_directions);
        }

        let start = positions[random_index / 7 % positions.len()];
        let polyline = field.route(&map, start, target);
        let polyline_length: u32 = polyline.array_windows().map(|&[from, to]| from.manhattan(to)).sum();
        prop_assert_eq!(polyline_length, expected_distances[&start]);
    }

    #[test]
    fn collision_matches_a_test_of_the_corners(mut map in any_map(5), toggled_cells in any::<[(u8, u8); 3]>()) {
        for (x, y) in toggled_cells {
            let cell = Cell::new(i32::from(x % 5), i32::from(y % 5));
            map.set_floor(cell, !map.is_floor(cell));
        }
        for y in -15..100 {
            for x in -15..100 {
                let position = Point::new(x, y);
                let fits = are_corners_on_floor(&map, position);
                let expected_directions = Directions::ALL
                    .filter(|direction| fits && are_corners_on_floor(&map, position.moved(direction, 1)));
                prop_assert_eq!(map.fits(position), fits);
                prop_assert_eq!(map.open(position), expected_directions);
            }
        }
    }

    #[test]
    fn multi_source_field_is_the_minimum_of_single_source_fields(
        map in any_map(12),
        source_choices in any::<[(u16, u8); 4]>(),
    ) {
        let floor_cells = list_floor_cells(&map);
        let sources = source_choices.map(|(cell_index, initial_distance)| {
            (floor_cells[usize::from(cell_index) % floor_cells.len()], u32::from(initial_distance))
        });
        let mut field = Field::default();
        field.start_at(&map, sources);
        field.finish(&map);

        let single_source_fields =
            sources.map(|(cell, initial_distance)| (run_bfs(&map, [cell.centre()]), initial_distance));
        for &cell in &floor_cells {
            let expected = single_source_fields
                .iter()
                .map(|(field, initial_distance)| field.at(cell).saturating_add(*initial_distance))
                .min();
            prop_assert_eq!(Some(field.at(cell)), expected);
        }
    }

    #[test]
    fn regions_match_bfs_reachability(map in any_map(12), random_index in any::<usize>()) {
        let floor_cells = list_floor_cells(&map);
        let source = floor_cells[random_index % floor_cells.len()];
        let field = run_bfs(&map, [source.centre()]);
        for cell in map.size().cells() {
            prop_assert_eq!(map.regions().connected(cell, source), field.at(cell) != UNREACHED);
        }
    }

    #[test]
    fn generators_are_deterministic(width in 1..50_usize, height in 1..50_usize, seed in any::<u64>()) {
        let size = map_size(width, height);
        for generator in Generator::ALL {
            prop_assert_eq!(generator.generate(size, seed), generator.generate(size, seed));
        }
    }

    #[test]
    fn generated_floor_is_connected(width in 1..50_usize, height in 1..50_usize, seed in any::<u64>()) {
        for generator in Generator::ALL {
            let map = generator.generate(map_size(width, height), seed);
            let source = list_floor_cells(&map)[0].centre();
            prop_assert_eq!(run_bfs(&map, [source]).reached().count(), map.floor_cells());
        }
    }

    #[test]
    fn maze_is_a_tree_and_loops_is_not(width in 1..50_usize, height in 1..50_usize, seed in any::<u64>()) {
        let generates_tree = |generator: Generator| {
            let map = generator.generate(map_size(width, height), seed);
            let degree_sum: usize = list_floor_cells(&map).into_iter().map(|cell| map.exits(cell).len()).sum();
            degree_sum / 2 == map.floor_cells() - 1
        };
        prop_assert!(generates_tree(Generator::Maze));
        prop_assert!(!generates_tree(Generator::Loops) || width.min(height) < 3);
    }

    #[test]
    fn spawned_teams_are_four_cells_apart_if_the_region_allows(
        map in any_map(9),
        attacker_count in 1..9_usize,
        seed in any::<u64>(),
    ) {
        const MIN_SEPARATION: u32 = 4 * STEP;
        let bots = Spawn::new(attacker_count, 2).unwrap().place(&map, seed).unwrap();
        let region: Vec<_> = map.regions().largest().collect();
        prop_assert_eq!(bots.len(), attacker_count + 2);
        prop_assert!(bots.iter().all(|bot| region.contains(&bot.cell)));

        let farthest_cells =
            region.iter().filter_map(|cell| run_bfs(&map, [cell.centre()]).reached().next_back());
        let diameter = farthest_cells.map(|reached| reached.distance).max().unwrap();
        let attackers = bots.iter().filter(|bot| bot.team == Team::Attacker);
        let attacker_field = run_bfs(&map, attackers.map(|bot| bot.cell.centre()));
        for defender in bots.iter().filter(|bot| bot.team == Team::Defender) {
            prop_assert!(attacker_field.at(defender.cell) >= MIN_SEPARATION || diameter < MIN_SEPARATION);
        }
    }

    #[test]
    fn cell_line_is_four_connected_between_its_ends(endpoints in any::<[(i8, i8); 2]>()) {
        let [from, to] = endpoints.map(|(x, y)| Cell::new(x.into(), y.into()));
        let line: Vec<_> = from.line(to).collect();
        prop_assert_eq!(line.first(), Some(&from));
        prop_assert_eq!(line.last(), Some(&to));
        prop_assert!(line.array_windows().all(|[cell, next]| cell.centre().manhattan(next.centre()) == STEP));
    }
}

/// The rows of `map`, with `o` for a cell on a safe loop and `-` for any other cell.
fn render_safe_loops(map: &Map) -> Vec<String> {
    let symbols = Grid::from_fn(map.size(), |cell| if map.havens().contains(cell) { 'o' } else { '-' });
    symbols.rows().map(String::from_iter).collect()
}

#[test]
fn safe_loops_include_a_ring_and_exclude_a_dead_end() {
    let map = Scenario::parse("...###\n.#....\n...###").unwrap().map;
    assert_eq!(render_safe_loops(&map), ["ooo---", "o-o---", "ooo---"]);
}

#[test]
fn open_room_has_no_safe_loops() {
    assert_eq!(render_safe_loops(&Map::empty(map_size(4, 3))), ["----"; 3]);
}

#[test]
fn set_floor_invalidates_the_cached_pathfinding_results() {
    let (left, centre, right) = (Cell::new(0, 1), Cell::new(1, 1), Cell::new(2, 1));
    let mut map = Map::empty(map_size(3, 3));
    assert!(map.havens().is_empty() && map.regions().connected(left, centre));
    assert_eq!(measure_in_reused_field(&map, &[left.centre()]).at(right), 2 * STEP);

    map.set_floor(centre, false);
    assert!(!map.havens().is_empty() && !map.regions().connected(left, centre));
    assert_eq!(measure_in_reused_field(&map, &[left.centre()]).at(right), 4 * STEP);
}
