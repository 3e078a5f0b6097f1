//! The control-flow graph for Graphviz, with the listing of each block in its node.

use super::Report;
use super::sheet::Sheet;
use crate::mir::Block;

/// Graphviz cannot place a node that is over 65,535 points wide or high.
const LONGEST_LINE: usize = 160;
const MOST_LINES: usize = 2000;

impl Report<'_> {
    /// One `digraph`. Dead edges and unreached blocks are dashed.
    pub fn dot(&self) -> String {
        let function = self.function;
        let name = escape(&Sheet::plain(|sheet| _ = sheet.put(function.name())));
        let mut dot = format!("digraph \"{name}\" {{\n  label=\"{name}\";\n  labelloc=t;\n");
        dot += "  node [shape=box, fontname=monospace, fontsize=10];\n";
        let dashed = |is_live| if is_live { "" } else { " [style=dashed, color=gray50]" };
        for block in function.blocks() {
            let (from, style) = (self.label(block), dashed(self.facts.is_reached(block)));
            dot += &format!("  \"{from}\" [label={}]{style};\n", self.node_label(block));
            for &to in function.successors(block) {
                let style = dashed(self.facts.is_edge_live(block, to));
                dot += &format!("  \"{from}\" -> \"{}\"{style};\n", self.label(to));
            }
        }
        dot + "}\n"
    }

    /// A sum of strings, one for each line, because Graphviz limits the length of a single string.
    fn node_label(&self, block: Block) -> String {
        let insts: Vec<_> = self.insts(block).collect();
        let listing = Sheet::plain(|sheet| {
            self.write_heading(sheet, block);
            self.write_insts(sheet, &insts, self.columns(&insts));
        });
        let cut = listing.lines().nth(MOST_LINES).map(|_| "  ...");
        let lines = listing.lines().take(MOST_LINES).chain(cut);
        lines.map(|line| format!("\"{}\\l\"", escape(line))).collect::<Vec<_>>().join("\n    + ")
    }
}

/// The inside of a string that shows `line`. Graphviz reads backslashes and entities in labels.
fn escape(line: &str) -> String {
    let mut shown: String = line.chars().take(LONGEST_LINE).collect();
    if shown.len() < line.len() {
        shown += "...";
    }
    shown.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
