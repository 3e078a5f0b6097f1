//! Remarks in LLVM's YAML format, which `llvm-remarkutil` and `opt-viewer` read.

use super::Place;
use bittracker::dump::Rewrite;

/// LLVM's reader knows only single quotes, and those cannot hold a control character.
fn quoted(text: &str) -> String {
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    format!("'{}'", text.replace('\'', "''").replace(is_unprintable, "\u{fffd}"))
}

/// The arguments of a remark. Read one after another, their values make a sentence.
fn arguments(rewrite: &Rewrite) -> Vec<(&'static str, &str)> {
    let (made, declined) = match (&rewrite.replacement, rewrite.after.is_empty()) {
        (Some(_), _) => (" was replaced by ", " was not replaced by "),
        (None, false) => (" became ", " did not become "),
        (None, true) => (" was removed", " was not changed"),
    };
    let verb = if rewrite.obstacle.is_none() { made } else { declined };
    let mut arguments = vec![("Before", rewrite.before.as_str()), ("String", verb)];
    arguments.extend(rewrite.replacement.as_deref().map(|register| ("Replacement", register)));
    arguments.extend(rewrite.after.iter().flat_map(|inst| [("String", "; "), ("After", inst)]).skip(1));
    arguments.extend([("String", ": "), ("Reason", rewrite.reason)]);
    if let Some((word, phrase)) = rewrite.obstacle {
        arguments.extend([("String", ", but "), ("String", phrase), ("String", " (")]);
        arguments.extend([("Declined", word), ("String", ")")]);
    }
    arguments
}

/// One YAML document.
pub(super) fn document(function: &str, place: Option<Place>, rewrite: &Rewrite) -> String {
    let mut lines = vec![
        format!("--- !{}", if rewrite.obstacle.is_none() { "Passed" } else { "Missed" }),
        format!("Pass:            {}", quoted(rewrite.pass)),
        format!("Name:            {}", quoted(rewrite.rule)),
    ];
    lines.extend(place.map(|(file, line, column)| {
        format!("DebugLoc:        {{ File: {}, Line: {line}, Column: {column} }}", quoted(&file))
    }));
    lines.extend([format!("Function:        {}", quoted(function)), "Args:".into()]);
    lines.extend(arguments(rewrite).iter().map(|(key, value)| format!("  - {key}: {}", quoted(value))));
    lines.join("\n") + "\n...\n"
}

/// What became of a loop that one of LLVM's passes has changed.
pub struct LoopVerdict<'a> {
    pub function: &'a str,
    /// The check.
    pub pass: &'static str,
    /// One word.
    pub outcome: &'static str,
    /// Which loop it is and why it was put back, if it was.
    pub remark: Option<String>,
}

/// The YAML document for a loop that was put back.
pub(super) fn loop_document(verdict: &LoopVerdict, remark: &str) -> String {
    let [pass, name, function, remark] =
        [verdict.pass, verdict.outcome, verdict.function, remark].map(quoted);
    let head = format!("Pass:            {pass}\nName:            {name}\nFunction:        {function}");
    format!("--- !Missed\n{head}\nArgs:\n  - String: {remark}\n...\n")
}
