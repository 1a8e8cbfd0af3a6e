//! Where a file goes, and when replacing one needs consent.

use crate::harness::{Studio, codes, distance, scene};

const PNG: &[u8] = b"\x89PNG";

#[test]
fn names_are_taken_literally_and_the_ending_sets_the_format() {
    let studio = Studio::new();
    studio.put_jpeg("photo.jpg", &scene(64, 32));
    studio.ok("open photo.jpg");
    for name in ["50%off [0].png", "-dash.png", "été 写真.PNG"] {
        let answer = studio.ok(&format!("save '--output={name}'"));
        assert!(answer["path"].as_str().unwrap().ends_with(name) && studio.read(name).starts_with(PNG));
        assert_eq!(answer["stats"]["width"], 64);
    }
    assert_eq!(studio.path("").read_dir().unwrap().count(), 4);
    assert_eq!(codes(&studio.ok("save -o bare --quality 70"), "notes"), ["FORMAT_ASSUMED"]);
    assert!(studio.read("bare").starts_with(b"\xff\xd8"));
    studio.ok("save -o picture.bin --format png");
    assert!(studio.read("picture.bin").starts_with(PNG));
    for line in ["out.xyz", "out.heic", "out.png --format jpeg", "out --format svg"] {
        studio.fails(&format!("save -o {line}"), 2);
    }
}

#[test]
fn standard_output_carries_the_file_and_nothing_else() {
    let studio = Studio::with(scene(40, 30));
    for command in ["save", "apply photo.png"] {
        let run = studio.shell(&format!("image {command} -o - --format png > piped.png"));
        assert!(run.stderr.contains("Saved to standard output"), "{}", run.stderr);
        assert!(studio.read("piped.png").ends_with(b"IEND\xae\x42\x60\x82"));
        assert_eq!(distance(&studio.get("piped.png"), &studio.current()), 0);
        studio.fails(&format!("{command} -o -"), 2);
        studio.fails(&format!("{command} -o - --format png --sizes 8,16"), 2);
    }
}

#[test]
fn a_folder_gets_a_named_file_and_is_created_if_need_be() {
    let studio = Studio::with(scene(40, 30));
    assert_eq!(codes(&studio.ok("save -o new/deeper/"), "notes"), ["FOLDER_CREATED"]);
    studio.ok("apply photo.png -o new --format webp");
    assert!(studio.path("new/deeper/photo-edited.png").is_file() && studio.path("new/photo.webp").is_file());
}

#[test]
fn only_a_file_that_the_session_wrote_is_replaced_without_consent() {
    let studio = Studio::with(scene(40, 30));
    let original = studio.read("photo.png");
    studio.shell_ok("image save -o out.png && image edit --flip h && image save -o out.png");
    assert!(studio.fails("save -o photo.png", 3)["message"].as_str().unwrap().contains("original"));
    assert_eq!(studio.read("photo.png"), original);
    studio.write("out.png", "changed since");
    studio.fails("save -o out.png", 3);
    studio.write("web-20.png", "someone else's");
    studio.fails("save -o web.png --sizes 10,20", 3);
    assert!(!studio.path("web-10.png").exists());
    studio.ok("save -o photo.png --confirm");
    assert_eq!(distance(&studio.get("photo.png"), &studio.current()), 0);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_never_replaced_by_a_file() {
    let studio = Studio::with(scene(8, 8));
    studio.shell_ok("mkfifo pipe.png");
    studio.fails("save -o pipe.png --confirm", 2);
    studio.shell_ok("test -p pipe.png");
}
