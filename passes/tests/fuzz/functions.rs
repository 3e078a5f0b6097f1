//! The campaign on generated functions: their facts, their rewrites, and llc's verdict on the output.

use crate::campaign::{Campaign, Fault, Tally, guarded, save, setting, wants_reduction};
use crate::generate::{Case, file};
use crate::rewrites::{self, Optimised, optimise};
use crate::stage::{HEXAGON_BITS, Stage};
use crate::{facts, llc, reduce};
use bittracker::interpreter::Program;
use fastrand::Rng;
use std::sync::LazyLock;

static WANTS_PROOFS: LazyLock<bool> = LazyLock::new(|| setting("FUZZ_VERIFY").is_some_and(|it| it != 0));

/// Every check but llc's, with the first `limit` rewrites. Also says whether those were proved.
fn examine(case: &Case, limit: usize) -> Result<(Optimised, bool), Fault> {
    guarded(|| {
        let mut rng = Rng::with_seed(case.seed);
        let optimised = optimise(case, limit)?;
        facts::check(&Program::new(&optimised.before), &mut rng)?;
        rewrites::check_form(&optimised.after)?;
        let is_proved = *WANTS_PROOFS && rewrites::prove(&optimised)?;
        rewrites::compare(&optimised.before, &optimised.output, &mut rng)?;
        rewrites::check_debug(case, &optimised.output, limit)?;
        Ok((optimised, is_proved))
    })
}

/// Reduces a case that fails `check`, finds the rewrite at fault, and records both.
fn report(case: &Case, found: Fault, tally: &mut Tally) {
    if !wants_reduction() {
        let path = save(&format!("{}-{}.mir", case.stage.name, case.seed), &file(&[case]));
        let recipe = format!("bitopt --passes={} {}", rewrites::passes(case), path.display());
        return tally.fail(case.seed, &found, &recipe);
    }
    let is_from_llc = matches!(found.check, "llc" | "selection");
    let fault = |case: &Case, limit| {
        let outcome = examine(case, limit)
            .and_then(|(it, _)| if is_from_llc { llc::check(&it.output) } else { Ok(()) });
        outcome.err().filter(|fault| fault.check == found.check)
    };
    let with = |document: &str| case.with_document(document);
    // A fault that needs no rewrite is the generator's own if llc finds it, or the reader.
    let is_input_valid = found.check != "input" && (!is_from_llc || fault(case, 0).is_none());
    let fails = |document: &str| {
        let is_accepted =
            || llc::check(&with(document)).err().is_none_or(|it| it.check == "selection" && !is_from_llc);
        is_input_valid && fault(&with(document), usize::MAX).is_some() && is_accepted()
    };
    let small = with(&reduce::machine_function(&case.document, fails));
    let path = save(&format!("{}-{}.mir", case.stage.name, case.seed), &file(&[&small]));
    let mut notes =
        format!("bitopt --passes={} {}\n{}", rewrites::passes(case), path.display(), small.document);
    if let Some(limit @ 1..) = (0..1000).find(|&limit| fault(&small, limit).is_some()) {
        notes +=
            &guarded(|| describe_rewrite(&small, limit)).unwrap_or(format!("rewrite {limit} is at fault\n"));
    }
    tally.fail(case.seed, fault(&small, usize::MAX).as_ref().unwrap_or(&found), &notes);
}

/// The lines that rewrite `number` removes and adds.
fn describe_rewrite(case: &Case, number: usize) -> Result<String, Fault> {
    let (before, after) = (optimise(case, number - 1)?, optimise(case, number)?);
    let mut text =
        format!("rewrite {number} is at fault, by the rule {}:\n", after.rules.last().unwrap_or(&"?"));
    for (sign, one, other) in [('-', &before.output, &after.output), ('+', &after.output, &before.output)] {
        let own = one.document.split_inclusive('\n').filter(|line| !other.document.contains(line));
        text.extend(own.map(|line| format!("{sign}{line}")));
    }
    Ok(text)
}

/// Checks the facts and the rewrites of `cases`, which are of one stage.
pub fn check_batch(mut cases: Vec<Case>, tally: &mut Tally) {
    let mut outputs = Vec::new();
    tally.add("functions", cases.len());
    for case in &cases {
        match examine(case, usize::MAX) {
            Ok((Optimised { before, output, rules, .. }, is_proved)) => {
                tally.add("proved", is_proved.into());
                tally.add("changed", usize::from(!rules.is_empty()));
                tally.add("instructions", before.inst_count());
                rules.into_iter().for_each(|rule| tally.add(rule, 1));
                outputs.push(output);
            }
            Err(_) if tally.is_full() => return,
            Err(fault) => report(case, fault, tally),
        }
    }
    let mut faults = llc::faults(&outputs);
    cases.retain(|case| faults.contains_key(&case.seed));
    let excuses = llc::unselectable(&cases);
    for case in &cases {
        let fault = faults.remove(&case.seed).expect("the others are gone");
        if fault.check == "selection" && excuses.contains(&case.seed) {
            tally.add("unselected", 1);
        } else if !tally.is_full() {
            report(case, fault, tally);
        }
    }
}

/// Checks the function of each seed at each of `stages`.
pub fn run(campaign: &Campaign, stages: &[&'static Stage]) -> Tally {
    let tally = campaign
        .run(|seeds, tally| stages.iter().for_each(|stage| check_batch(stage.cases(seeds.clone()), tally)));
    let [functions, unselected] = ["functions", "unselected"].map(|name| tally.count(name));
    let wanted = campaign.count() * stages.len() as u64;
    println!(
        "{functions:>10} functions, and {} more that llc cannot bring to their stage",
        wanted - functions
    );
    println!("{unselected:>10} of them that llc cannot select, before the passes or after");
    println!("{:>10} instructions", tally.count("instructions"));
    println!("{:>10} functions changed", tally.count("changed"));
    if *WANTS_PROOFS {
        println!("{:>10} functions proved, and the rest undecided", tally.count("proved"));
    }
    assert!(
        2 * (functions - unselected) > wanted || campaign.count() < campaign.short,
        "llc refuses most functions"
    );
    tally
}

#[test]
fn generated_functions() {
    let (campaign, stages) = (Campaign { target: "fuzz-mir", short: 5000, batch: 5000 }, &[&HEXAGON_BITS]);
    let mut idle = run(&campaign, stages).print_rules(stages);
    // Those have a generator of their own.
    idle.retain(|rule| !rule.starts_with("hvx-"));
    assert!(idle.is_empty() || campaign.count() < campaign.short, "the generator never reaches {idle:?}");
}
