//! Proves the rules under `passes/src`, and holds the manual to them.

mod definitions;
mod diagrams;
mod formula;
mod proof;
mod terms;
mod z3;

use bitopt_rules::{COMMUTATIVE, File, OPERATORS, Proof, Rewrite, manual, parse, read_all};
use bittracker::target::OpcodeFlags;
use bittracker::target::aarch64::AARCH64;
use proof::{Prover, Verdict};
use std::path::Path;
use std::{env, fs};
use terms::Terms;

/// The widths of the targets' types, and two odd ones. `RULE_WIDTHS` names others.
const WIDTHS: &[u32] = &[1, 3, 8, 16, 24, 32, 64];

fn files() -> Vec<File> {
    read_all(&Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("src")).unwrap()
}

#[test]
fn every_rule_is_proved() {
    let widths: Vec<u32> = match env::var("RULE_WIDTHS") {
        Ok(list) => {
            list.split_whitespace().map(|width| width.parse().expect("RULE_WIDTHS lists numbers")).collect()
        }
        Err(_) => WIDTHS.to_vec(),
    };
    let is_default = widths == WIDTHS;
    let (only, mut failures) = (env::var("RULE_NAME").unwrap_or_default(), Vec::new());
    for file in files() {
        let is_amdgpu = file.path.ends_with(Path::new("amdgpu").join(file.path.file_name().unwrap()));
        let mut prover = Prover::new(if is_amdgpu { "amdgcn" } else { "aarch64" });
        for rule in file.rules.iter().filter(|rule| rule.name.contains(&only)) {
            let mut cases = 0;
            for rewrite in &rule.rewrites {
                let limit = if let Proof::UpTo(bits) = rewrite.proof { bits } else { u32::MAX };
                let widths: Vec<_> = widths.iter().copied().filter(|&width| width <= limit).collect();
                let failure = match (prover.prove(rewrite, &widths), rewrite.proof) {
                    (Verdict::Opaque, Proof::Opaque) => continue,
                    (Verdict::Proved(_), Proof::Opaque) => {
                        "its opcodes have definitions, so it is not 'opaque'".into()
                    }
                    (Verdict::Proved(0), _) if is_default => "it applies at none of the widths".into(),
                    (Verdict::Proved(count), _) => {
                        cases += count;
                        continue;
                    }
                    (Verdict::Opaque, _) => {
                        "one of its opcodes has no definition, so it must say 'opaque'".into()
                    }
                    (Verdict::Refuted(example), _) => format!("it is wrong where {example}"),
                    (Verdict::Undecided(case), _) => format!("the solver gives up where {case}"),
                };
                failures.push(format!(
                    "{}:{}: {}\n{failure}",
                    file.path.display(),
                    rewrite.line,
                    rewrite.text
                ));
            }
            println!("{}: {} rewrites, {cases} cases", rule.name, rule.rewrites.len());
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn rewrites(line: &str) -> Vec<Rewrite> {
    parse(&format!("sample: why\n  {line}")).unwrap().remove(0).rewrites
}

#[test]
fn each_planted_fault_is_refuted_and_its_mended_rule_proved() {
    let pairs = [
        // Values, and guards on constants, widths and lanes.
        ["(xor (and x y) y) => (and (not y) x)", "(xor (and x y) y) => (and (not x) y)"],
        ["(and (or x C) D) => (and x D)", "(and (or x C) D) => (and x D) if C & D == 0"],
        [
            "(ashr (ashr x K) J) => (ashr x [K + J]) if K + J <= w",
            "(ashr (ashr x K) J) => (ashr x [K + J]) if K + J < w",
        ],
        ["(icmp slt x 1) => (icmp sle x 0)", "(icmp slt x 1) => (icmp sle x 0) if width(x) > 1"],
        [
            "(xor (icmp ult x y) 1) => (icmp uge x y)",
            "(xor (icmp ult x y) 1) => (icmp inverse(ult) x y) if scalar",
        ],
        ["(and x C) => x if max(x) <= C", "(and x C) => x if max(x) & ~C == 0"],
        ["(or x C) => x if zeros(x) & C == 0", "(or x C) => x if ones(x) & C == C"],
        ["(ashr (shl x K) K) => (sext_inreg x #[K])", "(ashr (shl x K) K) => (sext_inreg x #[w - K])"],
        ["(umulo x 0) => 0, 1", "(umulo x 0) => 0, 0"],
        ["(umulo x 2) => (saddo x x) if w > 2", "(umulo x 2) => (uaddo x x) if w > 2"],
        ["(fneg (fabs x)) => (fabs x)", "(fneg (fneg x)) => x"],
        ["(fcopysign x -0.0) => (fabs x)", "(fcopysign x 1.0) => (fabs x)"],
        [
            "(or (icmp eq x 0) (icmp eq y 0)) => (icmp eq (and x y) 0)",
            "(and (icmp eq x 0) (icmp eq y 0)) => (icmp eq (or x y) 0)",
        ],
        [
            "(and (icmp uge x C) (icmp ult x D)) => (icmp ult (sub x C) [D - C])",
            "(and (icmp uge x C) (icmp ult x D)) => (icmp ult (sub x C) [D - C]) if C <= D",
        ],
        ["(mul (mul x C) D) => (mul x [C + D])", "(mul (mul x C) D) => (mul x [C * D])"],
        // Poison.
        ["(select c:1 x 0) => (and c x)", "(select c:1 x 0) => (and c (freeze x))"],
        ["(freeze x) => x", "(freeze x) => x if never_poison(x)"],
        ["(freeze (shl x K)) => (shl (freeze x) K)", "(freeze (shl x K)) => (shl (freeze x) K) if K < w"],
        ["(select c (add=s x 0) x) => s", "(select c (add=s x 0) x) => x"],
        // Flags.
        ["(sub x C) => (add.keep x [-C])", "(sub x C) => (add x [-C])"],
        ["(add x x) => (shl.nuw x 1) if w > 1", "(add.nuw x x) => (shl.keep x 1) if w > 1"],
        ["(zext (trunc.nsw x)) => x", "(zext (trunc.nuw x)) => x"],
        // Undefined bits.
        ["(zext x) => (anyext x)", "(anyext x) => (zext x)"],
        ["(and x undef) => undef", "(and x undef) => 0"],
    ];
    let mut prover = Prover::new("aarch64");
    for ([wrong, right], always_asks_z3) in pairs.into_iter().flat_map(|pair| [(pair, false), (pair, true)]) {
        prover.always_asks_z3 = always_asks_z3;
        let [refuted, proved] = [wrong, right].map(|line| {
            let widths: &[u32] =
                if line.contains("fabs") || line.contains("fneg") { &[16] } else { &[1, 4, 8] };
            prover.prove(&rewrites(line)[0], widths)
        });
        assert!(matches!(refuted, Verdict::Refuted(_)), "{wrong}: {refuted:?}");
        assert!(matches!(proved, Verdict::Proved(1..)), "{right}: {proved:?}");
    }
}

#[test]
fn the_matcher_and_the_proofs_read_each_operator_alike() {
    let edges = [
        0,
        1,
        2,
        3,
        40,
        63,
        64,
        65,
        1 << 31,
        1 << 32,
        0x1234_5678_9abc_0000,
        1 << 63,
        u64::MAX - 6,
        u64::MAX,
    ];
    let mut terms = Terms::default();
    for operator in OPERATORS {
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
            let [first, second] = [a, b].map(|value| terms.constant(value, 64));
            let result = terms.operator(operator.name, first, second);
            assert_eq!(
                terms.as_constant(result),
                Some((operator.apply)(a, b)),
                "{}({a}, {b})",
                operator.name
            );
        }
    }
}

#[test]
fn the_matcher_exchanges_only_inputs_that_commute() {
    for name in COMMUTATIVE {
        let opcode = AARCH64.opcode(&format!("G_{}", name.to_uppercase())).unwrap();
        assert!(AARCH64.info(opcode).flags.intersects(OpcodeFlags::COMMUTES), "{name}");
    }
}

#[test]
fn the_manual_lists_the_rules() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/algebra.md");
    let page = fs::read_to_string(&path).unwrap();
    let (start, end) = ("<!-- rules -->\n\n", "<!-- end of rules -->");
    let (before, after) = (page.split_once(start).unwrap().0, page.split_once(end).unwrap().1);
    let current = [before, start, &manual::tables(&files()), end, after].concat();
    if env::var_os("BLESS").is_some() {
        fs::write(&path, current).unwrap();
    } else {
        assert!(page == current, "docs/algebra.md is out of date: run 'make rules-manual'");
    }
}
