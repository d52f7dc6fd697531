//! Asks the resolver about the survey's names: which have a menu, and what the functions that are called are like.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tune_source::names::{Crates, Function, Offer, Origin, Refusal, Resolver};

use super::library::Dependencies;
use crate::survey::{Needs, Survey};

pub struct Names<'a> {
    survey: &'a Survey,
    resolver: RefCell<Resolver<'a>>,
    /// Each of the survey's files, with links resolved.
    real_paths: Vec<PathBuf>,
    /// By file and by the byte at which they end, the names of the workspace's own constants.
    uses: HashSet<(usize, usize)>,
    functions: RefCell<HashMap<(usize, usize), Option<Function>>>,
}

impl<'a> Names<'a> {
    /// `cache` is a file of ours.
    pub fn new(survey: &'a Survey, packages: &'a Dependencies, cache: &'a Path) -> Self {
        let crates =
            || Crates::load(cache, &format!("{:x}.", packages.version()), || packages.json().map(str::to_owned));
        Self {
            survey,
            resolver: RefCell::new(Resolver::new(crates)),
            real_paths: survey.files.iter().map(|file| file.path.canonicalize().unwrap_or_default()).collect(),
            uses: survey.uses.iter().map(|used| (used.file, survey.mention(used).span.end)).collect(),
            functions: RefCell::default(),
        }
    }

    /// What the name at a site can be changed to.
    pub fn offer(&self, file: usize, site: usize) -> Result<Rc<Offer>, Refusal> {
        let document = &self.survey.files[file].document;
        let site = &document.sites[site];
        if self.uses.contains(&(file, site.span.end)) {
            return Err(Refusal::NoSetting);
        }
        self.resolver.borrow_mut().offer(self.origin(file), document, site)
    }

    /// The function whose path has these bytes.
    pub fn function(&self, file: usize, path: Range<usize>) -> Option<Function> {
        let find = || self.resolver.borrow_mut().function(self.origin(file), path.start, &self.spell(file, &path));
        *self.functions.borrow_mut().entry((file, path.start)).or_insert_with(find)
    }

    /// Whether evaluating an expression again does nothing but give its value.
    pub fn has_no_effects(&self, file: usize, needs: &Needs) -> bool {
        let is_own = |method: &&str| self.survey.files.iter().any(|file| file.outline.number_methods.contains(method));
        let is_const = |path: &Range<usize>| self.function(file, path.clone()).is_some_and(|it| it.is_const);
        needs.calls.iter().all(is_const) && !needs.methods.iter().any(is_own)
    }

    /// Whether the path with these bytes is that of one of Bevy's components or resources, and has no parameters.
    pub fn is_component(&self, file: usize, path: &Range<usize>) -> bool {
        self.resolver.borrow_mut().is_component(self.origin(file), path.start, &self.spell(file, path))
    }

    pub fn spell(&self, file: usize, path: &Range<usize>) -> String {
        self.survey.files[file].document.text[path.clone()].split_whitespace().collect()
    }

    fn origin(&self, file: usize) -> Origin<'_> {
        let root = self.survey.files[file].roots[0];
        let manifest = self.survey.package(root).manifest_path.as_std_path();
        let package = manifest.parent().unwrap_or(manifest);
        Origin { package, root: &self.real_paths[root], file: &self.real_paths[file] }
    }
}
