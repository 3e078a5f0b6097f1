//! Turns variants into MIR functions, builds them into one program, and runs that under QEMU.

use crate::cases::Variant;
use crate::isa::Isa;
use crate::record::{ARENA, State};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

/// Runs every state of every variant, and returns the states that they end in, in the same order.
pub fn run(isa: &Isa, variants: &[Variant]) -> Vec<State> {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    build(isa, folder, variants);
    let runs = || variants.iter().enumerate().flat_map(|(n, v)| v.states.iter().map(move |s| (n, v, s)));
    let input: Vec<u8> =
        runs().flat_map(|(index, variant, state)| state.encode(variant.form, index)).collect();
    fs::write(folder.join("input"), input).unwrap();
    let qemu = Command::new(isa.qemu)
        .arg("program")
        .current_dir(folder)
        .stdin(File::open(folder.join("input")).unwrap())
        .stdout(File::create(folder.join("output")).unwrap())
        .status()
        .unwrap_or_else(|error| panic!("{}: {error}", isa.qemu));
    let output = fs::read(folder.join("output")).unwrap();
    let mut rest = &output[..];
    let decode = |(_, variant, state): (_, &Variant, _)| {
        let bytes = rest.split_off(..variant.form.size());
        let name = variant.form.info.name;
        State::decode(variant.form, bytes.unwrap_or_else(|| panic!("{name} ended QEMU ({qemu}): {state:x?}")))
    };
    runs().map(decode).collect()
}

fn build(isa: &Isa, folder: &Path, variants: &[Variant]) {
    let document = |(index, variant)| {
        format!("---\nname: f{index}\ntracksRegLiveness: true\n{}...\n", (isa.function)(variant))
    };
    let functions: String = variants.iter().enumerate().map(document).collect();
    let list: String = (0..variants.len()).map(|index| format!("FUNCTION(f{index})\n")).collect();
    fs::write(folder.join("functions.mir"), functions).unwrap();
    fs::write(folder.join("functions.h"), list).unwrap();
    fs::write(folder.join("driver.c"), include_str!("driver.c")).unwrap();
    let commands = [
        &format!("llc-22 {} -O0 -start-before=finalize-isel -filetype=obj functions.mir", isa.llc_flags),
        &format!(
            "clang-22 {} -O1 -fno-pic -ffreestanding -Wall -Wextra -Werror -DARENA_SIZE=\"{}\" -c driver.c",
            isa.clang_flags,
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

/// The body of a function with these lines, the first of which are in `bb.0`.
pub fn body(lines: &[String]) -> String {
    format!("body: |\n  bb.0:\n    {}\n", lines.join("\n    "))
}
