//! Answers a question with z3, which knows the laws of products.

use crate::terms::{Answer, Lane, Node, Question, Term};
use bittracker::semantics::{Op, smt};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// How much work one question may take, in the solver's own units, so that the outcome is the same on any machine.
const WORK_LIMIT: u64 = 20_000_000;

pub struct Z3 {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Z3 {
    pub fn new() -> Self {
        let started = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = started.expect("z3 is missing: run tools/setup");
        Self { answers: BufReader::new(process.stdout.take().expect("it is piped")), process }
    }

    /// What it prints for these commands.
    fn run(&mut self, commands: &str) -> String {
        let input = self.process.stdin.as_mut().expect("it is piped");
        input.write_all(format!("{commands}\n(echo \"done\")\n").as_bytes()).expect("z3 reads on");
        let lines = (&mut self.answers).lines().map(|line| line.expect("z3 prints text"));
        lines.take_while(|line| line != "done").collect::<Vec<_>>().join("\n")
    }

    pub fn answer(&mut self, question: &Question) -> Answer {
        // A product of a choice first becomes a choice of products.
        let has = |op| question.nodes.iter().any(|node| matches!(node.0, Node::Apply(own, _) if own == op));
        let first = if has(Op::Select) && has(Op::Mul) { "blast-term-ite" } else { "skip" };
        let check = format!("(check-sat-using (then simplify {first} simplify smt))");
        let commands = format!("(push)(set-option :rlimit {WORK_LIMIT}){}{check}", script(question));
        let answer = match self.run(&commands).as_str() {
            "unsat" => Answer::No,
            "sat" => Answer::Yes(self.run("(get-model)")),
            "unknown" => Answer::Unknown,
            other => panic!("z3 says {other}\nof {commands}"),
        };
        self.run("(set-option :rlimit 0)(pop)");
        answer
    }
}

impl Drop for Z3 {
    fn drop(&mut self) {
        // It ends when its input does.
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}

/// The commands that declare the variables and assert that the answer is yes.
fn script(question: &Question) -> String {
    let name = |term: Term| match &question.nodes[term].0 {
        Node::Variable(variable) => format!("|${}|", variable.name),
        Node::Apply(..) => format!("t{term}"),
    };
    let is_wrong = |lane: &Lane| {
        let [old, new, was_poison, is_poison] =
            [lane.old, lane.new, lane.old_is_poison, lane.new_is_poison].map(name);
        format!("(and (= {was_poison} #b0) (or (= {is_poison} #b1) (distinct {old} {new})))")
    };
    let lanes: String = question.lanes.iter().map(is_wrong).collect();
    let mut body = format!("(and (= {} #b1) (or false {lanes}))", name(question.assumption));
    let (mut declarations, mut choices) = (String::new(), String::new());
    for (term, (node, width)) in question.nodes.iter().enumerate().rev() {
        match node {
            Node::Variable(variable) if variable.is_choice => {
                choices += &format!("({} (_ BitVec {width}))", name(term))
            }
            Node::Variable(_) => {
                declarations += &format!("(declare-const {} (_ BitVec {width}))", name(term))
            }
            Node::Apply(op, arguments) => {
                let names: Vec<_> = arguments.iter().map(|&it| (name(it), question.nodes[it].1)).collect();
                let arguments: Vec<_> = names.iter().map(|(name, width)| (name.as_str(), *width)).collect();
                let value = smt::term(*op, *width, &arguments).expect("no rule reads memory");
                body = format!("(let (({} {value})) {body})", name(term));
            }
        }
    }
    if !choices.is_empty() {
        body = format!("(forall ({choices}) {body})");
    }
    format!("{declarations}(assert {body})")
}
