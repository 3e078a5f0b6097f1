//! The comparison as a page: one file that loads nothing and has no script.

use super::comparison::{File, Function, Pair, Placed, Project, Ranking, Size, counted};
use html_escape::encode_quoted_attribute as escaped;
use similar::{Algorithm, DiffTag};

const STYLE: &str = include_str!("style.css");

/// How many gains the chart shows, and how many losses.
const CHART_BARS: usize = 12;

/// Longer listings are aligned in pieces of this many lines, since a diff takes quadratic time at worst.
const DIFF_PIECE: usize = 2000;

/// The page. It has the assembly of the `top` largest gains and losses, and figures for every function.
pub fn page(project: &Project, top: usize) -> String {
    let ranking = project.ranking();
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" href=\"data:,\">\n\
         <title>bitopt beside stock clang</title>\n<style>\n{STYLE}</style>\n<main>\n<h1>bitopt beside stock clang</h1>\n"
    );
    page += &overview(project, &ranking);
    page += &chart(&ranking, top.min(CHART_BARS), project.packet_title());
    for (title, id, functions) in
        [("Largest gains", "gain", &ranking.gains), ("Largest losses", "loss", &ranking.losses)]
    {
        let entry =
            |(index, placed)| function_entry(&format!("{id}-{index}"), placed, project.packet_title());
        page += &section(title, functions.iter().take(top).enumerate().map(entry).collect());
        if functions.len() > top {
            let rest = counted(functions.len() - top, "more function");
            page += &format!("<p class=\"note\">The tables of the files have {rest}.</p>\n");
        }
    }
    let loops = project.loops_put_back().into_iter();
    let loops =
        loops.map(|(placed, why)| format!("<p class=\"loop\">{}: {}</p>\n", label(&placed), escaped(why)));
    page += &section("Loops put back", loops.collect());
    page +=
        &section("Files", project.files.iter().map(|it| file_entry(it, project.packet_title())).collect());
    let rules = project
        .rules
        .describe()
        .into_iter()
        .map(|rule| format!("<code class=\"rule\">{}</code>\n", escaped(&rule)));
    page += &section("Rewrites by rule", rules.collect());
    let failures = project.failures.iter();
    let failures =
        failures.map(|it| format!("<h3>{}</h3>\n<pre>{}</pre>\n", escaped(&it.file), escaped(&it.message)));
    page + &section("Files that did not compile", failures.collect()) + "</main>\n"
}

fn section(title: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("<h2>{title}</h2>\n{body}") }
}

/// The class that colours a change.
fn tone(pair: Pair) -> &'static str {
    match pair.change() {
        ..0 => "gain",
        0 => "same",
        1.. => "loss",
    }
}

fn change(pair: Pair) -> String {
    format!("<span class=\"{}\">{}</span>", tone(pair), pair.describe_change().replace('-', "−"))
}

fn label((file, function): &Placed) -> String {
    format!("<code>{}</code> <span class=\"note\">{}</span>", escaped(&function.name), escaped(&file.name))
}

fn overview(project: &Project, ranking: &Ranking) -> String {
    let totals = project.totals().map(|(title, pair @ Pair { stock, bitopt })| {
        format!("<div><dt>{title}</dt><dd><b>{}</b> {stock} → {bitopt}</dd></div>\n", change(pair))
    });
    format!("<dl>\n{}</dl>\n<p>{}</p>\n", totals.concat(), escaped(&project.summary(ranking).join(" ")))
}

/// Bars that run left from an axis for a gain and right for a loss. Each row is a link to its function.
fn chart(ranking: &Ranking, bars: usize, packet_title: &str) -> String {
    let gains = ranking.gains.iter().take(bars).enumerate().map(|row| ("gain", row));
    let losses = ranking.losses.iter().take(bars).enumerate().rev().map(|row| ("loss", row));
    let rows = Vec::from_iter(gains.chain(losses));
    if rows.is_empty() {
        return String::new();
    }
    let measures: [fn(&Function) -> Pair; 2] = [|it| it.size.bytes, |it| it.size.packets];
    let extents = measures.map(|measure| {
        let changes = rows.iter().map(|(_, (_, (_, function)))| measure(function).change());
        changes.fold((0, 0), |(least, most), change| (change.min(least), change.max(most)))
    });
    let mut chart = format!(
        "<div class=\"heads\"><span>Function</span><span>Bytes</span><span>{packet_title}</span></div>\n"
    );
    for (id, (index, (file, function))) in rows {
        let [name, file] = [&function.name, &file.name].map(escaped);
        let bars = [0, 1].map(|column| bar(measures[column](function), extents[column])).concat();
        chart +=
            &format!("<a href=\"#{id}-{index}\" title=\"{name} in {file}\"><code>{name}</code>{bars}</a>\n");
    }
    section("The largest changes", format!("<div class=\"chart\">\n{chart}</div>\n"))
}

