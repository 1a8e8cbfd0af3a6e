//! Odd names, look-alikes and standard input.

use image::GenericImageView;

use super::{card, open};
use crate::harness::{TestEnv, codes};

#[test]
fn any_name_opens() {
    let env = TestEnv::new();
    let unix_only = cfg!(unix).then_some("a:b*?.png");
    for name in ["50%off [0].png", "-a.png", "写真 é.PNG", "$(true).png"].into_iter().chain(unix_only) {
        env.put(name, card());
        assert_eq!(open(&env, &format!("'{name}'")).1.dimensions(), (64, 48), "{name}");
    }
}

#[test]
fn standard_input_opens() {
    let env = TestEnv::new();
    env.put("card.png", card());
    assert!(env.shell_ok("cat card.png | image open -").contains("size: 64x48"));
    assert!(env.fails("open -", 1)["message"].as_str().unwrap().contains("empty"));
}

#[test]
fn one_look_alike_opens_with_a_note_and_two_are_listed() {
    let env = TestEnv::new();
    std::fs::create_dir(env.path("Cafe\u{301}")).unwrap();
    env.put("Cafe\u{301}/Screenshot at 2.40.40\u{202f}PM.png", card());
    let typed = "'Caf\u{e9}/Screenshot at 2.40.40 PM.png'";
    assert_eq!(codes(&open(&env, typed).0, "notes"), ["LOOKALIKE_NAME"]);
    env.put("Cafe\u{301}/Screenshot at 2.40.40\u{a0}PM.png", card());
    let error = env.fails(&format!("open {typed}"), 1).to_string();
    assert!(error.contains("40\u{a0}PM.png") && error.contains("40\u{202f}PM.png"), "{error}");
}

#[test]
#[cfg(unix)]
fn a_look_alike_link_does_not_lead_out_of_the_root() {
    let env = TestEnv::new();
    env.put("outside.png", card());
    std::fs::create_dir(env.path("root")).unwrap();
    std::os::unix::fs::symlink(env.path("outside.png"), env.path("root/a\u{a0}b.png")).unwrap();
    assert_eq!(env.fails("--root root open 'a b.png'", 2)["code"], "OUTSIDE_ROOT");
}

#[test]
fn a_missing_file_gets_the_next_step_that_fits() {
    let env = TestEnv::new();
    env.put("Photo.PNG", card());
    for (typed, advice) in [
        ("photo.jpg", "Photo.PNG"),
        ("phoot.png", "Photo.PNG"),
        (".", "analyze"),
        ("'~/a.png'", "plain path"),
    ] {
        let error = env.fails(&format!("open {typed}"), 1);
        assert!(error["hint"].as_str().unwrap().contains(advice), "{typed}: {error}");
    }
}

#[test]
fn a_missing_file_suggests_a_slip_but_never_another_photo() {
    let env = TestEnv::new();
    for name in ["b.png", "IMG_0012.png", "harbour.png"] {
        env.put(name, super::card());
    }
    for (typed, is_slip) in
        [("v.png", false), ("IMG_0013.png", false), ("harbuor.png", true), ("b.jpg", true)]
    {
        let error = env.fails(&format!("open {typed}"), 1);
        assert_eq!(error["hint"].as_str().unwrap().contains("Did you mean"), is_slip, "{typed}: {error}");
    }
}
