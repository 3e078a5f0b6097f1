//! Each generic opcode that computes a value, alone in a function, against llc and QEMU. The list comes from the
//! table, so a new definition cannot escape it. Random functions cover memory and the variadic opcodes.

use crate::generate::{Case, file};
use crate::native::compare;
use crate::stage::GENERIC;
use bittracker::mir::text::read_functions;
use bittracker::target::aarch64::AARCH64;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, OpcodeFlags, OperandInfo, Type};
use std::collections::BTreeSet;

const BIT: Type = Type::scalar(1);
const TYPES: [Type; 4] =
    [Type::scalar(8), Type::scalar(32), Type::scalar(64), Type::scalar(16).with_lanes(4)];

/// Their second type is a condition or a carry.
const WITH_BIT: [Opcode; 13] = [
    G_SELECT, G_UADDO, G_SADDO, G_USUBO, G_SSUBO, G_UMULO, G_SMULO, G_UADDE, G_SADDE, G_USUBE, G_SSUBE,
    G_ICMP, G_FCMP,
];
/// These promise what random inputs do not keep, or take no register.
const LEFT_OUT: [Opcode; 7] =
    [G_ASSERT_ZEXT, G_ASSERT_SEXT, G_ASSERT_ALIGN, G_CONSTANT, G_FCONSTANT, G_FRAME_INDEX, G_GLOBAL_VALUE];
/// llc does not compile these for AArch64, or only with constant inputs.
const NOT_COMPILED: [&str; 5] = ["G_PTRMASK", "G_SBFX", "G_SSHLSAT", "G_UBFX", "G_USHLSAT"];

fn extras(opcode: Opcode) -> Vec<String> {
    let each = |kind: &str, names: &str| names.split(' ').map(|name| format!("{kind}({name})")).collect();
    match opcode {
        G_ICMP => each("intpred", "eq ne ugt uge ult ule sgt sge slt sle"),
        G_FCMP => each("floatpred", "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"),
        _ => vec!["5".into()],
    }
}

/// The first two types that `opcode` is tried with.
fn type_pairs(opcode: Opcode) -> Vec<[Type; 2]> {
    let (pointer, long) = (AARCH64.pointer(0), Type::scalar(64));
    match opcode {
        G_PTR_ADD | G_PTRMASK | G_INTTOPTR => vec![[pointer, long]],
        G_PTRTOINT => vec![[long, pointer]],
        G_EXTRACT_VECTOR_ELT => vec![[TYPES[3].lane(), TYPES[3]]],
        G_INSERT_VECTOR_ELT => vec![[TYPES[3], TYPES[3].lane()]],
        G_FNEG | G_FABS | G_FCOPYSIGN => vec![[TYPES[1]; 2], [long; 2]],
        G_ICMP | G_FCMP => TYPES[usize::from(opcode == G_FCMP)..3].iter().map(|&ty| [BIT, ty]).collect(),
        _ if WITH_BIT.contains(&opcode) => TYPES[..3].iter().map(|&ty| [ty, BIT]).collect(),
        G_ZEXT | G_SEXT | G_ANYEXT => vec![[long, TYPES[0]]],
        G_TRUNC | G_EXTRACT => vec![[TYPES[0], long]],
        G_TRUNC_SSAT_S | G_TRUNC_SSAT_U | G_TRUNC_USAT_U => vec![[TYPES[3], TYPES[1].with_lanes(4)]],
        G_INSERT => vec![[long, TYPES[0]]],
        G_BITCAST => vec![[long, TYPES[3]]],
        _ => TYPES.map(|ty| [ty; 2]).into(),
    }
}

