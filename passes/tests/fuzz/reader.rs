//! Mutated text into the reader, and whatever it accepts on through the interpreter, the passes and the
//! printer. None may panic or hang, and the output must be readable.

use crate::campaign::{Campaign, Fault, guarded, save};
use crate::numbers::{one_of, percent};
use crate::stage::Stage;
use crate::{generate, reduce, require};
use bitopt::{Pipeline, Quiet};
use bittracker::interpreter::{Inputs, Program};
use bittracker::mir::text::{Module, Options, ReadError, Style};
use fastrand::Rng;
use std::fs;
use std::ops::Range;
use std::path::Path;

/// Longer tests would take most of the time and add little.
const LONGEST_SAMPLE: usize = 4000;

const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "-1",
    "8",
    "31",
    "32",
    "64",
    "255",
    "65536",
    "-2147483648",
    "4294967295",
    "9223372036854775807",
    "-9223372036854775808",
    "99999999999999999999",
];
const PIECES: [&str; 44] = [
    "\n",
    "\r\n",
    "\t",
    " ",
    "\0",
    "\u{feff}",
    "é",
    "\"",
    "'",
    "\\",
    "(",
    ")",
    "{",
    "}",
    "[",
    "<",
    ",",
    ":",
    "::",
    ";",
    "#",
    "/*",
    "=",
    "%",
    "$",
    "!",
    "-",
    "\n---\n",
    "\n...\n",
    "undef ",
    "implicit-def ",
    "implicit ",
    ".isub_hi",
    ".vsub_lo",
    "(tied-def 0)",
    "%bb.0",
    "(s1)",
    "(s128)",
    "(p0)",
    "(<2 x s64>)",
    ":_",
    ":gpr",
    "nuw ",
    ".sub_32",
];

/// Adds the MIR tests under `folder`, which hold the syntax that the generator does not write.
fn add_tests(folder: &Path, samples: &mut Vec<String>) {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            add_tests(&path, samples);
        } else if path.extension().is_some_and(|extension| extension == "mir") {
            let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
            let is_check = |line: &&str| line.starts_with('#') || line.trim_start().starts_with("; CHECK");
            let text: String = text.split_inclusive('\n').filter(|line| !is_check(line)).collect();
            samples.push(text[..text.floor_char_boundary(LONGEST_SAMPLE)].to_owned());
        }
    }
}

/// A stretch of characters that `belongs` accepts, more often in a function's body than before it.
fn stretch(rng: &mut Rng, text: &str, belongs: fn(char) -> bool) -> Range<usize> {
    let from = if percent(rng, 75) { text.find("body:").unwrap_or(0) } else { 0 };
    let at = text.floor_char_boundary(rng.usize(from..=text.len()));
    let at = text[at..].find(belongs).map_or(at, |distance| at + distance);
    text[..at].trim_end_matches(belongs).len()..text.len() - text[at..].trim_start_matches(belongs).len()
}

fn mutate(rng: &mut Rng, text: &mut String, donor: &str) {
    let belongs: fn(char) -> bool = match rng.u8(..10) {
        0..3 => |it| it.is_ascii_digit(),
        3..5 => |it| it.is_ascii_alphanumeric() || it == '_',
        5 | 6 => |it| !it.is_whitespace() && it != ',',
        7 | 8 => |it| it != '\n',
        _ => |_| false,
    };
    let old = stretch(rng, text, belongs);
    let new = match rng.u8(..20) {
        0 => return text.truncate(old.start),
        1..3 => String::new(),
        3 => format!("{}{}", &text[old.clone()], one_of(rng, &["", ", ", "\n"]))
            .repeat(one_of(rng, &[2, 2, 2, 70])),
        4..7 => one_of(rng, &PIECES).to_owned() + &text[old.clone()],
        7..11 if belongs('0') && !belongs('a') => one_of(rng, &NUMBERS).to_owned(),
        7..16 => text[stretch(rng, text, belongs)].to_owned(),
        _ => donor[stretch(rng, donor, belongs)].to_owned(),
    };
    text.replace_range(old, &new);
}

/// The output for `text`.
fn process(text: &str) -> Result<String, ReadError> {
    let module = Module::read(text, &Options::default())?;
    let stages = Stage::all().filter(|stage| stage.target().name() == module.target().name());
    let pipeline = Pipeline::parse(&stages.map(|stage| stage.passes).collect::<Vec<_>>().join(",")).unwrap();
    let mut output = module.preamble().to_owned();
    for index in 0..module.names().len() {
        let (mut function, source) = module.parse(index)?;
        assert_eq!(source.print(&function), source.text(), "an unchanged function must keep its text");
        Program::new(&function).run(&Inputs::new(0), 4);
        pipeline.run(&mut function, &mut Quiet);
        let mut style = Style::default();
        style.afresh = text.len().is_multiple_of(4);
        output += &source.print_with(&function, style);
    }
    Ok(output)
}

/// What is written must be readable, for the target that the input had.
fn read_back(output: &str, input: &str) -> Result<(), Fault> {
    let mut options = Options::default();
    options.triple = Module::read(input, &options).expect("it was read before").target().name().to_owned();
    let outcome = Module::read(output, &options).and_then(|module| module.functions());
    outcome.map(drop).map_err(|error| Fault { check: "output", detail: format!("{error}") })
}

/// Whether the text is accepted.
fn check(text: &str) -> Result<bool, Fault> {
    guarded(|| {
        let error = match process(text) {
            Ok(output) => return read_back(&output, text).map(|()| true),
            Err(error) => error,
        };
        let is_inside = (1..=text.matches('\n').count() + 1).contains(&error.line) && error.column > 0;
        require!(is_inside, "position", "the error lies outside the text: {error}");
        Ok(false)
    })
}

#[test]
fn mutated_text() {
    let mut samples: Vec<_> = Stage::all()
        .flat_map(|stage| stage.cases(0..if stage.is_hexagon() { 200 } else { 50 }))
        .map(|case| generate::file(&[&case]))
        .collect();
    add_tests(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata"), &mut samples);
    let tally = Campaign { target: "fuzz-reader", short: 10_000, batch: 1000 }.run(|seeds, tally| {
        for seed in seeds {
            let mut rng = Rng::with_seed(seed);
            let [sample, donor] = [(); 2].map(|()| &samples[rng.usize(..samples.len())]);
            let mut text = sample.clone();
            for _ in 0..one_of(&mut rng, &[1, 1, 2, 3, 5]) {
                mutate(&mut rng, &mut text, donor);
            }
            match check(&text) {
                Ok(accepted) => tally.add("accepted", accepted.into()),
                Err(_) if tally.is_full() => return,
                Err(fault) => {
                    let fails = |text: &str| check(text).is_err_and(|it| it.check == fault.check);
                    let small = reduce::remove_lines(&text, |_| true, fails);
                    let path = save(&format!("mutated-{seed}.mir"), &small);
                    tally.fail(seed, &fault, &format!("{}\n{small}", path.display()));
                }
            }
        }
    });
    println!("{} were accepted", tally.count("accepted"));
}
