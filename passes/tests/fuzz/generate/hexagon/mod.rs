//! A seeded generator of valid SSA MIR for Hexagon.
//!
//! It draws a control-flow graph, fills each block with idioms, gives the PHIs their inputs, and stores most
//! of what nothing reads. Each function uses only some of the idioms, so that those meet often.
//!
//! To reach a new rule, write a method of `Body` that builds its pattern with `op!`, and list it in `IDIOMS`.
//! Let it miss now and then, as `Body::nearly` does: the near misses are what find faults.

#[macro_use]
mod body;
mod arithmetic;
mod carries;
mod compounds;
mod control;
mod fixed_point;
mod guards;
mod memory;
mod predicates;
mod print;
mod table;
mod values;

use super::Case;
use super::shape::Shape;
use crate::numbers::{one_of, percent};
use crate::stage::HEXAGON_BITS;
use bittracker::target::hexagon::{
    DOUBLE_REGS, HEXAGON, HVX_VR, HVX_WR, INT_REGS, ISUB_HI, ISUB_LO, PRED_REGS,
};
use body::{Arg, Body, Features, Line, Value, general};
use fastrand::Rng;

type Idiom = fn(&mut Body);

/// Each idiom with its weight.
const IDIOMS: &[(usize, Idiom)] = &[
    (14, Body::compound),
    (2, Body::compound_predicate),
    (5, Body::halfword_arithmetic),
    (1, Body::saturating_halves),
    (4, Body::narrow_pair_arithmetic),
    (3, Body::sum_with_carry),
    (2, Body::chained_carries),
    (4, Body::clamp),
    (1, Body::saturated_double),
    (3, Body::spelled_out),
    (1, Body::swapped_words),
    (3, Body::products_by_halves),
    (1, Body::corrected_product),
    (2, Body::rounded_product),
    (3, Body::long_chain),
    (2, Body::offset_sum),
    (1, Body::counter_in_high_bits),
    (2, Body::repeated_constant),
    (2, Body::extended_choice),
    (3, Body::partly_read_load),
    (4, Body::computed_address),
    (3, Body::adjacent_stores),
    (6, Body::guarded_use),
    (14, Body::chain),
    (10, Body::binary),
    (8, Body::widening),
    (3, Body::low_and_high_fields),
    (2, Body::insertion),
    (2, Body::rotation),
    (1, Body::byte_permutation),
    (3, Body::half_permutation),
    (4, Body::select),
    (4, Body::boolean),
    (2, Body::predicate_logic),
    (4, Body::extended_load),
    (5, Body::any_store),
    (3, Body::gather),
    (1, Body::adjacent_words),
    (2, Body::far_accesses),
    (2, Body::shared_number),
    (1, Body::scatter),
    (12, Body::any_opcode),
    (5, Body::repetition),
    (2, Body::plain_copy),
    (1, Body::call),
    (2, Body::opaque),
    (4, Body::vectors),
];

/// The function that `seed` gives.
pub fn case(seed: u64) -> Case {
    generate(seed, false)
}

/// One like it, but with only what can reach the passes inside a compiler. The rest of llc takes no other.
pub fn selected_case(seed: u64) -> Case {
    generate(seed, true)
}

