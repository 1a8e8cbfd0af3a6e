//! The PNG and palette kernels, read back by independent decoders.

use super::palette::Indexed;
use super::*;
use crate::codecs::read::{self, Frame};
use crate::pixels::Shape;

fn noisy(shape: Shape) -> Picture {
    Picture::from_fn(shape, |x, y| {
        let mut random = fastrand::Rng::with_seed(u64::from(x) << 32 | u64::from(y));
        [x as f32 / 700.0, y as f32 / 600.0, random.f32() * (y % 7) as f32 / 20.0, 0.2 + (x % 9) as f32 / 9.0]
    })
}

#[test]
fn bands_join_into_a_png_with_the_same_samples_in_every_layout() {
    for (width, height) in [(1, 1), (1, 9), (700, 600)] {
        for (alpha, is_16_bit) in [(false, false), (true, false), (false, true), (true, true)] {
            let picture = noisy(Shape { width, height, alpha, is_16_bit });
            let file = plain_png(&picture).unwrap();
            assert_eq!(image::load_from_memory(&file).unwrap().as_bytes(), picture.bytes());
            let mut decoder = ::png::Decoder::new(std::io::Cursor::new(&file));
            decoder.ignore_checksums(false);
            let mut reader = decoder.read_info().unwrap();
            reader.next_frame(&mut vec![0; picture.bytes().len()]).and_then(|_| reader.finish()).unwrap();
        }
    }
}

#[test]
fn few_colours_are_packed_exactly() {
    for count in [1, 2, 3, 16, 17, 256] {
        let colour = |x, y| {
            [
                ((x + 37 * y) % count) as f32 / 255.0,
                0.4,
                0.0,
                if (x + 37 * y) % count == 1 { 0.2 } else { 1.0 },
            ]
        };
        let picture = Picture::from_fn(Shape::rgba8(37, 9), colour);
        let options = Options { palette: Some(256), ..Options::default() };
        let encoded =
            encode(&picture.clone().into_source(), &Info::plain(Format::Png, 37, 9), &options).unwrap();
        assert_eq!(image::load_from_memory(&encoded.bytes).unwrap().to_rgba8().as_raw(), picture.bytes());
    }
}

#[test]
fn a_gif_frame_that_fills_its_palette_keeps_its_colours() {
    let shape = Shape::rgba8(20, 16);
    // The frames agree in the middle, and each part around it has all 256 colours.
    let frames = [0, 1].map(|shift| {
        Picture::from_fn(shape, move |x, y| {
            let level = if (8..12).contains(&x) { 0 } else { (y * 16 + x - x / 12 * 4 + shift) % 256 };
            [level as f32 / 255.0, 0.0, 0.0, 1.0]
        })
    });
    let timed =
        frames.iter().map(|picture| Ok(Frame { picture: picture.clone(), delay: Default::default() }));
    let options = Options { format: Format::Gif, lossless: true, ..Options::default() };
    let file = gif::animate(shape, 1, timed, &options, &mut Vec::new()).unwrap();
    let read = read::animation(&file.into(), &read::Options::default()).unwrap().frames;
    assert_eq!(read.map(|frame| frame.unwrap().picture).collect::<Vec<_>>(), frames);
}

#[test]
fn a_chosen_palette_stays_close_and_within_its_count() {
    for (alpha, most, tolerance) in [(false, 256, 7.0), (true, 256, 16.0), (false, 2, 70.0)] {
        let picture = noisy(Shape { width: 300, height: 200, alpha, is_16_bit: false });
        let indexed = Indexed::new(&picture, Some(most));
        let shown = indexed.indices.iter().flat_map(|&index| indexed.colours[usize::from(index)]);
        let wanted = picture.convert(true, false);
        let error: f64 = shown.zip(wanted.bytes()).map(|(a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
        let error = (error / wanted.bytes().len() as f64).sqrt();
        assert!(indexed.colours.len() <= most.into() && error < tolerance, "{most} colours: {error}");
    }
}
