//! Splits CSS into rules and declarations.
//!
//! Written by hand beside `simplecss`, which drops custom properties, and whatever is in an at-rule.

use std::rc::Rc;

use crate::base::values;
use crate::codecs::read::vector::Omissions;

/// How deep at-rules may nest.
const MAX_DEPTH: u32 = 8;
/// Stands for `:root`, which the renderer's selectors lack. It has the same specificity.
pub const ROOT_ATTRIBUTE: &str = "css-root";

#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub value: String,
    pub important: bool,
}

pub struct Rule {
    pub selector: String,
    pub declarations: Rc<[Declaration]>,
    /// The renderer would not have found this rule itself.
    pub is_hidden: bool,
}

/// The position of the first of `wanted` that is outside quotes and brackets.
pub fn find_outer(text: &str, wanted: &[u8]) -> Option<usize> {
    let mut quote = None;
    let mut depth = 0_usize;
    text.bytes().position(|byte| {
        match (quote, byte) {
            (Some(open), _) => quote = (byte != open).then_some(open),
            _ if depth == 0 && wanted.contains(&byte) => return true,
            (_, b'"' | b'\'') => quote = Some(byte),
            (_, b'(' | b'[' | b'{') => depth += 1,
            (_, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        false
    })
}

/// The text before the first outer `separator`, and the text after it, if there is one.
pub fn split_outer(text: &str, separator: u8) -> (&str, Option<&str>) {
    find_outer(text, &[separator]).map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

fn items(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let splits = std::iter::successors(Some(split_outer(text, separator)), move |(_, rest)| {
        Some(split_outer((*rest)?, separator))
    });
    splits.map(|(item, _)| item.trim()).filter(|item| !item.is_empty())
}

pub fn without_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, comment)) = rest.split_once("/*") {
        kept.push_str(before);
        rest = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    kept + rest
}

pub fn declarations(text: &str) -> Vec<Declaration> {
    let declaration = |text: &str| {
        let (name, value) = text.split_once(':')?;
        let name = name.trim();
        let plain = value.strip_suffix("important").and_then(|value| value.trim_end().strip_suffix('!'));
        Some(Declaration {
            name: if name.starts_with("--") { name.into() } else { name.to_ascii_lowercase() },
            value: plain.unwrap_or(value).trim().into(),
            important: plain.is_some(),
        })
    };
    items(text, b';').filter_map(declaration).collect()
}

/// Adds the rules of a style sheet that hold on a screen in light mode.
pub fn read_rules(mut sheet: &str, depth: u32, rules: &mut Vec<Rule>, omissions: &Omissions) {
    while let Some(end) = find_outer(sheet, b"{;") {
        let prelude = sheet[..end].trim();
        if sheet[end..].starts_with(';') {
            if prelude.starts_with("@import") {
                omissions.add("a style sheet outside the file (@import)");
            }
            sheet = &sheet[end + 1..];
            continue;
        }
        let (block, rest) = split_outer(&sheet[end + 1..], b'}');
        sheet = rest.unwrap_or_default();
        if prelude.starts_with('@') {
            if depth < MAX_DEPTH && holds(prelude, omissions) {
                read_rules(block, depth + 1, rules, omissions);
            }
            continue;
        }
        if find_outer(block, b"{").is_some() {
            omissions.add("nested CSS rules");
        }
        let declarations: Rc<[Declaration]> = declarations(block).into();
        rules.extend(items(prelude, b',').map(|selector| Rule {
            selector: selector.replace(":root", &format!("[{ROOT_ATTRIBUTE}]")),
            declarations: declarations.clone(),
            is_hidden: depth > 0 || selector.contains(":root"),
        }));
    }
}

/// Whether the rules inside an at-rule apply.
fn holds(prelude: &str, omissions: &Omissions) -> bool {
    let compact = prelude.to_ascii_lowercase().replace(char::is_whitespace, "");
    if compact.starts_with("@layer")
        || (compact.starts_with("@supports") && !compact.starts_with("@supportsnot"))
    {
        return true;
    }
    let Some(query) = compact.strip_prefix("@media") else { return false };
    let query = query.trim_start_matches("only").trim_start_matches("screen").trim_start_matches("and");
    if matches!(query, "" | "all" | "(prefers-color-scheme:light)") {
        return true;
    }
    if !["print", "prefers-", "forced-colors", "hover"].iter().any(|other| query.contains(other)) {
        omissions.add(format!("the rules under {}", values::shortened(prelude, 50)));
    }
    false
}
