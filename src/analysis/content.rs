//! Finds what a plain or clear border surrounds.

use crate::base::error::Result;
use crate::pixels::blur::premultiplied;
use crate::pixels::{Picture, Rect, Rows, Sample, by_layout, map_strips, strip_rows};

/// The four corner pixels as RGBA from 0 to 1: top left, top right, bottom left, bottom right.
pub fn corners(source: &dyn Rows) -> Result<[[f32; 4]; 4]> {
    let shape = source.shape();
    let (top, bottom) = (source.read(0..1)?, source.read(shape.height - 1..shape.height)?);
    let right = shape.width - 1;
    Ok([top.get(0, 0), top.get(right, 0), bottom.get(0, 0), bottom.get(right, 0)])
}

/// The border's colour: that of the corner which most others agree with, the top left on a tie.
pub fn ground(source: &dyn Rows, tolerance_percent: f64) -> Result<[f32; 4]> {
    let corners = corners(source)?;
    let alike = |a: &[f32; 4], b: &[f32; 4]| {
        !differs(&visible(*a), &visible(*b), tolerance_percent as f32 / 100.0 + f32::EPSILON)
    };
    let agreeing = |corner: &[f32; 4]| corners.iter().filter(|other| alike(corner, other)).count();
    Ok(corners.into_iter().rev().max_by_key(agreeing).unwrap_or(corners[0]))
}

/// Tells whether a pixel has the colour of the [`ground`].
pub fn ground_test(picture: &Picture, tolerance_percent: f64) -> Result<impl Fn([f32; 4]) -> bool> {
    let ground = visible(ground(picture, tolerance_percent)?);
    Ok(move |pixel| !differs(&visible(pixel), &ground, tolerance_percent as f32 / 100.0))
}

/// The smallest box around every pixel that differs from the [`ground`] by more than the
/// tolerance in some channel; none if no pixel does. The colour under a clear pixel is ignored.
pub fn bounds(source: &dyn Rows, tolerance_percent: f64) -> Result<Option<Rect>> {
    let ground = visible(ground(source, tolerance_percent)?);
    let tolerance = tolerance_percent as f32 / 100.0;
    let boxes = map_strips(source.shape().height, strip_rows(source, 1), |rows| {
        let strip = source.read(rows.clone())?;
        let found = by_layout!(strip.shape(), strip_bounds(&strip, ground, tolerance));
        Ok(found.map(|rect| Rect { y: rect.y + rows.start, ..rect }))
    })?;
    Ok(boxes.into_iter().flatten().reduce(Rect::union))
}

/// The box of the content, if it is a rectangle that the border frames on two sides or more. The
/// specks that compression leaves beside it, which `loose` (from [`bounds`]) takes in, are left out.
pub fn framed(picture: &Picture, loose: Rect, tolerance_percent: f64) -> Result<Option<Rect>> {
    const SPECKS: u32 = 16;
    let is_bare = ground_test(picture, tolerance_percent)?;
    let whole = picture.shape().bounds();
    let filled = |line: Rect| {
        let pixels = line.rows().flat_map(|y| line.columns().map(move |x| picture.get(x, y)));
        let content = pixels.filter(|&pixel| !is_bare(pixel));
        content.count() as f32 / line.area() as f32
    };
    // A frame's edge is where the share of content leaps from one line to the next.
    let inset = |margin: u32, depth: u32, line: &dyn Fn(u32) -> Rect| {
        let shares: Vec<f32> = (0..SPECKS.min(depth / 3 + 1)).map(|step| filled(line(step))).collect();
        let most = shares.iter().copied().fold(0.0, f32::max);
        let edge = shares.iter().position(|&share| share > 0.7 * most)?;
        let outside = edge.checked_sub(2).map_or(0.0, |step| shares[step]);
        (margin >= 3 && shares[edge] - outside > 0.45).then_some(edge as u32)
    };
    let (column, row) = (|x| Rect { x, width: 1, ..loose }, |y| Rect { y, height: 1, ..loose });
    let insets = [
        inset(loose.x, loose.width, &|step| column(loose.x + step)),
        inset(loose.y, loose.height, &|step| row(loose.y + step)),
        inset(whole.width - loose.right(), loose.width, &|step| column(loose.right() - 1 - step)),
        inset(whole.height - loose.bottom(), loose.height, &|step| row(loose.bottom() - 1 - step)),
    ];
    let [left, top, right, bottom] = insets.map(Option::unwrap_or_default);
    let tight = Rect::between(loose.x + left, loose.y + top, loose.right() - right, loose.bottom() - bottom);
    Ok((insets.iter().flatten().count() >= 2).then_some(tight))
}

/// Whether most of `area` is exactly flat, as in a drawing or a screenshot and never in a photo.
pub fn is_flat_art(picture: &Picture, area: Rect) -> bool {
    let step = (area.width.max(area.height) as usize / 64).max(1);
    let places =
        area.rows().step_by(step).flat_map(|y| area.columns().skip(1).step_by(step).map(move |x| (x, y)));
    let flat = places.clone().filter(|&(x, y)| picture.get(x, y) == picture.get(x - 1, y)).count();
    flat * 10 > places.count() * 7
}

/// How many corners of the box `content` have the colour of the [`ground`].
pub fn bare_corners(picture: &Picture, content: Rect, tolerance_percent: f64) -> Result<usize> {
    let is_bare = ground_test(picture, tolerance_percent)?;
    let (right, bottom) = (content.right() - 1, content.bottom() - 1);
    let corners = [(content.x, content.y), (right, content.y), (content.x, bottom), (right, bottom)];
    Ok(corners.into_iter().filter(|&(x, y)| is_bare(picture.get(x, y))).count())
}

fn strip_bounds<T: Sample, const N: usize>(
    strip: &Picture,
    ground: [f32; 4],
    tolerance: f32,
) -> Option<Rect> {
    // The slack absorbs rounding, so that a tolerance of 0 still matches equal pixels.
    let ground = ground.map(|value| value * T::FULL);
    let limit = tolerance * T::FULL + 0.05;
    let is_content = |pixel: &[T; N]| differs(&premultiplied(pixel), &ground, limit);
    let span = |(y, row): (usize, &[[T; N]])| {
        let (left, right) = (row.iter().position(is_content)?, row.iter().rposition(is_content)?);
        Some(Rect::between(left as u32, y as u32, right as u32 + 1, y as u32 + 1))
    };
    strip.pixels::<T, N>().chunks(strip.width() as usize).enumerate().filter_map(span).reduce(Rect::union)
}

fn visible([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    [red * alpha, green * alpha, blue * alpha, alpha]
}

#[inline]
fn differs(a: &[f32], b: &[f32], limit: f32) -> bool {
    a.iter().zip(b).any(|(a, b)| (a - b).abs() > limit)
}
