//! The Rust scanner: one pass over a file's tokens that finds every literal and what surrounds it.
//!
//! It knows only as much grammar as that takes, so it works inside macros and on code that does
//! not compile.

mod brackets;
mod cast;
mod clauses;
mod divisors;
mod expression;
mod fixed;
mod imports;
pub mod item;
mod label;
mod lexer;
mod loops;
mod macros;
mod names;
mod outline;
mod promotion;
mod renames;
mod shaders;
mod structural;
mod surroundings;
mod text;
mod tokens;
mod tree;
mod walk;
mod wrappers;

use std::collections::HashMap;
use std::sync::Arc;

pub use imports::Import;
pub use lexer::{Token, TokenKind, block_comment_length};
pub use loops::arithmetic_loops;
pub use macros::Grammar;
pub use names::is_constant_name;
pub use structural::structural_literals;
pub use tokens::{Tokens, is_keyword};
pub(crate) use tree::trees;
pub use wrappers::Wrappers;

use crate::identity::Index;
use crate::scan::{Cursor, Scan};
use crate::{Literal, Position, Row, Site, Wrapper, shader};

pub(crate) fn scan(tokens: Tokens<'_>, line_starts: &[usize]) -> Scan {
    let text = tokens.source;
    let outline = walk::outline(&tokens);
    let (surroundings, shapes) = surroundings::of_marks(&tokens, &outline);
    let (index, anchors) = Index::build(&surroundings, &shapes, outline.scopes.iter().map(|scope| scope.hash));

    let name = |label: &Option<_>| {
        Arc::<str>::from(label.clone().map_or("value".to_owned(), |label| label::name(&tokens, label)))
    };
    let turns = surroundings::turns(&tokens, &outline, &shapes);
    let mut cursor = Cursor::new(text, line_starts);
    let sites =
        outline.marks.iter().zip(anchors).zip(turns).map(|((mark, anchor), turn)| {
            let span = tokens.all[mark.tokens.start].start..tokens.all[mark.tokens.end - 1].end();
            let first = mark.tokens.start;
            let path_start = tokens.is(first, TokenKind::Word).then(|| tokens.all[tokens.path_start(first)].start);
            let (line, column) = cursor.advance(path_start.unwrap_or(span.start));
            let language = shader::holding(&tokens.shaders, span.start).map(|shader| shader.syntax);
            let literal = if span.end == text.len() && !tokens.is_whole {
                Err("the file ends in the middle of it".to_owned())
            } else if let Some(syntax) = language {
                shader::numbers::parse(&text[span.clone()], syntax)
            } else {
                Literal::parse(&text[span.clone()])
            };
            let declared = literal.as_ref().ok().and_then(|literal| {
                literal.suffix.or(mark.declared.filter(|declared| declared.kind() == literal.kind))
            });
            let wrapping = mark.wrapping.map(|wrapping| &outline.wrappings[wrapping]);
            let options = wrapping.map_or(&outline.no_options, |wrapping| &wrapping.options).clone();
            let given_name = options.name.as_deref().map(Arc::from);
            let row = wrapping.filter(|wrapping| wrapping.sites > 1 && wrapping.wrapper != Wrapper::Function).map(
                |wrapping| Row {
                    first: wrapping.first,
                    name: given_name.clone().unwrap_or_else(|| name(&wrapping.label)),
                    part: mark
                        .field
                        .map_or_else(|| mark.in_wrapping.to_string(), |field| tokens.text(field).to_owned()),
                    call: wrapping
                        .call
                        .clone()
                        .map_or_else(|| Arc::from(""), |call| Arc::from(label::text(&tokens, call))),
                },
            );
            Site {
                span,
                path_start,
                line,
                column,
                attribute_lines: cursor.line(tokens.all[mark.attributes.start].start)
                    ..cursor.line(tokens.all[mark.attributes.end].start),
                is_unsafe: mark.is_unsafe,
                choice_of: path_start
                    .filter(|_| wrapping.is_some() && tokens.before(first) == "::")
                    .map(|_| tokens.before(first - 1).into()),
                literal,
                declared,
                name: match mark.position {
                    Position::Length => format!("{} length", name(&mark.label)).into(),
                    Position::Pattern => format!("{} pattern", name(&mark.label)).into(),
                    _ => given_name.unwrap_or_else(|| name(&mark.label)),
                },
                scope: outline.scopes[mark.scope].path.clone(),
                options,
                wrapper: wrapping.map(|wrapping| wrapping.wrapper),
                position: if language.is_some() { Position::Shader } else { mark.position },
                row: row.map(Box::new),
                binds_tightly: tokens.text(mark.tokens.end) == ".",
                is_divisor: divisors::is_divisor(&tokens, mark.tokens.start),
                anchor,
                turn,
            }
        });
    let sites: Vec<Site> = sites.collect();
    let mut shaders = tokens.shaders.clone();
    shader::complete(&mut shaders, &sites, text);
    Scan {
        sites,
        shaders,
        enums: outline.enums,
        divisors: divisors::names(&tokens),
        index,
        is_whole: tokens.is_whole,
        additions: HashMap::new(),
    }
}
