//! Runs the steps of one version of a function on gates, a block at a time.
//!
//! Every batch of stores, ordered access and effect leaves an event and a new state of memory. States and results are
//! named by their count alone, which is right as long as the two versions leave equal events.

use super::circuit::Lit;
use super::event::{Event, Registers, What};
use super::memory::{Access, Batch};
use super::sums::Form;
use super::words::Word;
use super::world::{Family, World};
use bittracker::interpreter::{Action, Draw, Effect, Name, Place, Program, Source, Step};
use bittracker::mir::{Block, Extension, Function, VReg};
use bittracker::semantics::{Definition, Op};

/// A value from outside, as the interpreter would find it.
pub enum Drawn {
    Named(String, Word),
    Bytes { generation: u32, address: Box<Word>, value: Word },
}

/// Names the undefined values of one step or PHI. No two in one version may have the same name.
pub type UndefinedName = [u32; 4];

/// Sees each factor and load address, and may give it other gates of the same value.
pub type Guide<'g> = dyn FnMut(&mut World, Op, &mut Word) + 'g;

/// As the interpreter counts them.
#[derive(Default)]
struct Counts {
    effects: u32,
    generation: u32,
    choices: u32,
    changes: u32,
    /// The greatest name among the readings of changing registers.
    latest_sample: u32,
}

pub struct Side<'p> {
    pub program: &'p Program<'p>,
    /// By slot.
    regs: Vec<Word>,
    pub registers: Registers,
    visit: u32,
    counts: Counts,
    /// The state of memory, apart from `batch`.
    state: Lit,
    batch: Option<Batch>,
    pub accesses: Vec<Access>,
    overflowed: Lit,
    /// Whether no branch has left the block yet.
    running: Lit,
    pub events: Vec<Event>,
    /// When each branch is taken.
    exits: Vec<(Block, Lit)>,
    /// Kept only when asked for.
    pub drawn: Option<Vec<Drawn>>,
    nodes: Vec<Word>,
}

impl<'p> Side<'p> {
    pub fn new(program: &'p Program<'p>) -> Self {
        let function = program.function();
        let mut regs = vec![Word::constant(0, 0); program.slot_count()];
        for reg in function.regs() {
            for place in Place::of_value(function, reg.into()) {
                regs[program.slot(reg, place.word.into())] = Word::constant(0, place.width.into());
            }
        }
        Self {
            program,
            regs,
            registers: Registers::default(),
            visit: 0,
            counts: Counts::default(),
            state: Lit::FALSE,
            batch: None,
            accesses: Vec::new(),
            overflowed: Lit::FALSE,
            running: Lit::TRUE,
            events: Vec::new(),
            exits: Vec::new(),
            drawn: None,
            nodes: Vec::new(),
        }
    }

    /// Starts a block that follows on from the last one.
    pub fn begin(&mut self, visit: u32) {
        (self.visit, self.running) = (visit, Lit::TRUE);
        self.events.clear();
        self.exits.clear();
        self.accesses.clear();
    }

    /// Starts a block that any run may have led to. Memory is in `state`, if that is known.
    pub fn begin_afresh(&mut self, world: &mut World, visit: u32, state: Option<Lit>) {
        self.begin(visit);
        self.counts = Counts::default();
        self.registers = Registers { since: [visit, 0], written: Vec::new() };
        self.change_state(world);
        self.state = state.unwrap_or(self.state);
    }

    /// Extends the arguments as the parameters of `function` promise.
    pub fn receive_arguments(&mut self, world: &mut World, function: &Function) {
        for argument in function.target().arguments(&function.attributes().params) {
            if let (Some(at), Some(extension)) = (function.physical(argument.register), argument.extension) {
                let mut word = self.registers.word(world, at.word);
                let bits = &mut word[at.low.into()..][..at.width.into()];
                let (own, rest) = bits.split_at_mut(bits.len().min(argument.bits as usize));
                rest.fill(own.last().copied().filter(|_| extension == Extension::Sign).unwrap_or(Lit::FALSE));
                self.registers.set(at.word, word);
            }
        }
    }

    /// The value of each operand of `step` that is a register, or else an empty word.
    pub fn operands(&self, world: &mut World, step: &Step, name: UndefinedName) -> Vec<Word> {
        let read = |(position, source): (u32, &Source)| match *source {
            Source::Place(place) => self.read(world, place),
            Source::Undefined(width) => self.undefined(world, name, position, width),
            _ => Word::constant(0, 0),
        };
        (0..).zip(&step.sources).map(read).collect()
    }

