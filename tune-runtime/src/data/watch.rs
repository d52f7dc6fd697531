//! Stands between a format's crate and the user's type. It records a [`Trace`], and hands the type the
//! fields of a base that the file leaves out. All else passes through as it is.

use std::cell::RefCell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};
use tune_source::Type;
use tune_source::data::Member;

use super::json::Reader;
use crate::loading::{Asked, Trace, Visit, Way};

/// What a base adds to one object of a file.
#[derive(Default)]
pub struct Filler<'a> {
    pub left_out: Vec<Member<'a>>,
    /// For each member that the file has. A variant's payload is the first.
    pub inner: Vec<Option<Filler<'a>>>,
}

pub fn deserialize<'de, S: DeserializeSeed<'de>, D: Deserializer<'de>>(
    seed: S,
    deserializer: D,
    filler: Option<&'de Filler<'de>>,
    trace: &mut Trace,
) -> Result<S::Value, D::Error> {
    let root = Visit { parent: 0, way: Way::Root, asked: Asked::Anything };
    let recorded = RefCell::new(Trace { steps: vec![root], ..Trace::default() });
    let spot = Spot { trace: &recorded, step: 0, filler };
    let value = seed.deserialize(Watch(deserializer, spot)).inspect_err(|_| spot.fail());
    *trace = recorded.into_inner();
    value
}

/// The value that is being read.
#[derive(Clone, Copy)]
struct Spot<'t, 'de> {
    trace: &'t RefCell<Trace>,
    step: usize,
    filler: Option<&'de Filler<'de>>,
}

impl Spot<'_, '_> {
    fn enter(self, way: Way) -> Self {
        let trace = &mut *self.trace.borrow_mut();
        // A type that goes on has got over the last error.
        trace.failed = None;
        trace.steps.push(Visit { parent: self.step, way, asked: Asked::Anything });
        let filler = match (self.filler, way) {
            (Some(filler), Way::Member(index)) => filler.inner.get(index).and_then(Option::as_ref),
            (Some(filler), Way::Payload) => filler.inner.first().and_then(Option::as_ref),
            _ => None,
        };
        Self { trace: self.trace, step: trace.steps.len() - 1, filler }
    }

    fn ask(self, asked: Asked) {
        self.trace.borrow_mut().steps[self.step].asked = asked;
    }

    fn fail(self) {
        self.trace.borrow_mut().failed.get_or_insert(self.step);
    }
}

/// A deserializer, a visitor or an enum's access, at a value.
struct Watch<'t, 'de, Inner>(Inner, Spot<'t, 'de>);

/// What holds no other value gets the type's own visitor.
macro_rules! scalars {
    ($($method:ident $($asked:expr)?;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            $(self.1.ask($asked);)?
            self.0.$method(visitor)
        }
    )*};
}

macro_rules! containers {
    ($($method:ident($($argument:ident: $ty:ty),*) $($asked:expr)?;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $ty,)* visitor: V) -> Result<V::Value, D::Error> {
            $(self.1.ask($asked);)?
            self.0.$method($($argument,)* Watch(visitor, self.1))
        }
    )*};
}

