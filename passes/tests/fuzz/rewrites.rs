//! Runs passes on a generated function, and checks what they print.

use crate::campaign::Fault;
use crate::facts::RUN_LIMIT;
use crate::generate::{Case, file};
use crate::numbers::one_of;
use crate::require;
use bitopt::verify::{Solver, Verdict, Verifier};
use bitopt::{Observer, Pipeline};
use bittracker::interpreter::{Inputs, Program};
use bittracker::mir::text::{Module, Options, ReadError, read_functions};
use bittracker::mir::{Cfg, Function, Inst, InstFlags, Operand};
use bittracker::target::{OperandInfo, Role};
use fastrand::Rng;
use std::cell::RefCell;
use std::time::Duration;

const PROOF_LIMIT: Duration = Duration::from_secs(2);
/// A generated function that takes this many rewrites, beyond a few for each instruction, has met rules that go round in a circle.
const ENDLESS: usize = 500;

/// The passes for a function: mostly all, else a few in any order, so that none relies on those before it.
pub fn passes(case: &Case) -> String {
    let (mut rng, names) = (Rng::with_seed(!case.seed), case.stage.pass_names());
    match rng.usize(..16) {
        count @ 1..5 => (0..count).map(|_| one_of(&mut rng, &names)).collect::<Vec<_>>().join(","),
        _ => case.stage.passes.to_owned(),
    }
}

/// Allows the first `limit` rewrites, and lists their rules.
struct Rewrites {
    limit: usize,
    endless: usize,
    rules: Vec<&'static str>,
}

impl Observer for Rewrites {
    fn allow(&mut self, _pass: &'static str, rule: &'static str, _: &Function, _: Inst) -> bool {
        assert!(
            self.rules.len() < self.endless,
            "the rewrites do not end: {:?}",
            &self.rules[self.endless - 6..]
        );
        let allowed = self.rules.len() < self.limit;
        self.rules.extend(allowed.then_some(rule));
        allowed
    }
}

pub struct Optimised {
    pub before: Function,
    pub after: Function,
    /// `after`, as printed.
    pub output: Case,
    /// The rule of each rewrite, in order.
    pub rules: Vec<&'static str>,
}

fn unreadable(check: &'static str) -> impl Fn(ReadError) -> Fault {
    move |error| Fault { check, detail: error.to_string() }
}

/// Runs the passes of `case`, up to `limit` rewrites.
pub fn optimise(case: &Case, limit: usize) -> Result<Optimised, Fault> {
    optimise_with(case, &passes(case), limit)
}

pub fn optimise_with(case: &Case, passes: &str, limit: usize) -> Result<Optimised, Fault> {
    let text = file(&[case]);
    let module = Module::read(&text, &Options::default()).map_err(unreadable("input"))?;
    let (before, source) = module.parse(0).map_err(unreadable("input"))?;
    let endless = ENDLESS + 2 * before.inst_count();
    let (mut after, mut rewrites) = (before.clone(), Rewrites { limit, endless, rules: Vec::new() });
    Pipeline::parse(passes).expect("the passes exist").run(&mut after, &mut rewrites);
    let output = Case { document: source.print(&after), ..case.clone() };
    Ok(Optimised { before, after, output, rules: rewrites.rules })
}

/// The faults of form that llc's verifier lets through.
pub fn check_form(function: &Function) -> Result<(), Fault> {
    let cfg = Cfg::new(function);
    let mut insts = function.blocks().flat_map(|block| function.insts(block));
    insts.try_for_each(|inst| check_encoding(function, inst).and(check_dominance(function, &cfg, inst)))
}

