//! The base of `load_over`, in a form that a file can be merged into.
//!
//! JSON would not do: it has no infinity, and cannot tell an enum from a struct with one field.

use std::collections::HashMap;

use serde::ser::{self, Serialize, Serializer};
use tune_source::json::{Member, Node, Value};

use super::refusal::{NOWHERE, Refusal};

pub enum Base {
    Null,
    Bool(bool),
    Number(String),
    String(String),
    Array(Vec<Self>),
    Object(Vec<(String, Self)>),
    /// An object with one member, which another variant replaces.
    Variant(Box<[(String, Self); 1]>),
}

impl Base {
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, Refusal> {
        value.serialize(Writer)
    }

    /// `file`, with the members that it leaves out.
    pub fn under<'a>(&'a self, file: &Node<'a>) -> Node<'a> {
        let (fields, members) = match (self, &file.value) {
            (Self::Object(fields), Value::Object(members)) => (&fields[..], members),
            (Self::Variant(variant), Value::Object(members)) if members.iter().all(|it| it.key == variant[0].0) => {
                (&variant[..], members)
            }
            _ => return file.clone(),
        };
        let mut left_out: HashMap<&str, &Self> = fields.iter().map(|(key, base)| (&**key, base)).collect();
        let merge = |Member { key, start, node }: &Member<'a>| {
            let node = left_out.remove(&**key).map_or_else(|| node.clone(), |base| base.under(node));
            Member { key: key.clone(), start: *start, node }
        };
        let mut merged: Vec<Member<'a>> = members.iter().map(merge).collect();
        merged.extend(fields.iter().filter(|(key, _)| left_out.contains_key(&**key)).map(member));
        Node { span: file.span.clone(), value: Value::Object(merged) }
    }

    fn node(&self) -> Node<'_> {
        let value = match self {
            Self::Null => Value::Null,
            Self::Bool(on) => Value::Bool(*on),
            Self::Number(spelling) => Value::Number(spelling),
            Self::String(text) => Value::String(text.into()),
            Self::Array(items) => Value::Array(items.iter().map(Self::node).collect()),
            Self::Object(fields) => Value::Object(fields.iter().map(member).collect()),
            Self::Variant(variant) => Value::Object(variant.iter().map(member).collect()),
        };
        Node { span: NOWHERE..NOWHERE, value }
    }

    fn in_variant(self, variant: Option<&str>) -> Self {
        match variant {
            Some(name) => Self::Variant(Box::new([(name.to_owned(), self)])),
            None => self,
        }
    }
}

fn member((key, base): &(String, Base)) -> Member<'_> {
    Member { key: key.into(), start: NOWHERE, node: base.node() }
}

struct Writer;

/// The content of a collection, and the variant that holds it.
struct Parts<Part>(Vec<Part>, Option<&'static str>);

type Items = Parts<Base>;
type Fields = Parts<(String, Base)>;
type Name = &'static str;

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
    ($($associated:ident = $parts:ty: $method:ident($($parameter:tt: $ty:ty),*) in $variant:expr;)*) => {$(
        type $associated = $parts;
        fn $method(self, $($parameter: $ty),*) -> Result<$parts, Refusal> { Ok(Parts(Vec::new(), $variant)) }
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
        serialize_unit_variant(_: Name, _: u32, variant: Name) => Base::String(variant.into());
    }
    collections! {
        SerializeSeq = Items: serialize_seq(_: Option<usize>) in None;
        SerializeTuple = Items: serialize_tuple(_: usize) in None;
        SerializeTupleStruct = Items: serialize_tuple_struct(_: Name, _: usize) in None;
        SerializeTupleVariant = Items: serialize_tuple_variant(_: Name, _: u32, name: Name, _: usize) in Some(name);
        SerializeMap = Fields: serialize_map(_: Option<usize>) in None;
        SerializeStruct = Fields: serialize_struct(_: Name, _: usize) in None;
        SerializeStructVariant = Fields: serialize_struct_variant(_: Name, _: u32, name: Name, _: usize) in Some(name);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Base, Refusal> {
        Base::of(value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result<Base, Refusal> {
        Base::of(value)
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
    ($($trait:ident::$method:ident($($key:ident)?) for $parts:ident as $base:ident;)*) => {$(
        impl ser::$trait for $parts {
            type Ok = Base;
            type Error = Refusal;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), Refusal> {
                self.0.push(($($key.to_owned(),)? Base::of(value)?));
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
    SerializeStruct::serialize_field(key) for Fields as Object;
    SerializeStructVariant::serialize_field(key) for Fields as Object;
}

impl ser::SerializeMap for Fields {
    type Ok = Base;
    type Error = Refusal;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Refusal> {
        let key = match Base::of(key)? {
            Base::String(key) | Base::Number(key) => key,
            Base::Bool(on) => on.to_string(),
            _ => return Err(Refusal::new("the keys of a map must be strings or numbers")),
        };
        self.0.push((key, Base::Null));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        if let Some((_, last)) = self.0.last_mut() {
            *last = Base::of(value)?;
        }
        Ok(())
    }

    fn end(self) -> Result<Base, Refusal> {
        Ok(Base::Object(self.0))
    }
}
