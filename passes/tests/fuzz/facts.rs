//! Checks what the two solvers say of a function: against its runs, and against the rules of the lattice.

use crate::campaign::Fault;
use crate::require;
use bittracker::interpreter::{Bits, Inputs, Observed, Program};
use bittracker::lattice::{Bit, Cell, Transfer};
use bittracker::mir::{Block, Cfg, Function, Inst, Operand, VReg, Value};
use bittracker::semantics::low_mask;
use bittracker::solver::{Demand, Facts};
use bittracker::target::generic::{G_BITCAST, G_CONSTANT, G_XOR};
use bittracker::target::{RegClass, Role, Type};
use fastrand::Rng;

/// How many blocks a run may pass.
pub const RUN_LIMIT: usize = 16;

/// The value that `cell` stands for, given those of the registers that it names. Unvisited bits are 0.
pub fn claimed(cell: &Cell, origin: impl Fn(VReg) -> u64) -> u64 {
    cell.layers().iter().fold(cell.ones(), |value, layer| {
        let moved = origin(layer.reg).rotate_right(layer.offset.rem_euclid(64) as u32);
        let bits = if layer.splat { (moved & 1).wrapping_neg() } else { moved };
        value | if layer.inverted { !bits } else { bits } & layer.mask
    })
}

pub fn check(program: &Program, rng: &mut Rng) -> Result<(), Fault> {
    let function = program.function();
    let cfg = Cfg::new(function);
    let facts = Facts::new(function, &cfg);
    let mut transfer = Transfer::default();
    for block in function.blocks().filter(|&block| facts.is_reached(block)) {
        for inst in function.insts(block) {
            function.results(inst).try_for_each(|reg| check_names(function, &cfg, &facts, inst, reg))?;
            check_induction(function, &facts, &mut transfer, inst)?;
        }
    }
    for _ in 0..3 {
        check_run(program, &facts, &Inputs::new(rng.u64(..)))?;
    }
    let scrambled = scramble(function, &Demand::new(function, &cfg, &facts), rng);
    let scrambled = Program::new(&scrambled);
    for inputs in [(); 2].map(|()| Inputs::new(rng.u64(..))) {
        let difference = program.difference(&scrambled, &inputs, RUN_LIMIT);
        require!(difference.is_none(), "demanded bits", "undemanded bits matter: {difference:x?}");
    }
    Ok(())
}

/// Every name is of an origin, in `reg` or in a register that dominates it.
fn check_names(function: &Function, cfg: &Cfg, facts: &Facts, inst: Inst, reg: VReg) -> Result<(), Fault> {
    let name = function.reg_name(reg);
    for layer in facts.cell(reg).layers() {
        let dominates = function.def(layer.reg).is_some_and(|def| cfg.inst_dominates(function, def, inst));
        let other = function.reg_name(layer.reg);
        require!(layer.reg == reg || dominates, "names", "{name} names {other}, which does not dominate it");
        let origins = facts.cell(layer.reg).agreement(&Cell::unknown(layer.reg, function.width(layer.reg)));
        require!(
            layer.holding(origins) == layer.mask,
            "names",
            "{name} names a bit of {other} that is no origin"
        );
    }
    Ok(())
}

/// What is claimed of the results of `inst` follows from what is claimed of its inputs.
fn check_induction(
    function: &Function,
    facts: &Facts,
    transfer: &mut Transfer,
    inst: Inst,
) -> Result<(), Fault> {
    let (operands, block) = (function.operands(inst), function.block_of(inst));
    let is_argument = block.index() == 0 && matches!(operands, [_, Operand::Physical { .. }]);
    for (position, reg) in function.results(inst).enumerate().filter(|_| !is_argument) {
        let cell = facts.cell(reg);
        let holds = if function.role(inst) == Role::Phi {
            let mut live = function.phi_inputs(inst).filter(|input| facts.is_edge_live(input.1, block));
            live.all(|(input, _)| implies(&facts.operand(function, input, cell.width()), cell, reg))
        } else if let Some(definition) = function.definition(inst) {
            transfer.forward(definition, |at, width| facts.operand(function, &operands[at], width));
            implies(&transfer.result(definition, position, reg), cell, reg)
        } else {
            implies(&Cell::unknown(reg, cell.width()), cell, reg)
        };
        require!(holds, "induction", "{cell:x?} does not follow for {}", function.display(inst));
    }
    Ok(())
}

