//! Reads a file against a layout. It touches no object, so it can run on any thread and fail at any point.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};

use crate::layout::{Layout, Shape, TextAccess};
use crate::strings;

/// What a file has for one member.
pub enum Value {
    /// All of the member's bytes.
    Bytes(Box<[u8]>),
    Text(String, TextAccess),
}

/// The members that a file lists, by their offsets in the object.
pub type Members = BTreeMap<usize, Value>;

/// Reads a whole file.
#[derive(Clone)]
pub struct Reading {
    pub layout: Layout,
    /// In RON a struct may have a name, and Rust writes a fixed array as a tuple.
    pub is_ron: bool,
}

impl<'de> DeserializeSeed<'de> for Reading {
    type Value = Members;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Members, D::Error> {
        let mut members = Members::new();
        Part { layout: &self.layout, is_ron: self.is_ron, offset: 0, members: &mut members }
            .deserialize(deserializer)?;
        Ok(members)
    }
}

/// The part of the object that is being read.
struct Part<'a> {
    layout: &'a Layout,
    is_ron: bool,
    offset: usize,
    members: &'a mut Members,
}

impl Part<'_> {
    fn inner<'a>(&'a mut self, start: usize, layout: &'a Layout) -> Part<'a> {
        Part { layout, is_ron: self.is_ron, offset: self.offset + start, members: self.members }
    }
}

impl<'de> DeserializeSeed<'de> for Part<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        macro_rules! number {
            ($ty:ty) => {
                Value::Bytes(<$ty>::deserialize(from)?.to_ne_bytes().into())
            };
        }
        let value = match (&self.layout.shape, self.layout.size) {
            (Shape::Array(_), _) if self.is_ron => return from.deserialize_any(self),
            (Shape::Array(_), _) => return from.deserialize_seq(self),
            (Shape::Struct(names, _), _) if self.is_ron => return from.deserialize_struct("", names, self),
            (Shape::Struct(names, _), _) => return from.deserialize_struct("struct", names, self),
            (Shape::Bool, _) => Value::Bytes([u8::from(bool::deserialize(from)?)].into()),
            (Shape::Int, 1) => number!(i8),
            (Shape::Int, 2) => number!(i16),
            (Shape::Int, 4) => number!(i32),
            (Shape::Int, _) => number!(i64),
            (Shape::Uint, 1) => number!(u8),
            (Shape::Uint, 2) => number!(u16),
            (Shape::Uint, 4) => number!(u32),
            (Shape::Uint, _) => number!(u64),
            (Shape::Float, 4) => Value::Bytes(finite::<f32, D>(from)?.to_ne_bytes().into()),
            (Shape::Float, _) => Value::Bytes(finite::<f64, D>(from)?.to_ne_bytes().into()),
            (Shape::Chars, size) => chars(String::deserialize(from)?, size).map_err(Error::custom)?,
            (Shape::String, _) => {
                let kept = strings::kept(&String::deserialize(from)?).map_err(Error::custom)?;
                Value::Bytes(kept.as_ptr().expose_provenance().to_ne_bytes().into())
            }
            (Shape::Text(access), _) => Value::Text(String::deserialize(from)?, *access),
        };
        self.members.insert(self.offset, value);
        Ok(())
    }
}

/// The crates of RON, TOML and YAML read a number that is too large as an infinity.
fn finite<'de, Float: Deserialize<'de> + Copy + Into<f64>, D: Deserializer<'de>>(from: D) -> Result<Float, D::Error> {
    let number = Float::deserialize(from)?;
    if number.into().is_finite() { Ok(number) } else { Err(Error::custom("the number is out of range")) }
}

fn chars(text: String, size: usize) -> Result<Value, String> {
    if text.contains('\0') {
        return Err(strings::HAS_NUL.to_owned());
    }
    if text.len() >= size {
        return Err(format!("it has {} bytes, and there is room for {}", text.len(), size - 1));
    }
    let mut bytes = text.into_bytes();
    bytes.resize(size, 0);
    Ok(Value::Bytes(bytes.into()))
}

impl<'de> Visitor<'de> for Part<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if matches!(self.layout.shape, Shape::Array(_)) { "an array" } else { "an object" })
    }

    /// RON cannot tell this from a struct or a tuple that lists nothing.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if self.is_ron { Ok(()) } else { Err(Error::invalid_type(Unexpected::Unit, &self)) }
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        let Shape::Array(element) = &self.layout.shape else {
            return Err(Error::custom("expected an object, found an array"));
        };
        for start in (0..self.layout.size).step_by(element.size) {
            if elements.next_element_seed(self.inner(start, element))?.is_none() {
                return Ok(());
            }
        }
        match elements.next_element::<IgnoredAny>()? {
            Some(_) => {
                Err(Error::custom(format_args!("there is room for {} elements", self.layout.size / element.size)))
            }
            None => Ok(()),
        }
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        let Shape::Struct(names, members) = &self.layout.shape else {
            return Err(Error::custom("expected an array, found an object"));
        };
        let mut is_given = vec![false; names.len()];
        while let Some(index) = entries.next_key_seed(Key(names))? {
            let Some(index) = index else {
                entries.next_value::<IgnoredAny>()?;
                continue;
            };
            if std::mem::replace(&mut is_given[index], true) {
                return Err(Error::duplicate_field(names[index]));
            }
            let (start, layout) = &members[index];
            entries.next_value_seed(self.inner(*start, layout))?;
        }
        Ok(())
    }
}

/// Reads a key as its index among these names.
struct Key(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Option<usize>, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Option<usize>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a field's name")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Option<usize>, E> {
        Ok(self.0.iter().position(|&name| name == key))
    }
}
