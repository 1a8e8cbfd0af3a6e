//! `history --html`, in a real browser.

use super::blocks;
use crate::harness::{TestEnv, codes, installed};

/// Moves the first slider, and leaves what the browser then shows in the page's title.
const PROBE: &str = r#"<script>addEventListener("load", () => {
  const slider = document.querySelector("input"), pictures = [...document.images];
  slider.value = 20;
  slider.dispatchEvent(new Event("input"));
  document.title = ["probe", pictures.length, pictures.every(picture => picture.naturalWidth > 0),
    getComputedStyle(document.querySelector(".before")).clipPath.includes("80%"),
    document.querySelector("b") === null, document.querySelector("code:not(:empty)").textContent.includes("<b>&")].join();
})</script>"#;

#[test]
fn the_page_stands_alone_slides_and_keeps_text_as_text() {
    let env = TestEnv::with(blocks());
    env.ok("edit --text '</code><b>&amp;\"'");
    env.ok("edit --crop 1:1");
    assert_eq!(codes(&env.ok("history --html page.html"), "warnings"), ["SHOWS_ORIGINAL"]);
    env.fails("history --html page.html", 3);
    let page = String::from_utf8(env.read("page.html")).unwrap();
    assert_eq!(page.matches("src=").count(), page.matches("src=\"data:").count());
    if !installed("chromium") {
        return;
    }
    env.write("probe.html", page + PROBE);
    let shown = env.shell_ok(
        "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --user-data-dir=\"$PWD/profile\" \
         $([ \"$(id -u)\" = 0 ] && echo --no-sandbox) --dump-dom \"file://$PWD/probe.html\"",
    );
    let title = shown.split("<title>").nth(1).and_then(|rest| rest.split('<').next());
    assert_eq!(title, Some("probe,7,true,true,true,true"));
}
