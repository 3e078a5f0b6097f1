//! Proves a rewrite in each of its cases.

use crate::definitions::Definitions;
use crate::diagrams;
use crate::formula::{Case, Opaque, question};
use crate::terms::{Answer, Node, Question};
use crate::z3::Z3;
use bitopt_rules::{Rewrite, Typing, ValueId, Widths};
use bittracker::semantics::Op;
use rustc_hash::FxHashSet;

/// The flags that can make an integer result poison. Each adds its own way to, so one at a time is enough.
const POISON_FLAGS: [&str; 6] = ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign"];

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// In this many different cases.
    Proved(usize),
    /// With the case, and values that show it.
    Refuted(String),
    /// The solver gave up on this case.
    Undecided(String),
    Opaque,
}

pub struct Prover {
    /// Whether z3 answers every question, and not only those with products.
    pub always_asks_z3: bool,
    z3: Z3,
    definitions: Definitions,
}

impl Prover {
    pub fn new(triple: &'static str) -> Self {
        Self { always_asks_z3: false, z3: Z3::new(), definitions: Definitions::new(triple) }
    }

    /// Proves `rewrite` on scalars of the widths `data`, and on pairs of bytes and halfwords.
    pub fn prove(&mut self, rewrite: &Rewrite, data: &[u32]) -> Verdict {
        let scalars = Widths { lanes: 1, data, conditions: &[1, 32], amount: None };
        let lanes: Vec<_> = [1, 8, 16].into_iter().filter(|width| data.contains(width)).collect();
        let pairs = Widths { lanes: 2, data: &lanes, conditions: &[1, 8], amount: None };
        let all =
            [scalars, Widths { amount: Some(32), ..scalars }, Widths { amount: Some(64), ..scalars }, pairs];
        let keeps_flags = rewrite.instructions().any(|(_, instruction)| instruction.keeps_flags);
        let root_flags =
            if keeps_flags { [&POISON_FLAGS.map(Some)[..], &[None]].concat() } else { vec![None] };
        let mut asked = FxHashSet::default();
        for typing in all.into_iter().flat_map(|widths| rewrite.typings(widths)) {
            for immediates in immediates(rewrite, &typing) {
                for &root_flag in &root_flags {
                    let case = Case { typing: &typing, root_flag, immediates: &immediates };
                    let question = match question(rewrite, &case, &mut self.definitions) {
                        Ok(question) if asked.contains(&question) => continue,
                        Ok(question) => question,
                        Err(Opaque) => return Verdict::Opaque,
                    };
                    let asks_z3 = self.always_asks_z3 || has_general_product(&question);
                    match if asks_z3 { self.z3.answer(&question) } else { diagrams::answer(&question) } {
                        Answer::No => _ = asked.insert(question),
                        Answer::Yes(model) => {
                            return Verdict::Refuted(describe(rewrite, &case) + "\n" + &model);
                        }
                        Answer::Unknown => return Verdict::Undecided(describe(rewrite, &case)),
                    }
                }
            }
        }
        Verdict::Proved(asked.len())
    }
}

/// Whether it multiplies or divides data by data, or by a constant with several set bits.
fn has_general_product(question: &Question) -> bool {
    let mut is_data = Vec::new();
    question.nodes.iter().any(|(node, _)| {
        is_data.push(match node {
            Node::Variable(variable) => !variable.is_control,
            Node::Apply(_, arguments) => arguments.iter().any(|&argument| is_data[argument]),
        });
        let Node::Apply(Op::Mul | Op::Udiv | Op::Urem, arguments) = node else { return false };
        let is_dense = |term: usize| matches!(question.nodes[term].0, Node::Apply(Op::Const(it), _) if it.count_ones() > 1);
        arguments.iter().any(|&it| is_data[it]) && arguments.iter().all(|&it| is_data[it] || is_dense(it))
    })
}

/// Every choice of valid numbers for the immediate operands.
fn immediates(rewrite: &Rewrite, typing: &Typing) -> Vec<Vec<(ValueId, u64)>> {
    let mut choices = vec![Vec::new()];
    for (value, instruction) in rewrite.instructions() {
        let Some(operand) = instruction.immediate else { continue };
        let numbers = 1..u64::from(typing.widths[value]);
        let extended =
            |start: Vec<_>| numbers.clone().map(move |number| [&start[..], &[(operand, number)]].concat());
        choices = choices.into_iter().flat_map(extended).collect();
    }
    choices
}

fn describe(rewrite: &Rewrite, case: &Case) -> String {
    let widths = &case.typing.widths;
    let named =
        rewrite.values.iter().zip(widths).filter_map(|(value, width)| Some((value.name.as_ref()?, width)));
    let named: String = named.map(|(name, width)| format!(", width({name}) = {width}")).collect();
    let flag = case.root_flag.map_or(String::new(), |flag| format!(", and the root has {flag}"));
    format!("lanes = {}, w = {}{named}{flag}", case.typing.lanes, widths[rewrite.results[0].0])
}
