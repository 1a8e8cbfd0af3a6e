//! Joins and splits words the way a POSIX shell reads them.

use std::fmt::Write;
use std::path::Path;

/// Whether `c` could move the cursor, start a line or reorder text on a terminal.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One word, quoted only when it has to be, and always on one line.
pub fn quote(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:,+=%@".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.into();
    }
    if !word.chars().any(is_unprintable) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    let mut escaped = String::new();
    for c in word.chars() {
        if is_unprintable(c) || c == '\'' || c == '\\' {
            for byte in c.to_string().bytes() {
                let _ = write!(escaped, "\\{byte:03o}");
            }
        } else {
            escaped.push(c);
        }
    }
    format!("$'{escaped}'")
}

/// A path as one word, which no program takes for a flag.
pub fn quote_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') && text != "-" { quote(&format!("./{text}")) } else { quote(&text) }
}

pub fn join<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// Splits text into words as a shell would, except that `#` starts a colour and not a comment.
/// None if a quote is left open.
pub fn split(text: &str) -> Option<Vec<String>> {
    let words = shlex::split(&text.replace('#', "\0")).filter(|_| !text.contains('\0'))?;
    Some(words.iter().map(|word| word.replace('\0', "#")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_split_back_into_themselves() {
        let words = ["--text", "it's $HOME; `x`", "", "#fff", "10%,90%", "a b", "~", "brightness>=5"];
        assert_eq!(shlex::split(&join(words)).unwrap(), words);
    }

    #[test]
    fn control_characters_stay_on_one_line() {
        assert_eq!(quote("a\n\x1b'"), r"$'a\012\033\047'");
        assert_eq!(quote_path(Path::new("-a.png")), "./-a.png");
    }
}
