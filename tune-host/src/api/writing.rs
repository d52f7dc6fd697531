//! Writes documents with serde_json.
//!
//! Programs run this unoptimised, on lists of 100,000 values. So a value is written once and kept.

use std::io;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

/// Room for a typical value.
const FIRST_CAPACITY: usize = 384;

/// A document as text.
pub fn to_json(document: &impl Serialize) -> String {
    let output = Output(Vec::with_capacity(FIRST_CAPACITY));
    let mut serializer = serde_json::Serializer::with_formatter(output, CopyWritten);
    document.serialize(&mut serializer).expect("documents have only strings for keys");
    String::from_utf8(serializer.into_inner().0).expect("JSON is UTF-8")
}

/// A document that is JSON already, which [`to_json`] copies into a larger one.
///
/// serde_json's `RawValue` parses its text again in a debug build, and its feature would reach the user's crates.
#[derive(Clone, PartialEq, Eq)]
pub struct Written(Arc<str>);

impl Written {
    pub fn new(document: &impl Serialize) -> Self {
        Self(to_json(document).into())
    }
}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

/// No document holds bytes, so they stand for a [`Written`].
struct CopyWritten;

impl Formatter for CopyWritten {
    fn write_byte_array<W: io::Write + ?Sized>(&mut self, writer: &mut W, json: &[u8]) -> io::Result<()> {
        writer.write_all(json)
    }
}

/// Most writes are one quote, colon or comma, which an unoptimised `Vec` pushes faster than it copies.
struct Output(Vec<u8>);

impl io::Write for Output {
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match bytes {
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
