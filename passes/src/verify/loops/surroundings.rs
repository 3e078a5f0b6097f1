//! Checks that outside the changed loops both versions are the same code.
//!
//! An instruction without effects may move, come or go, because in SSA form its operands alone give its value.
//! So those are compared by their results' twins, and all others in the order of their block.

use super::hexagon::{self, Setup};
use super::instruction::{self, Effect};
use super::pipelined::Region;
use super::reader::Reader;
use super::versions::{Exits, Side, Versions, body, phi_input};
use bittracker::mir::{Block, Function, Inst, Operand, RegFlags, VReg};
use bittracker::target::{OpcodeFlags, Role};
use rustc_hash::{FxHashMap, FxHashSet};

/// The differences that a loop pass may make, each of which is yet to be justified.
#[derive(Default)]
pub struct Differences {
    /// The blocks of `before` whose branch has become the end of a hardware loop.
    pub converted: Vec<Block>,
    /// The new setups of hardware loops.
    pub setups: Vec<Setup>,
    /// The blocks of `before` whose branch reads a condition that is not shown to have kept its value.
    pub changed_tests: Vec<Block>,
    /// Results of pipelined loops, and where a reader has got something else in their place.
    pub lost_results: Vec<VReg>,
}

struct Comparison<'a> {
    versions: &'a Versions<'a>,
    /// By the original loop.
    regions: FxHashMap<Block, &'a Region>,
    /// The setups of the loops that were pipelined, which have moved into their regions.
    moved: FxHashSet<Inst>,
    found: Differences,
}

/// Fails with a description of the first difference of any other kind.
pub fn compare(versions: &Versions, regions: &[Region]) -> Result<Differences, String> {
    let (before, after) = (versions.before, versions.after);
    let mut comparison = Comparison {
        versions,
        regions: regions.iter().map(|region| (region.original, region)).collect(),
        moved: regions.iter().map(|region| region.setup.inst).collect(),
        found: Differences::default(),
    };
    if versions.new_block(Block::new(0)) != Some(Block::new(0)) {
        return Err("the functions start with different blocks".into());
    }
    let in_regions: FxHashSet<Block> =
        regions.iter().flat_map(|region| region.blocks.iter().copied()).collect();
    for new in after.blocks().filter(|new| !in_regions.contains(new)) {
        match versions.old_block(new) {
            Some(old) if comparison.block(old, new) => {}
            Some(old) => return Err(format!("bb.{} has changed outside any loop", before.block_number(old))),
            None if comparison.preheader(new) => {}
            None => return Err(format!("bb.{} is new, and belongs to no loop", after.block_number(new))),
        }
    }
    Ok(comparison.found)
}

fn is_pure(function: &Function, inst: Inst) -> bool {
    instruction::effect(function, inst) == Effect::None
}

