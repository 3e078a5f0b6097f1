//! Seeded generators of valid machine functions, and the files that hold those.

pub mod generic;
pub mod hexagon;
pub mod hvx;
mod shape;

use crate::stage::Stage;

/// What every generated function may refer to.
const DECLARATIONS: &str = r#"  @data = external dso_local global [64 x i8], align 8
  @weak = extern_weak global i8
  declare i32 @callee(i32)
  !llvm.dbg.cu = !{!0}
  !llvm.module.flags = !{!2}
  !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
  !1 = !DIFile(filename: "fuzz.c", directory: "")
  !2 = !{i32 2, !"Debug Info Version", i32 3}
  !3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
  !4 = !DISubroutineType(types: !{})
  !5 = !DILocalVariable(name: "v", scope: !3, file: !1, type: !6)
  !6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
  !7 = !DILocation(line: 1, scope: !3)
"#;

fn debug_value(reg: usize) -> String {
    format!("DBG_VALUE %{reg}, $noreg, !5, !DIExpression(), debug-location !7")
}

/// One function, in parts that can be put in a file with others.
#[derive(Clone)]
pub struct Case {
    pub stage: &'static Stage,
    pub seed: u64,
    /// The attributes that name its processor.
    pub processor: String,
    /// The IR function's name, parameters and other attributes.
    pub signature: String,
    /// The machine function, as a YAML document.
    pub document: String,
}

impl Case {
    pub fn with_document(&self, document: &str) -> Self {
        Self { document: document.to_owned(), ..self.clone() }
    }

    pub fn without_debug(&self) -> Self {
        let lines = self.document.split_inclusive('\n').filter(|line| !line.contains("DBG_VALUE"));
        self.with_document(&lines.collect::<String>())
    }
}

/// A MIR file that holds `cases`, which are of one stage.
pub fn file(cases: &[&Case]) -> String {
    let mut file = format!("--- |\n  target triple = \"{}\"\n", cases[0].stage.triple);
    for Case { signature, processor, .. } in cases {
        file += &format!("  define void {signature} {processor} {{\n    unreachable\n  }}\n");
    }
    file.extend([DECLARATIONS, "...\n"].into_iter().chain(cases.iter().map(|case| case.document.as_str())));
    file
}
