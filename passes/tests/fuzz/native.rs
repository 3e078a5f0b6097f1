//! What generic opcodes mean, against an outside oracle: llc compiles generated functions for AArch64, and
//! QEMU must leave the memory and the result that the interpreter does.

use crate::campaign::{Campaign, Fault, Tally, save, wants_reduction};
use crate::generate::generic::AARCH64;
use crate::generate::{Case, file};
use crate::numbers::number;
use crate::stage::GENERIC;
use crate::{llc, reduce};
use bittracker::interpreter::{Action, Bits, Draw, End, Inputs, Observed, Program, Step};
use bittracker::mir::Function;
use bittracker::mir::text::read_functions;
use bittracker::semantics::word_count;
use bittracker::target::{OpcodeFlags, Role};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// Where `native.c` puts the memory that functions may touch, and its size.
const BASE: u64 = 0x1000_0000;
const SIZE: usize = 1024;
/// Where the two pointers point, in that memory.
const POINTERS: [u64; 2] = [256, 512];
const RUNS: usize = 6;
const BLOCK_LIMIT: usize = 40;

/// No combiner runs, and few other optimisations, so that the oracle is as plain as can be.
const LLC: [&str; 3] = ["-O0", "-start-before=legalizer", "-filetype=obj"];

/// One call of a function.
struct Run {
    seed: u64,
    /// The arguments as words, and then the memory.
    given: Vec<u8>,
    /// The memory and then the result: each byte, and its bits that may be anything.
    expected: Vec<(u8, u8)>,
}

/// Whether the interpreter knows all that `step` does.
fn is_closed(function: &Function, step: &Step) -> bool {
    let Some(inst) = step.inst else { return true };
    let (info, text) = (function.info(inst), function.display(inst).to_string());
    let is_known = matches!(step.action, Action::Compute { .. } | Action::Bulk { .. })
        || info.role != Role::Ordinary
        || info.flags.intersects(OpcodeFlags::RETURN);
    // An atomic access traps unless it is aligned, and the interpreter does not check the promise `nnan`.
    is_known && !["@", "%stack", "monotonic", "nnan"].iter().any(|word| text.contains(word))
}

/// `None` if the run meets poison, strays from the memory or does not end.
fn interpret(program: &Program, seed: u64, rng: &mut Rng) -> Option<Run> {
    let (function, mut inputs) = (program.function(), Inputs::new(0));
    let numbers =
        POINTERS.map(|offset| BASE + offset).into_iter().chain(std::iter::repeat_with(|| number(rng, 64)));
    let registers: Vec<_> =
        AARCH64.pointers.iter().chain(&AARCH64.words).chain(&AARCH64.pairs).zip(numbers).collect();
    registers.iter().for_each(|&(name, value)| inputs.set(name, value));
    let memory: Vec<_> = (0..SIZE / 4).flat_map(|_| (number(rng, 32) as u32).to_le_bytes()).collect();
    (BASE..)
        .zip(&memory)
        .for_each(|(address, &byte)| inputs.set(Draw::Byte { generation: 0, address }, byte.into()));

    let place = |address: Bits| {
        let offset = usize::try_from(address.value.checked_sub(BASE)?).ok()?;
        (offset <= SIZE - 8 && address.undefined == 0).then_some(offset)
    };
    let mut is_sound = true;
    let trace = program.watch(&inputs, BLOCK_LIMIT, |reg, values| {
        let load = function.def(reg).filter(|&def| function.info(def).flags.intersects(OpcodeFlags::LOAD));
        let address = load.and_then(|load| function.operands(load)[1].input());
        for word in 0..word_count(function.width(reg)) {
            let is_inside = |start: usize| start + 8 * word as usize <= SIZE - 8;
            is_sound &= values[program.slot(reg, word)].poison == 0
                && address.is_none_or(|it| place(values[it.reg.index()]).is_some_and(is_inside));
        }
    });
    let mut expected: Vec<_> = memory.iter().map(|&byte| (byte, 0)).chain([(0, 0); 4]).collect();
    for pair in trace.events.windows(2) {
        let (offset, count) = match pair[0].observed {
            Observed::Store { bytes, .. } => (place(pair[0].bits)?, bytes as usize),
            Observed::Effect => (SIZE, 4),
            _ => continue,
        };
        let bytes = pair[1].bits.value.to_le_bytes().into_iter().zip(pair[1].bits.undefined.to_le_bytes());
        expected[offset..offset + count].iter_mut().zip(bytes).for_each(|(old, new)| *old = new);
    }
    let given = registers.iter().flat_map(|register| register.1.to_le_bytes()).chain(memory).collect();
    (is_sound && trace.end == End::Returned).then_some(Run { seed, given, expected })
}

