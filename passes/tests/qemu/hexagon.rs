//! How a Hexagon instruction is run.

use crate::cases::{Immediate, Variant};
use crate::isa::Isa;
use crate::program;
use crate::record::{Form, TAKEN, VECTOR_BYTES};
use bittracker::semantics::Computation;
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{OpcodeFlags, OpcodeInfo};

pub static ISA: Isa = Isa {
    target: &HEXAGON,
    llc_flags: "-mtriple=hexagon -mcpu=hexagonv69 -mattr=-small-data,+hvxv69,+hvx-length128b",
    clang_flags: "--target=hexagon-unknown-linux-musl -mv67 -G0",
    qemu: "qemu-hexagon",
    flags: None,
    needs_alignment: true,
    has_modes: false,
    definition,
    is_wrong_in_qemu,
    takes_frame_object,
    function,
};

fn definition(form: Form, _: &[Option<Immediate>]) -> Vec<Computation<'static>> {
    let (opcode, cpu) =
        (HEXAGON.opcode(form.info.name).unwrap(), HEXAGON.cpu("", "+hvx-length128b").unwrap());
    let words = HEXAGON.vector_definition(opcode, &cpu).into_iter().flat_map(|it| it.computations());
    HEXAGON.definition(opcode).map(Computation::from).into_iter().chain(words).collect()
}

/// QEMU 10 takes these two jumps when any bit of the predicate is set, where the machine reads only bit 0.
fn is_wrong_in_qemu(info: &OpcodeInfo, operands: &[u64]) -> bool {
    matches!(info.name, "J2_jumptnew" | "J2_jumptnewpt") && operands[0] != 0 && operands[0] & 1 == 0
}

fn function(variant: &Variant) -> String {
    let (form, info) = (variant.form, variant.form.info);
    let positions = 0..info.operands.len();
    let (results, inputs): (Vec<_>, Vec<_>) = positions.partition(|&at| at < usize::from(info.results));
    let mut lines = vec!["liveins: $r0".to_owned(), "%record:intregs = COPY $r0".to_owned()];
    // A vector's offset does not reach every slot.
    let slot = |at: usize| format!("%slot{at}:intregs = A2_addi %record, {}", form.slot(at));
    lines.extend((0..info.operands.len()).filter(|&at| form.word_count(at) > 1).map(slot));
    lines.extend(inputs.iter().flat_map(|&position| load(form, position)));
    lines.extend(instruction(variant, &results, &inputs));
    lines.extend(results.iter().flat_map(|&position| store(form, position)));
    lines.push(RETURN.to_owned());
    if info.flags.intersects(OpcodeFlags::BRANCH) {
        let fall_through = if info.flags.intersects(OpcodeFlags::BARRIER) { "" } else { ", %bb.1" };
        lines.insert(0, format!("successors: %bb.2{fall_through}"));
        lines.extend(["bb.2:".to_owned(), format!("S4_storeiri_io %record, {TAKEN}, 1"), RETURN.to_owned()]);
    }
    let stack = if takes_frame_object(info) { "stack: [{ id: 0, size: 8, alignment: 8 }]\n" } else { "" };
    stack.to_owned() + &program::body(&lines)
}

/// A 1 in each byte of a word.
const EACH_BYTE: u32 = 0x0101_0101;
const RETURN: &str = "PS_jmpret $r31, implicit-def dead $pc";

fn takes_frame_object(info: &OpcodeInfo) -> bool {
    info.name == "PS_fi"
}

