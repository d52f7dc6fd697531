//! The shaders that a program is compiled with: in its strings, and in the files that it includes.
//!
//! Each becomes one slot for its whole text. That costs nothing to speak of, so `--only` decides only what is listed.

use std::ops::Range;

use tune_source::{Document, Id, Syntax};

use crate::survey::{Inclusion, Survey};

pub struct Shader<'a> {
    /// The survey's file that has it, and the bytes of its string or its macro's call there.
    pub file: usize,
    pub span: Range<usize>,
    pub key: u64,
    pub text: Text<'a>,
}

pub enum Text<'a> {
    /// With the indices of its sites.
    InString(Range<usize>),
    Included {
        call: &'a Inclusion,
        name: String,
        document: Box<Document>,
    },
}

impl Shader<'_> {
    /// The name of the file that holds its numbers, that file, and their indices.
    pub fn numbers<'a>(&'a self, survey: &'a Survey) -> (&'a str, &'a Document, Range<usize>) {
        match &self.text {
            Text::InString(sites) => (&survey.files[self.file].name, &survey.files[self.file].document, sites.clone()),
            Text::Included { name, document, .. } => (name, document, 0..document.sites.len()),
        }
    }

    /// The ids of its numbers, each with the name of its file.
    pub fn ids<'a>(&'a self, survey: &'a Survey) -> impl Iterator<Item = (Id, &'a str)> {
        let (name, document, sites) = self.numbers(survey);
        document.sites[sites].iter().map(move |site| (site.anchor.id(name), name))
    }
}

/// Those that have numbers, and are the user's own.
pub fn all(survey: &Survey) -> Vec<Shader<'_>> {
    let (workspace, mut shaders) = (&survey.workspace, Vec::new());
    let tree = std::cell::LazyCell::new(|| workspace.walk());
    for (index, file) in survey.files.iter().enumerate().filter(|(_, file)| file.is_in_program) {
        for shader in &file.document.shaders {
            let key = shader.build_key(workspace.root(), file.path.canonicalize().as_ref().unwrap_or(&file.path));
            shaders.push(Shader {
                file: index,
                span: shader.span.clone(),
                key,
                text: Text::InString(shader.sites.clone()),
            });
        }
        let included = |call: &'_ Inclusion| {
            let beside = if call.is_from_package { survey.package(index).manifest_path.as_ref() } else { &*file.path };
            let real = beside.parent()?.join(&call.path).canonicalize().ok()?;
            tree.shaders.binary_search(&real).ok()?;
            let name = workspace.name_of(&real);
            let document = Document::shader(std::fs::read_to_string(&real).ok()?, Syntax::of(&name)).ok()?;
            Some((document.shaders.first()?.build_key(workspace.root(), &real), name, Box::new(document)))
        };
        for call in &file.outline.included_shaders {
            let Some((key, name, document)) = included(call) else { continue };
            shaders.push(Shader {
                file: index,
                span: call.span.clone(),
                key,
                text: Text::Included { call, name, document },
            });
        }
    }
    shaders.retain(|shader| !shader.numbers(survey).2.is_empty());
    shaders
}
