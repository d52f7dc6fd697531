//! Whether a value may stand at a site.

use std::cmp::Ordering;

use super::{Kind, Literal, Type};
use crate::menu::plain_colour;
use crate::{Options, Range};

/// The longest string that can be set.
pub const MAX_STRING_BYTES: usize = 64 * 1024;
/// How many choices an error lists.
const MOST_NAMED: usize = 12;

/// What a site accepts.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    /// The sort of literal.
    pub kind: Kind,
    /// Every type that the site is known to have. A site in a macro's body can have several.
    pub types: &'a [Type],
    /// Its declared range.
    pub range: Option<&'a Range>,
    /// The variants of its enum, if it is a choice and they are known.
    pub choices: &'a [String],
    /// Whether those are colours, so that any other colour will do too.
    pub takes_colours: bool,
}

impl<'a> Rules<'a> {
    /// The rules of a site with these options.
    pub fn new(kind: Kind, types: &'a [Type], options: &'a Options) -> Self {
        let (choices, takes_colours) = (&options.menu.names, options.menu.palette.is_some());
        Self { kind, types, range: options.range.as_ref(), choices, takes_colours }
    }

    /// The rules of a site that has no options.
    pub fn of_types(kind: Kind, types: &'a [Type]) -> Self {
        Self { kind, types, range: None, choices: &[], takes_colours: false }
    }

    /// Gives the one plain form of `text`, or says why it does not fit.
    pub fn check(&self, text: &str) -> Result<String, String> {
        let value = self.check_saved(text)?;
        if self.kind == Kind::Float {
            self.check_not_lost(text.trim())?;
        }
        Ok(value)
    }

    /// Like [`Rules::check`], for a value that a file has already. There a float that is too small is zero.
    pub fn check_saved(&self, text: &str) -> Result<String, String> {
        if text.len() > MAX_STRING_BYTES {
            return Err(format!("the value has {} bytes, and the limit is 64 KiB", text.len()));
        }
        let value = match self.kind {
            Kind::Int => self.integer(text.trim())?,
            Kind::Float => self.float(text.trim())?,
            Kind::Bool if matches!(text.trim(), "true" | "false") => return Ok(text.trim().to_owned()),
            Kind::Bool => return Err(format!("{} is not `true` or `false`", quoted(text))),
            Kind::Char if text.chars().count() != 1 => return Err(format!("{} is not one character", quoted(text))),
            Kind::Choice => return self.choice(text.trim()),
            Kind::String if !self.choices.is_empty() => return self.choice(text),
            Kind::Char | Kind::String => return Ok(text.to_owned()),
        };
        match self.range {
            Some(range) if !self.within(&value, range) => Err(format!("{value} is outside the range {range}")),
            _ => Ok(value),
        }
    }

    /// Like [`Rules::check`], for a literal in the source, which must also be of the right sort.
    pub fn check_literal(&self, literal: &Literal) -> Result<String, String> {
        if self.types == [Type::Number] && literal.kind.is_number() && literal.suffix.is_none() {
            return self.check_saved(&literal.value);
        }
        let wrong_type = self.types.iter().find(|&&ty| literal.suffix.is_some_and(|suffix| suffix.name() != ty.name()));
        if literal.kind != self.kind || wrong_type.is_some() {
            let expected = wrong_type.or(self.types.first()).map_or(self.kind.name(), |ty| ty.name());
            let found = literal.suffix.map_or(literal.kind.name(), Type::name);
            return Err(format!("expected {expected}, found {found}"));
        }
        if self.kind == Kind::String { Ok(literal.value.clone()) } else { self.check_saved(&literal.value) }
    }

    /// Whether two values in plain form are the same once they have the site's type.
    pub fn same(&self, left: &str, right: &str) -> bool {
        let plain = |text| if self.kind == Kind::Float { self.float(text) } else { self.integer(text) };
        left == right || (self.kind.is_number() && plain(left).is_ok_and(|left| Ok(left) == plain(right)))
    }

    fn choice(&self, text: &str) -> Result<String, String> {
        if self.choices.iter().any(|choice| choice == text) || (self.choices.is_empty() && is_variant(text)) {
            return Ok(text.to_owned());
        }
        if let Some(colour) = plain_colour(text).filter(|_| self.takes_colours) {
            return Ok(colour);
        }
        let wanted =
            if self.takes_colours { "`#rrggbb`, `#rrggbbaa` or a name of the palette" } else { "one of the variants" };
        let known = match crate::nearest(text, self.choices.iter().map(String::as_str)) {
            _ if self.choices.is_empty() => ", which are not known until the program is built with tune".to_owned(),
            _ if self.choices.len() <= MOST_NAMED => format!(": {}", self.choices.join(", ")),
            Some(name) => format!("; did you mean `{name}`?"),
            None => format!(": {} and {} more", self.choices[..MOST_NAMED].join(", "), self.choices.len() - MOST_NAMED),
        };
        Err(format!("{} is not {wanted}{known}", quoted(text)))
    }

