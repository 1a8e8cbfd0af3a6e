//! The edits and commands that `open` puts first, for each kind of picture.

use crate::analysis::kind::Kind;

/// A command that runs on any picture, and a comment on how to aim it.
pub type Offer = (&'static [&'static str], &'static str);

pub struct Offers {
    pub title: &'static str,
    pub lines: &'static [Offer],
}

const PHOTO: Offers = Offers {
    title: "For a photo",
    lines: &[
        (
            &["edit", "--remove", "--in", "26%x32%+12%+52%"],
            "WxH+X+Y, or object:WxH+X+Y for the thing in that box",
        ),
        (
            &["edit", "--recolor", "1f5fbf", "--in", "20%x25%+15%+55%"],
            "any edit takes --in: also faces, sky, subject",
        ),
        (&["edit", "--text", "Hello", "--at", "bottom"], "--size, --color; --overlay FILE for a logo"),
    ],
};

const SCREENSHOT: Offers = Offers {
    title: "For a screenshot",
    lines: &[
        (&["ocr"], "reads its text"),
        (
            &["edit", "--redact", "30%x10%+5%+5%"],
            "or sensitive (emails, phones, cards, keys, IPs), 'text:WORDS', pattern:REGEX",
        ),
        (&["edit", "--box", "40%x30%+10%+10%"], "or 'text:WORDS'; --arrow likewise; --color, --size"),
    ],
};

const PAGE: Offers = Offers {
    title: "For a photographed page",
    lines: &[
        (&["edit", "--scan"], "finds the sheet, flattens it and whitens it"),
        (&["ocr"], "reads its text"),
        (&["help", "pdf"], "pages to one searchable PDF: pdf FILES --scan --ocr -o FILE"),
    ],
};

const FLAT_ART: Offers = Offers {
    title: "For flat art",
    lines: &[
        (&["locate", "--in", "shapes"], "numbers each shape, with its box and colour"),
        (
            &["edit", "--paint", "teal", "--in", "wand:0,0", "--hard"],
            "or --in color:red, --in shapes --pick 2; --move DX,DY",
        ),
        (&["help", "split", "icons"], "a sheet into sprites; a logo into favicons"),
    ],
};

pub fn suited_to(kind: Kind) -> Offers {
    match kind {
        Kind::Photo => PHOTO,
        Kind::Screenshot => SCREENSHOT,
        Kind::Page => PAGE,
        Kind::FlatArt => FLAT_ART,
    }
}
