//! Erases what no effect depends on, cycles of PHIs included.

use crate::rewrite::{BuiltIn, Editor, Rule};
use bittracker::mir::{Block, Inst, Operand};
use bittracker::target::Role;
use fixedbitset::FixedBitSet;
use smallvec::{SmallVec, smallvec};

pub(super) fn pass() -> BuiltIn {
    BuiltIn::whole("dead-code", "erase instructions that no effect depends on", &[UNREAD, DEAD_CYCLE], run)
}

const UNREAD: Rule = Rule::new("unread", "nothing reads its result");
const DEAD_CYCLE: Rule = Rule::new("dead-cycle", "its result only goes round a loop");

/// How many instructions the quick search for an effect may pass.
const REACH: usize = 24;

fn run(editor: &mut Editor) {
    for reg in editor.function().regs().rev() {
        let function = editor.function();
        if function.use_count(reg) == 0
            && let Some(def) = function.def(reg)
            && editor.is_removable(def)
        {
            editor.erase(&UNREAD, def);
        }
    }
    if may_have_dead_cycle(editor) {
        editor.erase_together(&DEAD_CYCLE, &unneeded(editor));
    }
}

/// Where the entry leads, every cycle of values passes a PHI in a block that a back edge enters. Nearly all of those
/// are a few steps from an effect.
fn may_have_dead_cycle(editor: &Editor) -> bool {
    let (function, cfg) = (editor.function(), editor.cfg());
    let closes_loop = |&block: &Block| {
        function.last_phi(block).is_some()
            && function.predecessors(block).iter().any(|&from| cfg.is_back_edge(from, block))
    };
    let mut live = FixedBitSet::with_capacity(function.inst_count());
    let mut phis = function.blocks().filter(closes_loop).flat_map(|block| function.phis(block));
    cfg.reverse_postorder().len() < function.blocks().len()
        || !phis.all(|phi| is_near_effect(editor, phi, &mut live))
}

/// `live` holds the PHIs that have been found to be needed.
fn is_near_effect(editor: &Editor, phi: Inst, live: &mut FixedBitSet) -> bool {
    let function = editor.function();
    let (mut seen, mut next): (SmallVec<[Inst; REACH]>, _) = (smallvec![phi], 0);
    while let Some(&inst) = seen.get(next) {
        next += 1;
        let results = function.operands(inst).iter().map_while(Operand::defined);
        for user in results.flat_map(|reg| function.real_uses(reg).take(REACH)).map(|at| at.inst) {
            if live.contains(user.index()) || !editor.is_removable(user) {
                live.insert(phi.index());
                return true;
            }
            if seen.len() < REACH && !seen.contains(&user) {
                seen.push(user);
            }
        }
    }
    false
}

/// The instructions that no irremovable one needs, last first.
fn unneeded(editor: &Editor) -> Vec<Inst> {
    let function = editor.function();
    let mut needed = FixedBitSet::with_capacity(function.inst_count());
    let (mut pending, mut doubtful) = (Vec::new(), Vec::new());
    for inst in function.blocks().rev().flat_map(|block| function.insts_backward(block)) {
        if needed.contains(inst.index()) || function.role(inst) == Role::Debug {
            continue;
        }
        if editor.is_removable(inst) {
            doubtful.push(inst);
            continue;
        }
        pending.push(inst);
        while let Some(user) = pending.pop() {
            let defs = function.operands(user).iter().filter_map(|operand| function.def(operand.used()?.reg));
            pending.extend(defs.filter(|def| !needed.put(def.index())));
        }
    }
    doubtful.retain(|inst| !needed.contains(inst.index()));
    doubtful
}
