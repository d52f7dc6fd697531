//! Compares the merits that candidates had on the same seeds.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// A candidate's merit on each of some seeds. `None` is a trial that failed.
pub type Merits = Vec<Option<f64>>;

/// A mean, and how well it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    /// The standard error. It is zero for one sample.
    pub error: f64,
    pub count: usize,
}

impl Estimate {
    pub fn of(samples: &[f64]) -> Option<Self> {
        let count = samples.len();
        // The library's sums leave a trace of spread where there is none.
        let is_constant = samples.iter().all(|sample| *sample == samples[0]);
        let error = if is_constant { 0.0 } else { samples.std_dev() / (count as f64).sqrt() };
        (count > 0).then(|| Self { mean: samples.mean(), error, count })
    }

    /// How much better `candidate` is than `other`, seed by seed. `None` if it fails on a seed where `other` does not,
    /// or they have no seed to compare on.
    pub fn of_lead(candidate: &Merits, other: &Merits) -> Option<Self> {
        let pairs = candidate.iter().zip(other).filter_map(|(own, other)| Some((own, (*other)?)));
        let leads: Option<Vec<f64>> = pairs.map(|(own, other)| Some((*own)? - other)).collect();
        Self::of(&leads?)
    }

    /// Half the width of the 95% interval.
    pub fn margin(&self) -> f64 {
        let spread = StudentsT::new(0.0, 1.0, self.count as f64 - 1.0);
        spread.map_or(0.0, |spread| spread.inverse_cdf(0.975) * self.error)
    }

    pub fn is_zero(&self) -> bool {
        self.mean == 0.0 && self.error == 0.0
    }
}

/// The indices of some rows, the best first: by fewest failures, and then by their mean.
pub fn best_first(rows: &[Merits]) -> Vec<usize> {
    let standing = |row: &Merits| {
        let merits: Vec<f64> = row.iter().flatten().copied().collect();
        (merits.len(), Estimate::of(&merits).map_or(0.0, |estimate| estimate.mean))
    };
    let mut standings: Vec<_> = rows.iter().map(standing).enumerate().collect();
    standings.sort_by(|(_, left), (_, right)| right.0.cmp(&left.0).then(right.1.total_cmp(&left.1)));
    standings.into_iter().map(|(index, _)| index).collect()
}

/// A score to six digits, with no zeros at its end. A count of bytes or steps keeps all of its own.
pub fn shown(number: f64) -> String {
    if (1e6..1e15).contains(&number.abs()) { format!("{number:.0}") } else { with_digits(number, 6) }
}

/// `+0.23 ± 0.05`, with as many digits as the margin leaves a meaning to.
pub fn shown_with_margin(mean: f64, margin: f64) -> String {
    let signed = |number: f64| format!("{}{}", if number > 0.0 { "+" } else { "" }, shown(number));
    if margin == 0.0 {
        return signed(mean);
    }
    let unit = 10_f64.powf(margin.log10().floor() - 1.0);
    format!("{} ± {}", signed((mean / unit).round() * unit), with_digits(margin, 2))
}

pub fn with_digits(number: f64, digits: usize) -> String {
    // Adding zero turns a negative zero into a plain one.
    let rounded = format!("{number:.*e}", digits - 1).parse().unwrap_or(number) + 0.0;
    if rounded == 0.0 || (1e-6..1e15).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students() {
        // The standard error is the root of a half, and the table's t for four degrees of freedom is 2.776.
        let estimate = Estimate::of(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
        assert_eq!(shown_with_margin(estimate.mean, estimate.margin()), "+3 ± 2");
        assert!((estimate.margin() - 2.776 * 0.5_f64.sqrt()).abs() < 1e-3);
        assert_eq!(Estimate::of(&[0.1; 7]).unwrap().margin(), 0.0);
    }

    #[test]
    fn a_failure_of_the_candidate_alone_is_no_lead() {
        let (sound, flaky) = (vec![Some(1.0), Some(2.0)], vec![Some(9.0), None]);
        assert_eq!(Estimate::of_lead(&flaky, &sound), None);
        assert_eq!(Estimate::of_lead(&sound, &flaky), Some(Estimate { mean: -8.0, error: 0.0, count: 1 }));
        assert_eq!(best_first(&[flaky, sound, vec![Some(2.0), Some(2.0)]]), [2, 1, 0]);
    }

    #[test]
    fn figures_have_no_more_digits_than_they_deserve() {
        assert_eq!(shown_with_margin(0.234_567, 0.051_234), "+0.235 ± 0.051");
        assert_eq!(shown_with_margin(-18_345.6, 1234.0), "-18300 ± 1200");
        assert_eq!(shown_with_margin(1e-15, 0.093), "0 ± 0.093");
        assert_eq!([-0.0, 1.0 / 3.0, 2.5e-9].map(shown), ["0", "0.333333", "2.5e-9"]);
        assert_eq!([123_456_789.0, -1_000_001.4, 1.234_567_8e20].map(shown), ["123456789", "-1000001", "1.23457e20"]);
    }
}
