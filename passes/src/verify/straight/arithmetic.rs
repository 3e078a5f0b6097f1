//! What the generic floating-point opcodes compute, by IEEE 754 and their flags.

use super::script::{Script, format, indexed, spread, word_sort};
use super::values::{Exact, Float, Word, extreme};
use bittracker::mir::{Denormals, Function, Inst};
use bittracker::target::generic::*;
use bittracker::target::{MiFlags, Opcode, Role};
use std::rc::Rc;

/// How a version uses the freedom that its flags give it.
#[derive(Default)]
pub struct Choices {
    /// Instructions with `nsz`, and when a zero from each has the other sign.
    pub flips: Vec<(Inst, String)>,
    pub fusion: Option<Fusion>,
}

/// Each sum with `contract` takes a product with `contract` unrounded.
#[derive(Clone, Copy)]
pub struct Fusion {
    /// Which it takes if it has two.
    side: usize,
    /// Whether a sum with `reassoc` moves inside a multiply-add with `reassoc`.
    regroups: bool,
    /// Whether the product is rounded after all, as `G_FMAD` does it.
    rounds: bool,
}

impl Fusion {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { side: bits & 1, regroups: bits & 2 != 0, rounds: bits & 4 != 0 })
    }
}

const TO_INTEGRAL: [(Opcode, &str); 7] = [
    (G_INTRINSIC_TRUNC, "RTZ"),
    (G_INTRINSIC_ROUND, "RNA"),
    (G_INTRINSIC_ROUNDEVEN, "RNE"),
    (G_FRINT, "RNE"),
    (G_FNEARBYINT, "RNE"),
    (G_FCEIL, "RTP"),
    (G_FFLOOR, "RTN"),
];

/// One instruction of a run.
pub struct Arithmetic<'a> {
    pub(super) function: &'a Function,
    pub(super) inst: Inst,
    pub(super) script: &'a mut Script,
    choices: &'a Choices,
}

impl<'a> Arithmetic<'a> {
    pub fn new(function: &'a Function, inst: Inst, script: &'a mut Script, choices: &'a Choices) -> Self {
        Self { function, inst, script, choices }
    }

    fn has(&self, flags: MiFlags) -> bool {
        self.function.mi_flags(self.inst).intersects(flags)
    }

    /// Whether its flags say more of a float than its definition does.
    pub fn has_flags(&self) -> bool {
        self.has(MiFlags::NSZ | MiFlags::NNAN | MiFlags::NINF)
    }

    pub fn is_compare(&self) -> bool {
        self.function.opcode(self.inst) == G_FCMP
    }

    /// The result, of `width` bits, of an instruction that passes a float on with at most another sign.
    pub fn moved(&mut self, inputs: &[Word], width: u32) -> Option<Word> {
        let is_copy = self.function.role(self.inst) == Role::Copy;
        let float = match (self.function.opcode(self.inst), inputs) {
            (opcode, [a]) if is_copy || matches!(opcode, G_ANYEXT | G_TRUNC | G_BITCAST) => {
                let own = || Float::of(self.script, a, a.width).filter(|_| opcode == G_ANYEXT);
                a.float.clone().or_else(own).filter(|float| float.width <= width)?
            }
            (G_FNEG, [a]) => Float::of(self.script, a, width)?.negated_if(true),
            (G_XOR, [a, b]) if a.float.is_some() && self.is_sign_bit(b) => {
                Float::of(self.script, a, width)?.negated_if(true)
            }
            (G_FABS, [a]) => {
                let a = Float::of(self.script, a, width)?;
                Float {
                    signals: a.signals,
                    ..Float::new(self.script, width, &format!("(fp.abs {})", a.base))?
                }
            }
            (G_SELECT, [condition, a, b]) => {
                let either =
                    |a: &str, b: &str| Some(format!("(ite (= {} #b1) {a} {b})", condition.bits.as_ref()?));
                let poison =
                    format!("(or {} {})", condition.is_poison(), either(&a.is_poison(), &b.is_poison())?);
                let (a, b) = (Float::of(self.script, a, width)?, Float::of(self.script, b, width)?);
                let chosen = Float::new(self.script, width, &either(&a.term(), &b.term())?)?;
                let chosen = Float { signals: either(&a.signals, &b.signals)?, ..chosen };
                return self.finished(chosen, width, vec![poison], &[]);
            }
            _ => return None,
        };
        self.finished(float, width, inputs.iter().map(Word::is_poison).collect(), &[])
    }

