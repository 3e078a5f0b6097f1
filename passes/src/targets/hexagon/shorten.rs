//! Shortens the chains of dependences that decide how many packets a block takes.
//!
//! These rules may spend an instruction to save a packet, so they run once, after those that would undo that.

use super::chains::{self, Chain, Shape};
use super::cost::{NOTICEABLE, WORD};
use super::fusion::form::View;
use super::fusion::formula::Leaf;
use super::synthesis::{self, sources::Sources};
use super::{addresses, schedule};
use crate::rewrite::{BuiltIn, Cost, Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, Value};
use bittracker::semantics::{Op, low_mask};
use bittracker::target::Role;
use bittracker::target::hexagon::INT_REGS;
use smallvec::SmallVec;

pub(super) fn pass() -> BuiltIn {
    BuiltIn::whole("shorten", "shorten the longest chains of dependences", &[MOVE, CHAIN, ADDRESS], run)
        .finally()
}

const MOVE: Rule = Rule::new("earlier-bits", "a register that is ready sooner has the same bits");
const CHAIN: Rule = Rule::new("reorder-chain", "the terms that are ready first can be joined first");
const ADDRESS: Rule = Rule::new("reorder-address", "the access can add the term that is ready last");

/// How many users a value may have for its definition to be repeated.
const FEW: u32 = 8;

fn run(editor: &mut Editor) {
    if editor.function().attributes().optimize_size {
        return;
    }
    editor.walk(|editor, inst| {
        let (function, block) = (editor.function(), editor.function().block_of(inst));
        let is_link = |inst| chains::is_link(function.opcode(inst));
        let is_move = |inst| function.role(inst) == Role::Ordinary && editor.moved_result(inst).is_some();
        let defs = || {
            let defs =
                function.operands(inst).iter().filter_map(|operand| function.def(operand.input()?.reg));
            defs.filter(|&def| function.block_of(def) == block)
        };
        let is_access = || addresses::modes_of(function.opcode(inst)).is_some();
        let moves = is_move(inst) && defs().any(is_move);
        let joins = editor.loop_header(block).is_some()
            && defs().any(|def| is_link(def) || is_move(def))
            && (is_link(inst) || is_access());
        if !(moves || joins) || !schedule::is_critical(editor, inst) {
            return;
        }
        let mut best = Best { editor, inst, found: None };
        if moves {
            best.moves();
        }
        if joins && is_link(inst) {
            best.chains();
        } else if joins {
            best.addresses();
        }
        if let Some((_, rule, sequence, credit)) = best.found
            && editor.replace_with_credit(rule, inst, &sequence, credit)
        {
            schedule::renew(editor, editor.function().block_of(inst));
        }
    });
}

struct Best<'e, 'f> {
    editor: &'e Editor<'f>,
    inst: Inst,
    /// With all that it gains, and the part of that which is time.
    found: Option<(Cost, &'static Rule, Sequence, Cost)>,
}

impl Best<'_, '_> {
    fn offer(&mut self, rule: &'static Rule, sequence: Sequence) {
        let saved = schedule::time_saved(self.editor, self.inst, &sequence);
        if saved > 0 {
            let gain = self.editor.gain(&[self.inst], &sequence) + saved;
            if gain > self.found.as_ref().map_or(NOTICEABLE, |found| found.0) {
                self.found = Some((gain, rule, sequence, saved));
            }
        }
    }

    fn ready(&self, value: Value) -> schedule::Time {
        schedule::ready(self.editor, value.reg, self.inst)
    }

    /// When the last input of the instruction is ready.
    fn latest(&self) -> schedule::Time {
        let inputs = self.editor.function().operands(self.inst).iter().filter_map(Operand::input);
        inputs.map(|input| self.ready(input)).max().unwrap_or(0)
    }

    fn moves(&mut self) {
        let (editor, latest) = (self.editor, self.latest());
        let Some(reg) = editor.moved_result(self.inst).filter(|&reg| editor.is_in(reg, INT_REGS)) else {
            return;
        };
        let mut sources = Sources::gather(editor, self.inst, reg);
        sources.words.retain(|source| self.ready(source.value) < latest);
        let (mut sequence, goal) =
            (Sequence::new(editor.function()), (editor.facts().cell(reg), low_mask(32)));
        if let Some(word) =
            synthesis::append(editor, &sources.words, goal, sources.budget + WORD, &mut sequence)
        {
            chains::assign(&mut sequence, reg, Operand::read(word));
            self.offer(&MOVE, sequence);
        }
    }

