//! The campaigns on generic code and on selected AArch64.

use crate::campaign::Campaign;
use crate::stage::{GENERIC, HEXAGON_BITS, SELECTED, Stage};
use crate::{csmith, functions};
use bitopt::Pipeline;

/// From this many seeds up, a campaign fails if a rule never fires.
const ENOUGH_FOR_EVERY_RULE: u64 = 10_000;

fn check_functions(campaign: &Campaign, stages: &[&'static Stage]) {
    let tally = functions::run(campaign, stages);
    assert!(
        tally.count("changed") > 0 || campaign.count() < campaign.short,
        "the passes changed no function"
    );
    // The shared passes have rules for pairs and predicates, which Hexagon's campaign reaches.
    let shared = HEXAGON_BITS.rules();
    let mut idle = tally.print_rules(stages);
    idle.retain(|rule| shared.iter().all(|other| other.0 != *rule));
    assert!(
        idle.is_empty() || campaign.count() < ENOUGH_FOR_EVERY_RULE,
        "the generator never reaches {idle:?}"
    );
}

#[test]
fn generic_functions() {
    check_functions(&Campaign { target: "fuzz-generic", short: 500, batch: 250 }, &GENERIC.each_ref());
}

#[test]
fn selected_functions() {
    check_functions(&Campaign { target: "fuzz-selected", short: 500, batch: 250 }, &[&SELECTED]);
}

#[test]
fn csmith_programs() {
    csmith::run(
        &Campaign { target: "fuzz-csmith-aarch64", short: 6, batch: 1 },
        csmith::Combiners::new,
        &csmith::AARCH64_STAGES,
    );
}

#[test]
fn some_campaign_runs_each_rule() {
    let covered: Vec<_> = Stage::all().flat_map(Stage::rules).collect();
    let left: Vec<_> = Pipeline::rules().into_iter().filter(|rule| !covered.contains(rule)).collect();
    assert!(left.is_empty(), "no stage runs {left:?}");
}
