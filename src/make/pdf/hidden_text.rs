//! The words that lie hidden over a page's picture.

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::write::pdf::Word;
use crate::host::OpContext;
use crate::ocr;
use crate::pixels::Source;

/// The words in a picture that is `width` points wide. Each is as high as its line, so that readers see lines.
pub fn words(pixels: &Source, width: f32, context: &OpContext) -> Result<Vec<Word>> {
    let scale = width / pixels.shape().width as f32;
    let mut words = Vec::new();
    for line in &ocr::read(pixels, context)?.lines {
        let frame = line.outline();
        words.extend(line.words().map(|word| {
            let [along, _] = frame.to_local(word.outline.centre);
            Word {
                text: word.text.into(),
                bottom_left: frame
                    .to_picture([along - word.outline.width / 2.0, frame.height / 2.0])
                    .map(|pixels| pixels * scale),
                width: word.outline.width * scale,
                height: frame.height * scale,
                angle: frame.angle,
            }
        }));
    }
    Ok(words)
}

pub fn none_found() -> Notice {
    let message = format!("No text was found, so the PDF has no text layer. {}", ocr::UNREAD_SCRIPTS);
    Notice::warning(NoticeCode::NoText, message)
}
