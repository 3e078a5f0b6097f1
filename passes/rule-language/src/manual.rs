//! Writes the manual's table of rules.

use crate::{File, Proof, Rule};
use std::fmt::Write;

/// A heading and a table, in Markdown, for each file.
pub fn tables(files: &[File]) -> String {
    let mut text = String::new();
    for file in files {
        let name = file.path.file_name().unwrap_or_default().display();
        let _ =
            write!(text, "### `{name}`\n\n| Rule | Why | Rewrites | Covers LLVM's |\n|---|---|---|---|\n");
        text.extend(file.rules.iter().map(row));
        text.push('\n');
    }
    text
}

fn row(rule: &Rule) -> String {
    let code = |parts: &[String], separator| {
        parts.iter().map(|part| format!("`{}`", part.replace('|', "\\|"))).collect::<Vec<_>>().join(separator)
    };
    let mut why = rule.reason[..1].to_uppercase() + &rule.reason[1..] + ".";
    if let Some(order) = &rule.order {
        let _ = write!(why, " At equal cost it lowers {order}.");
    }
    match rule.rewrites.last().map(|rewrite| rewrite.proof) {
        Some(Proof::UpTo(bits)) => _ = write!(why, " **Some of it is proved only up to {bits} bits.**"),
        Some(Proof::Opaque) => why += " **Not proved from the definitions.**",
        _ => {}
    }
    format!("| `{}` | {why} | {} | {} |\n", rule.name, code(&rule.lines, "<br>"), code(&rule.covers, ", "))
}
