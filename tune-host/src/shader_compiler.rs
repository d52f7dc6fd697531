//! Asks a compiler whether a shader is valid. Only the command line has one, since every user builds this crate.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use tune_agent::lock;
use tune_source::shader::Shader;
use tune_source::{Digest, Document, Syntax};

/// Gives the reason why a text is invalid.
pub type Compile = fn(&str, Syntax) -> Result<(), String>;

/// A drag makes a new text at each step.
const MOST_REMEMBERED: usize = 1024;

static COMPILE: OnceLock<Compile> = OnceLock::new();
/// By the digest of a text, and for a document's own shader the byte at which that starts.
static VERDICTS: Mutex<BTreeMap<Key, Result<(), String>>> = Mutex::new(BTreeMap::new());

type Key = (Digest, Option<usize>);

/// Has this process judge shaders with `compile`.
pub fn install(compile: Compile) {
    COMPILE.get_or_init(|| compile);
}

/// Whether the compiler takes a shader as it is saved. If not, it has imports or is in a dialect that the
/// compiler lacks, or the user has broken it. In each case nothing can be said about an edit.
pub(crate) fn can_judge(document: &Document, shader: &Shader) -> bool {
    let Some(compile) = COMPILE.get() else { return false };
    let saved = || compile(&shader.text(document, []).unwrap_or_default(), shader.syntax);
    remembered((document.digest(), Some(shader.span.start)), saved).is_ok()
}

/// Why another text of a shader is invalid, if the compiler can tell.
pub(crate) fn fault(document: &Document, shader: &Shader, text: &str) -> Option<String> {
    let compile = COMPILE.get().filter(|_| can_judge(document, shader))?;
    remembered((Digest::of(text), None), || compile(text, shader.syntax)).err().as_deref().map(without_handles)
}

/// A reason without the likes of `[11]`, which is naga's own number for an expression.
pub(crate) fn without_handles(reason: &str) -> String {
    let is_handle = |word: &&str| word.starts_with('[') && word.trim_matches(['[', ']']).parse::<u32>().is_ok();
    reason.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ")
}

fn remembered(key: Key, compile: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    let mut verdicts = lock(&VERDICTS);
    if verdicts.len() >= MOST_REMEMBERED {
        verdicts.clear();
    }
    verdicts.entry(key).or_insert_with(compile).clone()
}
