//! Settings for writing a file. A step writes none, so they are pointed to `save`.

use super::table::Effect;
use super::words::lists;
use super::{Operator, words};
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{number, number_in, quoted};

const FORMATS: &str = "jpeg jpg png webp tiff gif heic avif jxl jp2 bmp icon";

/// Whether a `-define` belongs to a file format.
pub fn is_format_key(key: &str) -> bool {
    key.split_once(':').is_some_and(|(family, _)| lists(FORMATS, family))
}

/// A warning that names the settings which were left out, with the `save` that stands for them.
pub fn pointer(operators: &[Operator]) -> Option<Notice> {
    let saving: Vec<&Operator> =
        operators.iter().filter(|operator| operator.effect == Effect::Saving).collect();
    let typed = words::join(saving.iter().flat_map(|operator| operator.words()));
    let mut flags: Vec<[String; 2]> =
        saving.iter().rev().filter_map(|operator| save_flag(operator)).collect();
    flags.sort_by(|a, b| a[0].cmp(&b[0]));
    flags.dedup_by(|a, b| a[0] == b[0]);
    let command = Suggestion::command("save").args(["-o", "edited.jpg"]).args(flags.into_iter().flatten());
    let message = format!("Left out {}: how a file is written is set by `image save`.", quoted(&typed));
    (!saving.is_empty()).then(|| Notice::warning(NoticeCode::SaveSetting, message).fix(command))
}

fn save_flag(operator: &Operator) -> Option<[String; 2]> {
    let argument = operator.arguments.first().map(|argument| argument.to_lowercase()).unwrap_or_default();
    let (flag, value) = match operator.name.as_str() {
        "-strip" | "+profile" => ("--metadata", "strip".into()),
        "-quality" => ("--quality", number_in(&argument, &["%"])?.round().clamp(1.0, 100.0).to_string()),
        "-define" => {
            let size = argument.strip_prefix("jpeg:extent=")?.trim_end_matches('b').to_uppercase();
            number(size.trim_end_matches(['K', 'M']))?;
            ("--max-bytes", if size.ends_with(['K', 'M']) { size + "B" } else { size })
        }
        _ => return None,
    };
    Some([flag.into(), value])
}
