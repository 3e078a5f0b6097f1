//! What an instruction with a register of more than 64 bits computes: one lane's definition, and a lane map that says
//! where each lane's inputs and results lie.
//!
//! Every reader holds a wide register as a row of 64-bit words. So the lanes are put together once into a plain
//! definition for each word of the results, and the analyses, the interpreter and the verifier all read those.

use super::{Definition, NodeId, Op, Term, Writer};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::{Arc, Mutex, OnceLock};

/// How many 64-bit words hold `width` bits.
pub const fn word_count(width: u32) -> u32 {
    width.div_ceil(64)
}

/// How many of `width` bits are in the word at `index`.
pub const fn word_width(width: u32, index: u32) -> u32 {
    let rest = width.saturating_sub(64 * index);
    if rest < 64 { rest } else { 64 }
}

/// The bits of one operand of an instruction from `low` up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// The position of the operand.
    pub operand: usize,
    /// The lowest bit.
    pub low: u32,
}

/// What one lane has for one of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LaneInput {
    /// Some bits of an operand.
    Field(Field),
    /// A number, such as the lane's own.
    Number(u64),
    /// Any value.
    Undefined,
}

impl LaneInput {
    pub(crate) fn at(operand: usize, low: u32) -> Self {
        Self::Field(Field { operand, low })
    }
}

/// Where the lanes of an instruction lie.
#[derive(Debug, Default)]
pub struct LaneMap {
    count: u32,
    /// By input, with its width, and then by lane.
    inputs: Vec<(u32, Box<[LaneInput]>)>,
    /// By result, and then by lane.
    results: Vec<Box<[Field]>>,
}

impl LaneMap {
    /// How many lanes there are.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The width of each input of a lane.
    pub fn input_widths(&self) -> impl ExactSizeIterator<Item = u32> {
        self.inputs.iter().map(|input| input.0)
    }

    /// What `Op::Operand(input)` of the lane's definition is in `lane`.
    pub fn input(&self, input: usize, lane: u32) -> LaneInput {
        self.inputs[input].1[lane as usize]
    }

    /// Where `lane` puts its result number `result`.
    pub fn result(&self, result: usize, lane: u32) -> Field {
        self.results[result][lane as usize]
    }
}

/// One 64-bit word of one operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandWord {
    /// The position of the operand.
    pub operand: usize,
    /// Which word, from the lowest.
    pub word: u32,
}

/// The lanes that make one word of a result, or the store of one lane.
#[derive(Debug)]
struct WordDefinition {
    definition: Arc<Definition>,
    /// By `Op::Operand`.
    inputs: Vec<OperandWord>,
    result: Option<OperandWord>,
    repeats: bool,
}

/// The operand that controls a permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Control {
    /// Its position.
    pub operand: usize,
    /// How many of its low bits count.
    pub width: u32,
}

/// What a permutation needs to become a plain lane map.
#[derive(Debug)]
pub(super) struct Routing {
    /// Each lane gives the number of the byte that it takes.
    pub index: VectorDefinition,
    /// By the words of the control.
    pub plain: Mutex<FxHashMap<Vec<u64>, &'static VectorDefinition>>,
}

/// All that an instruction with a wide register does.
#[derive(Debug)]
pub struct VectorDefinition {
    lane: Definition,
    map: LaneMap,
    /// By operand.
    pub(super) widths: Box<[u32]>,
    /// `None` if one of them would read more words than a definition has operands.
    words: OnceLock<Option<Vec<WordDefinition>>>,
    pub(super) control: Option<Control>,
    pub(super) routing: Option<Box<Routing>>,
}

impl VectorDefinition {
    /// What each lane computes. Its operands and results are those of the [map](Self::map), not of the instruction.
    pub fn lane(&self) -> &Definition {
        &self.lane
    }

    /// Where each lane's inputs and results lie.
    pub fn map(&self) -> &LaneMap {
        &self.map
    }

    /// The same, a word at a time: the words of each result from the lowest up, and then the stores.
    pub fn computations(&self) -> impl Iterator<Item = Computation<'_>> {
        let words = self.words().unwrap_or_default();
        words.iter().map(|word| Computation { definition: &word.definition, word: Some(word) })
    }

    fn words(&self) -> Option<&[WordDefinition]> {
        let assemble = || Assembler { lane: &self.lane, map: &self.map, widths: &self.widths }.words();
        self.words.get_or_init(assemble).as_deref()
    }

    /// The definition that `write` gives for `count` lanes of an instruction whose operands have these `widths`. The
    /// lanes' results must fill each result operand. It is `None` if `write` is, or if a word has over 256 inputs.
    pub(crate) fn define(
        widths: &[u32],
        count: u32,
        write: impl for<'w> FnOnce(Lanes<'w>) -> Option<()>,
    ) -> Option<Self> {
        Self::define_lazily(widths, count, write).filter(|definition| definition.words().is_some())
    }

    /// The same where no word can have so many. The words are put together when they are first read.
    pub(crate) fn define_lazily(
        widths: &[u32],
        count: u32,
        write: impl for<'w> FnOnce(Lanes<'w>) -> Option<()>,
    ) -> Option<Self> {
        let (map, mut written) = (RefCell::new(LaneMap { count, ..LaneMap::default() }), None);
        let lane = Writer::define(|writer| written = write(Lanes { writer, map: &map }));
        let map = map.into_inner();
        if written.is_none() || map.inputs.len() > 256 {
            return None;
        }
        Some(Self { lane, map, widths: widths.into(), words: OnceLock::new(), control: None, routing: None })
    }
}

