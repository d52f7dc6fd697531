//! A shader's numbers, which are Rust's but for their suffixes, a bare point, and GLSL's octal.

use crate::{Kind, Literal, Syntax, Type};

/// A number as Rust would spell it, and what was taken off it or changed.
struct Number<'a> {
    as_rust: String,
    suffix: &'a str,
    /// What the shader has before the digits, where Rust has something else.
    prefix: Option<(&'a str, &'static str)>,
}

impl<'a> Number<'a> {
    fn of(spelling: &'a str) -> Self {
        let unsigned = spelling.trim_start_matches('-').trim_start();
        let suffix = suffix(unsigned);
        let digits = &unsigned[..unsigned.len() - suffix.len()];
        let is_float = suffix.contains(['f', 'F', 'h', 'H']);
        let is_octal = digits.len() > 1 && digits.starts_with('0') && digits.bytes().all(|it| it.is_ascii_digit());
        let prefix = match digits.get(..1) {
            Some(".") => Some((".", "0.")),
            _ if is_hex(digits) => Some((&digits[..2], "0x")),
            _ => (is_octal && !is_float).then_some(("0", "0o")),
        };
        let (own, rusts) = prefix.unwrap_or_default();
        let sign = if spelling.starts_with('-') { "-" } else { "" };
        // Only its suffix makes `2f` a float.
        let as_rust = format!("{sign}{rusts}{}{}", &digits[own.len()..], if is_float { "f64" } else { "" });
        Self { as_rust, suffix, prefix }
    }
}

fn is_hex(spelling: &str) -> bool {
    let unsigned = spelling.trim_start_matches('-').trim_start();
    unsigned.starts_with("0x") || unsigned.starts_with("0X")
}

/// The letters that give a number its type.
pub(super) fn suffix(spelling: &str) -> &str {
    let number = spelling.trim_end_matches(|letter: char| match letter.to_ascii_lowercase() {
        'u' | 'i' | 'l' | 'h' | 's' => true,
        letter => letter == 'f' && !is_hex(spelling),
    });
    &spelling[number.len()..]
}

/// Nobody tunes `0x1.8p3`, or GLSL's `-1u`, which stands for a pattern of bits.
pub(super) fn is_tuned(spelling: &str) -> bool {
    let wraps = spelling.starts_with('-') && suffix(spelling).contains(['u', 'U']);
    !(wraps || (is_hex(spelling) && spelling.contains(['.', 'p', 'P'])))
}

/// Reads a number with its sign, or a bool. Its `suffix` is the type that it has unless its context gives it another.
pub(crate) fn parse(spelling: &str, syntax: Syntax) -> Result<Literal, String> {
    if matches!(spelling, "true" | "false") {
        return Literal::parse(spelling);
    }
    let number = Number::of(spelling);
    let malformed = || format!("`{spelling}` is not a complete number");
    let Literal { kind, value, .. } = Literal::parse(&number.as_rust).map_err(|_| malformed())?;
    let suffix = match (kind, &*number.suffix.to_ascii_lowercase()) {
        (Kind::Float, "lf") => Some(Type::F64),
        // WGSL works out a constant with 64 bits.
        (Kind::Float, "") if value.parse::<f32>().is_ok_and(f32::is_infinite) => Some(Type::F64),
        (Kind::Float, "" | "f" | "h" | "hf") => Some(Type::F32),
        // WGSL leaves the type to the context, and GLSL also takes `0xFFFFFFFF`.
        (Kind::Int, "") => (syntax == Syntax::Glsl && value.parse::<i32>().is_ok()).then_some(Type::I32),
        (Kind::Int, "u") => Some(Type::U32),
        (Kind::Int, "i") => Some(Type::I32),
        (Kind::Int, "lu" | "ul") => Some(Type::U64),
        (Kind::Int, "li" | "l") => Some(Type::I64),
        (Kind::Int, "us") => Some(Type::U16),
        (Kind::Int, "s") => Some(Type::I16),
        _ => return Err(malformed()),
    };
    Ok(Literal { kind, suffix, value })
}

/// Spells a value in plain form the way that `original` is spelled.
pub(crate) fn spell(kind: Kind, original: &str, value: &str) -> String {
    if !kind.is_number() {
        return value.to_owned();
    }
    let number = Number::of(original);
    let spelled = Literal::spell(kind, &number.as_rust, value, "");
    let spelled = if kind == Kind::Float { spelled.trim_end_matches("f64") } else { &spelled };
    let (sign, unsigned) = spelled.split_at(usize::from(spelled.starts_with('-')));
    let with_prefix = number.prefix.and_then(|(own, rusts)| Some((own, unsigned.strip_prefix(rusts)?)));
    let (prefix, digits) = with_prefix.unwrap_or(("", unsigned));
    format!("{sign}{prefix}{digits}{}", number.suffix)
}
