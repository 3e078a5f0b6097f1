//! One run of a program.

use super::inputs::mix;
use super::trace::byte_address;
use super::{Action, Bits, Difference, Draw, Effect, End, Event, Inputs, Observed, Place, Program};
use super::{Source, Step, Trace};
use crate::mir::{Block, Extension, Function, Inst, VReg};
use crate::semantics::{Definition, Op, low_mask, sign_extend};
use rustc_hash::FxHashMap;
use std::ops::ControlFlow::{self, Break, Continue};

impl Program<'_> {
    /// Runs at most `limit` blocks.
    pub fn run(&self, inputs: &Inputs, limit: usize) -> Trace {
        self.watch(inputs, limit, |_, _| {})
    }

    /// [`Program::run`], calling `defined` with each virtual register that has just been written and the
    /// values of all of them, by [slot](Program::slot). The PHIs of a block, and the results of one instruction, are all
    /// written before the first is reported.
    pub fn watch(&self, inputs: &Inputs, limit: usize, defined: impl FnMut(VReg, &[Bits])) -> Trace {
        let mut machine = Machine::new(self, inputs);
        machine.receive_arguments(self.function);
        machine.run(limit, defined)
    }

    /// Runs at most `limit` blocks of this program and of `after`, and finds where `after` first does
    /// something else. Where this program leaves a value undefined, `after` may give any.
    pub fn difference(&self, after: &Program, inputs: &Inputs, limit: usize) -> Option<Difference> {
        self.compare(after, inputs, limit, true)
    }

    /// The same, but for a difference that does not rest on what the inputs make up for an opaque instruction.
    /// This is for rewrites that know more of those than the definitions do, as of floating-point arithmetic.
    pub fn sure_difference(&self, after: &Program, inputs: &Inputs, limit: usize) -> Option<Difference> {
        self.compare(after, inputs, limit, false)
    }

    fn compare(
        &self,
        after: &Program,
        inputs: &Inputs,
        limit: usize,
        trusts_opaque: bool,
    ) -> Option<Difference> {
        let [before, after] = [(self, true), (after, false)].map(|(program, marks_undefined)| {
            let mut machine = Machine { marks_undefined, trusts_opaque, ..Machine::new(program, inputs) };
            machine.receive_arguments(self.function);
            machine.run(limit, |_, _| {})
        });
        before.difference(&after, address_mask(self.function), || self.function.minds_overflow())
    }
}

fn address_mask(function: &Function) -> u64 {
    low_mask(function.target().pointer(0).bits())
}

/// How a block is left: to another, or for good.
type Exit = Result<Block, End>;

#[derive(Default)]
struct Counts {
    effects: u32,
    calls: u32,
    /// The effects that overwrote memory.
    generation: u32,
    stored_bytes: u64,
    choices: u32,
    undefined: u32,
}

