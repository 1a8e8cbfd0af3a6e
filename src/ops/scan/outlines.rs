//! The quadrilaterals that a picture's straight lines enclose, rated by how much of each is outlined.

use super::edges::Edges;
use super::line::{Line, Quad, Vector};
use super::view::View;

/// How far a page's edge may bend from a straight line, in pixels of the view.
const REACH: i32 = 2;
/// How far to each side of an edge the colours are compared.
pub const BESIDE: f32 = 3.5;
/// An edge counts this much where the inner side is not the whiter one.
const DARKER_INSIDE: f32 = 0.85;
/// What a stretch counts that is outside the picture, or along its border.
const UNSEEN: f32 = 0.45;
/// A side is worth its length times its support less this.
const BREAK_EVEN: f32 = 0.4;
const MIN_SIDE_SUPPORT: f32 = 0.35;
/// A page's edges end at its corners. This is how far past them they are checked, in pixels of the view.
const OVERSHOOT: f32 = 12.0;
/// The cosine of the widest angle between opposite sides, and the sine of the sharpest corner.
const MIN_PARALLEL: f32 = 0.7;
const MIN_SQUARENESS: f32 = 0.7;
/// How many times longer than the side opposite it perspective may make a side.
const MAX_FORESHORTENING: f32 = 2.2;
/// As shares of the picture's area and of its long side.
const MIN_AREA: f32 = 0.05;
const MIN_SIDE: f32 = 0.08;
const MAX_OUTSIDE: f32 = 0.12;
/// Three sides are easily met by chance, so a page that the border cuts off must be large.
const MIN_CUT_AREA: f32 = 0.25;
/// A band printed to the edge adds at most this share to the page's area, and is at least this many pixels wide.
const MAX_BAND: f32 = 0.35;
const MIN_BAND: f32 = 7.0;
const CORNER: f32 = 2.5;
const MIN_BAND_SUPPORT: f32 = 0.55;

#[derive(Clone, Copy)]
pub struct Outline {
    pub quad: Quad,
    /// In pixels of well supported edge.
    pub score: f32,
    /// The mean support of what is in sight, from 0 to 1.
    pub support: f32,
    /// The support of the least supported side that is in sight.
    pub weakest: f32,
    /// The side that is the picture's own border, which cuts the page off.
    pub border: Option<usize>,
    /// Which track each side lies on.
    tracks: [usize; 4],
}

/// A line, with the support for it summed along its length.
struct Track {
    line: Line,
    is_border: bool,
    /// With the page on the side of the normal, and on the other. The middle entry is position 0.
    sums: [Vec<f32>; 2],
}

impl Track {
    fn new(line: Line, is_border: bool, edges: &Edges, view: &View) -> Self {
        let half = (view.size().length() * 1.2) as i32;
        let mut sums = [vec![0.0], vec![0.0]];
        for position in -half..half {
            let point = line.point(position as f32);
            let supports = if is_border || !view.contains(point) {
                [UNSEEN; 2]
            } else {
                let [ahead, behind] =
                    [BESIDE, -BESIDE].map(|step| view.at(point + line.normal * step).whiteness());
                let support = edges.support(line, point, REACH);
                [ahead > behind, behind > ahead]
                    .map(|whiter| if whiter { support } else { support * DARKER_INSIDE })
            };
            for (sums, support) in sums.iter_mut().zip(supports) {
                sums.push(sums[sums.len() - 1] + support);
            }
        }
        Self { line, is_border, sums }
    }

    /// The mean support from `from` to `to`, for a page on the right of that way.
    fn mean(&self, from: Vector, to: Vector) -> f32 {
        let sums = &self.sums[usize::from((to - from).turned().dot(self.line.normal) < 0.0)];
        let index =
            |point| ((self.line.position(point) + (sums.len() / 2) as f32) as usize).min(sums.len() - 1);
        (sums[index(to)] - sums[index(from)]).abs() / index(to).abs_diff(index(from)).max(1) as f32
    }
}

pub struct Outlines {
    tracks: Vec<Track>,
    size: Vector,
}

impl Outlines {
    /// A `gain` over 1 finds fainter edges.
    pub fn of(view: &View, gain: f32) -> Self {
        let edges = Edges::of(view, gain);
        let found = edges.lines().into_iter().map(|line| Track::new(line, false, &edges, view));
        let borders =
            view.frame().sides().map(|[from, to]| Track::new(Line::through(from, to), true, &edges, view));
        Self { tracks: found.chain(borders).collect(), size: view.size() }
    }

