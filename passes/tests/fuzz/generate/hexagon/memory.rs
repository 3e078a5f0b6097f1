//! Idioms on memory. Addresses are small offsets from a few pointers, so that accesses overlap.

use super::body::{Arg, Body, Line, Value, info};
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS, ISUB_HI, ISUB_LO};
use bittracker::target::{OpcodeFlags, OperandInfo, RegClass};

/// The first letter, the stem and the size of each plain load and store.
const ACCESSES: [(char, &str, i64); 10] = [
    ('L', "loadrb", 1),
    ('L', "loadrub", 1),
    ('L', "loadrh", 2),
    ('L', "loadruh", 2),
    ('L', "loadri", 4),
    ('L', "loadrd", 8),
    ('S', "storerb", 1),
    ('S', "storerh", 2),
    ('S', "storeri", 4),
    ('S', "storerd", 8),
];

impl Body {
    /// An argument, an aligned address, a stack object, a symbol, or another pointer in disguise.
    pub fn pointer(&mut self) -> Value {
        let known: Vec<_> = self.pointers.iter().copied().filter(|it| self.is_visible(it.reg)).collect();
        let pointer = match self.rng.u8(..20) {
            0..16 if !known.is_empty() => return self.one_of(&known),
            16 | 17 if !known.is_empty() => op!(self, "A2_addi", self.one_of(&known), self.rng.i64(-4..9)),
            0..3 => op!(self, "A2_andir", self.argument(INT_REGS, &["r0"]), self.one_of(&[-8, -8, -4, -2])),
            3..6 => op!(self, "PS_fi", self.stack_object(), self.one_of(&[0, 0, 2, 4, 8])),
            6 => op!(self, "A2_tfrsi", "@data"),
            19 => self.word(),
            _ => self.argument(INT_REGS, &["r0"]),
        };
        self.pointers.push(pointer);
        pointer
    }

    pub fn stack_object(&mut self) -> Arg {
        self.one_of(&["%stack.0", "%stack.0", "%stack.1"]).into()
    }

    /// The base of a base-and-offset access.
    fn base(&mut self) -> Arg {
        if self.percent(15) { self.stack_object() } else { self.pointer().into() }
    }

    /// A load or store in any addressing mode. A store takes `stored`.
    pub fn access(&mut self, opcode: &str, stored: Arg) -> Value {
        let info = info(opcode);
        let inputs = &info.operands[info.results.into()..];
        let address = inputs.len() - usize::from(info.flags.intersects(OpcodeFlags::STORE));
        let mut has_base = false;
        let args = inputs[..address].iter().map(|operand| match *operand {
            OperandInfo::Reg { class: INT_REGS, .. } if !std::mem::replace(&mut has_base, true) => {
                if opcode.ends_with("_io") { self.base() } else { self.pointer().into() }
            }
            OperandInfo::Imm(range) if self.percent(90) => (self.rng.i64(0..4) << range.align_log2).into(),
            _ => Arg::Any,
        });
        let args = args.chain([stored]).collect();
        self.emit(opcode, args)
    }

    /// The opcode of a load or store, such as `loadrub`, mostly in the base-and-offset mode.
    fn in_some_mode(&mut self, access: &str) -> String {
        let family = if access.starts_with("load") { 'L' } else { 'S' };
        match self.rng.u8(..20) {
            0 => format!("PS_{access}abs"),
            1 | 2 => format!("{family}2_{access}_pi"),
            3 | 4 => format!("{family}4_{access}_rr"),
            5 => format!("{family}4_{access}_ur"),
            _ => format!("{family}2_{access}_io"),
        }
    }

    pub fn load(&mut self, class: RegClass) -> Value {
        let access = self.one_of(&["loadrb", "loadrub", "loadrh", "loadruh", "loadri", "loadri"]);
        let opcode = self.in_some_mode(if class == DOUBLE_REGS { "loadrd" } else { access });
        self.access(&opcode, Arg::Any)
    }

    /// Stores all or part of a word or a pair.
    pub fn store(&mut self, value: Value, class: RegClass) {
        let access =
            self.one_of(&["storerb", "storerh", "storerh", "storerf", "storeri", "storeri", "storeri"]);
        let opcode = self.in_some_mode(if class == DOUBLE_REGS { "storerd" } else { access });
        self.access(&opcode, value.into());
    }

    pub fn extended_load(&mut self) {
        let class = self.scalar_class();
        let loaded = self.load(class);
        if class == INT_REGS && self.percent(60) {
            op!(self, self.one_of(&["A2_zxtb", "A2_zxth", "A2_sxtb", "A2_sxth", "A2_asrh"]), loaded);
        } else {
            self.shuffled(loaded, 2);
        }
    }

