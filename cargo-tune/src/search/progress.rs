//! The progress bar. It shows only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::arguments::Global;

const STEPS: u64 = 1000;
const REDRAW_EVERY: Duration = Duration::from_millis(100);

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(global: &Global) -> Self {
        let bar = if global.quiet { ProgressBar::hidden() } else { ProgressBar::new(STEPS) };
        let style = ProgressStyle::with_template("{prefix:>12.cyan.bold} [{bar:20}] {elapsed:>3}, {wide_msg}");
        let bar = bar.with_style(style.expect("the template is valid").progress_chars("=> "));
        if !bar.is_hidden() {
            bar.set_prefix("Running");
            bar.set_message("the first trials");
            bar.enable_steady_tick(REDRAW_EVERY);
        }
        Self(bar)
    }

    /// `done` is from 0 to 1.
    pub fn show(&self, verb: &'static str, done: f64, message: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.update(|state| state.set_pos((done * STEPS as f64) as u64));
            self.0.set_prefix(verb);
            self.0.set_message(tune_source::printable(&message()));
        }
    }

    /// Takes the bar away while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
