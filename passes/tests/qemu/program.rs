//! Turns variants into MIR functions, builds them into one program, and runs that under QEMU.

use crate::cases::Variant;
use crate::record::{self, ARENA, State, TAKEN, VECTOR_BYTES, class_at};
use bittracker::target::{OpcodeFlags, OpcodeInfo};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

/// Runs every state of every variant, and returns the states that they end in, in the same order.
pub fn run(variants: &[Variant]) -> Vec<State> {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    build(folder, variants);
    let runs = || variants.iter().enumerate().flat_map(|(n, v)| v.states.iter().map(move |s| (n, v, s)));
    let input: Vec<u8> =
        runs().flat_map(|(index, variant, state)| state.encode(variant.info, index)).collect();
    fs::write(folder.join("input"), input).unwrap();
    let qemu = Command::new("qemu-hexagon")
        .arg("program")
        .current_dir(folder)
        .stdin(File::open(folder.join("input")).unwrap())
        .stdout(File::create(folder.join("output")).unwrap())
        .status()
        .expect("qemu-hexagon is installed");
    let output = fs::read(folder.join("output")).unwrap();
    let mut rest = &output[..];
    let decode = |(_, variant, state): (_, &Variant, _)| {
        let bytes = rest.split_off(..record::size(variant.info));
        let name = variant.info.name;
        State::decode(variant.info, bytes.unwrap_or_else(|| panic!("{name} ended QEMU ({qemu}): {state:x?}")))
    };
    runs().map(decode).collect()
}

fn build(folder: &Path, variants: &[Variant]) {
    let functions: String = variants.iter().enumerate().map(|(n, variant)| function(n, variant)).collect();
    let list: String = (0..variants.len()).map(|index| format!("FUNCTION(f{index})\n")).collect();
    fs::write(folder.join("functions.mir"), functions).unwrap();
    fs::write(folder.join("functions.h"), list).unwrap();
    fs::write(folder.join("driver.c"), include_str!("driver.c")).unwrap();
    let commands = [
        "llc-22 -mtriple=hexagon -mcpu=hexagonv67 -mattr=-small-data,+hvxv67,+hvx-length128b -O0 \
         -start-before=finalize-isel -filetype=obj functions.mir",
        &format!(
            "clang-22 --target=hexagon-unknown-linux-musl -mv67 -G0 -O1 -fno-pic -ffreestanding -Wall \
             -Wextra -Werror -DARENA_SIZE=\"{}\" -c driver.c",
            ARENA.end - ARENA.start
        ),
        &format!(
            "ld.lld-22 -static --section-start=.arena={:#x} driver.o functions.o -o program",
            ARENA.start
        ),
    ];
    for command in commands {
        let mut words = command.split_whitespace();
        let output = Command::new(words.next().unwrap()).args(words).current_dir(folder).output();
        let output = output.unwrap_or_else(|error| panic!("{command}: {error}"));
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

/// A function that takes a record in r0, loads the inputs from it, runs the instruction and stores the results.
fn function(index: usize, variant: &Variant) -> String {
    let info = variant.info;
    let positions = 0..info.operands.len();
    let (results, inputs): (Vec<_>, Vec<_>) = positions.partition(|&at| at < usize::from(info.results));
    let mut lines = vec!["liveins: $r0".to_owned(), "%record:intregs = COPY $r0".to_owned()];
    lines.extend(inputs.iter().flat_map(|&position| load(info, position)));
    lines.extend(instruction(variant, &results, &inputs));
    lines.extend(results.iter().flat_map(|&position| store(info, position)));
    lines.push(RETURN.to_owned());
    if info.flags.has(OpcodeFlags::BRANCH) {
        let fall_through = if info.flags.has(OpcodeFlags::BARRIER) { "" } else { ", %bb.1" };
        lines.insert(0, format!("successors: %bb.2{fall_through}"));
        lines.extend(["bb.2:".to_owned(), format!("S4_storeiri_io %record, {TAKEN}, 1"), RETURN.to_owned()]);
    }
    let stack = if takes_frame_object(info) { "stack: [{ id: 0, size: 8, alignment: 8 }]\n" } else { "" };
    let body = lines.join("\n    ");
    format!("---\nname: f{index}\ntracksRegLiveness: true\n{stack}body: |\n  bb.0:\n    {body}\n...\n")
}

const RETURN: &str = "PS_jmpret $r31, implicit-def dead $pc";

pub fn takes_frame_object(info: &OpcodeInfo) -> bool {
    info.name == "PS_fi"
}

fn instruction(variant: &Variant, results: &[usize], inputs: &[usize]) -> Vec<String> {
    let info = variant.info;
    let operand = |&position: &usize| match (&variant.immediates[position], class_at(info, position)) {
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
    if !info.flags.has(OpcodeFlags::BRANCH) {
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

fn load(info: &OpcodeInfo, position: usize) -> Vec<String> {
    let Some((class, _)) = class_at(info, position) else { return Vec::new() };
    let (value, at) = (format!("%v{position}:{class}"), record::slot(info, position));
    let word = format!("%w{position}:intregs");
    let through_word = |opcode| {
        vec![format!("{word} = L2_loadri_io %record, {at}"), format!("{value} = {opcode} %w{position}")]
    };
    match class {
        // The function reports the object's address, which only it can know.
        _ if takes_frame_object(info) => {
            vec![format!("{word} = A2_addi %stack.0, 0"), format!("S2_storeri_io %record, {at}, {word}")]
        }
        "intregs" => vec![format!("{value} = L2_loadri_io %record, {at}")],
        "doubleregs" => vec![format!("{value} = L2_loadrd_io %record, {at}")],
        "predregs" => through_word("C2_tfrrp"),
        "modregs" => through_word("A2_tfrrcr"),
        "hvxvr" => vec![format!("{value} = V6_vL32b_ai %record, {at}")],
        "hvxwr" => vec![
            format!("%low:hvxvr = V6_vL32b_ai %record, {at}"),
            format!("%high:hvxvr = V6_vL32b_ai %record, {}", at + VECTOR_BYTES),
            format!("{value} = REG_SEQUENCE %low, %subreg.vsub_lo, %high, %subreg.vsub_hi"),
        ],
        _ => panic!("{} reads a register of class {class}, which this test cannot fill", info.name),
    }
}

fn store(info: &OpcodeInfo, position: usize) -> Vec<String> {
    let (value, at) = (format!("%v{position}"), record::slot(info, position));
    match class_at(info, position).unwrap().0 {
        "intregs" => vec![format!("S2_storeri_io %record, {at}, {value}")],
        "doubleregs" => vec![format!("S2_storerd_io %record, {at}, {value}")],
        "predregs" => {
            vec![format!("%out:intregs = C2_tfrpr {value}"), format!("S2_storeri_io %record, {at}, %out")]
        }
        "hvxvr" => vec![format!("V6_vS32b_ai %record, {at}, {value}")],
        "hvxwr" => vec![
            format!("V6_vS32b_ai %record, {at}, {value}.vsub_lo"),
            format!("V6_vS32b_ai %record, {}, {value}.vsub_hi", at + VECTOR_BYTES),
        ],
        class => panic!("{} writes a register of class {class}, which this test cannot read", info.name),
    }
}
