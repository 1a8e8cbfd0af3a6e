//! A site's or an app's icons, from one picture.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use icns::{IconElement, IconFamily, IconType};
use serde_json::json;

use super::inputs::{container_path, inspect};
use crate::base::code::NoticeCode;
use crate::base::disk::Durability;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::write::{self, Options};
use crate::codecs::{Format, Info, read};
use crate::export::is_superseded;
use crate::host::Host;
use crate::pixels::{Colour, Picture, Shape, Source, gather, luma, resample};
use crate::session::Workspace;
use crate::session::workspace::{Input, paths};

const FAVICON: &str = "favicon.ico";
const TOUCH: &str = "apple-touch-icon.png";
const SMALL: &str = "icon-192.png";
const LARGE: &str = "icon-512.png";
const MASKABLE: &str = "icon-maskable-512.png";
const ICNS: &str = "icon.icns";
const MANIFEST: &str = "manifest.webmanifest";
const NAMES: [&str; 7] = [FAVICON, TOUCH, SMALL, LARGE, MASKABLE, ICNS, MANIFEST];

/// The radius of the circle that no launcher's mask cuts into, as a share of the side.
const SAFE_RADIUS: f32 = 0.4;
/// The share of a touch icon's side that a logo on a clear ground takes, which keeps it off the rounded corners.
const TOUCH_SHARE: f32 = 0.8;
/// Colours within this much of the ground's, on the scale 0 to 1, are ground.
const GROUND_TOLERANCE: f32 = 0.03;

/// A larger picture is shrunk to this once, and not from its full size for every icon.
const MASTER_SIDE: u32 = 2048;

pub struct Icons {
    /// The app's name. By default the file's.
    pub name: Option<String>,
    /// What the opaque icons stand on.
    pub ground: Option<Colour>,
}

pub struct IconSet {
    pub files: Vec<PathBuf>,
    /// For the head of a page at the site's root.
    pub tags: Vec<String>,
}

/// The source, in sRGB.
struct Logo<'a> {
    input: &'a Input,
    options: read::Options,
    shape: Shape,
    /// None for a vector file, which is drawn at each size.
    pixels: Option<Source>,
}

impl Icons {
    pub fn run(&self, workspace: &Workspace, path: &Path, folder: &Path) -> Result<IconSet> {
        let files: Vec<PathBuf> =
            NAMES.iter().map(|name| container_path(workspace, &folder.join(name))).collect::<Result<_>>()?;
        files.iter().try_for_each(|path| {
            workspace.check_overwrite(path).and_then(|()| paths::check_writable(path))
        })?;
        let (input, info) = inspect(workspace, path, &workspace.read_options())?;
        let logo = Logo::new(workspace, &input, &info)?;

        let large = logo.square(512, 1.0)?;
        let own_ground = plain_border(&large);
        let ground = self.ground.or(own_ground).unwrap_or_else(|| contrasting(&large));
        let opaque = |icon: Picture| icon.flatten([ground.0[0], ground.0[1], ground.0[2]]);
        let touch_share = if large.is_opaque() { 1.0 } else { TOUCH_SHARE };
        let maskable_share = (SAFE_RADIUS / content_radius(&opaque(large.clone()), ground)).min(1.0);
        let favicons: Vec<Picture> =
            [48, 32, 16].into_iter().map(|side| logo.square(side, 1.0)).collect::<Result<_>>()?;
        let name = self.name.clone().unwrap_or_else(|| input.stem());
        let contents = [
            write::ico_of(&favicons)?,
            png(opaque(logo.square(180, touch_share)?))?,
            png(logo.square(192, 1.0)?)?,
            png(large)?,
            png(opaque(logo.square(512, maskable_share)?))?,
            logo.icns()?,
            manifest(&name, ground).into_bytes(),
        ];
        workspace.monitor().check()?;
        for (path, bytes) in files.iter().zip(contents) {
            workspace.notify_all(paths::store(path, &bytes, Durability::Cached)?);
        }
        Ok(IconSet { files, tags: self.tags() })
    }

