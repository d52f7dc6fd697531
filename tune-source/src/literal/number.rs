//! Reading number literals, and spelling new values as their authors would.

use super::{Kind, Literal, Type};

/// A number literal cut into its parts, each as it was spelled.
struct Parts<'a> {
    negative: bool,
    /// `0x`, `0o`, `0b` or nothing.
    prefix: &'a str,
    radix: u32,
    whole: &'a str,
    /// What follows the point, if there is one.
    fraction: Option<&'a str>,
    /// With its `e` and its sign.
    exponent: &'a str,
    /// With any underscores before it.
    suffix: &'a str,
}

impl<'a> Parts<'a> {
    fn of(spelling: &'a str) -> Self {
        let unsigned = spelling.strip_prefix('-').unwrap_or(spelling).trim_start();
        let radix = match unsigned.as_bytes() {
            [b'0', b'x', ..] => 16,
            [b'0', b'o', ..] => 8,
            [b'0', b'b', ..] => 2,
            _ => 10,
        };
        let (prefix, rest) = unsigned.split_at(if radix == 10 { 0 } else { 2 });
        let (whole, mut rest) = digits(rest, radix);
        let (mut fraction, mut exponent) = (None, "");
        if radix == 10 {
            if let Some(after) = rest.strip_prefix('.') {
                let (taken, left) = digits(after, 10);
                (fraction, rest) = (Some(taken), left);
            }
            if let Some(after) = rest.trim_start_matches('_').strip_prefix(['e', 'E']) {
                let (taken, left) = digits(after.strip_prefix(['+', '-']).unwrap_or(after), 10);
                if !taken.is_empty() {
                    exponent = rest[..rest.len() - left.len()].trim_start_matches('_');
                    rest = left;
                }
            }
        }
        Self { negative: spelling.starts_with('-'), prefix, radix, whole, fraction, exponent, suffix: rest }
    }
}

/// Splits off leading digits. Underscores after the last digit stay with the rest.
fn digits(text: &str, radix: u32) -> (&str, &str) {
    let end = text.find(|c: char| c != '_' && !c.is_digit(radix)).unwrap_or(text.len());
    text.split_at(text[..end].trim_end_matches('_').len())
}

/// The sort of a number that is spelled in its plain form, as most are: `12` or `0.25`.
///
/// A data file can have 50,000, and this runs unoptimised.
fn plain_kind(spelling: &[u8]) -> Option<Kind> {
    let unsigned = if let [b'-', rest @ ..] = spelling { rest } else { spelling };
    let (mut point, mut index) = (None, 0);
    while index < unsigned.len() {
        match unsigned[index] {
            b'0'..=b'9' => {}
            b'.' if point.is_none() => point = Some(index),
            _ => return None,
        }
        index += 1;
    }
    match (unsigned, point) {
        // Up to 15 digits survive an `f64`.
        _ if unsigned.len() > 15 => None,
        ([b'1'..=b'9', ..], None) => Some(Kind::Int),
        ([b'0', b'.', b'0', b'0', b'0', b'0', ..], _) => None,
        ([b'1'..=b'9', ..] | [b'0', b'.', ..], Some(_)) => {
            matches!(unsigned, [.., b'1'..=b'9'] | [.., b'.', b'0']).then_some(Kind::Float)
        }
        _ => None,
    }
}

pub(super) fn parse(spelling: &str) -> Result<Literal, String> {
    if let Some(kind) = plain_kind(spelling.as_bytes()) {
        return Ok(Literal { kind, suffix: None, value: spelling.to_owned() });
    }
    let parts = Parts::of(spelling);
    let malformed = || format!("`{spelling}` is not a complete number");
    let suffix = match parts.suffix.trim_start_matches('_') {
        "" => None,
        name => Some(Type::from_name(name).filter(|ty| ty.kind().is_number()).ok_or_else(malformed)?),
    };
    let looks_float = parts.fraction.is_some() || !parts.exponent.is_empty();
    let kind = suffix.map_or(if looks_float { Kind::Float } else { Kind::Int }, Type::kind);
    let starts_with_digit = !parts.whole.is_empty() && (parts.radix != 10 || !parts.whole.starts_with('_'));
    if !starts_with_digit || (kind == Kind::Int && looks_float) || (kind == Kind::Float && parts.radix != 10) {
        return Err(malformed());
    }
    let sign = if parts.negative { "-" } else { "" };
    let too_large = || format!("`{spelling}` is too large for any type");
    let value = if kind == Kind::Int {
        match u128::from_str_radix(&parts.whole.replace('_', ""), parts.radix).map_err(|_| too_large())? {
            0 => "0".to_owned(),
            magnitude => format!("{sign}{magnitude}"),
        }
    } else {
        let text = format!("{sign}{}.{}{}", parts.whole, parts.fraction.unwrap_or(""), parts.exponent);
        let number = text.replace('_', "").parse::<f64>().ok().filter(|number| number.is_finite());
        format!("{:?}", number.ok_or_else(too_large)?)
    };
    Ok(Literal { kind, suffix, value })
}

