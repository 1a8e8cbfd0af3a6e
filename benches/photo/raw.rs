//! Camera raw files beside the JPEG that each holds, and their highlights beside `dcraw_emu -H 2`.

use std::path::Path;

use image::{DynamicImage, GrayImage, imageops};

use crate::Bench;

const SIZE: &str = "--stretch 640x480";
/// Highlights are what opens lighter than this.
const HIGHLIGHT: u8 = 220;
const MIN_HIGHLIGHTS: usize = 3000;

pub fn run(bench: &Bench, files: &[String]) {
    println!(
        "| file | levels from its JPEG | spread of highlights | --exposure -1 | --recovery 100 | dcraw_emu |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for file in files {
        std::fs::copy(file, bench.path("in.raw")).unwrap();
        let developed = |file: &str, operations: &str| {
            bench.image(&format!("apply {file} {operations} {SIZE} -o out.png --confirm"));
            bench.load("out.png")
        };
        let opened = developed("in.raw", "");
        let _ = std::fs::remove_file(bench.path("in.raw.thumb.jpg"));
        bench.run("simple_dcraw", "-e in.raw");
        let has_jpeg = bench.path("in.raw.thumb.jpg").exists();
        let distance = has_jpeg.then(|| distance(&opened, &developed("in.raw.thumb.jpg", "")));
        print!("| {} | {} |", Path::new(file).file_name().unwrap().display(), cell(distance));

        let opened = opened.to_luma8();
        if opened.iter().filter(|&&level| level > HIGHLIGHT).count() < MIN_HIGHLIGHTS {
            println!(" | | | |");
            continue;
        }
        bench.run("dcraw_emu", "-w -W -H 2 -g 2.4 12.92 -T -Z peer.tif in.raw");
        let results = [("in.raw", "--exposure -1"), ("in.raw", "--recovery 100"), ("peer.tif", "")];
        print!(" {:.1} |", spread(&opened, &opened));
        for (file, operations) in results {
            print!(" {:.1} |", spread(&developed(file, operations).to_luma8(), &opened));
        }
        println!();
    }
}

fn cell(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| format!("{value:.1}"))
}

/// The mean difference of red, green and blue over 12 by 12 areas, with the JPEG turned whichever way fits.
fn distance(developed: &DynamicImage, jpeg: &DynamicImage) -> f64 {
    let areas = |picture: &DynamicImage| imageops::thumbnail(&picture.to_rgb8(), 12, 12);
    let own = areas(developed);
    let distances = [jpeg.clone(), jpeg.rotate90(), jpeg.rotate180(), jpeg.rotate270()].map(|turned| {
        own.iter().zip(areas(&turned).iter()).map(|(own, other)| f64::from(own.abs_diff(*other))).sum::<f64>()
    });
    distances.into_iter().fold(f64::MAX, f64::min) / own.len() as f64
}

/// The standard deviation of `picture`, in levels, where `opened` has its highlights.
fn spread(picture: &GrayImage, opened: &GrayImage) -> f64 {
    let pairs = picture.iter().zip(opened.iter());
    let levels: Vec<f64> =
        pairs.filter(|(_, opened)| **opened > HIGHLIGHT).map(|(&level, _)| level.into()).collect();
    let mean = levels.iter().sum::<f64>() / levels.len() as f64;
    (levels.iter().map(|level| (level - mean).powi(2)).sum::<f64>() / levels.len() as f64).sqrt()
}
