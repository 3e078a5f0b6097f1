//! What an optimiser tells about one rewrite, so that it can be shown beside the facts.

use crate::mir::{Function, Inst};

/// A rewrite that an optimiser made or declined. It holds registers by name, because it is also shown with
/// earlier states of the function, which may lack them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rewrite {
    /// The instruction that the rule looked at.
    pub inst: Inst,
    /// The number of its block.
    pub block: u32,
    /// That instruction before the rewrite, as MIR.
    pub before: String,
    /// The registers that it wrote.
    pub defines: Vec<String>,
    /// The registers that it read.
    pub uses: Vec<String>,
    /// The pass that ran.
    pub pass: &'static str,
    /// Its rule that asked.
    pub rule: &'static str,
    /// Why the rule holds, as a phrase.
    pub reason: &'static str,
    /// If it was declined, what stood in the way: one word, and a phrase.
    pub obstacle: Option<(&'static str, &'static str)>,
    /// If it was declined on cost: that of the code that it would replace, and that of the new code.
    pub costs: Option<[i32; 2]>,
    /// The instructions that took its place, or would have.
    pub after: Vec<String>,
    /// Or else the register that its readers read instead, or would have.
    pub replacement: Option<String>,
    /// Other registers that it left unread, so that their definitions went too.
    pub frees: Vec<String>,
}

impl Rewrite {
    /// The removal of `inst`, which `function` must still hold. For any other rewrite, the caller fills in
    /// the fields from `obstacle` on.
    pub fn new(
        function: &Function,
        inst: Inst,
        pass: &'static str,
        rule: &'static str,
        reason: &'static str,
    ) -> Self {
        let mut uses: Vec<_> = function.operands(inst).iter().filter_map(|it| Some(it.used()?.reg)).collect();
        uses.sort_unstable();
        uses.dedup();
        let name = |reg| function.reg_name(reg).to_string();
        Self {
            inst,
            block: function.block_number(function.block_of(inst)),
            before: function.display(inst).to_string(),
            defines: function.results(inst).map(name).collect(),
            uses: uses.into_iter().map(name).collect(),
            pass,
            rule,
            reason,
            obstacle: None,
            costs: None,
            after: Vec::new(),
            replacement: None,
            frees: Vec::new(),
        }
    }
}
