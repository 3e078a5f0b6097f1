//! Guesses which instruction of the original each one of the rewritten function continues.
//!
//! A wrong guess costs time or a proof, and never makes a false one: it picks which lemmas to try, and which
//! value the original is taken to give its undefined bits. No two instructions get the same partner.

use bittracker::mir::{Function, Inst};
use bittracker::target::Opcode;
use rustc_hash::FxHashMap;

/// Its block, its opcode, and the name of its result if names count.
type Look = (usize, Opcode, Option<String>);

/// By instruction of `after`. Alike instructions are paired in their order.
pub fn partners(before: &Function, after: &Function) -> Vec<Option<Inst>> {
    let (by_name, by_order) = (pair(before, after, true), pair(before, after, false));
    // Few names match once registers have been numbered afresh.
    let count = |partners: &[Option<Inst>]| {
        let has_result = |partner: &&Inst| before.results(**partner).next().is_some();
        partners.iter().flatten().filter(has_result).count()
    };
    if 2 * count(&by_name) >= count(&by_order) { by_name } else { by_order }
}

fn pair(before: &Function, after: &Function, by_name: bool) -> Vec<Option<Inst>> {
    let mut waiting: FxHashMap<Look, Vec<Inst>> = FxHashMap::default();
    for inst in before.blocks().flat_map(|block| before.insts_backward(block)) {
        waiting.entry(look(before, inst, by_name)).or_default().push(inst);
    }
    let mut partners = vec![None; after.inst_count()];
    for inst in after.blocks().flat_map(|block| after.insts(block)) {
        partners[inst.index()] = waiting.get_mut(&look(after, inst, by_name)).and_then(Vec::pop);
    }
    partners
}

fn look(function: &Function, inst: Inst, by_name: bool) -> Look {
    let name =
        function.results(inst).next().filter(|_| by_name).map(|reg| function.reg_name(reg).to_string());
    (function.block_of(inst).index(), function.opcode(inst), name)
}
