//! Turns instructions into steps.

use super::{Action, Effect, Name, Place, Program, Source, Step};
use crate::mir::{Block, Function, Inst, InstFlags, Operand, RegFlags, VReg, Value};
use crate::target::{OpcodeFlags, Role};
use smallvec::SmallVec;

impl<'f> Program<'f> {
    /// Prepares `function`.
    pub fn new(function: &'f Function) -> Self {
        let steps = function.blocks().map(|block| block_steps(function, block)).collect();
        let moves = function.blocks().map(|block| block_moves(function, block)).collect();
        Self { function, steps, moves }
    }
}

fn block_moves(function: &Function, block: Block) -> Vec<(Block, VReg, Source)> {
    let mut moves = Vec::new();
    for phi in function.phis(block) {
        for reg in function.results(phi) {
            let inputs = function.phi_inputs(phi);
            moves.extend(inputs.map(|(operand, from)| (from, reg, source(function, operand))));
        }
    }
    moves.sort_by_key(|entry| entry.0);
    // A switch may list one edge twice.
    moves.dedup_by_key(|entry| (entry.0, entry.1));
    moves
}

fn block_steps(function: &Function, block: Block) -> Vec<Step> {
    let way_out = |action| Step { inst: None, action, sources: Vec::new(), outputs: SmallVec::new() };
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
        if flags.has(OpcodeFlags::BRANCH) && function.role(inst) != Role::InlineAsm {
            leave_indirectly(&mut steps);
        }
        let step = computed(function, inst).unwrap_or_else(|| opaque(function, inst));
        let is_effect = matches!(step.action, Action::Effect(_));
        steps.push(step);
        if Some(inst) == leaver {
            leave_indirectly(&mut steps);
        } else if is_effect {
            let mut targets: Vec<_> = function.operands(inst).iter().filter_map(Operand::block).collect();
            targets.retain(|target| successors.contains(target));
            if targets.is_empty() && flags.has(OpcodeFlags::BRANCH) {
                targets.extend(successors);
            }
            let last = targets.pop_if(|_| flags.has(OpcodeFlags::BARRIER));
            steps.extend(targets.into_iter().map(Action::MayJump).chain(last.map(Action::Jump)).map(way_out));
        }
    }
    leave_indirectly(&mut steps);
    let next = Block::new(block.index() + 1);
    steps.extend(successors.contains(&next).then(|| way_out(Action::Jump(next))));
    steps
}

/// The step of an instruction whose definition covers all of its registers.
fn computed(function: &Function, inst: Inst) -> Option<Step> {
    let (definition, operands) = (function.definition(inst)?, function.operands(inst));
    // The results may go on among the implicit operands.
    let mut written = operands.iter().filter(|operand| is_written(operand));
    let outputs =
        definition.results().iter().map(|_| place(function, written.next()?)).collect::<Option<_>>()?;
    let target = operands.iter().find_map(Operand::block);
    let has_no_value = |operand: &Operand| match operand {
        Operand::Physical { flags, .. } => {
            !flags.has(RegFlags::IMPLICIT) && place(function, operand).is_none()
        }
        Operand::Other(_) => true,
        _ => false,
    };
    if written.any(|operand| operand.defined().is_some())
        || operands.iter().any(has_no_value)
        || definition.branch().is_some() != target.is_some()
    {
        return None;
    }
    let ordered = function.flags(inst).has(InstFlags::ORDERED);
    let action = Action::Compute { definition, ordered, target };
    Some(Step { inst: Some(inst), action, sources: sources(function, inst), outputs })
}

fn opaque(function: &Function, inst: Inst) -> Step {
    let (operands, info) = (function.operands(inst), function.info(inst));
    let has = |flag| info.flags.has(flag);
    let physical = || operands.iter().filter(|operand| matches!(operand, Operand::Physical { .. }));
    let (calls, is_asm) = (has(OpcodeFlags::CALL), info.role == Role::InlineAsm);
    let writes_memory = calls || is_asm || has(OpcodeFlags::STORE);
    let is_effect = writes_memory
        || has(OpcodeFlags::SIDE_EFFECTS.with(OpcodeFlags::TERMINATOR))
        || has(OpcodeFlags::BRANCH.with(OpcodeFlags::RETURN))
        || function.flags(inst).has(InstFlags::ORDERED)
        || physical().any(is_written);
    let name = label(function, inst);
    let action = if info.role == Role::Undefined {
        Action::Undefine
    } else if is_effect {
        let is_last = has(OpcodeFlags::BARRIER) || function.successors(function.block_of(inst)).is_empty();
        Action::Effect(Effect { name, calls, writes_memory, returns: has(OpcodeFlags::RETURN) && is_last })
    } else {
        let is_steady = |operand: &Operand| {
            matches!(operand, Operand::Physical { flags, .. } if flags.has(RegFlags::IMPLICIT))
                && place(function, operand).is_some()
                || is_zero(function, operand)
        };
        Action::Opaque { name, reads_memory: has(OpcodeFlags::LOAD), samples: !physical().all(is_steady) }
    };
    let written = operands.iter().filter(|operand| is_written(operand));
    let outputs = written.filter_map(|operand| place(function, operand)).collect();
    Step { inst: Some(inst), action, sources: sources(function, inst), outputs }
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
            // Its place is the tracked word, which stands for the whole register.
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
    matches!(operand, Operand::Reg { flags, .. } | Operand::Physical { flags, .. } if flags.has(RegFlags::DEF))
}

fn is_zero(function: &Function, operand: &Operand) -> bool {
    matches!(*operand, Operand::Physical { name, .. } if function.target().is_zero_register(function.text(name)))
}

fn place(function: &Function, operand: &Operand) -> Option<Place> {
    match *operand {
        Operand::Reg { value, .. } => {
            let (low, width) = function.span(value);
            Some(Place { reg: Some(value.reg), word: 0, low: low as u8, width: width as u8 })
        }
        Operand::Physical { name, .. } => {
            let at = function.target().physical(function.text(name))?;
            Some(Place { reg: None, word: at.word, low: at.low, width: at.width })
        }
        _ => None,
    }
}

fn sources(function: &Function, inst: Inst) -> Vec<Source> {
    function.operands(inst).iter().map(|operand| source(function, operand)).collect()
}

fn source(function: &Function, operand: &Operand) -> Source {
    let address =
        |name, align_log2, offset| Source::Address { name: Box::new(Name::new(name)), align_log2, offset };
    match *operand {
        Operand::Reg { flags, .. } | Operand::Physical { flags, .. } if !flags.has(RegFlags::DEF) => {
            match place(function, operand) {
                _ if is_zero(function, operand) => Source::Number(0),
                Some(place) if flags.has(RegFlags::UNDEF) => Source::Undefined(place.width),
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
    let (rest, number) = symbol.rsplit_once(' ').filter(|_| !symbol.starts_with("target-flags"))?;
    let number: u64 = number.parse().ok()?;
    let added = rest.strip_suffix(" +").map(|name| (name, number));
    added.or(rest.strip_suffix(" -").map(|name| (name, number.wrapping_neg())))
}