impl Comparison<'_> {
    fn preheader(&mut self, new: Block) -> bool {
        let after = self.versions.after;
        let mut effects = body(after, new).filter(|&inst| !is_pure(after, inst));
        self.versions.is_new_preheader(new)
            && Exits::of(after, new).branches.is_empty()
            && after.predecessors(new).iter().all(|&from| self.versions.old_block(from).is_some())
            && effects.all(|inst| {
                hexagon::setup(after, inst).inspect(|&setup| self.found.setups.push(setup)).is_some()
            })
    }

    fn block(&mut self, old: Block, new: Block) -> bool {
        let Versions { before, after, .. } = *self.versions;
        let mut new_effects = body(after, new).filter(|&inst| !is_pure(after, inst));
        for inst in body(before, old) {
            let is_same = if before.role(inst) == Role::Phi {
                self.phi(inst, new)
            } else if is_pure(before, inst) {
                before.results(inst).all(|reg| self.pure_result(reg, inst))
            } else {
                self.moved.contains(&inst)
                    || new_effects.next().is_some_and(|twin| self.instruction(inst, twin))
            };
            if !is_same {
                return false;
            }
        }
        new_effects
            .all(|inst| hexagon::setup(after, inst).inspect(|&setup| self.found.setups.push(setup)).is_some())
            && self.exits(old, new)
    }

    fn exits(&mut self, old: Block, new: Block) -> bool {
        let Versions { before, after, .. } = *self.versions;
        let mut destinations =
            Vec::from_iter(after.successors(new).iter().map(|&next| self.versions.destination(next)));
        let mut successors = Vec::from_iter(before.successors(old).iter().copied().map(Some));
        destinations.sort_unstable();
        successors.sort_unstable();
        if destinations != successors {
            return false;
        }
        let (old_exits, new_exits) = (Exits::of(before, old), Exits::of(after, new));
        let ends_loop = |function, exits: &Exits| {
            exits.branches.iter().any(|&inst| hexagon::loop_end(function, inst).is_some())
        };
        if ends_loop(after, &new_exits) && !ends_loop(before, &old_exits) {
            self.found.converted.push(old);
            return true;
        }
        new_exits.otherwise.map(|next| self.versions.destination(next)) == old_exits.otherwise.map(Some)
            && old_exits.branches.len() == new_exits.branches.len()
            && old_exits
                .branches
                .into_iter()
                .zip(new_exits.branches)
                .all(|(old, new)| self.instruction(old, new))
    }

    fn phi(&mut self, phi: Inst, new: Block) -> bool {
        let Versions { before, after, .. } = *self.versions;
        let Some(twin) = before.results(phi).find_map(|reg| after.def(self.versions.new_reg(reg)?)) else {
            return true;
        };
        if after.role(twin) != Role::Phi || after.block_of(twin) != new {
            return false;
        }
        let mut inputs = FxHashMap::default();
        for (input, from) in after.phi_inputs(twin) {
            inputs.insert(from, input);
            if self.versions.is_new_preheader(from) {
                let def =
                    input.input().filter(|value| value.sub.is_none()).and_then(|value| after.def(value.reg));
                let merge = def.filter(|&def| after.role(def) == Role::Phi && after.block_of(def) == from);
                for &earlier in after.predecessors(from) {
                    inputs.insert(
                        earlier,
                        merge.and_then(|merge| phi_input(after, merge, earlier)).unwrap_or(input),
                    );
                }
            }
        }
        before.phi_inputs(phi).all(|(input, from)| {
            let from = self.versions.new_block(from).or_else(|| Some(self.regions.get(&from)?.last));
            from.and_then(|from| inputs.get(&from)).is_some_and(|twin| self.operand(input, twin))
        })
    }

    /// A result that has a twin must have its value, if anything reads it.
    fn pure_result(&mut self, reg: VReg, def: Inst) -> bool {
        let Versions { before, after, .. } = *self.versions;
        let Some(twin) = self.versions.new_reg(reg).filter(|&twin| after.use_count(twin) > 0) else {
            return true;
        };
        let Some(twin_def) = after.def(twin) else { return false };
        if after.role(twin_def) == Role::Phi || !is_pure(after, twin_def) {
            return false;
        }
        if self.instruction(def, twin_def) {
            return true;
        }
        let mut reader = Reader::new(self.versions);
        let value = reader.register(Side::Before, reg);
        if reader.instruction(Side::After, twin_def).results(&mut reader.terms, None).contains(&(twin, value))
        {
            return true;
        }
        let branches =
            before.real_uses(reg).filter(|at| before.info(at.inst).flags.intersects(OpcodeFlags::BRANCH));
        let count = self.found.changed_tests.len();
        self.found.changed_tests.extend(branches.map(|at| before.block_of(at.inst)));
        self.found.changed_tests.len() > count
    }

    fn instruction(&mut self, old: Inst, new: Inst) -> bool {
        let Versions { before, after, .. } = *self.versions;
        let (old_operands, new_operands) = (before.operands(old), after.operands(new));
        before.opcode_name(old) == after.opcode_name(new)
            && before.mi_flags(old) == after.mi_flags(new)
            && instruction::effect(before, old) == instruction::effect(after, new)
            && old_operands.len() == new_operands.len()
            && old_operands.iter().zip(new_operands).all(|(old, new)| self.operand(old, new))
    }

    fn operand(&mut self, old: &Operand, new: &Operand) -> bool {
        let Versions { before, after, .. } = *self.versions;
        match (*old, *new) {
            (Operand::Reg { value, .. }, Operand::Reg { .. }) => {
                if self.versions.same_register(old, *new) {
                    return true;
                }
                let from_loop =
                    before.def(value.reg).is_some_and(|def| self.regions.contains_key(&before.block_of(def)));
                if from_loop {
                    self.found.lost_results.push(value.reg);
                }
                from_loop
            }
            (
                Operand::Physical { name: a, flags: a_flags, .. },
                Operand::Physical { name: b, flags: b_flags, .. },
            ) => {
                before.text(a) == after.text(b)
                    && a_flags.intersects(RegFlags::DEF) == b_flags.intersects(RegFlags::DEF)
            }
            (Operand::Block(old), Operand::Block(new)) => self.versions.destination(new) == Some(old),
            (Operand::Frame { name: a, .. }, Operand::Frame { name: b, .. })
            | (Operand::Symbol(a), Operand::Symbol(b))
            | (Operand::Other(a), Operand::Other(b)) => before.text(a) == after.text(b),
            (Operand::Imm(_) | Operand::SubIndex(_), _) => old == new,
            _ => false,
        }
    }
}
