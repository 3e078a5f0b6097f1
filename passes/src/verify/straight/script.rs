//! The declarations of a question. Equal terms get one name, so that what both versions share is never solved.

use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Write as _;

#[derive(Default)]
pub struct Script {
    text: String,
    /// By what they stand for, and their sort.
    names: FxHashMap<(String, String), String>,
    /// The names of numbers that are never denormal.
    flushed: FxHashSet<String>,
}

impl Script {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// An unknown, which is the same one for the same `key`.
    pub fn declare(&mut self, key: &str, sort: &str) -> String {
        self.named(format!("?{key}"), sort, |name| format!("(declare-const {name} {sort})"))
    }

    /// A name for `term`.
    pub fn define(&mut self, term: &str, sort: &str) -> String {
        if !term.starts_with('(') {
            return term.to_owned();
        }
        self.named(term.to_owned(), sort, |name| format!("(define-fun {name} () {sort} {term})"))
    }

    /// A name for the float `number`, with a zero of its sign in the place of a denormal.
    pub fn flush(&mut self, number: &str, width: u32) -> Option<String> {
        if self.flushed.contains(number) {
            return Some(number.to_owned());
        }
        let zero = format!(
            "(ite (fp.isNegative {number}) {} {})",
            indexed("-zero", width)?,
            indexed("+zero", width)?
        );
        let term = format!("(ite (fp.isSubnormal {number}) {zero} {number})");
        let name = self.define(&term, &indexed("FloatingPoint", width)?);
        self.flushed.insert(name.clone());
        Some(name)
    }

    fn named(&mut self, key: String, sort: &str, command: impl Fn(&str) -> String) -> String {
        let (count, text) = (self.names.len(), &mut self.text);
        let introduce = || {
            let name = format!("t{count:06}");
            let _ = writeln!(text, "{}", command(&name));
            name
        };
        self.names.entry((key, sort.to_owned())).or_insert_with(introduce).clone()
    }
}

pub fn word_sort(width: u32) -> String {
    format!("(_ BitVec {width})")
}

pub fn zeros(width: u32) -> String {
    format!("(_ bv0 {width})")
}

/// Whether any of the `width` bits of `mask` is set.
pub fn any(mask: &str, width: u32) -> String {
    format!("(distinct {mask} {})", zeros(width))
}

/// `width` bits that are all set if `condition` holds, and else clear.
pub fn spread(condition: &str, width: u32) -> String {
    format!("(ite {condition} (bvnot {0}) {0})", zeros(width))
}

/// The bits of the exponent and of the significand.
pub fn format(width: u32) -> Option<(u32, u32)> {
    [(5, 11), (8, 24), (11, 53)].into_iter().find(|(exponent, digits)| exponent + digits == width)
}

/// `name`, such as `to_fp` or `NaN`, for the format of `width` bits.
pub fn indexed(name: &str, width: u32) -> Option<String> {
    format(width).map(|(exponent, digits)| format!("(_ {name} {exponent} {digits})"))
}
