//! Looks for inputs on which two versions differ. It can only find them, and never shows that there are none.
//!
//! Random runs come first. Then both versions are unrolled along some paths, and the solver is asked for a
//! run that follows one to an unequal event. Its answer is only a guess until the interpreter confirms it.

use super::Counterexample;
use super::circuit::Lit;
use super::cone::{Cone, Reach};
use super::pair::{AFTER, BEFORE, Pair};
use super::side::{Drawn, Side};
use super::smt::{Answer, Session};
use super::words::Word;
use super::world::World;
use bittracker::interpreter::{Draw, Inputs, Place, Program};
use bittracker::mir::{Block, Function, Operand};
use bittracker::semantics::word_count;
use bittracker::target::Role;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::ops::Range;

/// The random runs before the solver is first asked, and those after it has failed to find a proof.
pub const FIRST_SEEDS: Range<u64> = 0..100;
pub const LATER_SEEDS: Range<u64> = 100..1000;
/// How many blocks a random run may take.
const RUN_BLOCKS: usize = 400;
const PATHS: u64 = 48;
const PATH_BLOCKS: usize = 200;
const REACH: Reach = Reach { depth: u32::MAX, gates: 20_000, products: true };

pub fn by_running(programs: [&Program; 2], session: &Session, seeds: Range<u64>) -> Option<Counterexample> {
    let seeds = seeds.take_while(|_| !session.is_over());
    let found = seeds.map(Inputs::new).find_map(|inputs| confirm(programs, inputs))?;
    confirm(programs, with_arguments(programs[BEFORE], found.inputs.clone())).or(Some(found))
}

/// `inputs`, with the registers that the entry block copies spelled out for the user.
fn with_arguments(program: &Program, mut inputs: Inputs) -> Inputs {
    let (function, mut named) = (program.function(), Vec::new());
    let mut is_leading = true;
    program.watch(&inputs, 1, |reg, values| {
        let copy = function.def(reg).filter(|&inst| function.role(inst) == Role::Copy);
        match copy.map(|inst| function.operands(inst)) {
            Some(&[_, Operand::Physical { name, .. }]) if is_leading => {
                let value = |word| values[program.slot(reg, word)].value;
                let words = 0..word_count(function.width(reg));
                named.extend(words.map(|word| (word_name(function.text(name), word), value(word))));
            }
            _ => is_leading = false,
        }
    });
    named.into_iter().for_each(|(name, value)| inputs.set(name, value));
    inputs
}

/// The name by which the interpreter knows one word of a physical register.
fn word_name(register: &str, word: u32) -> String {
    if word == 0 { register.into() } else { format!("{register}.{word}") }
}

/// The paths lean towards `suspect`.
pub fn by_unrolling(pair: &Pair, session: &mut Session, suspect: Block) -> Option<Counterexample> {
    let distances = distances_to(pair.function(BEFORE), suspect);
    let mut asked = FxHashSet::default();
    (0..PATHS).find_map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut path = Path::new(pair);
        while path.blocks.len() <= PATH_BLOCKS && !session.is_over() {
            let (exits, wrong) = path.run()?;
            if wrong != Lit::FALSE
                && asked.insert(path.blocks.clone())
                && let Some(found) =
                    path.solve(session, wrong).and_then(|inputs| confirm(pair.programs, inputs))
            {
                return Some(found);
            }
            // Later paths stray more, and so go round more loops.
            let nearest = exits.iter().min_by_key(|exit| distances[exit.0.index()]);
            let exit = if random.u64(..PATHS) < seed { random.choice(&exits) } else { nearest };
            path.take(*exit?);
        }
        None
    })
}

fn confirm([before, after]: [&Program; 2], inputs: Inputs) -> Option<Counterexample> {
    let difference = match before.function().target().opaque_opcodes_overlap() {
        true => before.sure_difference(after, &inputs, RUN_BLOCKS)?,
        false => before.difference(after, &inputs, RUN_BLOCKS)?,
    };
    Some(Counterexample::new([before.function(), after.function()], inputs, difference))
}

fn distances_to(function: &Function, goal: Block) -> Vec<u32> {
    let mut distances = vec![u32::MAX; function.blocks().len()];
    let mut queue = VecDeque::from([(goal, 0)]);
    while let Some((block, distance)) = queue.pop_front() {
        if distances[block.index()] == u32::MAX {
            distances[block.index()] = distance;
            queue.extend(function.predecessors(block).iter().map(|&from| (from, distance + 1)));
        }
    }
    distances
}

/// Both versions, run on gates along one path.
struct Path<'p> {
    pair: &'p Pair<'p>,
    world: World,
    sides: [Side<'p>; 2],
    blocks: Vec<Block>,
    /// When the original takes this path.
    followed: Lit,
}

