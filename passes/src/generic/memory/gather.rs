//! One load for a value that is put together from the bytes of several.

use super::MemoryOp;
use super::resize::take_over;
use crate::rewrite::Builder;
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

struct Search<'b, 'e, 'a> {
    b: &'b Builder<'e, 'a>,
    loads: SmallVec<[MemoryOp; 8]>,
    steps: u32,
}

impl Search<'_, '_, '_> {
    /// Where each byte of `reg` comes from, if only loads that will die with the root go into it.
    fn bytes(&mut self, reg: VReg) -> Option<Bytes> {
        let b = self.b;
        let (ty, (inst, opcode)) = (b.type_of(reg), b.def(reg)?);
        self.steps = self.steps.checked_sub(1)?;
        let is_bytes = ty.is_scalar() && ty.bits() <= 64 && ty.bits().is_multiple_of(8);
        if !is_bytes || reg != b.result && !b.has_one_use(reg) {
            return None;
        }
        let size = ty.bits() as usize / 8;
        let each = |byte: &dyn Fn(usize) -> Byte| {
            std::array::from_fn(|at| if at < size { byte(at) } else { Byte::Zero })
        };
        Some(match opcode {
            G_OR | G_ADD | G_XOR => {
                let [x, y] = b.inputs_of(inst)?;
                let (mut x, y) = (self.bytes(x)?, self.bytes(y)?);
                for (x, y) in x.iter_mut().zip(y).filter(|pair| pair.1 != Byte::Zero) {
                    if *x != Byte::Zero {
                        return None;
                    }
                    *x = y;
                }
                x
            }
            G_SHL | G_LSHR => {
                let (input, amount) = b.made_with(reg, opcode)?;
                if !amount.is_multiple_of(8) || amount >= ty.bits().into() {
                    return None;
                }
                let by = amount as isize / 8;
                let (input, by) = (self.bytes(input)?, if opcode == G_SHL { -by } else { by });
                each(&|at| input.get(at.wrapping_add_signed(by)).copied().unwrap_or(Byte::Zero))
            }
            G_FSHL | G_FSHR => {
                let [high, low, amount] = b.inputs_of(inst)?;
                let amount = b.constant(amount).filter(|it| it.is_multiple_of(8))? as usize / 8 % size;
                let (high, low) = (self.bytes(high)?, self.bytes(low)?);
                let by = if opcode == G_FSHL { size - amount } else { amount };
                each(&|at| if at + by < size { low[at + by] } else { high[at + by - size] })
            }
            G_AND => {
                let (input, mask) = b.made_with(reg, G_AND)?;
                let input = self.bytes(input)?;
                each(&|at| match mask.to_le_bytes()[at] {
                    0 => Byte::Zero,
                    0xff => input[at],
                    _ => Byte::Unknown,
                })
            }
            G_ZEXT | G_TRUNC | G_BSWAP => {
                let input = self.bytes(b.inputs_of::<1>(inst)?[0])?;
                each(&|at| input[if opcode == G_BSWAP { size - 1 - at } else { at }])
            }
            G_ANYEXT => {
                let [narrow] = b.inputs_of(inst)?;
                let (input, known) = (self.bytes(narrow)?, b.type_of(narrow).bits() as usize / 8);
                each(&|at| if at < known { input[at] } else { Byte::Unknown })
            }
            _ => {
                let is_annotated = b.function.flags(inst).intersects(InstFlags::ANNOTATED);
                let load = b.memory_op(inst).filter(|load| load.is_plain && !is_annotated)?;
                let above = if opcode == G_ZEXTLOAD { Byte::Zero } else { Byte::Unknown };
                let index = self.loads.len();
                self.loads.push(load);
                each(&|at| if at < load.bits as usize / 8 { Byte::Loaded(index, at as u32) } else { above })
            }
        })
    }
}

pub(super) fn loads(b: &Builder) -> Option<VReg> {
    // Most sums and logic compute new bits, which no load holds.
    if b.editor.facts().cell(b.result).naming(b.result) != 0 {
        return None;
    }
    let mut search = Search { b, loads: SmallVec::new(), steps: STEPS };
    let bytes = search.bytes(b.result)?;
    let low = bytes.iter().position(|&byte| byte != Byte::Zero)?;
    let bytes = &bytes[low..=bytes.iter().rposition(|&byte| byte != Byte::Zero)?];
    let place = |byte: &Byte| {
        let &Byte::Loaded(index, at) = byte else { return None };
        let (base, offset) = b.address(search.loads[index].pointer);
        Some((base, offset.checked_add(at.into())?, search.loads[index], at))
    };
    let places: SmallVec<[_; 8]> = bytes.iter().map(place).collect::<Option<_>>()?;
    let runs = |step: i64| {
        places.windows(2).all(|pair| pair[0].0 == pair[1].0 && pair[0].1.checked_add(step) == Some(pair[1].1))
    };
    let is_reversed = !runs(1);
    if !matches!(places.len(), 2 | 4 | 8) || is_reversed && !runs(-1) {
        return None;
    }
    if !b.are_fresh(&search.loads, b.inst) {
        // The new load can still stand where the last of the old ones did.
        let last = search.loads.iter().find(|load| b.are_fresh(&search.loads, load.inst))?;
        take_over(b, last, &[])?;
    }
    let (_, _, first, at) = places[if is_reversed { places.len() - 1 } else { 0 }];
    let memory = Type::scalar(8 * places.len() as u32);
    let access = first.access.moved(at.into(), memory);
    if !b.target().is_fast(b.function, b.type_of(first.pointer), access) {
        return None;
    }
    let (pointer, low) = (b.advanced(first.pointer, at.into()), 8 * low as u32);
    let load = |ty| b.load(G_ZEXTLOAD, ty, pointer, (first.inst, access));
    Some(match is_reversed {
        false => b.shift(G_SHL, load(b.ty), low),
        true if b.width().is_multiple_of(16) && (b.width() <= 32 || low + memory.bits() == b.width()) => {
            b.shift(G_LSHR, b.op(G_BSWAP, &[load(b.ty)]), b.width() - memory.bits() - low)
        }
        true => b.shift(G_SHL, b.resized(G_ZEXT, b.ty, b.op(G_BSWAP, &[load(memory)])), low),
    })
}
