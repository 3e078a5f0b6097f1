//! Runs the steps of one block on terms, with a mask of poison beside each word.

use super::arithmetic::{Arithmetic, Choices};
use super::script::{Script, any, spread, word_sort, zeros};
use super::values::Word;
use bittracker::interpreter::{Action, Name, Place, Program, Source, Step};
use bittracker::mir::{Block, Function, VReg};
use bittracker::semantics::{Definition, Op, smt};
use rustc_hash::FxHashMap;

/// How many steps a block may have.
const STEPS: usize = 2_000;

/// What the world sees.
#[derive(PartialEq)]
enum Event {
    Store,
    Write(Place),
    Return(Name),
}

#[derive(Default)]
pub struct Run {
    regs: FxHashMap<(VReg, u16), Word>,
    events: Vec<(Event, Vec<Word>)>,
    stores: usize,
    /// The name of each word that is loaded.
    loads: Vec<String>,
    /// Where one of these holds, an address is poison, and the behaviour is undefined.
    faults: Vec<String>,
}

impl Run {
    /// `None` if something has no model here.
    pub fn of(program: &Program, script: &mut Script, choices: &Choices) -> Option<Self> {
        let (function, mut run) = (program.function(), Self::default());
        if !function.is_generic() || function.blocks().len() != 1 {
            return None;
        }
        for step in Some(program.steps(Block::new(0))).filter(|steps| steps.len() <= STEPS)? {
            let results = match &step.action {
                Action::Effect(effect) if effect.returns && !effect.calls => {
                    let is_virtual =
                        |source: &&Source| matches!(source, Source::Place(Place { reg: Some(_), .. }));
                    let words =
                        step.sources.iter().filter(is_virtual).map(|it| run.source(script, it, 64, ""));
                    let words = words.collect::<Option<_>>()?;
                    run.events.push((Event::Return(effect.name.clone()), words));
                    break;
                }
                &Action::Compute { definition, ordered: false, target: None } => {
                    run.computed(function, script, choices, step, definition)?
                }
                Action::Opaque { reads_memory: false, samples: false, .. } => {
                    let inputs = run.inputs(function, step)?;
                    vec![Arithmetic::new(function, step.inst?, script, choices).rounded(&inputs)?]
                }
                _ => return None,
            };
            if results.len() != step.outputs().len() {
                return None;
            }
            for (&place, word) in step.outputs().iter().zip(results) {
                match place.reg {
                    _ if u32::from(place.width) != word.width => return None,
                    Some(reg) => _ = run.regs.insert((reg, place.word), word),
                    None => run.events.push((Event::Write(place), vec![word])),
                }
            }
        }
        Some(run)
    }

    /// The claim that `after` has the same events, and that `refines` holds of each of their words.
    pub fn is_refined_by(
        &self,
        after: &Self,
        mut refines: impl FnMut(&Word, &Word) -> Option<String>,
    ) -> Option<String> {
        let widths = |words: &[Word]| words.iter().map(|word| word.width).collect::<Vec<_>>();
        let pairs = || self.events.iter().zip(&after.events);
        if self.events.len() != after.events.len()
            || pairs().any(|(old, new)| old.0 != new.0 || widths(&old.1) != widths(&new.1))
            || after.loads.iter().any(|load| !self.loads.contains(load))
        {
            return None;
        }
        let words = pairs().flat_map(|(old, new)| old.1.iter().zip(&new.1));
        let claims = words.map(|(old, new)| refines(old, new)).collect::<Option<Vec<_>>>()?.join(" ");
        let [old, new] = [self, after].map(|run| run.faults.join(" "));
        Some(format!("(or false {old} (and (not (or false {new})) true {claims}))"))
    }

    /// The virtual inputs of an instruction on scalars.
    fn inputs(&self, function: &Function, step: &Step) -> Option<Vec<Word>> {
        let operands = function.operands(step.inst?).iter();
        let mut regs = operands.clone().filter_map(|it| it.used().map(|value| value.reg).or(it.defined()));
        regs.all(|reg| function.class(reg).ty().is_some_and(|ty| !ty.is_vector() && ty.bits() <= 64))
            .then_some(())?;
        let words = operands.filter(|it| it.used().is_some());
        words.map(|it| self.regs.get(&(it.input()?.reg, 0)).cloned()).collect()
    }

    /// The results of a step that has a definition. That of an operation on signs or a move may be a float too, or only.
    fn computed(
        &mut self,
        function: &Function,
        script: &mut Script,
        choices: &Choices,
        step: &Step,
        definition: &Definition,
    ) -> Option<Vec<Word>> {
        let inputs = self.inputs(function, step);
        let mut arithmetic = Arithmetic::new(function, step.inst?, script, choices);
        if arithmetic.is_compare() {
            return Some(vec![arithmetic.compare(&inputs?)?]);
        }
        let width = step.outputs().first().map_or(0, |place| place.width.into());
        let moved = inputs.as_ref().and_then(|inputs| arithmetic.moved(inputs, width));
        let is_changed = arithmetic.has_flags();
        if moved.is_some() && (is_changed || inputs.iter().flatten().any(|word| word.bits.is_none())) {
            return Some(vec![moved?]);
        }
        let mut results = self.by_definition(function, script, step, definition)?;
        if let ([result], Some(moved)) = (&mut results[..], moved) {
            result.float = moved.float;
        }
        Some(results)
    }