    /// What the PHI of `place` takes from `source`.
    pub fn incoming(
        &mut self,
        world: &mut World,
        place: Place,
        source: &Source,
        name: UndefinedName,
    ) -> Word {
        let width = place.width.into();
        let register = match *source {
            Source::Place(place) => self.read(world, place),
            Source::Undefined(_) => world.variable(Family::Undefined, name, width),
            _ => Word::constant(0, 0),
        };
        self.value(world, source, &register, width)
    }

    /// Runs `step` on its [`Side::operands`]. `None` means that its definition has no reading as gates.
    pub fn step(
        &mut self,
        world: &mut World,
        step: &Step,
        operands: &[Word],
        name: UndefinedName,
        guide: &mut Guide,
    ) -> Option<()> {
        world.circuit.next_origin();
        match &step.action {
            Action::Compute { definition, ordered, target } => {
                self.evaluate(world, step, definition, operands, (*ordered, name), guide)?;
                self.commit(world, step, definition, *ordered, *target);
            }
            Action::Bulk { bytes, fills } => {
                self.bulk(world, step, [&operands[0], &operands[1]], *bytes, *fills)
            }
            Action::Undefine => {
                for (position, &place) in (0..).zip(step.outputs()) {
                    let value = self.undefined(world, name, position, place.width);
                    self.write(world, place, &value);
                }
            }
            Action::Opaque { name: label, reads_memory, samples } => {
                let moment = samples.then(|| self.moment(name));
                self.opaque(world, step, label, operands, (*reads_memory, moment));
            }
            Action::Effect(effect) => self.effect(world, step, effect, operands),
            Action::MayJump(target) => {
                let choice = world.variable(Family::Choice, [self.visit, self.counts.choices], 1);
                self.note(Draw::Choice(self.counts.choices), choice);
                self.counts.choices += 1;
                self.branch(world, choice[0], *target);
            }
            Action::Jump(target) => self.branch(world, Lit::TRUE, *target),
            _ => return None,
        }
        Some(())
    }

    /// Ends the block with an event that shows where control goes, and returns when it goes to each of
    /// `successors`.
    pub fn finish(&mut self, world: &mut World, successors: &[Block]) -> Vec<Lit> {
        self.end_batch(world);
        self.exits.sort_by_key(|exit| exit.0);
        let taken = |&successor: &Block| {
            let later = &self.exits[self.exits.partition_point(|exit| exit.0 < successor)..];
            let exits = later.iter().take_while(|exit| exit.0 == successor);
            exits.fold(Lit::FALSE, |any, exit| world.circuit.or(any, exit.1))
        };
        let taken: Vec<Lit> = successors.iter().map(taken).collect();
        let overflowed = std::mem::replace(&mut self.overflowed, Lit::FALSE);
        let (bits, registers) = (taken.clone(), self.registers.clone());
        self.events.push(Event { inst: None, what: What::Exit, bits, overflowed, registers });
        taken
    }

    /// The state of memory now.
    pub fn state(&self, world: &mut World) -> Lit {
        let name = [self.visit, self.counts.changes];
        self.batch.as_ref().map_or(self.state, |batch| world.changed(name, batch.change()))
    }

    /// The word at `index` of a virtual register.
    pub fn word(&self, reg: VReg, index: u32) -> &Word {
        &self.regs[self.program.slot(reg, index)]
    }

    pub fn read(&self, world: &mut World, place: Place) -> Word {
        match place.reg {
            Some(reg) => self.word(reg, place.word.into()).slice(place.low.into(), place.width.into()),
            None => self.registers.word(world, place.word).slice(place.low.into(), place.width.into()),
        }
    }

