//! Decides what a value may be in a search: what the user asks for, what its options say, or a guess.

use tune_host::project::Entry;
use tune_host::store::Target;
use tune_host::{Error, api};
use tune_source::{Kind, Range};

use super::space::{Dimension, Domain, FINEST, Numbers};
use super::statistics::shown;

/// A guess reaches this many times up and down.
const REACH: f64 = 4.0;
/// A range whose ends are this many times apart is searched by ratios.
const WIDE: f64 = 100.0;
/// Beyond it, a float does not hold every integer.
const LARGEST_WHOLE: f64 = 9_007_199_254_740_992.0;

/// `asked` is a range, or values with commas between them.
pub fn dimension(entry: &Entry, asked: Option<&str>) -> Result<Dimension, Error> {
    let target = entry.target.clone();
    let refuse = |reason: String| Error::Refused(format!("{}: {reason}", target.describe()));
    let (domain, guessed_ends) = domain(entry, asked).map_err(refuse)?;
    let start = target.check(&entry.value).unwrap_or_else(|_| entry.value.clone());
    Ok(Dimension { id: entry.id, name: entry.full_name(), target, start, domain, guessed_ends })
}

/// Whether a number moves in whole steps. A data file's `30` does, though its type may take a fraction.
pub fn is_whole(target: &Target) -> bool {
    target.kind == Kind::Int || (target.options.step.as_deref() == Some("1") && !target.literal.contains(['.', 'e']))
}

/// The least and the greatest number that a value's options, or its place in the code, allow.
pub fn bounds(entry: &Entry) -> [Option<f64>; 2] {
    api::Value::new(entry).bounds().map(|bound| bound?.parse().ok())
}

/// Gives the ends that are a guess too.
fn domain(entry: &Entry, asked: Option<&str>) -> Result<(Domain, Vec<f64>), String> {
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
    Ok((Domain::Choices { choices: distinct }, Vec::new()))
}

/// Each end is the one that was asked for, or else the value's own, or else a guess.
fn numbers(entry: &Entry, asked: Option<&Range>) -> Result<(Domain, Vec<f64>), String> {
    let (target, own) = (&entry.target, entry.target.options.range.as_ref());
    let mut ranges = asked.into_iter().chain(own);
    let number = |text: &String| text.parse::<f64>().ok();
    let min = ranges.clone().find_map(|range| number(range.min.as_ref()?));
    let max = ranges.find_map(|range| Some((number(range.max.as_ref()?)?, range.max_excluded)));
    let guesses = [min.is_none(), max.is_none()];
    let is_guessed = guesses.contains(&true);

    let is_fraction = |end: &String| end.contains('.') || number(end).is_some_and(|end| end.fract() != 0.0);
    let asks_for_fractions = asked.iter().flat_map(|it| [&it.min, &it.max]).flatten().any(is_fraction);
    let whole = is_whole(target) && (target.kind == Kind::Int || !asks_for_fractions);
    // The one end that is given may lie beyond the value, and then the guess starts from there.
    let value: f64 = entry.value.parse().unwrap_or_default();
    let (least, most) = guess(entry, value.max(min.unwrap_or(value)).min(max.map_or(f64::INFINITY, |it| it.0)), whole);
    let (min, (max, max_excluded)) = (min.unwrap_or(least), max.unwrap_or((most, false)));
    let between = format!("between {} and {}", shown(min), shown(max));
    let (min, max, max_excluded) = match whole {
        true if max_excluded => (min.ceil(), max.ceil() - 1.0, false),
        true => (min.ceil(), max.floor(), false),
        false => (min, max, max_excluded),
    };
    if min >= max {
        return Err(format!("there is nothing to choose from {between}"));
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
    // An end of the value's type is no guess.
    let step = if whole { 1.0 } else { 0.0 };
    let is_open = |beyond: f64| target.check(&beyond.to_string()).is_ok();
    let mut guessed_ends = Vec::new();
    guessed_ends.extend((guesses[0] && is_open(min - step)).then_some(min));
    guessed_ends.extend((guesses[1] && is_open(max + step)).then_some(max));
    Ok((Domain::Numbers(numbers), guessed_ends))
}

/// A range around `value`, with its sign, and within the entry's type and its bounds.
fn guess(entry: &Entry, value: f64, whole: bool) -> (f64, f64) {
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
