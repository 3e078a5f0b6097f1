//! Writes a test's CHECK lines from what its commands give to FileCheck.

use crate::script::{Checker, Test};
use libtest_mimic::Failed;
use std::collections::BTreeMap;
use std::fs;

/// The text of `test` with new CHECK lines. Those for MIR open the body of each function, and those for
/// other output end the file.
pub fn refresh(test: &Test) -> Result<String, Failed> {
    let outputs = record(test)?;
    let is_check = |line: &&str| {
        let comment = line.trim_start().strip_prefix(['#', ';', '/']).unwrap_or_default();
        let directive = comment.trim_start_matches(['/', ' ']).split_once(':').unwrap_or_default().0;
        let ends = ["", "-NEXT", "-LABEL", "-NOT"];
        outputs.keys().any(|prefix| directive.strip_prefix(prefix).is_some_and(|end| ends.contains(&end)))
    };
    let body_count = test.text.lines().filter(|line| line.starts_with("body:")).count();
    let (mut in_bodies, mut at_end) = (vec![Vec::new(); body_count], Vec::new());
    for (prefix, output) in &outputs {
        let functions = function_checks(prefix, output);
        if functions.len() == body_count && body_count > 0 {
            in_bodies.iter_mut().zip(functions).for_each(|(all, more)| all.extend(more));
        } else {
            at_end.extend(line_checks(prefix, output.lines()));
            at_end.push(format!("{prefix}-NOT: {{{{.}}}}"));
        }
    }
    let (mut lines, mut in_bodies) = (Vec::new(), in_bodies.into_iter());
    for line in test.text.lines().filter(|line| !is_check(line)) {
        lines.push(line.to_owned());
        if line.starts_with("body:") {
            lines.extend(in_bodies.next().into_iter().flatten().map(|check| format!("  ; {check}")));
        }
    }
    let mark = test.bless_mark().unwrap_or("#");
    lines.extend(at_end.iter().map(|check| format!("{mark} {check}")));
    Ok(lines.join("\n") + "\n")
}

/// The first input of FileCheck for each prefix, as patterns.
fn record(test: &Test) -> Result<BTreeMap<String, String>, Failed> {
    test.run(Checker::Recorder)?;
    let mut files = fs::read_dir(test.folder.join("recorded"))?.collect::<Result<Vec<_>, _>>()?;
    files.sort_by_key(fs::DirEntry::file_name);
    let mut outputs = BTreeMap::new();
    for file in files {
        let text = fs::read_to_string(file.path())?;
        let (arguments, output) = text.split_once('\n').unwrap_or_default();
        let mut words = arguments.split([' ', '=']).skip_while(|word| !word.ends_with("-check-prefix"));
        let patterns = output.replace("{{", "{{[{][{]}}").replace("[[", r"{{\[\[}}");
        let patterns = patterns.replace(&*test.path.to_string_lossy(), "{{.*}}");
        outputs.entry(words.nth(1).unwrap_or("CHECK").to_owned()).or_insert(patterns);
    }
    Ok(outputs)
}

fn line_checks<'a>(prefix: &str, lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let check = |(position, line): (usize, &str)| match position {
        0 => format!("{prefix}:      {}", line.trim_end()),
        _ => format!("{prefix}-NEXT: {}", line.trim_end()),
    };
    lines.enumerate().map(check).collect()
}

/// The checks of each function in `output`: its name, and its body with the line that ends it.
fn function_checks(prefix: &str, output: &str) -> Vec<Vec<String>> {
    let lines: Vec<_> = output.lines().collect();
    let starts =
        |key: &'static str| (0..lines.len()).filter(|&at| lines[at].starts_with(key)).collect::<Vec<_>>();
    let checks = starts("name:").into_iter().zip(starts("body:")).map(|(name, body)| {
        let length = lines[body + 1..].iter().take_while(|line| line.starts_with(' ')).count();
        let body = line_checks(prefix, lines[body..].iter().take(length + 2).copied());
        [vec![format!("{prefix}-LABEL: {}", lines[name])], body].concat()
    });
    checks.collect()
}
