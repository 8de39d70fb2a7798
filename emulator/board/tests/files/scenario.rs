//! Scenario files as a whole. `steps.rs` has the tests of each step.

use crate::support::Scratch;

/// Each of these mistakes would otherwise go unseen, or let a scenario pass that should not.
#[test]
fn typing_mistakes_in_a_scenario_are_refused() {
    let scratch = Scratch::idle_project();
    for (yaml, words) in [
        ("steps: [expect-serial: a]\nsteps: []", ["play.yaml:2:1", "`steps` is given twice"]),
        ("fail-text: a\nfail-text: b\nsteps: []", ["play.yaml:2:1", "`fail-text` is given twice"]),
        ("steps:\n- delay: 1ms\nexpect-serial: a", ["play.yaml:3:1", "outside `steps`"]),
        ("steps:\n- delay: 1ms\n-expect-serial: a", ["play.yaml:3:1", "outside `steps`"]),
        ("steps:\n  - delay: 1ms\n\u{a0}\u{a0}- expect-serial: a", ["play.yaml:3:1", "no-break spaces"]),
        ("fail-text: “Error”\nsteps: []", ["play.yaml:1:12", "curly quotes"]),
        ("fail-text: !ALARM on\nsteps: []", ["play.yaml:1:", "in quotes"]),
        ("steps:\n- expect-pin: {part-id: uno, pin: 2, value: 0, expected: 1}", ["play.yaml:2:58", "not both"]),
        ("steps:\n- expect-text: {part-id: uno, text: ''}", ["play.yaml:2:37", "always found"]),
    ] {
        scratch.play_yaml(yaml).is_refused(&words);
    }
}

#[test]
fn a_scenario_of_a_later_version_is_refused_whole() {
    Scratch::idle_project().play_yaml("version: 2\nsteps: []").is_refused(&["play.yaml:1:10", "newer Breadbox"]);
}