pub(super) fn spell_integer(original: &str, value: &str) -> String {
    let parts = Parts::of(original);
    let (sign, magnitude) = split_sign(value);
    let magnitude: u128 = magnitude.parse().unwrap_or_default();
    let old_digits = parts.whole.replace('_', "");
    let padded = parts.radix != 10 || (old_digits.len() > 1 && old_digits.starts_with('0'));
    let width = if padded { old_digits.len() } else { 1 };
    let has = |test: fn(&u8) -> bool| old_digits.as_bytes().iter().any(test);
    let digits = match parts.radix {
        2 => format!("{magnitude:0width$b}"),
        8 => format!("{magnitude:0width$o}"),
        16 if has(u8::is_ascii_lowercase) => format!("{magnitude:0width$x}"),
        16 => format!("{magnitude:0width$X}"),
        _ => format!("{magnitude:0width$}"),
    };
    let lead = &parts.whole[..parts.whole.len() - parts.whole.trim_start_matches('_').len()];
    format!("{sign}{}{lead}{}{}", parts.prefix, group_whole(&digits, &parts.whole[lead.len()..]), parts.suffix)
}

pub(super) fn spell_float(original: &str, value: &str) -> String {
    let parts = Parts::of(original);
    let (sign, magnitude) = split_sign(value);
    let number: f64 = magnitude.parse().unwrap_or_default();
    // Nobody spells 1e30 with thirty zeros, whatever stood there before.
    let extreme = number != 0.0 && !(1e-9..1e16).contains(&number);
    let scientific = extreme || !parts.exponent.is_empty();
    let text = if scientific { format!("{number:e}") } else { format!("{number}") };
    let (mantissa, power) = text.split_once('e').unwrap_or((&text, ""));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));

    let mut spelled = format!("{sign}{}", group_whole(whole, parts.whole));
    let typed = !parts.suffix.trim_start_matches('_').is_empty();
    spelled += &match (fraction, parts.fraction) {
        ("", Some("")) if !scientific => ".".to_owned(),
        ("", None) if scientific || typed => String::new(),
        ("", _) if scientific && parts.exponent.is_empty() => String::new(),
        ("", _) => ".0".to_owned(),
        (_, old) => format!(".{}", group_fraction(fraction, old.unwrap_or(""))),
    };
    if scientific {
        spelled.push(if parts.exponent.starts_with('E') { 'E' } else { 'e' });
        if parts.exponent.contains('+') && !power.starts_with('-') {
            spelled.push('+');
        }
        spelled += power;
    }
    spelled + parts.suffix
}

fn split_sign(value: &str) -> (&str, &str) {
    value.split_at(usize::from(value.starts_with('-')))
}

/// Groups `digits` from the right, in groups as large as the last one of `original`.
fn group_whole(digits: &str, original: &str) -> String {
    let Some((_, last)) = original.rsplit_once('_') else {
        return digits.to_owned();
    };
    join_groups(digits.as_bytes().rchunks(last.len().max(1)).rev())
}

/// Groups `digits` from the left, in groups as large as the first one of `original`.
fn group_fraction(digits: &str, original: &str) -> String {
    let Some((first, _)) = original.split_once('_') else {
        return digits.to_owned();
    };
    join_groups(digits.as_bytes().chunks(first.len().max(1)))
}

fn join_groups<'a>(groups: impl Iterator<Item = &'a [u8]>) -> String {
    groups.map(String::from_utf8_lossy).collect::<Vec<_>>().join("_")
}