    fn is_sign_bit(&mut self, word: &Word) -> bool {
        let sign = format!("(_ bv{} {})", 1u64 << (word.width - 1), word.width);
        word.bits == Some(self.script.define(&sign, &word_sort(word.width)))
    }

    pub fn compare(&mut self, inputs: &[Word]) -> Option<Word> {
        let predicate = Predicate::from_number(self.function.operands(self.inst).get(1)?.imm()?)?;
        let numbers = self.numbers(inputs)?;
        let [a, b] = &numbers[..] else { return None };
        let relation = |name| format!("(fp.{name} {} {})", a.term(), b.term());
        let outcomes = [
            (Predicate::LESS, relation("lt")),
            (Predicate::EQUAL, relation("eq")),
            (Predicate::GREATER, relation("gt")),
            (Predicate::UNORDERED, format!("(or {} {})", a.is("NaN"), b.is("NaN"))),
        ];
        let holds: Vec<_> =
            outcomes.into_iter().filter(|it| predicate.intersects(it.0)).map(|it| it.1).collect();
        let width = self.result_width().filter(|&width| width == 1)?;
        let poison = self.poison(inputs.iter().map(Word::is_poison).collect(), &numbers, width);
        Some(Word::new(
            self.script,
            width,
            &spread(&format!("(or false {})", holds.join(" ")), width),
            &poison,
        ))
    }

    fn result_width(&self) -> Option<u32> {
        Some(self.function.width(self.function.results(self.inst).next()?))
    }

    /// The result of an instruction that has no definition.
    pub fn rounded(&mut self, inputs: &[Word]) -> Option<Word> {
        let (width, opcode) = (self.result_width()?, self.function.opcode(self.inst));
        let mode = self.function.attributes().floats;
        if mode.is_strict || mode.ignores_signalling {
            return None;
        }
        let poisons: Vec<_> = inputs.iter().map(Word::is_poison).collect();
        if let (G_FPTOSI | G_FPTOUI, [a]) = (opcode, inputs) {
            return self.truncated(a, width, opcode == G_FPTOSI);
        }
        let (result, numbers) = match self.of_integer(inputs, width) {
            Some(found) => found,
            None => {
                let numbers = self.numbers(inputs)?;
                (self.of_numbers(&numbers, width).or_else(|| self.on_amdgpu(&numbers, width))?, numbers)
            }
        };
        let result = self.flushed(&result)?;
        self.finished(result, width, poisons, &numbers)
    }

    /// A number that does not fit gives poison.
    fn truncated(&mut self, input: &Word, width: u32, is_signed: bool) -> Option<Word> {
        let number = Float::of(self.script, input, input.width)?;
        let whole = format!("(fp.roundToIntegral RTZ {})", number.term());
        let (to, from) = if is_signed { ("sbv", "to_fp") } else { ("ubv", "to_fp_unsigned") };
        let limit = |bits: &str| Some(format!("({} RTZ {bits})", indexed(from, input.width)?));
        let most = u64::MAX >> (64 - width) >> u32::from(is_signed);
        let least = if is_signed { most + 1 } else { 0 };
        let [least, most] = [least, most].map(|it| limit(&format!("(_ bv{it} {width})")));
        let poison = format!("(or {} (not (fp.leq {} {whole} {})))", input.is_poison(), least?, most?);
        let bits = format!("((_ fp.to_{to} {width}) RTZ {})", number.term());
        Some(Word::new(self.script, width, &bits, &spread(&poison, width)))
    }

    /// The result of an instruction that reads an integer, and its other inputs.
    fn of_integer(&mut self, inputs: &[Word], width: u32) -> Option<(Float, Vec<Float>)> {
        let (term, numbers) = match (self.function.opcode(self.inst), inputs) {
            (G_SITOFP, [a]) => (format!("({} RNE {})", indexed("to_fp", width)?, a.bits.as_ref()?), vec![]),
            (G_UITOFP, [a]) => {
                (format!("({} RNE {})", indexed("to_fp_unsigned", width)?, a.bits.as_ref()?), vec![])
            }
            (G_FLDEXP, [_, exponent]) => {
                let numbers = self.numbers(&inputs[..1])?;
                (scaled(&numbers[0], exponent)?, numbers)
            }
            (_, [a]) => (self.byte_on_amdgpu(a, width)?, vec![]),
            _ => return None,
        };
        Some((Float::new(self.script, width, &term)?, numbers))
    }

