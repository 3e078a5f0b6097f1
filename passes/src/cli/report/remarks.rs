//! Remarks in LLVM's YAML format, which `llvm-remarkutil` and `opt-viewer` read.

use super::Place;
use bitopt::{Outcome, Remark};

/// Why a rewrite was declined: a word for programs and a phrase for people.
pub(super) fn obstacle(outcome: Outcome) -> (&'static str, &'static str) {
    match outcome {
        Outcome::Class => ("class", "a register is not in the class that its reader needs"),
        Outcome::Tie => ("tie", "a tied operand would read a subregister"),
        Outcome::Dominance => ("dominance", "a register would be read where it may not be defined"),
        Outcome::Encoding => ("encoding", "the processor cannot encode it"),
        Outcome::Cost => ("cost", "it would not lower the cost"),
        _ => ("other", "the editor refused it"),
    }
}

/// LLVM's reader knows only single quotes, and those cannot hold a control character.
fn quoted(text: &str) -> String {
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    format!("'{}'", text.replace('\'', "''").replace(is_unprintable, "\u{fffd}"))
}

/// One YAML document. Its arguments, read one after another, make a sentence.
pub(super) fn document(function: &str, place: Option<Place>, remark: &Remark) -> String {
    let is_made = remark.outcome == Outcome::Made;
    let (word, phrase) = obstacle(remark.outcome);
    let mut arguments = vec![("Before", remark.before.as_str())];
    arguments.push(match (is_made, remark.after.is_empty()) {
        (true, true) => ("String", " was removed"),
        (true, false) => ("String", " became "),
        (false, true) => ("String", " was not changed"),
        (false, false) => ("String", " did not become "),
    });
    for (position, after) in remark.after.iter().enumerate() {
        arguments.extend((position > 0).then_some(("String", "; ")));
        arguments.push(("After", after));
    }
    arguments
        .extend([("String", if is_made { " because " } else { " although " }), ("Reason", remark.reason)]);
    if !is_made {
        arguments.extend([
            ("String", ": "),
            ("String", phrase),
            ("String", " ("),
            ("Declined", word),
            ("String", ")"),
        ]);
    }
    let mut lines = vec![
        format!("--- !{}", if is_made { "Passed" } else { "Missed" }),
        format!("Pass:            {}", quoted(remark.pass)),
        format!("Name:            {}", quoted(remark.rule)),
    ];
    lines.extend(place.map(|(file, line, column)| {
        format!("DebugLoc:        {{ File: {}, Line: {line}, Column: {column} }}", quoted(&file))
    }));
    lines.extend([format!("Function:        {}", quoted(function)), "Args:".into()]);
    lines.extend(arguments.iter().map(|(key, value)| format!("  - {key}: {}", quoted(value))));
    lines.join("\n") + "\n...\n"
}
