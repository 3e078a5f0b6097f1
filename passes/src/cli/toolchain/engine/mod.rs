//! The engine: the child process in which the passes run for the plugin.
//!
//! It answers each message once. A fault or a panic becomes the answer to that message, and the engine
//! goes on to the next. Reports go to the standard error that it shares with the compiler.

mod answer;
mod names;
mod request;
mod wire;

use super::Failure;
use super::options::{self, Options, Stage};
use answer::Answer;
use names::Names;
use std::fs::File;
use std::io::BufReader;
use std::os::fd::{AsFd, BorrowedFd};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use wire::{Fault, Reader, Writer, status};

pub fn main() -> Result<ExitCode, Failure> {
    // The standard streams buffer by lines, which does not suit binary messages.
    let raw = |stream: BorrowedFd| stream.try_clone_to_owned().map(File::from).map_err(Failure::input);
    let mut from_plugin = BufReader::with_capacity(1 << 16, raw(std::io::stdin().as_fd())?);
    let mut to_plugin = raw(std::io::stdout().as_fd())?;
    let (mut session, mut message) = (None::<Session>, Vec::new());
    while wire::receive(&mut from_plugin, &mut message).map_err(Failure::input)? {
        let (mut message, mut answer) = (Reader(&message), Writer::new(status::DONE));
        let served = catch_unwind(AssertUnwindSafe(|| match &mut session {
            Some(session) => session.optimize(&mut message, &mut answer),
            None => Session::start(&mut message, &mut answer).map(|started| session = Some(started)),
        }));
        if let Err(fault) = served.unwrap_or(Err("the engine panicked".into())) {
            answer = Writer::new(status::FAILED);
            answer.string(&fault);
        }
        answer.send(&mut to_plugin).map_err(Failure::input)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// What the engine keeps from one function to the next.
struct Session {
    names: Names,
    /// In the plugin's order.
    stages: Vec<Stage>,
}

impl Session {
    fn start(message: &mut Reader, answer: &mut Writer) -> Result<Self, Fault> {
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
        Ok(Self { names, stages })
    }

    fn optimize(&mut self, message: &mut Reader, answer: &mut Writer) -> Result<(), Fault> {
        let stage = wire::entry(&self.stages, message.word()?)?;
        let _wants_remarks = message.word()? != 0;
        let (mut function, input) = request::read(message, &self.names)?;
        if let Some(pipeline) = &stage.pipeline {
            pipeline.run(&mut function, &mut bitopt::Quiet);
        }
        Answer::new(&function, &input, &self.names).write(answer, &[])
    }
}
