//! Generates HVX functions. Their opcodes come from the table, so every one that has a definition can appear.
//!
//! Like vectorised code, a function works on *values* of one, two or four vectors, and does the same to each vector of a
//! value. It mostly picks instructions that suit the elements that the value has, so that its lanes have formulas.

use super::Case;
use crate::numbers::{one_of, percent};
use crate::stage::HEXAGON_BITS;
use bittracker::semantics::VectorDefinition;
use bittracker::target::hexagon::{HEXAGON, HVX_QR, HVX_VR, HVX_WR};
use bittracker::target::{OpcodeFlags, OpcodeInfo, OperandInfo, RegClass};
use fastrand::Rng;

/// Opcodes with these words in their names are as frequent as all the others together.
const USUAL: [&str; 16] = [
    "vaddb", "vaddh", "vaddw", "vsub", "vasl", "vasrh", "vasrw", "vlsr", "vpack", "vunpack", "vshuf", "vmin",
    "vmax", "vgt", "vmux", "vand",
];

#[derive(Clone)]
struct Value {
    registers: Vec<String>,
    /// The width of its elements.
    width: u32,
}

struct Generator {
    rng: Rng,
    opcodes: Vec<(&'static OpcodeInfo, &'static VectorDefinition)>,
    vector_bytes: i64,
    lines: Vec<String>,
    registers: usize,
    vectors: Vec<Value>,
    predicates: Vec<Value>,
}