type Name = &'static str;

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Watch<'_, 'de, D> {
    type Error = D::Error;

    scalars! {
        deserialize_u8 Asked::Type(Type::U8); deserialize_i8 Asked::Type(Type::I8);
        deserialize_u16 Asked::Type(Type::U16); deserialize_i16 Asked::Type(Type::I16);
        deserialize_u32 Asked::Type(Type::U32); deserialize_i32 Asked::Type(Type::I32);
        deserialize_u64 Asked::Type(Type::U64); deserialize_i64 Asked::Type(Type::I64);
        deserialize_u128 Asked::Type(Type::U128); deserialize_i128 Asked::Type(Type::I128);
        deserialize_f32 Asked::Type(Type::F32); deserialize_f64 Asked::Type(Type::F64);
        deserialize_str Asked::Type(Type::Str); deserialize_string Asked::Type(Type::Str);
        deserialize_ignored_any Asked::Nothing;
        deserialize_bool; deserialize_char; deserialize_bytes; deserialize_byte_buf; deserialize_unit;
        deserialize_identifier;
    }
    containers! {
        deserialize_any();
        deserialize_option();
        deserialize_unit_struct(name: Name);
        deserialize_newtype_struct(name: Name);
        deserialize_seq();
        deserialize_tuple(length: usize);
        deserialize_tuple_struct(name: Name, length: usize);
        deserialize_map();
        deserialize_enum(name: Name, variants: &'static [Name]) Asked::UnitVariant(variants);
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: Name,
        fields: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.1.ask(Asked::Struct(fields));
        // A seed may have no name for its struct. RON would then refuse any name that the file gives it.
        if name.is_empty() {
            return self.0.deserialize_any(Watch(visitor, self.1));
        }
        self.0.deserialize_struct(name, fields, Watch(visitor, self.1))
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! visits {
    ($($method:ident($($ty:ty)?)),*) => {$(visits!(@one $method $(value: $ty)?);)*};
    (@one $method:ident $($value:ident: $ty:ty)?) => {
        fn $method<E: Error>(self, $($value: $ty)?) -> Result<V::Value, E> {
            self.0.$method($($value)?)
        }
    };
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Watch<'_, 'de, V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(formatter)
    }

    visits! {
        visit_u8(u8), visit_u16(u16), visit_u32(u32), visit_u64(u64), visit_u128(u128),
        visit_i8(i8), visit_i16(i16), visit_i32(i32), visit_i64(i64), visit_i128(i128),
        visit_f32(f32), visit_f64(f64), visit_bool(bool), visit_char(char), visit_none(), visit_unit(),
        visit_str(&str), visit_borrowed_str(&'de str), visit_string(String),
        visit_bytes(&[u8]), visit_borrowed_bytes(&'de [u8]), visit_byte_buf(Vec<u8>)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(Watch(deserializer, self.1))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(Watch(deserializer, self.1))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(Elements { access, spot: self.1, next: 0 })
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        let left_out = match self.1.filler {
            Some(filler) => &filler.left_out[..],
            None => &[],
        };
        self.0.visit_map(Members { access, spot: self.1, next: 0, left_out })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(Watch(access, self.1))
    }
}

/// Reads a value that stands in another.
struct Child<'t, 'de, S> {
    seed: S,
    parent: Spot<'t, 'de>,
    way: Way,
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Child<'_, 'de, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        let spot = self.parent.enter(self.way);
        let value = self.seed.deserialize(Watch(deserializer, spot));
        if value.is_err() {
            spot.fail();
        }
        value
    }
}

struct Elements<'t, 'de, A> {
    access: A,
    spot: Spot<'t, 'de>,
    next: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Elements<'_, 'de, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.next += 1;
        self.access.next_element_seed(Child { seed, parent: self.spot, way: Way::Element(self.next - 1) })
    }

    fn size_hint(&self) -> Option<usize> {
        self.access.size_hint()
    }
}

struct Members<'t, 'de, A> {
    access: A,
    spot: Spot<'t, 'de>,
    next: usize,
    /// These come first, so that in a map the file wins even where it spells a key in another way.
    left_out: &'de [Member<'de>],
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Members<'_, 'de, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        if let [member, ..] = self.left_out {
            return seed.deserialize(Reader::of_key(member)).map(Some).map_err(Error::custom);
        }
        let key = self.access.next_key_seed(seed);
        if key.is_err() {
            self.spot.enter(Way::Key(self.next)).fail();
        }
        key
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        if let [member, rest @ ..] = self.left_out {
            self.left_out = rest;
            let child = Child { seed, parent: self.spot, way: Way::Base };
            return child.deserialize(Reader::of(&member.node)).map_err(Error::custom);
        }
        self.next += 1;
        self.access.next_value_seed(Child { seed, parent: self.spot, way: Way::Member(self.next - 1) })
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.access.size_hint()? + self.left_out.len())
    }
}

impl<'t, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Watch<'t, 'de, A> {
    type Error = A::Error;
    type Variant = Watch<'t, 'de, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error> {
        let (variant, access) = self.0.variant_seed(seed)?;
        Ok((variant, Watch(access, self.1)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Watch<'_, 'de, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.1.ask(Asked::Anything);
        self.0.newtype_variant_seed(Child { seed, parent: self.1, way: Way::Payload })
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.1.ask(Asked::Anything);
        self.0.tuple_variant(length, Watch(visitor, self.1.enter(Way::Payload)))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [Name], visitor: V) -> Result<V::Value, A::Error> {
        self.1.ask(Asked::Anything);
        let payload = self.1.enter(Way::Payload);
        payload.ask(Asked::Struct(fields));
        self.0.struct_variant(fields, Watch(visitor, payload))
    }
}
