//! The jobs, as `image` and each peer would do them. Every result goes into the folder `out`.
//!
//! Beside an edit, a peer reads and writes an uncompressed PNG, its quickest output that can be viewed,
//! and computes no stats and no preview.

use crate::COLOUR;
use crate::inputs::BATCH;
use crate::peers::Peer::{self, ImageMagick, Libvips, Odiff, OpenCv, Pillow, Sharp};

pub struct Race {
    pub name: &'static str,
    pub job: &'static str,
    /// The file that a session is opened on first, and the edits that it then gets. These are not timed.
    pub session: Option<(&'static str, &'static [&'static str])>,
    pub ours: String,
    pub scripts: Vec<(Peer, String)>,
}

impl Race {
    fn new(name: &'static str, job: &'static str, ours: &str) -> Self {
        Self { name, job, session: None, ours: ours.into(), scripts: Vec::new() }
    }

    fn against(mut self, peer: Peer, script: impl Into<String>) -> Self {
        self.scripts.push((peer, script.into()));
        self
    }

    /// Adds peers that read `from` and write a frame. Each part is what one does in between.
    fn framing(self, from: &str, parts: &[(Peer, &str)]) -> Self {
        parts.iter().fold(self, |race, &(peer, part)| race.against(peer, to_frame(peer, from, part)))
    }
}

/// For libvips, `part` is an operation and its arguments. For OpenCV, its last line is an expression of `a`.
fn to_frame(peer: Peer, from: &str, part: &str) -> String {
    match peer {
        Libvips => {
            let (operation, arguments) = part.split_once(' ').unwrap_or((part, ""));
            format!("{operation} {from} out/out.png[compression=0,filter=none] {arguments}")
        }
        Sharp => format!("sharp('{from}'){part}.png({{compressionLevel: 0}}).toFile('out/out.png')"),
        OpenCv => {
            let (work, result) = part.rsplit_once('\n').unwrap_or(("", part));
            let stored =
                "cv2.IMWRITE_PNG_COMPRESSION, 0, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE";
            format!(
                "a = cv2.imread('{from}', cv2.IMREAD_UNCHANGED)\n{work}\ncv2.imwrite('out/out.png', {result}, [{stored}])"
            )
        }
        Pillow => format!("Image.open('{from}'){part}.save('out/out.png', compress_level=0)"),
        ImageMagick => {
            format!(
                "{from} {part} -define png:compression-level=0 -define png:compression-filter=1 out/out.png"
            )
        }
        Odiff => unreachable!("odiff only compares"),
    }
}

/// An edit of the photo, which the peers read as a frame.
fn edit(name: &'static str, job: &'static str, operations: &str, parts: &[(Peer, &str)]) -> Race {
    Race { session: Some(("photo.jpg", &[])), ..edit_of("frame.png", name, job, operations, parts) }
}

fn edit_of(
    file: &'static str,
    name: &'static str,
    job: &'static str,
    operations: &str,
    parts: &[(Peer, &str)],
) -> Race {
    Race { session: Some((file, &[])), ..Race::new(name, job, &format!("edit {operations}")) }
        .framing(file, parts)
}

/// Shrinks the first `count` copies of the photo. Every peer may decode at half size, and use all cores.
fn thumbnails(race: Race, count: usize) -> Race {
    let names: Vec<String> = (0..count).map(|index| format!("{index}.jpg")).collect();
    let paths = names.iter().map(|name| format!("many/{name}")).collect::<Vec<_>>().join(" ");
    let each = |work: &str| {
        let pool = "import os; from concurrent.futures import ThreadPoolExecutor as Pool";
        match count {
            1 => format!("name = '0.jpg'; {work}"),
            _ => {
                format!("{pool}\ndef shrink(name): {work}\nlist(Pool(os.cpu_count()).map(shrink, {names:?}))")
            }
        }
    };
    let sharp = "name => sharp('many/' + name).resize(1600).jpeg({quality: 85}).toFile('out/' + name)";
    let opencv = "a = cv2.imread('many/' + name, cv2.IMREAD_REDUCED_COLOR_2); \
                  a = cv2.resize(a, (1600, 1200), interpolation=cv2.INTER_LANCZOS4); \
                  cv2.imwrite('out/' + name, a, [cv2.IMWRITE_JPEG_QUALITY, 85])";
    let pillow = "a = Image.open('many/' + name); a.draft('RGB', (1600, 1200)); \
                  a.resize((1600, 1200), Image.LANCZOS).save('out/' + name, quality=85)";
    race.against(Libvips, format!("vipsthumbnail {paths} --size 1600 --path out/%s.jpg[Q=85]"))
        .against(Sharp, format!("{names:?}.map({sharp})"))
        .against(OpenCv, each(opencv))
        .against(Pillow, each(pillow))
        .against(
            ImageMagick,
            format!("mogrify -path out -define jpeg:size=1600x1200 -resize 1600 -quality 85 {paths}"),
        )
}

/// Shrinks `source` into another format. `quality` is ours, and then the peers'.
fn shrink(
    name: &'static str,
    job: &'static str,
    source: &str,
    width: u32,
    ending: &str,
    quality: Option<[u8; 2]>,
) -> Race {
    let [ours, vips, sharp] = quality.map_or_else(Default::default, |[ours, peers]| {
        [format!("--quality {ours}"), format!("Q={peers}"), format!("quality: {peers}")]
    });
    Race::new(name, job, &format!("apply {source} --resize {width} {ours} -o out/out.{ending}"))
        .against(Libvips, format!("thumbnail {source} out/out.{ending}[{vips}] {width}"))
        .against(
            Sharp,
            format!("sharp('{source}').resize({width}).{ending}({{{sharp}}}).toFile('out/out.{ending}')"),
        )
}

fn spots() -> Race {
    let corners: Vec<[u32; 2]> =
        (0..100).map(|spot| [100 + spot % 10 * 380, 100 + spot / 10 * 280]).collect();
    let ours: Vec<String> = corners.iter().map(|[x, y]| format!("--redact 120x30+{x}+{y}")).collect();
    let opencv = format!("for x, y in {corners:?}: a[y:y + 30, x:x + 120] = 0\na");
    edit("spots", "100 small redactions", &ours.join(" "), &[(OpenCv, &opencv)])
}

#[rustfmt::skip]
pub fn all() -> [Race; 19] {
    const AREA: &str = "cv2.resize(a, (1600, 1200), interpolation=cv2.INTER_AREA)";
    [
        // The peers do one linear map, which is less than three operations.
        edit("edit-colour", "brightness, contrast and saturation", COLOUR, &[
            (Libvips, "linear 1.035 12 --uchar"),
            (Sharp, ".linear(1.035, 12)"),
            (OpenCv, "cv2.convertScaleAbs(a, None, 1.035, 12)"),
            (Pillow, ".point(lambda v: v * 1.035 + 12)"),
            (ImageMagick, "-level -4.5%,92%"),
        ]),
        edit("resize", "resize to 1600", "--resize 1600", &[
            (Libvips, "resize 0.4"),
            (Sharp, ".resize(1600)"),
            (OpenCv, AREA),
            (Pillow, ".resize((1600, 1200), Image.LANCZOS)"),
            (ImageMagick, "-resize 1600"),
        ]),
        edit("rotate", "quarter turn", "--rotate 90", &[
            (Libvips, "rot d90"),
            (Sharp, ".rotate(90)"),
            (OpenCv, "cv2.rotate(a, cv2.ROTATE_90_CLOCKWISE)"),
            (Pillow, ".transpose(Image.ROTATE_270)"),
            (ImageMagick, "-rotate 90"),
        ]),
        edit("sharpen", "sharpen", "--sharpen", &[
            (Libvips, "sharpen"),
            (Sharp, ".sharpen()"),
            (OpenCv, "cv2.addWeighted(a, 2, cv2.GaussianBlur(a, (0, 0), 1), -1, 0)"),
            (Pillow, ".filter(ImageFilter.UnsharpMask(1, 100, 0))"),
            (ImageMagick, "-unsharp 0x1"),
        ]),
        edit("blur", "blur, sigma 8", "--blur 8", &[
            (Libvips, "gaussblur 8"),
            (Sharp, ".blur(8)"),
            (OpenCv, "cv2.GaussianBlur(a, (0, 0), 8)"),
            (Pillow, ".filter(ImageFilter.GaussianBlur(8))"),
            (ImageMagick, "-blur 0x8"),
        ]),
        Race::new("open", "open a JPEG", "open photo.jpg")
            .framing("photo.jpg", &[(Libvips, "copy"), (Sharp, ""), (OpenCv, "a"), (Pillow, ""), (ImageMagick, "")]),
        // Without an edit, `save` would keep the JPEG's compressed data.
        Race { session: Some(("photo.jpg", &["--brightness 1"])), ..Race::new("save", "save a JPEG", "save -o out/out.jpg --quality 85") }
            .against(Libvips, "copy frame.png out/out.jpg[Q=85,optimize_coding]")
            .against(Sharp, "sharp('frame.png').jpeg({quality: 85}).toFile('out/out.jpg')")
            .against(OpenCv, "cv2.imwrite('out/out.jpg', cv2.imread('frame.png'), [cv2.IMWRITE_JPEG_QUALITY, 85, cv2.IMWRITE_JPEG_OPTIMIZE, 1])")
            .against(Pillow, "Image.open('frame.png').save('out/out.jpg', quality=85, optimize=True)")
            .against(ImageMagick, "frame.png -quality 85 out/out.jpg"),
        thumbnails(Race::new("one-shot", "JPEG to a 1600-pixel JPEG", "apply many/0.jpg --resize 1600 --quality 85 -o out/out.jpg"), 1),
        thumbnails(Race::new("batch", "the same for 12 files", "batch many --resize 1600 --quality 85 -o out"), BATCH),
        // OpenCV does not premultiply alpha, so it would do another job.
        edit_of("alpha.png", "alpha-resize", "resize with alpha", "--resize 1600", &[
            (Libvips, "thumbnail 1600"),
            (Sharp, ".resize(1600)"),
        ]),
        edit_of("deep.png", "deep-colour", "the colour edit at 16 bits", COLOUR, &[
            (Libvips, "gamma --exponent 1.1"),
            (Sharp, ".pipelineColourspace('rgb16').linear(1.035, 3084).toColourspace('rgb16')"),
            (OpenCv, "cv2.addWeighted(a, 1.035, a, 0, 3084)"),
        ]),
        edit_of("deep.png", "deep-resize", "resize at 16 bits", "--resize 1600", &[
            (Libvips, "resize 0.4"),
            (Sharp, ".resize(1600).toColourspace('rgb16')"),
            (OpenCv, AREA),
        ]),
        edit("warp", "turn by 17 degrees", "--rotate 17 --color black", &[
            (Libvips, "rotate 17 --interpolate bicubic"),
            (OpenCv, "turn = cv2.getRotationMatrix2D((2000, 1500), -17, 1)\nturn[:, 2] += (351, 519)\n\
                      cv2.warpAffine(a, turn, (4702, 4038), flags=cv2.INTER_CUBIC)"),
        ]),
        spots(),
        Race::new("crop", "500x500 out of a JPEG", "apply photo.jpg --crop 500x500+100+100 --quality 85 -o out/out.jpg")
            .against(Libvips, "crop photo.jpg[access=sequential] out/out.jpg[Q=85,optimize_coding] 100 100 500 500")
            .against(Sharp, "sharp('photo.jpg').extract({left: 100, top: 100, width: 500, height: 500}).jpeg({quality: 85}).toFile('out/out.jpg')"),
        shrink("screenshot", "halve a 4K screenshot", "screen.png", 1920, "png", None),
        shrink("webp", "JPEG to a 1600-pixel WebP", "photo.jpg", 1600, "webp", Some([80, 80])),
        // The scales of quality differ. These two give files of about one size and look.
        shrink("avif", "JPEG to a 1600-pixel AVIF", "photo.jpg", 1600, "avif", Some([60, 50])),
        Race::new("diff", "compare two 4K screenshots", "diff screen.png changed.png -o out/out.png")
            .against(Odiff, "screen.png changed.png out/out.png"),
    ]
}