/// Loads the inputs, and stores the results. From `small` on they are below 4, as amounts and indices must be.
fn body(opcode: Opcode, types: [Type; 2], extra: &str, small: usize) -> String {
    let info = AARCH64.info(opcode);
    let (mut before, mut after, mut words) = (String::new(), String::new(), Vec::new());
    for (at, operand) in info.operands.iter().enumerate() {
        let &OperandInfo::Typed(index) = operand else {
            words.push(extra.to_owned());
            continue;
        };
        let ty = types.get(usize::from(index)).copied().unwrap_or(Type::scalar(64));
        let held = if ty == BIT { Type::scalar(8) } else { ty };
        before +=
            &format!("%d{at}:_(s64) = G_CONSTANT i64 {}\n%p{at}:_(p0) = G_PTR_ADD %base, %d{at}\n", 8 * at);
        let cast = |opcode| if ty == BIT { opcode } else { "COPY" };
        if at < info.results.into() {
            after += &format!("%m{at}:_({held}) = {} %v{at}\n", cast("G_ZEXT"));
            after += &format!("G_STORE %m{at}, %p{at} :: (store ({held}))\n");
            words.push(format!("%v{at}:_({ty})"));
            continue;
        }
        before += &format!("%m{at}:_({held}) = G_LOAD %p{at} :: (load ({held}))\n");
        if at >= small && ty != BIT && ty.address_space().is_none() {
            let mask = (0..ty.lanes()).fold(0u64, |mask, lane| mask | 3 << (lane * ty.lane_bits()));
            before += &format!("%k{at}:_(s{0}) = G_CONSTANT i{0} {mask}\n", ty.bits());
            before +=
                &format!("%l{at}:_({ty}) = {} %k{at}\n", if ty.is_vector() { "G_BITCAST" } else { "COPY" });
            before += &format!("%v{at}:_({ty}) = G_AND %m{at}, %l{at}\n");
        } else {
            before += &format!("%v{at}:_({ty}) = {} %m{at}\n", cast("G_TRUNC"));
        }
        words.push(format!("%v{at}"));
    }
    let (results, inputs) = words.split_at(info.results.into());
    format!("{before}{} = {} {}\n{after}", results.join(", "), info.name, inputs.join(", "))
}

fn case(seed: u64, body: &str) -> Case {
    let body =
        format!("liveins: $x0\n%base:_(p0) = COPY $x0\n{body}$w0 = COPY $wzr\nRET_ReallyLR implicit $w0");
    let document = format!(
        "---\nname: f{seed}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    {}\n...\n",
        body.replace('\n', "\n    ")
    );
    Case { stage: &GENERIC[0], seed, processor: String::new(), signature: format!("@f{seed}()"), document }
}

fn is_defined(case: &Case, opcode: Opcode) -> bool {
    read_functions(&file(&[case])).is_ok_and(|functions| {
        let function = &functions[0];
        let mut insts = function.blocks().flat_map(|block| function.insts(block));
        insts.any(|inst| function.opcode(inst) == opcode && function.definition(inst).is_some())
    })
}

#[test]
fn each_generic_opcode_runs_as_interpreted() {
    let (mut cases, mut names) = (Vec::new(), Vec::new());
    for opcode in AARCH64.generic_opcodes().filter(|opcode| !LEFT_OUT.contains(opcode)) {
        let info = AARCH64.info(opcode);
        if info.results == 0
            || info.flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE).union(OpcodeFlags::VARIADIC))
        {
            continue;
        }
        for (types, extra) in type_pairs(opcode)
            .into_iter()
            .flat_map(|it| extras(opcode).into_iter().map(move |extra| (it, extra)))
        {
            for small in 2..=info.operands.len() {
                let case = case(cases.len() as u64, &body(opcode, types, &extra, small));
                if is_defined(&case, opcode) {
                    cases.push(case);
                    names.push(info.name);
                }
            }
        }
    }
    let (faults, compared) = compare(&cases, 24);
    for (&seed, fault) in &faults {
        let (name, document) = (names[seed as usize], &cases[seed as usize].document);
        println!("{name} differs in {}: {}\n{document}", fault.check, fault.detail);
    }
    assert!(faults.is_empty(), "{} functions differ", faults.len());
    let compared: BTreeSet<_> = compared.into_iter().map(|seed| names[seed as usize]).collect();
    let missing: BTreeSet<_> = names.iter().copied().filter(|name| !compared.contains(name)).collect();
    println!("{} opcodes were compared", compared.len());
    assert_eq!(missing, NOT_COMPILED.into());
}
