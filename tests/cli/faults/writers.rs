//! One of each kind of command that writes, and what must hold however it is interrupted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::ai::has_models;
use crate::harness::{TestEnv, files_under, scene};

pub struct Writer {
    /// Commands that lead from the state of [`prepared`] to where this one starts.
    pub setup: &'static [&'static str],
    pub line: &'static str,
    pub promise: Promise,
}

impl Writer {
    pub fn command(&self) -> &'static str {
        self.line.split(' ').next().unwrap()
    }

    /// Those that can run on this machine.
    pub fn all() -> Vec<&'static Self> {
        let has_models = has_models();
        WRITERS.iter().filter(|writer| has_models || !["ocr", "models"].contains(&writer.command())).collect()
    }
}

#[derive(PartialEq)]
pub enum Promise {
    /// It happened or it did not.
    AllOrNothing,
    /// Each file is old or new, and running the same line again finishes the rest.
    FileByFile,
}

const fn whole(setup: &'static [&'static str], line: &'static str) -> Writer {
    Writer { setup, line, promise: Promise::AllOrNothing }
}

const fn by_file(setup: &'static [&'static str], line: &'static str) -> Writer {
    Writer { setup, line, promise: Promise::FileByFile }
}

const SECOND: &[&str] = &["open photos/a.jpg"];
const OWN_COPIES: &[&str] = &["batch photos -o own"];
const OVERLAY: &str = "edit --resize 90% --overlay photos/a.jpg --size 30% --gamma 1.2";
const BATCH: &str = "batch photos --flip h -o out --report out/report.jsonl";

const WRITERS: &[Writer] = &[
    whole(&[], "edit --contrast 20"),
    whole(&[], OVERLAY),
    whole(&["recipe -o look.json"], "edit --recipe look.json"),
    whole(&[], "edit --invert --in wand:5,5 --or mask:photo.png --grow 2 --then --flip v"),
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
    whole(&[], "diff photos/a.jpg photos/b.jpg"),
    whole(&[], "locate photos/a.jpg --in wand:5,5"),
    by_file(&[], "locate photos/a.jpg --in wand:5,5 --mask mask.png -o parts.png --confirm"),
    whole(&[], "ocr photos/a.jpg"),
    whole(SECOND, "try --invert -o try.jpg"),
    whole(&[], "apply photo.png --invert -o out.jpg --confirm"),
    whole(&[], "apply photos/a.jpg --set title=Field --dpi 72 -o photos/a.jpg --confirm"),
    by_file(&[], "batch photos --flip h -o out --sheet out/sheet.jpg"),
    by_file(&["batch photos/a.jpg --flip h -o out", "batch photos/b.jpg --flip v -o out"], BATCH),
    by_file(OWN_COPIES, "batch own --invert -o own --confirm"),
    by_file(OWN_COPIES, "batch own --optimize -o own --confirm"),
    whole(&[], "new 60x40 --color navy..teal -o out.jpg --confirm"),
    whole(&[], "new 60x40 --color navy --invert"),
    whole(&[], "join photos -o row/joined.png"),
    whole(&[], "join photos --flip h --session photo --confirm"),
    by_file(&["split photos/a.jpg --grid 2x1 -o tiles"], "split photos/a.jpg --grid 2x2 -o tiles --confirm"),
    by_file(&[], "split moving.gif --frames -o frames --confirm"),
    whole(&[], "animate photos -o moving.gif --confirm"),
    whole(&[], "pdf photos -o papers/album.pdf"),
    whole(
        &["pdf photos/a.jpg -o album.pdf"],
        "pdf photos --quality 100 --max-bytes 9KB -o album.pdf --confirm",
    ),
    by_file(&["new 8x8 --color red -o dot.png"], "icons dot.png -o site --confirm"),
    whole(&[], "models --fetch yunet"),
    by_file(&[], "package app"),
];

/// The other commands. `mcp` writes only through the commands that it is asked to run.
const READERS: &[&str] = &[
    "analyze",
    "analyze photos",
    "metadata photos",
    "check width=420",
    "sessions",
    "search crop",
    "read",
    "help",
    "doctor",
    "completions bash",
    "manual",
    "mcp",
];

#[test]
fn every_command_is_among_the_writers_or_is_seen_to_write_nothing() {
    let env = prepared();
    let files = || -> BTreeMap<_, _> {
        files_under(&env.path("..")).into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    };
    let before = files();
    let mut listed: BTreeSet<&str> = WRITERS.iter().map(Writer::command).collect();
    for line in READERS {
        let run = env.run(line);
        assert!(run.status == 0 || *line == "mcp", "image {line}: {}", run.stderr);
        assert!(files() == before, "image {line} writes, so it belongs among the writers");
        listed.extend(line.split(' ').next());
    }
    let help = env.ok("help");
    let commands =
        help["commands"].as_array().unwrap().iter().map(|command| command["name"].as_str().unwrap());
    assert_eq!(commands.collect::<BTreeSet<_>>(), listed);
}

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
