//! Compares the definition of every defined opcode with the real instruction under QEMU: its results, the
//! memory around its access, its branch decision and the overflow flag.

mod cases;
mod program;
mod record;

use bittracker::semantics::{Definition, NodeId};
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{OpcodeInfo, OperandInfo};
use cases::Variant;
use record::State;
use std::collections::BTreeMap;

/// An opcode, and the definition that it is held to.
type Claim = (&'static OpcodeInfo, &'static Definition);

/// How hard each opcode is tried.
#[derive(Clone, Copy)]
struct Effort {
    /// The number of operand sets.
    sets: usize,
    /// The number of choices of immediates that those are spread over.
    variants: usize,
}

const SHORT: Effort = Effort { sets: 256, variants: 8 };
const FULL: Effort = Effort { sets: 4096, variants: 128 };

#[test]
fn every_definition_agrees_with_qemu() {
    assert_agreement(SHORT);
}

#[test]
#[ignore = "`make check-semantics` runs it"]
fn every_definition_agrees_with_qemu_at_length() {
    assert_agreement(FULL);
}

#[test]
fn wrong_definitions_are_caught() {
    let planted = [
        ("A2_addh_l16_hl", "A2_addh_l16_ll", "results"),
        ("L2_loadrb_pi", "L2_loadrub_pi", "results"),
        ("S2_asl_r_r", "S2_lsl_r_r", "results"),
        ("V6_hi", "V6_lo", "results"),
        ("S2_storerf_io", "S2_storerh_io", "memory"),
        ("A2_abssat", "A2_abs", "overflow"),
        ("J2_jumpf", "J2_jumpt", "branch"),
    ];
    let opcode = |name| HEXAGON.opcode(name).unwrap();
    let claim = |(real, wrong, _)| (HEXAGON.info(opcode(real)), HEXAGON.definition(opcode(wrong)).unwrap());
    let faults = faults(&planted.map(claim), SHORT);
    for (real, wrong, aspect) in planted {
        assert!(faults.contains_key(&(real, aspect)), "{real} passed with the definition of {wrong}");
    }
}

fn assert_agreement(effort: Effort) {
    let claim = |opcode| Some((HEXAGON.info(opcode), HEXAGON.definition(opcode)?));
    let claims: Vec<Claim> = HEXAGON.opcodes().filter_map(claim).collect();
    // Batches bound the size of one program and its records.
    let batches = claims.chunks(200_000 / effort.sets);
    let faults: BTreeMap<_, _> = batches.flat_map(|batch| faults(batch, effort)).collect();
    for ((name, aspect), example) in &faults {
        println!("{name} differs in {aspect}: {example}");
    }
    assert!(faults.is_empty(), "{} disagreements with QEMU", faults.len());
    println!("{} opcodes agree with QEMU on {} operand sets each", claims.len(), effort.sets);
}

/// The first example of each way in which each claim is wrong.
fn faults(claims: &[Claim], effort: Effort) -> BTreeMap<(&'static str, &'static str), String> {
    let variants: Vec<Variant> = claims.iter().flat_map(|&claim| variants(claim, effort)).collect();
    let starts = variants.iter().flat_map(|variant| variant.states.iter().map(move |state| (variant, state)));
    let mut faults = BTreeMap::new();
    for ((variant, start), real) in starts.zip(program::run(&variants)) {
        let mut start = start.clone();
        if program::takes_frame_object(variant.info) {
            start.operands[1] = real.operands[1];
        }
        let ours = interpret(variant.definition, &start);
        let aspects = [
            ("results", ours.operands != real.operands),
            ("memory", ours.window != real.window),
            ("overflow", ours.overflow != real.overflow),
            ("branch", ours.taken != real.taken),
        ];
        for (aspect, _) in aspects.into_iter().filter(|&(_, differs)| differs) {
            let example = || format!("\n  from {start:x?}\n  ours {ours:x?}\n  QEMU {real:x?}");
            faults.entry((variant.info.name, aspect)).or_insert_with(example);
        }
    }
    faults
}

fn variants((info, definition): Claim, effort: Effort) -> Vec<Variant> {
    // Seeding by name keeps an opcode's cases the same when others are added.
    let seed = info.name.bytes().fold(0, |seed: u64, byte| seed.rotate_left(7) ^ u64::from(byte));
    let mut rng = fastrand::Rng::with_seed(seed);
    let has_immediates = info.operands.iter().any(|operand| matches!(operand, OperandInfo::Imm(_)));
    let count = if has_immediates { effort.variants } else { 1 };
    (0..count).map(|index| Variant::choose(&mut rng, info, definition, index, effort.sets / count)).collect()
}

/// The state that the definition leads to.
fn interpret(definition: &Definition, start: &State) -> State {
    let bytes_at = |address: u64, bytes: u32| {
        let offset = (address - start.window_address) as usize;
        offset..offset + bytes as usize
    };
    let load = |address, bytes| record::little_endian(&start.window[bytes_at(address, bytes)]);
    let mut values = Vec::new();
    definition.evaluate(|position| start.operands[position], load, &mut values);
    let value = |id: NodeId| values[id.index()];
    let mut end = start.clone();
    for (operand, &result) in end.operands.iter_mut().zip(definition.results()) {
        *operand = value(result);
    }
    if let Some(store) = definition.store() {
        let bytes = definition.node(store.value).width / 8;
        let stored = &value(store.value).to_le_bytes()[..bytes as usize];
        end.window[bytes_at(value(store.address), bytes)].copy_from_slice(stored);
    }
    end.overflow = definition.overflow().is_some_and(|id| value(id) != 0);
    end.taken = definition.branch().is_some_and(|id| value(id) != 0);
    end
}
