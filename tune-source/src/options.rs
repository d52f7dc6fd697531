//! The options of `tune!` and `#[tunable]`: one grammar for the macros and the scanner.

use std::fmt;
use std::sync::Arc;

use crate::literal::compare_numbers;
use crate::{Kind, Literal, Menu};

/// What follows the value in `tune!(0.5, range = 0.0..=1.0, log)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The values that may be set.
    pub range: Option<Range>,
    /// How far one step of the panel's control goes, in plain form.
    pub step: Option<String>,
    /// Whether the slider has a logarithmic scale.
    pub log: bool,
    /// The name to show in place of the label found in the source.
    pub name: Option<String>,
    /// The heading to show in place of the file and function.
    pub group: Option<String>,
    /// Whether to show a colour picker.
    pub color: bool,
    /// The names to choose from. They come from the enum or the palette, not from the wrapper.
    pub menu: Arc<Menu>,
}

/// A declared range. Its ends are in plain form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    /// The least value.
    pub min: Option<String>,
    /// The upper end.
    pub max: Option<String>,
    /// Whether the upper end itself is outside, as in `0..10`.
    pub max_excluded: bool,
}

impl Options {
    /// Takes one option: its key, and the source text after its `=`. The error says what to write.
    pub fn add(&mut self, key: &str, value: Option<&str>) -> Result<(), String> {
        let text = || value.and_then(|value| Literal::parse(value).ok()).filter(|literal| literal.kind == Kind::String);
        let repeated = match key {
            "range" => {
                let range = value.and_then(Range::parse);
                let range = range.ok_or("write the range with number literals, as in `range = 0.0..=1.0`")?;
                if range.is_empty() {
                    return Err(format!("the range {range} is empty; put the smaller number first"));
                }
                self.range.replace(range).is_some()
            }
            "step" => {
                let step = value.and_then(number).filter(|step| compare_numbers(step, "0").is_gt());
                self.step.replace(step.ok_or("write the step as a number above zero, as in `step = 0.1`")?).is_some()
            }
            "name" | "group" => {
                let text = text().filter(|text| !text.value.trim().is_empty());
                let text = text.ok_or_else(|| format!("write the {key} as a string, as in `{key} = \"Jump\"`"))?;
                (if key == "name" { &mut self.name } else { &mut self.group }).replace(text.value).is_some()
            }
            "log" | "color" => {
                let on =
                    value.map_or(Ok(true), str::parse).map_err(|_| format!("write just `{key}`, with no value"))?;
                std::mem::replace(if key == "log" { &mut self.log } else { &mut self.color }, on)
            }
            _ => {
                return Err(format!(
                    "unknown option `{key}`; the options are `range`, `step`, `log`, `name`, `group` and `color`"
                ));
            }
        };
        if repeated {
            return Err(format!("`{key}` is given twice; remove one"));
        }
        let least = self.range.as_ref().and_then(|range| range.min.as_deref());
        if self.log && least.is_some_and(|least| compare_numbers(least, "0").is_le()) {
            return Err("a `log` scale needs a range above zero, as in `range = 0.001..=1.0`".to_owned());
        }
        Ok(())
    }
}

impl Range {
    /// Reads `0.0..=1.0`, `0..10`, `1..` and the like.
    pub fn parse(text: &str) -> Option<Self> {
        // `0. ..=1.` has a point of its own just before the dots.
        let dots = text.rfind("..")?;
        let (min, rest) = (&text[..dots], &text[dots + 2..]);
        let max = rest.strip_prefix('=');
        let end = |text: &str| if text.trim().is_empty() { Some(None) } else { number(text).map(Some) };
        let range = Self { min: end(min)?, max: end(max.unwrap_or(rest))?, max_excluded: max.is_none() };
        (range.min.is_some() || range.max.is_some()).then_some(range)
    }

    fn is_empty(&self) -> bool {
        let (Some(min), Some(max)) = (&self.min, &self.max) else {
            return false;
        };
        let order = compare_numbers(min, max);
        order.is_gt() || (order.is_eq() && self.max_excluded)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dots = if self.max_excluded { ".." } else { "..=" };
        write!(formatter, "{}{dots}{}", self.min.as_deref().unwrap_or(""), self.max.as_deref().unwrap_or(""))
    }
}

fn number(text: &str) -> Option<String> {
    Literal::parse(text.trim()).ok().filter(|literal| literal.kind.is_number()).map(|literal| literal.value)
}
