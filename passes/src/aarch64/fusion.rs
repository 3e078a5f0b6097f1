//! Multiply-adds in the vector registers, as one table.

use super::opcodes::named;
use super::shapes::{FLOAT_VECTORS, FLOATS, INTEGER_VECTORS};
use super::site::{Aim, Proposal, Site};
use crate::{Rule, Sequence};
use bittracker::mir::{Marks, Operand};
use bittracker::target::{Opcode, OpcodeFlags};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::LazyLock;

const REASON: &str = "only this sum reads the product";
const CONTRACTED: &str = "only this sum reads the product, and it may skip a rounding";
pub(super) const VECTOR: Rule = Rule::new("vector-multiply-add", REASON);
pub(super) const VECTOR_BY_LANE: Rule = Rule::new("vector-multiply-add-lane", REASON);
pub(super) const FLOAT: Rule = Rule::new("float-multiply-add", CONTRACTED);
pub(super) const FLOAT_BY_LANE: Rule = Rule::new("float-multiply-add-lane", CONTRACTED);
pub(super) const FLOAT_VECTOR: Rule = Rule::new("float-vector-multiply-add", CONTRACTED);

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

pub(super) fn fuse(site: &Site, side: usize) -> Option<Proposal> {
    let function = site.function();
    let rows = TABLE.0.get(&(function.opcode(site.root), side))?;
    let is_float = function.info(site.root).flags.has(OpcodeFlags::RAISES);
    if is_float && !site.allows(site.root, Marks::CONTRACT) && !function.attributes().contracts_floats {
        return None;
    }
    let [operand, mut addend] = site.sides(side)?;
    let product = site.producer(operand)?;
    let &(_, Fused { rule, opcode, negation }) = rows.iter().find(|row| row.0 == function.opcode(product))?;
    let mut sequence = Sequence::new(function);
    if let Some(negation) = negation {
        addend = site.compute(&mut sequence, negation, &[addend])?;
    }
    // An opcode that accumulates in place takes its addend first.
    let mut inputs = SmallVec::<[Operand; 5]>::from_slice(site.inputs(product));
    inputs
        .insert(if function.target().info(opcode).name.ends_with("rrr") { inputs.len() } else { 0 }, addend);
    site.finish(&mut sequence, opcode, &inputs);
    if is_float {
        sequence.mark(site.fused_marks(product));
    }
    Some(Proposal { rule, aim: Aim::Throughput, sequence, absorbed: Some(product) })
}
