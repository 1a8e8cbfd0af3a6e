//! Small PDF, SVG and XMP documents that would unpack or expand without bound.

use std::io::Write;

use super::all_refused;
use crate::harness::{TestEnv, codes, scene};

/// Deflated spaces, without zlib's header. After a flush, the same compressed megabyte can be repeated.
fn deflated(megabytes: usize) -> Vec<u8> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(&[b' '; 1_000_000]).and_then(|()| encoder.flush()).unwrap();
    encoder.get_ref().repeat(megabytes)
}

/// A page with more `entries`, which draws `commands`. Object 5 is a stream with `kind` among its entries.
fn pdf(entries: &str, commands: &[u8], kind: &str, data: &[u8]) -> Vec<u8> {
    let stream = |kind: &str, data: &[u8]| {
        [format!("<<{kind}/Length {}>>stream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
    };
    let objects = [
        b"<</Type/Catalog/Pages 2 0 R>>".into(),
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>".into(),
        format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 72 72]/Contents 4 0 R{entries}>>").into_bytes(),
        stream("", commands),
        stream(kind, data),
    ];
    let mut file = b"%PDF-1.7\n".to_vec();
    for (number, object) in (1..).zip(objects) {
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    file.extend(b"trailer\n<</Root 1 0 R>>\n%%EOF\n");
    file
}

#[test]
fn whatever_a_pdf_page_draws_with_is_held_to_the_limit() {
    if !cfg!(feature = "pdf") {
        return;
    }
    let env = TestEnv::new();
    let bomb = [b"\x78\x9c", &deflated(2000)[..]].concat();
    let picture = "/Subtype/Image/Width 8/Height 8/BitsPerComponent 8/ColorSpace/DeviceGray";
    let tile = "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 9 9]/XStep 9/YStep 9";
    let font = "/Resources<</Font<</F<</Subtype/TrueType/FontDescriptor<</FontFile2 5 0 R>>>>>>>>";
    let glyphs = "/Resources<</Font<</F<</Subtype/Type3/CharProcs<</a 5 0 R>>>>>>>>";
    let x_object = "/Resources<</XObject<</X 5 0 R>>>>";
    let uses = [
        (font, "BT /F 9 Tf (a) Tj ET", ""),
        (glyphs, "BT /F 9 Tf (a) Tj ET", ""),
        (x_object, "/X Do", picture),
        ("/Resources<</ColorSpace<</C[/ICCBased 5 0 R]>>>>", "/C cs", "/N 3"),
        ("/Resources<</Pattern<</P 5 0 R>>>>", "/Pattern cs /P scn 0 0 9 9 re f", tile),
        ("/Annots[<</Rect[0 0 9 9]/AP<</N 5 0 R>>>>]", "", "/BBox[0 0 9 9]"),
        ("", "", "/Type/ObjStm/N 1/First 4"),
    ];
    let mut files: Vec<Vec<u8>> = uses
        .iter()
        .map(|(entries, commands, kind)| {
            pdf(entries, commands.as_bytes(), &format!("{kind}/Filter/FlateDecode"), &bomb)
        })
        .collect();
    files.push(pdf("", &[b"BI /W 8 /H 8 /BPC 8 /CS /G /F /Fl ID ", &bomb[..], b"\nEI"].concat(), "", b""));
    let hex: String = deflated(300).iter().map(|byte| format!("{byte:02x}")).collect();
    files.push(pdf(
        x_object,
        b"/X Do",
        &format!("{picture}/Filter[/ASCIIHexDecode/FlateDecode]"),
        hex.as_bytes(),
    ));
    // Each pair of these bytes stands for 128 more of them.
    files.push(pdf(x_object, b"/X Do", &format!("{picture}/Filter[/RL/RL/RL/RL]"), &[129; 200]));
    for (number, file) in files.iter().enumerate() {
        env.write(&format!("{number}.pdf"), file);
        all_refused(&env, 1, &[(&format!("open {number}.pdf"), "250 MB")]);
    }
    // Pages often share their resources, and pay only for those that they use.
    env.write("unused.pdf", pdf(font, b"0 0 9 9 re f", "/Filter/FlateDecode", &bomb));
    env.ok("open unused.pdf");
}

#[test]
fn every_page_of_a_long_pdf_is_its_own() {
    if !cfg!(feature = "pdf") {
        return;
    }
    let env = TestEnv::new();
    env.put("ramp.png", image::GrayImage::from_fn(4 * 205, 4, |x, _| image::Luma([(x / 4) as u8])));
    env.ok("split ramp.png --cell 4x4 -o tiles");
    env.ok("pdf tiles -o book.pdf");
    env.shell_ok("ulimit -v 1000000; image split book.pdf --frames -o pages");
    for page in 1..=205 {
        assert_eq!(env.get(&format!("pages/book-{page:03}.png")).to_luma8()[(2, 2)].0, [page - 1]);
    }
}

#[test]
fn css_cannot_multiply_an_svg() {
    if !cfg!(feature = "svg") {
        return;
    }
    let env = TestEnv::new();
    let write = |body: &str| {
        let root = format!(r#"width="9" height="9" style="--long:{}""#, "a".repeat(60_000));
        env.write(
            "a.svg",
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {root}><g id="g"/>{body}</svg>"#),
        );
    };
    let numbered =
        |count: u32, text: &str| (0..count).map(|n| text.replace('N', &n.to_string())).collect::<String>();
    for body in [
        format!(r#"<g style="{}"/>"#, numbered(40_000, "--vN:var(--long);")),
        format!(r#"<g style="{}"/>"#, numbered(40_000, "a:var(--long);")),
        numbered(40_000, r##"<use href="#g" style="--v:N"/>"##),
    ] {
        write(&body);
        all_refused(&env, 1, &[("open a.svg", "too many")]);
    }
    write(&format!("<style>{}#g{{{}}}</style>", "#g,".repeat(20_000), "--v:1;".repeat(20_000)));
    env.shell_ok("ulimit -v 1000000; image metadata a.svg");
}

#[test]
fn xmp_that_would_take_minutes_to_parse_is_left_out() {
    let env = TestEnv::new();
    env.put("plain.png", scene(8, 8));
    let plain = env.read("plain.png");
    let write = |packet: String| {
        let chunk = [b"iTXtXML:com.adobe.xmp\0\0\0\0\0", packet.as_bytes()].concat();
        let length = (chunk.len() as u32 - 4).to_be_bytes();
        let checksum = crc32fast::hash(&chunk).to_be_bytes();
        env.write("a.png", [&plain[..33], &length, &chunk, &checksum, &plain[33..]].concat());
    };
    let attributes =
        |count: u32| format!("<x {}/>", (0..count).map(|n| format!("a{n}='' ")).collect::<String>());
    for (count, is_dropped) in [(1000, false), (500_000, true)] {
        write(attributes(count));
        let answer = env.ok("apply a.png --invert -o out.png --confirm");
        assert_eq!(codes(&answer, "notes").contains(&"METADATA_DROPPED"), is_dropped);
    }
    let keywords = format!("{}rose{}", "<dc:subject>".repeat(90), "</dc:subject>".repeat(90));
    write(format!("<x xmlns:dc='http://purl.org/dc/elements/1.1/'>{keywords}</x>"));
    assert_eq!(env.ok("metadata a.png")["results"][0]["keywords"], serde_json::json!(["rose"]));
}
