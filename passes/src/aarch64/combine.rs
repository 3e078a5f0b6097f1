//! The combiner: offers each instruction to the rules in turn, and takes the first proposal that pays.

use super::site::{Aim, Names, Proposal, Site};
use super::timing::Timing;
use super::{cost, floats, fusion, integers, loops, regroup};
use crate::Editor;
use crate::pipeline::BuiltIn;
use bittracker::mir::{Block, Function, Inst, Operand, RegFlags};
use bittracker::target::{OpcodeFlags, Role};

pub(crate) const COMBINE: BuiltIn = BuiltIn {
    name: "combine",
    summary: "fuse AArch64's multiplies with their sums, and shorten chains of arithmetic",
    rules: &[
        &integers::MULTIPLY_ADD,
        &integers::NEGATED_ADDEND,
        &integers::CONSTANT_ADDEND,
        &integers::DISJOINT_ADDEND,
        &integers::WIDENING,
        &fusion::VECTOR,
        &fusion::VECTOR_BY_LANE,
        &fusion::FLOAT,
        &fusion::FLOAT_BY_LANE,
        &fusion::FLOAT_VECTOR,
        &floats::LANE_MULTIPLY,
        &floats::NEGATED_FUSED,
        &regroup::SUBTRACT_SUM,
        &regroup::REASSOCIATE,
    ],
    run,
};

/// Each is given the side, 0 or 1, of the input that it should look behind.
const RULES: [fn(&Site, usize) -> Option<Proposal>; 7] = [
    integers::fuse,
    integers::widen,
    fusion::fuse,
    floats::multiply_by_lane,
    floats::negate_fused,
    regroup::subtract_sum,
    regroup::reassociate,
];

/// What the walk has seen of the present block.
#[derive(Default)]
struct Progress {
    block: Option<Block>,
    timing: Timing,
    last_effect: Option<Inst>,
    last_mode_change: Option<Inst>,
}

fn run(editor: &mut Editor) {
    let looping = loops::looping_blocks(editor.function(), editor.cfg());
    let (names, mut progress) = (Names::new(editor), Progress::default());
    editor.walk(|editor, inst| {
        let (function, block) = (editor.function(), editor.function().block_of(inst));
        if progress.block != Some(block) {
            progress =
                Progress { block: Some(block), timing: Timing::new(function, block), ..Progress::default() };
        }
        if function.role(inst) != Role::Phi {
            progress.note(function, inst);
        }
        if function.role(inst) == Role::Ordinary {
            combine(editor, inst, &names, &mut progress, looping[block.index()]);
        }
    });
}

fn combine(editor: &mut Editor, root: Inst, names: &Names, progress: &mut Progress, in_loop: bool) {
    let Some(result) = editor.sole_result(root) else { return };
    // The second input goes first, because subtracting a product needs no negation.
    for (rule, side) in RULES.into_iter().flat_map(|rule| [(rule, 1), (rule, 0)]) {
        let Progress { ref timing, last_effect, last_mode_change, .. } = *progress;
        let site = Site { editor, root, result, names, timing, in_loop, last_effect, last_mode_change };
        let Some(proposal) = rule(&site, side) else { continue };
        let (pays, first_new) = (pays(&site, &proposal), editor.function().inst_count());
        if editor.replace_tree(proposal.rule, root, proposal.absorbed, &proposal.sequence, pays) {
            let function = editor.function();
            (first_new..function.inst_count())
                .for_each(|new| progress.timing.record(function, Inst::new(new)));
            return;
        }
    }
}

/// Code never grows. Under `optsize` it must shrink, and time does not count.
fn pays(site: &Site, proposal: &Proposal) -> bool {
    let Site { editor, timing, result, .. } = *site;
    let is_forced_out = proposal.absorbed.is_some_and(|inst| !editor.is_removable(inst));
    let gain =
        editor.gain(&[site.root], &proposal.sequence) + if is_forced_out { cost::INSTRUCTION } else { 0 };
    let ready = timing.ready_after(editor.function(), &proposal.sequence);
    match proposal.aim {
        _ if gain < 0 || editor.function().attributes().optimize_size => gain > 0,
        Aim::Throughput if site.in_loop => true,
        Aim::Size | Aim::Throughput if gain > 0 => ready <= timing.deadline(result),
        Aim::Size | Aim::Throughput => ready <= timing.ready(result),
        Aim::Depth => ready < timing.ready(result),
    }
}

impl Progress {
    fn note(&mut self, function: &Function, inst: Inst) {
        self.timing.record(function, inst);
        if function.info(inst).flags.has(OpcodeFlags::CALL.with(OpcodeFlags::SIDE_EFFECTS)) {
            self.last_effect = Some(inst);
        }
        let sets_mode = |operand: &Operand| matches!(*operand, Operand::Physical { name, flags, .. } if flags.has(RegFlags::DEF) && function.text(name) == "fpcr");
        if function.operands(inst).iter().any(sets_mode) {
            self.last_mode_change = Some(inst);
        }
    }
}
