//! Has llc compile each instruction that [`legal`](super::legal) allows, on a sample of types.

use super::legal::allows;
use bittracker::mir::{Access, Operand};
use bittracker::target::aarch64::{AARCH64, CSSC};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use std::io::Write;
use std::process::{Command, Stdio};

/// The opcodes whose types are all one, with the number of their inputs.
const UNIFORM: &[(usize, &[Opcode])] = &[
    (0, &[G_IMPLICIT_DEF]),
    (1, &[G_FREEZE, G_ABS, G_BSWAP, G_BITREVERSE]),
    (2, &[G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_UDIV, G_SDIV, G_UREM, G_SREM, G_UMULH, G_SMULH]),
    (2, &[G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_UADDSAT, G_SADDSAT, G_USUBSAT, G_SSUBSAT]),
];
const CASTS: &[Opcode] = &[G_ZEXT, G_SEXT, G_ANYEXT, G_TRUNC, G_BITCAST, G_PTRTOINT, G_INTTOPTR];
const SHIFTS: &[Opcode] = &[G_SHL, G_LSHR, G_ASHR, G_ROTL, G_ROTR, G_SSHLSAT, G_USHLSAT, G_PTR_ADD];

#[derive(Clone, Copy)]
enum Part {
    Result(Type),
    Input(Type),
    /// An input that is this constant.
    Constant(Type, i64),
    Number(i64),
}

struct Case {
    opcode: Opcode,
    /// As `allows` takes them.
    types: Vec<Type>,
    parts: Vec<Part>,
    access: Option<Access>,
}

fn types() -> Vec<Type> {
    let scalars = [1, 8, 16, 24, 32, 64, 128].map(Type::scalar);
    let shapes =
        [(8, 8), (16, 8), (4, 16), (8, 16), (2, 32), (4, 32), (2, 64), (4, 8), (2, 16), (8, 32), (3, 32)];
    let vectors = shapes.map(|(lanes, bits)| Type::scalar(bits).with_lanes(lanes));
    [&scalars[..], &vectors, &[AARCH64.pointer(0)]].concat()
}

