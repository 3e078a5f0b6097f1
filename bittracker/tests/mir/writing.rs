//! Edits reach the text, and nothing else in it changes.

use crate::find;
use bittracker::mir::text::{Module, Options, Style, read_functions};
use bittracker::mir::{Block, Function, Inst, Operand, Provenance, Use, VReg};

const FUNCTION: &str = "\
name: f
registers:
  - { id: 0, class: intregs, preferred-register: '' }
liveins:
  - { reg: '$r0', virtual-reg: '%0' }
  - { reg: '$r1', virtual-reg: '%1' }
callSites:
  - { bb: 1, offset: 1, fwdArgRegs:
      - { arg: 0, reg: '$r0' } }
body: |
  bb.0:
    %0 = COPY $r0
    %1:intregs = COPY $r1 ; second
    %2:intregs = frame-setup nsw A2_addi   %0, 1, debug-instr-number 1, debug-location !5
    %3:intregs = L2_loadri_io %2, 0, debug-location !6 :: (load (s32))
  bb.1:
    $r0 = COPY undef %1
    J2_call @g
  bb.2:";

/// `edit` must make exactly these replacements in [`FUNCTION`], however the file ends its lines.
fn check(edit: impl Fn(&mut Function), replacements: &[(&str, &str)]) {
    let expected = replacements.iter().fold(FUNCTION.to_owned(), |text, (old, new)| {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text.replace(old, new)
    });
    for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let saved = |text: &str| mark.to_owned() + &text.replace('\n', newline);
        let text = saved(FUNCTION);
        let module = Module::read(&text, &Options::default()).unwrap();
        let (mut function, source) = module.parse(0).unwrap();
        edit(&mut function);
        let output = module.preamble().to_owned() + &source.print(&function);
        assert_eq!(output, saved(&expected));
        read_functions(&output).unwrap();
    }
}

fn insert(
    function: &mut Function,
    block: usize,
    after: Option<Inst>,
    name: &str,
    operands: &[Operand],
    from: Provenance,
) {
    let opcode = function.target().opcode(name).unwrap();
    function.insert(Block::new(block), after, opcode, operands, from);
}

#[test]
fn an_edited_instruction_keeps_its_notes_and_only_the_promises_that_stand() {
    let set = |function: &mut Function| {
        function.set_operand(Use { inst: find(function, "A2_addi"), operand: 2 }, Operand::Imm(-2));
    };
    check(set, &[("A2_addi   %0, 1", "A2_addi %0, -2")]);
    let drop_poison_flags = |function: &mut Function| function.drop_poison_flags(find(function, "A2_addi"));
    check(drop_poison_flags, &[("frame-setup nsw A2_addi   %0", "frame-setup A2_addi %0")]);
}

#[test]
fn a_new_instruction_borrows_location_and_memory() {
    let replace_load = |function: &mut Function| {
        let (add, load) = (find(function, "A2_addi"), find(function, "L2_loadri_io"));
        let class = function.class(VReg::new(0));
        let (_unused, result) = (function.new_reg(class), function.new_reg(class));
        let operands = [Operand::write(result), Operand::read(VReg::new(0)), Operand::Imm(1)];
        insert(
            function,
            0,
            Some(load),
            "L2_loadrub_io",
            &operands,
            Provenance { location: add, memory: Some(load) },
        );
        function.erase(load);
    };
    let new_load = "%5:intregs = L2_loadrub_io %0, 1, debug-location !5";
    let old_load = "%3:intregs = L2_loadri_io %2, 0, debug-location !6";
    check(replace_load, &[(old_load, new_load), ("'' }\n", "'' }\n  - { id: 5, class: intregs }\n")]);
}

#[test]
fn insertions_move_call_sites_and_fill_empty_blocks() {
    let add_nops = |function: &mut Function| {
        let from = Provenance { location: find(function, "L2_loadri_io"), memory: None };
        insert(function, 1, None, "A2_nop", &[], from);
        insert(function, 2, None, "A2_nop", &[], from);
    };
    let [first, last] = [1, 2].map(|block| format!("bb.{block}:\n    A2_nop debug-location !6\n"));
    check(add_nops, &[("bb.1:\n", &first), ("bb.2:", &last), ("offset: 1", "offset: 2")]);
}

#[test]
fn an_erased_definition_leaves_its_comment_and_no_register_without_a_class() {
    let erase = |function: &mut Function| function.erase(find(function, "COPY $r1"));
    check(erase, &[("%1:intregs = COPY $r1 ", ""), ("'%1'", "''"), ("undef %1", "undef %1:intregs")]);
}

#[test]
fn a_narrowed_class_is_spelled_everywhere() {
    let narrow = |function: &mut Function| {
        let class = function.target().class("intregslow8").unwrap();
        (0..2).for_each(|reg| function.set_class(VReg::new(reg), class));
    };
    let changes = [
        ("class: intregs", "class: intregslow8"),
        ("%0 =", "%0:intregslow8 ="),
        ("%1:intregs", "%1:intregslow8"),
        ("A2_addi   %0", "A2_addi %0"),
    ];
    check(narrow, &changes);
}

#[test]
fn comments_end_their_line_and_stay_on_it() {
    let text = "name: f\nbody: |\n  bb.0:\n    A2_nop ; old\n    A2_nop { A2_nop\n    }\n";
    let module = Module::read(text, &Options::default()).unwrap();
    let (function, source) = module.parse(0).unwrap();
    let mut style = Style::default();
    style.comment = Some(&|inst| Some(format!("number\n{}", inst.index())));
    let expected = text.replace("old", "old ; number 0").replace("{ A2_nop", "{ A2_nop ; number 2");
    assert_eq!(source.print_with(&function, style), expected);
}
