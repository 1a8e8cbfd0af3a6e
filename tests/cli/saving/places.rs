//! Where a file goes, and when replacing one needs consent.

use crate::harness::{TestEnv, codes, distance, scene};

const PNG: &[u8] = b"\x89PNG";

#[test]
fn names_are_taken_literally_and_the_ending_sets_the_format() {
    let env = TestEnv::new();
    env.put_jpeg("photo.jpg", &scene(64, 32));
    env.ok("open photo.jpg");
    for name in ["50%off [0].png", "-dash.png", "été 写真.PNG"] {
        let answer = env.ok(&format!("save '--output={name}'"));
        assert!(answer["path"].as_str().unwrap().ends_with(name) && env.read(name).starts_with(PNG));
        assert_eq!(answer["stats"]["width"], 64);
    }
    assert_eq!(env.path("").read_dir().unwrap().count(), 4);
    assert_eq!(codes(&env.ok("save -o bare --quality 70"), "notes"), ["FORMAT_ASSUMED"]);
    assert!(env.read("bare").starts_with(b"\xff\xd8"));
    env.ok("save -o picture.bin --format png");
    assert!(env.read("picture.bin").starts_with(PNG));
    for line in ["out.xyz", "out.heic", "out.png --format jpeg", "out --format svg"] {
        env.fails(&format!("save -o {line}"), 2);
    }
}

#[test]
fn standard_output_carries_the_file_and_nothing_else() {
    let env = TestEnv::with(scene(40, 30));
    for command in ["save", "apply photo.png"] {
        let run = env.shell(&format!("image {command} -o - --format png > piped.png"));
        assert!(run.stderr.contains("Saved to standard output"), "{}", run.stderr);
        assert!(env.read("piped.png").ends_with(b"IEND\xae\x42\x60\x82"));
        assert_eq!(distance(&env.get("piped.png"), &env.current()), 0);
        env.fails(&format!("{command} -o -"), 2);
        env.fails(&format!("{command} -o - --format png --sizes 8,16"), 2);
    }
}

#[test]
fn a_folder_gets_a_named_file_and_is_created_if_need_be() {
    let env = TestEnv::with(scene(40, 30));
    assert_eq!(codes(&env.ok("save -o new/deeper/"), "notes"), ["FOLDER_CREATED"]);
    env.ok("apply photo.png -o new --format webp");
    assert!(env.path("new/deeper/photo-edited.png").is_file() && env.path("new/photo.webp").is_file());
}

#[test]
fn only_a_file_that_the_session_wrote_is_replaced_without_consent() {
    let env = TestEnv::with(scene(40, 30));
    let original = env.read("photo.png");
    env.shell_ok("image save -o out.png && image edit --flip h && image save -o out.png");
    assert!(env.fails("save -o photo.png", 3)["message"].as_str().unwrap().contains("original"));
    assert_eq!(env.read("photo.png"), original);
    env.write("out.png", "changed since");
    env.fails("save -o out.png", 3);
    env.write("web-20.png", "someone else's");
    env.fails("save -o web.png --sizes 10,20", 3);
    assert!(!env.path("web-10.png").exists());
    env.ok("save -o photo.png --confirm");
    assert_eq!(distance(&env.get("photo.png"), &env.current()), 0);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_never_replaced_by_a_file() {
    let env = TestEnv::with(scene(8, 8));
    env.shell_ok("mkfifo pipe.png");
    env.fails("save -o pipe.png --confirm", 2);
    env.shell_ok("test -p pipe.png");
}