impl<'p> Path<'p> {
    fn new(pair: &'p Pair<'p>) -> Self {
        let (mut world, mut sides) = (World::new(pair.function(BEFORE)), pair.programs.map(Side::new));
        for side in &mut sides {
            side.begin_afresh(&mut world, 0, None);
            side.receive_arguments(&mut world, pair.function(BEFORE));
            let function = side.program.function();
            let operands = function.insts(Block::new(0)).flat_map(|inst| function.operands(inst));
            let mut drawn = Vec::new();
            for operand in operands {
                let Operand::Physical { name, .. } = *operand else { continue };
                let places = function.physical(function.text(name)).into_iter().flat_map(Place::of_physical);
                for (word, place) in (0..).zip(places) {
                    drawn.push(Drawn::Named(
                        word_name(function.text(name), word),
                        side.read(&mut world, place),
                    ));
                }
            }
            side.drawn = Some(drawn);
        }
        Self { pair, world, sides, blocks: vec![Block::new(0)], followed: Lit::TRUE }
    }

    /// Runs the last block. Returns the ways out of it, and when its events are unequal.
    fn run(&mut self) -> Option<(Vec<(Block, Lit)>, Lit)> {
        let block = *self.blocks.last()?;
        let successors = self.pair.function(BEFORE).successors(block);
        let mut taken = Vec::new();
        for index in [AFTER, BEFORE] {
            let side = &mut self.sides[index];
            side.begin(self.blocks.len() as u32);
            for step in side.program.steps(block) {
                let name = self.pair.undefined_name(index, step);
                let operands = side.operands(&mut self.world, step, name);
                side.step(&mut self.world, step, &operands, name, &mut |_, _, _| {})?;
            }
            taken = side.finish(&mut self.world, successors);
        }
        let mut wrong = Lit::FALSE;
        for (old, new) in self.sides[BEFORE].events.iter().zip(&self.sides[AFTER].events) {
            for (old, new) in old.unequal(new, &mut self.world).unwrap_or(vec![(Lit::FALSE, Lit::TRUE)]) {
                let differs = self.world.circuit.xor(old, new);
                wrong = self.world.circuit.or(wrong, differs);
            }
        }
        let exits = successors.iter().copied().zip(taken).filter(|exit| exit.1 != Lit::FALSE);
        Some((exits.collect(), self.world.circuit.and(wrong, self.followed)))
    }

    fn take(&mut self, (to, condition): (Block, Lit)) {
        let from = self.blocks[self.blocks.len() - 1];
        for (index, side) in self.sides.iter_mut().enumerate() {
            let values = side.program.moves(from, to).map(|(place, source)| {
                let name = self.pair.undefined_input(index, place, self.blocks.len());
                (place, side.incoming(&mut self.world, place, source, name))
            });
            for (place, value) in values.collect::<Vec<_>>() {
                side.write(&mut self.world, place, &value);
            }
        }
        self.followed = self.world.circuit.and(self.followed, condition);
        self.blocks.push(to);
    }

    /// Inputs that should make `goal` true. Only those that it depends on are set.
    fn solve(&self, session: &mut Session, goal: Lit) -> Option<Inputs> {
        let circuit = &self.world.circuit;
        let mut cone = Cone::new(circuit, [goal].into_iter(), REACH);
        let (mut roots, mut needed) = (vec![goal], Vec::new());
        // The newest first: an address depends only on what was drawn before it.
        for drawn in self.sides.iter().flat_map(|side| side.drawn.iter().flatten().rev()) {
            let (Drawn::Named(_, value) | Drawn::Bytes { value, .. }) = drawn;
            if value.iter().any(|&bit| cone.touches(bit)) {
                needed.push(drawn);
                roots.extend(value.iter());
                if let Drawn::Bytes { address, .. } = drawn {
                    cone.extend(&Cone::new(circuit, address.iter().copied(), REACH));
                    roots.extend(address.iter());
                }
            }
        }
        let (small, roots) = cone.extract(circuit, &roots, 2 * REACH.gates);
        let Answer::When(bits) = session.satisfy(&small, roots[0], &roots[1..]) else { return None };
        let mut bits = bits.into_iter();
        let mut number =
            |word: &Word| (0..word.len()).zip(&mut bits).map(|(at, bit)| u64::from(bit) << at).sum::<u64>();
        let mut inputs = Inputs::new(0);
        for drawn in needed {
            match drawn {
                Drawn::Named(name, value) => inputs.set(name, number(value)),
                Drawn::Bytes { generation, address, value } => {
                    let (bytes, start) = (number(value).to_le_bytes(), number(address));
                    for (offset, &byte) in (0..).zip(&bytes[..value.len() / 8]) {
                        let address = start.wrapping_add(offset);
                        inputs.set(Draw::Byte { generation: *generation, address }, byte.into());
                    }
                }
            }
        }
        Some(inputs)
    }
}
