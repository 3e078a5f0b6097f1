//! However a file is damaged, the reader refuses it or gives functions that print and read again.

use bittracker::mir::text::{Module, Options, ReadError, Style, read_functions};

const SAMPLE: &str = include_str!("../../../testdata/mir/Inputs/forms.mir");

const SCRAPS: [&str; 24] = [
    "\n",
    "\r",
    " ",
    "é",
    "\u{feff}",
    "\0",
    "'",
    "\"",
    "\\",
    "(",
    ")",
    "{",
    "}",
    "[",
    ":",
    ",",
    "=",
    "%",
    "%3",
    "#",
    ";",
    "/*",
    "\n---\n",
    "99999999999999999999",
];

/// Says whether `text` is accepted.
fn survives(text: &str) -> bool {
    let reprint = || {
        let module = Module::read(text, &Options::default())?;
        let (mut same, mut afresh) = (module.preamble().to_owned(), module.preamble().to_owned());
        let mut style = Style::default();
        style.afresh = true;
        for index in 0..module.names().len() {
            let (function, source) = module.parse(index)?;
            same += &source.print(&function);
            afresh += &source.print_with(&function, style);
        }
        assert_eq!(same, text);
        Ok::<_, ReadError>(afresh)
    };
    match reprint() {
        Ok(afresh) => read_functions(&afresh).map(|_| true).unwrap_or_else(|error| panic!("{error}\n{text}")),
        Err(error) => {
            assert!(error.line <= text.lines().count() + 1, "{error}\n{text}");
            false
        }
    }
}

#[test]
fn cut_anywhere() {
    let accepted = (0..=SAMPLE.len()).filter(|&length| survives(&SAMPLE[..length])).count();
    assert!((1..SAMPLE.len() / 2).contains(&accepted), "{accepted}");
}

#[test]
fn changed_at_random() {
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let damaged = |seed| {
        let (mut random, mut text) = (fastrand::Rng::with_seed(seed), SAMPLE.to_owned());
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..2) * random.usize(..12));
            let scrap = match random.bool() {
                true => SCRAPS[random.usize(..SCRAPS.len())],
                false => &SAMPLE[random.usize(..SAMPLE.len() - 20)..][..random.usize(..20)],
            };
            text.replace_range(start..end, scrap);
        }
        text
    };
    let accepted = (0..rounds).filter(|&seed| survives(&damaged(seed))).count() as u64;
    assert!((rounds / 20..rounds / 2).contains(&accepted), "{accepted}");
}