    /// Stores a constant, an upper half, an extended value or anything.
    pub fn any_store(&mut self) {
        let class = self.scalar_class();
        let value = match self.rng.u8(..10) {
            0..3 => self.any_constant(class),
            3..6 if class == INT_REGS => {
                let high =
                    op!(self, self.one_of(&["S2_lsr_i_r", "S2_asr_i_r"]), self.word(), self.nearly(16));
                let opcode = self.in_some_mode("storerh");
                self.access(&opcode, high.into());
                return;
            }
            6 | 7 if class == INT_REGS => {
                // The second store keeps the extension alive.
                let (width, signed) = (self.one_of(&[8, 16]), self.rng.bool());
                let extended = self.narrow(width, signed);
                self.store(extended, class);
                extended
            }
            _ => self.pick(class),
        };
        self.store(value, class);
    }

    /// A load of which only a byte, a half or a word is read.
    pub fn partly_read_load(&mut self) {
        let class = self.scalar_class();
        let sub = (class == DOUBLE_REGS).then(|| self.one_of(&[ISUB_LO, ISUB_HI]));
        let word = Value { sub, ..self.load(class) };
        match self.one_of(&[(0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (8, 16), (16, 16), (0, 32), (0, 32)]) {
            (_, 32) => self.store(word, INT_REGS),
            (low, width) if self.percent(30) => _ = op!(self, "S4_extract", word, width, low),
            (low, width) => _ = self.field(word, low, width),
        }
    }

    /// An access whose address is a sum that could go into it. The number is sometimes misaligned or too far.
    pub fn computed_address(&mut self) {
        let (family, access, size) = self.one_of(&ACCESSES);
        let distance = match self.rng.u8(..10) {
            0..6 => size * self.rng.i64(-4..9),
            6 | 7 => self.rng.i64(-4..9),
            _ => size * (self.one_of(&[63, 1023, -1025, 1 << 27]) + self.rng.i64(-1..2)),
        };
        let pointer = self.pointer();
        let address = match self.rng.u8(..12) {
            0..5 => op!(self, "A2_addi", pointer, distance),
            5 => op!(self, "A2_add", pointer, distance),
            6 => op!(self, "A2_orir", op!(self, "A2_andir", pointer, -16), distance & 31),
            7 => op!(self, "A2_add", pointer, op!(self, "S2_asl_i_r", self.word(), self.rng.i64(0..5))),
            8 => op!(self, "S2_addasl_rrri", pointer, self.word(), self.rng.i64(0..5)),
            9 => op!(self, "A2_add", pointer),
            10 => op!(self, "A2_tfrsi", self.one_of(&[distance.into(), Arg::from("@data")])),
            _ => {
                op!(self, &format!("{family}4_{access}_rr"), pointer, distance, self.rng.i64(0..4));
                return;
            }
        };
        for _ in 0..self.one_of(&[1, 1, 2]) {
            op!(self, &format!("{family}2_{access}_io"), address, size * self.rng.i64(0..3));
        }
    }

    /// Accesses at far offsets that lie close together, so that LLVM shares their constant extenders.
    pub fn far_accesses(&mut self) {
        let (start, base) = (self.one_of(&[4096, 1 << 20, -70_000, 0x7fff_ffe0]), self.base());
        for _ in 0..self.rng.usize(3..6) {
            let (family, access, size) = self.one_of(&ACCESSES);
            let offset = start + size * self.rng.i64(0..4);
            match self.rng.u8(..8) {
                0 => op!(self, &format!("{family}4_{access}_ur"), self.word(), self.rng.i64(0..4), offset),
                1 => op!(self, "A2_addi", self.word(), offset),
                2 => op!(
                    self,
                    self.one_of(&["A2_andir", "A2_orir", "C2_cmpeqi", "M2_mpysmi"]),
                    self.word(),
                    start
                ),
                _ => op!(self, &format!("{family}2_{access}_io"), base.clone(), offset),
            };
        }
    }

    /// Two words that LLVM may load as a pair, unless their pointers are the two halves of one.
    pub fn adjacent_words(&mut self) {
        let aligned = op!(self, "A2_andp", self.pair(), self.constant(DOUBLE_REGS, -8));
        let low = Value { sub: Some(ISUB_LO), ..aligned };
        let other = Value { sub: Some(self.one_of(&[ISUB_LO, ISUB_HI])), ..aligned };
        let bases = [low, other].map(|half| self.copy(INT_REGS, half));
        let line = self.complete("L2_loadri_io", vec![bases[0].into(), Arg::Imm(0)]);
        self.push(Line { memory: "(load (s32), align 8)".to_owned(), ..line });
        op!(self, "L2_loadri_io", bases[1], 4);
    }

    /// Stores numbers, or the parts of one register, side by side.
    pub fn adjacent_stores(&mut self) {
        let (letter, size) = self.one_of(&[('b', 1), ('h', 2), ('h', 2), ('i', 4), ('i', 4)]);
        let count = self.one_of(&[2, 2, 2, 4]);
        let base =
            if self.percent(40) { op!(self, "A2_andir", self.pointer(), -8).into() } else { self.base() };
        let offsets = self.neighbours(count, size);
        let whole = self.percent(40).then(|| self.pair());
        let (alike, as_immediates) = (self.one_of(&[0, 0, -1, 1]), self.percent(50));
        for (place, &offset) in (0..).zip(&offsets) {
            let number = if self.percent(60) { alike } else { self.rng.i64(-130..130) };
            let low = 8 * size * place;
            let (opcode, value) =
                match whole.map(|it| Value { sub: Some([ISUB_LO, ISUB_HI][low as usize / 32 % 2]), ..it }) {
                    Some(word) if low % 32 == 0 => (format!("S2_storer{letter}_io"), word.into()),
                    Some(word) if size == 2 && self.percent(50) => ("S2_storerf_io".to_owned(), word.into()),
                    Some(word) => {
                        (format!("S2_storer{letter}_io"), op!(self, "S2_lsr_i_r", word, low % 32).into())
                    }
                    None if as_immediates => (format!("S4_storeir{letter}_io"), Arg::Imm(number)),
                    None => (format!("S2_storer{letter}_io"), Arg::Imm(number)),
                };
            op!(self, &opcode, base.clone(), offset, value);
            self.obstacle(&base, &offsets);
        }
    }

    /// The offsets of `count` neighbouring pieces of `size` bytes, least significant first.
    fn neighbours(&mut self, count: i64, size: i64) -> Vec<i64> {
        let far = self.one_of(&[60, 252, 1020, 2000, 4092, -1028, 100_000]);
        let start = self.one_of(&[0, 0, 0, 8, 4, 2, 1, far]) / size;
        let mut offsets: Vec<_> = (0..count).map(|piece| (start + piece) * size).collect();
        if self.percent(40) {
            offsets.reverse();
        }
        let odd_one = self.rng.usize(..offsets.len());
        offsets[odd_one] += self.nearly(0) * size;
        offsets
    }

    /// Now and then, something that a merged access must not be moved across.
    fn obstacle(&mut self, base: &Arg, offsets: &[i64]) {
        let offset = self.one_of(offsets);
        match self.rng.usize(..30 * offsets.len()) {
            0..3 => _ = op!(self, "S2_storerb_io", base.clone(), offset),
            3..5 => _ = op!(self, "L2_loadrub_io", base.clone(), offset),
            5..7 => {
                let line = self.complete("L2_loadrub_io", vec![base.clone(), offset.into()]);
                self.push(Line { memory: "(volatile load (s8))".to_owned(), ..line });
            }
            7 => self.any_store(),
            8 => self.call(),
            _ => {}
        }
    }

    /// Assembles a word or a pair from neighbouring bytes or halves, in either order.
    pub fn gather(&mut self) {
        let (count, size) = self.one_of(&[(2, 1), (2, 1), (4, 1), (4, 1), (8, 1), (2, 2), (2, 4)]);
        let (base, offsets) = (self.base(), self.neighbours(count, size));
        let mut order: Vec<_> = offsets.iter().enumerate().collect();
        self.rng.shuffle(&mut order);
        let mut pieces = Vec::new();
        for (place, &offset) in order {
            let opcode = match (size, self.percent(5)) {
                (1, false) => "L2_loadrub_io",
                (1, true) => "L2_loadrb_io",
                (2, false) => "L2_loadruh_io",
                (2, true) => "L2_loadrh_io",
                _ => "L2_loadri_io",
            };
            pieces.push((place, op!(self, opcode, base.clone(), offset)));
            self.obstacle(&base, &offsets);
        }
        pieces.sort_by_key(|piece| piece.0);
        let words = pieces.chunks(4 / size as usize).map(|word| {
            let above = (1..).zip(&word[1..]);
            above.fold(word[0].1, |low, (place, piece)| self.join(low, piece.1, 8 * size * place))
        });
        if let [low, high] = words.collect::<Vec<_>>()[..] {
            self.combine(high, low);
        }
    }

    /// Takes a word or a pair apart into byte stores, in either order.
    pub fn scatter(&mut self) {
        let count = self.one_of(&[2, 2, 4, 4, 8]);
        let (base, offsets) = (self.base(), self.neighbours(count, 1));
        let whole = if count == 8 { self.pair() } else { self.word() };
        for (place, &offset) in (0..).zip(&offsets) {
            let half = Value { sub: Some(if place < 4 { ISUB_LO } else { ISUB_HI }), ..whole };
            let word = if count == 8 { half } else { whole };
            let byte = match (place % 4, self.rng.u8(..4)) {
                (0, _) => word,
                (_, 0) => self.field(word, 8 * (place % 4), 8),
                (_, 1) if count == 8 => {
                    Value { sub: Some(ISUB_LO), ..op!(self, "S2_lsr_i_p", whole, 8 * place) }
                }
                _ => op!(self, "S2_lsr_i_r", word, 8 * (place % 4)),
            };
            op!(self, "S2_storerb_io", base.clone(), offset, byte);
            self.obstacle(&base, &offsets);
        }
    }
}
