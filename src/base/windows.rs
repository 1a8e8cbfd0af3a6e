//! Windows' rules for the names of files, as text, so that they can be tested anywhere.

/// What no file's name may hold. After a colon, the rest would name a hidden stream of another file.
pub const RESERVED: &str = r#"/\:*?"<>|"#;

/// Windows takes these names for devices, in any folder and with any ending.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']);
    port || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
}

/// Why Windows would not make a file or folder of exactly this name.
pub fn objection_to(name: &str) -> Option<&'static str> {
    if name.contains(|c: char| c < ' ' || RESERVED.contains(c)) {
        Some(r#"allows none of : * ? " < > | in a name"#)
    } else if name.ends_with(['.', ' ']) {
        Some("drops a dot or a space from the end of a name")
    } else {
        is_device(name).then_some("takes that name for a device")
    }
}

/// A path on a drive or a share without its verbatim prefix, which few programs read and no glob does.
/// The standard library puts it back wherever a path is too long to do without.
pub fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => matches!(rest.as_bytes(), [_, b':', b'\\', ..]).then(|| rest.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_would_mean_something_else_are_refused() {
        for name in ["12:30.png", "what?.png", "out.", "out ", "NUL.png", "com1 .tar.gz", "a\tb"] {
            assert!(objection_to(name).is_some(), "{name}");
        }
        for name in ["null.png", "com10.png", ".image", "a b.c.png", "写真.jpg"] {
            assert_eq!(objection_to(name), None, "{name}");
        }
    }

    #[test]
    fn only_drives_and_shares_lose_the_verbatim_prefix() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\a.jpg").unwrap(), r"C:\a.jpg");
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\nas\photos\a.jpg").unwrap(), r"\\nas\photos\a.jpg");
        assert_eq!(without_verbatim_prefix(r"\\?\Volume{1}\a.jpg"), None);
        assert_eq!(without_verbatim_prefix(r"C:\a.jpg"), None);
    }
}
