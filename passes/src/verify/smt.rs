//! Asks a solver about circuits. One process serves many questions, and none is asked twice.

use super::Solver;
use super::circuit::{Circuit, Kind, Lit};
use rustc_hash::FxHashMap;
use std::fmt::{self, Write as _};
use std::io::{self, BufRead, BufReader, Write as _};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// One question may take this share of a function's time.
const QUESTION_SHARE: u32 = 5;
/// How long past its own limit a solver may take to answer, before it is killed.
const GRACE: Duration = Duration::from_secs(2);
const CACHE_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub enum Answer {
    Never,
    /// The values of the gates that were asked for, in a case that does it.
    When(Vec<bool>),
    Unknown,
}

pub struct Session {
    solver: Solver,
    timeout: Duration,
    started: Instant,
    process: Option<Process>,
    answers: FxHashMap<String, Answer>,
    cached_bytes: usize,
    /// Why the solver has failed on this function, if it has.
    pub trouble: Option<String>,
}

impl Session {
    pub fn new(solver: Solver, timeout: Duration) -> Self {
        let (started, answers) = (Instant::now(), FxHashMap::default());
        Self { solver, timeout, started, process: None, answers, cached_bytes: 0, trouble: None }
    }

    /// Starts the time limit afresh.
    pub fn restart_clock(&mut self) {
        (self.started, self.trouble) = (Instant::now(), None);
    }

    pub fn is_over(&self) -> bool {
        self.started.elapsed() > self.timeout
    }

    /// Whether `goal` can be true, in a circuit with no products.
    pub fn satisfy(&mut self, circuit: &Circuit, goal: Lit, wanted: &[Lit]) -> Answer {
        if goal == Lit::FALSE {
            return Answer::Never;
        }
        let mut script = gates(circuit);
        for (position, &lit) in wanted.iter().enumerate() {
            let _ =
                writeln!(script, "(declare-const w{position} Bool)(assert (= w{position} {}))", term(lit));
        }
        let _ = writeln!(script, "(assert {})", term(goal));
        if let Some(answer) = self.answers.get(&script) {
            return answer.clone();
        }
        let answer = self.ask(&script, wanted.len());
        if !matches!(answer, Answer::Unknown) {
            self.cached_bytes += script.len();
            if self.cached_bytes > CACHE_BYTES {
                (self.answers, self.cached_bytes) = Default::default();
            }
            self.answers.insert(script, answer.clone());
        }
        answer
    }

    /// Whether the assertions of `script` can hold, with the values of its first `wanted` names `w0`, `w1`...
    pub fn ask(&mut self, script: &str, wanted: usize) -> Answer {
        if self.is_over() {
            return Answer::Unknown;
        }
        let limit = self.timeout / QUESTION_SHARE;
        let started = self.process.take().map_or_else(|| Process::start(self.solver, limit, "QF_BV"), Ok);
        let answer = started.and_then(|mut process| {
            let answer = process.ask(script, wanted, limit + GRACE)?;
            self.process = Some(process);
            Ok(answer)
        });
        self.noted(answer, limit)
    }

    /// Whether the assertions of `script`, on words and floating-point numbers, can hold. It has all of a function's
    /// time, and a process of its own, since solvers are far slower on floats when more questions may follow.
    pub fn ask_alone(&mut self, script: &str) -> Answer {
        let answer = Process::start(self.solver, self.timeout, "QF_BVFP")
            .and_then(|mut process| process.check(script, 0, self.timeout + GRACE));
        self.noted(answer, self.timeout)
    }

    fn noted(&mut self, answer: io::Result<Answer>, limit: Duration) -> Answer {
        let name = self.solver.program();
        match &answer {
            Ok(Answer::Unknown) => {
                self.trouble = Some(format!("{name} gave up on a question after {limit:?}"))
            }
            Err(error) => self.trouble = Some(format!("cannot run {name}: {error}")),
            Ok(_) => {}
        }
        answer.unwrap_or(Answer::Unknown)
    }
}

pub fn term(lit: Lit) -> impl fmt::Display {
    fmt::from_fn(move |f| match lit.is_inverted() {
        true => write!(f, "(not g{})", lit.gate()),
        false => write!(f, "g{}", lit.gate()),
    })
}

/// Declares and defines every gate.
pub fn gates(circuit: &Circuit) -> String {
    let mut script = String::new();
    for index in 0..circuit.len() {
        let gate = circuit.gate(index);
        let [a, b, c] = gate.args.map(term);
        let _ = write!(script, "(declare-const g{index} Bool)");
        let _ = match gate.kind {
            Kind::False => writeln!(script, "(assert (not g{index}))"),
            Kind::And => writeln!(script, "(assert (= g{index} (and {a} {b})))"),
            Kind::Xor => writeln!(script, "(assert (= g{index} (xor {a} {b})))"),
            Kind::Majority => writeln!(script, "(assert (= g{index} (ite {a} (or {b} {c}) (and {b} {c}))))"),
            Kind::Mux => writeln!(script, "(assert (= g{index} (ite {a} {b} {c})))"),
            Kind::Input | Kind::Undefined | Kind::Product => Ok(()),
        };
    }
    script
}

struct Process {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

impl Process {
    fn start(solver: Solver, limit: Duration, logic: &str) -> io::Result<Self> {
        let milliseconds = limit.as_millis().clamp(1, i32::MAX as u128);
        let mut command = Command::new(solver.program());
        match solver {
            Solver::Z3 => command.args(["-in", &format!("-t:{milliseconds}")]),
            Solver::Cvc5 => {
                command.args(["--lang=smt2", "--incremental", &format!("--tlimit-per={milliseconds}")])
            }
        };
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut process = Self { child, input, lines };
        writeln!(process.input, "(set-option :produce-models true)(set-logic {logic})")?;
        Ok(process)
    }

    fn ask(&mut self, script: &str, wanted: usize, patience: Duration) -> io::Result<Answer> {
        let answer = self.check(&format!("(push 1)\n{script}"), wanted, patience)?;
        self.input.write_all(b"(pop 1)\n")?;
        Ok(answer)
    }

    fn check(&mut self, script: &str, wanted: usize, patience: Duration) -> io::Result<Answer> {
        Ok(match self.exchange(&format!("{script}(check-sat)"), patience)?.trim() {
            "unsat" => Answer::Never,
            "sat" => Answer::When(self.values(wanted, patience)?),
            "unknown" => Answer::Unknown,
            other => return Err(io::Error::other(format!("it answered `{other}`"))),
        })
    }

    fn values(&mut self, wanted: usize, patience: Duration) -> io::Result<Vec<bool>> {
        if wanted == 0 {
            return Ok(Vec::new());
        }
        let names: Vec<String> = (0..wanted).map(|position| format!("w{position}")).collect();
        let reply = self.exchange(&format!("(get-value ({}))", names.join(" ")), patience)?;
        let values: Vec<bool> = reply.split([' ', '(', ')']).filter_map(|word| word.parse().ok()).collect();
        if values.len() == wanted {
            Ok(values)
        } else {
            Err(io::Error::other(format!("it answered `{reply}`")))
        }
    }

    /// Sends `commands`, and returns all that they print.
    fn exchange(&mut self, commands: &str, patience: Duration) -> io::Result<String> {
        self.input.write_all(format!("{commands}\n(echo \"over\")\n").as_bytes())?;
        let mut reply = String::new();
        loop {
            let line =
                self.lines.recv_timeout(patience).map_err(|_| io::Error::other("it stopped answering"))?;
            if line.trim_matches('"') == "over" {
                return Ok(reply);
            }
            reply += &line;
            reply.push(' ');
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
