//! The notation of patterns. `(OPCODE OPERAND...)` is an instruction, and a pattern is one or more of them.
//!
//! | Word | Meaning |
//! |---|---|
//! | `add`, `shl\|lshr` | `G_ADD`; one of these opcodes, and the same wherever they are spelled alike |
//! | `x`, `_` | A register: the same for each letter, and any for `_` |
//! | `2^K-1`, `#K` | A constant, which is a sum of the terms below, and the same as an immediate |
//! | `C` `D`, `M`, `K` `J`, `S` | Any numbers, a mask, bit positions with `K <= J`, and a small offset |
//! | `w`, `I` | The width of a lane of the pattern's type, and the index of the lane that is being built |
//! | `WORD.DETAIL` | A predicate, a type in memory, a piece of an unmerge or a kind of float |
//! | `WORD:TYPE` | Its type, where that is not the one that its place implies |
//! | `WORD=a` | A name for the result |
//!
//! The pattern's type is `T`. Beside it are a narrower `N`, a wider `W`, the half `H`, its lane `L`, a scalar
//! `S` of its size, a condition `B`, a pointer `P`, four halfwords `V`, and scalars by their width.

#[derive(Clone)]
pub struct Node {
    pub word: &'static str,
    pub detail: Option<&'static str>,
    pub ty: Option<&'static str>,
    pub name: Option<&'static str>,
    /// `None` for a register or a number.
    pub operands: Option<Vec<Node>>,
}

/// Reads nodes up to the end of `text`, or past the parenthesis that closes them.
pub fn parse(text: &mut &'static str) -> Vec<Node> {
    let mut nodes = Vec::new();
    loop {
        *text = text.trim_start();
        if text.is_empty() || take(text, ')') {
            return nodes;
        }
        let is_instruction = take(text, '(');
        let (mut word, rest) = text.split_at(text.find([' ', ')']).unwrap_or(text.len()));
        *text = rest;
        let [name, ty, detail] = ['=', ':', '.'].map(|mark| {
            let (before, after) = word.split_once(mark)?;
            word = before;
            Some(after)
        });
        nodes.push(Node { word, detail, ty, name, operands: is_instruction.then(|| parse(text)) });
    }
}

fn take(text: &mut &'static str, mark: char) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

/// The value of a constant, given that of each letter.
pub fn evaluate(sum: &str, letter: &impl Fn(&str) -> i64) -> i64 {
    match sum.rfind(['+', '-']).map(|at| (&sum[..at], &sum[at..=at], &sum[at + 1..])) {
        Some((rest, "+", term)) => evaluate(rest, letter).wrapping_add(evaluate(term, letter)),
        Some((rest, _, term)) => evaluate(rest, letter).wrapping_sub(evaluate(term, letter)),
        None if sum.is_empty() => 0,
        None => match sum.strip_prefix("2^") {
            Some(power) => 1i64.unbounded_shl(evaluate(power, letter) as u32),
            None => sum.parse().unwrap_or_else(|_| letter(sum)),
        },
    }
}
