//! A seeded generator of valid generic MIR, as it is before legalization, for AArch64 and AMDGPU.
//!
//! It draws a control-flow graph, fills each block from a few of the patterns, gives the PHIs their inputs,
//! and stores most of what nothing reads. An algebraic rule brings its own pattern. To reach a new rule in
//! Rust, add a line to `patterns.rs`.

mod algebra;
mod body;
mod control;
mod expand;
mod patterns;
mod syntax;
mod values;

use super::Case;
use crate::numbers::{one_of, percent};
use crate::stage::Stage;
use body::{Body, Convention, PAIR, WORD};
use fastrand::Rng;

/// The first pointer is for loads and stores, and the second takes what the function shows.
pub const AARCH64: Convention = Convention {
    address_space: 0,
    index: PAIR,
    pointers: ["x0", "x1"],
    words: ["w2", "w3", "w4"],
    pairs: ["x5", "x6"],
    leave: "RET_ReallyLR",
    result: "w0",
};

const AMDGPU: Convention = Convention {
    address_space: 1,
    index: WORD,
    pointers: ["vgpr0_vgpr1", "vgpr2_vgpr3"],
    words: ["vgpr4", "vgpr5", "sgpr16"],
    pairs: ["vgpr6_vgpr7", "sgpr18_sgpr19"],
    leave: "SI_RETURN",
    result: "vgpr0",
};

const FLUSHES_DENORMALS: &str =
    "machineFunctionInfo:\n  mode:\n    fp32-input-denormals: false\n    fp32-output-denormals: false\n";

/// The function that `seed` gives for the target of `stage`.
pub fn case(stage: &'static Stage, seed: u64) -> Case {
    let mut rng = Rng::with_seed(seed);
    let (convention, processor, mode) = if stage.target().name() == "aarch64" {
        let features = one_of(&mut rng, &["", "", "", "+fullfp16,+cssc"]);
        (&AARCH64, format!(r#""target-features"="{features}""#), "")
    } else {
        let cpu = one_of(&mut rng, &["gfx803", "gfx803", "gfx900", "gfx900", "gfx1200"]);
        (&AMDGPU, format!(r#""target-cpu"="{cpu}""#), one_of(&mut rng, &["", FLUSHES_DENORMALS]))
    };
    let goal = if percent(&mut rng, 15) { one_of(&mut rng, &[" optsize", " optsize minsize"]) } else { "" };
    let mut body = Body::new(rng, stage.target(), convention);
    body.fill(stage);
    let document = format!(
        "---\nname: f{seed}\ntracksRegLiveness: true\nframeInfo:\n  adjustsStack: true\n  hasCalls: true\n\
         stack:\n  - {{ id: 0, size: 256, alignment: 8 }}\n{mode}body: |\n{}...\n",
        body.print()
    );
    Case { stage, seed, processor, signature: format!("@f{seed}(){goal}"), document }
}

impl Body {
    fn fill(&mut self, stage: &Stage) {
        let count = self.one_of(&[1, 2, 3, 5, 10]);
        self.patterns = (0..count).map(|_| patterns::draw(&mut self.rng, stage)).collect();
        let per_block = if self.blocks.len() == 1 { 1..5 } else { 0..self.one_of(&[2, 2, 3]) };
        let mut phis = Vec::new();
        for block in 0..self.blocks.len() {
            self.here = block;
            self.open_block(&mut phis);
            for _ in 0..self.rng.usize(per_block.clone()) {
                self.expand(None);
                if self.percent(3) {
                    self.call();
                }
            }
            self.close_block(&phis);
        }
        phis.iter().for_each(|phi| self.fill_phi(phi));
        for reg in 0..self.regs.len() {
            let (value, home) = (self.regs[reg].value, self.regs[reg].block);
            if self.regs[reg].is_shared || !self.regs[reg].is_read && self.percent(94) {
                let elsewhere = self.rng.usize(home..self.blocks.len());
                self.here =
                    if self.shape.dominates(home, elsewhere) && self.percent(30) { elsewhere } else { home };
                self.observe(value);
            }
        }
    }
}
