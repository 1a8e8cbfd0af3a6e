//! `icons`.

use image::GenericImageView;
use serde_json::Value;

use crate::harness::{TestEnv, codes, logo};

#[cfg(feature = "svg")]
#[test]
fn a_small_svg_gives_crisp_icons_that_suit_each_platform() {
    let env = TestEnv::new();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="M1 1h14v14H1z" fill="teal"/></svg>"#;
    env.write("logo.svg", svg);
    let answer = env.ok(r#"icons logo.svg --name '"><b>Tom & Jo' -o site"#);
    assert_eq!(codes(&answer, "warnings"), [""; 0]);
    assert!(
        answer["tags"].as_array().unwrap().iter().all(|tag| tag
            .as_str()
            .unwrap()
            .matches(['<', '>'])
            .count()
            == 2)
    );

    let alphas = |name: &str| env.get(name).into_rgba8().pixels().map(|pixel| pixel[3]).collect::<Vec<_>>();
    env.shell_ok("identify site/favicon.ico | grep -c 'PNG\\|ICO' | grep 3 && convert 'site/favicon.ico[2]' PNG32:16.png");
    for name in ["16.png", "site/icon-192.png", "site/icon-512.png"] {
        assert!(alphas(name).iter().all(|alpha| [0, 255].contains(alpha)), "{name}");
    }
    let touch = env.get("site/apple-touch-icon.png");
    assert!(touch.dimensions() == (180, 180) && !touch.color().has_alpha());
    let maskable = env.get("site/icon-maskable-512.png");
    let content = maskable.pixels().filter(|(.., pixel)| pixel.0 != [255; 4]);
    let radius = content.map(|(x, y, _)| (x as f32 - 255.5).hypot(y as f32 - 255.5)).fold(0.0, f32::max);
    assert!((0.37..=0.4).contains(&(radius / 512.0)), "{radius}");

    let manifest: Value = serde_json::from_slice(&env.read("site/manifest.webmanifest")).unwrap();
    assert_eq!(manifest["name"], r#""><b>Tom & Jo"#);
    for icon in manifest["icons"].as_array().unwrap() {
        let (width, height) = env.get(&format!("site/{}", icon["src"].as_str().unwrap())).dimensions();
        assert_eq!(icon["sizes"], format!("{width}x{height}"));
    }
    let family = icns::IconFamily::read(&env.read("site/icon.icns")[..]).unwrap();
    assert!(family.has_icon_with_type(icns::IconType::RGBA32_512x512_2x));
    assert_eq!(
        family.get_icon_with_type(icns::IconType::RGB24_16x16).unwrap().data()[17 * 4..][..4],
        [0, 128, 128, 255]
    );
}

#[test]
fn a_white_logo_gets_a_dark_ground_and_a_small_one_a_warning() {
    let env = TestEnv::new();
    env.apply(logo(48), "--grayscale --threshold 1%");
    assert_eq!(codes(&env.ok("icons out.png -o site"), "warnings"), ["ENLARGED"]);
    let touch = env.get("site/apple-touch-icon.png");
    assert_eq!([touch.get_pixel(0, 0)[0], touch.get_pixel(90, 90)[0]], [0, 255]);
}
