//! Turns LLVM's spelling of a command line into the one that clap reads.

use super::{Failure, input};
use bitopt::PLACEMENTS;
use std::ffi::OsString;

/// The subcommands whose arguments belong to another program.
const WRAPPERS: [&str; 3] = ["llc", "cc", "c++"];

/// Gives a second dash to each long flag of `command` that has one. `words` start with the program's name.
pub fn for_clap(command: &clap::Command, mut words: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    let first = words.get(1).and_then(|word| word.to_str()).unwrap_or_default();
    if WRAPPERS.contains(&first) {
        words.insert(2, "--".into());
        return Ok(words);
    }
    let command = command.find_subcommand(first).unwrap_or(command);
    let is_long = |name: &str| {
        matches!(name, "help" | "version")
            || command.get_arguments().any(|flag| flag.get_long() == Some(name))
    };
    for word in words.iter_mut().skip(1).take_while(|word| *word != "--") {
        let text = word.to_string_lossy();
        if let Some(processor) = input::processor_of_flag(&text) {
            *word = format!("--mcpu={processor}").into();
            continue;
        }
        let Some(name) = text.strip_prefix('-').and_then(|flag| flag.split('=').next()) else { continue };
        refuse_llvm_switch(name.trim_start_matches('-'))?;
        // A word that no short flag explains is a long flag too, which clap should refuse by its whole name.
        let is_short =
            command.get_arguments().filter_map(clap::Arg::get_short).any(|short| name.starts_with(short));
        if is_long(name) || !is_short && name.len() > 2 && name.starts_with(char::is_alphabetic) {
            *word = ["-".as_ref(), word.as_os_str()].join(std::ffi::OsStr::new(""));
        }
    }
    Ok(words)
}

/// The switches of the passes that bitopt replaces would otherwise look like mistyped flags.
fn refuse_llvm_switch(name: &str) -> Result<(), Failure> {
    let mut switches = PLACEMENTS.iter().flat_map(|target| target.switch_advice);
    let Some((_, advice)) = switches.find(|(start, _)| name.starts_with(start)) else { return Ok(()) };
    Err(Failure::usage(format!("-{name} is a switch of LLVM's pass, not of bitopt: {advice}")))
}
