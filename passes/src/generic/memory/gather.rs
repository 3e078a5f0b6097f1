//! One load for a value that is put together from the bytes of several.

use super::Transfer;
use crate::generic::Draft;
use bittracker::mir::{InstFlags, VReg};
use bittracker::target::Type;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// How many instructions may compute the value.
const STEPS: u32 = 48;

#[derive(Clone, Copy, PartialEq)]
enum Byte {
    Zero,
    /// This byte of the load with this index.
    Loaded(usize, u32),
    Unknown,
}

/// Lowest first. Those above the register's width are zero.
type Bytes = [Byte; 8];

struct Search<'d, 'e, 'a> {
    d: &'d Draft<'e, 'a>,
    loads: SmallVec<[Transfer; 8]>,
    steps: u32,
}

impl Search<'_, '_, '_> {
    /// Where each byte of `reg` comes from, if only loads that will die with the root go into it.
    fn bytes(&mut self, reg: VReg) -> Option<Bytes> {
        let d = self.d;
        let (ty, (inst, opcode)) = (d.type_of(reg), d.def(reg)?);
        self.steps = self.steps.checked_sub(1)?;
        let is_bytes = ty.is_scalar() && ty.bits() <= 64 && ty.bits().is_multiple_of(8);
        if !is_bytes || reg != d.result && !d.has_one_use(reg) {
            return None;
        }
        let size = ty.bits() as usize / 8;
        let each = |byte: &dyn Fn(usize) -> Byte| {
            std::array::from_fn(|at| if at < size { byte(at) } else { Byte::Zero })
        };
        Some(match opcode {
            G_OR | G_ADD | G_XOR => {
                let [a, b] = d.inputs_of(inst)?;
                let (mut a, b) = (self.bytes(a)?, self.bytes(b)?);
                for (a, b) in a.iter_mut().zip(b).filter(|pair| pair.1 != Byte::Zero) {
                    *a = (*a == Byte::Zero).then_some(b)?;
                }
                a
            }
            G_SHL | G_LSHR => {
                let (input, amount) = d.made_with(reg, opcode)?;
                let by =
                    (amount.is_multiple_of(8) && amount < ty.bits().into()).then_some(amount as isize / 8)?;
                let (input, by) = (self.bytes(input)?, if opcode == G_SHL { -by } else { by });
                each(&|at| input.get(at.wrapping_add_signed(by)).copied().unwrap_or(Byte::Zero))
            }
            G_FSHL | G_FSHR => {
                let [high, low, amount] = d.inputs_of(inst)?;
                let amount = d.constant(amount).filter(|it| it.is_multiple_of(8))? as usize / 8 % size;
                let (high, low) = (self.bytes(high)?, self.bytes(low)?);
                let by = if opcode == G_FSHL { size - amount } else { amount };
                each(&|at| if at + by < size { low[at + by] } else { high[at + by - size] })
            }
            G_AND => {
                let (input, mask) = d.made_with(reg, G_AND)?;
                let input = self.bytes(input)?;
                each(&|at| match mask.to_le_bytes()[at] {
                    0 => Byte::Zero,
                    0xff => input[at],
                    _ => Byte::Unknown,
                })
            }
            G_ZEXT | G_TRUNC | G_BSWAP => {
                let input = self.bytes(d.inputs_of::<1>(inst)?[0])?;
                each(&|at| input[if opcode == G_BSWAP { size - 1 - at } else { at }])
            }
            G_ANYEXT => {
                let [narrow] = d.inputs_of(inst)?;
                let (input, known) = (self.bytes(narrow)?, d.type_of(narrow).bits() as usize / 8);
                each(&|at| if at < known { input[at] } else { Byte::Unknown })
            }
            _ => {
                let is_annotated = d.function.flags(inst).has(InstFlags::ANNOTATED);
                let load = d.transfer(inst).filter(|load| load.is_plain && !is_annotated)?;
                let above = if opcode == G_ZEXTLOAD { Byte::Zero } else { Byte::Unknown };
                let index = self.loads.len();
                self.loads.push(load);
                each(&|at| if at < load.bits as usize / 8 { Byte::Loaded(index, at as u32) } else { above })
            }
        })
    }
}

pub(super) fn loads(d: &Draft) -> Option<VReg> {
    let mut search = Search { d, loads: SmallVec::new(), steps: STEPS };
    let bytes = search.bytes(d.result)?;
    let low = bytes.iter().position(|&byte| byte != Byte::Zero)?;
    let bytes = &bytes[low..=bytes.iter().rposition(|&byte| byte != Byte::Zero)?];
    let place = |byte: &Byte| {
        let &Byte::Loaded(index, at) = byte else { return None };
        let (base, offset) = d.address(search.loads[index].pointer);
        Some((base, offset.checked_add(at.into())?, search.loads[index], at))
    };
    let places: SmallVec<[_; 8]> = bytes.iter().map(place).collect::<Option<_>>()?;
    let runs = |step: i64| {
        places.windows(2).all(|pair| pair[0].0 == pair[1].0 && pair[0].1.checked_add(step) == Some(pair[1].1))
    };
    let is_reversed = !runs(1);
    if !matches!(places.len(), 2 | 4 | 8) || is_reversed && !runs(-1) || !d.are_fresh(&search.loads) {
        return None;
    }
    let (_, _, first, at) = places[if is_reversed { places.len() - 1 } else { 0 }];
    let memory = Type::scalar(8 * places.len() as u32);
    let access = first.access.moved(at.into(), memory);
    d.selector.is_fast(d.function, d.type_of(first.pointer), access).then_some(())?;
    let (pointer, low) = (d.advanced(first.pointer, at.into()), 8 * low as u32);
    let load = |ty| d.load(G_ZEXTLOAD, ty, pointer, (first.inst, access));
    Some(match is_reversed {
        false => d.shift(G_SHL, load(d.ty), low),
        true if d.width().is_multiple_of(16) && (d.width() <= 32 || low + memory.bits() == d.width()) => {
            d.shift(G_LSHR, d.op(G_BSWAP, &[load(d.ty)]), d.width() - memory.bits() - low)
        }
        true => d.shift(G_SHL, d.resized(G_ZEXT, d.ty, d.op(G_BSWAP, &[load(memory)])), low),
    })
}
