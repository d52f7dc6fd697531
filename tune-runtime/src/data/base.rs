//! The base of `load_over`, in a form that a file can be merged into.
//!
//! JSON would not do: it has no infinity, and cannot tell an enum from a struct with one field.

use serde::ser::{self, Serialize, Serializer};
use tune_source::data::{Member, Node, Value};

use super::refusal::Refusal;

type Name = &'static str;

pub enum Base {
    Null,
    Bool(bool),
    Number(String),
    String(String),
    UnitVariant { of: Name, name: Name },
    Array(Vec<Self>),
    Object(Object),
}

pub struct Object {
    pub sort: Sort,
    /// That of a struct.
    pub name: Name,
    /// The newtypes around it, which RON may name.
    pub newtypes: Vec<Name>,
    pub fields: Vec<(String, Base)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// Also a variant of a tagged or untagged enum.
    Struct,
    /// A struct with `flatten`, which serde writes as a map of unknown length.
    Flattened,
    Map,
    /// Its only field is a variant, which another replaces.
    Variant,
}

impl Base {
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, Refusal> {
        value.serialize(Writer)
    }

    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        let [key, rest @ ..] = path else { return Some(self) };
        let Self::Object(object) = self else { return None };
        object.fields.iter().find(|(own, _)| own == key)?.1.at(rest)
    }

    pub fn object_at(&self, path: &[&str]) -> Option<&Object> {
        if let Self::Object(object) = self.at(path)? { Some(object) } else { None }
    }

    /// As if it had been parsed from JSON.
    pub fn node(&self) -> Node<'_> {
        let value = match self {
            Self::Null => Value::Null,
            Self::Bool(on) => Value::Bool(*on),
            Self::Number(spelling) => Value::Number(spelling.into()),
            Self::String(text) => Value::String(text.into()),
            Self::UnitVariant { name, .. } => Value::String((*name).into()),
            Self::Array(items) => Value::Array(items.iter().map(Self::node).collect()),
            Self::Object(object) => Value::Object(object.fields.iter().map(Self::member).collect()),
        };
        Node { span: 0..0, value }
    }

    pub fn member((key, base): &(String, Self)) -> Member<'_> {
        Member { key: key.into(), start: 0, node: base.node() }
    }

    fn in_variant(self, variant: Option<&str>) -> Self {
        match variant {
            Some(name) => {
                Self::Object(Object { fields: vec![(name.to_owned(), self)], ..Object::new(Sort::Variant, "") })
            }
            None => self,
        }
    }
}

impl Object {
    fn new(sort: Sort, name: Name) -> Self {
        Self { sort, name, newtypes: Vec::new(), fields: Vec::new() }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(key, _)| &**key)
    }
}

struct Writer;

/// The content of a collection, and the variant that holds it.
struct Items(Vec<Base>, Option<Name>);
struct Fields(Object, Option<Name>);

macro_rules! scalars {
    ($($method:ident($($parameter:tt: $ty:ty),*) => $base:expr;)*) => {
        $(fn $method(self, $($parameter: $ty),*) -> Result<Base, Refusal> { Ok($base) })*
    };
}

macro_rules! numbers {
    ($($method:ident $ty:ty),*) => {
        scalars!($($method(number: $ty) => Base::Number(format!("{number:?}"));)*);
    };
}

macro_rules! collections {
    ($($associated:ident = $parts:ty: $method:ident($($parameter:tt: $ty:ty),*) => $start:expr;)*) => {$(
        type $associated = $parts;
        fn $method(self, $($parameter: $ty),*) -> Result<$parts, Refusal> { Ok($start) }
    )*};
}

impl Serializer for Writer {
    type Ok = Base;
    type Error = Refusal;

    numbers!(
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128,
        serialize_f32 f32, serialize_f64 f64
    );
    scalars! {
        serialize_bool(on: bool) => Base::Bool(on);
        serialize_char(character: char) => Base::String(character.into());
        serialize_str(text: &str) => Base::String(text.into());
        serialize_bytes(bytes: &[u8]) => Base::of(bytes)?;
        serialize_none() => Base::Null;
        serialize_unit() => Base::Null;
        serialize_unit_struct(_: Name) => Base::Null;
        serialize_unit_variant(of: Name, _: u32, name: Name) => Base::UnitVariant { of, name };
    }
    collections! {
        SerializeSeq = Items: serialize_seq(_: Option<usize>) => Items(Vec::new(), None);
        SerializeTuple = Items: serialize_tuple(_: usize) => Items(Vec::new(), None);
        SerializeTupleStruct = Items: serialize_tuple_struct(_: Name, _: usize) => Items(Vec::new(), None);
        SerializeTupleVariant = Items: serialize_tuple_variant(_: Name, _: u32, variant: Name, _: usize)
            => Items(Vec::new(), Some(variant));
        SerializeMap = Fields: serialize_map(length: Option<usize>)
            => Fields(Object::new(if length.is_some() { Sort::Map } else { Sort::Flattened }, ""), None);
        SerializeStruct = Fields: serialize_struct(name: Name, _: usize) => Fields(Object::new(Sort::Struct, name), None);
        SerializeStructVariant = Fields: serialize_struct_variant(_: Name, _: u32, variant: Name, _: usize)
            => Fields(Object::new(Sort::Struct, variant), Some(variant));
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Base, Refusal> {
        Base::of(value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result<Base, Refusal> {
        let mut base = Base::of(value)?;
        if let Base::Object(object) = &mut base {
            object.newtypes.push(name);
        }
        Ok(base)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result<Base, Refusal> {
        Ok(Base::of(value)?.in_variant(Some(variant)))
    }
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($key:ident)?) for $parts:ident as $base:ident $(.$list:ident)?;)*) => {$(
        impl ser::$trait for $parts {
            type Ok = Base;
            type Error = Refusal;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), Refusal> {
                self.0$(.$list)?.push(($($key.to_owned(),)? Base::of(value)?));
                Ok(())
            }

            fn end(self) -> Result<Base, Refusal> {
                Ok(Base::$base(self.0).in_variant(self.1))
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() for Items as Array;
    SerializeTuple::serialize_element() for Items as Array;
    SerializeTupleStruct::serialize_field() for Items as Array;
    SerializeTupleVariant::serialize_field() for Items as Array;
    SerializeStruct::serialize_field(key) for Fields as Object.fields;
    SerializeStructVariant::serialize_field(key) for Fields as Object.fields;
}

impl ser::SerializeMap for Fields {
    type Ok = Base;
    type Error = Refusal;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Refusal> {
        let key = match Base::of(key)? {
            Base::String(key) | Base::Number(key) => key,
            Base::UnitVariant { name, .. } => name.to_owned(),
            Base::Bool(on) => on.to_string(),
            _ => return Err(Refusal::new("the keys of a map must be strings or numbers")),
        };
        self.0.fields.push((key, Base::Null));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        if let Some((_, last)) = self.0.fields.last_mut() {
            *last = Base::of(value)?;
        }
        Ok(())
    }

    fn end(self) -> Result<Base, Refusal> {
        Ok(Base::Object(self.0))
    }
}
