//! Spoils rewritten functions at random, and checks that the proof never accepts one that the interpreter
//! can tell from its original. No run comes first here, so none can hide a wrong proof.

use super::hints::Hints;
use super::induction::Induction;
use super::pair::Pair;
use super::smt::Session;
use super::{Solver, shape};
use crate::{Pipeline, Quiet};
use bittracker::interpreter::{Inputs, Program};
use bittracker::mir::Function;
use bittracker::mir::text::{Module, Options, read_functions};
use fastrand::Rng;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Larger functions are passed over: few runs would reach a change in them.
const INSTS: usize = 150;

/// `text` with one line gone or moved, or one number changed, be it that of a register.
fn mutant(text: &str, random: &mut Rng) -> Option<String> {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let body = lines.iter().position(|line| line.starts_with("body:"))?;
    let code: Vec<usize> = (body..lines.len()).filter(|&at| lines[at].starts_with("    ")).collect();
    let at = *random.choice(&code)?;
    match random.u8(..8) {
        0 => _ = lines.remove(at),
        1 | 2 => lines.swap(at, at - 1),
        _ => {
            let mut words: Vec<String> = lines[at].split_inclusive([' ', ',']).map(String::from).collect();
            let number = |word: &str| word.trim_matches(['%', ' ', ',']).parse::<i128>().ok();
            let word =
                random.choice(words.iter_mut().filter(|word| number(word).is_some()).collect::<Vec<_>>())?;
            let old = number(word)?;
            let new =
                random.choice([old + 1, old - 1, old + 2, old - 2, old + 4, old - 4, old * 2, old / 2])?;
            *word = word.replace(&old.to_string(), &new.to_string());
            lines[at] = words.concat();
        }
    }
    Some(lines.join("\n"))
}

fn is_proved(session: &mut Session, programs: [&Program; 2]) -> bool {
    session.restart_clock();
    let pair = Pair::new(programs);
    programs.iter().all(|program| shape::flaw(program, &pair.cfg).is_none()) && {
        let hints = programs.map(|program| Hints::new(program.function(), &pair.cfg));
        [None, Some(&hints)].into_iter().any(|hints| Induction::new(&pair, session, hints).prove().is_ok())
    }
}

/// Each small function of a file, with its rewritten text: the one that the file spells, or the passes' own.
fn rewritten(path: &Path) -> Vec<(Function, String)> {
    let text = std::fs::read_to_string(path).unwrap();
    let module = Module::read(&text, &Options::default()).unwrap();
    let small = (0..module.names().len()).map(|index| module.parse(index).unwrap().1.text().to_owned());
    let rewrite = |text: String| {
        // Without the file's IR, so that both forms know as little of their arguments.
        let module = Module::read(&text, &Options::default()).ok()?;
        let (before, source) = module.parse(0).ok().filter(|parsed| parsed.0.inst_count() <= INSTS)?;
        let mut after = before.clone();
        Pipeline::for_target(before.target()).run(&mut after, &mut Quiet);
        let kept = text.split_inclusive('\n').filter(|line| !line.ends_with("; old\n"));
        let spelled = kept.collect::<String>().replace("; new ", "");
        Some((before, if spelled == text { source.print(&after) } else { spelled }))
    };
    small.filter_map(rewrite).collect()
}

/// Tries `count` mutants of each function in `folders`.
fn check(folders: &[PathBuf], count: u64) {
    let mut session = Session::new(Solver::Z3, Duration::from_secs(1));
    let files =
        folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let (mut wrong, mut alike) = (0, 0);
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "mir")) {
        for (before, text) in rewritten(&path) {
            let before = Program::new(&before);
            for text in
                (0..count).filter_map(|seed| mutant(&text, &mut Rng::with_seed(seed + text.len() as u64)))
            {
                let Some(after) = read_functions(&text).ok().and_then(|mut all| all.pop()) else { continue };
                let after = Program::new(&after);
                let difference = (0..200).find_map(|seed| before.difference(&after, &Inputs::new(seed), 50));
                if difference.is_none() {
                    alike += 1;
                } else if shape::same_graph(before.function(), after.function()) {
                    assert!(
                        !is_proved(&mut session, [&before, &after]),
                        "{path:?}: {difference:x?} in\n{text}"
                    );
                    wrong += 1;
                }
            }
        }
    }
    println!("{wrong} wrong mutants were not proved; no run told {alike} others from their originals");
    assert!(wrong > 100, "too few mutants were wrong");
}

fn testdata() -> [PathBuf; 2] {
    ["verify", "traps"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata").join(folder))
}

#[test]
fn no_wrong_mutant_is_proved() {
    check(&testdata(), 12);
}

#[test]
#[ignore = "takes minutes: make verify-mutants"]
fn campaign() {
    check(&testdata(), 400);
    check(&[std::env::var_os("MIR").expect("MIR names a folder").into()], 20);
}
