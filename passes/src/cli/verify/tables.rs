//! The tables beside a function's body: stack objects, constants and jump tables. A proof takes a name in
//! them to mean the same on both sides, and the passes never change them, but another tool might.

use bittracker::mir::{Function, Operand, Use};
use rustc_hash::FxHashMap;

/// What differs between the tables of two functions, given their texts.
pub fn difference(functions: [&Function; 2], texts: [&str; 2]) -> Option<&'static str> {
    let stack = texts.map(|text| {
        let fixed = objects(text, "fixedStack:", ["offset:", "size:"]);
        (objects(text, "stack:", ["id:", "size:"]), fixed)
    });
    let constants = texts.map(|text| {
        let lines =
            section(text, "constants:").filter(|line| !line.contains("alignment:") || line.contains('{'));
        let is_filler = |word: &&str| ["", "[]", "isTargetSpecific:", "false"].contains(word);
        lines
            .flat_map(|line| line.split([' ', '\'', '"', '\r']))
            .filter(|word| !is_filler(word))
            .collect::<Vec<_>>()
    });
    let jumps = [0, 1].map(|side| jump_targets(functions[side], texts[side]));
    let parts = [
        (stack[0] == stack[1], "stack objects"),
        (constants[0] == constants[1], "constant pools"),
        (jumps[0] == jumps[1], "jump tables"),
    ];
    parts.into_iter().find(|part| !part.0).map(|part| part.1)
}

/// Gives the fixed objects of `after` the names that they have in the original. llc reverses their numbers
/// each time that it reads and prints a function, but their offsets stay.
pub fn renumber_fixed_objects(after: &mut Function, texts: [&str; 2]) {
    let [old, new] = texts.map(|text| {
        let objects = objects(text, "fixedStack:", ["offset:", "size:", "id:"]);
        objects.iter().map(|[.., id]| format!("%fixed-stack.{id}")).collect::<Vec<_>>()
    });
    let names: FxHashMap<&str, &str> = new.iter().zip(&old).map(|(new, old)| (&**new, &**old)).collect();
    for inst in after.blocks().flat_map(|block| after.insts(block)).collect::<Vec<_>>() {
        for operand in 0..after.operands(inst).len() {
            if let Operand::Frame { name, align_log2 } = after.operands(inst)[operand]
                && let Some(original) = names.get(after.text(name))
            {
                let name = after.intern(original);
                after.set_operand(Use { inst, operand }, Operand::Frame { name, align_log2 });
            }
        }
    }
}

/// The lines of the value of a top-level `key`.
fn section<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    let mut lines = text.lines().skip_while(move |line| !line.starts_with(key));
    let first = lines.next().map(|line| &line[key.len()..]);
    let rest = lines.take_while(|line| line.trim().is_empty() || line.starts_with([' ', '-', '#']));
    first.into_iter().chain(rest.filter(|line| !line.trim_start().starts_with('#')))
}

/// Some numbers of each stack object in a list, sorted. One that is left out is 0, as in llc.
fn objects<const N: usize>(text: &str, key: &str, fields: [&str; N]) -> Vec<[i64; N]> {
    let words = section(text, key)
        .flat_map(|line| line.split_inclusive(['{', '}', ',', ' ']))
        .map(|word| word.trim_end_matches([',', '}', ' ']));
    let mut words = words.filter(|word| !word.is_empty());
    let (mut objects, mut object) = (Vec::new(), None);
    while let Some(word) = words.next() {
        if word == "-" || word.ends_with('{') {
            objects.extend(object.take());
        } else if let Some(at) = fields.iter().position(|&field| field == word) {
            object.get_or_insert([0; N])[at] = words.next().and_then(|word| word.parse().ok()).unwrap_or(0);
        }
    }
    objects.extend(object);
    objects.sort_unstable();
    objects
}

/// The position of each block that the jump tables name, with `None` between the tables.
fn jump_targets(function: &Function, text: &str) -> Vec<Option<usize>> {
    let positions: FxHashMap<u32, usize> =
        function.blocks().map(|block| (function.block_number(block), block.index())).collect();
    let words = section(text, "jumpTable:").flat_map(|line| line.split([' ', ',', '[', ']', '\'', '"']));
    let target = |word: &str| match word.strip_prefix("%bb.") {
        Some(label) => {
            Some(label.split('.').next().and_then(|number| positions.get(&number.parse().ok()?)).copied())
        }
        None => (word == "blocks:").then_some(None),
    };
    words.filter_map(target).collect()
}