struct Machine<'a> {
    program: &'a Program<'a>,
    inputs: &'a Inputs,
    /// Off, an undefined value is just some number.
    marks_undefined: bool,
    /// Off, the result of an opaque instruction is marked as undefined, and an opaque store ends the run.
    trusts_opaque: bool,
    regs: Vec<Bits>,
    /// The words of physical registers that have been written since the last call.
    words: Vec<(u16, Bits)>,
    /// The bytes that have been stored in this generation.
    memory: FxHashMap<u64, Bits>,
    overflowed: bool,
    counts: Counts,
    block: Block,
    inst: Option<Inst>,
    events: Vec<Event>,
    scratch: Vec<Bits>,
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program<'a>, inputs: &'a Inputs) -> Self {
        Self {
            program,
            inputs,
            marks_undefined: true,
            trusts_opaque: true,
            regs: vec![Bits::default(); program.slot_count],
            words: Vec::new(),
            memory: FxHashMap::default(),
            overflowed: false,
            counts: Counts::default(),
            block: Block::new(0),
            inst: None,
            events: Vec::with_capacity(64),
            scratch: Vec::with_capacity(64),
        }
    }

    fn receive_arguments(&mut self, function: &Function) {
        let (target, place) = (function.target(), |name| Place::named(function, name));
        for argument in target.arguments(&function.attributes().params) {
            if let (Some(place), Some(extension)) = (place(argument.register), argument.extension) {
                let narrow = self.read_place(place).value & low_mask(argument.bits);
                let signed = extension == Extension::Sign;
                let value = if signed { sign_extend(narrow, argument.bits) as u64 } else { narrow };
                self.write(place, Bits::known(value));
            }
        }
        for (place, value) in self.inputs.chosen().filter_map(|(name, value)| Some((place(name)?, value))) {
            self.write(place, Bits::known(value));
        }
    }

    fn run(mut self, limit: usize, mut defined: impl FnMut(VReg, &[Bits])) -> Trace {
        for _ in 0..limit {
            match self.run_block(&mut defined) {
                Ok(next) => self.enter(next, &mut defined),
                Err(end) => return Trace { events: self.events, end },
            }
        }
        Trace { events: self.events, end: End::Limit }
    }

    fn run_block(&mut self, defined: &mut impl FnMut(VReg, &[Bits])) -> Exit {
        for step in self.program.steps.get(self.block.index()).into_iter().flatten() {
            self.inst = step.inst;
            if let Break(exit) = self.step(step) {
                return exit;
            }
            if step.is_last
                && let Some(inst) = step.inst
            {
                self.program.function.results(inst).for_each(|reg| defined(reg, &self.regs));
            }
        }
        Err(End::Stuck)
    }

    fn enter(&mut self, next: Block, defined: &mut impl FnMut(VReg, &[Bits])) {
        self.report_overflow();
        self.report(Observed::Jump, Bits::known(next.index() as u64));
        let (program, from) = (self.program, std::mem::replace(&mut self.block, next));
        self.scratch.clear();
        for (_, source) in program.moves(from, next) {
            let bits = self.read(source);
            self.scratch.push(bits);
        }
        for (index, (place, _)) in program.moves(from, next).enumerate() {
            self.write(place, self.scratch[index]);
        }
        let low_words = program.moves(from, next).filter(|(place, _)| place.word == 0);
        low_words.filter_map(|(place, _)| place.reg).for_each(|reg| defined(reg, &self.regs));
    }

    fn step(&mut self, step: &Step) -> ControlFlow<Exit> {
        match &step.action {
            Action::Compute { definition, ordered, target } => {
                return self.compute(step, definition, *ordered, *target);
            }
            Action::Bulk { bytes, fills } => return self.bulk(step, *bytes, *fills),
            Action::Undefine => step.outputs.iter().for_each(|&place| {
                let bits = self.undefined();
                self.write(place, bits);
            }),
            Action::Opaque { name, reads_memory, samples } => {
                let effects = if *reads_memory || *samples { self.counts.effects } else { 0 };
                let stored = if *reads_memory { self.counts.stored_bytes } else { 0 };
                self.opaque(step, mix(mix(name.key, effects.into()), stored));
            }
            Action::Effect(effect) if !self.trusts_opaque && effect.writes_memory && !effect.calls => {
                return Break(Err(End::Undefined));
            }
            Action::Effect(effect) => return self.effect(step, effect),
            Action::MayJump(target) => {
                self.counts.choices += 1;
                if self.inputs.draw(Draw::Choice(self.counts.choices - 1)) != 0 {
                    return Break(Ok(*target));
                }
            }
            Action::Jump(target) => return Break(Ok(*target)),
        }
        Continue(())
    }

    fn compute(
        &mut self,
        step: &Step,
        definition: &Definition,
        ordered: bool,
        target: Option<Block>,
    ) -> ControlFlow<Exit> {
        self.scratch.clear();
        for node in definition.nodes() {
            let mut args = [Bits::default(); 3];
            node.args().iter().zip(&mut args).for_each(|(id, arg)| *arg = self.scratch[id.index()]);
            let bits = match node.op {
                Op::Operand(position) => {
                    let source = step.sources.get(usize::from(position));
                    source.map(|source| self.read(source)).unwrap_or_default().slice(0, node.width as u8)
                }
                Op::Load => self.load(args[0], node.width / 8, ordered),
                Op::Undefined => self.undefined().slice(0, node.width as u8),
                // Where the original may choose, it may choose the worst.
                Op::Freeze if self.marks_undefined => {
                    Bits { undefined: args[0].undefined | args[0].poison, poison: 0, ..args[0] }
                }
                Op::Select if self.marks_undefined && args[0].undefined != 0 => {
                    let chosen = Bits::apply(Op::Select, node.width, 1, args);
                    Bits { poison: chosen.poison | args[1].poison | args[2].poison, ..chosen }
                }
                Op::Poison | Op::Promise if self.marks_undefined && args[1].undefined != 0 => {
                    Bits { poison: low_mask(node.width), ..args[0] }
                }
                op => {
                    let first_width = node.args().first().map_or(64, |&id| definition.node(id).width);
                    Bits::apply(op, node.width, first_width, args)
                }
            };
            self.scratch.push(bits);
        }
        let deciding =
            [definition.store().map(|store| store.address), definition.overflow(), definition.branch()];
        if deciding.iter().flatten().any(|id| self.scratch[id.index()].poison != 0) {
            return Break(Err(End::Poison));
        }
        if deciding.iter().flatten().any(|id| self.scratch[id.index()].undefined != 0) {
            return Break(Err(End::Undefined));
        }
        if let Some(store) = definition.store() {
            let (address, value) = (self.scratch[store.address.index()], self.scratch[store.value.index()]);
            self.store(address, value, definition.node(store.value).width / 8, ordered);
        }
        for (&place, id) in step.outputs.iter().zip(definition.results()) {
            self.write(place, self.scratch[id.index()]);
        }
        self.overflowed |= definition.overflow().is_some_and(|id| self.scratch[id.index()].value != 0);
        let taken = definition.branch().is_some_and(|id| self.scratch[id.index()].value != 0);
        match target {
            Some(target) if taken => Break(Ok(target)),
            _ => Continue(()),
        }
    }

    fn bulk(&mut self, step: &Step, bytes: u32, fills: bool) -> ControlFlow<Exit> {
        let [to, from] = [0, 1].map(|position| self.read(&step.sources[position]));
        if to.poison | to.undefined != 0 {
            return Break(Err(if to.poison != 0 { End::Poison } else { End::Undefined }));
        }
        let mask = address_mask(self.program.function);
        let at = |start: Bits, offset: u32| Bits {
            value: start.value.wrapping_add(offset.into()) & mask,
            ..start
        };
        let values: Vec<Bits> = (0..bytes)
            .map(|offset| if fills { from } else { self.load(at(from, offset), 1, false) })
            .collect();
        (0..).zip(values).for_each(|(offset, value)| self.store(at(to, offset), value, 1, false));
        Continue(())
    }

    fn opaque(&mut self, step: &Step, mut digest: u64) {
        let all_if = |holds: bool| if holds { u64::MAX } else { 0 };
        let (mut undefined, mut poison) = (all_if(!self.trusts_opaque), 0);
        for source in &step.sources {
            let bits = self.read(source);
            digest = mix(digest, bits.value);
            undefined |= all_if(bits.undefined != 0);
            poison |= all_if(bits.poison != 0 && self.marks_undefined);
        }
        for (index, &place) in step.outputs.iter().enumerate() {
            self.write(place, Bits { value: self.inputs.opaque(digest, index), undefined, poison });
        }
    }

    /// The results need not depend on the operands, because the trace shows those.
    fn effect(&mut self, step: &Step, effect: &Effect) -> ControlFlow<Exit> {
        self.report_overflow();
        self.report(Observed::Effect, Bits::known(effect.name.key));
        let low_words = (0..step.sources.len() - step.upper_words.len()).map(Observed::Operand);
        let observed = low_words.chain(step.upper_words.iter().copied().map(Observed::UpperWord));
        for (observed, source) in observed.zip(&step.sources).filter(|it| *it.1 != Source::Nothing) {
            let bits = self.read(source);
            self.report(observed, bits);
        }
        if effect.calls {
            self.counts.calls += 1;
            self.words.clear();
        }
        if effect.writes_memory {
            self.counts.generation += 1;
            self.memory.clear();
        }
        for (index, &place) in (0..).zip(&step.outputs) {
            let value = self.inputs.draw(Draw::Result { effect: self.counts.effects, index });
            self.write(place, Bits::known(value));
        }
        self.counts.effects += 1;
        if effect.returns { Break(Err(End::Returned)) } else { Continue(()) }
    }

    fn load(&mut self, address: Bits, bytes: u32, ordered: bool) -> Bits {
        if ordered {
            self.report(Observed::Load(bytes), address);
        }
        let mut loaded = Bits::default();
        for offset in 0..bytes as u8 {
            let (generation, address) = (self.counts.generation, self.byte_address(address, offset));
            let drawn = || Bits::known(self.inputs.draw(Draw::Byte { generation, address }));
            loaded.insert(8 * offset, 8, self.memory.get(&address).copied().unwrap_or_else(drawn));
        }
        if address.undefined != 0 {
            loaded.undefined = low_mask(8 * bytes);
        }
        if address.poison != 0 {
            loaded.poison = low_mask(8 * bytes);
        }
        loaded
    }

    fn byte_address(&self, start: Bits, offset: u8) -> u64 {
        byte_address(start.value, offset, address_mask(self.program.function))
    }

    fn store(&mut self, address: Bits, value: Bits, bytes: u32, ordered: bool) {
        self.report(Observed::Store { bytes, ordered }, address);
        self.report(Observed::Stored, value);
        self.counts.stored_bytes += u64::from(bytes);
        for offset in 0..bytes as u8 {
            self.memory.insert(self.byte_address(address, offset), value.slice(8 * offset, 8));
        }
    }

    fn read(&mut self, source: &Source) -> Bits {
        match source {
            Source::Place(place) => self.read_place(*place),
            Source::Nothing => Bits::known(0),
            Source::Number(number) => Bits::known(*number),
            Source::Address { name, align_log2, offset } => {
                let address = self.inputs.draw(Draw::Address(name)) & !low_mask((*align_log2).into());
                Bits::known(address.wrapping_add(*offset))
            }
            Source::Undefined(width) => self.undefined().slice(0, *width),
        }
    }

    fn undefined(&mut self) -> Bits {
        self.counts.undefined += 1;
        let undefined = if self.marks_undefined { u64::MAX } else { 0 };
        Bits { value: self.inputs.undefined(self.counts.undefined), undefined, poison: 0 }
    }

    fn read_place(&mut self, place: Place) -> Bits {
        self.register(place).slice(place.low, place.width)
    }

    fn write(&mut self, place: Place, bits: Bits) {
        self.register(place).insert(place.low, place.width, bits);
    }

    fn register(&mut self, place: Place) -> &mut Bits {
        if let Some(reg) = place.reg {
            return &mut self.regs[self.program.slot(reg, place.word.into())];
        }
        let slot = self.words.iter().position(|entry| entry.0 == place.word).unwrap_or_else(|| {
            self.words
                .push((place.word, Bits::known(self.inputs.register_word(self.counts.calls, place.word))));
            self.words.len() - 1
        });
        &mut self.words[slot].1
    }

    fn report_overflow(&mut self) {
        if std::mem::take(&mut self.overflowed) {
            self.report(Observed::Overflow, Bits::known(1));
        }
    }

    fn report(&mut self, observed: Observed, bits: Bits) {
        self.events.push(Event { block: self.block, inst: self.inst, observed, bits });
    }
}