    /// The best first.
    pub fn ranked(&self) -> Vec<Outline> {
        let normal = |track: usize| self.tracks[track].line.normal;
        let pairs = (0..self.tracks.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        let opposite: Vec<_> =
            pairs.filter(|&[a, b]| normal(a).dot(normal(b)).abs() >= MIN_PARALLEL).collect();
        let mut outlines = Vec::new();
        for (index, &[top, bottom]) in opposite.iter().enumerate() {
            let across = opposite[..index]
                .iter()
                .filter(|&&[left, _]| normal(left).cross(normal(top)).abs() >= MIN_SQUARENESS);
            outlines.extend(across.filter_map(|&[left, right]| self.rate([top, right, bottom, left])));
        }
        outlines.sort_by(|a, b| b.score.total_cmp(&a.score));
        outlines
    }

    /// `outline` with any letterhead or footer that is printed right to the edge. Such a band is not the
    /// colour of paper, but the page's two neighbouring edges run on along it.
    pub fn with_bands(&self, outline: Outline) -> Outline {
        (0..4).fold(outline, |inner, side| {
            let widened = (0..self.tracks.len()).filter_map(|track| self.widened(&inner, side, track));
            widened.max_by(|a, b| a.score.total_cmp(&b.score)).unwrap_or(inner)
        })
    }

    fn widened(&self, inner: &Outline, side: usize, track: usize) -> Option<Outline> {
        let mut tracks = inner.tracks;
        tracks[side] = track;
        let outer =
            self.rate(tracks).filter(|outer| outer.tracks == tracks && outer.border == inner.border)?;
        let [start, end] = inner.quad.sides()[side];
        let [outer_start, outer_end] = outer.quad.sides()[side];
        let old_side = Line::through(start, end);
        let runs_on = |neighbour: usize, from: Vector, to: Vector| {
            // Edges curve away at a corner.
            let corner = (to - from).unit() * CORNER;
            self.tracks[tracks[neighbour % 4]].mean(from + corner, to - corner) >= MIN_BAND_SUPPORT
        };
        let is_band = old_side.distance(outer_start).max(old_side.distance(outer_end)) <= -MIN_BAND
            && outer.quad.area() <= inner.quad.area() * (1.0 + MAX_BAND)
            && self.tracks[track].mean(outer_start, outer_end) >= MIN_BAND_SUPPORT
            && runs_on(side + 3, start, outer_start)
            && runs_on(side + 1, outer_end, end);
        is_band.then_some(outer)
    }

    fn rate(&self, mut tracks: [usize; 4]) -> Option<Outline> {
        let between = |tracks: [usize; 4]| Quad::between(tracks.map(|track| self.tracks[track].line));
        if between(tracks).area() < 0.0 {
            tracks.reverse();
        }
        let quad = between(tracks);
        let mut borders = (0..4).filter(|&side| self.tracks[tracks[side]].is_border);
        let border = borders.next();
        let least_area = self.size.x * self.size.y * if border.is_some() { MIN_CUT_AREA } else { MIN_AREA };
        if borders.next().is_some() || quad.area() < least_area || !is_plausible(quad, self.size) {
            return None;
        }
        let mut outline = Outline { quad, score: 0.0, support: 0.0, weakest: 1.0, border, tracks };
        let mut seen = 0.0;
        for (track, [from, to]) in tracks.into_iter().map(|track| &self.tracks[track]).zip(quad.sides()) {
            let support = Some(track.mean(from, to)).filter(|&support| support >= MIN_SIDE_SUPPORT)?;
            let length = (to - from).length();
            let beyond = (to - from).unit() * OVERSHOOT;
            let overshoot = track.mean(from - beyond, from) + track.mean(to, to + beyond);
            outline.score += length * (support - BREAK_EVEN) - OVERSHOOT * overshoot;
            if !track.is_border {
                outline.support += length * support;
                outline.weakest = outline.weakest.min(support);
                seen += length;
            }
        }
        Some(Outline { support: outline.support / seen, ..outline })
    }
}

fn is_plausible(quad: Quad, size: Vector) -> bool {
    let long_side = size.x.max(size.y);
    let margin = long_side * MAX_OUTSIDE;
    let is_near = |corner: &Vector| {
        (-margin..size.x + margin).contains(&corner.x) && (-margin..size.y + margin).contains(&corner.y)
    };
    let lengths = quad.sides().map(|[from, to]| (to - from).length());
    quad.0.iter().all(is_near)
        && quad.squareness() >= MIN_SQUARENESS
        && lengths.iter().all(|&length| length >= long_side * MIN_SIDE)
        && (0..4).all(|side| lengths[side] <= lengths[(side + 2) % 4] * MAX_FORESHORTENING)
}
