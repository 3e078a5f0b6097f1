//! Instructions with a register of more than 64 bits, as one lane and a lane map. A scalar that is too wide for a lane
//! is cut into chunks.

use super::super::*;
use super::{Form, Key, Scope, is_index};
use crate::semantics::{Field, LaneInput, Lanes, Term, VectorDefinition, word_count, word_width};
use crate::target::{MiFlags, Opcode, Type};

/// Those in which each bit of the result depends on the same bit of the inputs.
const BITWISE: [Opcode; 6] = [G_AND, G_OR, G_XOR, G_SELECT, G_FREEZE, G_CONSTANT_FOLD_BARRIER];

pub(super) fn define(key: &Key) -> Option<VectorDefinition> {
    let widths: Vec<u32> = key.shapes.iter().map(|shape| shape.ty().map_or(64, Type::bits)).collect();
    let wide = Wide { key, widths: &widths, ty: key.ty(0)? };
    let is_scalar = !wide.ty.is_vector();
    match key.opcode {
        G_LOAD | G_STORE => wide.access(),
        G_EXTRACT_VECTOR_ELT => wide.extract_lane(),
        G_INSERT_VECTOR_ELT => wide.insert_lane(),
        G_CONSTANT => wide.sign_extend(),
        G_SEXT if is_scalar => wide.sign_extend(),
        G_SHL | G_LSHR | G_ASHR if is_scalar => wide.shift(),
        _ => wide.moves().or_else(|| wide.lane_by_lane()),
    }
}

/// The widest chunk of at most 64 bits that divides each of `sizes`.
fn chunk(sizes: &[u32]) -> u32 {
    (1..=64).rev().find(|&bits| sizes.iter().all(|size| size.is_multiple_of(bits))).unwrap_or(1)
}

/// The width of the lanes in which a `ty` is written. Poison fills a whole one.
fn lane_bits(ty: Type) -> u32 {
    if ty.lane_bits() <= 64 { ty.lane_bits() } else { chunk(&[ty.lane_bits(), 64]) }
}

/// How many zeros stand above the highest one of `words`, which come from the lowest up.
fn leading_zeros<'w>(words: impl Iterator<Item = Term<'w>>) -> Term<'w> {
    let counts = words.map(Term::leading_zeros);
    counts.reduce(|below, own| own.eq(own.number(64)).select(own + below, own)).expect("there is a word")
}

#[derive(Clone, Copy)]
struct Wide<'k> {
    key: &'k Key,
    /// By operand.
    widths: &'k [u32],
    /// That of the first operand.
    ty: Type,
}

