//! Each register has one definition, which dominates its reads, and PHIs and branches agree with the
//! control-flow graph. Reads that are `undef` or debug information need no definition, and dominance means
//! nothing where the entry does not lead. Like llc's verifier, this check overlooks early exits: LLVM lets a landing pad
//! read a later definition where the value does not matter.

use super::{Check, refuse};
use crate::mir::{Block, Cfg, Function, Inst, InstFlags, Operand, VReg};
use crate::target::{OpcodeFlags, Role};
use fixedbitset::FixedBitSet;

struct Checker<'a> {
    function: &'a Function,
    cfg: Cfg,
    /// By block: the last block seen that it follows.
    follows: Vec<Option<Block>>,
    /// By block: the last block seen that it precedes.
    precedes: Vec<Option<Block>>,
    /// By block: the last PHI seen that has an input from it.
    feeds: Vec<Option<Inst>>,
}

pub(super) fn check(function: &Function) -> Check {
    single_definitions(function)?;
    let count = function.blocks().len();
    let mut checker = Checker {
        function,
        cfg: Cfg::new(function),
        follows: vec![None; count],
        precedes: vec![None; count],
        feeds: vec![None; count],
    };
    function.blocks().try_for_each(|block| checker.block(block))
}

fn single_definitions(function: &Function) -> Check {
    let mut defined = FixedBitSet::with_capacity(function.regs().len());
    for (slot, operand) in function.operands.iter().enumerate() {
        if let Some(reg) = operand.defined()
            && defined.put(reg.index())
        {
            let (inst, name) = (function.links[slot].inst, function.reg_name(reg));
            let position = slot - function.insts[inst.index()].operands.start as usize;
            return refuse(
                inst,
                position,
                format!("{name} is defined twice, so the code is not in SSA form"),
            );
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn block(&mut self, block: Block) -> Check {
        let function = self.function;
        function.successors(block).iter().for_each(|next| self.follows[next.index()] = Some(block));
        function.predecessors(block).iter().for_each(|from| self.precedes[from.index()] = Some(block));
        let (mut phis_are_over, mut has_left) = (false, false);
        for inst in function.insts(block) {
            let (role, flags) = (function.role(inst), function.info(inst).flags);
            let is_bundled = function.flags(inst).intersects(InstFlags::BUNDLED);
            match role {
                Role::Debug => {}
                _ if has_left && !is_bundled && !flags.intersects(OpcodeFlags::TERMINATOR) => {
                    return refuse(inst, None, "this follows the jump or return that ends its block".into());
                }
                Role::Phi if phis_are_over => {
                    return refuse(
                        inst,
                        None,
                        "a PHI must come before the other instructions of its block".into(),
                    );
                }
                Role::Phi => self.phi(block, inst)?,
                _ => self.instruction(block, inst)?,
            }
            phis_are_over |= role != Role::Phi;
            has_left |= flags.intersects(OpcodeFlags::TERMINATOR) && flags.intersects(OpcodeFlags::BARRIER);
        }
        Ok(())
    }

    fn is_reachable(&self, block: Block) -> bool {
        self.cfg.rank(block).is_some()
    }

    /// Checks a read that takes place in `block`.
    fn read(
        &self,
        inst: Inst,
        position: usize,
        reg: VReg,
        block: Block,
        dominates: impl Fn(Inst) -> bool,
    ) -> Check {
        let fault = match self.function.def(reg) {
            None => "is never defined",
            Some(def) if self.is_reachable(block) && !dominates(def) => {
                "is not defined on every path to this read"
            }
            Some(_) => return Ok(()),
        };
        refuse(inst, position, format!("{} {fault}", self.function.reg_name(reg)))
    }

    fn not_adjacent(&self, inst: Inst, position: usize, other: Block, relation: &str) -> Check {
        let [other, own] =
            [other, self.function.block_of(inst)].map(|block| self.function.block_number(block));
        refuse(inst, position, format!("bb.{other} is not a {relation} of bb.{own}"))
    }

    fn instruction(&self, block: Block, inst: Inst) -> Check {
        let function = self.function;
        for (position, operand) in function.operands(inst).iter().enumerate() {
            if let Some(value) = operand.input() {
                self.read(inst, position, value.reg, block, |def| match function.block_of(def) {
                    home if home == block => function.precedes(def, inst),
                    home => self.cfg.dominates(home, block),
                })?;
            } else if let Operand::Block(target) = *operand
                && function.info(inst).flags.intersects(OpcodeFlags::BRANCH)
                && self.follows[target.index()] != Some(block)
            {
                return self.not_adjacent(inst, position, target, "successor");
            }
        }
        Ok(())
    }

    fn phi(&mut self, block: Block, phi: Inst) -> Check {
        let function = self.function;
        for (pair, (operand, from)) in function.phi_inputs(phi).enumerate() {
            if self.precedes[from.index()] != Some(block) {
                return self.not_adjacent(phi, 2 * pair + 2, from, "predecessor");
            }
            self.feeds[from.index()] = Some(phi);
            if let Some(value) = operand.input() {
                self.read(phi, 2 * pair + 1, value.reg, from, |def| {
                    self.cfg.dominates(function.block_of(def), from)
                })?;
            }
        }
        if !self.is_reachable(block) {
            return Ok(());
        }
        match function.predecessors(block).iter().find(|from| self.feeds[from.index()] != Some(phi)) {
            Some(&from) => {
                refuse(phi, None, format!("this PHI has no input from bb.{}", function.block_number(from)))
            }
            None => Ok(()),
        }
    }
}
