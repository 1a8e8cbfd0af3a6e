//! A batch's rows as CSV, for a spreadsheet. Writing it is only quoting, so no crate is used.

use super::row::Row;
use crate::analysis::stats::Stats;

type Column<T> = (&'static str, fn(&T) -> String);

const COLUMNS: [Column<Row>; 8] = [
    ("input", |row| text(&row.input)),
    ("status", |row| serde_json::json!(row.status).as_str().unwrap_or_default().into()),
    ("output", |row| row.output.as_ref().map(text).unwrap_or_default()),
    ("input_bytes", |row| row.input_bytes.map(|bytes| bytes.to_string()).unwrap_or_default()),
    ("bytes", |row| row.bytes.map(|bytes| bytes.to_string()).unwrap_or_default()),
    ("warnings", |row| text(&Vec::from_iter(row.warnings.iter().map(|warning| &*warning.message)).join(" "))),
    ("missed", |row| text(&row.missed.join("; "))),
    ("error", |row| row.error.as_ref().map(|error| text(&error.message)).unwrap_or_default()),
];

/// Each is given for the result, and then for the input.
const STATS: [Column<Stats>; 7] = [
    ("width", |stats| stats.width.to_string()),
    ("height", |stats| stats.height.to_string()),
    ("brightness", |stats| stats.brightness.to_string()),
    ("contrast", |stats| stats.contrast.to_string()),
    ("saturation", |stats| stats.saturation.to_string()),
    ("clipped_shadows", |stats| stats.clipped_shadows.to_string()),
    ("clipped_highlights", |stats| stats.clipped_highlights.to_string()),
];

pub fn csv(rows: &[Row]) -> String {
    let stat_names =
        ["", "before_"].into_iter().flat_map(|prefix| STATS.map(|(name, _)| format!("{prefix}{name}")));
    let header: Vec<String> = COLUMNS.iter().map(|(name, _)| name.to_string()).chain(stat_names).collect();
    let cells = |row: &Row| -> Vec<String> {
        let stats = [row.stats, row.before]
            .into_iter()
            .flat_map(|stats| STATS.map(|(_, cell)| stats.as_ref().map(cell).unwrap_or_default()));
        COLUMNS.iter().map(|(_, cell)| cell(row)).chain(stats).collect()
    };
    let lines = [header].into_iter().chain(rows.iter().map(cells)).map(|cells| cells.join(",") + "\r\n");
    // Without the mark, Excel reads the file in the system's code page.
    ["\u{feff}".to_string()].into_iter().chain(lines).collect()
}

/// A cell that stays text: a spreadsheet would run one that starts like a formula.
fn text(text: &impl ToString) -> String {
    let text = text.to_string();
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.is_empty() { text } else { format!("\"{guard}{}\"", text.replace('"', "\"\"")) }
}
