//! The facts that the reader takes from a file.

use crate::find;
use bittracker::mir::text::{Module, Options, read_functions};
use bittracker::mir::{Block, Extension, Function, InstFlags, Operand, Param};
use bittracker::target::hexagon::TINY_CORE;

fn function(text: &str) -> Function {
    read_functions(text).unwrap().remove(0)
}

fn with_body(body: &str) -> Function {
    function(&format!("name: f\nbody: |\n  {}", body.replace('\n', "\n  ")))
}

fn with_ir(ir: &str) -> String {
    format!("--- |\n  {}\n...\n---\nname: f\n", ir.replace('\n', "\n  "))
}

fn params(header: &str) -> Vec<Param> {
    function(&with_ir(&format!("define {header} {{ unreachable }}"))).attributes().params.clone()
}

#[test]
fn parameters_follow_their_types_and_attributes() {
    let scalar = |bits, extension| Param::Scalar { bits, extension };
    let header = "range(i32 0, 9) i32 @f(i8 zeroext %a, ptr byval({ i8, i8 }) %b,\n i16 signext, i8 %zeroext, \
                  <2 x i16> %v, %pair %p, i128 %w, double %d, ptr \"byval\", ...)";
    let (zero, sign) = (Some(Extension::Zero), Some(Extension::Sign));
    let known = [scalar(8, zero), Param::InMemory, scalar(16, sign), scalar(8, None)];
    assert_eq!(
        params(header),
        [&known[..], &[Param::Other; 3], &[scalar(64, None), scalar(32, None)]].concat()
    );
    assert_eq!(params("void @f()"), []);
}

#[test]
fn a_result_that_may_need_a_hidden_parameter_hides_the_others() {
    for result in ["{ i32, i32, i32 }", "<64 x i32>", "i128", "%i32", "[9 x i32]"] {
        assert_eq!(params(&format!("{result} @f(i8 zeroext %a)")), [], "{result}");
    }
}

#[test]
fn attributes_come_from_the_definition_and_its_groups() {
    let attributes = |ir| function(&with_ir(ir)).attributes().clone();
    let grouped = attributes(
        "define void @f() minsize #1 {\n}\nattributes #0 = { optnone }\n\
         attributes #1 = { \"optnone\" \"target-cpu\"=\"hexagonv67t\" }",
    );
    assert!(grouped.optimize_size && !grouped.optimize_none && grouped.cpu.features & TINY_CORE != 0);
    let plain = attributes("define void @\"\\66\"() noinline optnone {\n ret void, optsize\n}");
    assert!(plain.optimize_none && !plain.optimize_size);
}

#[test]
fn a_function_is_found_however_its_line_is_spaced() {
    for ir in ["define\tvoid @f() optnone {}", "define\nvoid\n@f() optnone {}"] {
        assert!(function(&with_ir(ir)).attributes().optimize_none, "{ir}");
    }
    assert_eq!(function(&with_ir("declare void @f()")).name(), "f");
}

#[test]
fn the_functions_own_processor_outranks_the_option() {
    let mut options = Options::default();
    options.cpu = "hexagonv60".into();
    let version =
        |ir| Module::read(&with_ir(ir), &options).unwrap().functions().unwrap()[0].attributes().cpu.version;
    assert_eq!(version("define void @f() {}"), 60);
    assert_eq!(version("define void @f() \"target-cpu\"=\"hexagonv68\" {}"), 68);
}

#[test]
fn only_plain_accesses_are_unordered() {
    let is_ordered = |memory: &str| {
        let function = with_body(&format!("bb.0:\n $r0 = L2_loadri_io $r1, 0 {memory}"));
        function.flags(find(&function, "load")).intersects(InstFlags::ORDERED)
    };
    for plain in [":: (load (s32) from %ir.volatile)", ":: (dereferenceable invariant load (s32))"] {
        assert!(!is_ordered(plain), "{plain}");
    }
    for ordered in [
        "",
        ":: (volatile load (s32))",
        ":: (load acquire (s32))",
        ":: (load syncscope(\"one\") monotonic (s32))",
        ":: (load (s32)), (non-temporal volatile load (s32))",
    ] {
        assert!(is_ordered(ordered), "{ordered}");
    }
}