/// Whether `cell` holds of `reg` when it takes a value of which `given` is known.
fn implies(given: &Cell, cell: &Cell, reg: VReg) -> bool {
    given == cell
        || (0..cell.width()).all(|at| match cell.bit(at) {
            Bit::Unvisited => true,
            Bit::Of { reg: origin, position, inverted } if origin == reg => {
                given.bit(at) == if inverted { !given.bit(position) } else { given.bit(position) }
            }
            bit => [bit, Bit::Unvisited].contains(&given.bit(at)),
        })
}

/// No cell is contradicted when its register is written, and no dead edge is taken.
fn check_run(program: &Program, facts: &Facts, inputs: &Inputs) -> Result<(), Fault> {
    let (function, mut contradiction) = (program.function(), None);
    let trace = program.watch(inputs, RUN_LIMIT, |reg, values: &[Bits]| {
        let (cell, actual) = (facts.cell(reg), values[reg.index()]);
        let undefined = |origin: VReg| values[origin.index()].undefined;
        let excused = claimed(cell, undefined) ^ claimed(cell, |_| 0) | actual.undefined;
        let wrong = claimed(cell, |origin| values[origin.index()].value) ^ actual.value | !cell.valued();
        if wrong & cell.mask() & !excused != 0 {
            let name = function.reg_name(reg);
            contradiction.get_or_insert_with(|| format!("{name} is {:#x}, not {cell:x?}", actual.value));
        }
    });
    require!(contradiction.is_none(), "known bits", "{}", contradiction.unwrap_or_default());
    for jump in trace.events.iter().filter(|event| event.observed == Observed::Jump) {
        let (from, to) = (jump.block, Block::new(jump.bits.value as usize));
        require!(facts.is_edge_live(from, to), "dead edges", "the edge from {from:?} to {to:?} is taken");
    }
    Ok(())
}

/// A copy of `function` in which undemanded bits are flipped as soon as they are written. It is only for the
/// interpreter, which lets one exclusive or serve every register class and take a number of any size.
/// Demand allows for no promise, since the editor drops those that a flipped bit could break.
fn scramble(function: &Function, demand: &Demand, rng: &mut Rng) -> Function {
    let (target, mut scrambled) = (function.target(), function.clone());
    let selected_xor = || ["A2_xorp", "EORXrr"].into_iter().find_map(|name| target.opcode(name)).unwrap();
    function.blocks().flat_map(|block| function.insts(block)).for_each(|inst| scrambled.drop_promises(inst));
    for (reg, def) in function.regs().filter_map(|reg| Some((reg, function.def(reg)?))) {
        let flips = !demand.mask(reg)
            & low_mask(function.width(reg))
            & if rng.bool() { u64::MAX } else { rng.u64(..) };
        if flips == 0 || target.is_wide(function.class(reg)) {
            continue;
        }
        let (flipped, block) = (scrambled.new_reg(function.class(reg)), function.block_of(def));
        for at in function.uses(reg) {
            if let Some(value) = function.operands(at.inst)[at.operand].input() {
                scrambled.set_operand(at, Operand::read(Value { reg: flipped, ..value }));
            }
        }
        let mut after = if function.role(def) == Role::Phi { function.last_phi(block) } else { Some(def) };
        let mut add = |opcode, result: Option<VReg>, class, inputs: &[Operand]| {
            let result = result.unwrap_or_else(|| scrambled.new_reg(class));
            let operands = [&[Operand::write(result)], inputs].concat();
            after = Some(scrambled.insert(block, after, opcode, &operands, function.provenance(def)));
            Operand::read(result)
        };
        let (flips, class) = (Operand::Imm(flips as i64), function.class(reg));
        if let Some(ty) = class.ty() {
            let bits = add(G_CONSTANT, None, RegClass::generic(Type::scalar(ty.bits())), &[flips]);
            let mask = add(G_BITCAST, None, class, &[bits]);
            add(G_XOR, Some(flipped), class, &[Operand::read(reg), mask]);
        } else {
            add(selected_xor(), Some(flipped), class, &[Operand::read(reg), flips]);
        }
    }
    scrambled
}
