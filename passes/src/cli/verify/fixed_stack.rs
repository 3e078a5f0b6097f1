//! llc reverses the numbers of fixed stack objects each time that it reads and prints a function. Their
//! offsets stay, so those say which object is which.

use bittracker::mir::{Function, Operand, Use};
use rustc_hash::FxHashMap;

/// Gives the fixed objects of `after` the names that they have in the original. `texts` are those of the
/// original and of `after`.
pub fn renumber(after: &mut Function, texts: [&str; 2]) {
    let [old, new] = texts.map(objects);
    let places = |objects: &[(u64, String)]| objects.iter().map(|object| object.0).collect::<Vec<_>>();
    if places(&old) != places(&new) {
        return;
    }
    let names: FxHashMap<&str, &str> = new.iter().zip(&old).map(|(new, old)| (&*new.1, &*old.1)).collect();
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

/// The offset and name of each object in llc's layout, by offset.
fn objects(text: &str) -> Vec<(u64, String)> {
    let section = text.lines().skip_while(|line| line.trim_end() != "fixedStack:").skip(1);
    let object = |line: &str| {
        let field = |key| line.split_once(key)?.1.split([',', '}']).next()?.trim().parse::<i64>().ok();
        Some((field(" offset:").unwrap_or(0) as u64, format!("%fixed-stack.{}", field("{ id:")?)))
    };
    let mut objects: Vec<_> = section.take_while(|line| line.starts_with(' ')).filter_map(object).collect();
    objects.sort();
    objects
}
