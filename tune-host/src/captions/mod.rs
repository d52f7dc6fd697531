//! Names the literals that nobody wrapped one by one, so that a person can tell them apart.
//!
//! A name says what a number is for. Where it cannot say all, the row shows a stretch of its code.
//!
//! A caption is only shown. It has no part in a site's id, so it can improve from release to release.

mod calls;
mod clues;
mod colour_names;
mod compounds;
mod line;
mod nesting;
mod operand;
mod shaders;
mod stretch;

use std::borrow::Cow;
use std::sync::Arc;

use tune_source::shader::loop_numbers;
use tune_source::{Document, Kind, Position, Row, Site, Wrapper};

pub use calls::{declared_parameters, is_declared_in, wanted_parameters};
use compounds::Compound;
use line::Line;
use nesting::Nesting;

use crate::store::Parameters;

/// How a literal is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caption {
    /// Its name, or that of its row.
    pub name: Arc<str>,
    /// The same for a pack or a guest. It quotes no comment, string or condition to tell it from others.
    pub public_name: Arc<str>,
    /// What the panel shows in its place, if that has code in it. The literal stands between `‹` and `›`.
    pub shown: Option<String>,
    /// What it is combined with, if its name does not say.
    pub operand: Option<String>,
    /// Its place in a colour or a vector.
    pub row: Option<Row>,
    /// Whether it is an index, or a zero or a one that nothing names.
    pub is_minor: bool,
    /// The ends of its control.
    pub bounds: Bounds,
}

/// The least and the greatest value that make sense, where that is known.
pub type Bounds = (Option<Cow<'static, str>>, Option<Cow<'static, str>>);

/// Whether a site gets a caption. One that was wrapped by hand has the name that its author expects.
pub(crate) fn is_captioned(site: &Site) -> bool {
    let is_taken = match site.literal.as_ref().map(|literal| literal.kind) {
        Ok(Kind::Char) => site.position == Position::Constant,
        Ok(Kind::String) => site.position == Position::Constant || site.wrapper.is_none(),
        _ => true,
    };
    is_taken && matches!(site.wrapper, None | Some(Wrapper::Function)) && site.position != Position::Test
}

/// The caption of each site of Rust source or a shader. `parameters` are those of Rust functions in other files.
pub fn captions(document: &Document, parameters: &Parameters) -> Vec<Option<Caption>> {
    let mut captions = vec![None; document.sites.len()];
    let Ok(tokens) = document.tokens() else { return captions };
    let nesting = Nesting::new(&tokens, &document.sites);
    let own = declared_parameters(&tokens, false);

    let mut lines: Vec<Line> = Vec::new();
    let mut index = 0;
    while let Some(site) = document.sites.get(index) {
        if !is_captioned(site) {
            index += 1;
            continue;
        }
        let others = if site.is_in_shader() { &shaders::BUILT_IN } else { parameters };
        let line = Line::new(&nesting, document, index, [&own, others]);
        index += line.compound.as_ref().map_or(1, |compound| compound.parts.len());
        lines.push(line);
    }

    line::tell_apart(&mut lines, &document.sites);
    let public_names = line::public_names(&lines, &document.sites);
    for (line, public_name) in lines.into_iter().zip(public_names) {
        let (name, shown) = (Arc::<str>::from(line.name()), line.shown());
        let operand = line.clues.operand.filter(|operand| !name.contains(operand));
        let (public_name, is_minor) = (public_name.into(), line.is_minor);
        let caption = Caption { name, public_name, shown, operand, row: None, is_minor, bounds: (None, None) };
        let Some(Compound { call, parts, .. }) = line.compound else {
            captions[line.first] = Some(caption);
            continue;
        };
        for (own, part) in captions[line.first..].iter_mut().zip(parts) {
            let row = Row { first: line.first, name: caption.name.clone(), part: part.name, call: call.clone() };
            *own = Some(Caption { row: Some(row), bounds: part.bounds, ..caption.clone() });
        }
    }
    for shader in &document.shaders {
        let in_loops = loop_numbers(shader, &document.text);
        for index in shader.sites.clone().filter(|&index| in_loops.contains(&document.sites[index].span.end)) {
            if let Some((caption, bounds)) =
                captions[index].as_mut().zip(shaders::cautious_bounds(&document.sites[index]))
            {
                caption.bounds = bounds;
            }
        }
    }
    captions
}