    fn evaluate(
        &mut self,
        world: &mut World,
        step: &Step,
        definition: &Definition,
        operands: &[Word],
        (ordered, name): (bool, UndefinedName),
        guide: &mut Guide,
    ) -> Option<()> {
        let nothing = Word::constant(0, 0);
        self.nodes.clear();
        for node in definition.nodes() {
            let width = node.width as usize;
            let args = [0, 1, 2].map(|at| node.args().get(at).map_or(&nothing, |id| &self.nodes[id.index()]));
            let mut guided = |mut word: Word| {
                guide(world, node.op, &mut word);
                word
            };
            let value = match node.op {
                Op::Operand(position) => {
                    let position = usize::from(position);
                    self.value(world, step.sources.get(position)?, &operands[position], width)
                }
                Op::Load => {
                    let address = guided(*args[0]);
                    self.load(world, step, address, width, ordered)
                }
                Op::Mul => {
                    let [a, b] = [*args[0], *args[1]].map(guided);
                    world.apply(Op::Mul, width, [&a, &b, &nothing])?
                }
                // Poison that depends on the inputs counts as the value under it. Runs check the rest.
                Op::Undefined | Op::Poison if node.op == Op::Undefined || args[1][0] == Lit::TRUE => {
                    self.undefined(world, name, (step.sources.len() + self.nodes.len()) as u32, width as u8)
                }
                op => world.apply(op, width, args)?,
            };
            self.nodes.push(value);
        }
        Some(())
    }

    fn commit(
        &mut self,
        world: &mut World,
        step: &Step,
        definition: &Definition,
        ordered: bool,
        to: Option<Block>,
    ) {
        if let Some(store) = definition.store() {
            self.store(world, step, [store.address, store.value].map(|id| self.nodes[id.index()]), ordered);
        }
        for (&place, id) in step.outputs().iter().zip(definition.results()) {
            let value = self.nodes[id.index()];
            self.write(world, place, &value);
        }
        if let Some(id) = definition.overflow() {
            let here = world.circuit.and(self.running, self.nodes[id.index()][0]);
            self.overflowed = world.circuit.or(self.overflowed, here);
        }
        if let (Some(id), Some(target)) = (definition.branch(), to) {
            self.branch(world, self.nodes[id.index()][0], target);
        }
    }

    fn bulk(&mut self, world: &mut World, step: &Step, [to, from]: [&Word; 2], bytes: u32, fills: bool) {
        let mut byte = |offset| {
            if fills {
                return *from;
            }
            let address = world.add_number(from, offset);
            self.load(world, step, address, 8, false)
        };
        let values: Vec<Word> = (0..bytes.into()).map(&mut byte).collect();
        for (offset, value) in (0..).zip(values) {
            let address = world.add_number(to, offset);
            self.store(world, step, [address, value], false);
        }
    }

    fn load(&mut self, world: &mut World, step: &Step, address: Word, width: usize, ordered: bool) -> Word {
        if ordered {
            self.report(world, step, What::OrderedLoad { width }, address.to_vec());
        }
        self.access(step, world.sums.form(&address), width, !ordered);
        let state = self.state(world);
        let value = world.load(state, &address, width);
        if let Some(drawn) = &mut self.drawn {
            drawn.push(Drawn::Bytes {
                generation: self.counts.generation,
                address: Box::new(address),
                value,
            });
        }
        value
    }

    fn store(&mut self, world: &mut World, step: &Step, [address, value]: [Word; 2], ordered: bool) {
        self.access(step, world.sums.form(&address), value.len(), false);
        if ordered {
            self.report(world, step, What::OrderedStore, [&*address, &*value].concat());
        } else if !self.batch.as_mut().is_some_and(|batch| batch.add(world, &address, &value)) {
            self.end_batch(world);
            self.batch.insert(Batch::new(world, step.inst, address, self.state)).add(world, &address, &value);
        }
    }

    fn access(&mut self, step: &Step, address: Form, width: usize, is_unseen: bool) {
        let address_bits = self.program.function().target().pointer(0).bits();
        self.accesses.push(Access {
            inst: step.inst,
            address,
            bytes: width as u64 / 8,
            address_bits,
            is_unseen,
        });
    }

    fn end_batch(&mut self, world: &mut World) {
        self.state = self.state(world);
        if let Some(batch) = self.batch.take() {
            let (distances, mut bits) = batch.contents(world);
            bits.push(self.running);
            let (what, registers) = (What::Stores(distances), Registers::default());
            self.events.push(Event { inst: batch.inst, what, bits, overflowed: Lit::FALSE, registers });
            self.counts.changes += 1;
        }
    }

    /// Tells a reading of a changing register from all others, and from itself at another place: among the
    /// readings and effects of its block, or before the overflow flag was set.
    fn moment(&mut self, [side, inst, ..]: UndefinedName) -> [u32; 6] {
        self.counts.latest_sample = self.counts.latest_sample.max(inst);
        [side, inst, self.counts.latest_sample, self.visit, self.counts.effects, self.overflowed.code()]
    }

