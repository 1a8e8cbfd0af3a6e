//! `--raw`: what it runs, what it refuses, and how ImageMagick is found and confined.

use image::{DynamicImage, GenericImageView, ImageBuffer, Rgb, RgbImage, Rgba, RgbaImage};

use crate::harness::{TestEnv, codes, distance, installed, scene};

fn raw(options: &str) -> String {
    format!("--raw {}", shlex::try_quote(options).unwrap())
}

/// An environment with a photo open, if ImageMagick is installed.
fn env() -> Option<TestEnv> {
    installed("convert").then(|| TestEnv::with(scene(64, 48)))
}

#[test]
fn gives_imagemagicks_own_pixels() {
    let Some(env) = env() else { return };
    for options in [
        "-colorspace LAB -channel 0 -level 5%,95% +channel -colorspace sRGB",
        "-auto-level -unsharp 0x1",
        "-colorspace Gray +level-colors '#102030','#f0e0d0'",
        "-channel G -fx 'u^2'",
        "-threshold 50%",
        "-resize 600@ -rotate 10 +repage",
        "'(' +clone -blur 0x2 ')' -compose screen -composite",
        "-fill 'rgb(0, 9, 200)' -draw 'stroke red circle 20,20 20,28'",
        "-morphology Convolve '3x3: 0,1,0 1,-3,1 0,1,0'",
    ] {
        env.shell_ok(&format!(
            "$(command -v magick || echo convert) photo.png {options} -depth 8 png24:own.png"
        ));
        assert!(distance(&env.apply(scene(64, 48), &raw(options)), &env.get("own.png")) <= 1, "{options}");
    }
}

#[test]
fn either_versions_spelling_and_a_shells_habits_mean_the_same() {
    let Some(env) = env() else { return };
    for pair in [
        ["-radial-blur 9", "-rotational-blur 9"],
        [
            "-fuzz 9% -fill none -draw 'matte 0,0 floodfill'",
            "-fuzz 9% -fill none -draw 'alpha 0,0 floodfill'",
        ],
        ["-gamma 0.5,1,2", "-channel R -gamma 0.5 -channel B -gamma 2"],
        ["-fill #ff0000 -colorize 30", "-fill red -colorize 30"],
        [r"\( +clone -flop '\)' -average", "( +clone -flop ) -evaluate-sequence mean"],
        ["+noise Gaussian", "+noise Gaussian"],
    ] {
        let [a, b] = pair.map(|options| env.apply(scene(64, 48), &raw(options)));
        assert!(distance(&a, &b) == 0 && distance(&a, &scene(64, 48).into()) > 9, "{pair:?}");
    }
}

#[test]
fn tone_operators_leave_transparency_alone() {
    let Some(env) = env() else { return };
    let before = RgbaImage::from_fn(32, 16, |x, y| Rgba([60 + 4 * x as u8, 90, 140, 40 + 10 * y as u8]));
    let alphas = |picture: DynamicImage| picture.pixels().map(|(.., pixel)| pixel[3]).collect::<Vec<_>>();
    let mixed = ["-negate", "-level 10%,90%", "-auto-level", "-threshold 40%", "-fx 1-u"]
        .map(|tone| format!("{tone} -flop"));
    for options in
        mixed.iter().map(String::as_str).chain(["-equalize", "-posterize 3", "-sigmoidal-contrast 5"])
    {
        assert_eq!(
            alphas(env.apply(before.clone(), &raw(options))),
            alphas(before.clone().into()),
            "{options}"
        );
    }
    assert_eq!(env.apply(before, &raw("-channel A -negate")).get_pixel(0, 0)[3], 215);
}

#[test]
fn sixteen_bits_stay() {
    let Some(env) = env() else { return };
    let before = ImageBuffer::from_fn(9, 4, |x, y| Rgb([1000 + x as u16, 40_001, 513 + y as u16]));
    let after = env.apply(before.clone(), &raw("-negate")).to_rgb16();
    assert!(after.iter().zip(before.iter()).all(|(after, before)| *after == u16::MAX - before));
}

#[test]
fn mixes_with_other_operations_regions_and_text() {
    let Some(env) = env() else { return };
    let answer = env.ok("edit --brightness -100 --raw -negate --in 50%x100%+0+0");
    assert!(codes(&answer, "notes").contains(&"IMAGEMAGICK_VERSION"));
    let after = env.current().to_rgb8();
    assert_eq!((after[(0, 0)], after[(63, 0)]), (Rgb([255; 3]), scene(64, 48)[(63, 0)]));
    env.fails("edit --raw '-resize 50%' --in 9x9+0+0", 2);
    let stamp = raw("-gravity center -pointsize 20 -fill red -annotate +0+0 a@b");
    assert!(env.apply(RgbImage::new(64, 48), &stamp).pixels().any(|(.., pixel)| pixel[0] > 200));
}

#[test]
fn saving_settings_are_pointed_to_save() {
    let Some(env) = env() else { return };
    let answer = env.ok("edit --raw '-resize 32x -strip -quality 85 -define jpeg:extent=200kb'");
    assert_eq!(answer["stats"]["width"], 32);
    let fix = answer["warnings"][0]["fix"].as_str().unwrap();
    assert_eq!(fix, "image save -o edited.jpg --max-bytes 200KB --metadata strip --quality 85");
    env.shell_ok(fix);
}

