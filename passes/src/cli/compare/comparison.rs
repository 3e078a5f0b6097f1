//! What a comparison has found. These types are also its JSON, which docs/compare.md describes.

use super::object_file::{Code, ObjectFile};
use crate::cli::symbols;
use crate::cli::toolchain::ledger::Entry;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Raised when a member of the JSON is removed or changes its meaning.
const VERSION: u32 = 1;

/// One figure, of both builds.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Pair {
    pub stock: u64,
    pub bitopt: u64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Size {
    pub bytes: Pair,
    pub packets: Pair,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    version: u32,
    #[serde(flatten)]
    pub size: Size,
    pub text_bytes: Pair,
    pub rules: Rules,
    /// Whether the build asks for link-time optimisation, which the comparison does without.
    pub omits_lto: bool,
    pub files: Vec<File>,
    pub failures: Vec<FailedFile>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct File {
    #[serde(rename = "file")]
    pub name: String,
    #[serde(flatten)]
    pub size: Size,
    text_bytes: Pair,
    pub functions: Vec<Function>,
    #[serde(skip)]
    is_hexagon: bool,
    /// Whether any function has reached the engine.
    #[serde(skip)]
    has_met_bitopt: bool,
}

#[derive(Serialize)]
pub struct FailedFile {
    pub file: String,
    pub message: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Function {
    /// As in the source.
    pub name: String,
    pub symbol: String,
    #[serde(flatten)]
    pub size: Size,
    pub rules: Rules,
    pub loops_put_back: Vec<String>,
    /// Stock clang's lines and bitopt's, if they were asked for and differ.
    #[serde(skip)]
    pub assembly: Option<[Vec<String>; 2]>,
}

/// How many rewrites each rule has made.
#[derive(Default, Serialize)]
pub struct Rules(BTreeMap<String, u64>);

/// A function, with its file.
pub type Placed<'a> = (&'a File, &'a Function);

/// The functions by what has become of them. The largest changes come first.
pub struct Ranking<'a> {
    pub gains: Vec<Placed<'a>>,
    pub losses: Vec<Placed<'a>>,
    pub unchanged: Vec<Placed<'a>>,
}

impl Pair {
    fn of<T>(sides: [T; 2], figure: impl Fn(T) -> u64) -> Self {
        let [stock, bitopt] = sides.map(figure);
        Self { stock, bitopt }
    }

    fn sum(pairs: impl Iterator<Item = Self>) -> Self {
        let add = |sum: Self, it: Self| Self { stock: sum.stock + it.stock, bitopt: sum.bitopt + it.bitopt };
        pairs.fold(Self::default(), add)
    }

    /// Negative for a gain.
    pub fn change(self) -> i64 {
        self.bitopt as i64 - self.stock as i64
    }

    /// The change with its sign, and as a share of the stock figure.
    pub fn describe_change(self) -> String {
        match self.change() {
            0 => "0".into(),
            change if self.stock == 0 => format!("{change:+}"),
            change => format!("{change:+} ({:+.1}%)", 100.0 * change as f64 / self.stock as f64),
        }
    }

    /// The three columns that a figure has in a table.
    pub fn columns(self) -> [String; 3] {
        [self.stock.to_string(), self.bitopt.to_string(), self.describe_change()]
    }
}

impl Size {
    /// Bytes decide between a gain and a loss, and packets only where the bytes are equal.
    fn change(self) -> (i64, i64) {
        (self.bytes.change(), self.packets.change())
    }

    fn rank(self) -> Reverse<(i64, i64)> {
        Reverse((self.bytes.change().abs(), self.packets.change().abs()))
    }
}

impl Rules {
    fn add(&mut self, counts: &BTreeMap<String, u64>) {
        for (rule, count) in counts {
            *self.0.entry(rule.clone()).or_default() += count;
        }
    }

    /// Each rule with its count, the most frequent first.
    pub fn describe(&self) -> Vec<String> {
        let mut rules = Vec::from_iter(&self.0);
        rules.sort_by_key(|&(_, count)| Reverse(count));
        rules.into_iter().map(|(rule, count)| format!("{rule} ({count})")).collect()
    }
}

impl File {
    pub fn new(
        name: &str,
        stock: ObjectFile,
        ours: ObjectFile,
        ledger: Vec<Entry>,
        keeps_assembly: bool,
    ) -> Self {
        let bytes = Pair::of([&stock, &ours], |object| object.code_bytes);
        let text_bytes = Pair::of([&stock, &ours], |object| object.text_bytes);
        let mut by_symbol = BTreeMap::<String, [Option<Code>; 2]>::new();
        for (side, functions) in [stock.functions, ours.functions].into_iter().enumerate() {
            for code in functions {
                let symbol = code.symbols[0].clone();
                by_symbol.entry(symbol).or_default()[side] = Some(code);
            }
        }
        let entries = FxHashMap::from_iter(ledger.iter().map(|entry| (entry.function.as_str(), entry)));
        let function = |(symbol, sides)| Function::new(symbol, sides, &entries, keeps_assembly);
        let mut functions = Vec::from_iter(by_symbol.into_iter().map(function));
        functions.sort_by_key(|function| function.size.rank());
        let size = Size { bytes, packets: Pair::sum(functions.iter().map(|it| it.size.packets)) };
        let (is_hexagon, has_met_bitopt) = (ours.is_hexagon, !ledger.is_empty());
        Self { name: name.into(), size, text_bytes, functions, is_hexagon, has_met_bitopt }
    }
}

impl Function {
    /// One of `sides` is missing if only the other build has the function.
    fn new(
        symbol: String,
        sides: [Option<Code>; 2],
        ledger: &FxHashMap<&str, &Entry>,
        keeps_assembly: bool,
    ) -> Self {
        let figure =
            |figure: fn(&Code) -> u64| Pair::of(sides.each_ref(), |it| it.as_ref().map_or(0, figure));
        let size = Size { bytes: figure(|code| code.bytes), packets: figure(|code| code.listing.packets) };
        let mut function = Self { name: symbols::readable(&symbol), symbol, size, ..Self::default() };
        let mut names = sides[1].iter().flat_map(|code| &code.symbols);
        if let Some(entry) = names.find_map(|symbol| ledger.get(symbol.as_str())) {
            function.symbol.clone_from(&entry.function);
            function.rules.add(&entry.rules);
            function.loops_put_back.clone_from(&entry.loops_put_back);
        }
        let lines = sides.map(|code| code.map_or(Vec::new(), |code| code.listing.lines));
        function.assembly = (keeps_assembly && lines[0] != lines[1]).then_some(lines);
        function
    }

    /// What lies behind its change, in a phrase.
    pub fn causes(&self) -> String {
        let mut causes = self.rules.describe();
        if !self.loops_put_back.is_empty() {
            causes.insert(0, format!("{} put back", counted(self.loops_put_back.len(), "loop")));
        }
        if causes.is_empty() && self.size.change() != (0, 0) {
            return "no rewrite; the change comes from LLVM's passes or from alignment".into();
        }
        causes.join(", ")
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Project {
    pub fn new(outcomes: Vec<Result<File, FailedFile>>, omits_lto: bool) -> Self {
        let (mut files, mut failures, mut rules) = (Vec::new(), Vec::new(), Rules::default());
        for outcome in outcomes {
            match outcome {
                Ok(file) => files.push(file),
                Err(failure) => failures.push(failure),
            }
        }
        files.sort_by_key(|file| file.size.rank());
        files.iter().flat_map(|file| &file.functions).for_each(|function| rules.add(&function.rules.0));
        let sum = |figure: fn(&File) -> Pair| Pair::sum(files.iter().map(figure));
        let size = Size { bytes: sum(|file| file.size.bytes), packets: sum(|file| file.size.packets) };
        Self {
            version: VERSION,
            size,
            text_bytes: sum(|file| file.text_bytes),
            rules,
            omits_lto,
            files,
            failures,
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = Placed<'_>> {
        self.files.iter().flat_map(|file| file.functions.iter().map(move |function| (file, function)))
    }

    pub fn ranking(&self) -> Ranking<'_> {
        let mut functions = Vec::from_iter(self.functions());
        functions.sort_by_key(|(_, function)| function.size.rank());
        let (unchanged, changed): (Vec<_>, _) =
            functions.into_iter().partition(|(_, it)| it.size.change() == (0, 0));
        let (gains, losses) = changed.into_iter().partition(|(_, it)| it.size.change() < (0, 0));
        Ranking { gains, losses, unchanged }
    }

    /// Each loop that was put back, and why.
    pub fn loops_put_back(&self) -> Vec<(Placed<'_>, &str)> {
        let loops =
            self.functions().flat_map(|it| it.1.loops_put_back.iter().map(move |why| (it, why.as_str())));
        loops.collect()
    }

    /// What the figures called packets count.
    pub fn packet_title(&self) -> &'static str {
        if self.files.iter().any(|file| file.is_hexagon) { "Packets" } else { "Instructions" }
    }

    pub fn totals(&self) -> [(&'static str, Pair); 3] {
        [
            ("Bytes of code", self.size.bytes),
            ("Bytes with read-only data", self.text_bytes),
            (self.packet_title(), self.size.packets),
        ]
    }

    /// Sentences that a reader of the totals needs.
    pub fn summary(&self, ranking: &Ranking) -> Vec<String> {
        let mut sentences = vec![format!(
            "Of {} in {}, {} smaller, {} larger and {} the same size.",
            counted(self.functions().count(), "function"),
            counted(self.files.len(), "file"),
            with_verb(ranking.gains.len()),
            with_verb(ranking.losses.len()),
            with_verb(ranking.unchanged.len()),
        )];
        if !self.files.iter().any(|file| file.has_met_bitopt) {
            let advice =
                "Check the target and the optimisation level; AArch64 and AMDGPU need -fglobal-isel.";
            sentences.push(format!("No pass of bitopt's ran. {advice}"));
        }
        if self.omits_lto {
            sentences.push("The build uses link-time optimisation, but these figures are without it.".into());
        }
        if !self.failures.is_empty() {
            let count = counted(self.failures.len(), "file");
            sentences.push(format!("These figures leave out {count} that did not compile."));
        }
        sentences
    }
}

fn with_verb(count: usize) -> String {
    format!("{count} {}", if count == 1 { "is" } else { "are" })
}
