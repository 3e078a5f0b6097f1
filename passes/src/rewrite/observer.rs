//! How a caller watches and limits a run of the pipeline.

use bittracker::mir::{Function, Inst};

/// What became of a rewrite that a rule asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It was made.
    Made,
    /// A register is not in the class that its user needs.
    Class,
    /// A tied operand would read a subregister.
    Tie,
    /// A register would be read where its definition does not dominate.
    Dominance,
    /// A number does not fit its field, the processor lacks the opcode, or it cannot stand there.
    Encoding,
    /// It would not lower the cost.
    Cost,
    /// It would only write again the instructions that are there.
    Unchanged,
    /// The code would be valid, but a later pass of LLVM's gets it wrong.
    Constraint,
}

/// One rewrite, made or declined.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remark {
    /// The pass that ran.
    pub pass: &'static str,
    /// Its rule that asked.
    pub rule: &'static str,
    /// Why the rule holds, as a phrase.
    pub reason: &'static str,
    /// What became of it.
    pub outcome: Outcome,
    /// The instruction that the rule looked at. Its provenance leads to a source location.
    pub inst: Inst,
    /// That instruction before the rewrite, as MIR.
    pub before: String,
    /// What takes its place, or would have: instructions, or the register that its users now read.
    pub after: Vec<String>,
    /// If it was declined on cost: that of the code that it would replace, and that of the new code.
    pub costs: Option<[i32; 2]>,
}

/// Watches a run. Every method has a default that does nothing and allows everything.
#[allow(unused_variables)]
pub trait Observer {
    /// Called before each run of a pass, before the facts that it needs are computed. Returning false
    /// skips the run.
    fn before_pass(&mut self, pass: &'static str, function: &Function) -> bool {
        true
    }

    /// Called after each run of a pass.
    fn after_pass(&mut self, pass: &'static str, function: &Function, changed: bool) {}

    /// Called when the list of passes called `group` has been repeated as often as it may be, and was still changing
    /// `function`. The code is right, but more could have been done.
    fn reached_round_cap(&mut self, group: &'static str, function: &Function) {}

    /// Called when a rewrite has passed every check. It is made if and only if this returns true, so this
    /// is the place to count and to bisect.
    fn allow(&mut self, pass: &'static str, rule: &'static str, function: &Function, inst: Inst) -> bool {
        true
    }

    /// Whether to call [`Observer::remark`]. Remarks take time to write.
    fn wants_remarks(&self) -> bool {
        false
    }

    /// Called for each rewrite that was made or declined.
    fn remark(&mut self, function: &Function, remark: Remark) {}
}

/// The observer that does nothing.
pub struct Quiet;

impl Observer for Quiet {}
