//! The places in llc at which bitopt runs, and the generated functions that reach each.

use crate::generate::{Case, generic, hexagon};
use crate::llc;
use bitopt::{Observer, Pipeline};
use bittracker::mir::Function;
use bittracker::mir::text::{Module, Options};
use bittracker::target::Target;
use std::ops::Range;

pub struct Stage {
    pub name: &'static str,
    pub triple: &'static str,
    /// The passes in llc's order.
    pub passes: &'static str,
    /// llc's flags that bring generic code as it is generated to this stage. So only llc says what is legal.
    lowering: &'static [&'static str],
    /// Whether llc has yet to select instructions.
    pub is_generic: bool,
}

pub static HEXAGON_BITS: Stage = Stage {
    name: "hexagon",
    triple: "hexagon",
    passes: "hexagon-loop-resched-pass,hexagon-bit-simplify",
    lowering: &[],
    is_generic: false,
};

const AARCH64: &str = "aarch64-unknown-linux-gnu";
const AMDGPU: &str = "amdgcn-amd-amdhsa";

const fn generic(name: &'static str, triple: &'static str, lowering: &'static [&'static str]) -> Stage {
    Stage { name, triple, passes: name, lowering, is_generic: true }
}

pub static GENERIC: [Stage; 4] = [
    generic("aarch64-prelegalizer-combiner", AARCH64, &[]),
    generic("aarch64-postlegalizer-combiner", AARCH64, &["-run-pass=legalizer"]),
    generic("amdgpu-prelegalizer-combiner", AMDGPU, &[]),
    generic("amdgpu-postlegalizer-combiner", AMDGPU, &["-run-pass=legalizer"]),
];

pub static SELECTED: Stage = Stage {
    is_generic: false,
    ..generic("machine-combiner", AARCH64, &["-start-before=legalizer", "-stop-before=machine-combiner"])
};

/// Lists the passes of a pipeline, and lets none run.
struct Roll(Vec<&'static str>);

impl Observer for Roll {
    fn before_pass(&mut self, pass: &'static str, _: &Function) -> bool {
        self.0.push(pass);
        false
    }
}

impl Stage {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        [&HEXAGON_BITS, &SELECTED].into_iter().chain(&GENERIC)
    }

    /// The single passes that make up [`Stage::passes`].
    pub fn pass_names(&self) -> Vec<&'static str> {
        let body = if self.is_generic { "    %0:_(s32) = G_IMPLICIT_DEF\n" } else { "" };
        let (text, mut options) = (format!("name: f\nbody: |\n  bb.0:\n{body}"), Options::default());
        options.triple = self.triple.to_owned();
        let (mut function, mut roll) =
            (Module::read(&text, &options).unwrap().parse(0).unwrap().0, Roll(Vec::new()));
        Pipeline::parse(self.passes).expect("the passes exist").run(&mut function, &mut roll);
        roll.0
    }

    /// The rules of those passes, each with its pass.
    pub fn rules(&self) -> Vec<(&'static str, &'static str)> {
        let passes = self.pass_names();
        Pipeline::rules().into_iter().filter(|rule| passes.contains(&rule.1)).collect()
    }

    pub fn target(&self) -> &'static Target {
        Target::from_triple(self.triple).expect("the target exists")
    }

    pub fn is_hexagon(&self) -> bool {
        self.triple == HEXAGON_BITS.triple
    }

    /// The functions that `seeds` give, but for those that llc cannot bring here.
    pub fn cases(&'static self, seeds: Range<u64>) -> Vec<Case> {
        if self.is_hexagon() {
            return seeds.map(hexagon::case).collect();
        }
        let mut cases: Vec<_> = seeds.map(|seed| generic::case(self, seed)).collect();
        if self.lowering.is_empty() {
            return cases;
        }
        // llc would number the metadata afresh.
        cases = llc::transform(&cases.iter().map(Case::without_debug).collect::<Vec<_>>(), self.lowering);
        // Selection empties an unreachable block but keeps its edges, and llc refuses some of its own output.
        cases.retain(|case| self.is_generic || !case.document.contains(":_"));
        let refusals = llc::run(&cases, &llc::VERIFY).refusals;
        cases.retain(|case| !refusals.contains_key(&case.seed));
        cases
    }
}