    /// The chain that `gather` makes of private values alone, and the one that also repeats the latest input.
    fn variants(&self, gather: impl Fn(chains::Opens) -> Option<Chain>) -> SmallVec<[Chain; 2]> {
        let (editor, function, latest) = (self.editor, self.editor.function(), self.latest());
        let is_private = |value| chains::is_private(editor, value, self.inst);
        // To read a loop's value after its next one has been made would take a copy.
        let is_repeatable = |value: Value| {
            function.use_count(value.reg) <= FEW
                && self.ready(value) == latest
                && function.real_uses(value.reg).all(|at| function.role(at.inst) != Role::Phi)
        };
        let private = gather(&is_private);
        let size = private.as_ref().map_or(0, |chain| chain.size);
        let longer =
            gather(&|value| is_private(value) || is_repeatable(value)).filter(|chain| chain.size > size);
        private.into_iter().chain(longer).collect()
    }

    fn emit(&self, chain: &Chain, shape: Shape) -> Option<(Sequence, Operand)> {
        let mut sequence = Sequence::new(self.editor.function());
        let word =
            chain.emit((self.editor, self.inst), (shape, &|value| self.ready(value)), &mut sequence)?;
        Some((sequence, word))
    }

    fn chains(&mut self) {
        let Some(reg) = self.editor.sole_result(self.inst) else { return };
        for chain in self.variants(|opens| Chain::of(self.editor, self.inst, opens)) {
            for &shape in &[Shape::Line, Shape::Tree][..if chain.links.len() > 2 { 2 } else { 1 }] {
                if let Some((mut sequence, word)) = self.emit(&chain, shape) {
                    chains::assign(&mut sequence, reg, word);
                    self.offer(&CHAIN, sequence);
                }
            }
        }
    }

    fn addresses(&mut self) {
        let (editor, function) = (self.editor, self.editor.function());
        let (opcode, first) = (function.opcode(self.inst), usize::from(function.info(self.inst).results));
        let Some(modes) = addresses::modes_of(opcode).filter(|_| function.definition(self.inst).is_some())
        else {
            return;
        };
        let (results, inputs) = function.operands(self.inst).split_at(first);
        let (base, index, number, stored) = match *inputs {
            [base, Operand::Imm(offset), ref stored @ ..] if opcode == modes.offset => {
                (base, None, offset, stored)
            }
            [base, index, Operand::Imm(scale), ref stored @ ..] if opcode == modes.indexed => {
                (base, Some((index, 1 << scale)), 0, stored)
            }
            _ => return,
        };
        let gather = |opens: chains::Opens| {
            let mut chain = Chain { number: number as i32, ..Chain::new(Op::Add) };
            for (operand, factor) in [(base, 1)].into_iter().chain(index) {
                chain.add(editor, Leaf::of(editor, operand.input()?, View::Whole, 0), factor, opens);
            }
            (chain.size > 0).then_some(chain)
        };
        for mut chain in self.variants(gather) {
            let offer = |best: &mut Self, chain: &Chain, opcode, rest: &[Operand]| {
                let Some((mut sequence, base)) = best.emit(chain, Shape::Tree) else { return };
                sequence.push_access(opcode, &[results, &[base], rest, stored].concat(), best.inst);
                best.offer(&ADDRESS, sequence);
            };
            offer(
                self,
                &Chain { number: 0, ..chain.clone() },
                modes.offset,
                &[Operand::Imm(chain.number.into())],
            );
            let indices = chain.links.iter().enumerate().filter_map(|(at, link)| {
                let is_index = link.second.is_none()
                    && link.first.view == View::Whole
                    && [1, 2, 4, 8].contains(&link.factor);
                Some((at, link.first.value.filter(|_| is_index)?))
            });
            if let Some((at, index)) =
                indices.max_by_key(|&(at, index)| (self.ready(index), chain.links[at].factor))
            {
                let scale = chain.links.remove(at).factor.ilog2();
                offer(self, &chain, modes.indexed, &[Operand::read(index), Operand::Imm(scale.into())]);
            }
        }
    }
}
