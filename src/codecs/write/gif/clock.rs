//! Frame delays in GIF's hundredths of a second.

use std::time::Duration;

use crate::base::code::NoticeCode;
use crate::base::notice::Notice;

/// Browsers show a frame of one hundredth for ten.
const MIN_HUNDREDTHS: f64 = 2.0;

/// Rounds delays without letting the error build up.
#[derive(Default)]
pub struct Clock {
    error: f64,
    slowed: bool,
}

impl Clock {
    /// A delay of zero stays zero, which leaves the pace to the viewer.
    pub fn hundredths(&mut self, delay: Duration) -> u16 {
        if delay.is_zero() {
            return 0;
        }
        let exact = delay.as_secs_f64() * 100.0;
        self.slowed |= exact < MIN_HUNDREDTHS;
        let wanted = exact + self.error;
        let given = wanted.round().max(MIN_HUNDREDTHS);
        self.error = (wanted - given).max(-0.5);
        given as u16
    }

    pub fn notice(&self) -> Option<Notice> {
        let message = "Frames shorter than 20 ms now last 20 ms, the shortest that browsers honour in a GIF.";
        self.slowed.then(|| Notice::note(NoticeCode::DelayRaised, message))
    }
}
