//! Generated loops in C. Built by `bitopt cc` at its defaults, each must do under QEMU what it does on the host.

mod carried;
mod exits;
mod lanes;
mod operations;

use crate::campaign::{Campaign, Fault, Tally, save};
use crate::folder::{BITOPT, Folder, HEXAGON, PACKAGE, REFERENCE, text};
use crate::numbers::one_of;
use fastrand::Rng;
use std::collections::BTreeMap;
use std::ops::Range;

/// So many seeds in a row share their flags, and are compiled together.
const FILE: u64 = 40;
const VECTORS: &str = "-mhvx -mhvx-length=128B -fvectorize";

/// A function of the type that `loops.h` gives, and how to call it.
pub struct Loop {
    body: String,
    is_restricted: bool,
    overlaps: bool,
    arguments: Vec<[u64; 2]>,
}

/// A source of loops.
#[derive(Clone, Copy)]
struct Family {
    /// The compiler's flags for a seed.
    flags: fn(u64) -> String,
    generate: fn(u64) -> Loop,
}

/// Loops that try LLVM's loop passes. Every fourth file is for HVX.
const SCALAR: Family = Family {
    flags: |seed| {
        let mut rng = Rng::with_seed(seed / FILE);
        if seed / FILE % 4 == 3 {
            return format!("{} -mv68 {VECTORS}", one_of(&mut rng, &["-O2", "-O3"]));
        }
        let level = one_of(&mut rng, &["-O1", "-O2", "-O2", "-O2", "-O3", "-Os"]);
        format!("{level} {}", one_of(&mut rng, &["-mv60", "-mv67", "-mv67t", "-mv68", "-mv73"]))
    },
    generate: |seed| {
        let (mut rng, for_vectors) = (Rng::with_seed(seed), seed / FILE % 4 == 3);
        if for_vectors || rng.bool() {
            carried::generate(&mut rng, for_vectors)
        } else {
            exits::generate(&mut rng)
        }
    },
};

/// Loops that try the rewriting of vectorised code.
const LANES: Family = Family {
    flags: |seed| {
        let processor =
            one_of(&mut Rng::with_seed(seed / FILE), &["-mv60", "-mv62", "-mv66", "-mv68", "-mv68", "-mv73"]);
        format!("-O2 -fwrapv -fno-strict-aliasing {processor} {VECTORS}")
    },
    generate: |seed| lanes::generate(&mut Rng::with_seed(seed)),
};

/// Loops that try instruction selection.
const OPERATIONS: Family = Family {
    flags: |seed| {
        let mut rng = Rng::with_seed(seed / FILE);
        let level = one_of(&mut rng, &["-O0", "-O1", "-O2", "-O2", "-O2", "-O2", "-O3", "-Os"]);
        format!("{level} -fwrapv {}", one_of(&mut rng, &["-mv60", "-mv67t", "-mv68", "-mv68", "-mv73"]))
    },
    generate: |seed| operations::generate(&mut Rng::with_seed(seed)),
};

/// A file with the loops of `seeds` and their table.
fn source(family: Family, seeds: &[u64]) -> String {
    let (mut functions, mut table) = (String::new(), String::new());
    for &seed in seeds {
        let Loop { body, is_restricted, overlaps, arguments } = (family.generate)(seed);
        let restrict = if is_restricted { "restrict " } else { "" };
        let parameters =
            format!("void *{restrict}to, const void *{restrict}from, u32 a, u32 b, u64 aa, u64 bb");
        functions += &format!("u64 loop{seed}({parameters}) {{\n{body}}}\n\n");
        let rows: String = arguments.iter().map(|[a, b]| format!("{{{a:#x}, {b:#x}}}, ")).collect();
        table += &format!("  {{loop{seed}, {}, {}, {{{rows}}}}},\n", u8::from(overlaps), arguments.len());
    }
    format!("#include \"loops.h\"\n\n{functions}const Test tests[] = {{\n{table}  {{0}}}};\n")
}

/// The objects that every program needs.
struct Drivers {
    family: Family,
    folder: Folder,
    runtime: String,
}

impl Drivers {
    fn new(family: Family) -> Self {
        let (folder, source) = (Folder::new(), format!("{PACKAGE}/tests/fuzz/loops/driver.c"));
        folder.build("clang-22 -O1 -c -o host.o", &[&source]);
        folder.build(&format!("clang-22 {HEXAGON} {REFERENCE} -fno-pic -mv60 -O1 -o hexagon.o"), &[&source]);
        Self { family, runtime: folder.runtime(), folder }
    }

    fn object(&self, name: &str) -> String {
        self.folder.path(name).display().to_string()
    }