#[test]
fn complaints_and_limits_are_passed_on_and_change_nothing() {
    let Some(env) = env() else { return };
    for (options, status, words) in [
        ("-colorspace Nowhere", 2, "Nowhere"),
        ("-crop 32x48", 2, "more than one picture"),
        ("-scale 2000000x2000000!", 1, "ImageMagick"),
    ] {
        let error = env.fails(&format!("edit {}", raw(options)), status);
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
    assert_eq!(env.fails("edit --raw '-scale 2000x2000' --max-pixels 1MP", 1)["code"], "LIMIT_EXCEEDED");
    assert_eq!(env.ok("show")["step"], 0);
}

#[test]
fn whatever_could_name_a_file_is_refused_by_name_before_anything_runs() {
    let mut env = TestEnv::with(scene(8, 8));
    env.set("PATH", env.path("").display());
    for (options, named) in [
        ("-write copy.png", "-write"),
        ("+WRITE copy.png", "+write"),
        ("-blur -write copy.png", "-write"),
        ("-annotate 0 -bench", "-bench"),
        ("photo.png -composite", "photo.png"),
        ("( xc:red ) -composite", "xc:red"),
        ("-negate -", "\"-\""),
        ("-annotate 0 @notes.txt", "@notes.txt"),
        ("-annotate 0 %c@notes.txt", "@notes.txt"),
        ("-fx @notes.txt", "@notes.txt"),
        ("-blur %[fx:@notes.txt]", "@notes.txt"),
        ("-morphology Convolve 'Unity;@notes.txt'", "@notes.txt"),
        ("-annotate 0 %[directory]", "%[directory]"),
        ("-fill photo.png", "photo.png"),
        ("-stroke pattern:bricks", "pattern:bricks"),
        ("-font ./face.ttf", "face.ttf"),
        ("-tile photo.png", "-tile"),
        ("-profile p.icc", "-profile"),
        ("-define registry:temporary-path=.", "registry:"),
        ("-set profile p.icc", "profile"),
        ("-limit memory 99GB", "-limit"),
        ("-draw 'image over 0,0 0,0 photo.png'", "image"),
        (r#"-draw "'image' over 0,0 0,0 'photo.png'""#, "image"),
        ("-draw 'fill url(photo.png) point 0,0'", "url("),
        (r#"-draw "text 0,0 '@notes.txt'""#, "@notes.txt"),
    ] {
        let error = env.fails(&format!("edit {}", raw(options)), 2);
        assert!(error["message"].as_str().unwrap().contains(named), "{options}: {error}");
    }
    let error = env.fails("edit --raw -negate", 1);
    assert!(error["hint"].as_str().unwrap().contains("apt install imagemagick"), "{error}");
}

#[test]
fn a_whole_command_or_missing_quotes_get_the_right_form() {
    let env = TestEnv::with(scene(8, 8));
    for typed in ["edit --raw 'magick in.png -blur 0x2 out.png'", "edit --raw -blur 0x2"] {
        let error = env.fails(typed, 2);
        assert!(
            error["hint"]
                .as_str()
                .unwrap()
                .ends_with(&crate::harness::requoted("image edit --raw '-blur 0x2'")),
            "{error}"
        );
    }
}

#[cfg(unix)]
mod stand_ins {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// Puts in `folder` a `convert` that says `version`, runs `script` and gives the picture back.
    fn install(env: &TestEnv, folder: &str, version: &str, script: &str) -> String {
        let (folder, path) = (env.path(folder), env.path(folder).join("convert"));
        fs::create_dir_all(&folder).unwrap();
        let text = format!(
            "#!/bin/sh\nPATH=/usr/bin:/bin\n[ \"$1\" = -version ] && exec echo '{version}'\n{script}\nexec cat\n"
        );
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        folder.display().to_string()
    }

    #[test]
    fn another_convert_is_passed_over_and_the_real_one_is_confined() {
        let mut env = TestEnv::with(scene(8, 8));
        let record = format!(
            "(env; echo files: $(ls -A) end; cat \"$MAGICK_CONFIGURE_PATH/policy.xml\") > '{}'",
            env.path("seen").display()
        );
        let other = install(&env, "other", "convert 1.0, for units", "exit 1");
        let real = install(&env, "real", "Version: ImageMagick 6.9.1-2 Q16", &record);
        env.set("PATH", format!("{other}:{real}"));
        env.set("OPENAI_API_KEY", "not-a-key");
        assert!(env.text("edit --raw -negate").contains("ImageMagick 6.9.1-2"));
        let seen = String::from_utf8(env.read("seen")).unwrap();
        assert!(!seen.contains("not-a-key") && seen.contains("files: end"), "{seen}");
        assert!(
            seen.contains(r#"domain="coder" rights="none""#) && seen.contains("MAGICK_MEMORY_LIMIT"),
            "{seen}"
        );
    }

    #[test]
    fn a_replay_under_another_version_warns() {
        let mut env = TestEnv::with(scene(8, 8));
        env.set("PATH", install(&env, "bin", "Version: ImageMagick 6.9.1-2", ""));
        env.ok("edit --brightness 10");
        env.ok("edit --raw -negate");
        install(&env, "bin", "Version: ImageMagick 7.1.0-0", "");
        assert!(codes(&env.ok("revise 1 --brightness 5"), "warnings").contains(&"IMAGEMAGICK_CHANGED"));
    }
}
