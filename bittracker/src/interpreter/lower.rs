//! Turns instructions into steps.

use super::{Action, Effect, Name, Place, Program, Source, Step};
use crate::mir::{Block, Function, Inst, InstFlags, Operand, RegFlags, Value};
use crate::semantics::{Computation, OperandWord, word_count};
use crate::target::generic::{G_CONSTANT, G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET};
use crate::target::{OpcodeFlags, Role};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A longer copy or fill of memory is opaque.
const MOST_BULK_BYTES: i64 = 512;

impl<'f> Program<'f> {
    /// Prepares `function`.
    pub fn new(function: &'f Function) -> Self {
        let steps = function.blocks().map(|block| block_steps(function, block)).collect();
        let moves = function.blocks().map(|block| block_moves(function, block)).collect();
        let (mut upper_slots, mut slot_count) = (FxHashMap::default(), function.regs().len());
        for reg in function.regs().filter(|&reg| function.width(reg) > 64) {
            upper_slots.insert(reg, slot_count);
            slot_count += word_count(function.width(reg)) as usize - 1;
        }
        Self { function, steps, moves, upper_slots, slot_count }
    }
}

impl Step {
    fn new(inst: Option<Inst>, action: Action, sources: Vec<Source>, outputs: SmallVec<[Place; 2]>) -> Self {
        Self { inst, index: 0, is_last: true, action, sources, upper_words: Vec::new(), outputs }
    }
}

fn block_moves(function: &Function, block: Block) -> Vec<(Block, Place, Source)> {
    let mut moves = Vec::new();
    for phi in function.phis(block) {
        for place in function.results(phi).flat_map(|reg| Place::of_value(function, reg.into())) {
            let inputs = function.phi_inputs(phi);
            moves.extend(
                inputs.map(|(operand, from)| (from, place, source(function, operand, place.word.into()))),
            );
        }
    }
    moves.sort_by_key(|entry| entry.0);
    // A switch may list one edge twice.
    moves.dedup_by_key(|entry| (entry.0, entry.1));
    moves
}

fn block_steps(function: &Function, block: Block) -> Vec<Step> {
    let way_out = |action| Step::new(None, action, Vec::new(), SmallVec::new());
    let successors = function.successors(block);
    let mut steps = Vec::new();
    let mut indirect = Some(successors.iter().filter(|&&to| function.is_entered_indirectly(to)));
    let mut leave_indirectly = |steps: &mut Vec<Step>| {
        steps.extend(indirect.take().into_iter().flatten().map(|&to| way_out(Action::MayJump(to))));
    };
    let leaver = function.early_exit(block);
    for inst in function.insts(block).filter(|&inst| !matches!(function.role(inst), Role::Phi | Role::Debug))
    {
        let flags = function.info(inst).flags;
        if flags.intersects(OpcodeFlags::BRANCH) && function.role(inst) != Role::InlineAsm {
            leave_indirectly(&mut steps);
        }
        match computed(function, inst) {
            Some(words) => steps.extend(words),
            None => steps.push(bulk(function, inst).unwrap_or_else(|| opaque(function, inst))),
        }
        let is_effect = matches!(steps.last(), Some(Step { action: Action::Effect(_), .. }));
        if Some(inst) == leaver {
            leave_indirectly(&mut steps);
        } else if is_effect {
            let mut targets: Vec<_> = function.operands(inst).iter().filter_map(Operand::block).collect();
            targets.retain(|target| successors.contains(target));
            if targets.is_empty() && flags.intersects(OpcodeFlags::BRANCH) {
                targets.extend(successors);
            }
            let last = targets.pop_if(|_| flags.intersects(OpcodeFlags::BARRIER));
            steps.extend(targets.into_iter().map(Action::MayJump).chain(last.map(Action::Jump)).map(way_out));
        }
    }
    leave_indirectly(&mut steps);
    let next = Block::new(block.index() + 1);
    steps.extend(successors.contains(&next).then(|| way_out(Action::Jump(next))));
    steps
}

