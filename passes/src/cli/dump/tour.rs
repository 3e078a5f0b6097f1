//! Takes a function to the point of the pipeline that the user asks for, and records the steps after it.

use crate::cli::Failure;
use crate::cli::input::nearest;
use crate::cli::report::Journal;
use bitopt::{Observer, Pipeline, Quiet, Remark};
use bittracker::dump::Rewrite;
use bittracker::mir::Function;
use bittracker::target::Target;
use std::num::NonZeroUsize;

const WHOLE_PIPELINE: &str = "all";

/// One run of a pass, as in `constants:2`.
#[derive(Clone)]
pub struct PassRun {
    pub name: String,
    pub number: usize,
}

impl std::str::FromStr for PassRun {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, number) = text.split_once(':').unwrap_or((text, "1"));
        let number: NonZeroUsize = number.parse().map_err(|_| "the runs of a pass count from 1")?;
        let names = || Pipeline::names().into_iter().map(|entry| entry.0).chain([WHOLE_PIPELINE]);
        if !names().any(|known| known == name) {
            return Err(format!("no pass is called '{name}'; did you mean {}?", nearest(name, names())));
        }
        Ok(Self { name: name.into(), number: number.get() })
    }
}

#[derive(Clone)]
pub struct Point {
    pub run: PassRun,
    pub is_after: bool,
}

/// A run of a pass that changed the function or declined something new.
pub struct Step {
    pub pass: &'static str,
    pub rewrites: Vec<Rewrite>,
    /// As the pass left it.
    pub function: Function,
}

pub struct Tour {
    /// Runs unwatched.
    prelude: Pipeline,
    rest: Pipeline,
    /// Where in `rest` to start, if not at its beginning.
    pub point: Option<Point>,
}

impl Tour {
    /// `passes` must be a list that [`Pipeline::parse`] accepts.
    pub fn new(target: &Target, passes: Option<&str>, point: Option<Point>) -> Result<Self, Failure> {
        let parse = |list: &str| Pipeline::parse(list).map_err(|unknown| Failure::usage(unknown.0));
        let whole = passes.map_or_else(|| Ok(Pipeline::for_target(target)), parse)?;
        let is_single = |name: &str| Pipeline::rules().iter().any(|&(_, pass)| pass == name);
        let Point { run, is_after } = match point {
            Some(point) if !is_single(&point.run.name) => point,
            point => return Ok(Self { prelude: Pipeline::default(), rest: whole, point }),
        };
        if run.name == WHOLE_PIPELINE {
            let none = Pipeline::default();
            let (prelude, rest) = if is_after { (whole, none) } else { (none, whole) };
            return Ok(Self { prelude, rest, point: None });
        }
        // An observer never sees the name of a group of passes, so the list is cut there instead.
        let list: Vec<_> = passes.unwrap_or(&run.name).split(',').map(str::trim).collect();
        let at = (0..list.len()).filter(|&at| list[at] == run.name).nth(run.number - 1);
        let (prelude, rest) = list.split_at(at.ok_or_else(|| never_runs(&run))? + usize::from(is_after));
        let part = |names: &[&str]| parse(&[&["none"], names].concat().join(","));
        Ok(Self { prelude: part(prelude)?, rest: part(rest)?, point: None })
    }

    /// Leaves `function` as it is at the point, or at the end if the pipeline stops short of it. Returns
    /// the steps that follow, if they are wanted, or `None` if it stopped short.
    pub fn take(&self, function: &mut Function, with_steps: bool) -> Option<Vec<Step>> {
        self.prelude.run(function, &mut Quiet);
        if self.point.is_none() && !with_steps {
            return Some(Vec::new());
        }
        let start = self.point.is_none().then(|| function.clone());
        let mut recorder = Recorder { point: self.point.as_ref(), with_steps, start, ..Recorder::default() };
        self.rest.run(function, &mut recorder);
        *function = recorder.start?;
        Some(recorder.steps)
    }
}

pub fn never_runs(PassRun { name, number }: &PassRun) -> Failure {
    let times = if *number == 1 { String::new() } else { format!(" {number} times") };
    Failure::usage(format!("'{name}' does not run{times} here; --passes chooses what runs"))
}

#[derive(Default)]
struct Recorder<'a> {
    point: Option<&'a Point>,
    with_steps: bool,
    /// How often the pass of the point has started.
    runs: usize,
    /// The function at the point, once that is reached.
    start: Option<Function>,
    steps: Vec<Step>,
    journal: Journal,
}

impl Recorder<'_> {
    fn arrive(&mut self, function: &Function, is_after: bool) {
        let is_here = |point: &Point| (point.run.number, point.is_after) == (self.runs, is_after);
        if self.start.is_none() && self.point.is_some_and(is_here) {
            self.start = Some(function.clone());
        }
    }
}

impl Observer for Recorder<'_> {
    fn before_pass(&mut self, pass: &'static str, function: &Function) -> bool {
        self.runs += usize::from(self.point.is_some_and(|point| point.run.name == pass));
        self.arrive(function, false);
        self.with_steps || self.start.is_none()
    }

    fn after_pass(&mut self, pass: &'static str, function: &Function, changed: bool) {
        let rewrites = self.journal.take(function);
        if self.wants_remarks() && (changed || !rewrites.is_empty()) {
            self.steps.push(Step { pass, rewrites, function: function.clone() });
        }
        self.arrive(function, true);
    }

    fn wants_remarks(&self) -> bool {
        self.with_steps && self.start.is_some()
    }

    fn remark(&mut self, function: &Function, remark: Remark) {
        self.journal.add(function, &remark);
    }
}
