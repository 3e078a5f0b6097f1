//! Where operands come from, and where results go: earlier results, arguments, constants and memory.

use super::body::{Body, PAIR, Part, Value, WORD, list};
use crate::numbers::number;
use bittracker::semantics::sign_extend;
use bittracker::target::Type;

impl Body {
    pub fn pointer_type(&self) -> Type {
        self.target.pointer(self.convention.address_space)
    }

    /// A value of type `ty` that is available here, and is most often the result of a recent pattern.
    pub fn pick(&mut self, ty: Type) -> Value {
        let is_apt = |other: Type| other == ty || other.is_scalar() && ty.is_scalar();
        let shown = self.convention.pointers[1];
        let is_free = |value: &Value| self.is_visible(*value) && !self.arguments.contains(&(shown, *value));
        let all: Vec<_> =
            self.regs.iter().map(|reg| reg.value).filter(|it| is_apt(it.ty)).filter(is_free).collect();
        let unread: Vec<_> = all.iter().copied().filter(|it| !self.regs[it.reg].is_read).collect();
        let value = match self.rng.u8(..100) {
            0..45 if !unread.is_empty() => self.one_of(&unread),
            45..55 if !all.is_empty() => self.one_of(&all),
            _ => return self.fresh(ty),
        };
        // Otherwise the next operand of the same instruction would often be this one again.
        self.regs[value.reg].is_read = true;
        self.resize(value, ty)
    }

    fn resize(&mut self, value: Value, ty: Type) -> Value {
        if value.ty == ty {
            return value;
        }
        let extension = self.one_of(&["G_ZEXT", "G_SEXT"]);
        self.plain(if ty.bits() < value.ty.bits() { "G_TRUNC" } else { extension }, ty, value)
    }

    /// A value that owes little to the others.
    pub fn fresh(&mut self, ty: Type) -> Value {
        let convention = self.convention;
        match self.rng.u8(..100) {
            0..25 if ty == self.pointer_type() && self.features.surroundings => {
                let (opcode, name) =
                    self.one_of(&[("G_FRAME_INDEX", "%stack.0"), ("G_GLOBAL_VALUE", "@data")]);
                self.emit(opcode, ty, name)
            }
            _ if ty == self.pointer_type() => self.argument(ty, convention.pointers[0]),
            0..20 if self.features.undefined => self.emit("G_IMPLICIT_DEF", ty, ""),
            choice if ty.lane_bits() == 1 && (ty.is_vector() || choice < 85) => {
                let compared = ty.with_lane_bits(if ty.is_vector() { (64 / ty.lanes()).max(8) } else { 32 });
                let (predicate, inputs) = (self.integer_predicate(), [(); 2].map(|()| self.pick(compared)));
                self.emit("G_ICMP", ty, format!("intpred({predicate}), {}", list(inputs)))
            }
            20..25 => self.any_constant(ty),
            25..45 if ty.lane_bits() >= 8 => {
                let address = self.address();
                self.load("G_LOAD", ty, ty, address)
            }
            _ if ty.bits() > 64 => {
                let halves = list([(); 2].map(|()| self.fresh(PAIR)));
                let (opcode, joined) = if ty.is_vector() {
                    ("G_BUILD_VECTOR", PAIR.with_lanes(2))
                } else {
                    ("G_MERGE_VALUES", ty)
                };
                let bits = self.emit(opcode, joined, halves);
                if joined == ty { bits } else { self.emit("G_BITCAST", ty, bits) }
            }
            _ => {
                let (whole, names) = if ty.bits() > 32 {
                    (PAIR, &convention.pairs[..])
                } else {
                    (WORD, &convention.words[..])
                };
                let name = self.one_of(names);
                let argument = self.argument(whole, name);
                let bits = self.resize(argument, Type::scalar(ty.bits()));
                if ty.is_vector() { self.emit("G_BITCAST", ty, bits) } else { bits }
            }
        }
    }