fn runs_of(case: &Case, count: usize) -> Vec<Run> {
    let Ok(functions) = read_functions(&file(&[case])) else { return Vec::new() };
    let (function, mut rng) = (&functions[0], Rng::with_seed(case.seed));
    let program = Program::new(function);
    if !function.blocks().flat_map(|block| program.steps(block)).all(|step| is_closed(function, step)) {
        return Vec::new();
    }
    (0..count).filter_map(|_| interpret(&program, case.seed, &mut rng)).collect()
}

/// Links `objects` with the driver, and gives what that prints after each run.
fn execute(objects: &[Vec<u8>], runs: &[Run]) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let mut clang = Command::new("clang-22");
    clang.args(crate::csmith::AARCH64_LINK.split(' ')).current_dir(&folder);
    clang.args([format!("-DBASE={BASE}"), format!("-DSIZE={SIZE}"), "calls.s".to_owned()]);
    clang.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/native.c"));
    for (index, object) in objects.iter().enumerate() {
        write(&format!("{index}.o"), object);
        clang.arg(format!("{index}.o"));
    }
    let table: String = runs.iter().map(|run| format!(".quad f{}\n", run.seed)).collect();
    write("calls.s", format!(".data\n.global calls\ncalls:\n{table}.quad 0\n").as_bytes());
    write("given", &runs.iter().flat_map(|run| run.given.iter().copied()).collect::<Vec<_>>());
    let linked = clang.output().expect("clang-22 must be installed");
    assert!(linked.status.success(), "{}", String::from_utf8_lossy(&linked.stderr));
    let mut qemu = Command::new("qemu-aarch64");
    qemu.arg("program").current_dir(&folder).stdin(fs::File::open(folder.path().join("given")).unwrap());
    qemu.output().expect("qemu-aarch64 must be installed").stdout
}

/// The faults of `cases` by seed, in at most `count` runs of each, and the seed of each run that was compared.
pub fn compare(cases: &[Case], count: usize) -> (BTreeMap<u64, Fault>, Vec<u64>) {
    let mut runs: Vec<_> = cases.iter().flat_map(|case| runs_of(case, count)).collect();
    let cases: Vec<_> =
        cases.iter().filter(|case| runs.iter().any(|run| run.seed == case.seed)).cloned().collect();
    let compiled = llc::run(&cases, &LLC);
    runs.retain(|run| !compiled.refusals.contains_key(&run.seed));
    let (printed, mut faults) = (execute(&compiled.outputs, &runs), BTreeMap::new());
    let mut outputs = printed.chunks_exact(SIZE + 4);
    for run in &runs {
        let Some(output) = outputs.next() else {
            faults.insert(run.seed, Fault { check: "crash", detail: "the program ends here".to_owned() });
            break;
        };
        let differs = |&at: &usize| (output[at] ^ run.expected[at].0) & !run.expected[at].1 != 0;
        if let Some(at) = (0..output.len()).find(differs) {
            let arguments: Vec<_> =
                run.given.as_chunks().0[..7].iter().map(|&it| u64::from_le_bytes(it)).collect();
            let (actual, expected) = (output[at], run.expected[at].0);
            let detail =
                format!("byte {at} is {actual:#x} and not {expected:#x}, for the arguments {arguments:x?}");
            faults.insert(run.seed, Fault { check: "semantics", detail });
        }
    }
    (faults, runs.iter().map(|run| run.seed).collect())
}

fn report(case: &Case, fault: Fault, tally: &mut Tally) {
    let with = |document: &str| case.with_document(document);
    let fault_of = |case: &Case| {
        let is_runnable = !runs_of(case, RUNS).is_empty();
        is_runnable.then(|| compare(std::slice::from_ref(case), RUNS).0.into_values().next()).flatten()
    };
    let small = with(&reduce::machine_function(&case.document, |it| {
        wants_reduction() && fault_of(&with(it)).is_some()
    }));
    let path = save(&format!("native-{}.mir", case.seed), &file(&[&small]));
    tally.fail(
        case.seed,
        &fault_of(&small).unwrap_or(fault),
        &format!("{}\n{}", path.display(), small.document),
    );
}

#[test]
fn generic_functions_run_as_interpreted() {
    let campaign = Campaign { target: "fuzz-native", short: 1000, batch: 1000 };
    let tally = campaign.run(|seeds, tally| {
        // QEMU lacks some of the extensions.
        let plain = |case: &Case| Case { processor: String::new(), ..case.without_debug() };
        let cases: Vec<_> = GENERIC[0].cases(seeds).iter().map(plain).collect();
        let (mut faults, runs) = compare(&cases, RUNS);
        tally.add("runs", runs.len());
        for case in &cases {
            if let Some(fault) = faults.remove(&case.seed).filter(|_| !tally.is_full()) {
                report(case, fault, tally);
            }
        }
    });
    println!("{} runs were compared", tally.count("runs"));
    assert!(
        tally.count("runs") > campaign.count() || campaign.count() < campaign.short,
        "too few runs are usable"
    );
}