fn cases() -> Vec<Case> {
    use Part::*;
    let (mut cases, pointer, word) = (Vec::new(), AARCH64.pointer(0), Type::scalar(64));
    let mut add = |opcodes: &[Opcode], types: &[Type], parts: &[Part], access| {
        let case = |&opcode| Case { opcode, types: types.into(), parts: parts.into(), access };
        cases.extend(opcodes.iter().map(case));
    };
    for a in types() {
        let is_integer = a.address_space().is_none();
        for &(count, opcodes) in UNIFORM.iter().filter(|row| is_integer || row.0 == 0) {
            add(opcodes, &[a], &[vec![Result(a)], vec![Input(a); count]].concat(), None);
        }
        add(&[G_CONSTANT], &[a], &[Result(a), Number(1)], None);
        if is_integer {
            add(&[G_SEXT_INREG], &[a], &[Result(a), Input(a), Number(3)], None);
            add(&[G_CTLZ, G_CTTZ, G_CTPOP], &[a, a], &[Result(a), Input(a)], None);
            add(&[G_UDIVREM, G_SDIVREM], &[a], &[Result(a), Result(a), Input(a), Input(a)], None);
        }
        let lane = a.lane();
        add(&[G_EXTRACT_VECTOR_ELT], &[lane, a, word], &[Result(lane), Input(a), Constant(word, 1)], None);
        add(
            &[G_BUILD_VECTOR],
            &[a, lane],
            &[vec![Result(a)], vec![Input(lane); a.lanes() as usize]].concat(),
            None,
        );
        for b in types() {
            add(CASTS, &[a, b], &[Result(a), Input(b)], None);
            if b.is_vector() && a.lane() == b.lane() {
                add(&[G_CONCAT_VECTORS], &[a, b], &[Result(a), Input(b), Input(b)], None);
                add(&[G_UNMERGE_VALUES], &[b, a], &[Result(b), Result(b), Input(a)], None);
            }
            if a == b && is_integer || a.is_scalar() && [Type::scalar(32), word].contains(&b) {
                add(&SHIFTS[..7], &[a, b], &[Result(a), Input(a), Input(b)], None);
                add(&[G_FSHL, G_FSHR], &[a, b], &[Result(a), Input(a), Input(a), Input(b)], None);
                add(&[G_UBFX, G_SBFX], &[a, b], &[Result(a), Input(a), Constant(b, 1), Constant(b, 2)], None);
            }
            add(&SHIFTS[7..], &[a, b], &[Result(a), Input(a), Input(b)], None);
            let memory = |is_store| Some(Access::new(Some(b), 4, is_store));
            add(
                &[G_LOAD, G_ZEXTLOAD, G_SEXTLOAD],
                &[a, pointer],
                &[Result(a), Input(pointer)],
                memory(false),
            );
            add(&[G_STORE], &[a, pointer], &[Input(a), Input(pointer)], memory(true));
            for is_before in [0, 1] {
                let rest = [Input(pointer), Constant(word, 16), Number(is_before)];
                let [load, store] = [[Result(a), Result(pointer)], [Result(pointer), Input(a)]]
                    .map(|it| [&it[..], &rest].concat());
                let loads = [G_INDEXED_LOAD, G_INDEXED_ZEXTLOAD, G_INDEXED_SEXTLOAD];
                add(&loads, &[a, pointer, word], &load, memory(false));
                add(&[G_INDEXED_STORE], &[pointer, a, word], &store, memory(true));
            }
        }
        for truth in [a.with_lane_bits(1), a.with_lane_bits(32)] {
            let less = Number(Predicate::INTEGER.union(Predicate::LESS).number());
            add(&[G_ICMP], &[truth, a], &[Result(truth), less, Input(a), Input(a)], None);
            add(&[G_SELECT], &[a, truth], &[Result(a), Input(truth), Input(a), Input(a)], None);
            if is_integer {
                let parts = [Result(a), Result(truth), Input(a), Input(a)];
                add(&[G_UADDO, G_SADDO, G_USUBO, G_SSUBO], &[a, truth], &parts, None);
            }
        }
    }
    cases
}

impl Case {
    fn is_well_formed(&self) -> bool {
        let shape = |part: &Part| match *part {
            Part::Result(ty) => Shape::Result(ty),
            Part::Input(ty) | Part::Constant(ty, _) => Shape::Input(ty),
            Part::Number(number) => Shape::of(&Operand::Imm(number), |_| None),
        };
        let [first, last] = [self.types[0], self.types[self.types.len() - 1]];
        let shapes: Vec<_> = self.parts.iter().map(shape).collect();
        misfit(self.opcode, AARCH64.info(self.opcode), &shapes).is_none()
            && match self.opcode {
                G_BSWAP => first.lane_bits().is_multiple_of(16),
                G_BITCAST => first != last && first.address_space().or(last.address_space()).is_none(),
                G_PTR_ADD => last.bits() == first.bits(),
                _ => true,
            }
    }