fn generate(seed: u64, is_selected: bool) -> Case {
    let mut rng = Rng::with_seed(seed);
    let (cpu, has_vectors) =
        match one_of(&mut rng, &["v55", "v60", "v65", "v67t", "v68", "v68", "v68", "v79"]) {
            cpu @ ("v60" | "v68") => (cpu, percent(&mut rng, 20)),
            cpu => (cpu, false),
        };
    let length = if cpu == "v60" { 64 } else { 128 };
    let attributes = if has_vectors { format!("+hvx{cpu},+hvx-length{length}b") } else { String::new() };
    let types = [
        "i32",
        "i32",
        "i32",
        "i32",
        "i8 zeroext",
        "i8 signext",
        "i16 zeroext",
        "i16 signext",
        "i1 zeroext",
        "i8",
    ];
    let parameters = [(); 3].map(|()| one_of(&mut rng, &types)).join(", ");
    let goal = if percent(&mut rng, 15) { " optsize" } else { "" };

    let mut document = format!(
        "---\nname: f{seed}\ntracksRegLiveness: true\nstack:\n  - {{ id: 0, size: 32, alignment: 8 }}\n  \
         - {{ id: 1, size: 32, alignment: 2 }}\nbody: |\n"
    );
    let mut body = Body::new(rng, &format!("hexagon{cpu}"), &attributes);
    body.features.only_selected = is_selected;
    body.fill();
    body.print(&mut document).expect("a string takes any text");
    Case {
        stage: &HEXAGON_BITS,
        seed,
        processor: format!(r#""target-cpu"="hexagon{cpu}" "target-features"="{attributes}""#),
        signature: format!("@f{seed}(ptr, {parameters}, i64){goal}"),
        document: document + "...\n",
    }
}

impl Body {
    fn new(mut rng: Rng, cpu: &str, attributes: &str) -> Self {
        let [undefined, restricted_classes, ordered_accesses, kill_flags, debug] =
            [6, 12, 15, 40, 10].map(|chance| percent(&mut rng, chance));
        let vectors = !attributes.is_empty();
        let shape = Shape::new(&mut rng);
        Self {
            cpu: HEXAGON.cpu(cpu, attributes).expect("the processor exists"),
            features: Features {
                undefined,
                restricted_classes,
                ordered_accesses,
                kill_flags,
                debug,
                vectors,
                only_selected: false,
            },
            blocks: vec![Default::default(); shape.exits.len()],
            shape,
            here: 0,
            regs: Vec::new(),
            arguments: Vec::new(),
            pointers: Vec::new(),
            conditions: Vec::new(),
            rng,
        }
    }

    fn fill(&mut self) {
        let mut idioms: Vec<Idiom> = vec![Self::chain];
        for &(weight, idiom) in IDIOMS {
            idioms.extend(std::iter::repeat_n(idiom, weight * usize::from(self.percent(40))));
        }
        let per_block = if self.blocks.len() == 1 { 1..6 } else { 0..self.one_of(&[2, 2, 3]) };
        let mut phis = Vec::new();
        for block in 0..self.blocks.len() {
            self.here = block;
            self.open_block(&mut phis);
            for _ in 0..self.rng.usize(per_block.clone()) {
                self.one_of(&idioms)(self);
            }
            self.close_block(&phis);
        }
        phis.iter().for_each(|phi| self.fill_phi(phi));
        for reg in 0..self.regs.len() {
            if !self.regs[reg].is_read && self.percent(92) {
                let home = self.regs[reg].block;
                let elsewhere = self.rng.usize(home..self.blocks.len());
                self.here =
                    if self.shape.dominates(home, elsewhere) && self.percent(40) { elsewhere } else { home };
                self.observe(Value { reg, sub: None });
            }
        }
    }

    /// Makes some or all bits of `value` matter.
    fn observe(&mut self, value: Value) {
        match general(self.class_of(value)) {
            PRED_REGS => {
                let word = op!(self, self.one_of(&["C2_tfrpr", "C2_muxii", "C2_muxii"]), value);
                self.observe(word);
            }
            DOUBLE_REGS if self.percent(30) => {
                let sub = Some(self.one_of(&[ISUB_LO, ISUB_HI]));
                self.store(Value { sub, ..value }, INT_REGS);
            }
            HVX_WR => {
                let sub = Some(self.one_of(HEXAGON.class_info(HVX_WR).parts).0);
                self.observe(Value { sub, ..value });
            }
            HVX_VR => {
                let pointer = self.pointer();
                self.push(Line::new("V6_vS32b_ai", [pointer.into(), Arg::Imm(0), value.into()]));
            }
            class => self.store(value, class),
        }
    }
}
