//! Which field of which register is this value? The question has two parts: the registers from which it could be
//! made, and how far each would have to be shifted. Both follow names, and never scan.

use super::{Cost, Editor};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, VReg};
use bittracker::target::Role;
use smallvec::SmallVec;

/// How many registers the walk back from a result may visit.
const LIMIT: usize = 24;

/// A register that a result is made from now, or the origin of some of its bits.
#[derive(Clone, Copy)]
pub(crate) struct Supplier {
    pub reg: VReg,
    /// The cost of the instructions that would die if it were not read.
    pub kept_cost: Cost,
    /// Whether something else reads it too, so that it cannot be overwritten in place.
    pub is_shared: bool,
}

struct Visited {
    reg: VReg,
    /// How many of its users would die.
    dying_users: u32,
    /// The register whose definition is the last of those.
    parent: Option<usize>,
    kept_cost: Cost,
    is_expanded: bool,
}

/// Passes `found` each supplier for `reg`, which `inst` defines, the nearest first. Returns the cost of `inst` and
/// of the moves that only it needs, which a rewrite must stay below.
pub(crate) fn suppliers(editor: &Editor, inst: Inst, reg: VReg, mut found: impl FnMut(Supplier)) -> Cost {
    let mut visited = walk_back(editor, inst);
    let budget = editor.cost(inst) + visited.iter().map(|entry| entry.kept_cost).sum::<Cost>();
    for index in (0..visited.len()).rev() {
        let Visited { parent, kept_cost, .. } = visited[index];
        if let Some(parent) = parent {
            visited[parent].kept_cost += kept_cost;
        }
    }
    for layer in editor.facts().cell(reg).layers() {
        find_or_add(&mut visited, layer.reg);
    }
    for entry in visited.iter().filter(|entry| entry.reg != reg && editor.is_available(entry.reg, inst)) {
        let is_shared = editor.function().use_count(entry.reg) > entry.dying_users
            && editor.outlives(entry.reg, inst)
            || editor.is_invariant(entry.reg, editor.function().block_of(inst));
        found(Supplier { reg: entry.reg, kept_cost: entry.kept_cost, is_shared });
    }
    budget
}

/// How far `source` must move up for the lowest bit of a layer of `target` to be in place, for each such bit that
/// it has.
pub(crate) fn distances(target: &Cell, source: &Cell) -> SmallVec<[i32; 4]> {
    let mut distances = SmallVec::new();
    for layer in target.layers() {
        for theirs in source.layers().iter().filter(|it| it.reg == layer.reg && it.inverted == layer.inverted)
        {
            let distance = match (layer.splat, theirs.splat) {
                (false, false) => i32::from(theirs.offset) - i32::from(layer.offset),
                _ => {
                    let (splat, other) = if layer.splat { (layer, theirs) } else { (theirs, layer) };
                    let bit = splat.source(0);
                    if other.holding_bit(bit) == 0 {
                        continue;
                    }
                    layer.holding_bit(bit).trailing_zeros() as i32
                        - theirs.holding_bit(bit).trailing_zeros() as i32
                }
            };
            if !distances.contains(&distance) {
                distances.push(distance);
            }
        }
    }
    distances
}

fn find_or_add(visited: &mut SmallVec<[Visited; 8]>, reg: VReg) -> Option<usize> {
    visited.iter().position(|entry| entry.reg == reg).or_else(|| {
        (visited.len() < LIMIT).then(|| {
            visited.push(Visited { reg, dying_users: 0, parent: None, kept_cost: 0, is_expanded: false });
            visited.len() - 1
        })
    })
}

/// Follows the inputs of `root` through instructions that only move bits. `kept_cost` is left at the cost of
/// each definition that would die with `root`.
fn walk_back(editor: &Editor, root: Inst) -> SmallVec<[Visited; 8]> {
    let function = editor.function();
    let mut visited = SmallVec::new();
    // An instruction, the entry of its result, and whether it would die.
    let mut pending = SmallVec::<[(Inst, Option<usize>, bool); 8]>::new();
    pending.extend((function.role(root) != Role::Phi).then_some((root, None, true)));
    while let Some((inst, parent, dies)) = pending.pop() {
        for input in function.operands(inst).iter().filter_map(|operand| operand.input()) {
            let Some(index) = find_or_add(&mut visited, input.reg) else { continue };
            let entry = &mut visited[index];
            entry.dying_users += u32::from(dies);
            let is_orphaned = dies && entry.dying_users == function.use_count(input.reg);
            let def = function.def(input.reg).filter(|&def| function.role(def) != Role::Phi);
            if let Some(def) = def.filter(|&def| editor.moved_result(def).is_some())
                && (is_orphaned || !entry.is_expanded)
            {
                entry.is_expanded = true;
                if is_orphaned {
                    (entry.parent, entry.kept_cost) = (parent, editor.cost(def));
                }
                pending.push((def, Some(index), is_orphaned));
            }
        }
    }
    visited
}
