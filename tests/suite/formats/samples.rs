//! One map in each text format.

/// The walls of every sample, as a text grid.
pub const EXPECTED_WALLS: &str = "####\n#..#\n#...\n";

/// Samples with an attacker at (1, 1) and a defender at (2, 2).
pub const MAPS_WITH_BOTS: [&str; 4] =
    ["####\n#A.#\n#.D.\n", "####\n#A #\n# D \n", "%%%%\n%G.%\n%oP \n", "%%%%\n%1 %%\n%.P.\n"];

pub const MOVING_AI_MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n@TOW\n@G.T\n@S..\n";

pub const MAPS_WITHOUT_BOTS: [&str; 5] = [
    MOVING_AI_MAP,
    "width 4\nheight 3\nmap\n@@@@\n@..@\n@...\n",
    "1, 1, 1, 1\n1, 0, 0, 7\n-1, 0, 0, 0\n",
    "sep=;\n1;1;1;1;\n1;0;0;1;\n\"1\";0;0;0;\n;;;;\n",
    "1.0\t1\t1\t1\n1\t0.0\t0\t1\n1\t0\t0\t0\n",
];

pub const SCENARIO_FILE: &str = "\
version = 1
seed = 4
map = '''
####
#A.#
#.D.
'''
[defenders]
speed = 3

[[bots]]
team = 'Attacker'
x = 2
y = 1
";

/// Every sample except the scenario file.
pub fn iter_map_samples() -> impl Iterator<Item = &'static str> {
    MAPS_WITH_BOTS.into_iter().chain(MAPS_WITHOUT_BOTS)
}

pub fn iter_all_samples() -> impl Iterator<Item = &'static str> {
    iter_map_samples().chain([SCENARIO_FILE])
}
