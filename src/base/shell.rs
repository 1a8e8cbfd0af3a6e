//! Joins and splits words the way a shell reads them. What is stored, such as a recipe, is always in POSIX
//! form. Commands that are offered or passed in follow the platform, so that Windows paths keep their
//! backslashes.

use std::ffi::{OsStr, OsString};
use std::path::Path;

/// Whether `c` could move the cursor, start a line or reorder text on a terminal.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One word, quoted only when it has to be, and always on one line, which `shlex::quote` does not promise.
pub fn quote(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:,+=%@".contains(c);
    // zsh takes a word that starts with `=` for a program's name.
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(plain) {
        return word.into();
    }
    if word.chars().any(is_unprintable) {
        return quote_bytes(word.as_bytes());
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// The `$'…'` form, which can spell any byte.
fn quote_bytes(word: &[u8]) -> String {
    let octal = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    let spell = |c: char| match c {
        _ if is_unprintable(c) || c == '\'' || c == '\\' => octal(c.to_string().as_bytes()),
        _ => c.into(),
    };
    let chunks =
        word.utf8_chunks().flat_map(|chunk| chunk.valid().chars().map(spell).chain([octal(chunk.invalid())]));
    format!("$'{}'", chunks.collect::<String>())
}

/// A path as a word that no program takes for a flag.
pub fn path_word(path: &Path) -> OsString {
    let bytes = path.as_os_str().as_encoded_bytes();
    if bytes.starts_with(b"-") && bytes != b"-" { Path::new("./").join(path).into() } else { path.into() }
}

pub fn quote_path(path: &Path) -> String {
    quote_os(&path_word(path))
}

fn quote_os(word: &OsStr) -> String {
    if cfg!(windows) {
        return quote_for_windows(&word.to_string_lossy());
    }
    word.to_str().map_or_else(|| quote_bytes(word.as_encoded_bytes()), quote)
}

/// Double quotes, which are all that cmd.exe reads, and which PowerShell and Git Bash read too. Git Bash
/// would drop a backslash outside them.
fn quote_for_windows(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:+=%".contains(c)) {
        return word.into();
    }
    if word.contains(['$', '`']) {
        return quote_unexpanded(word);
    }
    // A backslash just before the closing quote would escape it.
    let (body, backslashes) = word.split_at(word.trim_end_matches('\\').len());
    let body = body.replace(is_unprintable, " ").replace('"', "\"\"");
    format!("\"{body}\"{backslashes}")
}

/// Single quotes, for a word of which PowerShell and Git Bash would run a part inside double ones. cmd.exe
/// does not read them, so whatever it would act on is put in double quotes of its own.
fn quote_unexpanded(word: &str) -> String {
    let spell = |c: char| match c {
        '&' | '|' | '<' | '>' | '^' => format!("'\"{c}\"'"),
        // PowerShell takes the curly ones for quotes too.
        '\'' | '\u{2018}'..='\u{201b}' => "''".into(),
        '"' => "\"\"".into(),
        _ if is_unprintable(c) => " ".into(),
        _ => c.into(),
    };
    format!("'{}'", word.chars().map(spell).collect::<String>())
}

/// A command line for this platform's shell, from words that need not be Unicode.
pub fn join_os(words: &[OsString]) -> String {
    words.iter().map(|word| quote_os(word)).collect::<Vec<_>>().join(" ")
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

/// The words of a command line in this platform's form, as [`join_os`] writes it.
pub fn split_command(text: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_for_windows(text) } else { split(text) }
}

/// Either kind of quote groups, and stands for itself when doubled. A backslash is an ordinary character,
/// which `shlex` has no setting for.
fn split_for_windows(text: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match open_quote {
            Some(quote) if c == quote && chars.next_if_eq(&quote).is_none() => open_quote = None,
            None if c == '"' || c == '\'' => {
                open_quote = Some(c);
                word.get_or_insert_default();
            }
            None if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    open_quote.is_none().then_some(words)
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
    fn windows_paths_keep_their_backslashes() {
        let words = split_for_windows(r"open C:\Users\me\a.jpg --text 'a b'").unwrap();
        assert_eq!(words, ["open", r"C:\Users\me\a.jpg", "--text", "a b"]);
        let words = [r"C:\My Photos\", r"\\nas\a.jpg", "it's \"so\"", "", "10%,90%"];
        let line = words.map(quote_for_windows).join(" ");
        assert_eq!(line, r#""C:\My Photos"\ "\\nas\a.jpg" "it's ""so""" "" "10%,90%""#);
        assert_eq!(split_for_windows(&line).unwrap(), words);
        assert_eq!(split_for_windows("--text \"open"), None);
    }

    #[test]
    fn no_windows_shell_runs_part_of_a_word() {
        let words = ["$5 off", "$(exit) & it's `x`"];
        let line = words.map(quote_for_windows).join(" ");
        assert_eq!(line, r#"'$5 off' '$(exit) '"&"' it''s `x`'"#);
        assert_eq!(split_for_windows(&line).unwrap(), words);
    }

    #[test]
    fn control_characters_stay_on_one_line() {
        assert_eq!(quote("a\n\x1b'"), r"$'a\012\033\047'");
        assert_eq!(quote_path(Path::new("-a.png")), "./-a.png");
        assert_eq!(quote_bytes(b"caf\xe9 \xc3\xa9"), r"$'caf\351 é'");
    }
}