/// A plain definition, and how it is joined to the operands of its instruction. It is all of a scalar instruction, or
/// one word of a vector instruction.
#[derive(Clone, Copy, Debug)]
pub struct Computation<'d> {
    /// What it computes.
    pub definition: &'d Definition,
    word: Option<&'d WordDefinition>,
}

impl<'d> From<&'d Definition> for Computation<'d> {
    fn from(definition: &'d Definition) -> Self {
        Self { definition, word: None }
    }
}

impl<'d> Computation<'d> {
    /// What `Op::Operand(index)` reads.
    #[inline]
    pub fn input(self, index: usize) -> OperandWord {
        self.word.map_or(OperandWord { operand: index, word: 0 }, |word| word.inputs[index])
    }

    /// What each `Op::Operand` of a word reads, in order. For a scalar instruction those are its operands, and this is
    /// `None`.
    pub fn inputs(self) -> Option<&'d [OperandWord]> {
        self.word.map(|word| &word.inputs[..])
    }

    /// Each result, and where it goes.
    #[inline]
    pub fn results(self) -> impl Iterator<Item = (NodeId, OperandWord)> + use<'d> {
        let place = self.word.and_then(|word| word.result);
        let results = self.definition.results().iter().enumerate();
        results.map(move |(operand, &node)| (node, place.unwrap_or(OperandWord { operand, word: 0 })))
    }

    /// Whether it does what the last word did, with the next word of the result and of each wide input.
    pub fn repeats(self) -> bool {
        self.word.is_some_and(|word| word.repeats)
    }
}

/// The notation in which a vector definition is written. Each closure is given the number of a lane.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'w> {
    /// For the rest of the lane's definition.
    pub writer: &'w Writer,
    map: &'w RefCell<LaneMap>,
}

impl<'w> Lanes<'w> {
    /// An input of `width` bits that each lane finds where `source` says.
    pub fn input(self, width: u32, source: impl Fn(u32) -> LaneInput) -> Term<'w> {
        let map = &mut *self.map.borrow_mut();
        let input = (width, (0..map.count).map(source).collect());
        let index = map.inputs.iter().position(|other| *other == input).unwrap_or_else(|| {
            map.inputs.push(input);
            map.inputs.len() - 1
        });
        self.writer.operand(index, width)
    }

    /// The `width`-bit element of `operand` that has the `index` given.
    pub fn element(self, operand: usize, width: u32, index: impl Fn(u32) -> u32) -> Term<'w> {
        self.input(width, |lane| LaneInput::at(operand, width * index(lane)))
    }

    /// Each lane's own `width`-bit element of `operand`.
    pub fn own(self, operand: usize, width: u32) -> Term<'w> {
        self.element(operand, width, |lane| lane)
    }

    /// The low `width` bits of `operand`, in every lane.
    pub fn scalar(self, operand: usize, width: u32) -> Term<'w> {
        self.element(operand, width, |_| 0)
    }

    /// A number for each lane.
    pub fn number(self, width: u32, number: impl Fn(u32) -> u64) -> Term<'w> {
        self.input(width, |lane| LaneInput::Number(number(lane)))
    }

    /// Puts `value` where `place` says.
    pub fn result_at(self, value: Term, place: impl Fn(u32) -> Field) {
        let map = &mut *self.map.borrow_mut();
        map.results.push((0..map.count).map(place).collect());
        self.writer.result(value);
    }

    /// Makes `value` each lane's own element of the result `operand`.
    pub fn result(self, operand: usize, value: Term) {
        self.result_at(value, |lane| Field { operand, low: lane * value.width() });
    }
}

/// Puts lanes together into words.
struct Assembler<'a> {
    lane: &'a Definition,
    map: &'a LaneMap,
    /// By operand.
    widths: &'a [u32],
}

/// The bits of one result of one lane that lie in one word.
struct Piece {
    place: OperandWord,
    /// Its lowest bit in the operand.
    start: u32,
    lane: u32,
    node: NodeId,
    /// The bits of `node`.
    low: u32,
    width: u32,
}

