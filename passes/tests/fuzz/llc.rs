//! Gives llc many generated functions at once, and finds what it makes of each.

use crate::campaign::Fault;
use crate::folder::BITOPT;
use crate::generate::{Case, file};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::process::{Command, Output};

/// With these, llc goes on after a function that GlobalISel cannot compile, and says why.
const GLOBAL_ISEL: [&str; 3] = ["-global-isel", "-global-isel-abort=2", "-pass-remarks-missed=gisel.*"];

pub const VERIFY: [&str; 2] = ["-run-pass=none", "-verify-machineinstrs"];

/// The lines of a crash report that say nothing of its cause.
const CRASH_FORMULAS: [&str; 5] =
    ["PLEASE submit", "Stack dump", "Program arguments", "Pass Manager", " 0x0000"];

/// What llc writes for the functions that it takes, and why it refuses the others.
#[derive(Default)]
pub struct Outcome {
    /// The output of each run of llc.
    pub outputs: Vec<Vec<u8>>,
    /// By seed.
    pub refusals: BTreeMap<u64, String>,
}

fn invoke(program: &[&str], cases: &[&Case], flags: &[&str]) -> Output {
    let mut input = tempfile::NamedTempFile::with_suffix(".mir").unwrap();
    input.write_all(file(cases).as_bytes()).unwrap();
    // llc loops for ever on a few functions. At this many seconds of CPU it names the one, and ends.
    let mut llc = Command::new("prlimit");
    llc.args(["--core=0", &format!("--cpu={}:", 1 + cases.len() / 50)]).args(program);
    llc.args(flags).args(["-o", "-"]).arg(input.path()).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    if cases[0].stage.is_hexagon() {
        // The assembler takes no notice of a function's attributes.
        let values: Vec<_> = cases[0].processor.split('"').collect();
        llc.args([format!("-mcpu={}", values[3]), format!("-mattr={}", values[7])]);
    } else {
        llc.args(GLOBAL_ISEL);
    }
    let output = llc.output().expect("prlimit must be installed");
    assert_ne!(output.status.code(), Some(127), "llc-22 must be installed");
    output
}

impl Outcome {
    /// A run that fails is repeated in parts: around the function that llc names, or else in halves.
    fn add(&mut self, program: &[&str], cases: &[&Case], flags: &[&str]) {
        if cases.is_empty() {
            return;
        }
        let output = invoke(program, cases, flags);
        let errors = String::from_utf8_lossy(&output.stderr);
        // The plugin warns when it falls back to the unchanged code.
        if output.status.success() && !errors.contains("bitopt: warning") {
            for case in cases {
                let ends =
                    [format!("(in function: f{})", case.seed), format!("fallback path for f{}", case.seed)];
                let reason = errors.lines().find(|line| ends.iter().any(|end| line.ends_with(end)));
                self.refusals.extend(reason.map(|reason| (case.seed, reason.to_owned())));
            }
            self.outputs.push(output.stdout);
        } else if let [case] = cases {
            let complaint = errors.find("*** Bad machine code").map_or(&*errors, |start| &errors[start..]);
            let lines = complaint.lines().filter(|line| !CRASH_FORMULAS.iter().any(|it| line.contains(it)));
            self.refusals.insert(case.seed, lines.take(6).collect::<Vec<_>>().join("\n"));
        } else {
            let named =
                cases.iter().position(|case| errors.contains(&format!("on function '@f{}'", case.seed)));
            let (start, end) = named.map_or((cases.len() / 2, cases.len() / 2), |at| (at, at + 1));
            [&cases[..start], &cases[start..end], &cases[end..]]
                .iter()
                .for_each(|part| self.add(program, part, flags));
        }
    }
}

pub fn run(cases: &[Case], flags: &[&str]) -> Outcome {
    run_with(&["llc-22"], cases, flags)
}

/// The same, with `program` for llc.
pub fn run_with(program: &[&str], cases: &[Case], flags: &[&str]) -> Outcome {
    let (mut cases, mut outcome) = (cases.iter().collect::<Vec<_>>(), Outcome::default());
    // llc is several times slower on each function whose processor is not that of the file's first.
    cases.sort_by_key(|case| &case.processor);
    cases.chunk_by(|a, b| a.processor == b.processor).for_each(|group| outcome.add(program, group, flags));
    outcome
}

