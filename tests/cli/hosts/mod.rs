//! The package, the MCP server, completions, and the confinement of `--root`.

#[cfg(feature = "mcp")]
mod mcp;

use std::fs;

use crate::harness::{TestEnv, installed, scene, skipped};

/// The path of a program that `.ci/run` prepares and names in `variable`.
fn prepared(variable: &str) -> Option<String> {
    let program = std::env::var(variable).ok();
    if program.is_none() {
        assert!(std::env::var_os("CI").is_none(), "{variable} is not set");
        skipped(&format!("{variable} is not set; see .ci/run"));
    }
    program
}

/// A Python that has the official clients.
fn python() -> Option<String> {
    prepared("IMAGE_TEST_PYTHON")
}

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hosts");

#[test]
fn the_package_is_an_agent_application_with_a_valid_skill() {
    let env = TestEnv::with_fixtures();
    env.ok("package pack");
    env.ok("package pack");
    let copy =
        env.program(env.path("pack/app/image")).args(["--json", "open", "photo.jpg"]).output().unwrap();
    assert!(copy.status.success() && copy.stdout.starts_with(br#"{"ok":true"#), "{copy:?}");
    env.write("pack/README.md", "someone else's");
    env.fails("package pack", 3);
    env.ok("package pack --confirm");
    assert_eq!(fs::read_dir(env.path("pack/work")).unwrap().count(), 0);
    if let Some(python) = python() {
        env.shell_ok(&format!("'{python}' '{SCRIPTS}/check_package.py' pack && \"$(dirname '{python}')/agentskills\" validate pack/skills/image"));
    }
}

#[test]
fn the_real_statespace_server_serves_the_package() {
    if let Some((python, server)) = python().zip(prepared("IMAGE_TEST_STATESPACE")) {
        let env = TestEnv::with_fixtures();
        env.shell_ok("image package pack && cp photo.jpg pack/work");
        env.shell_ok(&format!("'{python}' '{SCRIPTS}/check_statespace.py' '{server}' \"$PWD/pack\""));
    }
}

#[cfg(feature = "mcp")]
#[test]
fn the_official_client_can_work_over_mcp() {
    if let Some(python) = python() {
        let said = TestEnv::with_fixtures().shell_ok(&format!("'{python}' '{SCRIPTS}/check_mcp.py'"));
        assert_eq!(said, "auto works\nlegacy works\nroot holds\n");
    }
}

#[test]
fn completions_and_the_man_page_are_read_by_their_programs() {
    let env = TestEnv::new();
    let offered = env.shell_ok("source <(image completions bash); COMP_WORDS=(image edit --sig); COMP_CWORD=2; _image image --sig edit; echo ${COMPREPLY[@]}");
    assert_eq!(offered, "--sigmoidal\n");
    for shell in ["zsh", "fish"].into_iter().filter(|shell| installed(shell)) {
        env.shell_ok(&format!("image completions {shell} > script && {shell} -n script"));
    }
    if installed("man") {
        assert!(
            env.shell_ok("image manual --man > image.1 && man -l image.1").contains("--levels BLACK%,WHITE%")
        );
    }
}

#[cfg(unix)]
#[test]
fn nothing_leads_out_of_the_root() {
    let mut env = TestEnv::new();
    env.put("secret.png", scene(8, 8));
    env.shell_ok("mkdir -p jail/many && cp secret.png jail/photo.png && cd jail && ln -s ../secret.png link.png && ln -s .. up && ln -s ../new.png dangling.png");
    env.shell_ok("ln -s ../../secret.png jail/many/a.png && echo ../secret.png > jail/list.json");
    env.set("IMAGE_SESSION", "elsewhere");
    env.set("GEMINI_API_KEY", "unused");
    assert!(
        env.ok("--root jail open photo.png")["output"]
            .as_str()
            .unwrap()
            .contains("/jail/.image/sessions/photo/")
    );
    env.ok("--root jail edit --flip h");
    let absolute = format!("open {}", env.path("secret.png").display());
    let reads = [
        "open ../secret.png",
        "open link.png",
        "open up/secret.png",
        &absolute,
        "analyze link.png",
        "diff photo.png link.png",
        "check --file link.png width=8",
    ];
    let steps = [
        "edit --overlay link.png",
        "edit --match ../secret.png",
        "edit --invert --in mask:link.png",
        "edit --recipe ../look.json",
        "edit --raw '-negate'",
        "edit 'add a hat'",
    ];
    let writes = [
        "save -o ../new.png",
        "save -o dangling.png",
        "save -o up/new.png",
        "save -o README.md --format png",
        "save -o .image/new.png",
        "recipe -o .image/recent.json --confirm",
    ];
    let others = [
        "history --html page.html",
        "package pack",
        "batch photo.png -o ..",
        "batch photo.png -o out --report run.sh",
        "batch --files-from list.json -o out",
        "show --root .",
    ];
    for line in [&reads[..], &steps, &writes, &others].concat() {
        assert_ne!(env.json(&format!("--root jail {line}")).0, 0, "{line}");
    }
    assert_eq!(env.json("--root jail batch many -o out").1["results"][0]["error"]["code"], "OUTSIDE_ROOT");
    let saved = env.ok("--root jail edit --flip v")["next"][1].as_str().unwrap().to_owned();
    env.shell_ok(&saved);
    assert_eq!(
        env.shell_ok("ls -A . && ls jail/photo-edited.png"),
        "jail\nsecret.png\njail/photo-edited.png\n"
    );
    assert!(!env.home().exists());
}

#[test]
fn json_escapes_what_a_terminal_would_act_on() {
    let env = TestEnv::new();
    let name = "a\u{9b}\u{7f}\u{202e}.png";
    env.put(name, scene(8, 8));
    assert!(env.text(&format!("open {name} --json")).contains(r"a\u009b\u007f\u202e.png"));
    assert!(env.ok("show")["source"].as_str().unwrap().ends_with(name));
}

#[test]
fn the_sizes_of_an_icon_are_in_the_json() {
    let answer = TestEnv::with_fixtures().ok("apply logo.png --sizes 32,16 -o logo.ico");
    assert_eq!(answer["sizes"], serde_json::json!(["16x16", "32x32"]));
}

#[test]
fn a_suggested_name_is_free_inside_the_root() {
    let env = TestEnv::with_fixtures();
    env.shell_ok("cp photos/b.jpg photos/a-edited.jpg && image --root photos open a.jpg");
    let answer = env.ok("--root photos edit --flip h");
    env.shell_ok(answer["next"][1].as_str().unwrap());
    assert!(env.path("photos/a-edited-2.jpg").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_page_that_cannot_be_written_fails_and_nothing_waits_for_typing() {
    let env = TestEnv::with_fixtures();
    assert_eq!(env.shell("image manual > /dev/full").status, 1);
    if installed("script") {
        for line in ["open -", "batch --files-from - --invert -o out"] {
            let run = env.shell(&format!("script -qec 'image {line}' /dev/null"));
            assert!(run.status == 2 && run.stdout.contains("nothing is piped in"), "{}", run.stdout);
        }
    }
}