    fn integer(&self, text: &str) -> Result<String, String> {
        let unsigned = text.strip_prefix('+').filter(|rest| !rest.starts_with('-')).unwrap_or(text);
        let whole = unsigned.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
        let value = match Literal::parse(whole.map_or(unsigned, |(whole, _)| whole)) {
            Ok(Literal { kind: Kind::Int, value, .. }) => value,
            Err(_) if !unsigned.is_empty() && unsigned.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Err(format!("{} is too large for any integer type", quoted(text)));
            }
            _ => return Err(format!("{} is not a whole number", quoted(text))),
        };
        let negative = value.starts_with('-').then(|| value.parse::<i128>());
        if let Some(Err(_)) = negative {
            return Err(format!("{value} is too small for any integer type"));
        }
        for (ty, (least, greatest)) in self.types.iter().filter_map(|ty| Some((ty, ty.limits()?))) {
            let fits = match &negative {
                Some(number) => number.as_ref().is_ok_and(|&number| number >= least),
                None => value.parse().is_ok_and(|number: u128| number <= greatest),
            };
            if !fits {
                return Err(format!("{value} does not fit {ty}, which holds {least} to {greatest}"));
            }
        }
        Ok(value)
    }

    fn float(&self, text: &str) -> Result<String, String> {
        let digits = text.replace('_', "");
        let wide = digits.parse::<f64>().map_err(|_| format!("{} is not a number", quoted(text)))?;
        if !wide.is_finite() {
            return Err(format!("{} is not a finite number, so no literal can hold it", quoted(text)));
        }
        if !self.types.contains(&Type::F32) {
            return Ok(format!("{wide:?}"));
        }
        match digits.parse::<f32>() {
            Ok(narrow) if narrow.is_finite() && self.types.len() == 1 => Ok(format!("{narrow:?}")),
            Ok(narrow) if narrow.is_finite() => Ok(format!("{wide:?}")),
            _ => Err(format!("{wide:?} is too large for f32")),
        }
    }

    /// Refuses a float that is not zero, and that its type would round to zero.
    fn check_not_lost(&self, text: &str) -> Result<(), String> {
        let digits = text.replace('_', "");
        let (ty, least, is_zero) = if self.types.contains(&Type::F32) {
            (Type::F32, "1e-45", digits.parse() == Ok(0.0_f32))
        } else {
            (Type::F64, "5e-324", digits.parse() == Ok(0.0_f64))
        };
        let mantissa = digits.split(['e', 'E']).next().unwrap_or_default();
        if is_zero && mantissa.bytes().any(|byte| matches!(byte, b'1'..=b'9')) {
            return Err(format!("{} is too small for {ty}, which has nothing between 0 and {least}", quoted(text)));
        }
        Ok(())
    }

    fn within(&self, value: &str, range: &Range) -> bool {
        let compare = |bound: &str| match self.kind {
            // Rounding the bound as well lets an f32 reach a bound such as 0.1 exactly.
            Kind::Float => compare_numbers(value, &self.float(bound).unwrap_or_else(|_| bound.to_owned())),
            _ => compare_numbers(value, bound),
        };
        range.min.as_deref().is_none_or(|min| compare(min).is_ge())
            && range
                .max
                .as_deref()
                .is_none_or(|max| compare(max).is_lt() || (!range.max_excluded && compare(max).is_eq()))
    }
}

/// Orders numbers in plain form. Two integers are compared exactly, however large.
pub(crate) fn compare_numbers(left: &str, right: &str) -> Ordering {
    if let (Ok(left), Ok(right)) = (left.parse::<i128>(), right.parse::<i128>()) {
        return left.cmp(&right);
    }
    if let (Ok(left), Ok(right)) = (left.parse::<u128>(), right.parse::<u128>()) {
        return left.cmp(&right);
    }
    let float = |text: &str| text.parse::<f64>().unwrap_or_default();
    float(left).partial_cmp(&float(right)).unwrap_or(Ordering::Equal)
}

pub(crate) fn is_variant(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}
