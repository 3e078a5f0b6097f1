//! The interactive page: one file that holds its data, style and program, and loads nothing.
//!
//! Input reaches the page only as JSON, and the program writes it only into text nodes. Each function has
//! an element of its own, which is parsed when the function is first shown.

use super::Record;
use super::cause::Reason;
use super::json::Json;

const SHELL: &str = include_str!("page/shell.html");
const STYLE: &str = include_str!("page/style.css");
const PROGRAM: &str = concat!(
    include_str!("page/dom.js"),
    include_str!("page/model.js"),
    include_str!("page/rows.js"),
    include_str!("page/listing.js"),
    include_str!("page/graph.js"),
    include_str!("page/panels.js"),
    include_str!("page/picker.js"),
    include_str!("page/app.js"),
);

/// The page for these functions. `title` names the input.
pub fn html(title: &str, records: &[Record]) -> String {
    let describe = |reasons: Json, reason: &Reason| {
        let meaning = Json::object().with("phrase", reason.phrase());
        reasons.with(reason.code(), meaning.with("restsOnInputs", reason.rests_on_inputs()))
    };
    let index = Json::object()
        .with("title", title)
        .with("reasons", Reason::ALL.iter().fold(Json::object(), describe))
        .with("functions", Json::array(records.iter().map(|record| record.entry.clone())));
    let mut page = format!("{SHELL}<style>\n{STYLE}</style>\n{}", data("index", &index));
    for (number, record) in records.iter().enumerate() {
        page += &data(&format!("function-{number}"), &record.json);
    }
    page + "<script>\n\"use strict\";\n" + PROGRAM + "</script>\n"
}

fn data(id: &str, Json(json): &Json) -> String {
    format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n")
}
