//! What a proof needs of the form of two functions: one control-flow graph, and true SSA.

use bittracker::interpreter::{Action, Place, Program, Source};
use bittracker::mir::{Block, Cfg, Function, Inst};
use bittracker::semantics::low_mask;
use std::collections::BTreeMap;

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
        let flaw = flaw_in_steps(program, cfg, block).or_else(|| flaw_in_phis(program, cfg, block))?;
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
        let is_partial =
            |place: &Place| place.reg.is_some_and(|reg| function.width(reg) != place.width.into());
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
        if program.moves(from, block).count() != count {
            return Some(format!("has a PHI with no input from bb.{}", function.block_number(from)));
        }
        program.moves(from, block).find_map(|(_, source)| match source {
            Source::Place(Place { reg: None, .. }) => Some("has a PHI of a physical register".into()),
            _ => unavailable(function, source, |def| cfg.dominates(function.block_of(def), from)),
        })
    })
}

fn unavailable(function: &Function, source: &Source, dominates: impl Fn(Inst) -> bool) -> Option<String> {
    let Source::Place(Place { reg: Some(reg), .. }) = *source else { return None };
    let flaw = || format!("reads {} where its definition does not dominate", function.reg_name(reg));
    (!function.def(reg).is_some_and(dominates)).then(flaw)
}

/// The bits of physical registers that some block takes from the one before it, by word.
pub fn inherited_registers(programs: [&Program; 2]) -> BTreeMap<u16, u64> {
    let mask = |place: &Place| low_mask(place.width.into()) << place.low;
    let mut inherited = BTreeMap::new();
    for program in programs {
        let function = program.function();
        for block in function.blocks().filter(|&block| !function.predecessors(block).is_empty()) {
            let mut written = BTreeMap::new();
            for step in program.steps(block) {
                for source in &step.sources {
                    if let Source::Place(place @ Place { reg: None, .. }) = source {
                        let own = written.get(&place.word).copied().unwrap_or(0u64);
                        *inherited.entry(place.word).or_default() |= mask(place) & !own;
                    }
                }
                for place in step.outputs().iter().filter(|place| place.reg.is_none()) {
                    *written.entry(place.word).or_default() |= mask(place);
                }
            }
        }
    }
    inherited.retain(|_, mask| *mask != 0);
    inherited
}
