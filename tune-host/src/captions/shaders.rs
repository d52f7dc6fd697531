//! What is particular to the captions of a shader's numbers: built-in functions, colours, and loops.

use std::borrow::Cow;
use std::sync::LazyLock;

use tune_source::{Kind, Site, Syntax};

use super::Bounds;
use super::colour_names::mentions_colour;
use crate::store::Parameters;

/// The parameters of the built-in functions that take several numbers.
pub static BUILT_IN: LazyLock<Parameters> = LazyLock::new(|| {
    let mut parameters = Parameters::default();
    for call in ["clamp x low high", "mix from to amount", "pow base exponent", "smoothstep low high x", "step edge x"]
    {
        let words: Vec<String> = call.split(' ').map(str::to_owned).collect();
        parameters.add(format!("{}/{}", words[0], words.len() - 1), words[1..].to_vec());
    }
    parameters
});

/// Parts of the names of vectors that are no colours.
const GEOMETRY: [&str; 13] =
    ["pos", "dir", "normal", "offset", "axis", "size", "scale", "uv", "coord", "origin", "cent", "weight", "vel"];

/// Whether a call such as `vec3f` or `ivec2` makes a vector.
pub fn makes_a_vector(call: &str) -> bool {
    let stem = call.trim_end_matches(['f', 'h', 'i', 'u']).strip_suffix(['2', '3', '4']);
    matches!(stem, Some("vec" | "ivec" | "uvec" | "dvec"))
}

/// If a vector looks like a colour, what the panel is to take its constructor for.
///
/// A shader has no type for colours, so its name decides, and failing that its numbers. WGSL mostly draws to a surface
/// that takes linear light, and GLSL to one that takes sRGB.
pub fn colour_call(components: &[Site], syntax: Syntax) -> Option<&'static str> {
    let float = |site: &Site| {
        let literal = site.literal.as_ref().ok().filter(|literal| literal.kind == Kind::Float)?;
        literal.value.parse::<f64>().ok().filter(|&number| number >= 0.0)
    };
    let numbers: Vec<f64> =
        components.iter().map(float).collect::<Option<_>>().filter(|all: &Vec<f64>| all.len() > 2)?;
    let name = components[0].name.to_lowercase();
    // An axis has only zeros and ones.
    let is_shade =
        numbers.iter().all(|&number| number <= 1.0) && numbers[..3].iter().any(|number| number.fract() != 0.0);
    let is_colour = mentions_colour(&name) || (is_shade && !GEOMETRY.iter().any(|part| name.contains(part)));
    is_colour.then_some(if syntax == Syntax::Wgsl { "linear_rgb" } else { "rgb" })
}

/// For a number that decides how long a loop runs: up to twice what it is, and not down to 0, where a step never ends.
pub fn cautious_bounds(site: &Site) -> Option<Bounds> {
    let literal = site.literal.as_ref().ok()?;
    let number: f64 = literal.value.parse().ok()?;
    let (near, far) = match literal.kind {
        Kind::Int if number == 0.0 => (0.0, 4.0),
        Kind::Int => (1.0, (number.abs() * 2.0).max(4.0)),
        _ if number == 0.0 => (0.0, 1.0),
        _ => (number.abs() / 4.0, number.abs() * 2.0),
    };
    let (least, most) = if number < 0.0 { (-far, -near) } else { (near, far) };
    let plain = |end: f64| Some(Cow::Owned(end.to_string()));
    Some((plain(least), plain(most)))
}
