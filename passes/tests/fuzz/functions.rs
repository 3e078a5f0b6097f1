//! The campaign on generated functions: their facts, their rewrites, and llc's verdict on the output.

use crate::campaign::{Campaign, Fault, Tally, guarded, save, setting, wants_reduction};
use crate::generate::{self, Case, file};
use crate::rewrites::{self, Optimised, check_with_llc, optimise};
use crate::{facts, reduce};
use bittracker::interpreter::Program;
use fastrand::Rng;
use std::sync::LazyLock;

const CAMPAIGN: Campaign = Campaign { target: "fuzz-mir", short: 5000, batch: 5000 };

static WANTS_PROOFS: LazyLock<bool> = LazyLock::new(|| setting("FUZZ_VERIFY").is_some_and(|it| it != 0));

/// Every check but llc's, with the first `limit` rewrites. Also says whether those were proved.
fn examine(case: &Case, limit: usize) -> Result<(Optimised, bool), Fault> {
    guarded(|| {
        let mut rng = Rng::with_seed(case.seed);
        let optimised = optimise(case, limit)?;
        let before = Program::new(&optimised.before);
        facts::check(&before, &mut rng)?;
        rewrites::check_form(&optimised.after)?;
        let is_proved = *WANTS_PROOFS && rewrites::prove(&optimised)?;
        rewrites::compare(&before, &optimised.output, &mut rng)?;
        rewrites::check_debug(case, &optimised.output, limit)?;
        Ok((optimised, is_proved))
    })
}

/// Reduces a case that fails `check`, finds the rewrite at fault, and records both.
fn report(case: &Case, found: Fault, tally: &mut Tally) {
    if !wants_reduction() {
        return tally.fail(case.seed, &found, "");
    }
    let fault = |case: &Case, limit| {
        let outcome = examine(case, limit);
        let outcome = outcome
            .and_then(|(it, _)| if found.check == "llc" { check_with_llc(&[&it.output]) } else { Ok(()) });
        outcome.err().filter(|fault| fault.check == found.check)
    };
    let with = |document: &str| Case { document: document.to_owned(), ..case.clone() };
    // A fault that needs no rewrite is the generator's own if llc finds it, or the reader.
    let is_input_valid = found.check != "input" && (found.check != "llc" || fault(case, 0).is_none());
    let fails = |document: &str| {
        is_input_valid
            && fault(&with(document), usize::MAX).is_some()
            && check_with_llc(&[&with(document)]).is_ok()
    };
    let small = with(&reduce::machine_function(&case.document, fails));
    let path = save(&format!("{}.mir", case.seed), &file(&[&small]));
    let mut notes =
        format!("bitopt --passes={} {}\n{}", rewrites::passes(case.seed), path.display(), small.document);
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

/// One of `cases` that llc refuses, found by halving.
fn refused(cases: &[&Case]) -> Option<(u64, Fault)> {
    let fault = check_with_llc(cases).err()?;
    let (left, right) = cases.split_at(cases.len() / 2);
    let narrower = if left.is_empty() { None } else { refused(left).or_else(|| refused(right)) };
    narrower.or(Some((cases[0].seed, fault)))
}

#[test]
fn generated_functions() {
    let tally = CAMPAIGN.run(|seeds, tally| {
        let mut outputs = Vec::new();
        for case in seeds.map(generate::case) {
            match examine(&case, usize::MAX) {
                Ok((Optimised { before, output, rules, .. }, is_proved)) => {
                    tally.add("proved", is_proved.into());
                    tally.add("changed", usize::from(!rules.is_empty()));
                    tally.add("instructions", before.inst_count());
                    rules.into_iter().for_each(|rule| tally.add(rule, 1));
                    outputs.push(output);
                }
                Err(_) if tally.is_full() => return,
                Err(fault) => report(&case, fault, tally),
            }
        }
        // llc is three times slower on each function whose processor is not that of the file's first.
        outputs.sort_by(|a, b| a.processor.cmp(&b.processor));
        let mut groups = outputs.chunk_by(|a, b| a.processor == b.processor);
        if let Some((seed, fault)) = groups.find_map(|group| refused(&group.iter().collect::<Vec<_>>())) {
            report(&generate::case(seed), fault, tally);
        }
    });
    println!("{:>10} instructions", tally.count("instructions"));
    println!("{:>10} functions changed", tally.count("changed"));
    if *WANTS_PROOFS {
        println!("{:>10} functions proved, and the rest undecided", tally.count("proved"));
    }
    let idle = tally.print_rules();
    assert!(idle.is_empty() || CAMPAIGN.count() < CAMPAIGN.short, "the generator never reaches {idle:?}");
}

#[test]
fn llc_finds_the_one_invalid_function_of_a_batch() {
    let mut cases: Vec<_> = (0..4).map(generate::case).collect();
    let wrong_class = "    %9000:predregs = PS_true\n    %9001:intregs = A2_abs %9000\n    PS_jmpret";
    cases[2].document = cases[2].document.replacen("    PS_jmpret", wrong_class, 1);
    assert_eq!(refused(&cases.iter().collect::<Vec<_>>()).map(|found| found.0), Some(2));
}
