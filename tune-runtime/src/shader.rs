//! A shader's text, with the pending edits in it.

use std::fmt;
use std::sync::Arc;

use tune_source::{Format, mark_length};

use crate::DataFile;
use crate::engine::Handle;
use crate::loading::{self, LoadError};

/// A WGSL, WESL or GLSL file as text. In a debug build it follows the file and the panel.
///
/// ```no_run
/// # fn build_pipeline(_: &str) {}
/// let water = tune_runtime::Shader::load("shaders/water.wgsl")?;
/// build_pipeline(&water.get());
/// loop {
///     if tune_runtime::frame().was_reloaded("shaders/water.wgsl") {
///         build_pipeline(&water.get());
///     }
/// }
/// # Ok::<(), tune_runtime::LoadError>(())
/// ```
///
/// In a release build the file is read once. Clones are cheap, and follow the same file.
#[derive(Clone)]
pub struct Shader(Handle<String>);

impl Shader {
    /// Loads a file. It is looked for as for [`Data::load`](crate::Data::load), and may be an [`embed!`](crate::embed).
    ///
    /// # Errors
    ///
    /// If the file is missing or is not UTF-8, or if its extension is no shader's.
    #[cfg_attr(live, track_caller)]
    pub fn load(file: impl Into<DataFile>) -> Result<Self, LoadError> {
        let file = file.into();
        if !loading::syntax_of(&file.name).is_shader() {
            let reason = "a shader's name must end in .wgsl, .wesl, .glsl, .vert, .frag, .comp or the like";
            return Err(LoadError::of(&file.name, reason.to_owned()));
        }
        // No compiler of shaders takes a byte order mark.
        Handle::open(&file, Format::Data, |input, _| Ok(input.text[mark_length(input.text)..].to_owned())).map(Self)
    }

    /// The text now.
    #[inline]
    #[must_use]
    pub fn get(&self) -> Arc<String> {
        self.0.get()
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Shader").field(&self.get()).finish()
    }
}
