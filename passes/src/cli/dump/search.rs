//! Finds the registers and instructions that a query means, in the functions that may have them.

use super::names;
use super::query::{Line, Query};
use super::subject::{Args, Compilation, Subject, Visit};
use crate::cli::input::{Input, nearest};
use crate::cli::{Failure, output};
use bittracker::mir::text::{Binding, Holder};
use bittracker::mir::{Function, Inst, Value};
use bittracker::target::Role;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

/// Makes clang keep each variable in a register until its scope ends.
const KEEP_VARIABLES: &str = "-fextend-variable-liveness";

/// A register, or the part of one, that a query means.
pub struct Held {
    pub value: Value,
    /// The bits of the variable that it holds, if not all.
    pub fragment: Option<Range<u32>>,
}

/// What one function has of a query.
#[derive(Default)]
pub struct Found {
    /// The function's position in the file.
    pub function: usize,
    pub values: Vec<Held>,
    /// The instructions of a line.
    pub insts: Vec<Inst>,
    /// Where a variable is a constant, as sentences.
    constants: Vec<String>,
}

impl Found {
    /// Whether the function has the variable, but its code does not say where.
    fn is_optimised_away(&self) -> bool {
        self.values.is_empty() && self.insts.is_empty() && self.constants.is_empty()
    }

    /// A line for each place where the variable is a constant.
    pub fn constants(&self, subject: &Subject) -> String {
        self.constants.iter().map(|fact| format!("In {}, {fact}.\n", subject.title(self.function))).collect()
    }
}

/// The MIR in which to look for `query`, and the files that went into it. If it is a variable of which the code keeps
/// no trace, the source is compiled again so that it does.
pub fn read_for(
    args: &Args,
    compilation: &Compilation,
    functions: &[String],
    query: Option<&Query>,
) -> Result<(Input, Vec<PathBuf>), Failure> {
    let (input, files) = args.read(compilation, &[])?;
    if let Some(query @ Query::Name { name, .. }) = query
        && args.is_source()
        && let Ok(found) = search(&Subject::new(args, compilation, &input)?, functions, query)
        && found.iter().all(Found::is_optimised_away)
    {
        output::note(format_args!(
            "bitopt: note: no register holds '{name}' in the optimised code, so this is the code that \
             {KEEP_VARIABLES} gives"
        ));
        return args.read(compilation, &[KEEP_VARIABLES.into()]);
    }
    Ok((input, files))
}

/// What the functions have of `query`. Those in which a variable is in no register are named on standard error, and it
/// is a failure if there are no others.
pub fn find(subject: &Subject, functions: &[String], query: &Query) -> Result<Vec<Found>, Failure> {
    let mut all = search(subject, functions, query)?;
    subject.check_point()?;
    let Query::Name { name, .. } = query else { return Ok(all) };
    if all.iter().all(Found::is_optimised_away) {
        return Err(Failure::input(format!(
            "no register holds '{name}': it is in memory, or was optimised away"
        )));
    }
    for found in all.iter().filter(|found| found.is_optimised_away()) {
        output::note(format_args!(
            "bitopt: note: no register holds '{name}' in {}",
            subject.title(found.function)
        ));
    }
    all.retain(|found| !found.is_optimised_away());
    Ok(all)
}

/// What each function has of `query`, for those that have anything. `functions` limits the search, unless it is empty.
fn search(subject: &Subject, functions: &[String], query: &Query) -> Result<Vec<Found>, Failure> {
    let scope = subject.functions(functions)?;
    match query {
        Query::Line(line) => find_line(subject, &scope, line),
        Query::Name { name, .. } if query.register().is_none() => find_name(subject, &scope, name),
        Query::Name { name, .. } => {
            let scope = if functions.is_empty() { vec![subject.sole_function()?] } else { scope };
            let find = |function| {
                let reg = subject.visit(function, false, |visit| names::register(visit.function, name))?;
                Ok(Found { function, values: vec![whole(reg)], ..Found::default() })
            };
            scope.into_iter().map(find).collect()
        }
    }
}

fn whole(value: impl Into<Value>) -> Held {
    Held { value: value.into(), fragment: None }
}

fn all_insts(function: &Function) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function.insts(block))
}

fn find_line(subject: &Subject, scope: &[usize], line: &Line) -> Result<Vec<Found>, Failure> {
    let (mut all, mut others) = (Vec::new(), BTreeSet::new());
    for &function in scope {
        let mut found = Found { function, ..Found::default() };
        subject.visit(function, false, |Visit { function, source, .. }| {
            for inst in all_insts(function).filter(|&inst| function.role(inst) != Role::Debug) {
                match source.location(function, inst).filter(|location| line.shares_file_with(location)) {
                    Some(location) if location.line == line.number => {
                        found.insts.push(inst);
                        found.values.extend(function.results(inst).map(whole));
                    }
                    other => others.extend(other.map(|location| location.line)),
                }
            }
            Ok(())
        })?;
        if !found.insts.is_empty() {
            all.push(found);
        }
    }
    if !all.is_empty() {
        return Ok(all);
    }
    let (file, number) = (line.file.display(), line.number);
    Err(Failure::input(match others.into_iter().min_by_key(|other| other.abs_diff(number)) {
        Some(near) => {
            format!("no instruction comes from {file}:{number}; the nearest line that has one is {near}")
        }
        None => format!("the debug information places no instruction in {file}"),
    }))
}

/// A register with that name, or else a variable.
fn find_name(subject: &Subject, scope: &[usize], name: &str) -> Result<Vec<Found>, Failure> {
    let (mut all, mut known) = (Vec::new(), BTreeSet::new());
    for &position in scope {
        subject.visit(position, false, |Visit { function, source, .. }| {
            if let Ok(reg) = names::register(function, name) {
                all.push(Found { function: position, values: vec![whole(reg)], ..Found::default() });
                return Ok(());
            }
            let bindings: Vec<_> =
                all_insts(function).filter_map(|inst| source.binding(function, inst)).collect();
            let mut variables = source.declared_variables(function);
            variables.extend(bindings.iter().map(|binding| binding.name.clone()));
            if variables.iter().any(|variable| variable == name) {
                all.push(collect(position, bindings.into_iter().filter(|binding| binding.name == name)));
            }
            known.extend(variables);
            Ok(())
        })?;
    }
    if !all.is_empty() {
        return Ok(all);
    }
    let advice = if subject.functions(&[name.into()]).is_ok() {
        "it is a function, which --function chooses".into()
    } else if known.is_empty() {
        "the debug information names no variables".into()
    } else {
        format!("did you mean {}?", nearest(name, &known))
    };
    Err(Failure::input(format!("there is no variable or register '{name}'; {advice}")))
}

/// Where one variable is, with each place named once.
fn collect(function: usize, bindings: impl Iterator<Item = Binding>) -> Found {
    let (mut found, mut seen) = (Found { function, ..Found::default() }, FxHashSet::default());
    for binding in bindings.filter(|binding| seen.insert(binding.clone())) {
        match binding.holder {
            Holder::Register(value) => found.values.push(Held { value, fragment: binding.fragment }),
            Holder::Constant(number) => found.constants.push(format!("{binding} is the constant {number}")),
            _ => {}
        }
    }
    found
}
