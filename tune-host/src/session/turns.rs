//! Where a program's sites are in the source now.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use tune_source::{Digest, Position, Site, build_key};

use crate::Project;
use crate::project::{Place, SourceFile};

/// Remembers what it has worked out, for as long as one change is being passed on.
pub struct Turns {
    is_auto: bool,
    followed: HashMap<(Digest, Digest), Vec<Option<usize>>>,
    by_key: HashMap<(Arc<str>, Digest), HashMap<u64, usize>>,
}

impl Turns {
    pub fn new(is_auto: bool) -> Self {
        Self { is_auto, followed: HashMap::new(), by_key: HashMap::new() }
    }

    /// The site of `now` that a program reads if it was compiled with `place`, an earlier version of that file.
    pub fn follow(&mut self, place: &Place, now: &Arc<SourceFile>, project: &Project) -> Option<Place> {
        let (old, new) = (&place.file.document, &now.document);
        if Arc::ptr_eq(old, new) {
            return Some(Place { file: now.clone(), index: place.index });
        }
        let is_auto = |index: usize| {
            let site = &old.sites[index];
            (matches!(site.position, Position::Free | Position::Constant) && !site.is_name())
                || project.is_auto(&Place { file: place.file.clone(), index })
        };
        let is_live = |index: usize| old.sites[index].is_wrapped() || (self.is_auto && is_auto(index));
        let align = || project.alignment(old, new).map(|alignment| alignment.for_program(is_live)).unwrap_or_default();
        let sites = self.followed.entry((old.digest(), new.digest())).or_insert_with(align);
        Some(Place { file: now.clone(), index: (*sites.get(place.index)?)? })
    }

    /// The index of the site that has a build key. It is usually still at the line and column given.
    pub fn find_key(&mut self, key: u64, (line, column): (u32, u32), file: &SourceFile, root: &Path) -> Option<usize> {
        let document = &file.document;
        let key_of = |site: &Site| build_key(Some(root), &file.real, site);
        if let Some(site) = document.site_at(line, column).filter(|site| key_of(site) == key) {
            return document.site_starting_at(site.span.start);
        }
        let index = || document.sites.iter().map(key_of).zip(0..).collect();
        self.by_key.entry((file.name.clone(), document.digest())).or_insert_with(index).get(&key).copied()
    }
}