#[test]
fn bundles_and_labels_freeze_and_flags_promise() {
    let function = with_body(
        "bb.0:\n $r0 = A2_tfrsi 1 {\n $r1 = A2_tfrsi 2\n }\n $r2 = frame-setup A2_tfrsi 3\n \
         $r3 = A2_tfrsi 4, post-instr-symbol <mcsymbol end>\n $r4 = exact S2_asr_i_r $r0, 1",
    );
    let flags: Vec<_> = function.insts(Block::new(0)).map(|inst| function.flags(inst)).collect();
    let frozen = InstFlags::BUNDLED;
    assert_eq!(flags, [frozen, frozen, InstFlags::empty(), frozen, InstFlags::POISON_GENERATING]);
}

#[test]
fn successors_are_inferred_as_in_llc() {
    let function = with_body(
        "bb.0:\n %0:intregs = COPY $r0\n J2_jumpt $p0, %bb.3\n\
         bb.1:\n %1:intregs = PHI %0, %bb.0\n J2_jump %bb.4\n DBG_LABEL !1\n\
         bb.2 (landing-pad, align 4):\n\
         bb.3:\n successors:\n\
         bb.4:",
    );
    let successors = |block| function.successors(block).iter().map(|next| next.index()).collect::<Vec<_>>();
    assert_eq!(
        function.blocks().map(successors).collect::<Vec<_>>(),
        [vec![3, 1], vec![4], vec![3], vec![], vec![]]
    );
    let indirect: Vec<_> = function.blocks().filter(|&block| function.is_entered_indirectly(block)).collect();
    assert_eq!(indirect, [Block::new(2)]);
}

#[test]
fn equal_operands_are_equal_values() {
    let function = function(
        "name: f\nstack:\n- { id: 0, name: a, alignment: 16 }\nfixedStack:\n- { id: 0, size: 4 }\nbody: |\n bb.0:\n  \
         FAKE %stack.0.a, %stack.0, %fixed-stack.0, @g, @g, @g + 4, target-flags(hexagon-got) @g, &g, <mcsymbol >\n  \
         A2_nop",
    );
    let operands = function.operands(find(&function, "FAKE"));
    let first_equal: Vec<_> =
        operands.iter().flat_map(|it| operands.iter().position(|other| other == it)).collect();
    assert_eq!(first_equal, [0, 0, 2, 3, 3, 5, 6, 7, 8]);
    assert!(matches!(
        operands[1..3],
        [Operand::Frame { align_log2: 4, .. }, Operand::Frame { align_log2: 0, .. }]
    ));
    assert!(matches!(operands[7..], [Operand::Symbol(_), Operand::Other(_)]));
}

#[test]
fn reads_that_need_no_definition_are_accepted() {
    let function = with_body(
        "bb.0:\n DBG_VALUE %0:intregs, $noreg\n $r0 = COPY undef %0\n J2_jumpr $r31\n\
         bb.1:\n %1:intregs = A2_addi %1, 1",
    );
    assert_eq!(function.regs().map(|reg| function.def(reg).is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn locations_lead_through_scopes_to_files() {
    let text = with_ir(
        "declare void @f()\n\
         !1 = !DIFile(filename: \"line: \\22\\C3\\A9.c\", directory: \"/src\")\n\
         !2 = distinct !DILexicalBlock(scope: !9, file: !1, line: 5)\n\
         !3 = !DILocation(line: 7, column: 9, scope: !2, inlinedAt: !4)\n\
         !4 = !DILocation(line: 0, scope: !2)",
    ) + "body: |\n bb.0:\n  A2_nop debug-location !3\n  A2_nop debug-location !DILocation(line: 8, scope: !2)\n  \
         A2_nop debug-location !4\n  A2_nop debug-location !77\n  A2_nop";
    let module = Module::read(&text, &Options::default()).unwrap();
    let (function, source) = module.parse(0).unwrap();
    let show = |inst| {
        source
            .location(&function, inst)
            .map(|at| format!("{}/{}:{}:{}", at.directory, at.file, at.line, at.column))
    };
    let places: Vec<_> = function.insts(Block::new(0)).map(|inst| show(inst).unwrap_or_default()).collect();
    assert_eq!(places, ["/src/line: \"é.c:7:9", "/src/line: \"é.c:8:0", "", "", ""]);
}