fn instruction(variant: &Variant, results: &[usize], inputs: &[usize]) -> Vec<String> {
    let (form, info) = (variant.form, variant.form.info);
    let operand = |&position: &usize| match (&variant.immediates[position], form.class_at(position)) {
        (Some(immediate), _) => immediate.text.clone(),
        (None, Some(_)) if takes_frame_object(info) && position == 1 => "%stack.0".to_owned(),
        (None, Some((class, _))) => format!("%v{position}:{class}"),
        (None, None) => "%bb.2".to_owned(),
    };
    let list = |positions: &[usize]| positions.iter().map(operand).collect::<Vec<_>>().join(", ");
    let implicit_defs = info.implicit_defs.iter().map(|name| format!(", implicit-def ${name}"));
    let implicit_uses = info.implicit_uses.iter().map(|name| format!(", implicit undef ${name}"));
    let implicit: String = implicit_defs.chain(implicit_uses).collect();
    let assign = if results.is_empty() { "" } else { " = " };
    let text = format!("{}{assign}{} {}{implicit}", list(results), info.name, list(inputs));
    if !info.flags.intersects(OpcodeFlags::BRANCH) {
        return vec![text];
    }
    let branch = if info.name.contains("new") {
        // A `.new` jump reads a predicate that its own packet writes.
        let jump = text.replace("%v0:predregs", "internal $p0");
        let header = "BUNDLE implicit-def $p0, implicit-def $pc, implicit $r1 {";
        ["$r1 = COPY %w0", header, "$p0 = C2_tfrrp $r1", &jump, "}"].map(String::from).to_vec()
    } else {
        vec![text]
    };
    [branch, vec!["bb.1:".to_owned()]].concat()
}

fn load(form: Form, position: usize) -> Vec<String> {
    let info = form.info;
    let Some((class, _)) = form.class_at(position) else { return Vec::new() };
    let (value, at) = (format!("%v{position}:{class}"), form.slot(position));
    let word = format!("%w{position}:intregs");
    let through_word = |opcode| {
        vec![format!("{word} = L2_loadri_io %record, {at}"), format!("{value} = {opcode} %w{position}")]
    };
    match class {
        // The function reports the object's address, which only it can know.
        _ if takes_frame_object(info) => {
            vec![format!("{word} = A2_addi %stack.0, 0"), format!("S2_storeri_io %record, {at}, {word}")]
        }
        "intregs" | "intregslow8" => vec![format!("{value} = L2_loadri_io %record, {at}")],
        "doubleregs" => vec![format!("{value} = L2_loadrd_io %record, {at}")],
        "predregs" => through_word("C2_tfrrp"),
        "modregs" => through_word("A2_tfrrcr"),
        "hvxvr" => vec![format!("{value} = V6_vL32b_ai %slot{position}, 0")],
        "hvxqr" => vec![
            format!("%bytes{position}:hvxvr = V6_vL32b_ai %slot{position}, 0"),
            format!("{word} = A2_tfrsi {EACH_BYTE}"),
            format!("{value} = V6_vandvrt %bytes{position}, %w{position}"),
        ],
        "hvxwr" => vec![
            format!("%low{position}:hvxvr = V6_vL32b_ai %slot{position}, 0"),
            format!("%high{position}:hvxvr = V6_vL32b_ai %slot{position}, {VECTOR_BYTES}"),
            format!(
                "{value} = REG_SEQUENCE %low{position}, %subreg.vsub_lo, %high{position}, %subreg.vsub_hi"
            ),
        ],
        _ => panic!("{} reads a register of class {class}, which this test cannot fill", info.name),
    }
}

fn store(form: Form, position: usize) -> Vec<String> {
    let info = form.info;
    let (value, at) = (format!("%v{position}"), form.slot(position));
    match form.class_at(position).unwrap().0 {
        "intregs" => vec![format!("S2_storeri_io %record, {at}, {value}")],
        "doubleregs" => vec![format!("S2_storerd_io %record, {at}, {value}")],
        "predregs" => {
            vec![format!("%out:intregs = C2_tfrpr {value}"), format!("S2_storeri_io %record, {at}, %out")]
        }
        "hvxvr" => vec![format!("V6_vS32b_ai %slot{position}, 0, {value}")],
        "hvxqr" => vec![
            format!("%ones:intregs = A2_tfrsi {EACH_BYTE}"),
            format!("%out:hvxvr = V6_vandqrt {value}, %ones"),
            format!("V6_vS32b_ai %slot{position}, 0, %out"),
        ],
        "hvxwr" => vec![
            format!("V6_vS32b_ai %slot{position}, 0, {value}.vsub_lo"),
            format!("V6_vS32b_ai %slot{position}, {VECTOR_BYTES}, {value}.vsub_hi"),
        ],
        class => panic!("{} writes a register of class {class}, which this test cannot read", info.name),
    }
}
