//! Shows a long job as a bar on standard error, if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::progress::{Advance, Job};

pub fn show(job: Job) -> Advance {
    let (total, title, template) = match job {
        Job::Files(count) => (count, String::new(), "{wide_bar} {pos}/{len}, {eta} left"),
        Job::Download { title, bytes } => {
            (bytes, title, "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}")
        }
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar =
        ProgressBar::new(total).with_style(style).with_message(title).with_finish(ProgressFinish::AndClear);
    Box::new(move |amount| bar.inc(amount))
}