    fn tags(&self) -> Vec<String> {
        let escaped = |text: &str| {
            let escape = |c: char| {
                if "&<>\"'".contains(c) || c.is_control() { format!("&#{};", u32::from(c)) } else { c.into() }
            };
            text.chars().map(escape).collect::<String>()
        };
        let title = self
            .name
            .iter()
            .map(|name| format!(r#"<meta name="apple-mobile-web-app-title" content="{}">"#, escaped(name)));
        let links = [
            format!(r#"<link rel="icon" href="/{FAVICON}" sizes="16x16 32x32 48x48">"#),
            format!(r#"<link rel="icon" href="/{SMALL}" type="image/png" sizes="192x192">"#),
            format!(r#"<link rel="apple-touch-icon" href="/{TOUCH}">"#),
            format!(r#"<link rel="manifest" href="/{MANIFEST}">"#),
        ];
        links.into_iter().chain(title).collect()
    }
}

impl<'a> Logo<'a> {
    fn new(workspace: &Workspace, input: &'a Input, info: &Info) -> Result<Self> {
        let options = workspace.read_options();
        let shape = Shape::rgba8(info.width, info.height);
        let is_vector = info.format.is_vector();
        // A vector file is drawn here only for what its reader has to say.
        let small = shape.within(64);
        let decoded =
            input.decode(&read::Options { draw_at: Some((small.width, small.height)), ..options })?;
        workspace.notify_all(decoded.notices.into_iter().filter(|notice| !is_superseded(notice)));
        if shape.width != shape.height {
            workspace.notify(Notice::note(
                NoticeCode::IconSizes,
                "The picture is not square, so each icon was padded.",
            ));
        }
        if !is_vector && shape.long_side() < 512 {
            let message = format!(
                "The large icons enlarge a picture of {}x{}. Start from an SVG, or from 512 pixels or more.",
                shape.width, shape.height
            );
            workspace.notify(Notice::warning(NoticeCode::Enlarged, message));
        }
        let reduced = || {
            let Shape { width, height, .. } = shape.within(MASTER_SIDE);
            let whole = info.space.srgb_source(&decoded.pixels);
            let is_small = shape.long_side() <= MASTER_SIDE;
            if is_small {
                gather(&whole)
            } else {
                resample::resize(whole.as_ref(), width, height).map(Arc::new)
            }
        };
        let pixels = (!is_vector).then(reduced).transpose()?;
        Ok(Self { input, options, shape, pixels: pixels.map(|picture| picture as Source) })
    }

    /// A clear square with the logo in its middle, across `share` of the side.
    fn square(&self, side: u32, share: f32) -> Result<Picture> {
        // An even margin keeps it centred on whole pixels.
        let inner = side - 2 * ((side as f32 * (1.0 - share) / 2.0).ceil() as u32);
        let Shape { width, height, .. } =
            self.shape.scaled(f64::from(inner) / f64::from(self.shape.long_side()));
        let drawn = match &self.pixels {
            Some(pixels) => resample::resize(pixels.as_ref(), width, height)?,
            None => {
                let pixels = self
                    .input
                    .decode(&read::Options { draw_at: Some((width, height)), ..self.options })?
                    .pixels;
                pixels.read(0..height)?
            }
        };
        let mut square = Picture::new(Shape::rgba8(side, side));
        square.paste(&drawn.convert(true, false), (side - width) / 2, (side - height) / 2);
        Ok(square)
    }

    fn icns(&self) -> Result<Vec<u8>> {
        let mut family = IconFamily::new();
        // macOS misreads PNG data at the two smallest sizes, so those are stored as plain samples.
        for kind in [IconType::RGB24_16x16, IconType::RGB24_32x32] {
            let side = kind.pixel_width();
            let samples = self.square(side, 1.0)?.bytes().to_vec();
            let image = icns::Image::from_data(icns::PixelFormat::RGBA, side, side, samples)
                .map_err(Error::internal)?;
            family.add_icon_with_type(&image, kind).map_err(Error::internal)?;
        }
        let sizes: [&[IconType]; 6] = [
            &[IconType::RGBA32_16x16_2x],
            &[IconType::RGBA32_32x32_2x],
            &[IconType::RGBA32_128x128],
            &[IconType::RGBA32_128x128_2x, IconType::RGBA32_256x256],
            &[IconType::RGBA32_256x256_2x, IconType::RGBA32_512x512],
            &[IconType::RGBA32_512x512_2x],
        ];
        let largest = if self.pixels.is_some() { self.shape.long_side().max(512) } else { u32::MAX };
        for kinds in sizes.into_iter().filter(|kinds| kinds[0].pixel_width() <= largest) {
            let file = write::plain_png(&self.square(kinds[0].pixel_width(), 1.0)?)?;
            family.elements.extend(kinds.iter().map(|kind| IconElement::new(kind.ostype(), file.clone())));
        }
        let mut file = Vec::new();
        family.write(&mut file).map_err(Error::internal)?;
        Ok(file)
    }
}

fn png(picture: Picture) -> Result<Vec<u8>> {
    let info = Info::plain(Format::Png, picture.width(), picture.height());
    Ok(write::encode(&picture.into_source(), &info, &Options::default())?.bytes)
}

fn manifest(name: &str, ground: Colour) -> String {
    let [red, green, blue, _] = ground.0.map(|value| (value * 255.0).round() as u8);
    let icon = |file: &str, side: u32, purpose: &str| json!({ "src": file, "sizes": format!("{side}x{side}"), "type": "image/png", "purpose": purpose });
    let manifest = json!({
        "name": name,
        "start_url": "/",
        "display": "standalone",
        "background_color": format!("#{red:02x}{green:02x}{blue:02x}"),
        "icons": [icon(SMALL, 192, "any"), icon(LARGE, 512, "any"), icon(MASKABLE, 512, "maskable")],
    });
    format!("{manifest:#}\n")
}

fn is_near(a: [f32; 4], b: [f32; 4]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= GROUND_TOLERANCE)
}

/// The colour of a square icon's border, if that is one solid colour.
fn plain_border(icon: &Picture) -> Option<Colour> {
    let last = icon.width() - 1;
    let corner = icon.get(0, 0);
    let mut border = (0..=last).flat_map(|along| [(along, 0), (along, last), (0, along), (last, along)]);
    (corner[3] == 1.0 && border.all(|(x, y)| is_near(icon.get(x, y), corner))).then_some(Colour(corner))
}

/// White, unless the logo would vanish on it.
fn contrasting(icon: &Picture) -> Colour {
    let solid = icon.pixels::<u8, 4>().iter().filter(|pixel| pixel[3] > 128);
    let is_pale = |pixel: &&[u8; 4]| luma(pixel[0].into(), pixel[1].into(), pixel[2].into()) > 225.0;
    let is_lost = solid.clone().filter(is_pale).count() * 10 > solid.count() * 9;
    if is_lost && !icon.is_opaque() { Colour::BLACK } else { Colour::WHITE }
}

/// How far from the middle of a square icon anything but `ground` reaches, as a share of its side.
fn content_radius(icon: &Picture, ground: Colour) -> f32 {
    /// Resampling spreads an edge by this many pixels.
    const SPREAD: f32 = 4.0;
    let side = icon.width();
    let middle = side as f32 / 2.0;
    let pixels = (0..side).flat_map(|y| (0..side).map(move |x| (x, y)));
    let content = pixels.filter(|&(x, y)| !is_near(icon.get(x, y), ground.0));
    let radius =
        content.map(|(x, y)| (x as f32 + 0.5 - middle).hypot(y as f32 + 0.5 - middle)).fold(0.0, f32::max);
    (radius + SPREAD) / side as f32
}