impl Assembler<'_> {
    fn words(&self) -> Option<Vec<WordDefinition>> {
        let mut words = Vec::new();
        for pieces in self.pieces().chunk_by(|a, b| a.place == b.place) {
            let place = pieces[0].place;
            self.push(&mut words, Some(place), |writer, inputs| {
                let piece = |piece: &Piece| {
                    self.instantiate(writer, piece.lane, inputs)[piece.node.index()]
                        .slice(piece.low, piece.width)
                };
                let word = Term::join(pieces.iter().map(piece));
                assert_eq!(
                    word.width(),
                    word_width(self.widths[place.operand], place.word),
                    "lanes fill a result"
                );
                writer.result(word);
            })?;
        }
        if let Some(store) = self.lane.store() {
            for lane in 0..self.map.count {
                self.push(&mut words, None, |writer, inputs| {
                    let terms = self.instantiate(writer, lane, inputs);
                    writer.store(terms[store.address.index()], terms[store.value.index()]);
                })?;
            }
        }
        Some(words)
    }

    /// In the order of their places.
    fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (&node, fields) in self.lane.results().iter().zip(&self.map.results) {
            for (lane, &Field { operand, low: first }) in (0..).zip(fields) {
                let (mut start, end) = (first, first + self.lane.node(node).width);
                while start < end {
                    let (word, width) = (start / 64, (end - start).min(64 - start % 64));
                    pieces.push(Piece {
                        place: OperandWord { operand, word },
                        start,
                        lane,
                        node,
                        low: start - first,
                        width,
                    });
                    start += width;
                }
            }
        }
        pieces.sort_by_key(|piece| (piece.place.operand, piece.start));
        // Every lane gives a scalar result the same value.
        pieces.dedup_by_key(|piece| (piece.place.operand, piece.start));
        pieces
    }

    /// Adds the word that `write` defines, unless that reads more words than a definition has operands.
    fn push(
        &self,
        words: &mut Vec<WordDefinition>,
        result: Option<OperandWord>,
        write: impl FnOnce(&Writer, &mut Vec<OperandWord>),
    ) -> Option<()> {
        let mut inputs = Vec::new();
        let definition = Writer::define(|writer| write(writer, &mut inputs));
        if inputs.len() > 256 {
            return None;
        }
        let follows = |(this, last): (&OperandWord, &OperandWord)| {
            let is_wide = self.widths[last.operand] > 64;
            *this == OperandWord { word: last.word + u32::from(is_wide), ..*last }
        };
        let word = match words.last().filter(|last| last.definition.is_same(&definition)) {
            Some(last) => {
                let repeats = result.iter().zip(&last.result).any(follows)
                    && inputs.len() == last.inputs.len()
                    && inputs.iter().zip(&last.inputs).all(follows);
                WordDefinition { definition: Arc::clone(&last.definition), inputs, result, repeats }
            }
            None => WordDefinition { definition: Arc::new(definition), inputs, result, repeats: false },
        };
        words.push(word);
        Some(())
    }

    /// The terms of `lane`, by node. The words that they read are added to `inputs`.
    fn instantiate<'w>(&self, writer: &'w Writer, lane: u32, inputs: &mut Vec<OperandWord>) -> Vec<Term<'w>> {
        let mut terms: Vec<Term> = Vec::with_capacity(self.lane.nodes().len());
        for node in self.lane.nodes() {
            let args: Vec<Term> = node.args().iter().map(|arg| terms[arg.index()]).collect();
            terms.push(match node.op {
                Op::Operand(input) => match self.map.input(input.into(), lane) {
                    LaneInput::Field(field) => self.read(writer, field, node.width, inputs),
                    LaneInput::Number(number) => writer.constant(number, node.width),
                    LaneInput::Undefined => writer.undefined(node.width),
                },
                Op::Undefined => writer.undefined(node.width),
                Op::Select if let Some(condition) = args[0].as_constant() => args[2 - condition as usize],
                op => writer.apply(op, node.width, &args),
            });
        }
        terms
    }

    fn read<'w>(
        &self,
        writer: &'w Writer,
        field: Field,
        width: u32,
        inputs: &mut Vec<OperandWord>,
    ) -> Term<'w> {
        let (Field { operand, low }, end) = (field, field.low + width);
        Term::join((low / 64..word_count(end)).map(|word| {
            let input = OperandWord { operand, word };
            let index = inputs.iter().position(|other| *other == input).unwrap_or_else(|| {
                inputs.push(input);
                inputs.len() - 1
            });
            let (start, stop) = (low.max(64 * word), end.min(64 * word + 64));
            writer.operand(index, word_width(self.widths[operand], word)).slice(start % 64, stop - start)
        }))
    }
}
