//! Primitive changes to a function. They keep def-use chains right and check nothing else: optimisers
//! reach them through an editor that does.

use super::function::{InstData, NO_LINK, RegData, RegName, UseLink};
use super::{Access, Block, Function, Inst, InstFlags, MiFlags, Operand, Provenance, Text, Use, VReg};
use crate::target::{Opcode, RegClass, Role};

/// The distance between the order keys of neighbouring instructions of the input.
const ORDER_GAP: u64 = 1 << 32;

impl Function {
    /// Where `inst` comes from. An instruction of the input comes from itself.
    pub fn provenance(&self, inst: Inst) -> Provenance {
        match inst.index().checked_sub(self.input_inst_count()) {
            Some(new) => self.provenance[new],
            None => Provenance { location: inst, memory: Some(inst) },
        }
    }

    /// The id of `text`.
    pub fn intern(&mut self, text: &str) -> Text {
        if let Some(&id) = self.text_ids.get(text) {
            return id;
        }
        let id = Text::new(self.texts.len());
        self.texts.push(text.into());
        self.text_ids.insert(text.into(), id);
        id
    }

    /// A new virtual register, numbered after all others.
    pub fn new_reg(&mut self, class: RegClass) -> VReg {
        self.push_reg(RegName::Number(self.next_reg_number), class)
    }

    /// Narrows the class of `reg` to one of the same width.
    pub fn set_class(&mut self, reg: VReg, class: RegClass) {
        let width = self.class_width(class) as u16;
        let data = &mut self.regs[reg.index()];
        (data.class, data.width) = (class, width);
    }

    /// Puts a new instruction in `block`, after `after` or else first. It becomes the definition of its
    /// results. `from` may name new instructions, which stand for their own provenance.
    pub fn insert(
        &mut self,
        block: Block,
        after: Option<Inst>,
        opcode: Opcode,
        operands: &[Operand],
        from: Provenance,
    ) -> Inst {
        let inherited = [InstFlags::ORDERED, InstFlags::ANNOTATED]
            .into_iter()
            .filter(|&flag| from.memory.is_some_and(|lender| self.flags(lender).intersects(flag)));
        let flags = inherited.fold(InstFlags::EDITED, InstFlags::union);
        let provenance = Provenance {
            location: self.provenance(from.location).location,
            memory: from.memory.and_then(|inst| self.provenance(inst).memory),
        };
        let inst = self.push_inst(block, after, opcode, operands, flags);
        self.provenance.push(provenance);
        if let Some(accesses) = from.memory.and_then(|lender| self.accesses.get(&lender)) {
            self.accesses.insert(inst, accesses.clone());
        }
        self.define(inst);
        inst
    }

    /// Gives `inst` these words before its opcode.
    pub fn set_mi_flags(&mut self, inst: Inst, mi_flags: MiFlags) {
        self.store_mi_flags(inst, mi_flags);
        self.add_flags(inst, InstFlags::EDITED);
        self.define(inst);
    }

    /// Says how the one access of the new instruction `inst` differs from that of its provenance.
    pub fn set_access(&mut self, inst: Inst, access: Access) {
        self.accesses.insert(inst, [access].into_iter().collect());
        self.define(inst);
    }

    pub(super) fn store_mi_flags(&mut self, inst: Inst, mi_flags: MiFlags) {
        let data = &mut self.insts[inst.index()];
        let poison = if mi_flags.intersects(MiFlags::POISON_GENERATING) {
            InstFlags::POISON_GENERATING
        } else {
            InstFlags::empty()
        };
        (data.mi_flags, data.flags) =
            (mi_flags, data.flags.difference(InstFlags::POISON_GENERATING).union(poison));
    }

    /// Takes `inst` out of its block. Its id, opcode and operands stay readable.
    pub fn erase(&mut self, inst: Inst) {
        let InstData { block, previous, next, ref operands, .. } = self.insts[inst.index()];
        for slot in operands.clone() {
            self.unlink(slot);
            if let Some(reg) = self.operands[slot as usize].defined() {
                self.regs[reg.index()].def.take_if(|def| *def == inst);
            }
        }
        self.join(block, previous, next);
        if self.last_phi(block) == Some(inst) {
            self.blocks[block.index()].last_phi = previous;
        }
        self.add_flags(inst, InstFlags::ERASED);
    }

    /// Changes an input of an instruction.
    pub fn set_operand(&mut self, at: Use, operand: Operand) {
        let slot = self.insts[at.inst.index()].operands.start + at.operand as u32;
        self.unlink(slot);
        self.operands[slot as usize] = operand;
        self.link(slot);
        self.add_flags(at.inst, InstFlags::EDITED);
    }

