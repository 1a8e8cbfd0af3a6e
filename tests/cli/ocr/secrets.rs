//! `--redact --in sensitive`.

use std::fs;

use super::{draw, ink, text};
use crate::ai::has_models;
use crate::harness::{TestEnv, files_under};

/// What is to be hidden stands between « and ».
const LINES: [&str; 5] = [
    "Write to «jane.doe @example.com» today",
    "Card «4111 1111 1111 1112» expires soon",
    "Host «192.168.14.20» or «+44 20 7946 0958» now",
    "The key is «q7Zr2LmX9vTb4KdW8sYh»",
    "«3NcP6fGj1» until May",
];
const TRACES: [&str; 7] = ["jane", "example.com", "4111 1", "168.14", "7946 0", "q7Zr", "3NcP"];

/// The page with only its secrets, only its other words, or both.
fn page(env: &TestEnv, name: &str, [others, secrets]: [u8; 2]) {
    let line = |(row, line): (u32, &str)| {
        let parts = line.split(['«', '»']).zip([others, secrets].into_iter().cycle());
        let spans = parts.map(|(part, opacity)| format!(r#"<tspan fill-opacity="{opacity}">{part}</tspan>"#));
        text(10, 22 * row, &spans.collect::<String>())
    };
    draw(env, name, [380, 124], &(1..).zip(LINES).map(line).collect::<String>());
}

#[test]
fn secrets_are_covered_whole_and_never_repeated() {
    if !has_models() {
        return;
    }
    let env = TestEnv::new();
    page(&env, "photo.png", [1, 1]);
    page(&env, "others.png", [1, 0]);
    page(&env, "secrets.png", [0, 1]);
    env.ok("open photo.png");
    let answer = env.text("edit --redact --color red --in sensitive");
    for words in
        ["1 email, 1 phone, 1 card, 1 ip, 1 key", "can be missed", "preview", "original", "image close"]
    {
        assert!(answer.contains(words), "{words} is not in:\n{answer}");
    }
    assert!(!answer.contains("safe"));

    let result = env.current().to_rgb8();
    let is_covered = |&(x, y): &(u32, u32)| result[(x, y)].0 == [255, 0, 0];
    assert!(ink(&env.get("secrets.png").to_rgb8()).iter().all(is_covered));
    assert!(!ink(&env.get("others.png").to_rgb8()).iter().any(is_covered));

    fs::create_dir(env.path("out")).unwrap();
    let commands = [
        "show --json",
        "history --json",
        "recipe -o out/recipe.json",
        "save -o out/photo.png --metadata keep",
        "batch photo.png --recipe out/recipe.json -o out/batch --report out/report.jsonl --json",
    ];
    let answers = commands.map(|command| env.text(command).into_bytes());
    let files = files_under(&env.home()).into_iter().chain(files_under(&env.path("out")));
    for bytes in files.map(|path| fs::read(path).unwrap()).chain(answers).chain([answer.into_bytes()]) {
        let found = TRACES.iter().find(|trace| memchr::memmem::find(&bytes, trace.as_bytes()).is_some());
        assert_eq!(found, None, "{}", String::from_utf8_lossy(&bytes));
    }

    let only_cards = env.text("apply photo.png --redact sensitive:card -o cards.png");
    assert!(only_cards.contains("Found 1 card."), "{only_cards}");
    let error = env.fails("apply photo.png --redact --in sensitive:iban -o none.png", 1);
    assert!(error["message"].to_string().contains("can be missed"), "{error:#}");
}
