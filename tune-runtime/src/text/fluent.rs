//! Renders the messages of a Fluent file, through fluent-bundle.

use std::path::Path;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::resolver::errors::{ReferenceKind, ResolverError};
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use tune_source::data::Fault;
use unic_langid::LanguageIdentifier;

use super::Tokens;

pub struct Messages(FluentBundle<FluentResource>);

impl Messages {
    /// `language` chooses the plurals. Without one they are English, provided that the file has no others.
    pub fn new(text: &str, language: Option<&str>) -> Result<Self, Fault> {
        let other_plural = ["[zero]", "[two]", "[few]", "[many]"].iter().filter_map(|key| text.find(key)).min();
        if let Some(offset) = other_plural.filter(|_| language.is_none()) {
            let reason = "its plurals need a language; name the file or a folder after it, as in `pl/menu.ftl`";
            return Err(Fault::new(offset, reason));
        }
        let language = language.unwrap_or("en");
        let unknown = |_| Fault::new(0, format!("`{language}` is not a language, such as `en` or `pt-BR`"));
        let mut bundle = FluentBundle::new_concurrent(vec![language.parse::<LanguageIdentifier>().map_err(unknown)?]);
        // Most fonts of games draw the marks that isolate a token's direction as boxes.
        bundle.set_use_isolating(false);
        let refused = |error: &dyn std::fmt::Display| Fault::new(0, error.to_string());
        bundle.add_builtins().map_err(|error| refused(&error))?;
        let resource = FluentResource::try_new(text[tune_source::mark_length(text)..].to_owned());
        bundle
            .add_resource(resource.map_err(|(_, errors)| refused(&errors[0]))?)
            .map_err(|errors| refused(&errors[0]))?;
        Ok(Self(bundle))
    }

    /// `key` is a message's id, or that and an attribute. Each mistake is passed to `fault` as a sentence.
    pub fn render(&self, key: &str, tokens: &Tokens, fault: &mut dyn FnMut(String)) -> String {
        let pattern = match key.split_once('.') {
            Some((id, name)) => self.0.get_message(id).and_then(|it| it.get_attribute(name)).map(|it| it.value()),
            None => self.0.get_message(key).and_then(|message| message.value()),
        };
        let Some(pattern) = pattern else { return key.to_owned() };
        let arguments: FluentArgs<'_> = tokens.iter().map(|(name, value)| (name, argument(value))).collect();
        let mut errors = Vec::new();
        let line = self.0.format_pattern(pattern, Some(&arguments), &mut errors).into_owned();
        errors.iter().for_each(|error| fault(describe(error, tokens)));
        line
    }
}

/// A token is a number if it shows the same as one, so `007` stays text.
fn argument(value: &str) -> FluentValue<'_> {
    let is_digits = value.len() <= 15 && value.bytes().all(|byte| byte.is_ascii_digit() || b".-".contains(&byte));
    match FluentValue::try_number(value) {
        FluentValue::Number(number) if is_digits && number.as_string() == value => FluentValue::Number(number),
        _ => value.into(),
    }
}

fn describe(error: &FluentError, tokens: &Tokens) -> String {
    match error {
        FluentError::ResolverError(ResolverError::Reference(ReferenceKind::Variable { id })) => {
            let hint = tune_source::nearest(id, tokens.iter().map(|(name, _)| name));
            let hint = hint.map(|name| format!("; did you mean `${name}`?")).unwrap_or_default();
            format!("there is no token `${id:.80}`{hint}")
        }
        FluentError::ResolverError(error) => error.to_string(),
        other => other.to_string(),
    }
}

/// The language that a path names: `pl.ftl`, `menu.pl.ftl`, or else the nearest folder, as in `pt-BR/menu.ftl`.
pub fn language_of(path: &Path) -> Option<String> {
    use intl_pluralrules::{PluralRuleType, PluralRules};

    let known = PluralRules::get_locales(PluralRuleType::CARDINAL);
    let is_language = |name: &&str| {
        name.parse::<LanguageIdentifier>().is_ok_and(|id| known.iter().any(|it| it.language == id.language))
    };
    let in_name = path.file_stem()?.to_str()?.rsplit('.');
    // Further up, `/home/it` is somebody's name.
    let folders = path.ancestors().skip(1).take(3).filter_map(|folder| folder.file_name()?.to_str());
    in_name.chain(folders).find(is_language).map(str::to_owned)
}
