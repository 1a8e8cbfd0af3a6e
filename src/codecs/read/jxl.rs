//! JPEG XL, still or animated.

use std::time::Duration;

use jxl_oxide::{AllocTracker, AuxBoxData, FrameBufferSample, JxlImage, Render};

use crate::base::error::{Error, Result};
use crate::codecs::Format;
use crate::codecs::decoder::colour::{Colours, Model};
use crate::codecs::decoder::{
    Bytes, Frames, Header, Opened, Options, StoredPixels, blocks, cut_short, damaged, require_most, samples,
};
use crate::pixels::{Picture, Sample, zeroed};

/// The decoder's working memory for each pixel that the limit allows, and for its tables.
const BYTES_PER_PIXEL: u64 = 64;
const BYTES_BESIDES: u64 = 256_000_000;

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let memory = options.limit.0.saturating_mul(BYTES_PER_PIXEL).saturating_add(BYTES_BESIDES);
    let tracker = AllocTracker::with_limit(usize::try_from(memory).unwrap_or(usize::MAX));
    let mut image = JxlImage::builder().alloc_tracker(tracker).read(bytes.as_slice()).map_err(failure)?;
    let header = header(&image);
    let length = bytes.len();
    let colours = header.colours.clone();
    if image.num_loaded_keyframes() == 0 {
        return Ok(Opened::still(header, move || {
            let promised = image.frame(image.num_loaded_frames()).map(|frame| frame.toc().total_byte_size());
            let decoded = promised.map_or(0.0, |promised| (length as f64 / promised as f64).min(0.99));
            require_most(Format::Jxl, decoded)?;
            let render = image.render_loading_frame().map_err(|_| cut_short(Format::Jxl))?;
            Ok(StoredPixels { picture: picture(&image, &render, &colours), decoded })
        }));
    }
    let animation = image.image_header().metadata.animation.as_ref();
    let tick = animation.map(|timing| f64::from(timing.tps_denominator) / f64::from(timing.tps_numerator));
    let frame = move |index| {
        let render = image.render_frame(index).map_err(failure)?;
        let delay = Duration::try_from_secs_f64(tick.unwrap_or(0.0) * f64::from(render.duration()));
        Ok((picture(&image, &render, &colours), delay.unwrap_or_default()))
    };
    if header.plays.is_none() {
        return Ok(Opened::still(header, move || frame(0).map(|(picture, _)| picture.into())));
    }
    let frames = (0..header.frames as usize).map(move |index| {
        let (picture, delay) = frame(index)?;
        let is_16_bit = picture.shape().is_16_bit;
        Ok((picture.convert(true, is_16_bit).into(), delay))
    });
    Ok(Opened::moving(header, || Ok(Box::new(frames) as Frames)))
}

fn failure(cause: Box<dyn std::error::Error + Send + Sync>) -> Error {
    if cause.is::<std::io::Error>() { cut_short(Format::Jxl) } else { damaged(Format::Jxl, cause) }
}

/// The decoder sets pixels upright itself, so the header has no turn.
fn header(image: &JxlImage) -> Header {
    let mut header = Header::plain(Format::Jxl, image.width(), image.height());
    header.bits = image.image_header().metadata.bit_depth.bits_per_sample() as u8;
    let model = match image.pixel_format() {
        layout if layout.is_grayscale() => Model::Grey,
        layout if layout.has_black() => Model::Cmyk,
        _ => Model::Rgb,
    };
    header.colours = match image.rendered_cicp() {
        Some([primaries, transfer, ..]) => {
            Colours::with_code_points(None, primaries.into(), transfer.into(), model)
        }
        None => Colours::new(Some(&image.rendered_icc()), model),
    };
    if let Ok(AuxBoxData::Data(exif)) = image.aux_boxes().first_exif() {
        header.metadata.exif = blocks::exif(exif.payload());
    }
    if let AuxBoxData::Data(xmp) = image.aux_boxes().first_xml() {
        header.metadata.xmp = Some(xmp.to_vec());
    }
    match &image.image_header().metadata.animation {
        Some(timing) => {
            header.animated(image.num_loaded_keyframes() as u32, timing.num_loops, !image.is_loading_done())
        }
        None => header,
    }
}

fn picture(image: &JxlImage, render: &Render, colours: &Colours) -> Picture {
    let metadata = &image.image_header().metadata;
    let mut picture = if metadata.bit_depth.bits_per_sample() > 8 {
        picture_as::<u16>(render, colours)
    } else {
        picture_as::<u8>(render, colours)
    };
    if metadata.ec_info.iter().find_map(|channel| channel.alpha_associated()) == Some(true) {
        samples::unpremultiply(&mut picture);
    }
    picture
}

fn picture_as<T: Sample + FrameBufferSample>(render: &Render, colours: &Colours) -> Picture {
    let mut stream = render.stream();
    let width = stream.width();
    let height = stream.height();
    let channels = stream.channels() as usize;
    let mut values = zeroed::<T>(width as usize * height as usize * channels);
    stream.write_to_buffer(&mut values);
    if colours.model != Model::Cmyk {
        return samples::picture(width, height, channels, values);
    }
    // Inks are stored with 0 for full cover.
    values.chunks_mut(channels).flat_map(|pixel| &mut pixel[..4]).for_each(samples::invert);
    samples::from_inks(width, height, channels, &values, colours)
}
