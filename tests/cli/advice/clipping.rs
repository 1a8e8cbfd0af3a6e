//! The warning of clipping follows the operations that clipped, whatever stands around them.

use serde_json::Value;

use crate::harness::{TestEnv, codes, scene};

fn warns(answer: &Value) -> bool {
    codes(answer, "warnings").contains(&"CLIPPED_HIGHLIGHTS")
}

#[test]
fn no_other_operation_silences_the_warning_or_earns_it() {
    let env = TestEnv::with_fixtures();
    env.put("small.png", scene(96, 72));
    let apply = |operations: String| env.ok(&format!("apply small.png {operations} -o out.png --confirm"));
    for other in [
        "--rotate 90",
        "--rotate 20 --color white",
        "--border 9 --color white",
        "--pad 200x200 --color white",
        "--text hi --color white --size 60",
        "--overlay logo.png",
        "--box 60x60+0+0 --fill white",
        "--round 30",
        "--invert",
        "--threshold 50%",
        "--crop 90x9+0+60",
        "--blur 30",
    ] {
        assert!(warns(&apply(format!("--exposure 3 {other}"))), "{other}");
        assert!(!warns(&apply(format!("--exposure -0.1 {other}"))), "{other}");
        assert!(!warns(&apply(format!("{other} --contrast -2"))), "{other}");
    }
    assert!(warns(&apply("--border 2 --exposure 3".into())));
    assert!(warns(&apply("--exposure 3 --text hi --in 90x40+0+0".into())));
    assert!(!warns(&apply("--exposure -0.1 --text hi --color white --size 60 --in 90x70+0+0".into())));
    assert!(!warns(&apply("--exposure 3 --exposure -3 --text hi".into())));
}

#[test]
fn every_command_that_edits_warns_alike() {
    let env = TestEnv::with(scene(96, 72));
    let step = "--exposure 3 --border 20 --color black";
    let tried = env.ok(&format!("try {step}"));
    let applied = env.ok(&format!("apply photo.png {step} -o out.png"));
    let batch = env.ok(&format!("batch photo.png {step} -o out"));
    let edited = env.ok(&format!("edit {step}"));
    let message = &edited["warnings"][0]["message"];
    assert!(message.as_str().unwrap().starts_with("After --exposure, "), "{message}");
    for answer in [&tried["candidates"][0], &applied, &batch["results"][0]] {
        assert_eq!(&answer["warnings"][0]["message"], message);
    }
    let gentler = env.shell_ok(edited["warnings"][0]["fix"].as_str().unwrap());
    assert!(gentler.contains("--border 20") && !gentler.contains('⚠'), "{gentler}");
}

#[test]
fn a_recipe_that_ends_with_a_watermark_still_warns() {
    let env = TestEnv::with(scene(96, 72));
    env.shell_ok("image edit --resize 80 && image edit --exposure 3 --in 50%x100% && image edit --text hi");
    env.ok("recipe -o look.json");
    assert!(warns(&env.ok("batch photo.png --recipe look.json -o out")));
}
