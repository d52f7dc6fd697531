//! Has each format's own crate read a text into the user's type.

use serde::de::DeserializeSeed;
use tune_source::Syntax;
use tune_source::data::Fault;

use super::json::Reader;
use super::watch::{self, Filler};
use crate::loading::{Asked, Input, Rejection, Trace};

pub fn read<T>(
    seed: impl for<'de> DeserializeSeed<'de, Value = T>,
    input: &Input<'_>,
    filler: Option<&Filler<'_>>,
    trace: &mut Trace,
) -> Result<T, Rejection> {
    let value = match input.syntax {
        Syntax::Json => watch::deserialize(seed, Reader::of(input.tree()?), filler, trace)
            .map_err(|refusal| Fault::new(0, refusal.reason)),
        #[cfg(feature = "ron")]
        Syntax::Ron => ron(seed, input.text, filler, trace),
        #[cfg(feature = "toml")]
        Syntax::Toml => toml::de::Deserializer::parse(&tune_source::with_lf(input.text))
            .and_then(|parsed| watch::deserialize(seed, parsed, filler, trace))
            .map_err(|error| Fault::new(error.span().unwrap_or_default().start, error.message())),
        #[cfg(feature = "yaml")]
        Syntax::Yaml => {
            let start = tune_source::mark_length(input.text);
            let text = super::yaml::with_bare_numbers(input);
            watch::deserialize(seed, yaml_serde::Deserializer::from_str(&text[start..]), filler, trace)
                .map_err(|error| super::yaml::fault(start, &error))
        }
        #[allow(unreachable_patterns, reason = "every feature may be on")]
        other => return Err(Fault::new(0, why_unreadable(other).unwrap_or_default()).into()),
    };
    value.map_err(|fault| place(fault, input, trace))
}

/// Why this build cannot read data in a format.
pub fn why_unreadable(syntax: Syntax) -> Option<String> {
    let is_on = match syntax {
        Syntax::Json => true,
        Syntax::Ron => cfg!(feature = "ron"),
        Syntax::Toml => cfg!(feature = "toml"),
        Syntax::Yaml => cfg!(feature = "yaml"),
        Syntax::Wgsl | Syntax::Glsl => return Some("it is a shader, so load it with `Shader::load`".to_owned()),
        Syntax::Fluent => return Some("Fluent holds text, so load it with `Catalog::load`".to_owned()),
    };
    (!is_on).then(|| syntax.needs_feature())
}

#[cfg(feature = "ron")]
fn ron<T>(
    seed: impl for<'de> DeserializeSeed<'de, Value = T>,
    text: &str,
    filler: Option<&Filler<'_>>,
    trace: &mut Trace,
) -> Result<T, Fault> {
    let fault = |error| tune_source::ron_fault(text, &error);
    let with_lf = tune_source::with_lf(&text[tune_source::mark_length(text)..]);
    let mut reader = ron::Deserializer::from_str(&with_lf).map_err(fault)?;
    let value = watch::deserialize(seed, &mut reader, filler, trace).and_then(|value| reader.end().map(|()| value));
    value.map_err(|error| fault(reader.span_error(error)))
}

/// Moves a fault to the value that the type was reading. One in the syntax stays where it is.
fn place(fault: Fault, input: &Input<'_>, trace: &Trace) -> Rejection {
    let root = match input.tree() {
        Ok(root) => root,
        // A type may stumble over a slip before the parser has seen it for one.
        Err(slip) => return slip.into(),
    };
    let Some(step) = trace.failed else { return fault.into() };
    let followed = trace.follow(root);
    let field = followed.path(step);
    // YAML's crate starts with a path of its own.
    let mut reason = match fault.reason.split_once(": ") {
        Some((path, rest)) if input.syntax == Syntax::Yaml && field.starts_with(path.trim_start_matches('.')) => {
            rest.to_owned()
        }
        _ => fault.reason,
    };
    if let Asked::Type(ty) = trace.steps[step].asked
        && ty.kind().is_number()
        && !reason.contains(ty.name())
    {
        reason += &format!(" (the type is {ty})");
    }
    Rejection { fault: Fault::new(followed.offset(step), reason), field }
}