/// The steps of an instruction whose definition covers all of its registers.
fn computed(function: &Function, inst: Inst) -> Option<SmallVec<[Step; 1]>> {
    let operands = function.operands(inst);
    // The results may go on among the implicit operands.
    let written: SmallVec<[&Operand; 4]> = operands.iter().filter(|operand| is_written(operand)).collect();
    let target = operands.iter().find_map(Operand::block);
    let ordered = function.flags(inst).intersects(InstFlags::ORDERED);
    let mut result_count = 0;
    let step = |(index, computation): (u32, Computation<'static>)| {
        let definition = computation.definition;
        let output = |(_, result): (_, OperandWord)| {
            result_count = result.operand + 1;
            place(function, written.get(result.operand)?, result.word)
        };
        let outputs = computation.results().map(output).collect::<Option<_>>()?;
        let sources = match computation.inputs() {
            Some(inputs) => {
                inputs.iter().map(|it| source(function, &operands[it.operand], it.word)).collect()
            }
            None => low_words(function, inst),
        };
        let step = Step::new(Some(inst), Action::Compute { definition, ordered, target }, sources, outputs);
        (definition.branch().is_some() == target.is_some()).then_some(Step { index, is_last: false, ..step })
    };
    let mut steps: SmallVec<[Step; 1]> =
        (0..).zip(function.computations(inst)).map(step).collect::<Option<_>>()?;
    steps.last_mut()?.is_last = true;
    let has_no_value = |operand: &Operand| match operand {
        Operand::Physical { flags, .. } => {
            !flags.intersects(RegFlags::IMPLICIT) && place(function, operand, 0).is_none()
        }
        Operand::Other(_) => true,
        _ => false,
    };
    // One step could overwrite a physical register that a later one reads. The registers of a copy cannot overlap so.
    let is_physical = |operand: &&Operand| matches!(operand, Operand::Physical { .. });
    let may_overlap = steps.len() > 1
        && function.role(inst) != Role::Copy
        && operands.iter().filter(is_physical).count() > 1;
    let has_more_results = written[result_count..].iter().any(|operand| operand.defined().is_some());
    if has_more_results || may_overlap || operands.iter().any(has_no_value) { None } else { Some(steps) }
}

/// The step of a plain copy or fill of memory whose size is a small constant.
fn bulk(function: &Function, inst: Inst) -> Option<Step> {
    let fills = match function.opcode(inst) {
        G_MEMCPY | G_MEMCPY_INLINE | G_MEMMOVE => false,
        G_MEMSET => true,
        _ => return None,
    };
    let input = |position: usize| function.operands(inst).get(position)?.input();
    let constant = function.def(input(2)?.reg).filter(|&def| function.opcode(def) == G_CONSTANT)?;
    let bytes =
        function.operands(constant)[1].imm().filter(|size| (1..=MOST_BULK_BYTES).contains(size))? as u32;
    let [to, from] = [function.width(input(0)?), function.width(input(1)?)];
    let is_plain = !function.flags(inst).intersects(InstFlags::BUNDLED.union(InstFlags::ORDERED));
    (is_plain && to <= 64 && if fills { from == 8 } else { from <= 64 }).then(|| {
        Step::new(Some(inst), Action::Bulk { bytes, fills }, low_words(function, inst), SmallVec::new())
    })
}

fn opaque(function: &Function, inst: Inst) -> Step {
    let (operands, info) = (function.operands(inst), function.info(inst));
    let has = |flag| info.flags.intersects(flag);
    let physical = || operands.iter().filter(|operand| matches!(operand, Operand::Physical { .. }));
    let (calls, is_asm) = (has(OpcodeFlags::CALL), info.role == Role::InlineAsm);
    let writes_memory = calls || is_asm || has(OpcodeFlags::STORE);
    let is_effect = writes_memory
        || has(OpcodeFlags::SIDE_EFFECTS.union(OpcodeFlags::TERMINATOR))
        || has(OpcodeFlags::BRANCH.union(OpcodeFlags::RETURN))
        || function.flags(inst).intersects(InstFlags::ORDERED)
        || physical().any(is_written);
    let name = label(function, inst);
    let action = if info.role == Role::Undefined {
        Action::Undefine
    } else if is_effect {
        let is_last = has(OpcodeFlags::BARRIER) || function.successors(function.block_of(inst)).is_empty();
        Action::Effect(Effect { name, calls, writes_memory, returns: has(OpcodeFlags::RETURN) && is_last })
    } else {
        let is_steady = |operand: &Operand| {
            matches!(operand, Operand::Physical { flags, .. } if flags.intersects(RegFlags::IMPLICIT))
                && place(function, operand, 0).is_some()
                || is_zero(function, operand)
        };
        Action::Opaque { name, reads_memory: has(OpcodeFlags::LOAD), samples: !physical().all(is_steady) }
    };
    let written = operands.iter().filter(|operand| is_written(operand));
    let outputs = written.flat_map(|operand| places(function, operand)).collect();
    let mut step = Step::new(Some(inst), action, low_words(function, inst), outputs);
    for (position, operand) in operands.iter().enumerate().filter(|(_, operand)| !is_written(operand)) {
        for word in 1..places(function, operand).len() as u32 {
            step.sources.push(source(function, operand, word));
            step.upper_words.push(OperandWord { operand: position, word });
        }
    }
    step
}

