//! The registers from which a result could be made: those that it is made from now, and the origins of its
//! bits. Both are found by following names, never by scanning.

use crate::Editor;
use crate::machine::Cost;
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, VReg, Value};
use bittracker::target::Role;
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS};
use smallvec::SmallVec;

/// How many registers the walk back from a result may visit.
const LIMIT: usize = 24;

pub(in crate::hexagon) struct Source {
    pub value: Value,
    /// Its trusted bits.
    pub cell: Cell,
    /// The cost of the instructions that would die if it were not read.
    pub upkeep: Cost,
    /// Whether something else reads it too, so that it cannot be overwritten in place.
    pub is_shared: bool,
}

pub(in crate::hexagon) struct Sources {
    /// The nearest first.
    pub words: SmallVec<[Source; 4]>,
    pub pairs: SmallVec<[Source; 1]>,
    /// The cost of the instruction and of the moves that only it needs. A rewrite must cost less.
    pub budget: Cost,
}

struct Visited {
    reg: VReg,
    /// How many of its readers would die.
    dying_readers: u32,
    /// The register whose definition is the last of those.
    parent: Option<usize>,
    upkeep: Cost,
    is_expanded: bool,
}

impl Sources {
    /// The sources for `reg`, which `inst` defines.
    pub fn gather(editor: &Editor, inst: Inst, reg: VReg) -> Self {
        let function = editor.function();
        let mut sources = Self { words: SmallVec::new(), pairs: SmallVec::new(), budget: editor.cost(inst) };
        let mut visited = walk_back(editor, inst);
        sources.budget += visited.iter().map(|entry| entry.upkeep).sum::<Cost>();
        for index in (0..visited.len()).rev() {
            let Visited { parent, upkeep, .. } = visited[index];
            parent.inspect(|&parent| visited[parent].upkeep += upkeep);
        }
        for layer in editor.facts().cell(reg).layers() {
            find_or_add(&mut visited, layer.reg);
        }
        for entry in visited.iter().filter(|entry| entry.reg != reg && editor.is_available(entry.reg, inst)) {
            let is_shared = function.use_count(entry.reg) > entry.dying_readers;
            let source =
                |value| Source { value, cell: editor.trusted(value), upkeep: entry.upkeep, is_shared };
            if editor.is_in(entry.reg, INT_REGS) {
                sources.words.push(source(entry.reg.into()));
            } else if editor.is_in(entry.reg, DOUBLE_REGS) {
                sources.words.extend(editor.pieces(entry.reg.into(), 32).map(source));
                sources.pairs.push(source(entry.reg.into()));
            }
        }
        sources
    }
}

fn find_or_add(visited: &mut SmallVec<[Visited; 8]>, reg: VReg) -> Option<usize> {
    visited.iter().position(|entry| entry.reg == reg).or_else(|| {
        (visited.len() < LIMIT).then(|| {
            visited.push(Visited { reg, dying_readers: 0, parent: None, upkeep: 0, is_expanded: false });
            visited.len() - 1
        })
    })
}

/// Follows the inputs of `root` through instructions that only move bits. `upkeep` is left at the cost of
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
            entry.dying_readers += u32::from(dies);
            let is_orphaned = dies && entry.dying_readers == function.use_count(input.reg);
            let def = function.def(input.reg).filter(|&def| function.role(def) != Role::Phi);
            if let Some(def) = def.filter(|&def| editor.moved_result(def).is_some())
                && (is_orphaned || !entry.is_expanded)
            {
                entry.is_expanded = true;
                if is_orphaned {
                    (entry.parent, entry.upkeep) = (parent, editor.cost(def));
                }
                pending.push((def, Some(index), is_orphaned));
            }
        }
    }
    visited
}
