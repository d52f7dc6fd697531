//! The strings of one language.

use std::cell::Cell;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use tune_source::{Format, Syntax};

use super::{Strings, Tokens};
use crate::DataFile;
use crate::engine::{self, Handle};
#[cfg(feature = "fluent")]
use crate::fluent::Functions;
use crate::loading::{self, Input, LoadError, Rejection, Trace};

/// Makes the strings of each version of a file.
type Read = Box<dyn Fn(&Input<'_>) -> Result<Strings, Rejection> + Send + Sync>;

/// Only Fluent has any.
#[cfg(not(feature = "fluent"))]
#[derive(Default)]
struct Functions {}

/// The strings of one language, from a JSON or Fluent file that reloads like [`Data`](crate::Data).
///
/// ```
/// use tune_runtime::{Catalog, Tokens};
///
/// let strings = Catalog::from_json(r#"{"greet": "Hello, {NAME}", "hurt": ["Ow!", "Argh!"]}"#)?;
/// let tokens = Tokens::new().with("NAME", "Mara");
/// assert_eq!(strings.text("greet", &tokens), "Hello, Mara");
/// assert_eq!(strings.text("farewell", &tokens), "farewell");
/// # Ok::<(), tune_runtime::LoadError>(())
/// ```
///
/// Clones are cheap, and follow the same file.
#[derive(Clone)]
pub struct Catalog {
    /// Its own strings, and then those that it falls back to.
    chain: Vec<Handle<Strings>>,
}

impl Catalog {
    /// Loads a file, which is found as by [`Data::load`](crate::Data::load).
    ///
    /// A `.ftl` file needs the feature `fluent`. Its name or its folder gives the language of its plurals.
    ///
    /// # Errors
    ///
    /// If the file is missing, does not parse, or holds anything but text. A bad entry of a Fluent file is
    /// no error: see [`Catalog::problems`].
    #[cfg_attr(live, track_caller)]
    pub fn load(file: impl Into<DataFile>) -> Result<Self, LoadError> {
        let file = file.into();
        Self::open(&file, reader(&file.name, &Functions::default())?)
    }

    /// [`Catalog::load`], for a Fluent file whose messages call the game's own functions.
    ///
    /// # Errors
    ///
    /// As for [`Catalog::load`].
    #[cfg(feature = "fluent")]
    #[cfg_attr(live, track_caller)]
    pub fn load_with_functions(file: impl Into<DataFile>, functions: &Functions) -> Result<Self, LoadError> {
        let file = file.into();
        Self::open(&file, reader(&file.name, functions)?)
    }

    #[cfg_attr(live, track_caller)]
    fn open(file: &DataFile, read: Read) -> Result<Self, LoadError> {
        let build = move |input: &Input<'_>, trace: &mut Trace| {
            read(input).inspect(|strings| trace.skipped.clone_from(&strings.problems))
        };
        Ok(Self { chain: vec![Handle::open(file, Format::Catalog, build)?] })
    }

    /// Reads JSON that is not in a file. It never changes.
    ///
    /// # Errors
    ///
    /// If it is not an object of strings and lists of strings.
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        Self::from_text("JSON", json)
    }

    /// Reads text that is not in a file, as [`Catalog::load`] would read a file of this name. It never changes.
    ///
    /// # Errors
    ///
    /// If it does not parse, or holds anything but text.
    pub fn from_text(name: impl AsRef<Path>, text: &str) -> Result<Self, LoadError> {
        Self::fixed(name.as_ref(), text, &Functions::default())
    }

    /// [`Catalog::from_text`], for Fluent whose messages call the game's own functions.
    ///
    /// # Errors
    ///
    /// As for [`Catalog::from_text`].
    #[cfg(feature = "fluent")]
    pub fn from_text_with_functions(
        name: impl AsRef<Path>,
        text: &str,
        functions: &Functions,
    ) -> Result<Self, LoadError> {
        Self::fixed(name.as_ref(), text, functions)
    }

    fn fixed(name: &Path, text: &str, functions: &Functions) -> Result<Self, LoadError> {
        let strings = Input::new(loading::syntax_of(name), text).build(name, reader(name, functions)?)?;
        Ok(Self { chain: vec![Handle::fixed(strings)] })
    }

    /// The Fluent entries of this catalog and its fallbacks that are broken, empty or repeated, up to 100 a file.
    ///
    /// The rest of each file is loaded. A live program also prints these, and a shipped one does not.
    #[must_use]
    pub fn problems(&self) -> Vec<LoadError> {
        self.chain.iter().flat_map(|strings| strings.get().problems.clone()).collect()
    }

    /// Takes the keys that this lacks from another catalog, after any earlier fallback.
    #[must_use]
    pub fn with_fallback(mut self, fallback: Self) -> Self {
        self.chain.extend(fallback.chain);
        self
    }

    /// Renders a key's string, or one of its variants at random. A missing key shows as itself.
    #[must_use]
    pub fn text(&self, key: &str, tokens: &Tokens) -> String {
        self.render(key, tokens, random)
    }

    /// [`Catalog::text`], with the same variant for the same seed, in every run and on every system.
    #[must_use]
    pub fn text_with_seed(&self, key: &str, tokens: &Tokens, seed: u64) -> String {
        // With the key mixed in, one seed does not pick the first variant of every key.
        self.render(key, tokens, || key.bytes().fold(mix(seed), |state, byte| mix(state ^ u64::from(byte))))
    }

    /// Whether this or a fallback has a string for `key`.
    #[must_use]
    pub fn contains(&self, key: &str) -> bool {
        self.chain.iter().any(|strings| strings.get().keys.contains_key(key))
    }

    fn render(&self, key: &str, tokens: &Tokens, pick: impl Fn() -> u64) -> String {
        for (depth, handle) in self.chain.iter().enumerate() {
            let strings = handle.get();
            let template = match strings.keys.get(key).map(Vec::as_slice) {
                None => continue,
                Some([only]) => only,
                Some(variants) => &variants[(pick() % variants.len() as u64) as usize],
            };
            return engine::text::render_key(&self.chain, depth, &strings, key, template, tokens);
        }
        let nearest = || {
            let all: Vec<_> = self.chain.iter().map(Handle::get).collect();
            tune_source::nearest(key, all.iter().flat_map(|strings| strings.keys.keys()).map(String::as_str))
                .map(Into::into)
        };
        engine::text::miss_key(&self.chain[0], key, tokens, nearest);
        key.to_owned()
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Catalog").field("keys", &self.chain[0].get().keys.len()).finish_non_exhaustive()
    }
}

/// What reads a catalog of this name, if this build can.
#[cfg_attr(not(feature = "fluent"), expect(unused_variables, reason = "only Fluent has functions"))]
fn reader(name: &Path, functions: &Functions) -> Result<Read, LoadError> {
    let syntax = loading::syntax_of(name);
    syntax.check_holds_text().map_err(|reason| LoadError::of(name, reason))?;
    match syntax {
        #[cfg(feature = "fluent")]
        Syntax::Fluent => {
            let reader = super::fluent::Reader::new(name, functions);
            Ok(Box::new(move |input| reader.read(input.text)))
        }
        #[cfg(not(feature = "fluent"))]
        Syntax::Fluent => Err(LoadError::of(name, syntax.needs_feature())),
        _ => Ok(Box::new(Strings::of_json)),
    }
}

fn random() -> u64 {
    thread_local!(static STATE: Cell<u64> = Cell::new(RandomState::new().hash_one(0)));
    STATE.set(STATE.get().wrapping_add(1));
    mix(STATE.get())
}

/// SplitMix64's. Seeded picks depend on it, so it must never change.
fn mix(state: u64) -> u64 {
    let mixed = state.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
