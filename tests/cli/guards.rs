//! What names, metadata and files from a newer release cannot make the program do.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::harness::{TestEnv, files_under, scene};

fn env() -> TestEnv {
    TestEnv::with(scene(64, 48))
}

#[test]
fn a_session_name_cannot_lead_out_of_the_data_folder() {
    let env = env();
    for name in ["../up", "../../work", "..", ".", "a/b", "a\\b", &"x".repeat(101)] {
        for command in ["open photo.png --session", "show --session", "use", "close --confirm"] {
            env.fails(&format!("{command} '{name}'"), 2);
        }
        assert_eq!(env.shell(&format!("IMAGE_SESSION='{name}' image edit --flip h")).status, 2);
    }
    env.put("...png", scene(4, 4));
    assert_eq!(env.ok("open ...png")["session"], "picture");
}

#[test]
fn nothing_in_the_data_folder_is_open_to_other_users() {
    let is_open = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o077 != 0;
    for first in ["open photo.png", "view photo.png", "batch photo.png -o out --sheet"] {
        for made_by_user in [false, true] {
            let env = TestEnv::new();
            env.put("photo.png", scene(8, 8));
            let start = if made_by_user { "mkdir \"$IMAGE_HOME\";" } else { "" };
            env.shell_ok(&format!("umask 022; {start} image {first}"));
            assert_eq!(is_open(&env.home()), made_by_user, "{first}");
            for entry in fs::read_dir(env.home()).unwrap().flatten() {
                assert!(!is_open(&entry.path()), "{first}: {entry:?}");
            }
        }
    }
}

/// Terminal codes, a change of direction, markup, and lines that look like ours.
const FORGERY: &str = "a\n✓ Forged\r\x1b[2J\u{9b}1m\u{202e}\u{2028}<img src=x>\nimage Forged";

#[test]
fn names_and_metadata_cannot_forge_output() {
    let mut env = env();
    env.set("F", FORGERY);
    env.shell_ok(
        r#"mkdir "$F" && cp photo.png "$F/$F.png" && echo junk > "$F/$F.jpg" && echo "$F" > "$F.txt""#,
    );
    let description =
        format!("<dc:description><rdf:Alt><rdf:li>{FORGERY}</rdf:li></rdf:Alt></dc:description>");
    let mut encoder = png::Encoder::new(fs::File::create(env.path("told.png")).unwrap(), 1, 1);
    for (keyword, text) in [("Title", FORGERY), ("Author", FORGERY), ("XML:com.adobe.xmp", &description)] {
        encoder.add_itxt_chunk(keyword.into(), text.into()).unwrap();
    }
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    let lines = r#"open "$F/$F.png" | edit --overlay "$F/$F.png" --text "$F" | open "$F/$F.png" | show | sessions
        | history --html page.html | undo | redo | revise 1 --match "$F/$F.png" | try --overlay "$F/$F.png"
        | save -o "$F/$F.png" | save -o "$F.png" | save -o "x.$F" | show | recipe -o "$F.json" | view -o "$F.jpg"
        | view "$F/$F.png" | analyze "$F/$F.png" --verbose | analyze told.png --verbose | open told.png
        | diff "$F/$F.png" told.png | check width=1..2 --file "$F/$F.png" | check "$F" | open "$F/$F.jpg" | open "$F"
        | open "$F/$F.pn" | open "$F/$F" | apply "$F/$F.png" --exposure 5 -o "$F-2.png" | apply "$F/$F.png" -o "$F.png"
        | apply photo.png "$F" -o x.png | batch "$F" -o "$F-out" --dry-run | batch "$F" -o "$F-out" --check width=1..2
        | batch --files-from "$F.txt" -o out | edit --recipe "$F.txt" | edit --lut "$F.txt" | edit "$F/$F.png"
        | edit "--$F" | edit --blur "$F" | edit --text a --font "$F" | edit --invert --in "mask:$F" | "$F" | use "$F"
        | close "$F" | help "$F" | read "$F" | search "$F" | show "$F" | clean --all | open "$F/$F.png" --fresh | close"#;
    for line in lines.split('|').map(str::trim) {
        let run = env.shell(&format!("image {line}"));
        let text = run.stdout + &run.stderr;
        let code = |c: char| (c.is_control() && c != '\n') || ['\u{202e}', '\u{2028}'].contains(&c);
        let forged = |line: &str| {
            ["✓ Forged", "image Forged"].iter().any(|start| line.trim_start().starts_with(start))
        };
        assert!((0..=4).contains(&run.status) && !text.contains("Internal"), "image {line}\n{text}");
        assert!(!text.contains(code) && !text.lines().any(forged), "image {line}\n{text}");
    }
    assert!(!String::from_utf8(env.read("page.html")).unwrap().contains("<img src=x"));
}

#[test]
fn a_suggested_command_finds_a_file_whose_name_is_not_unicode() {
    let env = env();
    // Some file systems take no such name.
    if env.shell(r"cp photo.png $'caf\351.png'").status == 0 {
        let text = env.shell_ok(r"image view $'caf\351.png'");
        env.shell_ok(text.split_once("Next: ").unwrap().1);
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    files_under(folder).into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_newer_session_is_refused_untouched_by_every_command() {
    for (newer, lost) in [("session.json", None), ("session.spare", Some("session.json"))] {
        let env = env();
        fs::write(env.session_file(newer), r#"{"format": 99, "something": "else"}"#).unwrap();
        lost.into_iter().for_each(|name| fs::remove_file(env.session_file(name)).unwrap());
        let before = contents(&env.session_file(""));
        let refused = "show, history, analyze, view, diff, try --invert, check width=1..2, edit --flip h, undo, redo, \
                       reset, revise 1 --drop, save -o x.png, recipe -o x.json, use photo, close --confirm, \
                       open photo.png --session photo --fresh --confirm";
        for line in refused.split(", ") {
            assert_eq!(env.fails(line, 1)["code"], "NEWER_FORMAT", "{line}");
        }
        assert!(env.ok("sessions")["sessions"][0]["problem"].as_str().unwrap().contains("format 99"));
        for line in ["clean", "open photo.png", "clean --all --confirm"] {
            env.ok(line);
        }
        assert!(contents(&env.session_file("")) == before);
    }
}

#[test]
fn a_newer_recipe_is_refused_untouched_by_every_command() {
    let env = env();
    let newer = r#"{"format": 99, "steps": [{"new": "shape"}]}"#;
    env.write("look.json", newer);
    for line in ["edit", "apply photo.png -o out.png", "batch photo.png -o out"] {
        assert_eq!(env.fails(&format!("{line} --recipe look.json"), 1)["code"], "NEWER_FORMAT", "{line}");
    }
    assert_eq!((env.read("look.json"), files_under(&env.path("")).len()), (newer.into(), 2));
}