fn bar(pair: Pair, (least, most): (i64, i64)) -> String {
    let share = |length: i64| 100.0 * length as f64 / (most - least).max(1) as f64;
    let (axis, start, width) =
        (share(-least), share(pair.change().min(0) - least), share(pair.change().abs()));
    let (tone, figure) = (tone(pair), format!("{:+}", pair.change()).replace('-', "−").replace("+0", "0"));
    format!(
        "<span class=\"bar {tone}\"><span>{figure}</span><span class=\"track\" style=\"--axis:{axis:.1}%\">\
         <i style=\"left:{start:.1}%;width:{width:.1}%\"></i></span></span>"
    )
}

/// A line with a name and its changes, which opens to show `body`.
fn entry(name: &str, size: Size, packet_title: &str, body: &str) -> String {
    let [bytes, packets] = [size.bytes, size.packets].map(change);
    let unit = packet_title.to_lowercase();
    format!(
        "<details><summary><span class=\"name\">{name}</span><span>{bytes} bytes</span><span>{packets} {unit}</span>\
         </summary>\n{body}</details>\n"
    )
}

fn function_entry(id: &str, placed @ (_, function): &Placed, packet_title: &str) -> String {
    let mut body = format!("<p id=\"{id}\">Behind the change: {}.</p>\n", escaped(&function.causes()));
    body.extend(
        function.loops_put_back.iter().map(|why| format!("<p class=\"note\">{}</p>\n", escaped(why))),
    );
    if let Some([stock, ours]) = &function.assembly {
        let (Size { bytes, packets }, unit) = (function.size, packet_title.to_lowercase());
        body += &format!(
            "<table class=\"assembly\">\n<thead><tr><th>Stock clang: {} bytes, {} {unit}<th>bitopt: {} bytes, {} {unit}\
             <tbody>\n{}</table>\n",
            bytes.stock,
            packets.stock,
            bytes.bitopt,
            packets.bitopt,
            side_by_side(stock, ours)
        );
    }
    entry(&label(placed), function.size, packet_title, &body)
}

fn side_by_side(stock: &[String], ours: &[String]) -> String {
    let pieces = stock.len().max(ours.len()).div_ceil(DIFF_PIECE);
    let piece =
        |lines: &[String], index: usize| lines.len() * index / pieces..lines.len() * (index + 1) / pieces;
    (0..pieces).map(|index| aligned_rows(&stock[piece(stock, index)], &ours[piece(ours, index)])).collect()
}

/// What is left of a line without its braces and the numbers of its registers and labels. One rewrite can change
/// those throughout a function.
fn shape(line: &str) -> String {
    let words =
        line.trim_matches([' ', '{', '}']).split_inclusive(|it: char| !it.is_alphanumeric() && it != '_');
    let unnumbered = |word: &str| match word.as_bytes() {
        [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic() => {
            word.replace(|it: char| it.is_ascii_digit(), "")
        }
        _ => word.to_owned(),
    };
    words.map(unnumbered).collect()
}

fn aligned_rows(stock: &[String], ours: &[String]) -> String {
    let [old, new] = [stock, ours].map(|lines| Vec::from_iter(lines.iter().map(|line| shape(line))));
    let mut rows = String::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, left, right) = operation.as_tag_tuple();
        let cell = |line: Option<&String>, mark: &str| match line {
            Some(line) if tag == DiffTag::Equal => format!("<td>{}", escaped(line)),
            Some(line) => format!("<td class=\"{mark}\">{}", escaped(line)),
            None => "<td>".into(),
        };
        let (left, right) = (&stock[left], &ours[right]);
        for row in 0..left.len().max(right.len()) {
            rows += &format!("<tr>{}{}</tr>\n", cell(left.get(row), "old"), cell(right.get(row), "new"));
        }
    }
    rows
}

fn file_entry(file: &File, packet_title: &str) -> String {
    let row = |function: &Function| {
        let figures = [function.size.bytes, function.size.packets]
            .map(|pair| format!("<td>{} → {}<td>{}", pair.stock, pair.bitopt, change(pair)));
        let [name, causes] = [&function.name, &function.causes()].map(|text| escaped(text).into_owned());
        format!("<tr><th scope=\"row\"><code>{name}</code>{}<td>{causes}</tr>\n", figures.concat())
    };
    let table = format!(
        "<div class=\"wide\" tabindex=\"0\"><table class=\"figures\">\n<thead><tr><th>Function<th>Bytes<th>Change\
         <th>{packet_title}<th>Change<th>Behind the change<tbody>\n{}</table></div>\n",
        file.functions.iter().map(row).collect::<String>()
    );
    entry(&escaped(&file.name), file.size, packet_title, &table)
}