    /// The digest of each loop of `loops.c` on the host.
    fn expected(&self, folder: &Folder) -> Vec<String> {
        folder
            .build("clang-22 -w -fwrapv -fuse-ld=lld -o host loops.c", &[&headers(), &self.object("host.o")]);
        text(&folder.run([&*folder.path("host").display().to_string()]).stdout)
            .lines()
            .map(String::from)
            .collect()
    }

    /// The digests under QEMU of the `count` loops of `loops.o`. One that crashes or runs away has none.
    fn actual(&self, folder: &Folder, count: usize) -> Vec<Option<String>> {
        folder.build(
            "ld.lld-22 -static --threads=1 -o program loops.o",
            &[&self.object("hexagon.o"), &self.runtime],
        );
        let mut digests = Vec::new();
        while digests.len() < count {
            let qemu = "prlimit --core=0 qemu-hexagon -cpu v73 program".split(' ');
            let output = folder.feed(qemu, &(digests.len() as u32).to_le_bytes());
            digests.extend(text(&output.stdout).lines().map(|line| Some(line.to_owned())));
            digests.push(None);
        }
        digests
    }

    /// The faults of the loops of `seeds`, which have the same flags, when `compiler` builds them.
    fn faults(&self, compiler: &[&str], seeds: &[u64]) -> BTreeMap<u64, Fault> {
        let (folder, headers) = (Folder::new(), headers());
        folder.write("loops.c", source(self.family, seeds));
        let flags = format!("{HEXAGON} -fno-pic -Wno-everything {} loops.c", (self.family.flags)(seeds[0]));
        let compiled = folder.run(compiler.iter().copied().chain(flags.split(' ')).chain([&*headers]));
        // The plugin warns when it falls back to the unchanged code.
        if !compiled.status.success() || !compiled.stderr.is_empty() {
            let (first, second) = seeds.split_at(seeds.len() / 2);
            if first.is_empty() {
                return [(seeds[0], Fault { check: "compile", detail: text(&compiled.stderr) })].into();
            }
            return [first, second].into_iter().flat_map(|half| self.faults(compiler, half)).collect();
        }
        let expected = self.expected(&folder);
        assert_eq!(expected.len(), seeds.len(), "a loop of {seeds:?} fails on the host");
        let results = seeds.iter().zip(expected.into_iter().zip(self.actual(&folder, seeds.len())));
        let wrong = results.filter(|(_, (expected, actual))| actual.as_ref() != Some(expected));
        let detail =
            |actual: Option<_>| actual.map_or("it crashes or runs away", |_| "its results are wrong");
        wrong
            .map(|(&seed, (_, actual))| (seed, Fault { check: "behaviour", detail: detail(actual).into() }))
            .collect()
    }

    fn check(&self, seeds: Range<u64>, tally: &mut Tally) {
        for file in seeds.collect::<Vec<_>>().chunk_by(|a, b| a / FILE == b / FILE) {
            for (seed, fault) in self.faults(&[BITOPT, "cc"], file) {
                let reference: Vec<_> = ["clang-22"].into_iter().chain(REFERENCE.split(' ')).collect();
                let is_shared = !self.faults(&reference, &[seed]).is_empty();
                let aside =
                    if is_shared { "clang fails too, with no bit passes and no loop passes\n" } else { "" };
                let path = save(&format!("loop-{seed}.c"), &source(self.family, &[seed]));
                let recipe = format!(
                    "bitopt cc {HEXAGON} -fno-pic {} {} {}",
                    (self.family.flags)(seed),
                    headers(),
                    path.display()
                );
                tally.fail(seed, &fault, &format!("{aside}{recipe}\n{}", (self.family.generate)(seed).body));
            }
        }
    }
}

fn headers() -> String {
    format!("-I{PACKAGE}/tests/fuzz/loops")
}

#[test]
fn loops_run_as_on_the_host() {
    let drivers = Drivers::new(SCALAR);
    Campaign { target: "fuzz-loops", short: 4 * FILE, batch: FILE }
        .run(|seeds, tally| drivers.check(seeds, tally));
}

#[test]
fn vectorised_code_runs_as_on_the_host() {
    let drivers = Drivers::new(LANES);
    Campaign { target: "fuzz-vector-loops", short: 2 * FILE, batch: FILE }
        .run(|seeds, tally| drivers.check(seeds, tally));
}

#[test]
fn operations_run_as_on_the_host() {
    let drivers = Drivers::new(OPERATIONS);
    Campaign { target: "fuzz-operations", short: 4 * FILE, batch: FILE }
        .run(|seeds, tally| drivers.check(seeds, tally));
}

#[test]
fn a_wrong_loop_is_found() {
    // With no sign, the elements of some loops are read wrongly.
    let faults =
        Drivers::new(SCALAR).faults(&["clang-22", "-Dsigned=unsigned"], &(0..20).collect::<Vec<_>>());
    assert!(faults.values().any(|fault| fault.check == "behaviour") && faults.len() < 20);
}