    pub fn integer_predicate(&mut self) -> &'static str {
        self.one_of(&["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"])
    }

    /// The copy of a physical register, made at the top of the entry block.
    fn argument(&mut self, ty: Type, name: &'static str) -> Value {
        if let Some(&(_, value)) = self.arguments.iter().find(|argument| argument.0 == name) {
            return value;
        }
        let value = self.new_reg(ty, 0);
        self.write(Part::Top, &[value], &format!("COPY ${name}"));
        self.arguments.push((name, value));
        value
    }

    pub fn any_constant(&mut self, ty: Type) -> Value {
        let number = number(&mut self.rng, ty.lane_bits().min(64));
        self.constant(ty, number as i64)
    }

    pub fn constant(&mut self, ty: Type, number: i64) -> Value {
        let lane = match ty.lane_bits() {
            1 => self.emit("G_CONSTANT", ty.lane(), format!("i1 {}", number & 1 != 0)),
            bits => self.emit(
                "G_CONSTANT",
                ty.lane(),
                format!("i{bits} {}", sign_extend(number as u64, bits.min(64))),
            ),
        };
        self.splat(ty, lane)
    }

    /// A float, from its sign, its exponent and the first two bits of its fraction. The exponents -15 and 16
    /// stand for the least and the greatest of any format.
    pub fn float(&mut self, ty: Type, is_negative: bool, exponent: i64, fraction: i64) -> Value {
        let (sign, wide) = (
            i64::from(is_negative),
            if exponent == -15 {
                -1023
            } else if exponent == 16 {
                1024
            } else {
                exponent
            },
        );
        let double = sign << 63 | (wide + 1023) << 52 | fraction << 50;
        let text = match ty.lane_bits() {
            16 => format!("half 0xH{:04X}", sign << 15 | (exponent + 15) << 10 | fraction << 8),
            32 => format!("float 0x{double:016X}"),
            _ => format!("double 0x{double:016X}"),
        };
        let lane = self.emit("G_FCONSTANT", ty.lane(), text);
        self.splat(ty, lane)
    }

    /// Now and then one lane is different.
    fn splat(&mut self, ty: Type, lane: Value) -> Value {
        if !ty.is_vector() {
            return lane;
        }
        let mut lanes = vec![lane; ty.lanes() as usize];
        if self.percent(12) {
            let at = self.rng.usize(..lanes.len());
            lanes[at] = if self.features.undefined { self.fresh(lane.ty) } else { self.constant(lane.ty, 3) };
        }
        self.emit("G_BUILD_VECTOR", ty, list(lanes))
    }

    fn offset(&mut self, pointer: Value, bytes: i64) -> Value {
        let bytes = self.constant(PAIR, bytes);
        self.emit("G_PTR_ADD", pointer.ty, list([pointer, bytes]))
    }

    /// One of a few neighbouring places, so that accesses overlap.
    pub fn address(&mut self) -> Value {
        let (pointer, bytes) = (self.pick(self.pointer_type()), self.one_of(&[0, 0, 0, 1, 2, 4, 8, 16, -8]));
        if bytes == 0 { pointer } else { self.offset(pointer, bytes) }
    }

    fn memory_operand(&mut self, verb: &str, memory: Type) -> String {
        let order = if self.features.ordered_accesses { self.rng.u8(..8) } else { u8::MAX };
        let (volatile, is_atomic) = (
            if order < 2 { "volatile " } else { "" },
            order == 2 && memory.is_scalar() && memory.bits() <= 64,
        );
        let atomic = if is_atomic { "monotonic " } else { "" };
        let align = if is_atomic { "" } else { self.one_of(&["", "", ", align 1", ", align 8"]) };
        format!(
            ":: ({volatile}{verb} {atomic}({memory}){align}, addrspace {})",
            self.convention.address_space
        )
    }

    pub fn load(&mut self, opcode: &str, ty: Type, memory: Type, address: Value) -> Value {
        let operand = self.memory_operand("load", memory);
        self.emit(opcode, ty, format!("{address} {operand}"))
    }

    pub fn store(&mut self, value: Value, address: Value) {
        let operand = self.memory_operand("store", value.ty);
        self.write(Part::Middle, &[], &format!("G_STORE {value}, {address} {operand}"));
    }

    /// Copies or fills a few bytes, and gives their address. Only a move may overlap its source.
    pub fn bulk(&mut self, opcode: &str) -> Value {
        let base = self.argument(self.pointer_type(), self.convention.pointers[0]);
        let distance = if opcode == "G_MEMCPY" { 80 } else { self.rng.i64(-20..20) };
        let (to, size) = (self.offset(base, distance), self.rng.i64(0..=70));
        let (size, space) = (self.constant(PAIR, size), self.convention.address_space);
        let mut accesses = format!("(store (s8), addrspace {space})");
        let from = if opcode == "G_MEMSET" {
            self.pick(Type::scalar(8))
        } else {
            accesses += &format!(", (load (s8), addrspace {space})");
            base
        };
        self.write(Part::Middle, &[], &format!("{opcode} {to}, {from}, {size}, 0 :: {accesses}"));
        to
    }

    /// Makes every bit of `value` matter, by storing it in a place of its own.
    pub fn observe(&mut self, mut value: Value) {
        if value.ty.lane_bits() == 1 {
            let (opcode, bits) = (self.one_of(&["G_ZEXT", "G_SEXT"]), (64 / value.ty.lanes()).clamp(8, 32));
            value = self.plain(opcode, value.ty.with_lane_bits(bits), value);
        }
        let base = self.argument(self.pointer_type(), self.convention.pointers[1]);
        let address = if self.shown == 0 { base } else { self.offset(base, 8 * self.shown) };
        self.shown += i64::from(value.ty.bits().div_ceil(64));
        self.store(value, address);
    }

    pub fn call(&mut self) {
        if !self.features.surroundings {
            return;
        }
        let (argument, stack) = (self.pick(WORD), "0, 0, implicit-def $sp, implicit $sp");
        let call =
            "BL @callee, csr_aarch64_aapcs, implicit-def $lr, implicit $sp, implicit $w0, implicit-def $w0";
        for line in [&format!("ADJCALLSTACKDOWN {stack}"), &format!("$w0 = COPY {argument}"), call] {
            self.write(Part::Middle, &[], line);
        }
        self.write(Part::Middle, &[], &format!("ADJCALLSTACKUP {stack}"));
        self.emit("COPY", WORD, "$w0");
    }
}
