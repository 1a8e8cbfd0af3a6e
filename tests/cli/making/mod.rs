//! Making pictures and documents out of others, and the writers and fonts behind that.

mod animations;
mod collages;
mod culling;
mod gif;
mod icons;
mod lettering;
mod pdfs;
mod pieces;

use crate::harness::{TestEnv, files_under, scene};

/// Each command that reads several files, with an output to give it.
const MANY: [&str; 3] = ["join -o out.png", "animate -o out.gif", "pdf -o out.pdf"];

#[test]
fn an_unreadable_input_is_named_and_nothing_is_written() {
    let env = TestEnv::new();
    env.put("a.png", scene(40, 30));
    env.write("text.png", "no picture");
    env.write("cut.png", &env.read("a.png")[..200]);
    for command in MANY {
        for bad in ["text.png", "cut.png", "missing.png"] {
            let error = env.fails(&format!("{command} a.png {bad}"), 1);
            assert!(error["message"].as_str().unwrap().contains(bad), "{command}: {error}");
        }
    }
    for command in ["split cut.png --grid 2x2 -o out", "icons cut.png -o out"] {
        assert!(env.fails(command, 1)["message"].as_str().unwrap().contains("cut.png"));
    }
    assert_eq!(files_under(&env.path("")).len(), 3);
}

#[test]
fn nothing_is_replaced_without_consent_or_written_outside_the_root() {
    let env = TestEnv::new();
    env.put("a.png", scene(40, 30));
    let lines = [
        "new 8x8 -o @new.png",
        "join a.png a.png -o @out.png",
        "animate a.png a.png -o @out.gif",
        "pdf a.png -o @out.pdf",
        "split a.png --grid 2x1 -o @tiles",
        "icons a.png -o @site",
    ];
    for line in lines {
        let inside = format!("--root . {}", line.replace('@', ""));
        env.ok(&inside);
        env.fails(&inside, 3);
        assert_eq!(env.fails(&format!("--root . {}", line.replace('@', "../")), 2)["code"], "OUTSIDE_ROOT");
        assert_eq!(
            env.fails(&format!("--root . {}", line.replace('@', ".image/")), 2)["code"],
            "OUTSIDE_ROOT"
        );
    }
    env.ok("pdf a.png -o out.pdf --confirm");
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let env = TestEnv::new();
    env.put("a.png", scene(200, 100));
    for line in [
        "new 100000x100000",
        "join a.png a.png --cell 90000x90000 -o out.png",
        "join a.png a.png --gap 1000000 -o out.png",
        "split a.png --cell 1x1 -o out",
        "animate a.png a.png a.png a.png a.png --max-pixels 20000 -o out.gif",
    ] {
        assert_eq!(env.fails(line, 1)["code"], "LIMIT_EXCEEDED", "{line}");
    }
    for line in [
        "new 0x5",
        "new",
        "join a.png --cell big",
        "join a.png --label a --label b",
        "split a.png -o out",
        "split a.png --grid 300x1 -o out",
        "animate a.png -o out.jpg",
        "animate a.png --delay 5,6 -o out.gif",
        "pdf a.png --page a9 -o out.pdf",
        "pdf a.png -o out.png",
    ] {
        env.fails(line, 2);
    }
}