impl Wide<'_> {
    fn moves(self) -> Option<VectorDefinition> {
        let Self { key, widths, ty } = self;
        let (last, is_scalar) = (widths.len() - 1, !ty.is_vector());
        let offset = |position| u32::try_from(key.number(position)?).ok();
        match key.opcode {
            G_BITCAST | G_UNMERGE_VALUES => self.moved(&[], |bit| LaneInput::at(last, bit)),
            G_TRUNC | G_ZEXT | G_ANYEXT | G_PTRTOINT | G_INTTOPTR if is_scalar => {
                let above = if key.opcode == G_ANYEXT { LaneInput::Undefined } else { LaneInput::Number(0) };
                self.moved(&[widths[1]], |bit| if bit < widths[1] { LaneInput::at(1, bit) } else { above })
            }
            G_MERGE_VALUES | G_CONCAT_VECTORS | G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC => {
                let size = ty.bits() / last as u32;
                self.moved(&[size], |bit| LaneInput::at(1 + (bit / size) as usize, bit % size))
            }
            G_EXTRACT => {
                let low = offset(2)
                    .filter(|&low| low <= widths[1].saturating_sub(ty.bits()) && ty.bits() <= widths[1])?;
                self.moved(&[], |bit| LaneInput::at(1, low + bit))
            }
            G_INSERT => {
                let low = offset(3)
                    .filter(|&low| low <= ty.bits().saturating_sub(widths[2]) && widths[2] <= ty.bits())?;
                self.moved(&[low, widths[2]], |bit| match bit.checked_sub(low) {
                    Some(within) if within < widths[2] => LaneInput::at(2, within),
                    _ => LaneInput::at(1, bit),
                })
            }
            G_SHUFFLE_VECTOR => {
                let (size, count) = (ty.lane_bits(), key.ty(1)?.lanes());
                self.moved(&[], |bit| match offset(3 + (bit / size) as usize) {
                    Some(index) => {
                        LaneInput::at(1 + (index / count) as usize, index % count * size + bit % size)
                    }
                    None => LaneInput::Undefined,
                })
            }
            _ => None,
        }
    }

    /// The results, side by side, have at each `bit` what `source` gives. It may jump only between lanes and at
    /// multiples of each of `seams`.
    fn moved(self, seams: &[u32], source: impl Fn(u32) -> LaneInput) -> Option<VectorDefinition> {
        let results = self.key.shapes.iter().filter(|shape| matches!(shape, Shape::Result(_))).count() as u32;
        let (size, width) = (self.ty.bits(), lane_bits(self.ty));
        let unit = chunk(&[seams, &[width]].concat());
        VectorDefinition::define(self.widths, results * size / width, |lanes| {
            let part = |low| lanes.input(unit, |lane| source(lane * width + low));
            let value = Term::join((0..width).step_by(unit as usize).map(part)).as_one_lane();
            lanes.result_at(value, |lane| Field {
                operand: (lane * width / size) as usize,
                low: lane * width % size,
            });
            Some(())
        })
    }

    fn sign_extend(self) -> Option<VectorDefinition> {
        let (from, size) = (self.widths[1], self.ty.bits());
        let width = chunk(&[from, size, 64]);
        VectorDefinition::define(self.widths, size / width, |lanes| {
            let own = lanes.element(1, width, |lane| lane.min(from / width - 1));
            let is_above = lanes.number(1, |lane| (lane >= from / width).into());
            lanes.result(0, is_above.select(own.sign().sext(width), own));
            Some(())
        })
    }

    fn lane_by_lane(self) -> Option<VectorDefinition> {
        let mut key = self.key.clone();
        let chooses_lanes = key.opcode == G_SELECT && (key.ty(1)?.is_vector() || self.widths[1] > 64);
        if BITWISE.contains(&key.opcode) && self.ty.lane_bits() > 64 && !chooses_lanes {
            let chunks = Type::scalar(lane_bits(self.ty)).with_lanes(self.ty.bits() / lane_bits(self.ty));
            for shape in &mut key.shapes {
                if let Shape::Result(ty) | Shape::Input(ty) = shape
                    && *ty == self.ty
                {
                    *ty = chunks;
                }
            }
        }
        let count = key.ty(0)?.lanes();
        let fits = |ty: Type| ty.lane_bits() <= 64 && (ty.lanes() == count || !ty.is_vector());
        if !key.shapes.iter().filter_map(|shape| shape.ty()).all(fits) {
            return None;
        }
        VectorDefinition::define(self.widths, count, |lanes| {
            let results =
                Form { writer: lanes.writer, key: &key, scope: Scope::EachLane(lanes) }.lane_results()?;
            results
                .into_iter()
                .enumerate()
                .for_each(|(position, value)| lanes.result(position, value.as_one_lane()));
            Some(())
        })
    }

    fn access(self) -> Option<VectorDefinition> {
        let (size, pointer_bits) = (self.ty.bits(), self.widths[1]);
        if self.key.memory?.bits() != size || !size.is_multiple_of(8) || pointer_bits > 64 {
            return None;
        }
        let width = chunk(&[size, 64]);
        VectorDefinition::define(self.widths, size / width, |lanes| {
            let offset = lanes.number(pointer_bits, |lane| (lane * width / 8).into());
            let address = lanes.scalar(1, pointer_bits) + offset;
            match self.key.opcode {
                G_STORE => lanes.writer.store(address, lanes.own(0, width)),
                _ => {
                    let parts = address.load(width).lanes(chunk(&[lane_bits(self.ty), width]));
                    lanes.result(0, Term::join(parts.map(Term::as_one_lane)));
                }
            }
            Some(())
        })
    }

    /// The operand at `position` as a word, and one bit: whether it is `limit` or more.
    fn amount(self, lanes: Lanes<'_>, position: usize, limit: u32) -> [Term<'_>; 2] {
        let width = self.widths[position];
        let word = |index| {
            let bits = word_width(width, index);
            lanes.input(bits, |_| LaneInput::at(position, 64 * index)).zext(64)
        };
        let low = word(0);
        let reaches = !low.ult(low.number(limit.into()));
        [low, (1..word_count(width)).fold(reaches, |any, index| any | !word(index).is_zero())]
    }

    fn extract_lane(self) -> Option<VectorDefinition> {
        let (vector, width) = (self.key.ty(1)?, self.ty.bits());
        if vector.lane_bits() != width || width > 64 || vector.lanes() > 128 {
            return None;
        }
        VectorDefinition::define(self.widths, 1, |lanes| {
            let [index, is_past] = self.amount(lanes, 2, vector.lanes());
            let lane = |at: u32| lanes.element(1, width, |_| at);
            let chosen = (1..vector.lanes())
                .fold(lane(0), |rest, at| is_index(index, at.into()).select(lane(at), rest));
            lanes.result(0, chosen.poison_if(is_past));
            Some(())
        })
    }

    fn insert_lane(self) -> Option<VectorDefinition> {
        let width = self.ty.lane_bits();
        if self.widths[2] != width || width > 64 {
            return None;
        }
        VectorDefinition::define(self.widths, self.ty.lanes(), |lanes| {
            let [index, is_past] = self.amount(lanes, 3, self.ty.lanes());
            let is_chosen = index.eq(lanes.number(64, u64::from));
            lanes.result(0, is_chosen.select(lanes.scalar(2, width), lanes.own(1, width)).poison_if(is_past));
            Some(())
        })
    }

    /// Each word of the result comes from two neighbouring words of the input, which the amount's upper bits choose.
    fn shift(self) -> Option<VectorDefinition> {
        let (size, opcode) = (self.ty.bits(), self.key.opcode);
        if !size.is_multiple_of(64) || size > 512 {
            return None;
        }
        let count = size / 64;
        VectorDefinition::define(self.widths, count, |lanes| {
            let [amount, is_too_far] = self.amount(lanes, 2, size);
            let top = lanes.element(1, 64, |_| count - 1);
            let filler = if opcode == G_ASHR { top.sign().sext(64) } else { top.number(0) };
            let word_at = |distance: u32| {
                let index = |lane: u32| match opcode {
                    G_SHL => lane.checked_sub(distance),
                    _ => Some(lane + distance).filter(|&index| index < count),
                };
                let is_inside = lanes.number(1, |lane| index(lane).is_some().into());
                is_inside.select(lanes.element(1, 64, |lane| index(lane).unwrap_or(lane)), filler)
            };
            let words: Vec<Term> = (0..=count.next_power_of_two()).map(word_at).collect();
            let (whole, bits) = (amount.slice(6, 58), amount.slice(0, 6).zext(7));
            let [near, far] = [&words[..words.len() - 1], &words[1..]].map(|words| whole.choose(words));
            let rest = bits.number(64) - bits;
            let value = if opcode == G_SHL { near << bits | far >> rest } else { near >> bits | far << rest };
            let form = Form { writer: lanes.writer, key: self.key, scope: Scope::EachLane(lanes) };
            let input = || (0..count).map(|index| lanes.element(1, 64, move |_| index));
            let lost_zeros = || leading_zeros(input()).ult(amount);
            let lost_signs = || !amount.ult(leading_zeros(input().map(|word| word ^ top.sign().sext(64))));
            let is_inexact = || leading_zeros(input().rev().map(Term::reverse)).ult(amount);
            let value = match opcode {
                G_SHL => form.poison_under(
                    MiFlags::NSW,
                    form.poison_under(MiFlags::NUW, value, lost_zeros),
                    lost_signs,
                ),
                _ => form.poison_under(MiFlags::EXACT, value, is_inexact),
            };
            lanes.result(0, value.poison_if(is_too_far));
            Some(())
        })
    }
}