    /// Withdraws the `nsw`, `exact` and like flags of `inst`.
    pub fn drop_poison_flags(&mut self, inst: Inst) {
        if self.flags(inst).intersects(InstFlags::POISON_GENERATING) {
            self.set_mi_flags(inst, self.mi_flags(inst).difference(MiFlags::POISON_GENERATING));
        }
    }

    fn add_flags(&mut self, inst: Inst, added: InstFlags) {
        let flags = &mut self.insts[inst.index()].flags;
        *flags = flags.union(added);
    }

    pub(super) fn push_reg(&mut self, name: RegName, class: RegClass) -> VReg {
        if let RegName::Number(number) = name {
            self.next_reg_number = self.next_reg_number.max(number.saturating_add(1));
        }
        let width = self.class_width(class) as u16;
        self.regs.push(RegData { name, class, width, def: None, first_use: NO_LINK, use_count: 0 });
        VReg::new(self.regs.len() - 1)
    }

    pub(super) fn push_inst(
        &mut self,
        block: Block,
        previous: Option<Inst>,
        opcode: Opcode,
        operands: &[Operand],
        flags: InstFlags,
    ) -> Inst {
        let inst = Inst::new(self.insts.len());
        let slots = self.operands.len() as u32..(self.operands.len() + operands.len()) as u32;
        let next = previous.map_or(self.first_inst(block), |previous| self.next_inst(previous));
        self.operands.extend_from_slice(operands);
        self.links.resize(self.operands.len(), UseLink { inst, previous: NO_LINK, next: NO_LINK });
        let operands = slots.clone();
        self.insts.push(InstData {
            opcode,
            role: self.target.info(opcode).role,
            flags,
            mi_flags: MiFlags::empty(),
            block,
            operands,
            previous,
            next,
            order: 0,
            definition: None,
        });
        self.join(block, previous, Some(inst));
        self.join(block, Some(inst), next);
        self.assign_order(inst);
        if self.role(inst) == Role::Phi && self.last_phi(block) == previous {
            self.blocks[block.index()].last_phi = Some(inst);
        }
        for slot in slots {
            self.link(slot);
            if let Some(reg) = self.operands[slot as usize].defined() {
                self.regs[reg.index()].def = Some(inst);
            }
        }
        inst
    }

    fn join(&mut self, block: Block, first: Option<Inst>, second: Option<Inst>) {
        match first {
            Some(first) => self.insts[first.index()].next = second,
            None => self.blocks[block.index()].first = second,
        }
        match second {
            Some(second) => self.insts[second.index()].previous = first,
            None => self.blocks[block.index()].last = first,
        }
    }

    /// Gives `inst` a key between its neighbours'. When they are adjacent, this spreads the shortest
    /// following stretch that has room, which keeps the amortised cost logarithmic.
    fn assign_order(&mut self, inst: Inst) {
        let floor = self.previous_inst(inst).map_or(0, |previous| self.insts[previous.index()].order);
        let (mut count, mut end) = (1, self.next_inst(inst));
        let step = loop {
            let Some(limit) = end else { break ORDER_GAP };
            let room = self.insts[limit.index()].order - floor;
            if room > (count + 1) * (count + 1) {
                break room / (count + 1);
            }
            (count, end) = (count + 1, self.next_inst(limit));
        };
        let stretch = &mut Some(inst);
        for position in 1..=count {
            let Some(member) = *stretch else { break };
            self.insts[member.index()].order = floor + position * step;
            *stretch = self.next_inst(member);
        }
    }

    fn link(&mut self, slot: u32) {
        let Some(value) = self.operands[slot as usize].used() else { return };
        let is_real = self.role(self.links[slot as usize].inst) != Role::Debug;
        let reg = &mut self.regs[value.reg.index()];
        let next = std::mem::replace(&mut reg.first_use, slot);
        reg.use_count += u32::from(is_real);
        (self.links[slot as usize].previous, self.links[slot as usize].next) = (NO_LINK, next);
        if next != NO_LINK {
            self.links[next as usize].previous = slot;
        }
    }

    fn unlink(&mut self, slot: u32) {
        let Some(value) = self.operands[slot as usize].used() else { return };
        let UseLink { inst, previous, next } = self.links[slot as usize];
        let is_real = self.role(inst) != Role::Debug;
        let reg = &mut self.regs[value.reg.index()];
        reg.use_count -= u32::from(is_real);
        match previous {
            NO_LINK => reg.first_use = next,
            _ => self.links[previous as usize].next = next,
        }
        if next != NO_LINK {
            self.links[next as usize].previous = previous;
        }
    }
}
