//! What the engine does with each message.

use super::answer::Answer;
use super::names::Names;
use super::request;
use super::wire::{self, Fault, Reader, Writer};
use crate::cli::report::{Host, Report, Reporter};
use crate::cli::toolchain::options::{self, Options, Stage};
use crate::cli::{Failure, verify};
use bitopt::Remark;
use bittracker::mir::Function;

/// What the engine keeps from one function to the next.
pub struct Session {
    options: Options,
    names: Names,
    /// In the plugin's order.
    stages: Vec<Stage>,
    reporter: Reporter,
    report: Report,
}

impl Session {
    /// Answers the greeting.
    pub fn start(message: &mut Reader, answer: &mut Writer) -> Result<Self, Fault> {
        if message.word()? != wire::PROTOCOL_VERSION {
            return Err("the plugin belongs to another version of bitopt".into());
        }
        let words = options::from_environment().map_err(|failure| failure.message)?;
        let options = Options::parse(&words).map_err(|error| {
            let error = error.to_string();
            format!("{}: {}", options::VARIABLE, error.lines().next().unwrap_or_default())
        })?;
        let names = Names::read(message)?;
        let stages = message.list(|message| Ok(options.stage(&message.string()?, names.target)))?;
        for stage in &stages {
            answer.word(stage.pipeline.is_some().into());
            answer.string(stage.anchor.as_deref().unwrap_or_default());
        }
        let reporter = Reporter::new(options.report.clone());
        Ok(Self { options, names, stages, reporter, report: Report::default() })
    }

    /// Answers a function with its edits.
    pub fn optimize(&mut self, message: &mut Reader, answer: &mut Writer) -> Result<(), Fault> {
        let stage = wire::entry(&self.stages, message.word()?)?;
        let pipeline = stage.pipeline.as_ref().ok_or("the stage has no passes")?;
        let mut compiler = Compiler { wants_remarks: message.word()? != 0, remarks: Vec::new() };
        let (mut function, input) = request::read(message, &self.names)?;
        let before = self.options.verify.then(|| function.clone());
        let changed = self.reporter.run(pipeline, &mut function, &mut compiler, &mut self.report);
        if let Some(before) = before.filter(|_| changed) {
            verify::check(&before, &function).map_err(|failure| failure.message)?;
        }
        Answer::new(&function, &input, &self.names).write(answer, &compiler.remarks)
    }

    /// Reports on all the functions.
    pub fn finish(self) -> Result<(), Failure> {
        self.reporter.finish(&self.report)
    }
}

/// Collects remarks for the compiler, which adds their source lines and shows them with its own.
struct Compiler {
    wants_remarks: bool,
    remarks: Vec<Remark>,
}

impl Host for Compiler {
    fn wants_remarks(&self) -> bool {
        self.wants_remarks
    }

    fn remark(&mut self, _: &Function, remark: Remark) {
        self.remarks.push(remark);
    }
}
