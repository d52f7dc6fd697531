//! Data files as values of the program's own types.

mod base;
mod formats;
mod json;
mod merging;
mod over;
mod refusal;
mod watch;
#[cfg(feature = "yaml")]
mod yaml;

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::{DeserializeOwned, DeserializeSeed};
use tune_source::{Format, Syntax};

use crate::DataFile;
use crate::engine::Handle;
use crate::loading::{self, Build, Input, LoadError, Trace};

/// A data file as a value of your type. In a debug build it follows the file and the panel.
///
/// ```no_run
/// use tune_runtime::Data;
///
/// #[derive(serde::Deserialize)]
/// struct Tuning {
///     speed: f32,
/// }
///
/// let tuning = Data::<Tuning>::load("assets/tuning.json")?;
/// let speed = tuning.get().speed;
/// # Ok::<(), tune_runtime::LoadError>(())
/// ```
///
/// The extension chooses the format: `.ron`, `.toml` and `.yaml` need the feature of that name, and
/// any other file is JSON.
///
/// A save that does not parse, or that the type refuses, keeps the old value and says why. In a
/// release build the file is read once. Clones are cheap, and follow the same file.
pub struct Data<T>(Handle<T>);

impl<T: DeserializeOwned + Send + Sync + 'static> Data<T> {
    /// Loads a file. Each reload replaces the whole value.
    ///
    /// A relative path is looked for in the package and the workspace under `cargo run`, then
    /// beside the executable, then in the current folder. With [`embed!`](crate::embed) in place of
    /// a path, the program needs no file.
    ///
    /// # Errors
    ///
    /// If the file is missing, does not parse, or does not fit `T`.
    #[cfg_attr(live, track_caller)]
    pub fn load(file: impl Into<DataFile>) -> Result<Self, LoadError> {
        Self::open(&file.into(), |input, trace| formats::read(PhantomData, input, None, trace))
    }

    /// Loads a file that lists only some fields, and takes the others from `base`.
    ///
    /// Structs and maps merge at every depth. Anything else in the file, and another variant of an
    /// enum, replaces what `base` has. A field that is removed from the file returns to `base`.
    ///
    /// ```no_run
    /// # #[derive(Default, PartialEq, serde::Serialize, serde::Deserialize)]
    /// # struct Enemy { health: u32, speed: f32 }
    /// let goblin = tune_runtime::Data::load_over("assets/goblin.json", Enemy::default())?;
    /// # Ok::<(), tune_runtime::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Data::load`], and if `base` is not the same once it has been serialised and read
    /// back, as when a `#[serde(skip)]` field does not hold its default.
    #[cfg_attr(live, track_caller)]
    pub fn load_over(file: impl Into<DataFile>, base: T) -> Result<Self, LoadError>
    where
        T: Serialize + PartialEq,
    {
        let file = file.into();
        let base =
            over::base_of(&base).map_err(|cause| LoadError::of(&file.name, format!("cannot use the base: {cause}")))?;
        Self::open(&file, move |input, trace| over::read(&base, input, trace))
    }

    /// Reads JSON that is not in a file. It never changes.
    ///
    /// # Errors
    ///
    /// If it is not JSON, or does not fit `T`.
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        Self::from_text("JSON", json)
    }

    /// Reads text that is not in a file, in the format that the extension of `name` stands for. It never changes.
    ///
    /// ```
    /// let sizes = tune_runtime::Data::<Vec<u8>>::from_text("sizes.json", "[1, 2]")?;
    /// # Ok::<(), tune_runtime::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it does not parse, or does not fit `T`.
    pub fn from_text(name: impl AsRef<Path>, text: &str) -> Result<Self, LoadError> {
        let name = name.as_ref();
        let input = Input::new(syntax_of(name)?, text);
        input
            .build(name, |input| formats::read(PhantomData, input, None, &mut Trace::default()))
            .map(Handle::fixed)
            .map(Self)
    }
}

impl<T: Send + Sync + 'static> Data<T> {
    /// Loads a file whose shape is known only at run time. Each reload is read by a clone of `seed`.
    ///
    /// # Errors
    ///
    /// As for [`Data::load`].
    #[cfg_attr(live, track_caller)]
    pub fn load_seed<S>(file: impl Into<DataFile>, seed: S) -> Result<Self, LoadError>
    where
        S: for<'de> DeserializeSeed<'de, Value = T> + Clone + Send + Sync + 'static,
    {
        Self::open(&file.into(), move |input, trace| formats::read(seed.clone(), input, None, trace))
    }

    #[cfg_attr(live, track_caller)]
    fn open(file: &DataFile, build: impl Build<T>) -> Result<Self, LoadError> {
        syntax_of(&file.name)?;
        Handle::open(file, Format::Data, build).map(Self)
    }
}

/// The format of a file, if this build reads it.
fn syntax_of(name: &Path) -> Result<Syntax, LoadError> {
    let syntax = loading::syntax_of(name);
    formats::why_unreadable(syntax).map_or(Ok(syntax), |reason| Err(LoadError::of(name, reason)))
}

impl<T> Data<T> {
    /// The value now. It stays as it is for as long as you hold it, and holds up no reload.
    #[inline]
    #[must_use]
    pub fn get(&self) -> Arc<T> {
        self.0.get()
    }
}

impl<T> Clone for Data<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: fmt::Debug> fmt::Debug for Data<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Data").field(&self.get()).finish()
    }
}
