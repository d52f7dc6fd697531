//! The plugin's calls of the agent.

use std::any::Any;
use std::sync::OnceLock;

/// Whether the game is paused, its speed, and its set-up systems. Each of those is a number, a schedule, a name, the keys
/// of some values that it read, whether it is on, a note, and whether that tells of a problem.
pub type Report = (bool, f64, Vec<(u32, String, String, Vec<u64>, bool, String, bool)>);
type Tracked = Option<(Box<dyn Fn() -> bool + Send + Sync>, Vec<u64>)>;
/// A shader's path and text, why the text that was sent for it was refused, and whether that has been compiled.
type ShaderReport = (String, String, Option<String>, bool);
/// A shader's path, and its new text. With none, it is to be loaded again.
type WantedShader = (String, Option<String>);
type ForShaders = (fn(ShaderReport), fn() -> Option<WantedShader>);
/// The agent's `link/plugin.rs` spells the same type.
type Functions =
    (fn(&mut dyn FnMut()) -> Tracked, fn() -> u32, fn(Report), fn(&str), fn() -> Vec<(String, f64)>, ForShaders);

static FUNCTIONS: OnceLock<Functions> = OnceLock::new();

/// Says whether there is an agent. The other functions here may be called only if there is.
pub fn connect(agent: Option<&'static dyn Any>) -> bool {
    agent.and_then(<dyn Any>::downcast_ref).map(|&functions| FUNCTIONS.get_or_init(|| functions)).is_some()
}

pub fn is_connected() -> bool {
    FUNCTIONS.get().is_some()
}

fn functions() -> &'static Functions {
    FUNCTIONS.get().expect("the plugin is installed only with an agent")
}

/// The live values and the files that some code has read.
#[derive(Default)]
pub struct Reads {
    checks: Vec<Box<dyn Fn() -> bool + Send + Sync>>,
    /// Those of the values.
    pub keys: Vec<u64>,
}

impl Reads {
    /// Runs `code`, and adds what it reads.
    pub fn track<T>(&mut self, code: impl FnOnce() -> T) -> T {
        let (mut code, mut outcome) = (Some(code), None);
        if let Some((check, keys)) = functions().0(&mut || outcome = code.take().map(|code| code())) {
            self.checks.push(check);
            self.keys.extend(keys);
        }
        outcome.expect("the agent has run the code")
    }

    /// Asking also has the panel mark the values as live.
    pub fn changed(&self) -> bool {
        self.checks.iter().filter(|check| check()).count() > 0
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }
}

/// Lands the edits that are waiting. Gives the count of batches so far.
pub fn land() -> u32 {
    functions().1()
}

pub fn report(report: Report) {
    functions().2(report);
}

/// Tells the host of a key.
pub fn press(key: &str) {
    functions().3(key);
}

/// What the panel has asked for since the last call: each is a name and a number.
pub fn take_orders() -> Vec<(String, f64)> {
    functions().4()
}

#[cfg(feature = "shaders")]
pub fn report_shader(report: ShaderReport) {
    functions().5.0(report);
}

#[cfg(feature = "shaders")]
pub fn take_shader() -> Option<WantedShader> {
    functions().5.1()
}
