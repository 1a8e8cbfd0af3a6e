//! One of each kind of command that writes, and what must hold however it is interrupted.

use std::fs;

use crate::harness::{TestEnv, scene};

pub struct Writer {
    /// Commands that lead from the state of [`prepared`] to where this one starts.
    pub setup: &'static [&'static str],
    pub line: &'static str,
    pub promise: Promise,
}

#[derive(PartialEq)]
pub enum Promise {
    /// It happened or it did not.
    AllOrNothing,
    /// Each file is old or new, and running it again finishes the rest without asking for consent.
    FileByFile,
}

const fn whole(setup: &'static [&'static str], line: &'static str) -> Writer {
    Writer { setup, line, promise: Promise::AllOrNothing }
}

const fn by_file(setup: &'static [&'static str], line: &'static str) -> Writer {
    Writer { setup, line, promise: Promise::FileByFile }
}

const SECOND: &[&str] = &["open photos/a.jpg"];
const OVERLAY: &str = "edit --resize 90% --overlay photos/a.jpg --size 30% --gamma 1.2";
const BATCH: &str = "batch photos --flip h -o out --report out/report.jsonl";

pub const WRITERS: &[Writer] = &[
    whole(&[], "edit --contrast 20"),
    whole(&[], OVERLAY),
    whole(&["recipe -o look.json"], "edit --recipe look.json"),
    whole(SECOND, "edit --prompt 'make it night'"),
    whole(&[], "undo"),
    whole(&[], "redo"),
    whole(&[], "revise 1 --flip v"),
    whole(&[], "reset"),
    whole(&["clean"], "show"),
    whole(&[], "open photo.png --session second"),
    whole(&[], "open photo.png --fresh"),
    whole(&[], "open photos/a.jpg --session photo --confirm"),
    whole(&[], "generate 'a red bicycle'"),
    whole(SECOND, "use photo"),
    whole(&[], "close --confirm"),
    whole(&[], "clean"),
    by_file(SECOND, "clean --all --confirm"),
    whole(&[], "save -o out.jpg"),
    by_file(&[], "save -o web/photo.jpg --sizes 60,120,240"),
    whole(&["open moving.gif", "edit --flip v"], "save -o out.gif"),
    whole(&[], "recipe -o look.json"),
    by_file(&[OVERLAY], "recipe -o looks/look.json"),
    whole(&[], "history --html steps.html"),
    whole(&[], "view --zoom 50%x50%"),
    whole(&[], "view -o view.jpg"),
    whole(&[], "diff photos/a.jpg photos/b.jpg -o diff.jpg"),
    whole(SECOND, "try --invert -o try.jpg"),
    whole(&[], "apply photo.png --invert -o out.jpg --confirm"),
    by_file(&[], "batch photos --flip h -o out --sheet out/sheet.jpg"),
    by_file(&["batch photos/a.jpg --flip h -o out", "batch photos/b.jpg --flip v -o out"], BATCH),
    by_file(&["batch photos -o own"], "batch own --invert -o own --confirm"),
    by_file(&[], "package app"),
];

/// A picture of three strips with two steps in effect, one to redo, and an out-of-date save.
pub fn prepared() -> TestEnv {
    let env = TestEnv::with(scene(420, 320));
    fs::create_dir(env.path("photos")).unwrap();
    for (name, scale) in [("a", 32), ("b", 48), ("c", 40)] {
        env.put_jpeg(&format!("photos/{name}.jpg"), &scene(3 * scale, 2 * scale));
    }
    let mut animation = gif::Encoder::new(Vec::new(), 64, 64, &[0, 0, 0, 255, 0, 0]).unwrap();
    for bar in 0..3 {
        let pixels: Vec<u8> = (0..64 * 64).map(|at| u8::from(at / 512 == bar)).collect();
        animation.write_frame(&gif::Frame::from_indexed_pixels(64, 64, pixels, None)).unwrap();
    }
    env.write("moving.gif", animation.into_inner().unwrap());
    for line in ["edit --flip h", "save -o out.jpg", "edit --brightness 10", "edit --blur 1", "undo"] {
        env.ok(line);
    }
    env
}
