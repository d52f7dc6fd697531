//! Values that are stored as one string each, for `#[serde(with = "spelled")]`.

use std::collections::HashSet;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};
use tune_source::{Anchor, Digest, Id, Kind, Type};

pub(crate) trait Spelled: Sized {
    /// What it is called in an error.
    const NOUN: &str;

    fn spell(&self) -> String;

    fn read(text: &str) -> Option<Self>;
}

pub(crate) fn serialize<S: Serializer>(value: &impl Spelled, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&value.spell())
}

pub(crate) fn deserialize<'de, T: Spelled, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let text = String::deserialize(deserializer)?;
    T::read(&text).ok_or_else(|| D::Error::custom(format_args!("this is not {}", T::NOUN)))
}

impl Spelled for Kind {
    const NOUN: &str = "a kind of literal, such as `int` or `float`";

    fn spell(&self) -> String {
        self.name().to_owned()
    }

    fn read(text: &str) -> Option<Self> {
        Self::from_name(text)
    }
}

impl Spelled for Vec<Type> {
    const NOUN: &str = "a list of types, such as `f32` or `u8 usize`";

    fn spell(&self) -> String {
        let spell = |ty: &Type| match ty {
            Type::Usize32 | Type::Isize32 => format!("{ty}/32"),
            _ => ty.to_string(),
        };
        self.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    fn read(text: &str) -> Option<Self> {
        let read = |word: &str| match word.strip_suffix("/32") {
            Some(name) => Some(Type::from_name(name)?.with_pointer_bits(32)),
            None => Type::reported_as(word),
        };
        text.split_whitespace().map(read).collect()
    }
}

impl Spelled for HashSet<Id> {
    const NOUN: &str = "a list of ids";

    fn spell(&self) -> String {
        self.iter().map(Id::to_string).collect::<Vec<_>>().join(" ")
    }

    fn read(text: &str) -> Option<Self> {
        text.split_whitespace().map(|id| id.parse().ok()).collect()
    }
}

impl Spelled for Id {
    const NOUN: &str = "an id";

    fn spell(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl Spelled for Anchor {
    const NOUN: &str = "an anchor";

    fn spell(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl Spelled for Digest {
    const NOUN: &str = "a digest";

    fn spell(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}
