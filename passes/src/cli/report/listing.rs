//! A function in the form of LLVM's dumps.

use bittracker::mir::{Function, Inst};
use std::collections::HashSet;
use std::fmt;

/// The lines of a dump, each with its instruction if it is one.
pub(super) struct Listing(Vec<(Option<Inst>, String)>);

impl Listing {
    pub fn new(function: &Function) -> Self {
        let mut lines = vec![(None, format!("# Machine code for function {}: IsSSA", function.name()))];
        for block in function.blocks() {
            lines.extend([(None, String::new()), (None, format!("{}:", function.display_block(block)))]);
            let successors = function.successors(block).iter().map(|&next| function.block_number(next));
            let successors: Vec<_> = successors.map(|number| format!("%bb.{number}")).collect();
            if !successors.is_empty() {
                lines.push((None, format!("  successors: {}", successors.join(", "))));
            }
            lines.extend(
                function.insts(block).map(|inst| (Some(inst), format!("  {}", function.display(inst)))),
            );
        }
        lines.extend([
            (None, String::new()),
            (None, format!("# End machine code for function {}.", function.name())),
        ]);
        Self(lines)
    }

    /// Every line of both, marked with `-`, `+` or a space. Edits never move an instruction or change
    /// another kind of line, so what the two have in common comes in the same order.
    pub fn diff(&self, after: &Self) -> String {
        let common: HashSet<_> =
            self.0.iter().collect::<HashSet<_>>().intersection(&after.0.iter().collect()).copied().collect();
        let (mut old, mut new) = (self.0.iter().peekable(), after.0.iter().peekable());
        let mut diff = String::new();
        loop {
            let (sign, (_, text)) = if let Some(line) = old.next_if(|line| !common.contains(line)) {
                ("-", line)
            } else if let Some(line) = new.next_if(|line| !common.contains(line)) {
                ("+", line)
            } else if let (Some(_), Some(line)) = (old.next(), new.next()) {
                (" ", line)
            } else {
                return diff;
            };
            diff.extend([sign, text, "\n"]);
        }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(_, text)| writeln!(f, "{text}"))
    }
}
