//! One call of rustc, as a wrapper gets it from cargo. The check's `wrapper.rs` has this module too, so it may use only `std`.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

/// No real profile has so many codegen units, so a number from here on can mark the packages that a wrapper is to change.
pub const LEAST_MARK: u64 = 20_000;

/// The arguments of rustc. Cargo gives an option and its value as two.
#[derive(Debug)]
pub struct Call(pub Vec<OsString>);

impl Call {
    /// Cargo moves a long command line into a file, and passes `@file`.
    pub fn read(words: &[OsString]) -> io::Result<Self> {
        let mut arguments = Vec::new();
        for word in words {
            match word.to_str().and_then(|word| word.strip_prefix('@')) {
                Some(file) => arguments.extend(fs::read_to_string(file)?.lines().map(OsString::from)),
                None => arguments.push(word.clone()),
            }
        }
        Ok(Self(arguments))
    }

    /// Moves the arguments into `file`, since Windows limits the length of a command line. Gives the word that names it.
    pub fn write(&self, file: &Path) -> io::Result<String> {
        fs::write(file, self.0.join("\n".as_ref()).as_encoded_bytes())?;
        Ok(format!("@{}", file.display()))
    }

    /// The value of each use of `option`.
    pub fn values(&self, option: &str) -> impl Iterator<Item = &str> {
        self.0.windows(2).filter(move |pair| pair[0] == option).filter_map(|pair| pair[1].to_str())
    }

    /// Takes out the first use of `option` whose value `is_meant`, and says whether there was one.
    pub fn remove(&mut self, option: &str, is_meant: impl Fn(&str) -> bool) -> bool {
        let index = self.0.windows(2).position(|pair| pair[0] == option && pair[1].to_str().is_some_and(&is_meant));
        index.map(|index| self.0.drain(index..index + 2)).is_some()
    }

    /// The same for the mark, which `LEAST_MARK` explains.
    pub fn remove_mark(&mut self) -> bool {
        let units = |value: &str| value.strip_prefix("codegen-units=")?.parse::<u64>().ok();
        self.remove("-C", |value| units(value) >= Some(LEAST_MARK))
    }

    /// The index of the crate's root file.
    pub fn root(&self) -> Option<usize> {
        self.0.iter().position(|word| word.as_encoded_bytes().ends_with(b".rs"))
    }

    /// Whether the profile optimises.
    pub fn is_optimised(&self) -> bool {
        self.values("-C").any(|value| value.starts_with("opt-level=") && value != "opt-level=0")
    }
}
