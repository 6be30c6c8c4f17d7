//! Bad arguments to the library, and defects in a user's strategy.

use chaselab::prelude::*;

use crate::common::{assert_mentions, map_size, match_options, parse_scenario, start_match};

/// The callback in which a [`DefectiveStrategy`] misbehaves.
#[derive(Clone, Copy, PartialEq)]
enum Defect {
    None,
    PanicInEffort,
    PanicInTune,
    PanicInTuneAboveDefault,
    HugeImaginedId,
}

#[derive(Clone)]
struct DefectiveStrategy(Defect);

impl Strategy for DefectiveStrategy {
    type Memory = ();

    fn tune(&mut self, parameters: &mut Parameters) {
        let caution = parameters.get("caution", 0.5_f32, 0.1..=0.9, "");
        assert!(self.0 != Defect::PanicInTune, "defect in tune");
        assert!(self.0 != Defect::PanicInTuneAboveDefault || caution <= 0.5, "defect in tune");
    }

    fn effort(&self, _: &WorldView) -> usize {
        assert!(self.0 != Defect::PanicInEffort, "defect in effort");
        1
    }

    fn decide(&self, me: &mut Mind<()>, world: &WorldView) -> Intent {
        if self.0 == Defect::HugeImaginedId {
            let opponent = Bot { id: BotId(u32::MAX - 1), team: Team::Defender, ..me.bot };
            world.imagine(Team::Attacker, std::iter::once(opponent), None);
        }
        Some(Direction::Right)
    }
}

/// Registers a strategy with `defect` as `Ambush`, and plays it under the name `name`.
fn play_with_defect(defect: Defect, name: &str, caution: Option<f64>) -> Result<Option<Outcome>, String> {
    let registry = Registry::builtin().with("Ambush", Teams::Attackers, "", DefectiveStrategy(defect));
    let mut scenario = Scenario::parse("A..D").unwrap().with(&match_options(name, "null"));
    if let Some(caution) = caution {
        scenario.teams[Team::Attacker].parameters.set("caution", caution);
    }
    let setup = scenario.setup(&registry).map_err(|error| error.to_string())?;
    Match::new(setup).play().map(|summary| summary.outcome).map_err(|failure| failure.to_string())
}

#[test]
fn defect_in_a_callback_fails_the_match() {
    let cases = [
        (Defect::PanicInEffort, None, "defect in effort"),
        (Defect::PanicInTune, None, "defect in tune"),
        (Defect::PanicInTuneAboveDefault, Some(0.8), "defect in tune"),
        (Defect::HugeImaginedId, None, "id 4294967294"),
    ];
    for (defect, caution, expected_message) in cases {
        let error = play_with_defect(defect, "Ambush", caution).unwrap_err();
        assert_mentions(&error, &["`Ambush` failed on tick 1", expected_message]);
    }
}

#[test]
fn registered_name_is_found_in_any_case() {
    for name in ["Ambush", "ambush", "AMBUSH"] {
        assert_eq!(play_with_defect(Defect::None, name, None), Ok(Some(Outcome::Caught)), "{name}");
    }
}

#[test]
fn f32_parameter_accepts_the_bounds_of_its_range() {
    for caution in [0.1, 0.9] {
        assert_eq!(play_with_defect(Defect::None, "ambush", Some(caution)), Ok(Some(Outcome::Caught)));
    }
    let error = play_with_defect(Defect::None, "ambush", Some(0.09)).unwrap_err();
    assert_mentions(&error, &["0.1 to 0.9"]);
}

#[test]
fn replay_stops_at_the_end_of_the_match() {
    let scenario = parse_scenario("A...D", "chaser", "null");
    let mut game = start_match(&scenario);
    game.replay_to(u64::MAX);
    assert_eq!(game.summary(), start_match(&scenario).play().unwrap());
}

#[test]
fn cells_outside_the_map_are_unreached() {
    let map = Map::empty(map_size(5, 5));
    let origin = Cell::new(0, 0);
    let mut costs = Costs::default();
    for cell in Cell::new(-16, -16).rectangle(Cell::new(20, 20)).filter(|&cell| !map.size().contains(cell)) {
        let mut field = Field::default();
        field.start(&map, [origin.centre()]);
        field.avoid(cell);
        assert_eq!(field.reach(&map, cell), UNREACHED, "{cell}");
        field.finish(&map);
        assert_eq!(field.reached().count(), 25, "{cell}");
        assert_eq!(field.at(cell), UNREACHED, "{cell}");
        assert_eq!(field.at_point(cell.centre()), UNREACHED, "{cell}");
        assert_eq!(field.route_length(&map, cell.centre(), origin.centre()), UNREACHED, "{cell}");
        assert!(field.nearest(cell.centre()).is_none(), "{cell}");
        assert_eq!(field.downhill(&map, cell.centre()), Directions::NONE, "{cell}");
        assert_eq!(field.toward(&map, cell.centre(), origin.centre()), Directions::NONE, "{cell}");
        assert_eq!(field.step_back(cell), None, "{cell}");
        assert_eq!(field.walk(&map, cell).count(), 0, "{cell}");

        field.measure(&map, [origin.centre(), cell.centre()]);
        assert_eq!(field.at(Cell::new(4, 4)), 8 * 12, "{cell}");

        costs.rebuild(&map, [(origin, 0), (cell, 0)], &Grid::new(map.size()));
        assert_eq!(costs.at(Cell::new(4, 4)), Some(8), "{cell}");
        assert_eq!(costs.at(cell), None, "{cell}");
        assert_eq!(costs.walk(&map, cell, Direction::Left).count(), 0, "{cell}");

        assert!(!map.havens().contains(cell) && !map.havens().is_in_open_area(cell), "{cell}");
        assert_eq!(map.havens().winning_pursuer_cells(cell).count(), 0, "{cell}");
    }
}

#[test]
fn loading_a_script_leaves_the_hashing_seed_of_rhai_unset() {
    Registry::builtin().with_script("assets/scripts/hunter.rhai").unwrap();
    assert_eq!(*rhai::config::hashing::get_hashing_seed(), None);
}
