//! Executes the code blocks of the guides in `docs/`: saves each script, runs each command, and compares
//! the output.

use crate::{cli_helpers::run_for_stdout, common::write_file};

#[test]
fn tutorial_commands_produce_the_documented_output() {
    let checked_output_count =
        run_doc_commands(include_str!("../../docs/tutorial.md"), "results/report.html");
    assert!(checked_output_count > 0);
}

#[test]
fn experiments_commands_produce_the_documented_output() {
    let checked_output_count = run_doc_commands(include_str!("../../docs/experiments.md"), "moment.png");
    assert!(checked_output_count > 0);
}

#[test]
fn class_commands_write_the_entrant_pages() {
    // A shorter tournament than the documented one, to keep the test fast.
    let markdown =
        include_str!("../../docs/class.md").replace("--out results", "--out results --seeds 1 --ticks 200");
    run_doc_commands(&markdown, "results/entrants/defender-ada.html");
}

/// Executes the fenced code blocks of `markdown` in a temporary directory, and asserts that they create
/// `expected_file`. Returns the number of `text` blocks that were compared with a command's output.
fn run_doc_commands(markdown: &str, expected_file: &str) -> usize {
    let directory = tempfile::tempdir().unwrap();
    std::fs::create_dir(directory.path().join("class")).unwrap();
    let markdown = markdown.replace('\r', "");
    let mut last_output = String::new();
    let mut checked_output_count = 0;
    for code_block in markdown.split("```").skip(1).step_by(2) {
        let (language, contents) = code_block.split_once('\n').unwrap();
        match language {
            "rhai" => {
                write_file(directory.path(), "my_bot.rhai", contents);
            }
            "sh" => {
                for command in contents.lines() {
                    last_output = run_for_stdout(directory.path(), &to_headless_arguments(command));
                }
            }
            "text" => {
                assert!(
                    last_output.contains(contents),
                    "documented output:\n{contents}\nactual output:\n{last_output}"
                );
                checked_output_count += 1;
            }
            _ => {}
        }
    }
    assert!(directory.path().join(expected_file).exists(), "{expected_file} was not created");
    checked_output_count
}

/// Returns the arguments of `command`. A command that would open the window is converted to `run`.
fn to_headless_arguments(command: &str) -> String {
    let arguments = command.strip_prefix("chaselab ").unwrap();
    let has_subcommand =
        ["new ", "run ", "tournament "].iter().any(|subcommand| arguments.starts_with(subcommand));
    if has_subcommand { arguments.to_owned() } else { format!("run {arguments}") }
}
