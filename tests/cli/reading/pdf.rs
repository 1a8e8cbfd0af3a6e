//! PDF pages, and the files that cannot be opened.

use std::io::Write;

use image::GenericImageView;
use pdf_writer::{Filter, Name, Pdf, Rect, Ref};

use super::{CARD, assert_quarters, open};
use crate::harness::{TestEnv, codes, installed};

const TEXT: &str = "BT /F 14 Tf 10 40 Td (Page two) Tj ET 0 0 1 RG 5 5 m 60 30 100 0 139 60 c S";

fn card_commands() -> String {
    let quarter = |([red, green, blue], (x, y)): ([u8; 3], (u32, u32))| {
        let [red, green, blue] = [red, green, blue].map(|level| f32::from(level) / 255.0);
        format!("{red} {green} {blue} rg {x} {y} 72 36 re f\n")
    };
    CARD.into_iter().zip([(0, 36), (72, 36), (0, 0), (72, 0)]).map(quarter).collect()
}

/// Pages of 2 by 1 inches. `finish` may add the picture `/I`, as object 3.
fn document(pages: &[&[u8]], filter: Option<Filter>, finish: impl Fn(&mut Pdf)) -> Vec<u8> {
    let mut pdf = Pdf::new();
    let page_id = |index: usize| Ref::new(10 + 2 * index as i32);
    pdf.catalog(Ref::new(1)).pages(Ref::new(2));
    pdf.pages(Ref::new(2)).kids((0..pages.len()).map(page_id)).count(pages.len() as i32);
    pdf.type1_font(Ref::new(4)).base_font(Name(b"Helvetica"));
    for (index, commands) in pages.iter().enumerate() {
        let mut page = pdf.page(page_id(index));
        page.parent(Ref::new(2)).media_box(Rect::new(0.0, 0.0, 144.0, 72.0)).contents(page_id(index).next());
        let mut resources = page.resources();
        resources.fonts().pair(Name(b"F"), Ref::new(4));
        resources.x_objects().pair(Name(b"I"), Ref::new(3));
        drop(resources);
        drop(page);
        let mut stream = pdf.stream(page_id(index).next(), commands);
        filter.map(|filter| stream.filter(filter));
    }
    finish(&mut pdf);
    pdf.finish()
}

fn with_pdf() -> TestEnv {
    let env = TestEnv::new();
    env.write("a.pdf", document(&[card_commands().as_bytes(), TEXT.as_bytes()], None, |_| {}));
    env
}

#[test]
fn a_page_opens_at_150_dpi_or_the_size_asked_for() {
    let env = with_pdf();
    let (answer, picture) = open(&env, "a.pdf");
    assert_eq!((answer["format"].as_str(), picture.dimensions()), (Some("pdf"), (300, 150)));
    assert_eq!(codes(&answer, "notes"), ["DRAWN", "PAGES"]);
    assert_quarters("page 1", &picture, CARD, 0);
    let (_, second) = open(&env, "a.pdf --frame 2 --render 300dpi");
    assert_eq!((second.dimensions(), second.get_pixel(599, 299).0), ((600, 300), [255; 4]));
    env.ok("apply a.pdf --page 2 --resize 600 -o resized.png");
    assert_eq!(env.get("resized.png").to_rgb8(), second.to_rgb8());
}

#[test]
fn a_page_looks_as_poppler_draws_it() {
    let env = with_pdf();
    if !installed("pdftoppm") {
        return;
    }
    env.shell_ok("pdftoppm -png -f 2 -singlefile a.pdf theirs");
    let theirs = env.get("theirs.png").to_rgb8();
    let ours = open(&env, "a.pdf --frame 2").1.to_rgb8();
    assert_eq!(ours.dimensions(), theirs.dimensions());
    let ink = |picture: &image::RgbImage| picture.iter().map(|&level| u32::from(255 - level)).sum::<u32>();
    let difference: u32 = ours.iter().zip(theirs.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!(difference < ink(&theirs) / 2, "{difference} of {}", ink(&theirs));
}

#[test]
fn a_password_damage_or_a_missing_page_is_named() {
    let env = with_pdf();
    let message = |line: &str, status| env.fails(line, status)["message"].as_str().unwrap().to_string();
    assert!(message("open a.pdf --frame 3", 2).contains("2 frames or pages"));
    env.write("cut.pdf", &env.read("a.pdf")[..40]);
    assert!(message("open cut.pdf", 1).contains("truncated"));
    env.write("junk.pdf", "%PDF-1.7\njunk\n%%EOF\n");
    assert!(message("open junk.pdf", 1).contains("damaged"));
    env.write("prefixed.pdf", [b"\xef\xbb\xbf\r\n", &env.read("a.pdf")[..]].concat());
    assert_quarters("prefixed.pdf", &open(&env, "prefixed.pdf").1, CARD, 0);
    if installed("qpdf") {
        env.shell_ok("qpdf --encrypt secret owner 256 -- a.pdf locked.pdf && qpdf --encrypt '' owner 256 -- a.pdf open.pdf");
        assert!(message("open locked.pdf", 1).contains("password"));
        assert_quarters("an owner's password alone", &open(&env, "open.pdf").1, CARD, 0);
    }
}

#[test]
fn the_limits_hold_for_the_page_and_for_what_is_in_it() {
    let env = with_pdf();
    let picture = |side: i32| {
        document(&[b"144 0 0 72 0 0 cm /I Do"], None, move |pdf| {
            let mut picture = pdf.image_xobject(Ref::new(3), b"no picture");
            picture.width(side).height(side).bits_per_component(8).filter(Filter::DctDecode);
            picture.color_space().device_rgb();
        })
    };
    env.write("broken.pdf", picture(8));
    assert_eq!(codes(&open(&env, "broken.pdf").0, "warnings"), ["NOT_DRAWN"]);
    env.write("picture.pdf", picture(90_000));
    // After a flush, the same compressed megabyte can be repeated.
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&[b' '; 1_000_000]).and_then(|()| encoder.flush()).unwrap();
    let commands = [b"\x78\x01", &encoder.get_ref().repeat(260)[..]].concat();
    env.write("commands.pdf", document(&[&commands], Some(Filter::FlateDecode), |_| {}));
    for line in ["a.pdf --render 40000", "a.pdf --max-pixels 1000", "picture.pdf", "commands.pdf"] {
        assert_eq!(env.fails(&format!("open {line}"), 1)["code"], "LIMIT_EXCEEDED", "{line}");
    }
}

#[test]
fn a_folder_is_not_searched_for_pdfs_but_one_can_be_named() {
    let env = with_pdf();
    env.put("card.png", super::card());
    env.ok("batch . --resize 30 -o all");
    assert!(env.path("all/card.png").exists() && !env.path("all/a.png").exists());
    env.ok("batch '*.pdf' --resize 30 -o named");
    assert_eq!(env.get("named/a.png").dimensions(), (30, 15));
}

#[test]
fn ocr_takes_a_page_of_a_file_but_not_of_a_session() {
    let env = with_pdf();
    assert!(env.fails("ocr a.pdf --frame 3", 2)["message"].as_str().unwrap().contains("no frame 3"));
    assert_eq!(env.fails("ocr --frame 2", 2)["code"], "USAGE");
}
