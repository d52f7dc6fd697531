//! Recognises a colour or a vector whose components are all literals.

use std::ops::Range;
use std::sync::Arc;

use tune_source::{Kind, Site, Syntax};

use super::calls::Callee;
use super::colour_names::{is_about_a_colour, mentions_colour};
use super::nesting::Nesting;
use super::{Bounds, shaders};
use crate::store::Parameters;

const VECTOR_TYPES: [&str; 8] = ["vec", "vector", "point", "pos", "size", "offset", "position", "dir"];
/// Colours whose components are not three channels of light.
const OTHER_SPACES: [&str; 6] = ["hsl", "hsv", "hwb", "lch", "lab", "xyz"];

pub struct Compound {
    /// From the start of its constructor to its closing bracket.
    pub tokens: Range<usize>,
    /// Its constructor, such as `Color::srgb`. A tuple or an array has none.
    pub title: String,
    /// What the panel takes that for. It differs for a shader's colour.
    pub call: Arc<str>,
    pub is_colour: bool,
    pub parts: Vec<Part>,
}

pub struct Part {
    /// Its field, or its index.
    pub name: String,
    pub bounds: Bounds,
}

impl Compound {
    /// The compound whose first component is the first of `sites`. `language` is that of its shader.
    pub fn starting_at(
        nesting: &Nesting<'_>,
        sites: &[Site],
        parameters: [&Parameters; 2],
        language: Option<Syntax>,
    ) -> Option<Self> {
        let tokens = nesting.tokens;
        let first = nesting.piece(nesting.tokens_of(sites.first()?).start);
        let open = first.open.filter(|_| first.index == 0 && (2..=4).contains(&first.count))?;
        let sites = sites.get(..first.count)?;
        let mut names = Vec::new();
        for (index, site) in sites.iter().enumerate() {
            let literal = nesting.tokens_of(site);
            let piece = nesting.piece(literal.start);
            let is_field = tokens.text(open) == "{" && tokens.text(piece.tokens.start + 1) == ":";
            let value = piece.tokens.start + if is_field { 2 } else { 0 }..piece.tokens.end;
            let is_number = site.literal.as_ref().is_ok_and(|literal| literal.kind.is_number());
            let is_component = piece.open == Some(open) && value == literal && tokens.text(value.end) != ";";
            if !is_number || !is_component || !super::is_captioned(site) || site.position.is_structure() {
                return None;
            }
            names.push(if is_field { tokens.text(piece.tokens.start).to_owned() } else { index.to_string() });
        }

        let callee = Callee::before(tokens, open);
        let title = callee.as_ref().map(Callee::title).unwrap_or_default();
        let shader_colour = language.and_then(|language| shaders::colour_call(sites, language));
        let call: Arc<str> = shader_colour.unwrap_or(&title).into();
        let (is_colour, is_vector) = match &callee {
            _ if language.is_some() && !shaders::makes_a_vector(&title) => return None,
            _ if language.is_some() => (shader_colour.is_some(), true),
            _ if tokens.text(open) == "{" => (has_colour_fields(&names), has_vector_fields(&names)),
            Some(callee) => {
                (makes_a_colour(callee, callee.parameters(names.len(), parameters)), names_a_vector(callee))
            }
            None => (mentions_colour(&sites[0].name), names.len() <= 3 && tokens.text(open) == "("),
        };
        let is_colour = is_colour && names.len() >= 3;
        if !is_colour && !is_vector {
            return None;
        }
        let (least, most) = if is_colour { channel_bounds(&call.to_lowercase(), sites) } else { (None, None) };
        let bounds: Bounds = (least.map(Into::into), most.map(Into::into));
        Some(Self {
            tokens: callee.map_or(open, |callee| callee.start)..tokens.after(open),
            title,
            call,
            is_colour,
            parts: names.into_iter().map(|name| Part { name, bounds: bounds.clone() }).collect(),
        })
    }
}

/// `Color::new` and `set_colour` do, but `color_ramp` and `Color::mix` only have to do with colours.
fn makes_a_colour(callee: &Callee<'_>, parameters: Option<&Vec<String>>) -> bool {
    let is_constructor = matches!(callee.name, "new" | "from") || callee.name.starts_with("new_");
    let takes_channels = parameters.is_some_and(|names| has_colour_fields(names));
    is_about_a_colour(callee.owner.filter(|_| is_constructor).unwrap_or(callee.name))
        || (takes_channels && mentions_colour(&callee.title()))
}

/// `Vec2::new`, `ivec3`, `Point2::new`, `Transform::from_xyz` and the like, but not `vec!`.
fn names_a_vector(callee: &Callee<'_>) -> bool {
    let is_vector_type = |name: &str| {
        let name = name.to_lowercase();
        let stem = name.trim_end_matches(['2', '3', '4', 'a', 'd', 'f']);
        // A prefix such as `i`, `u`, `d` or `i64` gives the type of the components.
        let unprefixed = stem.strip_prefix(['i', 'u', 'd']).map(|rest| rest.trim_start_matches(char::is_numeric));
        VECTOR_TYPES.contains(&stem) || unprefixed.is_some_and(|rest| VECTOR_TYPES.contains(&rest))
    };
    match callee.owner {
        _ if callee.is_macro || callee.is_method => false,
        Some(owner) => matches!(callee.name, "from_xy" | "from_xyz") || (callee.name == "new" && is_vector_type(owner)),
        None => is_vector_type(callee.name),
    }
}

fn has_vector_fields(names: &[String]) -> bool {
    names.iter().zip(["x", "y", "z", "w"]).all(|(name, axis)| name == axis)
}

fn has_colour_fields(names: &[String]) -> bool {
    names.iter().all(|name| matches!(name.as_str(), "r" | "g" | "b" | "a" | "red" | "green" | "blue" | "alpha"))
}

/// Linear light may be brighter than 1, and so may a colour that already is. Integers have their type's limits.
fn channel_bounds(call: &str, sites: &[Site]) -> (Option<&'static str>, Option<&'static str>) {
    let is_fraction = |site: &Site| {
        let literal = site.literal.as_ref().ok().filter(|literal| literal.kind == Kind::Float);
        literal.and_then(|literal| literal.value.parse().ok()).is_some_and(|number: f64| (0.0..=1.0).contains(&number))
    };
    if OTHER_SPACES.iter().any(|space| call.contains(space)) || !sites.iter().all(is_fraction) {
        return (None, None);
    }
    (Some("0"), Some("1").filter(|_| !call.contains("linear") && !call.contains("u8")))
}
