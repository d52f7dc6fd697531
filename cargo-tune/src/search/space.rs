//! The values that a search varies, and what each of them can be.

use serde::{Deserialize, Serialize};
use tune_host::store::Target;
use tune_source::Id;

use super::trial::Values;

/// The digits of a value that is tried. More would only make the trials harder to read.
pub const FINEST: i32 = 6;
/// A value is at an end of its range if it is within this share of it.
const NEAR: f64 = 0.02;

/// A value in plain form for each dimension of a space.
pub type Point = Vec<String>;

pub struct Space(pub Vec<Dimension>);

pub struct Dimension {
    pub id: Id,
    pub name: String,
    pub target: Target,
    /// Its value in the baseline.
    pub start: String,
    pub domain: Domain,
    /// The ends of its range that are only a guess.
    pub guessed_ends: Vec<f64>,
}

/// A dimension as a study stores it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Varied {
    pub id: String,
    pub name: String,
    pub start: String,
    #[serde(flatten)]
    pub domain: Domain,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Domain {
    Numbers(Numbers),
    Choices { choices: Vec<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Numbers {
    pub min: f64,
    pub max: f64,
    pub max_excluded: bool,
    pub whole: bool,
    pub log: bool,
}

impl Space {
    pub fn start(&self) -> Point {
        self.0.iter().map(|dimension| dimension.start.clone()).collect()
    }

    pub fn values(&self, point: &Point) -> Values {
        self.0.iter().map(|dimension| dimension.id).zip(point.iter().cloned()).collect()
    }

    /// The indices of the dimensions in which `point` differs from the start.
    pub fn changes(&self, point: &Point) -> Vec<usize> {
        (0..self.0.len()).filter(|&index| point[index] != self.0[index].start).collect()
    }

    /// `gain = 7.25, steps = 12`
    pub fn describe(&self, point: &Point) -> String {
        let change = |index: usize| format!("{} = {}", self.0[index].name, point[index]);
        self.changes(point).into_iter().map(change).collect::<Vec<_>>().join(", ")
    }

    /// The point at a position from 0 to 1 in each dimension.
    pub fn at(&self, positions: &[f64]) -> Point {
        self.0.iter().zip(positions).map(|(dimension, &position)| dimension.at(position)).collect()
    }

    /// Every point, if there are at most `most`.
    pub fn grid(&self, most: usize) -> Option<Vec<Point>> {
        let mut points = vec![Point::new()];
        for dimension in &self.0 {
            let all = dimension.all(most / points.len())?;
            let longer = |point: &Point| all.iter().map(|it| [&point[..], std::slice::from_ref(it)].concat()).collect();
            points = points.iter().flat_map::<Vec<Point>, _>(longer).collect();
        }
        Some(points)
    }

    /// The points that have the next integer, or another choice, in one dimension.
    pub fn neighbours(&self, point: &Point) -> Vec<Point> {
        let of_one = |(index, dimension): (usize, &Dimension)| {
            dimension.neighbours(&point[index]).into_iter().map(move |value| with(point, index, value))
        };
        self.0.iter().enumerate().flat_map(of_one).collect()
    }
}

/// `point`, with another value in one dimension.
pub fn with(point: &Point, index: usize, value: String) -> Point {
    let mut other = point.clone();
    other[index] = value;
    other
}

impl Dimension {
    pub fn varied(&self) -> Varied {
        Varied {
            id: self.id.to_string(),
            name: self.name.clone(),
            start: self.start.clone(),
            domain: self.domain.clone(),
        }
    }

    /// Each integer and each choice has an equal share of the positions from 0 to 1.
    pub fn at(&self, position: f64) -> String {
        match &self.domain {
            Domain::Choices { choices } => {
                choices[((position * choices.len() as f64) as usize).min(choices.len() - 1)].clone()
            }
            Domain::Numbers(numbers) => {
                let (low, high) = numbers.scaled_ends();
                let scaled = low + position * (high - low);
                self.nearest(if numbers.log { scaled.exp() } else { scaled })
            }
        }
    }

    /// The opposite of [`Self::at`]. A value that is outside gets the nearest end, or the middle.
    pub fn position(&self, value: &str) -> f64 {
        match &self.domain {
            Domain::Choices { choices } => {
                let index = choices.iter().position(|choice| choice == value);
                index.map_or(0.5, |index| (index as f64 + 0.5) / choices.len() as f64)
            }
            Domain::Numbers(numbers) => {
                let (low, high) = numbers.scaled_ends();
                let number = value.parse().unwrap_or(numbers.min).clamp(numbers.min, numbers.max);
                (numbers.scaled(number) - low) / (high - low)
            }
        }
    }

    /// Whether a value is so near an end of a guessed range that better ones may lie beyond it.
    pub fn is_at_guessed_end(&self, value: &str) -> bool {
        let Domain::Numbers(numbers) = &self.domain else { return false };
        let (Ok(number), (low, high)) = (value.parse(), numbers.scaled_ends()) else { return false };
        let is_near = |end: &f64| (numbers.scaled(number) - numbers.scaled(*end)).abs() <= (high - low) * NEAR;
        self.guessed_ends.iter().any(is_near)
    }

    /// The value that is tried for a number.
    pub fn nearest(&self, number: f64) -> String {
        let Domain::Numbers(numbers) = &self.domain else { return self.start.clone() };
        let number = number.clamp(numbers.min, numbers.max);
        let rounded = if numbers.whole { Some(number.round()) } else { numbers.rounded(number, FINEST) };
        rounded.and_then(|rounded| self.plain(rounded)).unwrap_or_else(|| self.start.clone())
    }

    /// A value with fewer digits. They count from the width of the range, or from the value on a log scale.
    pub fn rounded(&self, value: &str, digits: i32) -> String {
        let rounded = match &self.domain {
            Domain::Numbers(numbers) if value != self.start => {
                value.parse().ok().and_then(|it| numbers.rounded(it, digits))
            }
            _ => None,
        };
        rounded.and_then(|rounded| self.plain(rounded)).unwrap_or_else(|| value.to_owned())
    }

    fn plain(&self, number: f64) -> Option<String> {
        // Adding zero turns a negative zero into a plain one.
        self.target.check(&(number + 0.0).to_string()).ok()
    }

    fn all(&self, most: usize) -> Option<Vec<String>> {
        match &self.domain {
            Domain::Choices { choices } => (choices.len() <= most).then(|| choices.clone()),
            Domain::Numbers(Numbers { min, max, whole: true, .. }) if max - min < most as f64 => {
                (0..=(max - min) as usize).map(|step| self.plain(min + step as f64)).collect()
            }
            Domain::Numbers(_) => None,
        }
    }

    fn neighbours(&self, value: &str) -> Vec<String> {
        match (&self.domain, value.parse::<f64>()) {
            (Domain::Choices { choices }, _) => choices.iter().filter(|&choice| choice != value).cloned().collect(),
            (Domain::Numbers(numbers), Ok(number)) if numbers.whole => {
                let inside = [number - 1.0, number + 1.0].into_iter().filter(|&next| numbers.contains(next));
                inside.filter_map(|next| self.plain(next)).collect()
            }
            (Domain::Numbers(_), _) => Vec::new(),
        }
    }
}

impl Numbers {
    fn contains(&self, number: f64) -> bool {
        number >= self.min && (number < self.max || (number == self.max && !self.max_excluded))
    }

    fn scaled(&self, number: f64) -> f64 {
        if self.log { number.ln() } else { number }
    }

    fn scaled_ends(&self) -> (f64, f64) {
        let margin = if self.whole { 0.5 } else { 0.0 };
        (self.scaled(self.min - margin), self.scaled(self.max + margin))
    }

    /// `None` if the range has no such number nearby.
    pub fn rounded(&self, number: f64, digits: i32) -> Option<f64> {
        let size = if self.log { number } else { self.max - self.min };
        let exponent = (size.log10().ceil() as i32).saturating_sub(digits);
        let exponent = if self.whole { exponent.max(0) } else { exponent };
        let steps = (number / 10_f64.powi(exponent)).round();
        // Parsing gives the float that is nearest to the decimal number, which a product does not.
        let nearby = [steps, steps - 1.0, steps + 1.0].map(|steps| format!("{steps}e{exponent}").parse().ok());
        nearby.into_iter().flatten().find(|&number| self.contains(number))
    }
}

impl std::fmt::Display for Domain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Choices { choices } => formatter.write_str(&choices.join(",")),
            Self::Numbers(Numbers { min, max, max_excluded, log, .. }) => {
                let (dots, scale) = (if *max_excluded { ".." } else { "..=" }, if *log { ", by ratios" } else { "" });
                write!(formatter, "{min}{dots}{max}{scale}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Numbers;

    #[test]
    fn rounding_stays_in_the_range_and_near_the_number() {
        let mut random = fastrand::Rng::with_seed(31);
        for _ in 0..5000 {
            let scale = 10_f64.powi(random.i32(-9..9));
            let min = (random.f64() - 0.3) * scale;
            let max = min + (random.f64() + 0.01) * scale;
            let numbers =
                Numbers { min, max, max_excluded: random.bool(), whole: false, log: min > 0.0 && random.bool() };
            let between = min + random.f64() * (max - min);
            let number = random.choice([min, max, between]).unwrap();
            let rounded = numbers.rounded(number, super::FINEST).unwrap();
            assert!(numbers.contains(rounded) && (rounded - number).abs() < 1e-4 * scale, "{number} in {numbers:?}");
        }
    }

    #[test]
    fn digits_count_from_the_range_or_from_the_number() {
        let linear = Numbers { min: 0.0, max: 10.0, max_excluded: true, whole: false, log: false };
        assert_eq!([1, 2, 3].map(|digits| linear.rounded(7.2549, digits).unwrap()), [7.0, 7.3, 7.25]);
        assert_eq!([1e-7, 9.99].map(|number| linear.rounded(number, 1).unwrap()), [0.0, 9.0]);
        assert_eq!(Numbers { min: 1e-6, log: true, ..linear }.rounded(0.003_14, 2), Some(0.0031));
    }
}
