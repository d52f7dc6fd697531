//! The sorts of literal, and the primitive types that they can have.

use std::fmt;

/// What sort of literal something is. This is known from its spelling alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    Int,
    Float,
    Bool,
    Char,
    String,
    /// A variant of an enum, or a named colour.
    Choice,
}

impl Kind {
    const ALL: [Self; 6] = [Self::Int, Self::Float, Self::Bool, Self::Char, Self::String, Self::Choice];

    /// Its name in the HTTP API and the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Float => "float",
            Self::Bool => "bool",
            Self::Char => "char",
            Self::String => "string",
            Self::Choice => "choice",
        }
    }

    /// The opposite of [`Kind::name`].
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Whether this is an integer or a float.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    pub(crate) fn only_type(self) -> Option<Type> {
        match self {
            Self::Int | Self::Float => None,
            Self::Bool => Some(Type::Bool),
            Self::Char => Some(Type::Char),
            Self::String => Some(Type::Str),
            Self::Choice => Some(Type::Enum),
        }
    }
}

macro_rules! types {
    ($($variant:ident $name:literal),*) => {
        /// The type of a literal. Without a suffix, only the compiler knows it.
        ///
        /// A `number` is the integer of a call such as `px(12)`, which takes a float as well.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Type {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
            /// `usize` in a program with 32-bit pointers.
            Usize32,
            /// `isize` in such a program.
            Isize32,
        }

        impl Type {
            /// Its name in Rust.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* Self::Usize32 => "usize", Self::Isize32 => "isize" }
            }

            /// The opposite of [`Type::name`].
            pub fn from_name(name: &str) -> Option<Self> {
                Self::reported_as(name).filter(|&ty| ty != Self::Number)
            }

            /// The same for the name that a program gives a slot's type, which need not be one of Rust's.
            pub fn reported_as(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

types!(
    U8 "u8", I8 "i8", U16 "u16", I16 "i16", U32 "u32", I32 "i32", U64 "u64", I64 "i64",
    Usize "usize", Isize "isize", U128 "u128", I128 "i128", F32 "f32", F64 "f64",
    Bool "bool", Char "char", Str "&str", Enum "enum", Number "number"
);

impl Type {
    /// The sort of literal that has this type.
    pub fn kind(self) -> Kind {
        match self {
            Self::F32 | Self::F64 | Self::Number => Kind::Float,
            Self::Bool => Kind::Bool,
            Self::Char => Kind::Char,
            Self::Str => Kind::String,
            Self::Enum => Kind::Choice,
            _ => Kind::Int,
        }
    }

    /// What it is in a program whose pointers have this many bits.
    #[must_use]
    pub fn with_pointer_bits(self, bits: u32) -> Self {
        match (self, bits) {
            (Self::Usize, 32) => Self::Usize32,
            (Self::Isize, 32) => Self::Isize32,
            _ => self,
        }
    }

    /// The least and greatest values of an integer type.
    pub fn limits(self) -> Option<(i128, u128)> {
        let signed = |bits: u32| (i128::MIN >> (128 - bits), u128::MAX >> (129 - bits));
        let unsigned = |bits: u32| (0, u128::MAX >> (128 - bits));
        Some(match self {
            Self::U8 => unsigned(8),
            Self::U16 => unsigned(16),
            Self::U32 | Self::Usize32 => unsigned(32),
            Self::U64 | Self::Usize => unsigned(64),
            Self::U128 => unsigned(128),
            Self::I8 => signed(8),
            Self::I16 => signed(16),
            Self::I32 | Self::Isize32 => signed(32),
            Self::I64 | Self::Isize => signed(64),
            Self::I128 => signed(128),
            Self::F32 | Self::F64 | Self::Bool | Self::Char | Self::Str | Self::Enum | Self::Number => return None,
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
