//! Puts lines in reading order by a recursive XY-cut: columns one after another, but tables row by row.

use super::RotatedRect;
use super::page::Line;
use super::rotated_rect::prevailing_angle;

/// Running text has lines at least this many times as long as they are high.
const PROSE_ELONGATION: f32 = 10.0;
/// In a table, at least this share of the cells on one side of a gutter has a partner on the other.
const TABLE_ALIGNMENT: f32 = 0.75;

/// A line, with its box in the coordinates of the page made level.
struct Item {
    line: Line,
    start: [f32; 2],
    end: [f32; 2],
}

const X: usize = 0;
const Y: usize = 1;

impl Item {
    fn size(&self, axis: usize) -> f32 {
        self.end[axis] - self.start[axis]
    }

    fn middle(&self) -> f32 {
        self.start[Y].midpoint(self.end[Y])
    }

    fn shares_row(&self, other: &Self) -> bool {
        (self.middle() - other.middle()).abs() < 0.5 * self.size(Y).max(other.size(Y))
    }
}

pub fn reading_order(lines: Vec<Line>) -> Vec<Line> {
    let angle = prevailing_angle(lines.iter().map(Line::outline));
    let page = RotatedRect { centre: [0.0; 2], width: 0.0, height: 0.0, angle };
    let item = |line: Line| {
        let outline = line.outline();
        // A line that is a little askew of the page must not grow taller by that.
        let is_askew = (outline.angle - angle).abs() < 0.15;
        let levelled = RotatedRect {
            centre: page.to_local(outline.centre),
            angle: if is_askew { 0.0 } else { outline.angle - angle },
            ..outline
        };
        let [start, _, end, _] = RotatedRect::around(levelled.corners().into_iter(), 0.0).corners();
        Item { line, start, end }
    };
    let mut ordered = Vec::new();
    let mut pending: Vec<Vec<Item>> = vec![lines.into_iter().map(item).collect()];
    while let Some(mut group) = pending.pop() {
        let cuts = column_cut(&mut group).map_or_else(|| row_cuts(&mut group), |cut| vec![cut]);
        if cuts.is_empty() {
            ordered.extend(row_by_row(group).map(|item| item.line));
            continue;
        }
        pending.extend(cuts.into_iter().rev().map(|cut| group.split_off(cut)));
        pending.push(group);
    }
    ordered
}

/// Sorts `group` along `axis`, and gives each index that an empty band comes before, with the band's size.
fn gaps(group: &mut [Item], axis: usize) -> Vec<(usize, f32)> {
    group.sort_by(|a, b| a.start[axis].total_cmp(&b.start[axis]));
    let mut gaps = Vec::new();
    let mut reached = f32::MIN;
    for (index, item) in group.iter().enumerate() {
        if index > 0 && item.start[axis] > reached {
            gaps.push((index, item.start[axis] - reached));
        }
        reached = reached.max(item.end[axis]);
    }
    gaps
}

/// The first gutter that parts columns, and not the cells of a table.
fn column_cut(group: &mut [Item]) -> Option<usize> {
    gaps(group, X).into_iter().map(|(index, _)| index).find(|&index| {
        let (left, right) = group.split_at(index);
        let (fewer, more) = if left.len() <= right.len() { (left, right) } else { (right, left) };
        let aligned = fewer.iter().filter(|item| more.iter().any(|other| item.shares_row(other))).count();
        let is_table = aligned as f32 >= TABLE_ALIGNMENT * fewer.len() as f32;
        fewer.len() > 1 && (!is_table || (is_prose(left) && is_prose(right)))
    })
}

fn is_prose(items: &[Item]) -> bool {
    let is_long = |item: &&Item| {
        let has_words = item.line.text.contains(' ') || !item.line.text.is_ascii();
        has_words && item.size(X) >= PROSE_ELONGATION * item.size(Y)
    };
    2 * items.iter().filter(is_long).count() > items.len()
}

/// The widest empty bands across `group`.
fn row_cuts(group: &mut [Item]) -> Vec<usize> {
    let gaps = gaps(group, Y);
    let widest = gaps.iter().map(|&(_, size)| size).fold(0.0, f32::max);
    gaps.into_iter().filter(|&(_, size)| size >= 0.9 * widest).map(|(index, _)| index).collect()
}

fn row_by_row(mut group: Vec<Item>) -> impl Iterator<Item = Item> {
    group.sort_by(|a, b| a.middle().total_cmp(&b.middle()));
    for row in
        group.chunk_by_mut(|a, b| a.shares_row(b) && (a.end[X] <= b.start[X] || b.end[X] <= a.start[X]))
    {
        row.sort_by(|a, b| a.start[X].total_cmp(&b.start[X]));
    }
    group.into_iter()
}
