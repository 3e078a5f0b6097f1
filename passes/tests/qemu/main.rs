//! Compares the definition of every defined opcode with the real instruction under QEMU: its results, the
//! memory around its access, its branch decision and its flags.

mod aarch64;
mod cases;
mod hexagon;
mod isa;
mod program;
mod record;

use bittracker::semantics::{Computation, NodeId};
use cases::Variant;
use isa::Isa;
use record::{Form, State};
use std::collections::BTreeMap;

/// An opcode, and the one whose definition it is held to.
type Claim = (Form, Form);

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
fn every_hexagon_definition_agrees_with_qemu() {
    assert_agreement(&hexagon::ISA, SHORT);
}

#[test]
fn every_aarch64_definition_agrees_with_qemu() {
    assert_agreement(&aarch64::ISA, SHORT);
}

#[test]
#[ignore = "`make check-semantics` runs it"]
fn every_hexagon_definition_agrees_with_qemu_at_length() {
    assert_agreement(&hexagon::ISA, FULL);
}

#[test]
#[ignore = "`make check-semantics` runs it"]
fn every_aarch64_definition_agrees_with_qemu_at_length() {
    assert_agreement(&aarch64::ISA, FULL);
}

#[test]
fn wrong_aarch64_definitions_are_caught() {
    let planted = [
        ("SBFMWri", "UBFMWri", "results"),
        ("CCMNXr", "CCMPXr", "results"),
        ("LDRXpre", "LDRXpost", "results"),
        ("STURHHi", "STURBBi", "memory"),
        ("TBZX", "TBNZX", "branch"),
    ];
    assert_caught(&aarch64::ISA, &planted);
}

#[test]
fn wrong_hexagon_definitions_are_caught() {
    let planted = [
        ("A2_addh_l16_hl", "A2_addh_l16_ll", "results"),
        ("L2_loadrb_pi", "L2_loadrub_pi", "results"),
        ("S2_asl_r_r", "S2_lsl_r_r", "results"),
        ("V6_hi", "V6_lo", "results"),
        ("V6_vdealb", "V6_vshuffb", "results"),
        ("V6_veqh", "V6_veqb", "results"),
        ("S2_storerf_io", "S2_storerh_io", "memory"),
        ("A2_abssat", "A2_abs", "overflow"),
        ("J2_jumpf", "J2_jumpt", "branch"),
    ];
    assert_caught(&hexagon::ISA, &planted);
}

/// Each of `planted` is an opcode, another whose definition it is given, and what must then differ.
fn assert_caught(isa: &'static Isa, planted: &[(&'static str, &str, &'static str)]) {
    let form = |name| Form { isa, info: isa.target.info(isa.target.opcode(name).unwrap()) };
    let claims: Vec<Claim> = planted.iter().map(|&(real, wrong, _)| (form(real), form(wrong))).collect();
    let faults = faults(isa, &claims, SHORT);
    for &(real, wrong, aspect) in planted {
        assert!(faults.contains_key(&(real, aspect)), "{real} passed with the definition of {wrong}");
    }
}

fn assert_agreement(isa: &'static Isa, effort: Effort) {
    let forms = isa.target.opcodes().map(|opcode| Form { isa, info: isa.target.info(opcode) });
    let claims: Vec<Claim> = forms.filter(|&form| cases::is_defined(form)).map(|form| (form, form)).collect();
    assert!(!claims.is_empty(), "no opcode has a definition");
    // Batches bound the size of one program and its records.
    let batches = claims.chunks(200_000 / effort.sets);
    let faults: BTreeMap<_, _> = batches.flat_map(|batch| faults(isa, batch, effort)).collect();
    for ((name, aspect), example) in &faults {
        println!("{name} differs in {aspect}: {example}");
    }
    assert!(faults.is_empty(), "{} disagreements with QEMU", faults.len());
    let wide = claims.iter().filter(|claim| claim.0.info.name.starts_with("V6_")).count();
    let of_hvx = if wide > 0 { format!(", {wide} of them HVX's,") } else { String::new() };
    println!(
        "{}: {} opcodes{of_hvx} agree with QEMU on {} operand sets each",
        isa.target.name(),
        claims.len(),
        effort.sets
    );
}

/// The first example of each way in which each claim is wrong.
fn faults(isa: &Isa, claims: &[Claim], effort: Effort) -> BTreeMap<(&'static str, &'static str), String> {
    let variants: Vec<Variant> = claims.iter().flat_map(|&claim| variants(claim, effort)).collect();
    let starts = variants.iter().flat_map(|variant| variant.states.iter().map(move |state| (variant, state)));
    let mut faults = BTreeMap::new();
    for ((variant, start), real) in starts.zip(program::run(isa, &variants)) {
        let mut start = start.clone();
        if (isa.takes_frame_object)(variant.form.info) {
            start.operands[1] = real.operands[1];
        }
        let ours = interpret(variant.form, &variant.computations, &start);
        let aspects = [
            ("results", (&ours.operands, &ours.upper_words) != (&real.operands, &real.upper_words)),
            ("memory", ours.window != real.window),
            ("overflow", ours.overflow != real.overflow),
            ("branch", ours.taken != real.taken),
        ];
        for (aspect, _) in aspects.into_iter().filter(|&(_, differs)| differs) {
            let example = || format!("\n  from {start:x?}\n  ours {ours:x?}\n  QEMU {real:x?}");
            faults.entry((variant.form.info.name, aspect)).or_insert_with(example);
        }
    }
    faults
}

fn variants((form, like): Claim, effort: Effort) -> Vec<Variant> {
    // Seeding by name keeps an opcode's cases the same when others are added.
    let seed = form.info.name.bytes().fold(0, |seed: u64, byte| seed.rotate_left(7) ^ u64::from(byte));
    let mut rng = fastrand::Rng::with_seed(seed);
    let count = if cases::has_immediates(form) { effort.variants } else { 1 };
    (0..count).map(|index| Variant::choose(&mut rng, form, like, index, effort.sets / count)).collect()
}

/// The state that the definition leads to.
fn interpret(form: Form, computations: &[Computation], start: &State) -> State {
    let bytes_at = |address: u64, bytes: u32| {
        let offset = (address - start.window_address) as usize;
        offset..offset + bytes as usize
    };
    let load = |address, bytes| record::little_endian(&start.window[bytes_at(address, bytes)]);
    let (mut inputs, mut end, mut values) = (start.clone(), start.clone(), Vec::new());
    for computation in computations {
        let definition = computation.definition;
        let operand = |index| *inputs.word(computation.input(index).operand, computation.input(index).word);
        definition.evaluate(operand, load, &mut values);
        let value = |id: NodeId| values[id.index()];
        for (node, place) in computation.results() {
            *end.word(form.results().nth(place.operand).unwrap(), place.word) = value(node);
        }
        if let Some(store) = definition.store() {
            let bytes = definition.node(store.value).width / 8;
            let stored = &value(store.value).to_le_bytes()[..bytes as usize];
            end.window[bytes_at(value(store.address), bytes)].copy_from_slice(stored);
        }
        end.overflow |= definition.overflow().is_some_and(|id| value(id) != 0);
        end.taken |= definition.branch().is_some_and(|id| value(id) != 0);
    }
    end
}
