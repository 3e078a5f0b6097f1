//! The comparison as plain text.

use super::comparison::{Placed, Project, Size};

/// The report, with at most `top` rows in each list.
pub fn report(project: &Project, top: usize) -> String {
    let ranking = project.ranking();
    let totals = project.totals().map(|(title, pair)| Row::new(pair.columns(), title.into()));
    let header = Row::new(["Stock", "bitopt", "Change"].map(String::from), String::new());
    let mut sections = vec![table(header, totals.into()), project.summary(&ranking).join("\n") + "\n"];
    let mut add_list = |title: &str, count: usize, rows: &mut dyn Iterator<Item = Row>| {
        if count > 0 {
            let titles = ["Bytes", "bitopt", "Change", project.packet_title(), "bitopt", "Change"];
            let rows = table(Row::new(titles.map(String::from), String::new()), rows.take(top).collect());
            sections.push(format!("{title}\n{rows}{}", rest(count, top)));
        }
    };
    for (title, functions) in [("Largest gains", &ranking.gains), ("Largest losses", &ranking.losses)] {
        add_list(title, functions.len(), &mut functions.iter().map(function_row));
    }
    add_list("The same size", ranking.unchanged.len(), &mut ranking.unchanged.iter().map(function_row));
    add_list(
        "Files",
        project.files.len(),
        &mut project.files.iter().map(|it| size_row(it.size, it.name.clone())),
    );
    let loops = project.loops_put_back();
    if !loops.is_empty() {
        let lines = loops.iter().take(top).map(|(placed, why)| format!("  {}: {why}\n", label(placed)));
        sections.push(format!("Loops put back\n{}{}", lines.collect::<String>(), rest(loops.len(), top)));
    }
    sections.join("\n")
}

/// Figures, which are aligned, and then what they belong to, which may be of any length.
struct Row {
    figures: Vec<String>,
    label: String,
    /// For a line of its own, under the label.
    detail: String,
}

impl Row {
    fn new(figures: impl IntoIterator<Item = String>, label: String) -> Self {
        Self { figures: figures.into_iter().collect(), label, detail: String::new() }
    }
}

fn size_row(size: Size, label: String) -> Row {
    Row::new([size.bytes, size.packets].into_iter().flat_map(|pair| pair.columns()), label)
}

fn function_row(placed @ (_, function): &Placed) -> Row {
    Row { detail: function.causes(), ..size_row(function.size, label(placed)) }
}

fn label((file, function): &Placed) -> String {
    format!("{} in {}", function.name, file.name)
}

fn rest(count: usize, top: usize) -> String {
    if count > top { format!("  and {} more, which --top=all lists\n", count - top) } else { String::new() }
}

fn table(header: Row, mut rows: Vec<Row>) -> String {
    rows.insert(0, header);
    let width = |column: usize| rows.iter().map(|row| row.figures[column].len()).max().unwrap_or(0) + 2;
    let widths = Vec::from_iter((0..rows[0].figures.len()).map(width));
    let mut text = String::new();
    for row in &rows {
        let figures: String =
            row.figures.iter().zip(&widths).map(|(it, &width)| format!("{it:>width$}")).collect();
        text.extend([format!("{figures}  {}", row.label).trim_end(), "\n"]);
        if !row.detail.is_empty() {
            text += &format!("{:1$}{2}\n", "", figures.len() + 4, row.detail);
        }
    }
    text
}
