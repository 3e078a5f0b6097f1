//! What the engine does with each message.

use super::accounts::{Account, Accounts};
use super::answer::Answer;
use super::names::Names;
use super::wire::{self, Fault, Reader, Writer};
use super::{loops, request, shuffles};
use crate::cli::report::{Host, Journal, Report, Reporter};
use crate::cli::toolchain::options::{self, Options, Stage};
use crate::cli::toolchain::{VERSION_LINE, remarks_file};
use crate::cli::{Failure, output, proof};
use bitopt::Remark;
use bittracker::dump::{self, TextOptions};
use bittracker::mir::{Function, Inst};

/// What the engine keeps from one function to the next.
pub struct Session {
    options: Options,
    names: Names,
    /// In the plugin's order.
    stages: Vec<Stage>,
    reporter: Reporter,
    report: Report,
    accounts: Option<Accounts>,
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
        let reporter = Reporter::new(options.report.clone());
        let accounts = Accounts::open(&options).map_err(|failure| failure.message)?;
        answer.string(VERSION_LINE);
        // Only listings show the names of blocks.
        answer.word((reporter.is_serial() || options.dump.is_some()).into());
        for stage in &stages {
            answer.word(stage.pipeline.is_some().into());
            answer.string(stage.anchor.as_deref().unwrap_or_default());
        }
        Ok(Self { options, names, stages, reporter, report: Report::default(), accounts })
    }

    /// Answers any later message.
    pub fn serve(&mut self, message: &mut Reader, answer: &mut Writer) -> Result<(), Fault> {
        match message.word()? {
            wire::request::OPTIMIZE => self.optimize(message, answer),
            wire::request::ASK_SHUFFLES => (0..message.word()?).try_for_each(|_| {
                let opcode = *wire::entry(&self.names.opcodes, message.word()?)?;
                answer.word(shuffles::may_shuffle(self.names.target, opcode).into());
                Ok(())
            }),
            wire::request::CHECK_LOOPS => loops::check(message, answer, &self.names, |verdict| {
                self.reporter.add_loop(&verdict, &mut self.report);
                if let (Some(accounts), Some(why)) = (&mut self.accounts, verdict.remark) {
                    accounts.add_loop_put_back(verdict.function, why);
                }
            }),
            _ => Err(wire::MALFORMED),
        }
    }

    /// Answers a function with its edits.
    fn optimize(&mut self, message: &mut Reader, answer: &mut Writer) -> Result<(), Fault> {
        let stage = wire::entry(&self.stages, message.word()?)?;
        let pipeline = stage.pipeline.as_ref().ok_or("the stage has no passes")?;
        let wants_remarks = message.word()? != 0;
        let (mut function, input) = request::read(message, &self.names)?;
        let account = self.accounts.as_mut().map(|accounts| accounts.of(&function));
        let mut compiler = Compiler { wants_remarks, remarks: Journal::default(), account };
        if stage.is_dumped && self.options.dumps(function.name()) {
            output::note(dump::Report::new(&function).text(&TextOptions::default()));
        }
        let before = self.options.verify.then(|| function.clone());
        let changed = self.reporter.run(pipeline, &mut function, &mut compiler, &mut self.report);
        if changed && let Some(before) = before {
            proof::check(&before, &function).map_err(|failure| failure.message)?;
        }
        Answer::new(&function, &input, &self.names).write(answer, &compiler.remarks.take(&function))
    }

    /// Reports on all the functions.
    pub fn finish(self) -> Result<(), Failure> {
        self.reporter.print_totals(&self.report);
        self.accounts.map_or(Ok(()), Accounts::close)?;
        match &self.options.report.pass_remarks_output {
            Some(path) => remarks_file::append(path, &self.report.remarks),
            None => Ok(()),
        }
    }
}

/// Collects remarks for the compiler, which adds their source lines and shows them with its own.
struct Compiler<'a> {
    wants_remarks: bool,
    remarks: Journal,
    account: Option<Account<'a>>,
}

impl Host for Compiler<'_> {
    fn allow(&mut self, pass: &str, rule: &str, function: &Function, inst: Inst) -> bool {
        self.account.as_mut().is_none_or(|account| account.charge(pass, rule, function, inst))
    }

    fn wants_remarks(&self) -> bool {
        self.wants_remarks
    }

    fn remark(&mut self, function: &Function, remark: Remark) {
        self.remarks.add(function, &remark);
    }
}
