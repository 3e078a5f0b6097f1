//! Turns the editor's remarks into the rewrites that dumps, explanations and remark files all show.

use bitopt::{Outcome, Remark};
use bittracker::dump::Rewrite;
use bittracker::mir::{Function, Inst, InstFlags, VReg};
use rustc_hash::{FxHashMap, FxHashSet};

/// The rewrites of one function, a pass at a time.
#[derive(Default)]
pub struct Journal {
    rewrites: Vec<Rewrite>,
    /// A rule asks again in every round, but one refusal says it all.
    declined: FxHashSet<Rewrite>,
    /// The latest definition of each register, among the first `indexed` instructions, until it is freed.
    defs: FxHashMap<VReg, Inst>,
    indexed: usize,
    /// The registers that the latest rewrite used, if it was made. A remark comes before its edit, so what it frees is
    /// only seen at the next call.
    maybe_dead: Vec<VReg>,
}

impl Journal {
    pub fn add(&mut self, function: &Function, remark: &Remark) {
        if remark.outcome == Outcome::Unchanged {
            return;
        }
        self.catch_up(function);
        let mut rewrite = Rewrite::new(function, remark.inst, remark.pass, remark.rule, remark.reason);
        rewrite.obstacle = obstacle(remark);
        rewrite.costs = remark.costs;
        match &remark.after[..] {
            [register] if register.starts_with('%') && !register.contains(' ') => {
                rewrite.replacement = Some(register.clone());
            }
            instructions => rewrite.after = instructions.to_vec(),
        }
        if rewrite.obstacle.is_none() {
            self.maybe_dead.extend(used_regs(function, remark.inst));
        } else if !self.declined.insert(rewrite.clone()) {
            return;
        }
        self.rewrites.push(rewrite);
    }

    /// The rewrites since the last call, which have led to `function`.
    pub fn take(&mut self, function: &Function) -> Vec<Rewrite> {
        if !self.rewrites.is_empty() {
            self.catch_up(function);
        }
        std::mem::take(&mut self.rewrites)
    }

    fn catch_up(&mut self, function: &Function) {
        while let Some(reg) = self.maybe_dead.pop() {
            if function.def(reg).is_none()
                && let Some(def) = self.defs.remove(&reg)
                && let Some(latest) = self.rewrites.last_mut().filter(|latest| latest.inst != def)
            {
                latest.frees.push(function.reg_name(reg).to_string());
                self.maybe_dead.extend(used_regs(function, def));
            }
        }
        let new = (self.indexed..function.inst_count()).map(Inst::new);
        // The remark could not know what the new registers would be called.
        if let Some(latest) = self.rewrites.last_mut().filter(|latest| latest.obstacle.is_none())
            && self.indexed < function.inst_count()
        {
            latest.after = new.clone().map(|inst| function.display(inst).to_string()).collect();
        }
        for inst in new.filter(|&inst| !function.flags(inst).intersects(InstFlags::ERASED)) {
            self.defs.extend(function.results(inst).map(|reg| (reg, inst)));
        }
        self.indexed = function.inst_count();
    }
}

fn used_regs(function: &Function, inst: Inst) -> impl Iterator<Item = VReg> {
    function.operands(inst).iter().rev().filter_map(|operand| Some(operand.used()?.reg))
}

/// Why a rewrite was declined: a word for programs and a phrase for people.
fn obstacle(remark: &Remark) -> Option<(&'static str, &'static str)> {
    Some(match remark.outcome {
        Outcome::Made => return None,
        Outcome::Class => ("class", "a register is not in the class that its reader needs"),
        Outcome::Constraint => ("constraint", "a later pass of LLVM's gets that form wrong"),
        Outcome::Tie => ("tie", "a tied operand would read a subregister"),
        Outcome::Dominance => ("dominance", "a register would be read where it may not be defined"),
        Outcome::Encoding => ("encoding", "the processor cannot encode it"),
        Outcome::Cost if remark.costs.is_some_and(|[before, after]| after < before) => {
            ("cost", "the target expects slower code, although the cost would fall")
        }
        Outcome::Cost => ("cost", "it would not lower the cost"),
        _ => ("other", "the editor refused it"),
    })
}
