//! Turns what `llvm-objdump` prints into listings that can be compared: they have labels and symbols in the place of
//! addresses, which differ throughout as soon as one instruction does.

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;

/// The assembly of one function.
#[derive(Default)]
pub struct Listing {
    /// One instruction or label on each.
    pub lines: Vec<String>,
    /// Hexagon's packets. Where there are none, each instruction counts as one.
    pub packets: u64,
}

struct Instruction<'a> {
    address: u64,
    text: &'a str,
    /// The symbol of its relocation.
    symbol: Option<&'a str>,
}

/// The listings by symbol, for those that `ranges` has. The padding after a function is left out.
pub fn listings(printed: &str, ranges: &FxHashMap<String, Range<u64>>) -> FxHashMap<String, Listing> {
    let mut functions: Vec<(&str, Vec<Instruction>)> = Vec::new();
    let mut is_open = false;
    for line in printed.lines() {
        let header = line.strip_suffix(">:").and_then(|line| line.split_once(" <"));
        if let Some((_, name)) = header.filter(|(_, name)| ranges.contains_key(*name)) {
            functions.push((name, Vec::new()));
            is_open = true;
        } else if line.starts_with("Disassembly of section") {
            is_open = false;
        } else if is_open && let Some((name, instructions)) = functions.last_mut() {
            add_line(instructions, line, &ranges[*name]);
        }
    }
    functions.into_iter().map(|(name, code)| (name.to_owned(), listing(&code, &ranges[name]))).collect()
}

fn add_line<'a>(instructions: &mut Vec<Instruction<'a>>, line: &'a str, range: &Range<u64>) {
    let addressed = |text: &'a str| {
        let (address, rest) = text.split_once(':')?;
        Some((u64::from_str_radix(address.trim(), 16).ok()?, rest.trim()))
    };
    // AMDGPU's addresses are in the comments.
    let (code, comment) = line.split_once("//").unwrap_or((line, ""));
    let parts = addressed(code).or_else(|| Some((addressed(comment)?.0, code.trim())));
    let Some((address, text)) = parts.filter(|(address, _)| range.contains(address)) else { return };
    match instructions.last_mut() {
        Some(last) if text.starts_with("R_") => last.symbol = text.split_once('\t').map(|(_, symbol)| symbol),
        _ => instructions.push(Instruction { address, text, symbol: None }),
    }
}

/// Splits `jump 0x40 <f+0x40> }` into what comes before the destination, its address, its name and what follows.
fn destination(text: &str) -> Option<(&str, u64, &str, &str)> {
    let (start, rest) = text.split_once(" <")?;
    let ((before, address), (name, after)) = (start.rsplit_once("0x")?, rest.split_once('>')?);
    Some((before, u64::from_str_radix(address, 16).ok()?, name, after))
}

fn listing(instructions: &[Instruction], range: &Range<u64>) -> Listing {
    let unrelocated = instructions.iter().filter(|it| it.symbol.is_none());
    let targets = unrelocated.filter_map(|it| Some(destination(it.text)?.1)).filter(|it| range.contains(it));
    let labels: FxHashMap<u64, usize> = BTreeSet::from_iter(targets).into_iter().zip(1..).collect();
    let has_packets = instructions.first().is_some_and(|first| first.text.starts_with('{'));
    let mut listing = Listing::default();
    for &Instruction { address, text, symbol } in instructions {
        let text = match (destination(text), symbol) {
            // The addend of a call only undoes its place in the packet.
            (Some((before, _, _, after)), Some(symbol)) if !symbol.starts_with('.') => {
                format!("{before}{}{after}", symbol.split_once("+0x").map_or(symbol, |(name, _)| name))
            }
            (Some((before, _, _, after)), Some(section)) => format!("{before}{section}{after}"),
            (Some((before, target, name, after)), None) => match labels.get(&target) {
                Some(label) => format!("{before}.L{label}{after}"),
                None => format!("{before}{name}{after}"),
            },
            (None, Some(symbol)) => format!("{text} // {symbol}"),
            (None, None) => text.into(),
        };
        let starts_packet = text.starts_with('{');
        listing.packets += u64::from(starts_packet || !has_packets);
        listing.lines.extend(labels.get(&address).map(|label| format!(".L{label}:")));
        let indent = if starts_packet || !has_packets { "  " } else { "    " };
        listing.lines.push(format!("{indent}{}", Vec::from_iter(text.split_whitespace()).join(" ")));
    }
    listing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_addresses_and_drops_padding() {
        let printed = "00000010 <f>:\n      10: { \tcall 0x10 <f>\n\t\t\t00000010:  R_HEX_B22_PCREL\tg+0x4\n      \
                       14:   \tr0 = #0x1 }\n00000018 <inner>:\n      18: { \tjump 0x18 <inner> }\n      1c: { \tnop }\n";
        let listing = &listings(printed, &FxHashMap::from_iter([("f".into(), 0x10..0x1c)]))["f"];
        assert_eq!(listing.lines, ["  { call g", "    r0 = #0x1 }", ".L1:", "  { jump .L1 }"]);
        assert_eq!(listing.packets, 2);
    }

    #[test]
    fn counts_instructions_where_there_are_no_packets() {
        let printed = "0000 <f>:\n\ts_mov_b32 s1, s2   // 000000000000: BE900021\n\ts_endpgm // 000000000004: BF810000\n";
        let listing = &listings(printed, &FxHashMap::from_iter([("f".into(), 0..8)]))["f"];
        assert_eq!(listing.lines, ["  s_mov_b32 s1, s2", "  s_endpgm"]);
        assert_eq!(listing.packets, 2);
    }
}