/// All of an opaque instruction but the values of its operands.
fn label(function: &Function, inst: Inst) -> Name {
    let mut label = function.opcode_name(inst).to_owned();
    for operand in function.operands(inst) {
        label.push('\n');
        match *operand {
            // Each printer numbers metadata in its own way.
            Operand::Other(text) if function.text(text).starts_with('!') => {}
            Operand::Physical { name: text, .. } | Operand::Other(text) => label += function.text(text),
            Operand::Block(block) => label += &block.index().to_string(),
            Operand::SubIndex(sub) => label += function.target().subreg_info(sub).name,
            // Its place is the whole register.
            Operand::Reg { value: Value { sub: Some(sub), .. }, .. }
                if !function.target().subreg_info(sub).is_tracked =>
            {
                label += function.target().subreg_info(sub).name;
            }
            _ => {}
        }
        if let Operand::Reg { value, .. } = operand {
            label.extend(function.class(value.reg).ty().map(|ty| ty.to_string()));
        }
    }
    label.extend(function.accesses(inst).iter().filter_map(|access| Some(format!("\n{}", access.ty?))));
    Name::new(&label)
}

fn is_written(operand: &Operand) -> bool {
    matches!(operand, Operand::Reg { flags, .. } | Operand::Physical { flags, .. } if flags.intersects(RegFlags::DEF))
}

fn is_zero(function: &Function, operand: &Operand) -> bool {
    matches!(*operand, Operand::Physical { name, .. } if function.target().is_zero_register(function.text(name)))
}

/// The words of a register operand.
fn places(function: &Function, operand: &Operand) -> SmallVec<[Place; 2]> {
    match *operand {
        Operand::Reg { value, .. } => Place::of_value(function, value).collect(),
        Operand::Physical { name, .. } => {
            function.physical(function.text(name)).into_iter().flat_map(Place::of_physical).collect()
        }
        _ => SmallVec::new(),
    }
}

fn place(function: &Function, operand: &Operand, word: u32) -> Option<Place> {
    places(function, operand).get(word as usize).copied()
}

fn low_words(function: &Function, inst: Inst) -> Vec<Source> {
    function.operands(inst).iter().map(|operand| source(function, operand, 0)).collect()
}

fn source(function: &Function, operand: &Operand, word: u32) -> Source {
    let address =
        |name, align_log2, offset| Source::Address { name: Box::new(Name::new(name)), align_log2, offset };
    match *operand {
        Operand::Reg { flags, .. } | Operand::Physical { flags, .. } if !flags.intersects(RegFlags::DEF) => {
            match place(function, operand, word) {
                _ if is_zero(function, operand) => Source::Number(0),
                Some(place) if flags.intersects(RegFlags::UNDEF) => Source::Undefined(place.width),
                Some(place) => Source::Place(place),
                None => Source::Nothing,
            }
        }
        Operand::Imm(number) => Source::Number(number as u64),
        Operand::Frame { name, align_log2 } => {
            // `%stack.0.buffer` is `%stack.0`.
            let name = function.text(name);
            address(name.match_indices('.').nth(1).map_or(name, |(end, _)| &name[..end]), align_log2, 0)
        }
        Operand::Symbol(text) => {
            let (name, offset) = split_offset(function.text(text)).unwrap_or((function.text(text), 0));
            address(name, 0, offset)
        }
        _ => Source::Nothing,
    }
}

/// The parts of `@name + 4`. Under target flags the offset is part of a relocation, and may not add.
fn split_offset(symbol: &str) -> Option<(&str, u64)> {
    if symbol.starts_with("target-flags") {
        return None;
    }
    let (rest, number) = symbol.rsplit_once(' ')?;
    let number: u64 = number.parse().ok()?;
    let added = rest.strip_suffix(" +").map(|name| (name, number));
    added.or(rest.strip_suffix(" -").map(|name| (name, number.wrapping_neg())))
}