    /// The inputs, as arithmetic reads them.
    fn numbers(&mut self, inputs: &[Word]) -> Option<Vec<Float>> {
        let read =
            |word: &Word| Float::of(self.script, word, word.width).and_then(|float| self.flushed(&float));
        inputs.iter().map(read).collect()
    }

    fn flushed(&mut self, number: &Float) -> Option<Float> {
        match self.function.attributes().floats.denormals(number.width) {
            Denormals::Kept => Some(number.clone()),
            Denormals::Flushed => {
                let base = self.script.flush(&number.base, number.width)?;
                Some(Float { base, ..number.clone() })
            }
            _ => None,
        }
    }

    fn of_numbers(&mut self, numbers: &[Float], width: u32) -> Option<Float> {
        let opcode = self.function.opcode(self.inst);
        let term = match (opcode, numbers) {
            (G_FADD | G_FSUB, [a, b]) => return self.contracted([a.clone(), b.negated_if(opcode == G_FSUB)]),
            (G_FMUL, [a, b]) => {
                let exact = Exact { factors: [a.clone(), b.clone()], addend: None };
                let exact = self.has(MiFlags::CONTRACT).then(|| Rc::new(exact));
                return Some(Float { exact, ..self.product([a, b])? });
            }
            (G_FMA | G_FMAD, [a, b, c]) => return self.multiply_add([a, b], c, opcode == G_FMAD),
            (G_FDIV, [a, b]) => {
                let quotient = a.odd(self.script, width, &format!("(fp.div RNE {} {})", a.base, b.base))?;
                return Some(quotient.negated_if(b.is_negated));
            }
            (G_FPEXT | G_FPTRUNC, [a]) => return self.converted(a, width),
            (G_FCANONICALIZE, [a]) => return a.odd(self.script, width, &a.base),
            (G_FSQRT, [a]) => format!("(fp.sqrt RNE {})", a.term()),
            (_, [a]) => {
                let (_, mode) = TO_INTEGRAL.iter().find(|it| it.0 == opcode)?;
                format!("(fp.roundToIntegral {mode} {})", a.term())
            }
            (_, [a, b]) => return self.extreme(opcode, a, b),
            _ => return None,
        };
        Float::new(self.script, width, &term)
    }

    fn extreme(&mut self, opcode: Opcode, a: &Float, b: &Float) -> Option<Float> {
        let signals = format!("(or {} {})", a.signals, b.signals);
        let is_nan = match opcode {
            G_FMINIMUM | G_FMAXIMUM => format!("(or {} {})", a.is("NaN"), b.is("NaN")),
            G_FMINIMUMNUM | G_FMAXIMUMNUM => "false".into(),
            G_FMINNUM | G_FMAXNUM | G_FMINNUM_IEEE | G_FMAXNUM_IEEE => signals.clone(),
            _ => return None,
        };
        let is_minimum = matches!(opcode, G_FMINIMUM | G_FMINIMUMNUM | G_FMINNUM | G_FMINNUM_IEEE);
        let term = format!(
            "(ite {is_nan} {} {})",
            indexed("NaN", a.width)?,
            extreme(is_minimum, &a.term(), &b.term())
        );
        let result = Float::new(self.script, a.width, &term)?;
        // These two need not make a NaN quiet.
        Some(if matches!(opcode, G_FMINNUM | G_FMAXNUM) { Float { signals, ..result } } else { result })
    }

    /// A widened product may be fused as the product of the widened factors.
    fn converted(&mut self, number: &Float, width: u32) -> Option<Float> {
        let result =
            number.odd(self.script, width, &format!("({} RNE {})", indexed("to_fp", width)?, number.base))?;
        let Some(Exact { factors: [a, b], addend }) =
            number.exact.as_deref().filter(|_| width > number.width)
        else {
            return Some(result);
        };
        let mut widened = |part: &Float| self.converted(part, width).and_then(|wide| self.flushed(&wide));
        let factors = [widened(a)?, widened(b)?];
        let addend = match addend {
            Some(addend) => Some(widened(addend)?),
            None => None,
        };
        Some(Float { exact: Some(Rc::new(Exact { factors, addend })), ..result })
    }

    fn product(&mut self, [a, b]: [&Float; 2]) -> Option<Float> {
        let term = format!("(fp.mul RNE {} {})", (&a.base).min(&b.base), (&a.base).max(&b.base));
        Some(a.odd(self.script, a.width, &term)?.negated_if(b.is_negated))
    }

