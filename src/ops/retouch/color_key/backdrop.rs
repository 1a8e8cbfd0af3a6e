//! Measures a backdrop on the picture's border: its colour, and how far it strays from it.

use crate::pixels::Picture;

pub type Rgb = [f32; 3];

/// A border pixel further than this from the backdrop's colour is part of the subject.
const MAX_STRAY: f32 = 0.2;
/// The least lead of green or blue over the other channels that makes a backdrop a screen.
const MIN_SCREEN_LEAD: f32 = 0.25;

pub struct Backdrop {
    pub colour: Rgb,
    /// A [`distance`].
    pub tolerance: f32,
    /// Whether most of the border has this colour.
    pub is_plain: bool,
    pub screen: Option<Screen>,
    /// On an unevenly lit backdrop, the largest [`distance`] between pixels close together that is not an edge.
    pub max_step: Option<f32>,
}

/// A green or blue screen. No subject has that colour, so any of it in a pixel is the backdrop showing through.
#[derive(Clone, Copy)]
pub struct Screen {
    channel: usize,
    /// The channel's lead over each of the next two, where the screen is dullest.
    leads: [f32; 2],
}

impl Screen {
    fn of(colour: Rgb) -> Option<Self> {
        let channel = [1, 2].into_iter().find(|&channel| lead(colour, channel) >= MIN_SCREEN_LEAD)?;
        Some(Self { channel, leads: leads(colour, channel) })
    }

    /// The least share of screen that explains a pixel: 1 or more for all of it, 0 or less for none.
    pub fn share(self, pixel: Rgb) -> f32 {
        let own = leads(pixel, self.channel);
        (own[0] / self.leads[0]).min(own[1] / self.leads[1])
    }

    pub fn despilled(self, mut pixel: Rgb) -> Rgb {
        pixel[self.channel] -= lead(pixel, self.channel).max(0.0);
        pixel
    }
}

fn leads(pixel: Rgb, channel: usize) -> [f32; 2] {
    [1, 2].map(|next| pixel[channel] - pixel[(channel + next) % 3])
}

fn lead(pixel: Rgb, channel: usize) -> f32 {
    let [first, second] = leads(pixel, channel);
    first.min(second)
}

/// The root mean square difference of the channels: 1 from black to white.
#[inline]
pub fn distance(a: Rgb, b: Rgb) -> f32 {
    ((0..3).map(|channel| (a[channel] - b[channel]).powi(2)).sum::<f32>() / 3.0).sqrt()
}

impl Backdrop {
    /// A `typed` colour stands for the one like it on the border, if there is one. None if there is neither.
    pub fn measure(picture: &Picture, typed: Option<Rgb>, tolerance: Option<f32>) -> Option<Self> {
        let border = border(picture);
        let sought = typed.or_else(|| commonest(&border))?;
        let screen = Screen::of(sought);
        let is_like = |pixel: &Rgb| {
            distance(*pixel, sought) <= tolerance.filter(|_| typed.is_some()).unwrap_or(MAX_STRAY)
                || screen.is_some_and(|screen| {
                    tolerance.is_none() && lead(*pixel, screen.channel) >= MIN_SCREEN_LEAD
                })
        };
        let alike: Vec<Rgb> = border.iter().copied().filter(is_like).collect();
        let is_plain = alike.len() * 5 >= border.len() * 3;
        let alike = if alike.len() * 10 > border.len() { alike } else { vec![sought] };
        let colour = std::array::from_fn(|channel| quantile(&alike, 0.5, |pixel| pixel[channel]));
        // The median caps it, since a pale subject that crosses the border would pass for unevenness.
        let stray = |share| quantile(&alike, share, |pixel| distance(pixel, colour));
        let is_measured = tolerance.is_none();
        let tolerance = tolerance.unwrap_or_else(|| 0.02 + (1.3 * stray(0.98)).min(5.0 * stray(0.5)));
        let screen = Screen::of(colour).map(|screen| {
            let dullest = quantile(&alike, 0.02, |pixel| screen.share(pixel)) - 0.04;
            let share = dullest.max(1.0 - 6.0 * tolerance).min(1.0 - 2.0 * tolerance).max(0.3);
            Screen { leads: screen.leads.map(|lead| lead * share), ..screen }
        });
        let max_step = (is_measured && tolerance > 0.06).then(|| 0.012 + 2.0 * grain(picture));
        Some(Self { colour, tolerance, is_plain, screen, max_step })
    }

    /// Whether it is white, grey or black, which subjects hold too.
    pub fn is_neutral(&self) -> bool {
        let [red, green, blue] = self.colour;
        red.max(green).max(blue) - red.min(green).min(blue) < 0.1
    }

    pub fn matches(&self, pixel: Rgb) -> bool {
        distance(pixel, self.colour) <= self.tolerance + 1e-4
            || self.screen.is_some_and(|screen| screen.share(pixel) >= 1.0)
    }
}

/// An even sample of the opaque pixels along the four edges.
fn border(picture: &Picture) -> Vec<Rgb> {
    let width = picture.width();
    let height = picture.height();
    let step = (width + height) as usize / 1000 + 1;
    let rows = (0..width).step_by(step).flat_map(|x| [(x, 0), (x, height - 1)]);
    let columns = (0..height).step_by(step).flat_map(|y| [(0, y), (width - 1, y)]);
    let pixels = rows.chain(columns).map(|(x, y)| picture.get(x, y));
    pixels.filter(|pixel| pixel[3] > 0.5).map(|[red, green, blue, _]| [red, green, blue]).collect()
}

/// The distance between pixels two apart that nine in ten along the top and bottom stay within.
fn grain(picture: &Picture) -> f32 {
    let colour = |x, y| std::array::from_fn(|channel| picture.get(x, y)[channel]);
    let places = (2..picture.width()).flat_map(|x| [(x, 0), (x, picture.height() - 1)]);
    let mut steps: Vec<f32> = places.map(|(x, y)| distance(colour(x, y), colour(x - 2, y))).collect();
    steps.sort_by(f32::total_cmp);
    steps.get(steps.len() * 9 / 10).copied().unwrap_or(0.0)
}

/// The colour that most others are near.
fn commonest(colours: &[Rgb]) -> Option<Rgb> {
    let support = |colour: &Rgb| colours.iter().filter(|&&other| distance(other, *colour) < 0.05).count();
    colours.iter().copied().step_by(colours.len() / 64 + 1).max_by_key(support)
}

fn quantile(colours: &[Rgb], share: f32, measure: impl Fn(Rgb) -> f32) -> f32 {
    let mut values: Vec<f32> = colours.iter().copied().map(measure).collect();
    values.sort_by(f32::total_cmp);
    values[((values.len() - 1) as f32 * share).round() as usize]
}
