//! Feeds a parsed file to the user's type, and notes what that type asks for.
//!
//! Programs run this unoptimised, so what runs for every value is a `match` and no chain of adapters.

use std::borrow::Cow;
use std::cell::RefCell;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use tune_source::Type;
use tune_source::json::{self, Fault, Member, Node, Value};

use super::refusal::{NOWHERE, Refusal};
use crate::loading::Notes;

pub fn read<T: DeserializeOwned>(root: &Node<'_>, notes: Option<&mut Notes>) -> Result<T, Fault> {
    let notes = notes.map(RefCell::new);
    let reader = Reader { node: root, notes: notes.as_ref(), fields: &[], is_key: false };
    T::deserialize(reader).map_err(|refusal| {
        let Refusal { offset, reason } = refusal.at(root.span.start);
        Fault { offset, reason }
    })
}

#[derive(Clone, Copy)]
struct Reader<'a, 'n> {
    node: &'a Node<'a>,
    notes: Option<&'a RefCell<&'n mut Notes>>,
    /// Those of the struct around it.
    fields: &'static [&'static str],
    /// A key is always a string, even when it stands for a number.
    is_key: bool,
}

impl<'a> Reader<'a, '_> {
    fn feed<'de, S: DeserializeSeed<'de>>(self, node: &'a Node<'a>, seed: S) -> Result<S::Value, Refusal> {
        match seed.deserialize(Self { node, ..self }) {
            Err(refusal) => Err(refusal.at(node.span.start)),
            value => value,
        }
    }

    fn feed_key<'de, S: DeserializeSeed<'de>>(member: &Member<'_>, seed: S) -> Result<S::Value, Refusal> {
        let key = Node { span: member.start..member.start, value: Value::String(Cow::Borrowed(&member.key)) };
        Reader { node: &key, notes: None, fields: &[], is_key: true }.feed(&key, seed)
    }

    fn note(self, add: impl FnOnce(&mut Notes, usize)) {
        if let Some(notes) = self.notes
            && self.node.span.start != NOWHERE
        {
            add(&mut notes.borrow_mut(), self.node.span.start);
        }
    }

    /// The spelling of a number, which is noted to have the type `ty`.
    fn number(self, ty: Type) -> Option<&'a str> {
        self.note(|notes, at| notes.types.push((at, ty)));
        match &self.node.value {
            Value::Number(spelling) => Some(spelling),
            Value::String(key) if self.is_key => Some(key),
            _ => None,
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
    ($($method:ident $visit:ident $primitive:ident $ty:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            let Some(spelling) = self.number(Type::$ty) else { return self.deserialize_any(visitor) };
            if let Ok(number) = spelling.parse() {
                return visitor.$visit(number);
            }
            match whole(spelling).and_then(|digits| digits.parse().ok()) {
                Some(number) => visitor.$visit(number),
                None => Err(Refusal::new(format_args!(
                    "expected a whole number from {} to {} ({}), found {spelling:.60}",
                    $primitive::MIN, $primitive::MAX, Type::$ty
                ))),
            }
        }
    )*};
}

macro_rules! floats {
    ($($method:ident $visit:ident $primitive:ident $ty:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            let Some(spelling) = self.number(Type::$ty) else { return self.deserialize_any(visitor) };
            match spelling.parse::<$primitive>() {
                Ok(number) if number.is_finite() || self.node.span.start == NOWHERE => visitor.$visit(number),
                _ => Err(Refusal::new(format_args!("{spelling:.60} does not fit {}", Type::$ty))),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(on) => visitor.visit_bool(*on),
            Value::String(text) => visitor.visit_str(text),
            Value::Number(spelling) => match (spelling.parse(), spelling.parse()) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number @ ..0)) => visitor.visit_i64(number),
                _ => Self { notes: None, ..self }.deserialize_f64(visitor),
            },
            Value::Array(items) => {
                let mut elements = Elements { outer: Self { fields: &[], ..self }, rest: items };
                let value = visitor.visit_seq(&mut elements)?;
                match elements.rest.len() {
                    0 => Ok(value),
                    more => {
                        Err(Refusal::new(format!("expected {} elements, found {}", items.len() - more, items.len())))
                    }
                }
            }
            Value::Object(members) => {
                if let Some(Fault { offset, reason }) = json::repeated_key(members) {
                    return Err(Refusal { offset, reason });
                }
                visitor.visit_map(Members { outer: Self { fields: &[], ..self }, rest: members })
            }
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match &self.node.value {
            // A struct refuses a repeated field by itself.
            Value::Object(members) => visitor.visit_map(Members { outer: Self { fields, ..self }, rest: members }),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match &self.node.value {
            Value::String(name) => {
                self.note(|notes, at| notes.choices.push((at, variants)));
                visitor.visit_enum(de::value::StrDeserializer::new(name))
            }
            Value::Object(members) if members.len() == 1 => visitor.visit_enum(Members { outer: self, rest: members }),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if matches!(self.node.value, Value::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match &self.node.value {
            Value::String(key) if self.is_key => visitor.visit_bool(key.parse().map_err(Refusal::new)?),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.note(|notes, at| notes.ignored.push((at, self.fields)));
        visitor.visit_unit()
    }

    integers!(
        deserialize_u8 visit_u8 u8 U8, deserialize_u16 visit_u16 u16 U16, deserialize_u32 visit_u32 u32 U32,
        deserialize_u64 visit_u64 u64 U64, deserialize_u128 visit_u128 u128 U128,
        deserialize_i8 visit_i8 i8 I8, deserialize_i16 visit_i16 i16 I16, deserialize_i32 visit_i32 i32 I32,
        deserialize_i64 visit_i64 i64 I64, deserialize_i128 visit_i128 i128 I128
    );
    floats!(deserialize_f32 visit_f32 f32 F32, deserialize_f64 visit_f64 f64 F64);
    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier
    }
}

struct Elements<'a, 'n> {
    outer: Reader<'a, 'n>,
    rest: &'a [Node<'a>],
}

impl<'de> de::SeqAccess<'de> for Elements<'_, '_> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        let [item, rest @ ..] = self.rest else { return Ok(None) };
        self.rest = rest;
        Ok(Some(self.outer.feed(item, seed)?))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

/// The members of an object. The only one of `{"Variant": content}` is also an enum.
struct Members<'a, 'n> {
    outer: Reader<'a, 'n>,
    rest: &'a [Member<'a>],
}

impl<'de> de::MapAccess<'de> for Members<'_, '_> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        let [member, ..] = self.rest else { return Ok(None) };
        Ok(Some(Reader::feed_key(member, seed)?))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        let [member, rest @ ..] = self.rest else { return Err(Refusal::new("a value was asked for before its key")) };
        self.rest = rest;
        self.outer.feed(&member.node, seed)
    }
}

impl<'de, 'a, 'n> de::EnumAccess<'de> for Members<'a, 'n> {
    type Error = Refusal;
    type Variant = Reader<'a, 'n>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), Refusal> {
        Ok((Reader::feed_key(&self.rest[0], seed)?, Reader { node: &self.rest[0].node, ..self.outer }))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_, '_> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        de::Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        self.feed(self.node, seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_struct("", fields, visitor)
    }
}
