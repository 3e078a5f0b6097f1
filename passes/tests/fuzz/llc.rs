//! Gives llc many generated functions at once, and finds what it makes of each.

use crate::campaign::Fault;
use crate::generate::{Case, file};
use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Output};

/// With these, llc goes on after a function that GlobalISel cannot compile, and says why.
const GLOBAL_ISEL: [&str; 3] = ["-global-isel", "-global-isel-abort=2", "-pass-remarks-missed=gisel.*"];

pub const VERIFY: [&str; 2] = ["-run-pass=none", "-verify-machineinstrs"];

/// Valid code on which llc fails, and to which any rewrite may lead. Each is the words of its complaint.
const GAPS: [&[&str]; 6] = [
    // AMDGPU's control flow should have been structured, or else a PHI of conditions may fail.
    &["(s1) = G_PHI"],
    &["divergence lowering"],
    &["unable to map", "(s1) = COPY"],
    // AMDGPU has no s8, and counts on each cast of one to cancel another.
    &["unable to legalize", "(s8)", "EXT %"],
    // This is what AArch64 makes of an extension to s128 from less than a word.
    &["gpr64(s64) = G_MERGE_VALUES", "gpr(s8)"],
    &["gpr64(s64) = G_MERGE_VALUES", "gpr(s16)"],
];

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
    faults_with(&[crate::folder::BITOPT, "llc"], cases)
}

/// The same with LLVM's own combiners.
pub fn stock_faults(cases: &[Case]) -> BTreeMap<u64, Fault> {
    faults_with(&["llc-22"], cases)
}

fn faults_with(selector: &[&str], cases: &[Case]) -> BTreeMap<u64, Fault> {
    let found = |check, cases: &[Case], flags: &[&str]| {
        let program = if check == "selection" { selector } else { &["llc-22"] };
        run_with(program, cases, flags)
            .refusals
            .into_iter()
            .map(move |(seed, detail)| (seed, Fault { check, detail }))
    };
    let mut faults = BTreeMap::new();
    if let Some(case) = cases.first().filter(|case| case.stage.is_generic) {
        // AMDGPU's choice of banks fails on some debug instructions.
        let plain: Vec<_> = cases.iter().map(Case::without_debug).collect();
        faults.extend(found(
            "selection",
            &plain,
            &[&format!("-start-after={}", case.stage.passes), "-stop-after=finalize-isel"],
        ));
    }
    faults.retain(|_, fault: &mut Fault| {
        !GAPS.iter().any(|gap| gap.iter().all(|it| fault.detail.contains(it)))
    });
    faults.extend(found("llc", cases, &VERIFY));
    faults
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
