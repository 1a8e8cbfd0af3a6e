//! The Rust interface, beside the command.

use image_app::{Code, NoticeCode, Picture, SaveOptions, Session, Steps, Workspace};

use crate::harness::{TestEnv, logo};

/// The pixels, with none for a clear one, whose hidden colour a saved file does not keep.
fn visible(picture: &image::DynamicImage) -> Vec<Option<[u16; 4]>> {
    picture.to_rgba16().pixels().map(|pixel| (pixel[3] > 0).then_some(pixel.0)).collect()
}

fn steps(text: &str) -> Steps {
    text.parse().unwrap()
}

#[test]
fn a_picture_gets_the_same_pixels_as_from_the_command() {
    let env = TestEnv::new();
    let workspace = Workspace::confined(env.path("")).unwrap();
    let deep = image::DynamicImage::from(logo(40)).to_rgba16().into();
    let edit = "--rotate 17 --then --blur 2 --in 50%x50%+0+0";
    let edited = Picture::from_image(&workspace, &deep).unwrap().apply(&steps(edit)).to_image().unwrap();
    assert_eq!(edited.color(), image::ColorType::Rgba16);
    assert!(visible(&edited) == visible(&env.apply(deep, edit)));
}

#[test]
fn the_command_goes_on_with_a_session_that_a_program_began() {
    let env = TestEnv::with_fixtures();
    let workspace = Workspace::confined(env.path("")).unwrap();
    let mut session = Session::open(&workspace, "logo.png").unwrap();
    session.edit(&steps("--flip h")).unwrap();
    session.edit(&steps("--invert")).unwrap();
    assert_eq!((session.undo(5).unwrap(), session.redo(5).unwrap()), (2, 2));
    let pixels = session.to_image().unwrap();
    drop(session);

    assert_eq!(env.ok("--root . --session logo save -o out.png")["step"], 2);
    assert!(visible(&env.get("out.png")) == visible(&pixels));
}

#[test]
fn consent_the_root_and_the_limits_hold_and_warnings_are_gathered() {
    let env = TestEnv::with_fixtures();
    let workspace = Workspace::confined(env.path("")).unwrap();
    let save = |workspace: &Workspace, edit: &str, name: &str| {
        Picture::open(workspace, "photos/a.jpg")?.apply(&steps(edit)).save(name, &SaveOptions::default())
    };
    let code = |result: image_app::Result<_>| result.unwrap_err().code();
    assert_eq!(code(save(&workspace, "", "logo.png")), Code::ConfirmationRequired);
    assert_eq!(code(save(&workspace, "", "../out.png")), Code::OutsideRoot);

    let workspace = workspace.confirm(true).max_pixels(100_000);
    assert_eq!(code(save(&workspace, "--resize 1000", "logo.png")), Code::LimitExceeded);
    workspace.take_notices();
    save(&workspace, "--exposure 3", "logo.png").unwrap();
    assert!(workspace.take_notices().iter().any(|notice| notice.code() == NoticeCode::ClippedHighlights));
    assert!(workspace.take_notices().is_empty());
}
