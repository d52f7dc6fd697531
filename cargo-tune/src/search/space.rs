//! The values that a search varies, and what each of them can be.

use serde::{Deserialize, Serialize};
use tune_host::project::Entry;
use tune_host::store::Target;
use tune_host::{Error, api};
use tune_source::{Id, Kind, Range};

use super::statistics::shown;
use super::study::Varied;
use super::trial::Values;

/// The digits of a value that is tried. More would only make the trials harder to read.
pub const FINEST: i32 = 6;
/// A guess reaches this many times up and down.
const REACH: f64 = 4.0;
/// A range whose ends are this many times apart is searched by ratios.
const WIDE: f64 = 100.0;
/// Beyond it, a float does not hold every integer.
const LARGEST_WHOLE: f64 = 9_007_199_254_740_992.0;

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
    /// Whether nobody has said where its range ends.
    pub is_guessed: bool,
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
    /// `asked` is a range, or values with commas between them.
    pub fn new(entry: &Entry, asked: Option<&str>) -> Result<Self, Error> {
        let target = entry.target.clone();
        let refuse = |reason: String| Error::Refused(format!("{}: {reason}", target.describe()));
        let (domain, is_guessed) = domain(entry, asked).map_err(refuse)?;
        let start = target.check(&entry.value).unwrap_or_else(|_| entry.value.clone());
        Ok(Self { id: entry.id, name: entry.full_name(), target, start, domain, is_guessed })
    }

    /// As a study stores it.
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
    fn rounded(&self, number: f64, digits: i32) -> Option<f64> {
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

/// Whether a number moves in whole steps. A data file's `30` does, though its type may take a fraction.
pub fn is_whole(target: &Target) -> bool {
    target.kind == Kind::Int || (target.options.step.as_deref() == Some("1") && !target.literal.contains(['.', 'e']))
}

/// The least and the greatest number that a value's options, or its place in the code, allow.
pub fn bounds(entry: &Entry) -> [Option<f64>; 2] {
    api::Value::new(entry).bounds().map(|bound| bound?.parse().ok())
}

/// Gives whether it is a guess too.
fn domain(entry: &Entry, asked: Option<&str>) -> Result<(Domain, bool), String> {
    let target = &entry.target;
    let choices = match asked {
        Some(text) if target.kind.is_number() && text.contains("..") => {
            let range = Range::parse(text).ok_or_else(|| format!("`{text}` is no range; write one as in `0.4..1`"))?;
            return numbers(entry, Some(&range));
        }
        Some(text) => text.split(',').map(|value| target.check(value)).collect::<Result<_, _>>()?,
        None if target.kind.is_number() => return numbers(entry, None),
        None if target.kind == Kind::Bool => vec!["false".to_owned(), "true".to_owned()],
        None => target.options.menu.names.clone(),
    };
    let mut distinct: Vec<String> = Vec::new();
    for choice in choices {
        distinct.extend((!distinct.contains(&choice)).then_some(choice));
    }
    if distinct.len() < 2 {
        return Err("give at least two values to try, as in `=1,2,5`, or a range of numbers".to_owned());
    }
    Ok((Domain::Choices { choices: distinct }, false))
}

/// Each end is the one that was asked for, or else the value's own, or else a guess.
fn numbers(entry: &Entry, asked: Option<&Range>) -> Result<(Domain, bool), String> {
    let (target, own) = (&entry.target, entry.target.options.range.as_ref());
    let mut ranges = asked.into_iter().chain(own);
    let number = |text: &String| text.parse::<f64>().ok();
    let min = ranges.clone().find_map(|range| number(range.min.as_ref()?));
    let max = ranges.find_map(|range| Some((number(range.max.as_ref()?)?, range.max_excluded)));
    let is_guessed = min.is_none() || max.is_none();

    let asks_for_fractions = asked.iter().flat_map(|it| [&it.min, &it.max]).flatten().any(|end| end.contains('.'));
    let whole = is_whole(target) && (target.kind == Kind::Int || !asks_for_fractions);
    let (least, most) = guess(entry, whole);
    let (min, (max, max_excluded)) = (min.unwrap_or(least), max.unwrap_or((most, false)));
    let (min, max, max_excluded) = match whole {
        true if max_excluded => (min.ceil(), max.ceil() - 1.0, false),
        true => (min.ceil(), max.floor(), false),
        false => (min, max, max_excluded),
    };
    if min >= max {
        return Err(format!("there is nothing to choose from between {} and {}", shown(min), shown(max)));
    }
    if !(max - min).is_finite() || (whole && min.abs().max(max.abs()) > LARGEST_WHOLE) {
        return Err("the range is too wide; integers can vary up to 2^53".to_owned());
    }
    let log = min > 0.0 && (target.options.log || max / min >= if is_guessed { REACH * REACH / 2.0 } else { WIDE });
    let numbers = Numbers { min, max, max_excluded, whole, log };
    let last = if max_excluded { numbers.rounded(max, FINEST).unwrap_or(min) } else { max };
    for end in [min, last] {
        target.check(&end.to_string())?;
    }
    Ok((Domain::Numbers(numbers), is_guessed))
}

/// A range around the value in force, with its sign, and within its type and its bounds.
fn guess(entry: &Entry, whole: bool) -> (f64, f64) {
    let value: f64 = entry.value.parse().unwrap_or_default();
    let tidy = |number: f64| if whole { number.round() } else { shown(number).parse().unwrap_or(number) };
    let (near, far) = (tidy(value / REACH), tidy(value * REACH));
    let (least, most) = match value {
        0.0 if whole => (0.0, 10.0),
        0.0 => (-1.0, 1.0),
        _ => (near.min(far), near.max(far)),
    };
    let [lower, upper] = bounds(entry);
    let limits = entry.target.types.iter().filter_map(|ty| ty.limits()).map(|(min, max)| (min as f64, max as f64));
    let bounded = (lower.map_or(least, |lower| lower.max(least)), upper.map_or(most, |upper| upper.min(most)));
    limits.fold(bounded, |(least, most), (min, max)| (least.max(min), most.min(max)))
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
