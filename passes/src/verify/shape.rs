//! What a proof needs of the form of two functions: one control-flow graph, and true SSA.

use bittracker::interpreter::{Action, Place, Program, Source, Step};
use bittracker::mir::{Block, Cfg, Function, Inst};
use bittracker::semantics::word_width;

/// Blocks correspond by their position in the layout.
pub fn same_graph(before: &Function, after: &Function) -> bool {
    let same = |block| before.predecessors(block) == after.predecessors(block);
    before.target().name() == after.target().name()
        && before.blocks().len() == after.blocks().len()
        && before.blocks().all(same)
}

/// The first way in which `program` is not valid SSA code.
pub fn flaw(program: &Program, cfg: &Cfg) -> Option<String> {
    let function = program.function();
    cfg.reverse_postorder().iter().find_map(|&block| {
        let flaw = flaw_in_steps(program, cfg, block)
            .or_else(|| flaw_in_phis(program, cfg, block))
            .or_else(|| flaw_in_branches(program, block))?;
        Some(format!("bb.{} {flaw}", function.block_number(block)))
    })
}

fn flaw_in_steps(program: &Program, cfg: &Cfg, block: Block) -> Option<String> {
    let function = program.function();
    program.steps(block).iter().find_map(|step| {
        if let Action::Compute { target: Some(target), .. } = step.action
            && !function.successors(block).contains(&target)
        {
            return Some("jumps to a block that is not among its successors".into());
        }
        let is_partial = |place: &Place| {
            place.reg.is_some_and(|reg| {
                word_width(function.width(reg), place.word.into()) != u32::from(place.width)
            })
        };
        if step.outputs().iter().any(is_partial) {
            return Some("writes only part of a register".into());
        }
        let inst = step.inst?;
        step.sources
            .iter()
            .find_map(|source| unavailable(function, source, |def| cfg.inst_dominates(function, def, inst)))
    })
}

fn flaw_in_phis(program: &Program, cfg: &Cfg, block: Block) -> Option<String> {
    let function = program.function();
    let count = function.phis(block).count();
    if count > 0 && block.index() == 0 {
        return Some("is the entry and has a PHI".into());
    }
    function.predecessors(block).iter().filter(|&&from| cfg.rank(from).is_some()).find_map(|&from| {
        if program.moves(from, block).filter(|(place, _)| place.word == 0).count() != count {
            return Some(format!("has a PHI with no input from bb.{}", function.block_number(from)));
        }
        program.moves(from, block).find_map(|(_, source)| match source {
            Source::Place(Place { reg: None, .. }) => Some("has a PHI of a physical register".into()),
            _ => unavailable(function, source, |def| cfg.inst_dominates_edge(function, def, from, block)),
        })
    })
}

fn unavailable(function: &Function, source: &Source, dominates: impl Fn(Inst) -> bool) -> Option<String> {
    let Source::Place(Place { reg: Some(reg), .. }) = *source else { return None };
    let flaw = || format!("reads {} where its definition does not dominate", function.reg_name(reg));
    (!function.def(reg).is_some_and(dominates)).then(flaw)
}

/// Only other ways out may follow a branch, so that all of them see the same registers and memory.
fn flaw_in_branches(program: &Program, block: Block) -> Option<String> {
    let is_branch = |step: &&Step| matches!(step.action, Action::Compute { target: Some(_), .. });
    let is_code = |step: &Step| match &step.action {
        Action::Compute { target, .. } => target.is_none(),
        action => matches!(action, Action::Undefine | Action::Bulk { .. } | Action::Opaque { .. }),
    };
    let mut later = program.steps(block).iter().skip_while(|step| !is_branch(step));
    later.any(is_code).then(|| "has code after a branch".into())
}
