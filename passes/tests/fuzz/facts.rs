//! Checks what the analyses say of a function: against its runs, and against the rules of the lattice.

use crate::campaign::Fault;
use crate::require;
use bittracker::interpreter::{Bits, Inputs, Observed, Program, Trace};
use bittracker::lattice::{Bit, Cell, Transfer};
use bittracker::mir::{Block, Cfg, Function, Inst, Operand, VReg, Value};
use bittracker::semantics::{Computation, OperandWord, low_mask, word_count, word_width};
use bittracker::solver::{Demand, Facts, Ranges};
use bittracker::target::generic::{G_BITCAST, G_CONSTANT, G_MERGE_VALUES, G_XOR};
use bittracker::target::hexagon::HVX_VR;
use bittracker::target::{RegClass, Role, Type};
use fastrand::Rng;

/// How many blocks a run may pass.
pub const RUN_LIMIT: usize = 16;

/// The value that `cell` stands for, given each word of the registers that it names. Unvisited bits are 0.
pub fn claimed(cell: &Cell, origin: impl Fn(VReg, u32) -> u64) -> u64 {
    cell.layers().iter().fold(cell.ones(), |value, layer| {
        let word = |position: u32| origin(layer.reg, layer.source(position) / 64);
        let [low, high] = [layer.mask.trailing_zeros(), layer.mask.ilog2()].map(word);
        let shift = layer.offset.rem_euclid(64) as u32;
        let moved = low >> shift | high.unbounded_shl(64 - shift);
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
    let ranges = Ranges::new(function, &cfg, &facts);
    let sharper = Facts::with_ranges(function, &cfg, &ranges);
    for facts in [&facts, &facts, &facts, &sharper] {
        let inputs = Inputs::new(rng.u64(..));
        check_run(program, facts, &inputs)?;
        check_ranges(program, &ranges, &inputs)?;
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
    for cell in facts.words(function, reg.into()) {
        for run in cell.runs() {
            let Bit::Of { reg: origin, position, .. } = run.first else { continue };
            let dominates = function.def(origin).is_some_and(|def| cfg.inst_dominates(function, def, inst));
            let other = function.reg_name(origin);
            require!(origin == reg || dominates, "names", "{name} names {other}, which does not dominate it");
            let named = facts.field(function, origin.into(), position, if run.repeats { 1 } else { run.len });
            let is_origin =
                |at| named.bit(at) == Bit::Of { reg: origin, position: position + at, inverted: false };
            require!(
                (0..named.width()).all(is_origin),
                "names",
                "{name} names a bit of {other} that is no origin"
            );
        }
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
    let input = |operand: &Operand, word, width| match operand.input() {
        Some(value) => facts.field(function, value, 64 * word, width),
        None => facts.operand(function, operand, width),
    };
    for (operand, reg) in function.results(inst).enumerate().filter(|_| !is_argument) {
        for (word, cell) in (0..).zip(facts.words(function, reg.into())) {
            let follows_from = |given: Cell| implies(&given, &cell, reg, 64 * word);
            let result_of = |computation: Computation<'static>| {
                Some((
                    computation,
                    computation.results().position(|result| result.1 == OperandWord { operand, word })?,
                ))
            };
            let holds = if function.role(inst) == Role::Phi {
                let mut live = function.phi_inputs(inst).filter(|input| facts.is_edge_live(input.1, block));
                live.all(|(operand, _)| follows_from(input(operand, word, cell.width())))
            } else if let Some((computation, position)) = function.computations(inst).find_map(result_of) {
                transfer.forward(computation.definition, |index, width| {
                    let OperandWord { operand, word } = computation.input(index);
                    input(&operands[operand], word, width)
                });
                follows_from(transfer.result(computation.definition, position, reg))
            } else {
                follows_from(Cell::unknown(reg, cell.width()))
            };
            require!(
                holds,
                "induction",
                "{cell:x?} does not follow for word {word} of {}",
                function.display(inst)
            );
        }
    }
    Ok(())
}

/// Whether `cell` holds of the bits of `reg` from `low` up, when they take a value of which `given` is known.
fn implies(given: &Cell, cell: &Cell, reg: VReg, low: u32) -> bool {
    low == 0 && given == cell
        || (0..cell.width()).all(|at| match cell.bit(at) {
            Bit::Unvisited => true,
            Bit::Of { reg: origin, position, inverted } if origin == reg => {
                given.bit(at) == if inverted { !given.bit(position - low) } else { given.bit(position - low) }
            }
            bit => [bit, Bit::Unvisited].contains(&given.bit(at)),
        })
}

/// No cell is contradicted when its register is written, and no dead edge is taken.
fn check_run(program: &Program, facts: &Facts, inputs: &Inputs) -> Result<(), Fault> {
    let (function, mut contradiction) = (program.function(), None);
    let trace = program.watch(inputs, RUN_LIMIT, |reg, values: &[Bits]| {
        let bits = |reg, word| values[program.slot(reg, word)];
        for (word, cell) in (0..).zip(facts.words(function, reg.into())) {
            let actual = bits(reg, word);
            let excused = claimed(&cell, |reg, word| bits(reg, word).undefined) ^ claimed(&cell, |_, _| 0)
                | actual.undefined;
            let wrong = claimed(&cell, |reg, word| bits(reg, word).value) ^ actual.value | !cell.valued();
            if wrong & cell.mask() & !excused != 0 {
                let name = function.reg_name(reg);
                contradiction.get_or_insert_with(|| {
                    format!("word {word} of {name} is {:#x}, not {cell:x?}", actual.value)
                });
            }
        }
    });
    require!(contradiction.is_none(), "known bits", "{}", contradiction.unwrap_or_default());
    for (from, to) in jumps(&trace) {
        require!(facts.is_edge_live(from, to), "dead edges", "the edge from {from:?} to {to:?} is taken");
    }
    Ok(())
}

/// Each result lies in its range, each input in the range that it has in that block, and no dead edge is taken. Nothing
/// is claimed of a value that is undefined or poison.
fn check_ranges(program: &Program, ranges: &Ranges, inputs: &Inputs) -> Result<(), Fault> {
    let (function, mut contradiction) = (program.function(), None);
    let trace = program.watch(inputs, RUN_LIMIT, |reg, values: &[Bits]| {
        let Some(inst) = function.def(reg) else { return };
        let read = function
            .operands(inst)
            .iter()
            .filter_map(Operand::input)
            .filter(|_| function.role(inst) != Role::Phi);
        for value in
            read.chain([reg.into()]).filter(|&it| function.width(it.reg) <= 64 && function.is_tracked(it))
        {
            let (bits, (low, width)) = (values[value.reg.index()], function.span(value));
            let range = ranges.range_in(function, value, function.block_of(inst));
            if bits.undefined | bits.poison == 0 && !range.contains(bits.value >> low & low_mask(width)) {
                let (name, place) = (function.display_value(value), function.display(inst));
                contradiction.get_or_insert_with(|| format!("{name} of {bits} is not in {range} at {place}"));
            }
        }
    });
    require!(contradiction.is_none(), "ranges", "{}", contradiction.unwrap_or_default());
    for (from, to) in jumps(&trace) {
        require!(ranges.is_edge_live(from, to), "ranges", "the edge from {from:?} to {to:?} is taken");
    }
    Ok(())
}

fn jumps(trace: &Trace) -> impl Iterator<Item = (Block, Block)> {
    let jumps = trace.events.iter().filter(|event| event.observed == Observed::Jump);
    jumps.map(|jump| (jump.block, Block::new(jump.bits.value as usize)))
}

/// A copy of `function` in which undemanded bits are flipped as soon as they are written. It is only for the
/// interpreter, which lets one exclusive or serve every register class and take a number of any size.
/// Demand allows for no promise, since the editor drops those that a flipped bit could break.
fn scramble(function: &Function, demand: &Demand, rng: &mut Rng) -> Function {
    let (target, mut scrambled) = (function.target(), function.clone());
    let selected_xor = || ["A2_xorp", "EORXrr"].into_iter().find_map(|name| target.opcode(name)).unwrap();
    function
        .blocks()
        .flat_map(|block| function.insts(block))
        .for_each(|inst| scrambled.drop_poison_flags(inst));
    for (reg, def) in function.regs().filter_map(|reg| Some((reg, function.def(reg)?))) {
        let (width, class) = (function.width(reg), function.class(reg));
        let chosen = if rng.bool() { u64::MAX } else { rng.u64(..) };
        let undemanded = |word| !demand.word(function, reg.into(), word) & low_mask(word_width(width, word));
        let mut flips: Vec<u64> = (0..word_count(width)).map(|word| undemanded(word) & chosen).collect();
        if class.ty().is_none() && width > 64 {
            // One splat of a word serves a single vector. A pair is reached through the vectors that it is made from.
            let common = flips.iter().fold(u64::MAX, |common, word| common & word & word >> 32);
            flips = vec![if target.name() == "hexagon" && class == HVX_VR { common } else { 0 }];
        }
        if flips.iter().all(|&word| word == 0) {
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
        let (number, opcode) = ([Operand::Imm(flips[0] as i64)], |name| target.opcode(name).unwrap());
        if class.ty().is_some() {
            let size = if width <= 64 { width } else { 1 << width.trailing_zeros().min(6) };
            let scalar = |bits| RegClass::generic(Type::scalar(bits));
            let part = |low: u32| [Operand::Imm((flips[low as usize / 64] >> (low % 64)) as i64)];
            let parts: Vec<_> =
                (0..width / size).map(|at| add(G_CONSTANT, None, scalar(size), &part(at * size))).collect();
            let bits = if width <= 64 { parts[0] } else { add(G_MERGE_VALUES, None, scalar(width), &parts) };
            let mask = add(G_BITCAST, None, class, &[bits]);
            add(G_XOR, Some(flipped), class, &[Operand::read(reg), mask]);
        } else if width > 64 {
            let mask = add(opcode("V6_lvsplatw"), None, class, &number);
            add(opcode("V6_vxor"), Some(flipped), class, &[Operand::read(reg), mask]);
        } else {
            add(selected_xor(), Some(flipped), class, &[Operand::read(reg), number[0]]);
        }
    }
    scrambled
}