    fn by_definition(
        &mut self,
        function: &Function,
        script: &mut Script,
        step: &Step,
        definition: &Definition,
    ) -> Option<Vec<Word>> {
        // The original may choose for its undefined values whatever the other version has for the same result.
        let result = function.results(step.inst?).next().map(|reg| function.reg_name(reg).to_string());
        let mut nodes = Vec::<Word>::new();
        for node in definition.nodes() {
            let args: Vec<_> = node.args().iter().map(|arg| &nodes[arg.index()]).collect();
            let choice = format!("choice {result:?} {} {}", step.index, nodes.len());
            let word = match node.op {
                Op::Operand(at) => {
                    self.source(script, &step.sources[usize::from(at)], node.width, &choice)?
                }
                Op::Undefined => undefined(script, &choice, node.width),
                Op::Load => self.load(script, args[0], node.width)?,
                Op::Freeze => {
                    let (bits, poison) = (args[0].bits.as_ref()?, &args[0].poison);
                    let chosen = script.declare(&choice, &word_sort(node.width));
                    let bits = format!("(bvor (bvand {poison} {chosen}) (bvand (bvnot {poison}) {bits}))");
                    Word::new(script, node.width, &bits, &zeros(node.width))
                }
                op => apply(script, op, node.width, &args)?,
            };
            nodes.push(word);
        }
        if let Some(store) = definition.store() {
            let [address, value] = [store.address, store.value].map(|node| nodes[node.index()].clone());
            self.faults.push(any(&address.poison, address.width));
            self.events.push((Event::Store, vec![address, value]));
            self.stores += 1;
        }
        Some(definition.results().iter().map(|node| nodes[node.index()].clone()).collect())
    }

    /// Loads agree if they have the same term for an address, and no store lies between them.
    fn load(&mut self, script: &mut Script, address: &Word, width: u32) -> Option<Word> {
        let word = outside(script, &format!("memory {} {}", self.stores, address.bits.as_ref()?), width);
        self.faults.push(any(&address.poison, address.width));
        self.loads.extend(word.bits.clone());
        Some(word)
    }

    /// At most `width` bits of `source`.
    fn source(&self, script: &mut Script, source: &Source, width: u32, choice: &str) -> Option<Word> {
        match *source {
            Source::Place(place) => {
                let is_overwritten =
                    |it: &(Event, _)| matches!(it.0, Event::Write(to) if to.word == place.word);
                let whole = match place.reg {
                    Some(reg) => self.regs.get(&(reg, place.word))?.clone(),
                    None if self.events.iter().any(is_overwritten) => return None,
                    None => outside(script, &format!("register {}", place.word), 64),
                };
                apply(script, Op::Slice(place.low), width.min(place.width.into()), &[&whole])
            }
            Source::Number(number) => apply(script, Op::Const(number), width, &[]),
            Source::Nothing => apply(script, Op::Const(0), width, &[]),
            Source::Undefined(_) => Some(undefined(script, choice, width)),
            Source::Address { ref name, align_log2, offset } => {
                let base = script.declare(&format!("address {}", name.text()), &word_sort(width));
                let [shift, offset] =
                    [align_log2.into(), offset].map(|it| smt::term(Op::Const(it), width, &[]));
                Some(Word::new(
                    script,
                    width,
                    &format!("(bvadd (bvshl {base} {}) {})", shift?, offset?),
                    &zeros(width),
                ))
            }
            _ => None,
        }
    }
}

fn undefined(script: &mut Script, key: &str, width: u32) -> Word {
    let bits = script.declare(key, &word_sort(width));
    Word::new(script, width, &bits, &zeros(width))
}

/// A word from outside the function, which may be poison.
fn outside(script: &mut Script, key: &str, width: u32) -> Word {
    let (bits, is_poison) = (script.declare(key, &word_sort(width)), script.declare(key, "Bool"));
    Word::new(script, width, &bits, &spread(&is_poison, width))
}

/// Poison spreads as it does in the interpreter.
fn apply(script: &mut Script, op: Op, width: u32, args: &[&Word]) -> Option<Word> {
    if let (Op::Slice(0), [whole]) = (op, args)
        && whole.width == width
    {
        return Some((*whole).clone());
    }
    let bits = args.iter().map(|arg| Some((arg.bits.as_deref()?, arg.width))).collect::<Option<Vec<_>>>()?;
    let masks: Vec<_> = args.iter().map(|arg| (arg.poison.as_str(), arg.width)).collect();
    let any_input =
        format!("(or false {})", args.iter().map(|arg| arg.is_poison()).collect::<Vec<_>>().join(" "));
    let poison = match op {
        Op::Slice(_) | Op::Concat => smt::term(op, width, &masks)?,
        Op::Poison | Op::Promise => spread(&format!("(or {any_input} (= {} #b1))", bits[1].0), width),
        Op::Select => {
            let chosen = smt::term(op, width, &[bits[0], masks[1], masks[2]])?;
            format!("(bvor {} {chosen})", spread(&args[0].is_poison(), width))
        }
        _ => spread(&any_input, width),
    };
    Some(Word::new(script, width, &smt::term(op, width, &bits)?, &poison))
}
