//! The table of figures.

/// What a figure has to be.
#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

#[derive(Default)]
pub struct Report {
    misses: u32,
}

impl Report {
    pub fn heading(&self, title: &str) {
        println!("\n{title}");
    }

    /// Prints a figure that has no target of its own, such as a baseline.
    pub fn figure(&self, label: &str, value: f64, unit: &str) {
        println!("{}", row(label, value, unit).trim_end());
    }

    /// Prints a figure, and whether it meets its target.
    pub fn check(&mut self, label: &str, value: f64, unit: &str, target: Target) {
        let (words, limit, is_met) = match target {
            Target::AtMost(limit) => ("at most", limit, value <= limit),
            Target::AtLeast(limit) => ("at least", limit, value >= limit),
        };
        self.misses += u32::from(!is_met);
        let limit = (limit * 100.0).round() / 100.0;
        let verdict = if is_met { "met" } else { "MISSED" };
        println!("{}  target {words} {limit} {unit}: {verdict}", row(label, value, unit));
    }

    pub fn has_misses(&self) -> bool {
        self.misses > 0
    }
}

fn row(label: &str, value: f64, unit: &str) -> String {
    format!("  {label:<34}{value:>10.2} {unit:<3}")
}
