//! Generated Hexagon functions, followed through to the object file. `bitopt llc` compiles what the passes
//! have made of each, at its default settings, and under QEMU that must do what the interpreter does with
//! the input.

mod calls;

use crate::campaign::{Campaign, Fault, Tally, save, wants_reduction};
use crate::folder::{BITOPT, Folder, HEXAGON, PACKAGE, text};
use crate::generate::{Case, file, hexagon};
use crate::rewrites::optimise_with;
use crate::{llc, reduce};
use calls::{Call, DATA, DRIVER, ENTRY_STACK};
use std::collections::{BTreeMap, BTreeSet};

/// The rest of llc's pipeline, for a target whose functions need no library to save registers.
const LLC: &str = "-mtriple=hexagon-unknown-linux-musl -hexagon-small-data-threshold=0 \
                   -start-after=hexagon-bit-simplify -filetype=obj";
/// The guest's memory goes clear of the host's lowest pages, so that address 0 can be mapped. Where QEMU 10
/// takes its short cut through a packet, a duplex can read a stack pointer that the packet has just written.
const QEMU: &str = "prlimit --core=0 qemu-hexagon -B 0x100000000 -cpu v73,short-circuit=false";

/// What became of some functions.
#[derive(Default)]
struct Outcome {
    /// By seed.
    faults: BTreeMap<u64, Fault>,
    compiled: usize,
    /// The seed of each call that was made.
    calls: Vec<u64>,
}

struct Workshop {
    folder: Folder,
    driver: String,
}

impl Workshop {
    fn new(driver: &Folder) -> Self {
        Self { folder: Folder::new(), driver: driver.path("driver.o").display().to_string() }
    }

    /// Checks `outputs`, which the passes have made of `inputs`.
    fn check(&self, inputs: &[Case], outputs: &[Case], flags: &[&str]) -> Outcome {
        let outputs: Vec<_> = outputs.iter().map(calls::with_known_stack).collect();
        let compiled =
            llc::run_with(&[BITOPT, "llc"], &outputs, &[&LLC.split(' ').collect::<Vec<_>>(), flags].concat());
        let built = inputs.iter().filter(|case| !compiled.refusals.contains_key(&case.seed));
        let calls: Vec<_> = built.clone().flat_map(calls::choose).collect();
        let mut outcome = Outcome { compiled: built.count(), ..Outcome::default() };
        if !calls.is_empty() {
            self.link(&compiled.outputs, &calls);
            self.run(&calls, &mut outcome);
        }
        let refusals = compiled.refusals.into_iter();
        outcome.faults.extend(refusals.map(|(seed, detail)| (seed, Fault { check: "compile", detail })));
        outcome
    }

    fn link(&self, objects: &[Vec<u8>], calls: &[Call]) {
        let table: String = calls.iter().map(|call| format!(".word f{}\n", call.seed)).collect();
        self.folder.write("table.s", format!(".data\n.globl functions\nfunctions:\n{table}"));
        self.folder
            .build("llvm-mc-22 -triple=hexagon -mcpu=hexagonv55 -filetype=obj table.s -o table.o", &[]);
        let mut lld = format!(
            "ld.lld-22 -static --threads=1 -o program table.o --image-base={0} --defsym=driver_start={0} \
             --defsym=driver_end={1} --defsym=entry_stack={ENTRY_STACK} --defsym=data={DATA}",
            DRIVER.start, DRIVER.end
        );
        for (index, object) in objects.iter().enumerate() {
            self.folder.write(&format!("{index}.o"), object);
            lld += &format!(" {index}.o");
        }
        self.folder.build(&lld, &[&self.driver]);
    }

    /// A wrong function may have left the driver in any state, so it starts afresh with the next. QEMU's own optimiser is
    /// wrong on rare inputs, so a fault counts only if it shows with that switched off.
    fn run(&self, calls: &[Call], outcome: &mut Outcome) {
        let (mut next, mut is_careful) = (0, false);
        while next < calls.len() {
            let mut input = Vec::new();
            for (index, call) in (0u32..).zip(calls).skip(next) {
                input.extend([index].iter().chain(&call.arguments).flat_map(|word| word.to_le_bytes()));
                input.extend(&call.given);
            }
            let qemu = QEMU.split(' ').chain(is_careful.then_some("-one-insn-per-tb")).chain(["program"]);
            let printed = self.folder.feed(qemu, &input).stdout;
            let mut printed = &printed[..];
            for call in &calls[next..] {
                let verdict = compare(call, printed.split_off(..call.expected.len()));
                if verdict.is_err() && !is_careful {
                    is_careful = true;
                    break;
                }
                next += 1;
                outcome.calls.push(call.seed);
                if let Err(detail) = verdict {
                    let detail = format!("{detail}, for the arguments {:x?}", call.arguments);
                    outcome.faults.insert(call.seed, Fault { check: "object", detail });
                    next += calls[next..].iter().take_while(|later| later.seed == call.seed).count();
                    break;
                }
            }
        }
    }

    /// The fault of one function, if the passes take it.
    fn fault(&self, case: &Case, flags: &[&str]) -> Option<Fault> {
        let output = optimised(case).ok()?;
        self.check(std::slice::from_ref(case), &[output], flags).faults.into_values().next()
    }