    fn opaque(
        &mut self,
        world: &mut World,
        step: &Step,
        name: &Name,
        operands: &[Word],
        (reads_memory, moment): (bool, Option<[u32; 6]>),
    ) {
        let mut key = vec![world.name(name.text())];
        key.extend(self.all_bits(world, step, operands).iter().map(|bit| bit.code()));
        if reads_memory {
            // Its address is unknown, but the same for the same operands.
            let address = world.variable(Family::Opaque, key.iter().copied(), 1);
            self.access(step, world.sums.form(&address), 8, true);
            key.push(self.state(world).code());
        }
        key.extend(moment.into_iter().flatten());
        for (position, &place) in (0..).zip(step.outputs()) {
            let value =
                world.variable(Family::Opaque, key.iter().copied().chain([position]), place.width.into());
            self.write(world, place, &value);
        }
    }

    fn effect(&mut self, world: &mut World, step: &Step, effect: &Effect, operands: &[Word]) {
        let bits = self.all_bits(world, step, operands);
        let name = world.name(effect.name.text());
        self.report(world, step, What::Effect(name), bits);
        if effect.calls {
            self.registers.since[1] += 1;
            self.registers.written.clear();
        }
        self.counts.generation += u32::from(effect.writes_memory);
        for (index, &place) in (0..).zip(step.outputs()) {
            let value = world.variable(Family::Result, [self.state.code(), index], place.width.into());
            self.note(Draw::Result { effect: self.counts.effects, index }, value);
            self.write(world, place, &value);
        }
        self.counts.effects += 1;
        if effect.returns {
            self.running = Lit::FALSE;
        }
    }

    fn branch(&mut self, world: &mut World, condition: Lit, target: Block) {
        self.end_batch(world);
        self.exits.push((target, world.circuit.and(self.running, condition)));
        self.running = world.circuit.and(self.running, !condition);
    }

    fn report(&mut self, world: &mut World, step: &Step, what: What, mut bits: Vec<Lit>) {
        self.end_batch(world);
        bits.push(self.running);
        let (registers, overflowed) = match what {
            What::Effect(_) => (self.registers.clone(), std::mem::replace(&mut self.overflowed, Lit::FALSE)),
            _ => (Registers::default(), Lit::FALSE),
        };
        self.events.push(Event { inst: step.inst, what, bits, overflowed, registers });
        self.change_state(world);
    }

    fn change_state(&mut self, world: &mut World) {
        self.state = world.variable(Family::State, [self.visit, self.counts.changes], 1)[0];
        self.counts.changes += 1;
    }

    fn all_bits(&mut self, world: &mut World, step: &Step, operands: &[Word]) -> Vec<Lit> {
        let mut bits = Vec::with_capacity(64 * operands.len() + 2);
        for (source, register) in step.sources.iter().zip(operands) {
            bits.extend_from_slice(&self.value(world, source, register, 64));
        }
        bits
    }

    /// `source` as `width` bits, given its contents if it is a register.
    fn value(&mut self, world: &mut World, source: &Source, register: &Word, width: usize) -> Word {
        match source {
            Source::Number(number) => Word::constant(*number, width),
            Source::Address { name, align_log2, offset } => {
                let key = [world.name(name.text())];
                let mut address = world.variable(Family::Address, key, 64);
                address[..usize::from(*align_log2).min(64)].fill(Lit::FALSE);
                self.note(Draw::Address(name), address);
                world.add_number(&address.slice(0, width), *offset)
            }
            _ => register.slice(0, width),
        }
    }

    fn undefined(&self, world: &mut World, name: UndefinedName, position: u32, width: u8) -> Word {
        world.variable(Family::Undefined, name.into_iter().chain([self.visit, position]), width.into())
    }

    pub fn write(&mut self, world: &mut World, place: Place, value: &Word) {
        let put = |word: &mut Word| {
            let bits = word.iter_mut().skip(place.low.into()).take(place.width.into());
            bits.zip(value.iter().chain(std::iter::repeat(&Lit::FALSE))).for_each(|(slot, &bit)| *slot = bit);
        };
        if let Some(reg) = place.reg {
            return put(&mut self.regs[self.program.slot(reg, place.word.into())]);
        }
        let mut word = self.registers.word(world, place.word);
        put(&mut word);
        self.registers.set(place.word, word);
    }

    fn note(&mut self, draw: Draw, value: Word) {
        if let Some(drawn) = &mut self.drawn {
            drawn.push(Drawn::Named(draw.to_string(), value));
        }
    }
}
