//! Tests that the source keeps the shape that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::path::Path;

use regex::Regex;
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

/// A path from the crate's root, such as `["ops", "colour"]`.
type ItemPath = Vec<String>;

/// One file of the library.
struct Source {
    file: String,
    module: ItemPath,
    /// Without comments and tests.
    code: String,
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: std::path::PathBuf| {
        let file = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        let name = file.strip_suffix(".rs").filter(|name| !name.ends_with("tests"))?;
        let module = name.trim_end_matches("/mod").split('/').map(String::from).collect();
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        (!["lib", "main"].contains(&name)).then(|| Source { file: file.clone(), module, code })
    };
    WalkDir::new(&root).into_iter().filter_map(|entry| source(entry.unwrap().into_path())).collect()
}

impl Source {
    /// Every path of the crate that the file names, in a `use` or in full.
    fn imports(&self) -> Vec<ItemPath> {
        let words = Regex::new(r"\w+|::|\S").unwrap();
        let mut tokens = words.find_iter(&self.code).map(|token| token.as_str()).peekable();
        let mut paths = Vec::new();
        while let Some(&token) = tokens.peek() {
            if ["use", "crate", "super"].contains(&token) {
                tokens.next_if_eq(&"use");
                read_tree(&mut tokens, self.module.clone(), &mut paths);
            } else {
                tokens.next();
            }
        }
        paths
    }
}

/// Reads a path such as `super::{a, b::c}` that starts from `path`, and adds each of its ends to `paths`.
fn read_tree<'a>(
    tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
    mut path: ItemPath,
    paths: &mut Vec<ItemPath>,
) {
    loop {
        match tokens.next().unwrap_or_default() {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            "{" => {
                while tokens.next_if_eq(&"}").is_none() {
                    read_tree(tokens, path.clone(), paths);
                    while tokens.next_if(|token| ![",", "}"].contains(token)).is_some() {}
                    tokens.next_if_eq(&",");
                }
                return;
            }
            name => path.push(name.into()),
        }
        if tokens.next_if_eq(&"::").is_none() {
            return paths.push(path);
        }
    }
}

/// For each module, the siblings that it or anything in it imports from, each with a file that does so.
/// A module may use what its parent defines, and a parent what its children do.
fn sibling_imports(sources: &[Source]) -> BTreeMap<ItemPath, BTreeMap<ItemPath, &str>> {
    let imports: BTreeMap<&[String], Vec<ItemPath>> =
        sources.iter().map(|source| (&source.module[..], source.imports())).collect();
    let module_of = |path: &[String]| (0..=path.len()).rfind(|&end| imports.contains_key(&path[..end]));
    // The module that defines what `path` names, past any that only pass it on.
    let home = |mut path: ItemPath| {
        for _ in 0..8 {
            let end = module_of(&path)?;
            let passed_on = imports[&path[..end]].iter().find(|import| import.last() == path.get(end));
            match passed_on.filter(|import| module_of(import) != Some(end) || import[..end] != path[..end]) {
                Some(import) => path = import.clone(),
                None => return Some(path[..end].to_vec()),
            }
        }
        None
    };
    let mut graph: BTreeMap<ItemPath, BTreeMap<ItemPath, &str>> = BTreeMap::new();
    for source in sources {
        for target in imports[&source.module[..]].iter().cloned().filter_map(home) {
            if let Some(fork) = source.module.iter().zip(&target).position(|(own, other)| own != other) {
                let edges = graph.entry(source.module[..=fork].to_vec()).or_default();
                edges.insert(target[..=fork].to_vec(), &source.file);
            }
        }
    }
    graph
}

/// The imports that lie on a circle, as `file -> module`.
fn circles(sources: &[Source]) -> Vec<String> {
    let graph = sibling_imports(sources);
    let leads_to = |from: &ItemPath, to: &ItemPath| {
        let mut seen = BTreeSet::new();
        let mut open = vec![from];
        while let Some(module) = open.pop() {
            open.extend(
                graph.get(module).into_iter().flat_map(BTreeMap::keys).filter(|next| seen.insert(*next)),
            );
        }
        seen.contains(to)
    };
    let edges = graph.iter().flat_map(|(from, edges)| edges.iter().map(move |(to, file)| (from, to, file)));
    let circular = edges.filter(|(from, to, _)| leads_to(to, from));
    circular.map(|(_, to, file)| format!("{file} -> {}", to.join("::"))).collect()
}

#[test]
fn imports_point_one_way() {
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    for source in sources() {
        let Source { file, module, .. } = &source;
        let own = layer(&module[0]).unwrap_or_else(|| panic!("{} needs a place in LAYERS", module[0]));
        for import in source.imports().iter().filter_map(|path| path.first()).filter(|top| **top != module[0])
        {
            assert!(
                layer(import).is_none_or(|other| other > own),
                "{file} imports {import}, which is not below it"
            );
        }
    }
}

#[test]
fn a_circle_is_found_through_a_re_export_and_a_submodule() {
    let source = |file: &str, code: &str| Source {
        file: file.into(),
        module: file.split('/').map(String::from).collect(),
        code: code.into(),
    };
    let sources = [
        source("top", "pub use a::{A, Other as B}; pub struct Own;"),
        source("top/a", "use super::{Own, b::deep::Deep};"),
        source("top/b", ""),
        source("top/b/deep", "fn f() { crate::top::A::new() }"),
        source("top/c", "use super::A;"),
    ];
    assert_eq!(circles(&sources), ["top/a -> top::b", "top/b/deep -> top::a"]);
}

#[test]
fn no_imports_go_in_a_circle_at_any_depth() {
    let circles = circles(&sources());
    assert!(circles.is_empty(), "these imports go in a circle:\n{}", circles.join("\n"));
}

#[test]
fn only_the_front_ends_know_of_terminals_and_protocols() {
    let terminal = ["print!", "println!", "io::stdout", "io::stderr", "is_terminal", "anstream", "indicatif"];
    let owners = terminal.map(|word| (word, "cli"));
    for Source { file, module, code } in sources() {
        for (word, owner) in owners.into_iter().chain([("rmcp", "cli")]) {
            assert!(
                module[0] == owner || !code.contains(word),
                "{file} uses {word}, which belongs in {owner}"
            );
        }
    }
}