/// The functions after the passes that `flags` name, but for those that llc refuses.
pub fn transform(cases: &[Case], flags: &[&str]) -> Vec<Case> {
    let outcome = run(cases, &[flags, &["-simplify-mir"]].concat());
    let text = String::from_utf8(outcome.outputs.concat()).unwrap();
    let mut documents = BTreeMap::new();
    for document in text.split("\n---\n").filter_map(|it| it.strip_prefix("name:")) {
        let (name, rest) = document.trim_start().split_once('\n').unwrap();
        documents.insert(name, rest.split("\n...").next().unwrap());
    }
    let kept = cases.iter().filter(|case| !outcome.refusals.contains_key(&case.seed)).map(|case| {
        // Each definition repeats the class of its register, and the reducer can remove a definition.
        let is_kept =
            |line: &&str| !line.starts_with("registers:") && !line.contains(", class: ") && !line.is_empty();
        let lines: Vec<_> = documents[&*format!("f{}", case.seed)].lines().filter(is_kept).collect();
        Case { document: format!("---\nname: f{}\n{}\n...\n", case.seed, lines.join("\n")), ..case.clone() }
    });
    kept.collect()
}

/// The faults that llc finds in `cases`, by seed. It verifies each function, and selects its instructions if
/// it is generic.
pub fn faults(cases: &[Case]) -> BTreeMap<u64, Fault> {
    // As in a real build, bitopt's combiner then follows the legalizer.
    let found = [
        ("selection", select(&[BITOPT, "llc"], cases, "start-after")),
        ("llc", run(cases, &VERIFY).refusals),
    ];
    found
        .into_iter()
        .flat_map(|(check, refusals)| {
            refusals.into_iter().map(move |(seed, detail)| (seed, Fault { check, detail }))
        })
        .collect()
}

/// The seeds of the generic `cases` whose instructions llc cannot select with no pass in bitopt's place, or with LLVM's.
/// That includes those of which its legalizer makes invalid code, which the plugin then leaves with a warning.
pub fn unselectable(cases: &[Case]) -> BTreeSet<u64> {
    let refused = ["start-after", "start-before"].iter().flat_map(|start| select(&["llc-22"], cases, start));
    let is_illegal = cases.first().is_some_and(|case| case.stage.passes.contains("prelegalizer"));
    let spoilt = run(if is_illegal { cases } else { &[] }, &["-run-pass=legalizer", "-verify-machineinstrs"]);
    refused.chain(spoilt.refusals).map(|(seed, _)| seed).collect()
}

/// Why `program` refuses those of `cases` that are generic, when it starts before or after their stage.
fn select(program: &[&str], cases: &[Case], start: &str) -> BTreeMap<u64, String> {
    let Some(case) = cases.first().filter(|case| case.stage.is_generic) else { return BTreeMap::new() };
    // AMDGPU's choice of banks fails on some debug instructions.
    let plain: Vec<_> = cases.iter().map(Case::without_debug).collect();
    run_with(program, &plain, &[&format!("-{start}={}", case.stage.passes), "-stop-after=finalize-isel"])
        .refusals
}

pub fn check(case: &Case) -> Result<(), Fault> {
    faults(std::slice::from_ref(case)).into_values().next().map_or(Ok(()), Err)
}

#[test]
fn llc_finds_the_one_invalid_function_of_a_batch() {
    let mut cases = crate::stage::HEXAGON_BITS.cases(0..12);
    let wrong_class = "    %9000:predregs = PS_true\n    %9001:intregs = A2_abs %9000\n    PS_jmpret";
    cases[2].document = cases[2].document.replacen("    PS_jmpret", wrong_class, 1);
    assert_eq!(faults(&cases).into_keys().collect::<Vec<_>>(), [2]);
}

#[test]
fn llc_finds_an_illegal_instruction_after_legalization() {
    let mut case = crate::stage::GENERIC[1].cases(0..8).into_iter().find(|case| check(case).is_ok()).unwrap();
    let illegal = "    %9000:_(s32) = G_IMPLICIT_DEF\n    %9001:_(s32) = G_UADDSAT %9000, %9000\n    \
                   $w0 = COPY %9001\n    RET_ReallyLR";
    case.document = case.document.replace("    RET_ReallyLR", illegal);
    assert_eq!(check(&case).map_err(|fault| fault.check), Err("selection"));
}