fn check_encoding(function: &Function, inst: Inst) -> Result<(), Fault> {
    let (info, operands, shown) = (function.info(inst), function.operands(inst), function.display(inst));
    if info.role == Role::Ordinary && function.flags(inst).intersects(InstFlags::EDITED) {
        require!(info.since <= function.attributes().cpu.version, "form", "the processor lacks `{shown}`");
        for pair in info.operands.iter().zip(operands) {
            match pair {
                (OperandInfo::Reg { tied: Some(_), .. }, Operand::Reg { value, .. }) => {
                    require!(value.sub.is_none(), "form", "`{shown}` ties a subregister");
                }
                (OperandInfo::Imm(range), &Operand::Imm(number)) => {
                    require!(
                        range.on(&function.attributes().cpu).encodes(number),
                        "form",
                        "llc would change the {number} in `{shown}`"
                    );
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// llc's verifier misses a read above its definition in the entry block, and any in a debug instruction.
fn check_dominance(function: &Function, cfg: &Cfg, inst: Inst) -> Result<(), Fault> {
    let is_exempt = function.role(inst) == Role::Phi || cfg.rank(function.block_of(inst)).is_none();
    for value in function.operands(inst).iter().filter_map(|operand| operand.input()) {
        let holds =
            function.def(value.reg).is_some_and(|def| is_exempt || cfg.inst_dominates(function, def, inst));
        require!(holds, "form", "`{}` reads a register that is not available", function.display(inst));
    }
    Ok(())
}

/// Reads the output back and compares it with the input, on random runs.
pub fn compare(before: &Function, output: &Case, rng: &mut Rng) -> Result<(), Fault> {
    let after = read_functions(&file(&[output])).map_err(unreadable("output"))?.remove(0);
    let (before, after) = (Program::new(before), Program::new(&after));
    for inputs in [(); 8].map(|()| Inputs::new(rng.u64(..))) {
        // Only on Hexagon does no rule know more than the definitions, as of floats.
        let compare = if output.stage.is_hexagon() { Program::difference } else { Program::sure_difference };
        let difference = compare(&before, &after, &inputs, RUN_LIMIT);
        require!(difference.is_none(), "behaviour", "{difference:x?} on {inputs:?}");
    }
    Ok(())
}

/// Whether the solver proves the rewrites. Only a counterexample is a fault.
pub fn prove(Optimised { before, after, .. }: &Optimised) -> Result<bool, Fault> {
    thread_local!(static VERIFIER: RefCell<Verifier> = Verifier::new(Solver::Z3, PROOF_LIMIT).into());
    match VERIFIER.with_borrow_mut(|verifier| verifier.verify(before, after)) {
        Verdict::Proved => Ok(true),
        Verdict::Undecided(_) => Ok(false),
        Verdict::Differs(example) => Err(Fault { check: "proof", detail: format!("{example:x?}") }),
    }
}

/// The code is the same without the debug instructions.
pub fn check_debug(case: &Case, output: &Case, limit: usize) -> Result<(), Fault> {
    if case.document.contains("DBG_VALUE") {
        let plain = optimise(&case.without_debug(), limit)?.output.document;
        let is_same = plain == output.without_debug().document;
        require!(is_same, "debug", "without debug instructions the code is\n{plain}");
    }
    Ok(())
}

#[test]
fn new_poison_is_a_change_of_behaviour() {
    let case = crate::stage::GENERIC[0].cases(0..1).remove(0);
    let with = |flag: &str, opcode: &str| {
        case.with_document(&format!(
            "---\nname: f0\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $w2\n    \
             %1:_(s32) = {flag}G_MUL %0, %0\n    %2:_(s32) = {opcode} %1\n    \
             $w0 = COPY %2\n    RET_ReallyLR implicit $w0\n...\n"
        ))
    };
    let check = |before: Case, after: Case| {
        let before = read_functions(&file(&[&before])).unwrap().remove(0);
        compare(&before, &after, &mut Rng::with_seed(0)).map_err(|fault| fault.check)
    };
    assert_eq!(check(with("nuw ", "COPY"), with("", "G_FREEZE")), Ok(()));
    assert_eq!(check(with("", "COPY"), with("nuw ", "COPY")), Err("behaviour"));
    assert_eq!(check(with("nuw ", "G_FREEZE"), with("nuw ", "COPY")), Err("behaviour"));
}