/// One in eight has vectors of 64 bytes, which QEMU cannot run.
pub fn case(seed: u64) -> Case {
    let mut rng = Rng::with_seed(seed);
    let (version, vector_bytes) =
        (one_of(&mut rng, &[60, 62, 65, 68, 68, 69, 73]), if seed % 8 == 7 { 64 } else { 128 });
    let (name, features) =
        (format!("hexagonv{version}"), format!("+hvxv{version},+hvx-length{vector_bytes}b"));
    let cpu = HEXAGON.cpu(&name, &features).unwrap();
    let excluded = OpcodeFlags::PSEUDO | OpcodeFlags::LOAD | OpcodeFlags::STORE;
    let defined =
        HEXAGON.opcodes().filter_map(|it| Some((HEXAGON.info(it), HEXAGON.vector_definition(it, &cpu)?)));
    let opcodes =
        defined.filter(|(info, _)| info.since <= version && !info.flags.intersects(excluded)).collect();
    let (lines, vectors, predicates) = (Vec::new(), Vec::new(), Vec::new());
    let mut generator = Generator { rng, opcodes, vector_bytes, lines, registers: 10, vectors, predicates };
    let body = generator.body();
    // It loops twice, or not at all.
    let (top, bottom) = match generator.rng.bool() {
        true => (
            "successors: %bb.1, %bb.2\n    %4:intregs = PHI %3, %bb.0, %5, %bb.1\n    ",
            "%5:intregs = A2_addi %4, -1\n    %6:predregs = C2_cmpeqi %5, 0\n    J2_jumpf %6, %bb.1, implicit-def dead $pc\n    ",
        ),
        false => ("successors: %bb.2\n    ", ""),
    };
    let document = format!(
        "---\nname: f{seed}\ntracksRegLiveness: true\nstack:\nbody: |\n  bb.0:\n    successors: %bb.1\n    \
         liveins: $r0, $r1, $r2\n    %7:intregs = COPY $r0\n    %1:intregs = COPY $r1\n    %8:intregs = COPY $r2\n    \
         %0:intregs = A2_andir %7, -128\n    %2:intregs = A2_zxtb %8\n    %3:intregs = A2_tfrsi 2\n    \
         J2_jump %bb.1, implicit-def dead $pc\n  bb.1:\n    {top}{body}\n    {bottom}J2_jump %bb.2, implicit-def dead $pc\n  \
         bb.2:\n    $r0 = COPY %1\n    PS_jmpret $r31, implicit-def dead $pc, implicit $r0\n...\n"
    );
    let processor = format!(r#""target-cpu"="{name}" "target-features"="{features}""#);
    Case {
        stage: &HEXAGON_BITS,
        seed,
        processor,
        signature: format!("@f{seed}(i32 %a, i32 %b, i32 %c)"),
        document,
    }
}

fn class(operand: &OperandInfo) -> Option<RegClass> {
    if let OperandInfo::Reg { class, .. } = *operand { Some(class) } else { None }
}

impl Generator {
    fn body(&mut self) -> String {
        let width = one_of(&mut self.rng, &[8, 8, 16, 16, 32]);
        let count = one_of(&mut self.rng, &[1, 1, width as usize / 8]);
        let first = self.load(count, width);
        self.vectors.push(first);
        for _ in 0..self.rng.usize(1..9) {
            self.instruction();
            if percent(&mut self.rng, 8) {
                self.store();
            }
        }
        if let Some(predicate) = self.predicates.pop().filter(|_| self.rng.bool()) {
            let ones = self.define("intregs", "A2_tfrsi -1");
            let registers = predicate
                .registers
                .iter()
                .map(|it| self.define("hvxvr", &format!("V6_vandqrt {it}, {ones}")))
                .collect();
            self.store();
            self.vectors.push(Value { registers, ..predicate });
        }
        self.store();
        self.lines.join("\n    ")
    }

    fn new_register(&mut self) -> String {
        self.registers += 1;
        format!("%{}", self.registers)
    }

    fn define(&mut self, class: &str, rest: &str) -> String {
        let register = self.new_register();
        self.lines.push(format!("{register}:{class} = {rest}"));
        register
    }

    fn load(&mut self, count: usize, width: u32) -> Value {
        let load = |_| {
            let (offset, bits) = (self.rng.i64(-8..4) * self.vector_bytes, 8 * self.vector_bytes);
            self.define("hvxvr", &format!("V6_vL32b_ai %0, {offset} :: (load (s{bits}))"))
        };
        Value { registers: (0..count).map(load).collect(), width }
    }

    fn store(&mut self) {
        let (start, bits) = (self.rng.i64(0..5), 8 * self.vector_bytes);
        for (at, register) in (start..).zip(&self.vectors[self.vectors.len() - 1].registers) {
            self.lines
                .push(format!("V6_vS32b_ai %0, {}, {register} :: (store (s{bits}))", at * self.vector_bytes));
        }
    }

    /// A number for elements of `width` bits, most often at the edge of a range.
    fn number(&mut self, width: u32) -> u32 {
        let power = 1_u32 << self.rng.u32(..width);
        let edge = one_of(&mut self.rng, &[128, 256, 1 << (width - 1), 1 << (width - 1), power]);
        let noise = self.rng.u32(..);
        one_of(
            &mut self.rng,
            &[0, 1, u32::MAX, noise % 9, edge, edge - 1, edge - 1, edge.wrapping_neg(), noise],
        )
    }

    fn repeated_number(&mut self, width: u32) -> i32 {
        let mask = u32::MAX >> (32 - width);
        ((self.number(width) & mask) * (u32::MAX / mask)) as i32
    }

    /// Another value like `main`.
    fn partner(&mut self, main: &Value) -> Value {
        let count = main.registers.len();
        let alike: Vec<&Value> = self.vectors.iter().filter(|it| it.registers.len() == count).collect();
        let word = match self.rng.u8(..10) {
            0..3 if !alike.is_empty() => return alike[self.rng.usize(..alike.len())].clone(),
            0..6 => return self.load(count, main.width),
            6 => one_of(&mut self.rng, &["%1", "%2"]).to_owned(),
            _ => {
                let number = self.repeated_number(main.width);
                self.define("intregs", &format!("A2_tfrsi {number}"))
            }
        };
        Value { registers: vec![self.define("hvxvr", &format!("V6_lvsplatw {word}")); count], ..main.clone() }
    }

    fn predicate(&mut self, main: &Value) -> Value {
        if let Some(known) = self.predicates.iter().rfind(|it| it.registers.len() == main.registers.len())
            && self.rng.bool()
        {
            return known.clone();
        }
        let (other, size) = (self.partner(main), ["b", "h", "w"][main.width.ilog2() as usize - 3]);
        let (relation, swaps) = (one_of(&mut self.rng, &["gt", "gt", "gtu", "eq"]), self.rng.bool());
        let compare = |(a, b)| {
            self.define(
                "hvxqr",
                &format!("V6_v{relation}{size} {}, {}", if swaps { b } else { a }, if swaps { a } else { b }),
            )
        };
        let registers = main.registers.iter().zip(&other.registers).map(compare).collect();
        // A select by it is then likely to be among the values compared.
        self.vectors.insert(0, other);
        Value { registers, width: main.width }
    }

    fn choose(&mut self, width: u32) -> (&'static OpcodeInfo, &'static VectorDefinition) {
        let (is_usual, may_differ) = (self.rng.bool(), percent(&mut self.rng, 12));
        loop {
            let (info, definition) = one_of(&mut self.rng, &self.opcodes);
            let suits =
                definition.map().input_widths().any(|it| it == width) || definition.lane().nodes().len() <= 3;
            if (suits || may_differ) && (!is_usual || USUAL.iter().any(|word| info.name.contains(word))) {
                return (info, definition);
            }
        }
    }

    fn instruction(&mut self) {
        let back = if percent(&mut self.rng, 85) { 1 } else { self.rng.usize(1..=self.vectors.len()) };
        let mut main = self.vectors[self.vectors.len() - back].clone();
        let (info, definition) = self.choose(main.width);
        let width = definition.lane().node(definition.lane().results()[0]).width;
        let mut spare = Vec::new();
        // An instruction that narrows takes two vectors of one value.
        if (8..main.width).contains(&width) && main.registers.len() > 1 {
            let is_odd = self.rng.bool();
            let half = main.registers.len() / 2;
            let (low, high): (Vec<_>, Vec<_>) =
                (0..2 * half).partition(|at| if is_odd { at % 2 == 0 } else { *at < half });
            let pick = |positions: Vec<usize>| Value {
                registers: positions.iter().map(|&at| main.registers[at].clone()).collect(),
                ..main.clone()
            };
            spare.push(pick(low));
            main = pick(high);
        }
        if self.rng.bool() || !spare.is_empty() {
            spare.push(main.clone());
        } else {
            spare = vec![main.clone(), self.partner(&main)];
        }
        let (results, inputs) = info.operands.split_at(info.results.into());
        let columns: Vec<Vec<String>> =
            inputs.iter().map(|operand| self.operand(operand, &main, &mut spare, width)).collect();
        let mut registers = Vec::new();
        for at in 0..main.registers.len() {
            let names: Vec<String> = results.iter().map(|_| self.new_register()).collect();
            let declare =
                |(name, operand)| format!("{name}:{}", HEXAGON.class_info(class(operand).unwrap()).name);
            let declared: Vec<String> = names.iter().zip(results).map(declare).collect();
            let operands: Vec<&str> = columns.iter().map(|column| column[at].as_str()).collect();
            self.lines.push(format!("{} = {} {}", declared.join(", "), info.name, operands.join(", ")));
            match class(&results[0]) {
                Some(HVX_WR) => registers.extend(
                    ["lo", "hi"].map(|it| self.define("hvxvr", &format!("COPY {}.vsub_{it}", names[0]))),
                ),
                _ => registers.push(names[0].clone()),
            }
        }
        registers.truncate(4);
        match class(&results[0]) {
            Some(HVX_QR) => self.predicates.push(Value { registers, width: main.width }),
            _ if definition.needs_control() || width == 64 || info.name.contains("mux") => {
                self.vectors.push(Value { registers, width: main.width })
            }
            _ => self.vectors.push(Value { registers, width }),
        }
    }

    /// The operand for each vector of `main`. Vectors come from `spare` while it has any.
    fn operand(
        &mut self,
        operand: &OperandInfo,
        main: &Value,
        spare: &mut Vec<Value>,
        width: u32,
    ) -> Vec<String> {
        let mut vector =
            |generator: &mut Self| spare.pop().unwrap_or_else(|| generator.partner(main)).registers;
        let scalar = match *operand {
            OperandInfo::Reg { class: HVX_VR, .. } => return vector(self),
            OperandInfo::Reg { class: HVX_QR, .. } => return self.predicate(main).registers,
            OperandInfo::Reg { class: HVX_WR, .. } => {
                let halves = vector(self).into_iter().zip(vector(self));
                return halves
                    .map(|(high, low)| {
                        self.define(
                            "hvxwr",
                            &format!("REG_SEQUENCE {low}, %subreg.vsub_lo, {high}, %subreg.vsub_hi"),
                        )
                    })
                    .collect();
            }
            OperandInfo::Reg { class, .. } => {
                let element = one_of(&mut self.rng, &[8, 8, width.clamp(8, 32)]);
                let source = match self.rng.u8(..10) {
                    0 => format!("A2_andir %1, {}", one_of(&mut self.rng, &[7, 31, 127, 255])),
                    1..4 => format!(
                        "A2_tfrsi {}",
                        one_of(&mut self.rng, &[-1, -2, -4, 1, 4, 8, 8, 15, 16, 24, 64])
                    ),
                    _ => format!("A2_tfrsi {}", self.repeated_number(element)),
                };
                self.define(HEXAGON.class_info(class).name, &source)
            }
            OperandInfo::Imm(range) => self.rng.i64(range.min..=range.max).to_string(),
            _ => unreachable!("an HVX operand is a register or a number"),
        };
        vec![scalar; main.registers.len()]
    }
}
