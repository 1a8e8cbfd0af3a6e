//! How long each frame lasts.

use std::time::Duration;

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values;

const USUAL: Duration = Duration::from_millis(100);
/// Browsers show a frame of this long or less for [`USUAL`], in every format.
const IGNORED: Duration = Duration::from_millis(10);
const SHORTEST: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Timing {
    /// For each frame in turn; the last serves for the rest.
    pub delays: Vec<Duration>,
    /// The last frame's time.
    pub hold: Option<Duration>,
    /// 0 is for ever.
    pub plays: u32,
}

impl Timing {
    /// Refuses more delays than `frames`, and says if any is too short.
    pub fn check(&self, frames: usize) -> Result<Option<Notice>> {
        if self.delays.len() > frames {
            let message =
                format!("--delay has {} times for {}.", self.delays.len(), values::count(frames, "frame"));
            return Err(Error::usage(message).hint("Give one for all, or one for each."));
        }
        let message = "Browsers slow a frame of 10 ms or less to 100 ms, so such frames last 20 ms.";
        let is_too_short = self.delays.iter().chain(&self.hold).any(|&delay| delay <= IGNORED);
        Ok(is_too_short.then(|| Notice::note(NoticeCode::DelayRaised, message)))
    }

    /// The time of the frame at `index` out of `count`. `own` is its time in the animation that it came from.
    pub fn delay(&self, index: usize, count: usize, own: Duration) -> Duration {
        let held = self.hold.filter(|_| index + 1 == count);
        match held.or(self.delays.get(index).or(self.delays.last()).copied()) {
            Some(asked) if asked <= IGNORED => SHORTEST,
            Some(asked) => asked,
            None if own <= IGNORED => USUAL,
            None => own,
        }
    }
}