    fn report(&self, case: &Case, found: Fault, tally: &mut Tally) {
        let fails = |document: &str| {
            let case = case.with_document(document);
            self.fault(&case, &[]).is_some_and(|it| it.check == found.check) && llc::check(&case).is_ok()
        };
        let (small, fault) = if wants_reduction() {
            let small = case.with_document(&reduce::machine_function(&case.document, fails));
            (small.clone(), self.fault(&small, &[]).unwrap_or(found))
        } else {
            (case.clone(), found)
        };
        save(&format!("object-{}-input.mir", case.seed), &file(&[&small]));
        let output = calls::with_known_stack(&optimised(&small).unwrap_or(small.clone()));
        let path = save(&format!("object-{}.mir", case.seed), &file(&[&output]));
        let shown = if wants_reduction() { &output.document } else { "" };
        let path = path.display().to_string();
        let blame = if fault.check == "object" { self.bisect(&small, &path) } else { String::new() };
        tally.fail(case.seed, &fault, &format!("{blame}bitopt llc {LLC} {path}\n{shown}"));
    }

    /// The first of llc's optional passes after which `case` is wrong. Its output is at `path`.
    fn bisect(&self, case: &Case, path: &str) -> String {
        let command = [BITOPT, "llc", "-opt-bisect-limit=-1", "-o", "all.o", path];
        let listing = text(&self.folder.run(command.into_iter().chain(LLC.split(' '))).stderr);
        let passes: Vec<_> = listing.lines().filter(|line| line.starts_with("BISECT")).collect();
        let is_right = |limit: &usize| self.fault(case, &[&format!("-opt-bisect-limit={limit}")]).is_none();
        let first_wrong = (0..=passes.len()).collect::<Vec<_>>().partition_point(is_right);
        let pass = first_wrong.checked_sub(1).and_then(|at| passes.get(at));
        pass.map_or("no optional pass is at fault\n".to_owned(), |line| format!("first wrong after {line}\n"))
    }
}

fn compare(call: &Call, printed: Option<&[u8]>) -> Result<(), String> {
    let printed = printed.ok_or("it crashes or runs away")?;
    let mut pairs = printed.iter().zip(&call.expected);
    let Some((actual, expected)) = pairs.find(|(actual, it)| (*actual ^ it.value) & !it.undefined != 0)
    else {
        return Ok(());
    };
    let place = expected.address.map_or("of a result or an argument".to_owned(), |it| format!("at {it:#x}"));
    Err(format!("a byte {place} is {actual:#x} and not {:#x}", expected.value))
}

fn optimised(case: &Case) -> Result<Case, Fault> {
    optimise_with(case, case.stage.passes, usize::MAX).map(|it| it.output)
}

/// A folder that holds `driver.o`.
fn driver() -> Folder {
    let (folder, source) = (Folder::new(), format!("{PACKAGE}/tests/fuzz/objects/driver.c"));
    folder.build(&format!("clang-22 {HEXAGON} {} -fno-pic -mv55 -O1", crate::folder::REFERENCE), &[&source]);
    folder
}

#[test]
fn objects_run_as_interpreted() {
    run(&Campaign { target: "fuzz-objects", short: 1500, batch: 1500 }, hexagon::selected_case);
}

/// Follows the function that `generate` gives for each seed through to QEMU.
pub fn run(campaign: &Campaign, generate: fn(u64) -> Case) {
    let driver = driver();
    let tally = campaign.run(|seeds, tally| {
        let workshop = Workshop::new(&driver);
        let inputs: Vec<_> = seeds.map(|seed| generate(seed).without_debug()).collect();
        let outputs: Vec<_> = inputs.iter().map(|case| optimised(case).unwrap()).collect();
        let Outcome { mut faults, compiled, calls } = workshop.check(&inputs, &outputs, &[]);
        tally.add("compiled", compiled);
        tally.add("run", calls.iter().collect::<BTreeSet<_>>().len());
        tally.add("calls", calls.len());
        for case in &inputs {
            if let Some(fault) = faults.remove(&case.seed).filter(|_| !tally.is_full()) {
                workshop.report(case, fault, tally);
            }
        }
    });
    let [compiled, run, calls] = ["compiled", "run", "calls"].map(|name| tally.count(name));
    println!("{compiled} functions were compiled to objects, and {run} of them were run, in {calls} calls");
    assert!(2 * run > compiled || campaign.count() < campaign.short, "too few functions can be run");
}

#[test]
fn a_wrong_object_and_a_refused_function_are_found_in_a_batch() {
    let with = |seed, line: &str| {
        let case = hexagon::selected_case(seed);
        let head = &case.document[..case.document.find("  bb.0:").unwrap()];
        case.with_document(&format!(
            "{head}  bb.0:\n    liveins: $r0\n    %0:intregs = COPY $r0\n    {line}\n    $r0 = COPY %0\n    \
             PS_jmpret $r31, implicit-def dead $pc, implicit $r0\n...\n"
        ))
    };
    let store = "S4_storeirb_io %0, 1, 5 :: (store (s8))";
    let others = ["S4_storeirb_io %0, 2, 5", store, "%1:intregs = A2_abs 7", "PS_crash", store];
    let inputs: Vec<_> = (0..5).map(|seed| with(seed, store)).collect();
    let outputs: Vec<_> = (0..).zip(others).map(|(seed, line)| with(seed, line)).collect();
    let driver = driver();
    let faults = Workshop::new(&driver).check(&inputs, &outputs, &[]).faults;
    let found: Vec<_> = faults.iter().map(|(&seed, fault)| (seed, fault.check)).collect();
    assert_eq!(found, [(0, "object"), (2, "compile"), (3, "object")]);
}
