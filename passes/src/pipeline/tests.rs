use super::{BACKENDS, Pipeline, Stage, passes_of};
use crate::rewrite::{BuiltIn, Editor, Observer, Outcome, Remark, Rule, Sequence};
use bittracker::mir::text::{Module, Options};
use bittracker::mir::{Function, Inst};
use bittracker::target::Opcode;
use bittracker::target::hexagon::HEXAGON;
use std::collections::BTreeMap;

const ADD: Opcode = HEXAGON.opcode("A2_add").unwrap();
const SUB: Opcode = HEXAGON.opcode("A2_sub").unwrap();

#[derive(Default)]
struct Log {
    outcomes: Vec<(&'static str, Outcome)>,
    capped: Vec<&'static str>,
}

impl Observer for Log {
    fn reached_round_cap(&mut self, group: &'static str, _: &Function) {
        self.capped.push(group);
    }

    fn wants_remarks(&self) -> bool {
        true
    }

    fn remark(&mut self, _: &Function, remark: Remark) {
        self.outcomes.push((remark.rule, remark.outcome));
    }
}

/// Writes `inst` anew, as it is.
fn rewrite(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let function = editor.function();
    editor.replace(rule, inst, &Sequence::single(function, function.opcode(inst), function.operands(inst)))
}

/// Repeats `rules` on a sum, and a difference that has nothing to do with it.
fn run(rules: &'static [Rule]) -> Log {
    let text = "
name: f
body: |
  bb.0:
    %0:intregs = COPY $r0
    %1:intregs = COPY $r1
    %2:intregs = A2_add %0, %0
    %3:intregs = A2_sub %1, %1
    $r0 = COPY %2
    $r1 = COPY %3
";
    let mut function = Module::read(text, &Options::default()).unwrap().parse(0).unwrap().0;
    let stage = Stage::new("group", &[BuiltIn::new("pass", "", [rules])], true, 0, false);
    let mut log = Log::default();
    Pipeline { stages: vec![stage] }.run(&mut function, &mut log);
    log
}

#[test]
fn a_rewrite_that_saves_nothing_does_not_improve() {
    const RULES: &[Rule] = &[Rule::new("idle", "").on(&[ADD]).edits(rewrite)];
    let log = run(RULES);
    assert_eq!((log.outcomes, log.capped), (vec![("idle", Outcome::Unchanged)], vec![]));
}

#[test]
fn endless_rewriting_is_reported_and_revisits_only_its_neighbours() {
    const RULES: &[Rule] = &[
        Rule::new("endless", "").canonicalising("nothing").on(&[ADD]).edits(rewrite),
        Rule::new("bystander", "").on(&[SUB]).edits(rewrite),
    ];
    let log = run(RULES);
    let count = |entry| log.outcomes.iter().filter(|&&it| it == entry).count();
    assert_eq!(log.capped, ["group"]);
    assert!(count(("endless", Outcome::Made)) >= 8);
    assert_eq!(count(("bystander", Outcome::Unchanged)), 1);
}

#[test]
fn rules_have_unique_names_and_few_may_raise_the_cost() {
    let mut all = BTreeMap::new();
    for backend in BACKENDS {
        let mut own = BTreeMap::new();
        for rule in passes_of(backend).into_iter().flat_map(|pass| pass.rules) {
            assert!(own.insert(rule.name, rule).is_none(), "two rules are called {}", rule.name);
        }
        all.append(&mut own);
    }
    all.retain(|_, rule| rule.is_enabling());
    assert!(all.len() <= 10, "too many enablers: {:?}", all.keys());
}