    /// A function that loads the inputs and stores the results, so that nothing folds.
    fn function(&self, name: usize, is_legalized: bool) -> String {
        let (mut before, mut after) = (String::new(), String::new());
        let (mut results, mut inputs) = (Vec::new(), Vec::new());
        for (at, part) in self.parts.iter().enumerate() {
            // A vector of bits cannot be in memory, so it travels in the lanes that it is about.
            let wide = self.types.iter().find(|ty| ty.lane_bits() > 1).unwrap_or(&self.types[0]);
            match *part {
                Part::Result(ty) if ty.is_vector() && ty.lane_bits() == 1 => {
                    results.push(format!("%v{at}:_({ty})"));
                    after += &format!("    %w:_({wide}) = G_SEXT %v{at}\n");
                    after += &format!("    G_STORE %w, %p :: (volatile store ({wide}))\n");
                    continue;
                }
                Part::Input(ty) if ty.is_vector() && ty.lane_bits() == 1 => {
                    before += &format!("    %w:_({wide}) = G_LOAD %p :: (volatile load ({wide}))\n");
                    before += &format!("    %v{at}:_({ty}) = G_TRUNC %w\n");
                }
                Part::Result(ty) => {
                    results.push(format!("%v{at}:_({ty})"));
                    after += &format!("    G_STORE %v{at}, %p :: (volatile store ({ty}))\n");
                    continue;
                }
                Part::Input(ty) => {
                    before += &format!("    %v{at}:_({ty}) = G_LOAD %p :: (volatile load ({ty}))\n")
                }
                Part::Constant(ty, value) => {
                    before += &format!("    %v{at}:_({ty}) = G_CONSTANT i{} {value}\n", ty.bits())
                }
                Part::Number(_) => {}
            }
            inputs.push(match (*part, self.opcode) {
                (Part::Number(_), G_ICMP) => "intpred(ult)".into(),
                (Part::Number(number), G_CONSTANT) => format!("i{} {number}", self.types[0].bits()),
                (Part::Number(number), _) => number.to_string(),
                _ => format!("%v{at}"),
            });
        }
        let memory = self.access.and_then(|access| {
            Some(format!(" :: ({} ({}))", if access.is_store { "store" } else { "load" }, access.ty?))
        });
        format!(
            "---\nname: f{name}\nlegalized: {is_legalized}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    \
             liveins: $x0\n    %p:_(p0) = COPY $x0\n{before}    {}{}{} {}{}\n{after}    RET_ReallyLR\n...\n",
            results.join(", "),
            if results.is_empty() { "" } else { " = " },
            AARCH64.info(self.opcode).name,
            inputs.join(", "),
            memory.unwrap_or_default(),
        )
    }
}

fn check(is_legalized: bool, features: u64) {
    let mut cases = cases();
    cases.retain(|it| it.is_well_formed() && allows(is_legalized, features, it.opcode, &it.types, it.access));
    assert!(cases.len() > 300, "only {} instructions are allowed", cases.len());
    let text: String =
        cases.iter().enumerate().map(|(name, case)| case.function(name, is_legalized)).collect();
    let stage = if is_legalized { "post" } else { "pre" };
    let mut llc = Command::new("llc-22")
        .args(["-x", "mir", "-mtriple=aarch64", "-O2", "-global-isel", "-global-isel-abort=2"])
        .args(["-verify-machineinstrs", "-stop-after=instruction-select", "-o", "/dev/null"])
        .arg(format!("-start-after=aarch64-{stage}legalizer-combiner"))
        .args((features & CSSC != 0).then_some("-mattr=+cssc"))
        .arg("-pass-remarks-missed=gisel.*")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("llc-22 must be installed");
    llc.stdin.take().expect("it is piped").write_all(text.as_bytes()).expect("llc reads it all");
    let outcome = llc.wait_with_output().expect("llc ends");
    let complaints = String::from_utf8_lossy(&outcome.stderr);
    let describe = |line: &str| {
        let case = &cases[line.rsplit_once("(in function: f")?.1.strip_suffix(')')?.parse::<usize>().ok()?];
        let types: Vec<_> =
            case.types.iter().chain(&case.access.and_then(|it| it.ty)).map(Type::to_string).collect();
        Some(format!("{} {}", AARCH64.info(case.opcode).name, types.join(" ")))
    };
    let lines: Vec<_> = complaints.lines().map(|line| describe(line).unwrap_or(line.into())).collect();
    assert!(outcome.status.success() && lines.is_empty(), "llc refuses:\n{}", lines.join("\n"));
}

#[test]
fn the_legalizer_takes_what_is_allowed_before_it() {
    check(false, 0);
}

#[test]
fn the_selector_takes_what_is_allowed_after_the_legalizer() {
    check(true, 0);
    check(true, CSSC);
}
