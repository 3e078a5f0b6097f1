//! Words and floating-point numbers as terms. A negation stays outside its term, so that rewrites which only move signs
//! about give equal terms and need no solving.

use super::script::{Script, any, format, indexed, word_sort};
use std::rc::Rc;

#[derive(Clone)]
pub struct Word {
    pub width: u32,
    /// A result of floating-point arithmetic has none, since the bits of a NaN are open.
    pub bits: Option<String>,
    /// The number in its low bits, if it comes from an operation on floats. Any bits above that are undefined.
    pub float: Option<Float>,
    pub poison: String,
}

impl Word {
    pub fn new(script: &mut Script, width: u32, bits: &str, poison: &str) -> Self {
        let [bits, poison] = [bits, poison].map(|term| script.define(term, &word_sort(width)));
        Self { width, bits: Some(bits), float: None, poison }
    }

    pub fn is_poison(&self) -> String {
        any(&self.poison, self.width)
    }
}

#[derive(Clone)]
pub struct Float {
    pub width: u32,
    pub is_negated: bool,
    /// The name of the number before that.
    pub base: String,
    /// Whether it is a signalling NaN.
    pub signals: String,
    /// What it was rounded from, if a sum may use that instead. The negation does not apply to it again.
    pub exact: Option<Rc<Exact>>,
}

/// A product, to which something may have been added.
#[derive(Clone)]
pub struct Exact {
    pub factors: [Float; 2],
    pub addend: Option<Float>,
}

impl Float {
    /// A result of arithmetic, which never signals.
    pub fn new(script: &mut Script, width: u32, term: &str) -> Option<Self> {
        let base = script.define(term, &indexed("FloatingPoint", width)?);
        Some(Self { width, is_negated: false, base, signals: "false".into(), exact: None })
    }

    /// The number in the low `width` bits of `word`.
    pub fn of(script: &mut Script, word: &Word, width: u32) -> Option<Self> {
        if let Some(float) = word.float.as_ref().filter(|float| float.width == width) {
            return Some(float.clone());
        }
        let (bits, quiet) = (word.bits.as_ref()?, format(width)?.1 - 2);
        let bits = match word.width.checked_sub(width)? {
            0 => bits.clone(),
            _ => script.define(&format!("((_ extract {} 0) {bits})", width - 1), &word_sort(width)),
        };
        let float = Self::new(script, width, &format!("({} {bits})", indexed("to_fp", width)?))?;
        let signals = format!("(and (fp.isNaN {}) (= ((_ extract {quiet} {quiet}) {bits}) #b0))", float.base);
        Some(Self { signals, ..float })
    }

    pub fn term(&self) -> String {
        if self.is_negated { format!("(fp.neg {})", self.base) } else { self.base.clone() }
    }

    pub fn is(&self, class: &str) -> String {
        format!("(fp.is{class} {})", self.term())
    }

    pub fn negated_if(&self, condition: bool) -> Self {
        if !condition {
            return self.clone();
        }
        let exact = self.exact.as_deref().map(|Exact { factors: [a, b], addend }| {
            let addend = addend.as_ref().map(|addend| addend.negated_if(true));
            Rc::new(Exact { factors: [a.negated_if(true), b.clone()], addend })
        });
        Self { is_negated: !self.is_negated, exact, ..self.clone() }
    }

    /// The result of an odd function, whose term on the base is `term`.
    pub fn odd(&self, script: &mut Script, width: u32, term: &str) -> Option<Self> {
        Some(Self::new(script, width, term)?.negated_if(self.is_negated))
    }
}

/// The least of two numbers, or the greatest. A NaN loses, and -0 is below +0.
pub fn extreme(is_minimum: bool, a: &str, b: &str) -> String {
    let (low, high) = if is_minimum { (a, b) } else { (b, a) };
    let is_below = format!("(or (fp.lt {low} {high}) (and (fp.eq {low} {high}) (fp.isNegative {low})))");
    format!("(ite (or (fp.isNaN {b}) {is_below}) {a} {b})")
}

/// The claim that `new` is `old`, wherever that is no poison. A NaN from arithmetic may be any that signals no more.
pub fn refines(script: &mut Script, old: &Word, new: &Word) -> Option<String> {
    if let (Some(before), Some(after)) = (&old.bits, &new.bits) {
        let (allowed, poison) = (&old.poison, &new.poison);
        return Some(format!("(= (bvor {allowed} {poison} (bvxor {before} {after})) {allowed})"));
    }
    let width = old.float.as_ref().map_or(old.width, |float| float.width);
    let (before, after) = (Float::of(script, old, width)?, Float::of(script, new, width)?);
    let is_same = format!("(= {} {}) (=> {} {})", before.term(), after.term(), after.signals, before.signals);
    Some(format!("(or {} (and (not {}) {is_same}))", old.is_poison(), new.is_poison()))
}
