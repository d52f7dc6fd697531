//! What can be told of a Rust file to somebody who is not to read it.

use std::sync::Arc;

use super::{Anchor, Index};
use crate::shader::Shader;
use crate::{Document, Literal, Position, Site};

impl Document {
    /// One that has no code, only the sites that are [added](Self::add_site) to it.
    pub fn redacted() -> Self {
        let mut document = Self::default();
        (document.is_whole, document.line_starts) = (true, vec![0]);
        document
    }

    /// Appends a site to a redacted document, for the caller to describe further.
    pub fn add_site(&mut self, spelling: &str, literal: Literal, anchor: Anchor, name: Arc<str>) -> &mut Site {
        let (start, index) = (self.text.len(), self.sites.len());
        self.text += spelling;
        self.sites.push(Site {
            span: start..self.text.len(),
            path_start: None,
            line: 1,
            column: 1,
            attribute_lines: 0..0,
            literal: Ok(literal),
            declared: None,
            scope: name.clone(),
            name,
            options: Arc::default(),
            wrapper: None,
            position: Position::Free,
            is_unsafe: false,
            choice_of: None,
            row: None,
            binds_tightly: false,
            is_divisor: false,
            anchor,
            turn: 0,
        });
        self.text.push('\n');
        &mut self.sites[index]
    }

    /// Appends the string of a shader, which a program takes only whole. Gives the byte at which that starts.
    pub fn add_shader(&mut self, spelling: &str, shader: Shader) -> usize {
        let start = self.text.len();
        self.text += spelling;
        self.shaders.push(Shader { span: start..self.text.len(), ..shader });
        start
    }

    /// A hash for each of its items, with which a redacted document tells a copy from a move.
    pub fn items(&self) -> Vec<u64> {
        self.index.items()
    }

    /// Lets anchors find the sites that were added. `items` are those of the whole file.
    pub fn index_sites(&mut self, items: &[u64]) {
        self.index = Index::of_anchors(self.sites.iter().map(|site| &site.anchor), items);
    }

    /// The `///` lines of a site's [comment](Self::comment). Its other lines may be old code, or not meant for others.
    pub fn doc_comment(&self, site: &Site) -> Option<String> {
        let above = (1..site.attribute_lines.end).rev().map(|line| (line, self.text[self.line_span(line)].trim()));
        let attached = above.take_while(|(line, text)| site.attribute_lines.contains(line) || text.starts_with("//"));
        let doc = attached.filter_map(|(_, text)| text.strip_prefix("///").filter(|rest| !rest.starts_with('/')));
        let mut lines: Vec<&str> = doc.map(str::trim).take(40).collect();
        lines.reverse();
        Some(lines.join("\n")).filter(|comment| !comment.is_empty())
    }
}