    fn sum(&mut self, a: &Float, b: &Float) -> Option<Float> {
        let (a, b) = if a.base <= b.base { (a, b) } else { (b, a) };
        Float::new(self.script, a.width, &format!("(fp.add RNE {} {})", a.term(), b.term()))
    }

    fn multiply_add(&mut self, [a, b]: [&Float; 2], addend: &Float, rounds: bool) -> Option<Float> {
        let result = if rounds {
            let product = self.product([a, b]).and_then(|product| self.flushed(&product))?;
            self.sum(&product, addend)?
        } else {
            let (first, second) = if a.base <= b.base { (a, b) } else { (b, a) };
            let factors = format!("{} {}", first.negated_if(second.is_negated).term(), second.base);
            Float::new(self.script, a.width, &format!("(fp.fma RNE {factors} {})", addend.term()))?
        };
        let exact = Exact { factors: [a.clone(), b.clone()], addend: Some(addend.clone()) };
        Some(Float { exact: self.has(MiFlags::REASSOC).then(|| Rc::new(exact)), ..result })
    }

    /// A sum, fused as the choices say.
    fn contracted(&mut self, mut terms: [Float; 2]) -> Option<Float> {
        let Some(fusion) = self.choices.fusion.filter(|_| self.has(MiFlags::CONTRACT)) else {
            return self.sum(&terms[0], &terms[1]);
        };
        let regroups = fusion.regroups && self.has(MiFlags::REASSOC);
        let can_fuse =
            |term: &Float| term.exact.as_ref().is_some_and(|exact| regroups || exact.addend.is_none());
        terms.swap(0, fusion.side);
        terms.sort_by_key(|term| !can_fuse(term));
        let [first, second] = terms;
        let Some(Exact { factors: [a, b], addend }) = first.exact.as_deref().filter(|_| can_fuse(&first))
        else {
            return self.sum(&first, &second);
        };
        let addend = match addend {
            Some(inner) => self.contracted([inner.clone(), second]).and_then(|sum| self.flushed(&sum))?,
            None => second,
        };
        self.multiply_add([a, b], &addend, fusion.rounds)
    }

    /// The mask for a result that is poison if one of `causes` holds, or if the flags rule out one of `numbers`.
    fn poison(&mut self, mut causes: Vec<String>, numbers: &[Float], width: u32) -> String {
        for (flag, class) in [(MiFlags::NNAN, "NaN"), (MiFlags::NINF, "Infinite")] {
            causes.extend(numbers.iter().filter(|_| self.has(flag)).map(|number| number.is(class)));
        }
        self.script.define(&spread(&format!("(or false {})", causes.join(" ")), width), &word_sort(width))
    }

    fn finished(
        &mut self,
        mut result: Float,
        width: u32,
        causes: Vec<String>,
        inputs: &[Float],
    ) -> Option<Word> {
        let poison = self.poison(causes, &[inputs, std::slice::from_ref(&result)].concat(), width);
        if let Some((_, flips)) = self.choices.flips.iter().find(|it| it.0 == self.inst) {
            let term = format!("(ite (and {flips} (fp.isZero {0})) (fp.neg {0}) {0})", result.base);
            result.base = Float::new(self.script, result.width, &term)?.base;
        }
        Some(Word { width, bits: None, float: Some(result), poison })
    }
}

/// `number` times two to the `exponent`. That is exact in a format with a far wider range, and past the clamp nothing
/// changes.
fn scaled(number: &Float, exponent: &Word) -> Option<String> {
    let (size, digits) = format(number.width).map(|(size, digits)| (size + 4, digits))?;
    let wide = format!("((_ sign_extend {}) {})", 64 - exponent.width, exponent.bits.as_ref()?);
    let limit = format!("(_ bv{} 64)", 1 << (size - 3));
    let raised = format!("(ite (bvslt {wide} (bvneg {limit})) (bvneg {limit}) {wide})");
    let clamped = format!("(ite (bvsgt {wide} {limit}) {limit} {raised})");
    let field = format!("((_ extract {} 0) (bvadd {clamped} (_ bv{} 64)))", size - 1, (1 << (size - 1)) - 1);
    let power = format!("(fp #b0 {field} (_ bv0 {}))", digits - 1);
    let exact = format!("(fp.mul RNE ((_ to_fp {size} {digits}) RNE {}) {power})", number.term());
    Some(format!("({} RNE {exact})", indexed("to_fp", number.width)?))
}
