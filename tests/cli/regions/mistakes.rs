//! Bad regions change nothing, and say what to do.

use super::art::diagram;
use crate::harness::TestEnv;

#[test]
fn a_bad_region_is_named_and_changes_nothing() {
    let env = TestEnv::with(diagram());
    for (options, said) in [
        ("--in wand:60,5", "outside the 60x40 picture"),
        ("--in object:5,40", "outside the 60x40 picture"),
        ("--in object:9x9+70+0", "outside the 60x40 picture"),
        ("--in object:cat", "a point X,Y or a loose box"),
        ("--in wand:5", "X,Y"),
        ("--in wand:5,5,101", "between 0 and 100"),
        ("--in 'polygon:1,1 9,9'", "3 or more points, not 2"),
        ("--in 'polygon:1,1 9,9 x'", "\"x\""),
        ("--in 'polygon:1,1 9,9 1e300,4'", "X,Y"),
        ("--in 'polygon:70,1 90,9 80,30'", "outside the 60x40 picture"),
        ("--in 'polygon:1,1 5,5 9,9'", "selects nothing"),
        ("--in 'brush:0 1,1'", "takes a width"),
        ("--in 'brush:5,5 9,9'", "takes a width"),
        ("--in brush:5", "1 or more points"),
        ("--in shapes --pick 9", "has 4 parts"),
        ("--in shapes --skip 5", "has 4 parts"),
        ("--in shapes --pick 0", "from 1"),
        ("--in shapes --skip 1,2,3,4", "selects nothing"),
        ("--in 9x9+0+0 --and 9x9+20+20", "selects nothing"),
        ("--in ellipse:30x30 --minus ellipse:30x30", "selects nothing"),
        ("--in 9x9 --shrink 5", "selects nothing"),
        ("--in inside:9x9", "selects nothing"),
        ("--in 9x9 --grow -1", "0 to 1000 pixels"),
        ("--in 9x9 --grow", "needs a value"),
        ("--in 9x9 --and nonsense:1", "is not a region"),
        ("--in 9x9 --hard=yes", "takes no value"),
        ("--grow 2 --in 9x9", "no --in before it"),
    ] {
        let error = env.fails(&format!("edit --invert {options}"), 2);
        assert!(error["message"].as_str().unwrap().contains(said), "{options}: {error:#}");
    }
    assert_eq!(env.ok("show")["step"], 0);
}

#[test]
fn points_and_terms_are_limited() {
    let env = TestEnv::with(diagram());
    let polygon = |points: usize| format!("'polygon:0,0 9,0 {}'", "9,9 ".repeat(points - 2));
    let terms = |count: usize| format!("9x9 {}", "--or 5x5 ".repeat(count - 1));
    for (most, over) in [(polygon(1000), polygon(1001)), (terms(100), terms(101))] {
        env.ok(&format!("edit --invert --in {most}"));
        assert_eq!(env.fails(&format!("edit --invert --in {over}"), 1)["code"], "LIMIT_EXCEEDED");
    }
    assert_eq!(
        env.fails(&format!("edit --invert --in {}9x9", "inside:".repeat(5000)), 1)["code"],
        "LIMIT_EXCEEDED"
    );
}

#[test]
fn a_second_in_names_the_flags_that_combine_regions() {
    let env = TestEnv::with(diagram());
    let error = env.fails("edit --invert --in 9x9+0+0 --in 9x9+5+5", 2);
    for offered in ["--minus", "--in 9x9+0+0 --or 9x9+5+5", "--in 9x9+0+0 --and 9x9+5+5"] {
        assert!(error["hint"].as_str().unwrap().contains(offered), "{error:#}");
    }
}
