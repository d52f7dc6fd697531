//! Turns messages into bytes and back. Each is its length, and then its fields in order.

use std::io::{self, Read, Write};

/// Changes with any message. An agent and a host talk only if theirs are the same.
pub const PROTOCOL: &str = "tune-link/6";
/// Room for the largest data file, and for its edits.
pub const MAX_MESSAGE_BYTES: usize = 256 * 1024 * 1024;

/// What can be part of a message.
pub trait Field: Sized {
    /// Appends it.
    fn write(&self, bytes: &mut Vec<u8>);

    /// Takes one from the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

/// Sends messages in one write.
pub fn send<M: Field>(stream: &mut dyn Write, messages: &[M]) -> io::Result<()> {
    let mut bytes = Vec::new();
    for message in messages {
        let start = bytes.len();
        0_u32.write(&mut bytes);
        message.write(&mut bytes);
        let length = check_length(bytes.len() - start - 4)?;
        bytes[start..start + 4].copy_from_slice(&length.to_le_bytes());
    }
    stream.write_all(&bytes)
}

/// Waits for a message. A malformed or oversized one is an error, after which the stream is useless.
pub fn receive<M: Field>(stream: &mut dyn Read) -> io::Result<M> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let length = check_length(u32::from_le_bytes(length) as usize)?;
    // Memory is taken as the bytes come, not as the length claims.
    let mut bytes = Vec::new();
    stream.take(length.into()).read_to_end(&mut bytes)?;
    let mut rest = &bytes[..];
    let message = M::read(&mut rest).filter(|_| rest.is_empty() && bytes.len() == length as usize);
    message.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "a message is malformed"))
}

fn check_length(length: usize) -> io::Result<u32> {
    if length > MAX_MESSAGE_BYTES {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "a message is larger than 256 MiB"));
    }
    Ok(length as u32)
}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        impl Field for $ty {
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let (own, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*own))
            }
        }
    )*};
}

numbers!(u8 u32 u64 f64);

impl Field for bool {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(*self));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(u8::read(bytes)? != 0)
    }
}

impl Field for String {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).write(bytes);
        bytes.extend_from_slice(self.as_bytes());
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let length = u32::read(bytes)? as usize;
        str::from_utf8(bytes.split_off(..length)?).ok().map(str::to_owned)
    }
}

impl<T: Field> Field for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.is_some().write(bytes);
        if let Some(field) = self {
            field.write(bytes);
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        if bool::read(bytes)? { T::read(bytes).map(Some) } else { Some(None) }
    }
}

impl<T: Field> Field for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).write(bytes);
        self.iter().for_each(|field| field.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        (0..u32::read(bytes)?).map(|_| T::read(bytes)).collect()
    }
}

impl<A: Field, B: Field> Field for (A, B) {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
        self.1.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::read(bytes)?, B::read(bytes)?))
    }
}

/// Declares structs and enums that are [`Field`]s. A variant is written as its number, then its fields.
macro_rules! fields {
    () => {};
    ($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $ty:ty,)* } $($rest:tt)*) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[$doc])* pub $field: $ty,)* }

        impl $crate::link::wire::Field for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                $($crate::link::wire::Field::write(&self.$field, bytes);)*
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::link::wire::Field::read(bytes)?,)* })
            }
        }

        fields!($($rest)*);
    };
    ($(#[$meta:meta])* enum $name:ident {
        $($(#[$doc:meta])* $number:literal $variant:ident $({ $($field:ident: $ty:ty),* })?,)*
    } $($rest:tt)*) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name { $($(#[$doc])* $variant $({ $($field: $ty),* })?,)* }

        impl $crate::link::wire::Field for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        bytes.push($number);
                        $($($crate::link::wire::Field::write($field, bytes);)*)?
                    })*
                }
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                match <u8 as $crate::link::wire::Field>::read(bytes)? {
                    $($number => Some(Self::$variant $({ $($field: $crate::link::wire::Field::read(bytes)?),* })?),)*
                    _ => None,
                }
            }
        }

        fields!($($rest)*);
    };
}

pub(crate) use fields;
