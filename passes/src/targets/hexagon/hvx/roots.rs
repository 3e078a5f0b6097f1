//! The vectors at which rewriting starts, and the new code that is proposed for each.

use super::code::{Code, File, Place, file};
use super::emit::half;
use super::formula::Formulas;
use super::layout::{Spread, WIDTHS};
use super::lift::{Lifted, Lifter, Scope};
use super::permute::Permutation;
use super::search::{Plan, Search};
use super::ways::Goal;
use crate::rewrite::Editor;
use bittracker::mir::{Inst, Use, VReg, Value};
use bittracker::target::hexagon::HVX_WR;
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::rc::Rc;

/// A value, and some of the reads of it.
#[derive(Clone)]
pub(super) struct Root {
    pub value: Value,
    pub def: Inst,
    pub reads: SmallVec<[Use; 2]>,
}

/// What its lanes compute.
pub(super) struct Meaning {
    pub lifted: Lifted,
    pub goal: Goal,
    pub spread: Spread,
}

pub(super) enum Recipe {
    Lanes(Meaning, Rc<Plan>),
    /// One for each vector.
    Moves(SmallVec<[Permutation; 2]>),
}

/// What is kept while one function is rewritten.
#[derive(Default)]
pub(super) struct Planner {
    pub code: Code,
    pub formulas: Formulas,
    search: Option<Search>,
}

impl Planner {
    /// The reading of `root` that sees through the most instructions. Of those it is the plainest, and then the narrowest.
    pub fn meaning(&mut self, editor: &Editor, root: &Root, scope: Scope) -> Option<Meaning> {
        let function = editor.function();
        let (vector_bits, start) = (function.attributes().cpu.vector_bits, function.span(root.value).0);
        let is_predicate = file(editor, root.value.reg) == File::Predicate;
        let is_pair = editor.class_of(root.value) == Some(HVX_WR);
        let mut meanings = Vec::new();
        for &spread in if is_pair { &[Spread::Halved, Spread::Dealt][..] } else { &[Spread::Whole] } {
            for width in WIDTHS {
                let lanes = spread.registers() * vector_bits / width;
                let place = |lane| {
                    let (register, position) = spread.place(lane, lanes);
                    let bit = start
                        + register * vector_bits
                        + position * if is_predicate { width / 8 } else { width };
                    Place { reg: root.value.reg, bit }
                };
                let lifter = Lifter::new(editor, &mut self.code, &mut self.formulas, scope);
                if let Some(lifted) = lifter.lift((0..lanes).map(place).collect(), width) {
                    let goal = Goal {
                        formula: lifted.formula,
                        bits: if is_predicate { 1 } else { width },
                        width,
                        is_predicate,
                    };
                    meanings.push(Meaning { lifted, goal, spread });
                }
            }
        }
        meanings
            .into_iter()
            .min_by_key(|it| (Reverse(it.lifted.covered.len()), self.formulas[it.goal.formula].size))
    }

    pub fn by_lanes(&mut self, editor: &Editor, meaning: Meaning, scope: Scope) -> Option<Recipe> {
        let search = self.search.get_or_insert_with(|| Search::new(editor.function()));
        let plan = search.plan(
            &mut self.formulas,
            &meaning.lifted,
            meaning.goal,
            meaning.spread.deals(),
            scope.hoists,
        )?;
        Some(Recipe::Lanes(meaning, plan))
    }

    pub fn by_moves(&mut self, editor: &Editor, root: &Root) -> Option<Recipe> {
        let vectors: SmallVec<[Value; 2]> = match editor.class_of(root.value) {
            _ if file(editor, root.value.reg) != File::Vector => return None,
            Some(HVX_WR) => [false, true].map(|is_high| half(root.value.reg, is_high)).into(),
            _ => SmallVec::from_slice(&[root.value]),
        };
        vectors
            .into_iter()
            .map(|it| Permutation::find(editor, &mut self.code, it))
            .collect::<Option<_>>()
            .map(Recipe::Moves)
    }

    /// The registers that the code of `recipe` may read.
    pub fn inputs(&self, recipe: &Recipe) -> Vec<VReg> {
        match recipe {
            Recipe::Moves(permutations) => {
                permutations.iter().flat_map(Permutation::inputs).map(|it| it.reg).collect()
            }
            Recipe::Lanes(Meaning { lifted, .. }, _) => {
                let used = self.formulas[lifted.formula].inputs;
                let leaves =
                    lifted.leaves.iter().take(64).enumerate().filter(|(index, _)| used >> index & 1 != 0);
                leaves.flat_map(|(_, leaf)| &leaf.registers).map(|it| it.1.reg).collect()
            }
        }
    }
}
