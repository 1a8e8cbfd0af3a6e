//! Which few frames a session keeps, so that walking back through a long history replays little of it.
//!
//! This is binomial checkpointing, as used to run a simulation backwards. The states that a replay can start
//! from are *stops* (see [`crate::render::Plan::stops`]), numbered from 0, the original.

/// The most frames that a session holds.
pub const MAX_FRAMES: usize = 6;
/// Those beside the original and the current one.
const SLOTS: usize = MAX_FRAMES - 2;
/// Frames that nothing asks for stay while the session has fewer than this.
const MIN_FRAMES: usize = 4;

/// The keys of the frames that a state of the session wants on disk.
pub struct Wanted {
    pub original: String,
    pub previous: Option<String>,
    pub current: String,
    /// At most three that the next command is likely to start from.
    pub needed: Vec<String>,
    /// One for each stop.
    pub stops: Vec<String>,
    /// Those worth any room that is left.
    pub spare: Vec<String>,
}

impl Wanted {
    /// Which of the frames `held`, newest first, to keep besides those with a public name.
    pub fn private<'a>(&'a self, held: &[&'a str]) -> Vec<&'a str> {
        let public = [Some(&self.original), self.previous.as_ref(), Some(&self.current)];
        let mut kept: Vec<&str> =
            public.into_iter().flatten().map(String::as_str).filter(|key| held.contains(key)).collect();
        let named = kept.len();
        let add = |kept: &mut Vec<&'a str>, key: &'a str, limit: usize| {
            if kept.len() < limit && held.contains(&key) && !kept.contains(&key) {
                kept.push(key);
            }
        };
        self.needed.iter().for_each(|key| add(&mut kept, key, MAX_FRAMES));
        self.checkpoints(held, &kept)
            .into_iter()
            .for_each(|stop| add(&mut kept, &self.stops[stop], MAX_FRAMES));
        self.spare.iter().for_each(|key| add(&mut kept, key, MAX_FRAMES));
        held.iter().for_each(|key| add(&mut kept, key, MIN_FRAMES));
        kept.split_off(named)
    }

    /// The stops among `held` that best use the room which `kept` leaves.
    fn checkpoints(&self, held: &[&str], kept: &[&str]) -> Vec<usize> {
        let among = |keys: &[&str], stop: usize| keys.contains(&self.stops[stop].as_str());
        let mut stops: Vec<usize> = (0..self.stops.len()).filter(|&stop| among(held, stop)).collect();
        let mut optional: Vec<usize> = stops.iter().copied().filter(|&stop| !among(kept, stop)).collect();
        while optional.len() > MAX_FRAMES - kept.len() {
            let cost_without = |&dropped: &usize| {
                let others = stops.iter().copied().filter(|&stop| stop != dropped);
                total_cost(others, self.stops.len() - 1)
            };
            let least_missed = optional.iter().copied().min_by_key(cost_without);
            optional.retain(|&stop| Some(stop) != least_missed);
            stops.retain(|&stop| Some(stop) != least_missed);
        }
        optional
    }
}

/// The stops to store, in order, on the way to the last one; `held` says which are stored already. If the
/// picture that is wanted lies `beyond` the last stop, inside a colour run, that stop needs a slot too.
pub fn to_store(held: &[bool], beyond: bool) -> Vec<usize> {
    let last = held.len() - 1;
    let mut start = held.iter().rposition(|&held| held).unwrap_or(0);
    let used = held.iter().skip(1).filter(|&&held| held).count() + usize::from(beyond);
    let mut stops = Vec::new();
    for slots in (1..=SLOTS.saturating_sub(used)).rev() {
        let count = last - start + 1;
        let cost = |&ahead: &usize| ahead + replays(ahead, slots) + replays(count - ahead, slots - 1);
        if let Some(ahead) = (1..count - 1).min_by_key(cost) {
            start += ahead;
            stops.push(start);
        }
    }
    stops.extend((beyond && start < last).then_some(last));
    stops
}

/// The steps replayed in walking back from stop `last` to the original, with `stops` stored.
fn total_cost(stops: impl Iterator<Item = usize>, last: usize) -> usize {
    let bounds: Vec<usize> = stops.filter(|&stop| stop < last).chain([last]).collect();
    let stretches = bounds.windows(2).enumerate();
    stretches.map(|(earlier, pair)| replays(pair[1] - pair[0], SLOTS.saturating_sub(earlier))).sum()
}

/// The fewest steps replayed in visiting `count` stops, last first, when the first is stored and `slots` more
/// may be at any time.
fn replays(count: usize, slots: usize) -> usize {
    // `reached` is how many stops are within reach if no step is replayed more than `repeats` times.
    let mut reached = 1;
    let mut repeats = 0;
    let mut total = 0;
    while reached < count {
        total += count - reached;
        repeats += 1;
        reached = reached * (slots + 1 + repeats) / repeats;
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replays_are_those_of_the_best_split() {
        assert_eq!([1, 2, 5].map(|count| replays(count, 0)), [0, 1, 10]);
        for (count, slots) in (2..40).flat_map(|count| (1..5).map(move |slots| (count, slots))) {
            let split = |ahead| ahead + replays(ahead, slots) + replays(count - ahead, slots - 1);
            assert_eq!(Some(replays(count, slots)), (1..count).map(split).min());
        }
    }

    /// What a session of `steps` filters keeps of `held` when `position` of them are in effect.
    fn kept(held: &[usize], position: usize, steps: usize) -> Vec<usize> {
        let needed = [position.checked_sub(2), (position + 1 == steps).then_some(steps)];
        let wanted = Wanted {
            original: "0".into(),
            previous: position.checked_sub(1).map(|stop| stop.to_string()),
            current: position.to_string(),
            needed: needed.iter().flatten().map(usize::to_string).collect(),
            stops: (0..=position).map(|stop| stop.to_string()).collect(),
            spare: Vec::new(),
        };
        let keys: Vec<String> = held.iter().map(usize::to_string).collect();
        let private = wanted.private(&Vec::from_iter(keys.iter().map(String::as_str)));
        let stays = |&stop: &usize| {
            [0, position.saturating_sub(1), position].contains(&stop) || private.contains(&&*stop.to_string())
        };
        held.iter().copied().filter(stays).collect()
    }

    #[test]
    fn walking_back_thirty_steps_replays_fewer_than_forty_five() {
        let mut held = vec![0];
        for position in 1..=30 {
            held.push(position);
            held = kept(&held, position, 30);
        }
        let mut replayed = 0;
        for position in (0..30).rev() {
            if !held.contains(&position) {
                let stored: Vec<bool> = (0..=position).map(|stop| held.contains(&stop)).collect();
                replayed += stored.iter().rev().position(|&stored| stored).unwrap();
                held.extend(to_store(&stored, false).into_iter().chain([position]));
            }
            held = kept(&held, position, 30);
            assert!(held.len() <= MAX_FRAMES, "{held:?}");
        }
        assert!(replayed < 45, "{replayed}");
    }
}
