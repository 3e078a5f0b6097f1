//! The world that a run meets: a seed, and values chosen by name.

use std::collections::BTreeMap;
use std::fmt;

/// A text that means the same in every function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    text: Box<str>,
    pub(super) key: u64,
}

impl Name {
    pub(super) fn new(text: &str) -> Self {
        Self { text: text.into(), key: text.bytes().map(u64::from).fold(0, mix) }
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// One value that a run takes from outside. It prints as the name that [`Inputs::set`] takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Draw<'p> {
    /// The address of a symbol or stack object, spelled as in MIR.
    Address(&'p Name),
    /// `byte.GENERATION.ADDRESS`: a byte that the function has not stored.
    Byte {
        /// How many effects have overwritten memory.
        generation: u32,
        /// Where.
        address: u64,
    },
    /// `result.EFFECT.INDEX`: a register that an effect writes.
    Result {
        /// How many effects came before it.
        effect: u32,
        /// The position among its outputs.
        index: u32,
    },
    /// `choice.COUNT`: whether an opaque branch is taken, given how many were decided before it.
    Choice(u32),
}

impl fmt::Display for Draw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(name) => f.write_str(name.text()),
            Self::Byte { generation, address } => write!(f, "byte.{generation}.{address:#x}"),
            Self::Result { effect, index } => write!(f, "result.{effect}.{index}"),
            Self::Choice(count) => write!(f, "choice.{count}"),
        }
    }
}

/// All that a run takes from outside. What is not set comes from the seed, and leans to edge cases.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    seed: u64,
    chosen: BTreeMap<String, u64>,
}

impl Inputs {
    /// The inputs that `seed` gives. Arguments are extended as their `zeroext` and `signext` promise.
    pub fn new(seed: u64) -> Self {
        Self { seed, chosen: BTreeMap::new() }
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Chooses the first value of a physical register, named without its `$`, or the value of a [`Draw`].
    /// The upper words of a wide register have [names](super::Place::named) of their own.
    pub fn set(&mut self, name: impl ToString, value: u64) {
        self.chosen.insert(name.to_string(), value);
    }

    /// What has been set, in the order of the names.
    pub fn chosen(&self) -> impl Iterator<Item = (&str, u64)> {
        self.chosen.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// The value that a run takes for `draw`.
    pub fn draw(&self, draw: Draw) -> u64 {
        if !self.chosen.is_empty()
            && let Some(&value) = self.chosen.get(&draw.to_string())
        {
            return value;
        }
        match draw {
            Draw::Address(name) => {
                let random = self.random([1, name.key, 0]);
                let is_null = !name.text().starts_with('%') && random >> 61 == 0;
                if is_null { 0 } else { random }
            }
            Draw::Byte { generation, address } => {
                self.edgy([2, generation.into(), address / 8]) >> (address % 8 * 8) & 0xff
            }
            Draw::Result { effect, index } => self.edgy([3, effect.into(), index.into()]),
            Draw::Choice(count) => self.random([4, count.into(), 0]) & 1,
        }
    }

    /// The value of a word of physical registers that nothing has written since the last of `calls`.
    pub(super) fn register_word(&self, calls: u32, word: u16) -> u64 {
        self.edgy([5, calls.into(), word.into()])
    }

    /// The value chosen for the undefined value that has `count` before it.
    pub(super) fn undefined(&self, count: u32) -> u64 {
        self.random([6, count.into(), 0])
    }

    /// A result of an opaque instruction with no effect, from the digest of all that it reads.
    pub(super) fn opaque(&self, digest: u64, index: usize) -> u64 {
        self.edgy([7, digest, index as u64])
    }

    fn random(&self, key: [u64; 3]) -> u64 {
        key.into_iter().fold(mix(0, self.seed), mix)
    }

    fn edgy(&self, key: [u64; 3]) -> u64 {
        let random = self.random(key);
        u64::from(edgy_half(random)) << 32 | u64::from(edgy_half(mix(random, 1)))
    }
}

/// Half are uniform. The others are those on which compares, carries and extensions turn.
fn edgy_half(random: u64) -> u32 {
    let (number, position) = (random as u32, (random >> 32) as u32 % 32);
    match random >> 60 {
        0 | 1 => 0,
        2 => u32::MAX,
        3 => number % 8,
        4 => number as i8 as u32,
        5 => number >> position,
        6 => (1u32 << position).wrapping_sub(number & 1),
        7 => (1u32 << (position | 7)).wrapping_sub(number & 1),
        _ => number,
    }
}

/// A digest of `state` and `word`, in which every bit depends on all of theirs.
pub(super) fn mix(state: u64, word: u64) -> u64 {
    let fold = |value: u64| {
        let product = u128::from(value) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    fold(fold(state ^ 0x243f_6a88_85a3_08d3).wrapping_add(word))
}
