//! `search` tells a job that the program does from one that it does not.

use crate::harness::TestEnv;

#[test]
fn search_says_plainly_when_nothing_does_the_job() {
    let env = TestEnv::new();
    for query in ["stitch a panorama", "stabilise a shaky video", "face swap", "convert to a 3d mesh"] {
        let text = env.text(&format!("search '{query}'"));
        assert!(text.starts_with("✓ Nothing here does"), "{text}");
    }
    assert_eq!(env.ok("search 'face swap'")["found"], false);
    for query in ["my photo is too dark", "watermrak", "make the file smaller", "remove the background"] {
        assert_eq!(env.ok(&format!("search '{query}'"))["found"], true, "{query}");
    }
}
