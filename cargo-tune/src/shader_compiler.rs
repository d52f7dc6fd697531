//! Judges a shader that stands alone, with naga, the compiler inside wgpu and Bevy.

use naga::front::{glsl, wgsl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use tune_source::{Syntax, mark_length};

/// naga recurses through each expression, and a generated one can be long.
const STACK_BYTES: usize = 256 * 1024 * 1024;

/// Gives the reason why a text is invalid.
pub fn compile(text: &str, syntax: Syntax) -> Result<(), String> {
    // `Shader::load` takes a byte order mark off.
    let text = &text[mark_length(text)..];
    let judge = || if syntax == Syntax::Glsl { compile_glsl(text) } else { compile_wgsl(text) };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, judge);
        let thread = thread.map_err(|cause| format!("cannot start naga: {cause}"))?;
        thread.join().unwrap_or_else(|_| Err("naga has panicked".to_owned()))
    })
}

fn compile_wgsl(text: &str) -> Result<(), String> {
    let module = wgsl::parse_str(text).map_err(|error| {
        let labels = error.labels().map(|(_, label)| label).filter(|label| !label.is_empty() && *label != "see msg");
        [error.message()].into_iter().chain(labels.take(1)).collect::<Vec<_>>().join(": ")
    })?;
    validate(&module)
}

/// GLSL does not say which stage it is for. The reason is that of the stage with the fewest errors.
fn compile_glsl(text: &str) -> Result<(), String> {
    let mut faults = Vec::new();
    for stage in [ShaderStage::Fragment, ShaderStage::Vertex, ShaderStage::Compute] {
        match glsl::Frontend::default().parse(&stage.into(), text).map(|module| validate(&module)) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(reason)) => faults.push((0, reason)),
            Err(all) => faults.extend(all.errors.first().map(|first| (all.errors.len(), first.kind.to_string()))),
        }
    }
    Err(faults.into_iter().min_by_key(|&(count, _)| count).unwrap_or_default().1)
}

/// What a GPU can do is not known here, and no number changes what a shader asks of it.
fn validate(module: &Module) -> Result<(), String> {
    let verdict = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module);
    // The outer errors only name the function and the expression.
    verdict.map(drop).map_err(|error| anyhow::Error::new(error.into_inner()).root_cause().to_string())
}
