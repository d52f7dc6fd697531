//! Renders the messages of a Fluent file, through fluent-bundle.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::resolver::errors::{ReferenceKind, ResolverError};
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use tune_source::data::{Fault, Rejection, catalog};
use unic_langid::LanguageIdentifier;

use super::{Strings, Tokens};
use crate::fluent::Functions;
use crate::loading::LoadError;

/// Finding each one's line takes a pass over the file.
const MAX_PROBLEMS: usize = 100;

/// Reads each version of one Fluent file.
pub struct Reader {
    name: PathBuf,
    functions: Functions,
    /// The texts of the last version, which stand in for entries that no longer parse.
    last: Mutex<Texts>,
}

/// By the id of their message, and then the name of their attribute.
type Texts = BTreeMap<(String, Option<String>), Text>;

#[derive(Clone)]
struct Text {
    spelling: String,
    plain: String,
}

impl Reader {
    pub fn new(name: &Path, functions: &Functions) -> Self {
        Self { name: name.to_owned(), functions: functions.clone(), last: Mutex::default() }
    }

    pub fn read(&self, text: &str) -> Result<Strings, Rejection> {
        let found = tune_source::fluent_entries(text)?;
        let language = self.language(text)?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut texts, mut keys) = (Texts::new(), HashMap::new());
        for entry in catalog::entries(&found.root)? {
            let (id, attribute) = entry.key.split_once('.').map_or((&*entry.key, None), |(id, name)| (id, Some(name)));
            let path = (id.to_owned(), attribute.map(str::to_owned));
            let own = match entry.node.as_str() {
                Some(plain) => Some(Text { spelling: text[entry.node.span.clone()].to_owned(), plain: plain.into() }),
                None => last.get(&path).filter(|_| entry.is_broken()).cloned(),
            };
            let Some(own) = own else { continue };
            let is_term = id.starts_with('-');
            if !is_term {
                keys.insert(entry.key, vec![own.plain.clone()]);
            }
            texts.insert(path, own);
        }
        let messages = Some(Messages::new(source_of(&texts), language, &self.functions));
        *last = texts;
        let placed = |Rejection { fault, field }| LoadError::at(&self.name, text, fault, field);
        Ok(Strings { keys, messages, problems: found.skipped.into_iter().take(MAX_PROBLEMS).map(placed).collect() })
    }

    /// The language of the plurals. If the path names none they are English, provided that the file has no others.
    fn language(&self, text: &str) -> Result<LanguageIdentifier, Fault> {
        if let Some(language) = language_of(&self.name) {
            return Ok(language);
        }
        if let Some(offset) = ["[zero]", "[two]", "[few]", "[many]"].iter().filter_map(|key| text.find(key)).min() {
            let reason = "its plurals need a language; name the file or a folder after it, as in `pl/menu.ftl`";
            return Err(Fault::new(offset, reason));
        }
        Ok("en".parse().unwrap_or_default())
    }
}

/// A file with just these texts.
fn source_of(texts: &Texts) -> String {
    let (mut source, mut last_id) = (String::new(), "");
    for ((id, attribute), text) in texts {
        if id != last_id {
            source.extend(["\n", id, " = "]);
            last_id = id;
        }
        if let Some(name) = attribute {
            source.extend(["\n .", name, " = "]);
        }
        source += &text.spelling;
    }
    source
}

pub struct Messages(FluentBundle<FluentResource>);

impl Messages {
    fn new(source: String, language: LanguageIdentifier, functions: &Functions) -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec![language]);
        // Most fonts of games draw the marks that isolate a token's direction as boxes.
        bundle.set_use_isolating(false);
        // Of two things with one name the first is kept, and a call to a function that lost is reported.
        let _ = bundle.add_resource(FluentResource::try_new(source).unwrap_or_else(|(resource, _)| resource));
        for (name, function) in functions.0.clone() {
            let _ = bundle.add_function(&name, move |positional, named| function(positional, named));
        }
        let _ = bundle.add_builtins();
        Self(bundle)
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
fn language_of(path: &Path) -> Option<LanguageIdentifier> {
    use intl_pluralrules::{PluralRuleType, PluralRules};

    let known = PluralRules::get_locales(PluralRuleType::CARDINAL);
    let is_known = |id: &LanguageIdentifier| known.iter().any(|it| it.language == id.language);
    let in_name = path.file_stem()?.to_str()?.rsplit('.');
    // Further up, `/home/it` is somebody's name.
    let folders = path.ancestors().skip(1).take(3).filter_map(|folder| folder.file_name()?.to_str());
    in_name.chain(folders).filter_map(|name| name.parse().ok()).find(is_known)
}
