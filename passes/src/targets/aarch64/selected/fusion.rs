//! Multiply-adds in the vector registers, as one table.

use super::opcodes::named;
use super::profit::{Aim, BOTH_SIDES, attempt};
use super::shapes::{FLOAT_VECTORS, FLOATS, INTEGER_VECTORS};
use super::tree::{allows, compute, finish, fused_flags, inputs, producer, sides};
use crate::rewrite::{Builder, Editor, Rule};
use bittracker::mir::{Inst, MiFlags, Operand};
use bittracker::target::{Opcode, OpcodeFlags};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::LazyLock;

const REASON: &str = "only this sum reads the product";
const CONTRACTED: &str = "only this sum reads the product, and it may skip a rounding";
const ORDER: &str = "fewer products are computed apart";

const VECTOR: Rule = Rule::new("vector-multiply-add", REASON);
const VECTOR_BY_LANE: Rule = Rule::new("vector-multiply-add-lane", REASON);
const FLOAT: Rule = Rule::new("float-multiply-add", CONTRACTED);
const FLOAT_BY_LANE: Rule = Rule::new("float-multiply-add-lane", CONTRACTED);
const FLOAT_VECTOR: Rule = Rule::new("float-vector-multiply-add", CONTRACTED);

pub(super) const RULES: &[Rule] =
    &[fusing(VECTOR), fusing(VECTOR_BY_LANE), fusing(FLOAT), fusing(FLOAT_BY_LANE), fusing(FLOAT_VECTOR)];

const fn fusing(rule: Rule) -> Rule {
    rule.canonicalising(ORDER).when(|opcode, _| TABLE.0.contains_key(&(opcode, 0))).edits(fuse_either)
}

/// What replaces one kind of sum of one kind of product.
#[derive(Clone, Copy)]
struct Fused {
    rule: &'static Rule,
    opcode: Opcode,
    /// Negates the addend first.
    negation: Option<Opcode>,
}

/// By the sum and the side on which it reads the product, and then by the product.
#[derive(Default)]
struct Table(FxHashMap<(Opcode, usize), Vec<(Opcode, Fused)>>);

static TABLE: LazyLock<Table> = LazyLock::new(Table::new);

impl Table {
    fn new() -> Self {
        let mut table = Self::default();
        for (index, shape) in INTEGER_VECTORS.into_iter().enumerate() {
            table.accumulate(&VECTOR, "", shape, shape, true);
            if index >= 2 {
                table.accumulate(&VECTOR_BY_LANE, "", shape, &format!("{shape}_indexed"), true);
            }
        }
        for (shape, lane) in FLOAT_VECTORS {
            table.accumulate(&FLOAT_VECTOR, "F", shape, shape, true);
            table.accumulate(&FLOAT_BY_LANE, "F", shape, &format!("{lane}_indexed"), true);
        }
        for (size, lane) in FLOATS {
            table.accumulate(&FLOAT_BY_LANE, "F", &format!("{size}rr"), &format!("{lane}_indexed"), false);
            let rows = [
                ("FADD", 0, "FMUL", "FMADD"),
                ("FADD", 1, "FMUL", "FMADD"),
                ("FSUB", 0, "FMUL", "FNMSUB"),
                ("FSUB", 1, "FMUL", "FMSUB"),
                ("FSUB", 0, "FNMUL", "FNMADD"),
            ];
            for (sum, side, product, fused) in rows {
                let fused =
                    Fused { rule: &FLOAT, opcode: named(&format!("{fused}{size}rrr")), negation: None };
                table.add(&format!("{sum}{size}rr"), side, &format!("{product}{size}rr"), fused);
            }
        }
        table
    }

    /// Adds the `MLA` and `MLS` of one type. Its sums and its products have these suffixes.
    fn accumulate(
        &mut self,
        rule: &'static Rule,
        prefix: &str,
        sums: &str,
        products: &str,
        can_negate: bool,
    ) {
        let rows = [
            ("ADD", 0, "MLA", false),
            ("ADD", 1, "MLA", false),
            ("SUB", 1, "MLS", false),
            ("SUB", 0, "MLA", true),
        ];
        for (sum, side, fused, negates) in rows.into_iter().filter(|row| can_negate || !row.3) {
            let negation = negates.then(|| named(&format!("{prefix}NEG{sums}")));
            let fused = Fused { rule, opcode: named(&format!("{prefix}{fused}{products}")), negation };
            self.add(&format!("{prefix}{sum}{sums}"), side, &format!("{prefix}MUL{products}"), fused);
        }
    }

    fn add(&mut self, sum: &str, side: usize, product: &str, fused: Fused) {
        self.0.entry((named(sum), side)).or_default().push((named(product), fused));
    }
}

fn fuse_either(editor: &mut Editor, rule: &Rule, root: Inst) -> bool {
    attempt(editor, rule, root, Aim::Throughput, BOTH_SIDES, |b, side| fuse(b, rule, side))
}

/// Goes by those rows of the table that belong to `rule`.
fn fuse(b: &Builder, rule: &Rule, side: usize) -> Option<()> {
    let function = b.function;
    let mut rows =
        TABLE.0.get(&(b.opcode, side))?.iter().filter(|row| row.1.rule.name == rule.name).peekable();
    rows.peek()?;
    let is_float = function.info(b.inst).flags.intersects(OpcodeFlags::RAISES);
    if is_float && !allows(b, b.inst, MiFlags::CONTRACT) && !function.attributes().contracts_floats {
        return None;
    }
    let [operand, mut addend] = sides(b, side)?;
    let product = producer(b, operand)?;
    let &(_, Fused { opcode, negation, .. }) = rows.find(|row| row.0 == function.opcode(product))?;
    if let Some(negation) = negation {
        addend = compute(b, negation, &[addend])?;
    }
    // An opcode that accumulates in place takes its addend first.
    let mut operands = SmallVec::<[Operand; 5]>::from_slice(inputs(function, product));
    operands.insert(
        if function.target().info(opcode).name.ends_with("rrr") { operands.len() } else { 0 },
        addend,
    );
    finish(b, opcode, &operands);
    if is_float {
        b.set_flags(fused_flags(b, product));
    }
    b.fuse_with(product);
    Some(())
}
