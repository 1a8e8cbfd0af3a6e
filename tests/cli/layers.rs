//! Tests that the source keeps the shape that `docs/architecture.md` describes.

use std::path::Path;

use walkdir::WalkDir;

/// From the top down. A module may import only those on later lines.
const LAYERS: &[&[&str]] = &[
    &["cli", "fuzzing"],
    &["commands"],
    &["api"],
    &["make"],
    &["batch"],
    &["export"],
    &["session"],
    &["render"],
    &["step"],
    &["ops"],
    &["region"],
    &["ocr"],
    &["host", "analysis"],
    &["external", "guides", "text"],
    &["codecs"],
    &["pixels"],
    &["base"],
];

/// The path, the top-level module and the code, less comments and tests, of each file of the library.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |file: std::path::PathBuf| {
        let path = file.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        let module = path.strip_suffix(".rs").filter(|name| !name.ends_with("tests"))?.split('/').next()?;
        if ["lib", "main", "layers"].contains(&module) {
            return None;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        Some((path.clone(), module.into(), code))
    };
    files.filter_map(source).collect()
}

/// The first word of each path that starts at the crate's root, in `crate::a` or `crate::{a, b::c}`.
fn imports(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths
        .filter_map(|path| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next())
        .collect()
}

#[test]
fn imports_point_one_way() {
    assert_eq!(imports("use crate::a::B; use crate::{c, d_e::F};"), ["a", "c", "d_e"]);
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    for (path, module, code) in sources() {
        let own = layer(&module).unwrap_or_else(|| panic!("{module} needs a place in LAYERS"));
        for import in imports(&code).into_iter().filter(|import| *import != module) {
            assert!(
                layer(import).is_none_or(|other| other > own),
                "{path} imports {import}, which is not below it"
            );
        }
    }
}

#[test]
fn only_the_front_ends_know_of_terminals_and_protocols() {
    let terminal = ["print!", "println!", "io::stdout", "io::stderr", "is_terminal", "anstream", "indicatif"];
    let owners = terminal.map(|word| (word, "cli"));
    for (path, module, code) in sources() {
        for (word, owner) in owners.into_iter().chain([("rmcp", "cli")]) {
            assert!(module == owner || !code.contains(word), "{path} uses {word}, which belongs in {owner}");
        }
    }
}
