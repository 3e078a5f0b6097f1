//! The campaigns on generated HVX functions.

use crate::campaign::Campaign;
use crate::generate::hvx;
use crate::{functions, objects};

#[test]
fn facts_and_rewrites_hold() {
    let campaign = Campaign { target: "fuzz-hvx", short: 300, batch: 300 };
    let tally = campaign.run(|seeds, tally| functions::check_batch(seeds.map(hvx::case).collect(), tally));
    for name in ["changed", "proved", "hvx-lanes", "hvx-moves"] {
        println!("{:>10} {name}", tally.count(name));
    }
    let are_reached = tally.count("hvx-lanes") > 0 && tally.count("hvx-moves") > 0;
    assert!(are_reached || campaign.count() < campaign.short, "the generator does not reach the rules");
}

#[test]
fn objects_run_as_interpreted() {
    objects::run(&Campaign { target: "fuzz-hvx-objects", short: 400, batch: 400 }, hvx::case);
}
