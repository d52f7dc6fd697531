//! JSON files as values of the program's own types.

mod base;
mod deserialize;
mod refusal;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use base::Base;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tune_source::Format;

use crate::engine::Handle;
use crate::{LoadError, loading};

/// A JSON file as a value of your type. In a debug build it follows the file and the panel.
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
/// A save that does not parse, or that the type refuses, keeps the old value and says why. In a
/// release build the file is read once. Clones are cheap, and follow the same file.
pub struct Data<T>(Handle<T>);

impl<T: DeserializeOwned + Send + Sync + 'static> Data<T> {
    /// Loads a file. Each reload replaces the whole value.
    ///
    /// A relative path is looked for in the package and the workspace under `cargo run`, then
    /// beside the executable, then in the current folder.
    ///
    /// # Errors
    ///
    /// If the file is missing, is not JSON, or does not fit `T`.
    #[cfg_attr(live, track_caller)]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Handle::open(path.as_ref(), Format::Data, deserialize::read).map(Self)
    }

    /// Loads a file that lists only some fields, and takes the others from `base`.
    ///
    /// Objects merge at every depth, and anything else in the file replaces what `base` has. A
    /// field that is removed from the file returns to `base`. The base is kept in serialised form,
    /// so a `#[serde(skip)]` field gets its default.
    ///
    /// ```no_run
    /// # #[derive(Default, serde::Serialize, serde::Deserialize)]
    /// # struct Enemy { health: u32, speed: f32 }
    /// let goblin = tune_runtime::Data::load_over("assets/goblin.json", Enemy::default())?;
    /// # Ok::<(), tune_runtime::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Data::load`], and if `base` cannot be serialised.
    #[cfg_attr(live, track_caller)]
    pub fn load_over(path: impl AsRef<Path>, base: T) -> Result<Self, LoadError>
    where
        T: Serialize,
    {
        let path = path.as_ref();
        let base = Base::of(&base).map_err(|cause| LoadError::of(path, format!("cannot use the base: {cause}")))?;
        Handle::open(path, Format::Data, move |file, notes| deserialize::read(&base.under(file), notes)).map(Self)
    }

    /// Reads JSON that is not in a file, as on the web. It never changes.
    ///
    /// # Errors
    ///
    /// If it is not JSON, or does not fit `T`.
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        loading::parse(Path::new("JSON"), json, |root| deserialize::read(root, None)).map(Handle::fixed).map(Self)
    }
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
