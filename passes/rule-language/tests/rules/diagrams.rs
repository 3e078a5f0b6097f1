//! Answers a question with a decision diagram for each bit of each term.
//!
//! The amounts of shifts are tested first, and then all other variables bit by bit together. In that order the
//! diagrams of shifts, sums and compares stay small at 64 bits, where an SMT solver needs seconds for each. Those of
//! products do not.

use crate::terms::{Answer, Node, Question, Term};
use bittracker::semantics::bdd::{Bits, FALSE, Store};
use std::cmp::Reverse;

/// How many nodes an answer may take.
const CAPACITY: usize = 12_000_000;

pub fn answer(question: &Question) -> Answer {
    let variables = || {
        question.nodes.iter().enumerate().filter_map(|(term, node)| match node {
            (Node::Variable(variable), width) => Some((term, variable, *width)),
            _ => None,
        })
    };
    let mut levels: Vec<_> = variables()
        .flat_map(|(term, variable, width)| (0..width).map(move |bit| (term, variable, bit)))
        .collect();
    levels.sort_by_key(|&(_, variable, bit)| (!variable.is_control, Reverse(variable.offset + bit)));
    let (mut store, mut terms) = (Store::new(CAPACITY), vec![Bits::new(); question.nodes.len()]);
    for (level, &(term, ..)) in levels.iter().enumerate().rev() {
        terms[term].push(store.variable(level as u32));
    }
    for (term, (node, width)) in question.nodes.iter().enumerate() {
        if let Node::Apply(op, arguments) = node {
            let arguments: Vec<_> = arguments.iter().map(|&argument| &terms[argument][..]).collect();
            terms[term] = store.apply(*op, *width as usize, &arguments).expect("a rule has only values");
        }
    }
    let bound: Vec<_> = levels.iter().map(|level| level.1.is_choice).collect();
    let mut wrong = FALSE;
    for lane in &question.lanes {
        let matters = store.choose(terms[lane.old_is_poison][0], FALSE, terms[question.assumption][0]);
        let pairs =
            terms[lane.old].iter().zip(&terms[lane.new]).chain([(&FALSE, &terms[lane.new_is_poison][0])]);
        // Without choices, the first difference is enough, and the union of all may be huge.
        for (&old, &new) in pairs {
            if wrong == FALSE || bound.contains(&true) {
                let differs = store.xor(old, new);
                let differs = store.and(matters, differs);
                wrong = store.or(wrong, differs);
            }
        }
    }
    match store.for_all(wrong, &bound, &mut Default::default()) {
        _ if store.is_full() => Answer::Unknown,
        FALSE => Answer::No,
        wrong => {
            let set: Vec<_> = store.example(wrong).into_iter().map(|level| levels[level as usize]).collect();
            let value = |term: Term| set.iter().filter(|it| it.0 == term).map(|it| 1u64 << it.2).sum::<u64>();
            let given = variables().filter(|it| !it.1.is_choice);
            Answer::Yes(given.map(|(term, it, _)| format!("{} = {:#x}\n", it.name, value(term))).collect())
        }
    }
}
