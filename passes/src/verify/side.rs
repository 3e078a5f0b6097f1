//! Runs the steps of one version of a function on gates, a block at a time.
//!
//! Every store, ordered load and effect leaves an event and a new state of memory. States and results are
//! named by their count alone, which is right as long as the two versions leave equal events.

use super::circuit::{Kind, Lit};
use super::words::Word;
use super::world::{Family, World};
use bittracker::interpreter::{Action, Draw, Effect, Place, Program, Source, Step};
use bittracker::mir::{Block, Extension, Function, Inst, VReg};
use bittracker::semantics::{Definition, Op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum What {
    /// By name.
    Effect(u32),
    Store {
        ordered: bool,
    },
    Load {
        width: usize,
    },
    /// The end of the block.
    Exit,
}

/// Something that the world sees.
pub struct Event {
    pub inst: Option<Inst>,
    pub what: What,
    pub bits: Vec<Lit>,
}

/// A value from outside, as the interpreter would find it.
pub enum Drawn {
    Named(String, Word),
    Bytes { generation: u32, address: Box<Word>, value: Word },
}

/// Names the undefined values of one step or PHI. No two in one version may have the same name.
pub type UndefinedName = [u32; 3];

/// As the interpreter counts them.
#[derive(Default)]
struct Counts {
    calls: u32,
    effects: u32,
    generation: u32,
    choices: u32,
    changes: u32,
}

pub struct Side<'p> {
    pub program: &'p Program<'p>,
    pub regs: Vec<Word>,
    /// The words of physical registers that have been written since the last call.
    written: Vec<(u16, Word)>,
    /// The visit in which the physical registers were last forgotten.
    registers_since: u32,
    visit: u32,
    counts: Counts,
    pub state: Lit,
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
        Self {
            program,
            regs: function.regs().map(|reg| Word::constant(0, function.width(reg) as usize)).collect(),
            written: Vec::new(),
            registers_since: 0,
            visit: 0,
            counts: Counts::default(),
            state: Lit::FALSE,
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
    }

    /// Starts a block that any run may have led to. Memory is in `state`, if that is known.
    pub fn begin_afresh(&mut self, world: &mut World, visit: u32, state: Option<Lit>) {
        self.begin(visit);
        (self.registers_since, self.counts) = (visit, Counts::default());
        self.written.clear();
        self.change_state(world);
        self.state = state.unwrap_or(self.state);
    }

    /// Extends the arguments as the parameters of `function` promise.
    pub fn receive_arguments(&mut self, world: &mut World, function: &Function) {
        for argument in function.target().arguments(&function.attributes().params) {
            if let (Some(at), Some(extension)) =
                (function.target().physical(argument.register), argument.extension)
            {
                let mut word = self.physical(world, at.word);
                let bits = &mut word[at.low.into()..][..at.width.into()];
                let (own, rest) = bits.split_at_mut(bits.len().min(argument.bits as usize));
                rest.fill(own.last().copied().filter(|_| extension == Extension::Sign).unwrap_or(Lit::FALSE));
                self.set_physical(at.word, word);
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

    /// What the PHI of `reg` takes from `source`.
    pub fn incoming(&mut self, world: &mut World, reg: VReg, source: &Source, name: UndefinedName) -> Word {
        let width = self.regs[reg.index()].len();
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
    ) -> Option<()> {
        world.circuit.next_origin();
        match &step.action {
            Action::Compute { definition, ordered, target } => {
                self.evaluate(world, step, definition, operands, *ordered)?;
                self.commit(world, step, definition, *ordered, *target);
            }
            Action::Undefine => {
                for (position, &place) in (0..).zip(step.outputs()) {
                    let value = self.undefined(world, name, position, place.width);
                    self.write(world, place, &value);
                }
            }
            Action::Opaque { name, reads_memory } => {
                let state = if *reads_memory { self.state } else { Lit::FALSE };
                let (name, bits) = (world.name(name.text()), self.all_bits(world, step, operands));
                for (position, &place) in (0..).zip(step.outputs()) {
                    let key =
                        [name, state.code(), position].into_iter().chain(bits.iter().map(|bit| bit.code()));
                    let value = world.variable(Family::Opaque, key, place.width.into());
                    self.write(world, place, &value);
                }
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
        self.exits.sort_by_key(|exit| exit.0);
        let taken = |&successor: &Block| {
            let later = &self.exits[self.exits.partition_point(|exit| exit.0 < successor)..];
            let exits = later.iter().take_while(|exit| exit.0 == successor);
            exits.fold(Lit::FALSE, |any, exit| world.circuit.or(any, exit.1))
        };
        let taken: Vec<Lit> = successors.iter().map(taken).collect();
        let overflowed = std::mem::replace(&mut self.overflowed, Lit::FALSE);
        self.events.push(Event { inst: None, what: What::Exit, bits: [&taken[..], &[overflowed]].concat() });
        taken
    }

    pub fn has_written(&self, word: u16) -> bool {
        self.written.iter().any(|entry| entry.0 == word)
    }

    pub fn physical(&self, world: &mut World, word: u16) -> Word {
        let written = self.written.iter().find(|entry| entry.0 == word).map(|entry| entry.1);
        let key = [self.registers_since, self.counts.calls, word.into()];
        written.unwrap_or_else(|| world.variable(Family::Register, key, 64))
    }

    pub fn read(&self, world: &mut World, place: Place) -> Word {
        match place.reg {
            Some(reg) => self.regs[reg.index()].slice(place.low.into(), place.width.into()),
            None => self.physical(world, place.word).slice(place.low.into(), place.width.into()),
        }
    }

    fn evaluate(
        &mut self,
        world: &mut World,
        step: &Step,
        definition: &Definition,
        operands: &[Word],
        ordered: bool,
    ) -> Option<()> {
        let nothing = Word::constant(0, 0);
        self.nodes.clear();
        for node in definition.nodes() {
            let width = node.width as usize;
            let args = [0, 1, 2].map(|at| node.args().get(at).map_or(&nothing, |id| &self.nodes[id.index()]));
            let value = match node.op {
                Op::Operand(position) => {
                    let position = usize::from(position);
                    self.value(world, step.sources.get(position)?, &operands[position], width)
                }
                Op::Load => self.load(world, step, *args[0], width, ordered),
                Op::Add => world.add(args[0], args[1]),
                op => world.circuit.apply(op, width, args)?,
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
            let bits = [&*self.nodes[store.address.index()], &*self.nodes[store.value.index()]].concat();
            self.report(world, step, What::Store { ordered }, bits);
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

    fn load(&mut self, world: &mut World, step: &Step, address: Word, width: usize, ordered: bool) -> Word {
        if ordered {
            self.report(world, step, What::Load { width }, address.to_vec());
        }
        let value = world.load(self.state, &address, width);
        if let Some(drawn) = &mut self.drawn {
            drawn.push(Drawn::Bytes {
                generation: self.counts.generation,
                address: Box::new(address),
                value,
            });
        }
        value
    }

    fn effect(&mut self, world: &mut World, step: &Step, effect: &Effect, operands: &[Word]) {
        let mut bits = self.all_bits(world, step, operands);
        bits.push(std::mem::replace(&mut self.overflowed, Lit::FALSE));
        let name = world.name(effect.name.text());
        self.report(world, step, What::Effect(name), bits);
        if effect.calls {
            self.counts.calls += 1;
            self.written.clear();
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
        self.exits.push((target, world.circuit.and(self.running, condition)));
        self.running = world.circuit.and(self.running, !condition);
    }

    fn report(&mut self, world: &mut World, step: &Step, what: What, mut bits: Vec<Lit>) {
        bits.push(self.running);
        self.events.push(Event { inst: step.inst, what, bits });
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
                world.add(&address.slice(0, width), &Word::constant(*offset, width))
            }
            _ => register.slice(0, width),
        }
    }

    fn undefined(&self, world: &mut World, name: UndefinedName, position: u32, width: u8) -> Word {
        world.variable(Family::Undefined, name.into_iter().chain([self.visit, position]), width.into())
    }

    fn write(&mut self, world: &mut World, place: Place, value: &Word) {
        let put = |word: &mut Word| {
            let bits = word.iter_mut().skip(place.low.into()).take(place.width.into());
            bits.zip(value.iter().chain(std::iter::repeat(&Lit::FALSE))).for_each(|(slot, &bit)| *slot = bit);
        };
        if let Some(reg) = place.reg {
            return put(&mut self.regs[reg.index()]);
        }
        let mut word = self.physical(world, place.word);
        put(&mut word);
        self.set_physical(place.word, word);
    }

    fn set_physical(&mut self, word: u16, value: Word) {
        self.written.retain(|entry| entry.0 != word);
        self.written.push((word, value));
    }

    fn note(&mut self, draw: Draw, value: Word) {
        if let Some(drawn) = &mut self.drawn {
            drawn.push(Drawn::Named(draw.to_string(), value));
        }
    }
}

impl Event {
    /// The bits that must be equal for `after` to refine this event, but are not the same gates. `None` if
    /// it is another kind of event. An undefined bit may become anything, unless it decides a branch.
    pub fn unequal(&self, after: &Self, world: &World) -> Option<Vec<(Lit, Lit)>> {
        let is_free =
            |bit: Lit| self.what != What::Exit && world.circuit.gate(bit.gate()).kind == Kind::Undefined;
        let pairs = self.bits.iter().copied().zip(after.bits.iter().copied());
        let is_alike = self.what == after.what && self.bits.len() == after.bits.len();
        is_alike.then(|| pairs.filter(|&(old, new)| old != new && !is_free(old)).collect())
    }
}
