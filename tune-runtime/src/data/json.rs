//! Feeds parsed JSON, or a base in the same form, to the user's type.
//!
//! Programs run this unoptimised, so what runs for every value is a `match` and no chain of adapters.

use std::collections::HashSet;

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use tune_source::data::{Member, Node, Value};

use super::refusal::Refusal;

#[derive(Clone, Copy)]
pub enum Reader<'de> {
    Value(&'de Value<'de>),
    /// A key is always a string, even when it stands for a number.
    Key(&'de str),
}

impl<'de> Reader<'de> {
    pub fn of(node: &'de Node<'de>) -> Self {
        Self::Value(&node.value)
    }

    pub fn of_key(member: &'de Member<'de>) -> Self {
        Self::Key(&member.key)
    }

    /// The text of a number, or of a key, which a map may take for one.
    fn number_spelling(&self) -> Option<&'de str> {
        match *self {
            Self::Value(Value::Number(spelling)) => Some(spelling),
            Self::Key(key) => Some(key),
            Self::Value(_) => None,
        }
    }
}

/// The digits of a whole number that is spelled like `12.0` or `1e3`.
fn whole(spelling: &str) -> Option<String> {
    match spelling.split_once('.') {
        Some((digits, zeros)) if zeros.bytes().all(|byte| byte == b'0') => Some(digits.to_owned()),
        _ if !spelling.contains(['e', 'E']) => (spelling == "-0").then(|| "0".to_owned()),
        _ => spelling.parse().ok().filter(|it: &f64| it.fract() == 0.0 && it.abs() < 9e15).map(|it| it.to_string()),
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $ty:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            let Some(spelling) = self.number_spelling() else { return self.deserialize_any(visitor) };
            let number = match spelling.parse::<$ty>() {
                Ok(number) => Some(number),
                Err(_) => whole(spelling).and_then(|digits| digits.parse().ok()),
            };
            match number {
                // `"01"` would overwrite `"1"`.
                Some(number) if matches!(self, Self::Key(_)) && number.to_string() != spelling => {
                    Err(Refusal::new(format_args!("write this key as \"{number}\"")))
                }
                Some(number) => visitor.$visit(number),
                None => Err(Refusal::new(format_args!(
                    "expected a whole number from {} to {} ({}), found {spelling:.60}",
                    $ty::MIN, $ty::MAX, stringify!($ty)
                ))),
            }
        }
    )*};
}

macro_rules! floats {
    ($($method:ident $visit:ident $ty:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            let Some(spelling) = self.number_spelling() else { return self.deserialize_any(visitor) };
            match spelling.parse::<$ty>() {
                // A base can hold an infinity.
                Ok(number) if number.is_finite() || spelling.ends_with("inf") => visitor.$visit(number),
                _ => Err(Refusal::new(format_args!("{spelling:.60} does not fit {}", stringify!($ty)))),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let value = match self {
            Self::Key(key) => return visitor.visit_borrowed_str(key),
            Self::Value(value) => value,
        };
        match value {
            Value::Bool(on) => visitor.visit_bool(*on),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Number(spelling) => match (spelling.parse(), spelling.parse()) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number @ ..0)) => visitor.visit_i64(number),
                _ => self.deserialize_f64(visitor),
            },
            Value::Array(items) => {
                let mut rest = Elements(items);
                let value = visitor.visit_seq(&mut rest)?;
                match rest.0.len() {
                    0 => Ok(value),
                    more => {
                        Err(Refusal::new(format!("expected {} elements, found {}", items.len() - more, items.len())))
                    }
                }
            }
            Value::Object(members) => visitor.visit_map(Members { rest: members, keys: Some(HashSet::new()) }),
            // JSON has none of the others.
            _ => visitor.visit_unit(),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Refusal> {
        match self {
            // A struct refuses a repeated field by itself.
            Self::Value(Value::Object(members)) => visitor.visit_map(Members { rest: members, keys: None }),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Refusal> {
        match self {
            Self::Key(name) => visitor.visit_enum(de::value::BorrowedStrDeserializer::new(name)),
            Self::Value(Value::String(name)) => visitor.visit_enum(de::value::BorrowedStrDeserializer::new(name)),
            Self::Value(Value::Object(members)) if members.len() == 1 => visitor.visit_enum(Variant(&members[0])),
            Self::Value(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if matches!(self, Self::Value(Value::Null)) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self {
            Self::Key(key) => visitor.visit_bool(key.parse().map_err(Refusal::new)?),
            Self::Value(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self {
            Self::Key(text) => visitor.visit_borrowed_bytes(text.as_bytes()),
            Self::Value(Value::String(text)) => visitor.visit_borrowed_bytes(text.as_bytes()),
            Self::Value(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_unit()
    }

    integers!(
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128
    );
    floats!(deserialize_f32 visit_f32 f32, deserialize_f64 visit_f64 f64);
    serde::forward_to_deserialize_any! {
        char str string unit unit_struct seq tuple tuple_struct map identifier
    }
}

struct Elements<'de>(&'de [Node<'de>]);

impl<'de> de::SeqAccess<'de> for Elements<'de> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        let [item, rest @ ..] = self.0 else { return Ok(None) };
        self.0 = rest;
        Ok(Some(seed.deserialize(Reader::Value(&item.value))?))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Members<'de> {
    rest: &'de [Member<'de>],
    /// Those so far, where a second would silently replace the first.
    keys: Option<HashSet<&'de str>>,
}

impl<'de> de::MapAccess<'de> for Members<'de> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        let [member, ..] = self.rest else { return Ok(None) };
        if let Some(keys) = &mut self.keys
            && !keys.insert(&member.key)
        {
            return Err(Refusal::new("this key is given twice; remove one"));
        }
        Ok(Some(seed.deserialize(Reader::Key(&member.key))?))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        let [member, rest @ ..] = self.rest else { return Err(Refusal::new("a value was asked for before its key")) };
        self.rest = rest;
        seed.deserialize(Reader::Value(&member.node.value))
    }
}

/// The only member of `{"Variant": content}`.
struct Variant<'de>(&'de Member<'de>);

impl<'de> de::EnumAccess<'de> for Variant<'de> {
    type Error = Refusal;
    type Variant = Reader<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Reader<'de>), Refusal> {
        Ok((seed.deserialize(Reader::of_key(self.0))?, Reader::of(&self.0.node)))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'de> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        de::Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_struct("", fields, visitor)
    }
}
