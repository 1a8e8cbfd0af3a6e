//! The minimum cut of a grid, by push-relabel (Goldberg and Tarjan).
//!
//! Graph crates keep a list of edges and search for one path at a time, which is far too slow for a picture.

use std::collections::VecDeque;

/// From a pixel to its neighbours. Direction `d ^ 1` is the opposite of `d`.
pub const NEIGHBOURS: [[isize; 2]; 8] =
    [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [-1, 1], [1, -1]];

/// The height of a pixel from which no flow can reach the sink.
const CUT_OFF: u32 = u32::MAX;

struct Network {
    offsets: [isize; 8],
    capacities: Vec<[i32; 8]>,
    /// Flow that waits at each pixel, or if negative what the sink can still take from it.
    excess: Vec<i32>,
    heights: Vec<u32>,
}

/// Which pixels are inside, for the least total cost. A pixel left outside costs its `preference`, which may be
/// negative, and two neighbours that are parted cost their link. Links that leave the grid must be 0.
pub fn minimum_cut(width: usize, preference: Vec<i32>, links: Vec<[i32; 8]>) -> Vec<bool> {
    let offsets = NEIGHBOURS.map(|[across, down]| down * width as isize + across);
    let mut network =
        Network { offsets, capacities: links, heights: vec![0; preference.len()], excess: preference };
    loop {
        network.measure_heights();
        let pixels = 0..network.excess.len();
        let mut active: VecDeque<usize> = pixels
            .clone()
            .filter(|&pixel| network.excess[pixel] > 0 && network.heights[pixel] != CUT_OFF)
            .collect();
        if active.is_empty() {
            return network.heights.into_iter().map(|height| height == CUT_OFF).collect();
        }
        // Heights go stale as links fill up, so they are measured again after this much work.
        for _ in pixels {
            let Some(pixel) = active.pop_front() else { break };
            network.discharge(pixel, &mut active);
        }
    }
}

impl Network {
    /// Sets each height to the number of links with room on the shortest way to the sink.
    fn measure_heights(&mut self) {
        self.heights.fill(CUT_OFF);
        let mut queue: VecDeque<usize> =
            (0..self.excess.len()).filter(|&pixel| self.excess[pixel] < 0).collect();
        queue.iter().for_each(|&pixel| self.heights[pixel] = 0);
        while let Some(pixel) = queue.pop_front() {
            for (direction, &offset) in self.offsets.iter().enumerate() {
                let other = pixel.wrapping_add_signed(offset);
                if self.heights.get(other) == Some(&CUT_OFF) && self.capacities[other][direction ^ 1] > 0 {
                    self.heights[other] = self.heights[pixel] + 1;
                    queue.push_back(other);
                }
            }
        }
    }

    /// Pushes the excess of `pixel` downhill, and raises the pixel if some is left.
    fn discharge(&mut self, pixel: usize, active: &mut VecDeque<usize>) {
        let mut lowest = CUT_OFF;
        for (direction, &offset) in self.offsets.iter().enumerate() {
            let other = pixel.wrapping_add_signed(offset);
            let amount = self.excess[pixel].min(self.capacities[pixel][direction]);
            if amount == 0 {
                continue;
            }
            if self.heights[other] >= self.heights[pixel] {
                lowest = lowest.min(self.heights[other]);
                continue;
            }
            self.capacities[pixel][direction] -= amount;
            self.capacities[other][direction ^ 1] += amount;
            self.excess[pixel] -= amount;
            self.excess[other] += amount;
            if (1..=amount).contains(&self.excess[other]) {
                active.push_back(other);
            }
        }
        if self.excess[pixel] > 0 {
            self.heights[pixel] = lowest.saturating_add(1);
            active.extend((lowest != CUT_OFF).then_some(pixel));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_other_cut_of_a_small_grid_costs_less() {
        const WIDTH: usize = 4;
        const PIXELS: usize = 12;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let preference: Vec<i32> = (0..PIXELS).map(|_| random.i32(-20..20)).collect();
            let mut links = vec![[0; 8]; PIXELS];
            let mut pairs = Vec::new();
            for (pixel, direction) in
                (0..PIXELS).flat_map(|pixel| [0, 2, 4, 6].map(|direction| (pixel, direction)))
            {
                let x = (pixel % WIDTH).wrapping_add_signed(NEIGHBOURS[direction][0]);
                let y = (pixel / WIDTH).wrapping_add_signed(NEIGHBOURS[direction][1]);
                if x < WIDTH && y < PIXELS / WIDTH {
                    let link = random.i32(0..7);
                    links[pixel][direction] = link;
                    links[y * WIDTH + x][direction ^ 1] = link;
                    pairs.push((pixel, y * WIDTH + x, link));
                }
            }
            let cost = |is_inside: &dyn Fn(usize) -> bool| -> i32 {
                let parted =
                    pairs.iter().filter(|&&(first, second, _)| is_inside(first) != is_inside(second));
                let outside = (0..PIXELS).filter(|&pixel| !is_inside(pixel)).map(|pixel| preference[pixel]);
                parted.map(|&(.., link)| link).chain(outside).sum()
            };
            let least = (0..1 << PIXELS).map(|bits: u32| cost(&|pixel| bits >> pixel & 1 == 1)).min();
            let cut = minimum_cut(WIDTH, preference.clone(), links);
            assert_eq!(Some(cost(&|pixel| cut[pixel])), least);
        }
    }
}
