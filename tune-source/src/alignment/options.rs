//! Notices twins that differ only in the options of their wrappers, and have changed places.
//!
//! The trees leave options out, so that they may be edited freely.

use std::collections::HashSet;

use crate::{Document, Found, Site};

/// Doubts each site that seems to have got other options, while a look-alike has newly come by its old ones.
pub(super) fn doubt_traded(old: &Document, new: &Document, found: &mut [Found]) {
    let mut is_explained = vec![false; new.sites.len()];
    let mut changed = Vec::new();
    for (before, after) in found.iter().enumerate().filter_map(|(before, found)| Some((before, found.certain()?))) {
        is_explained[after] = old.sites[before].options == new.sites[after].options;
        changed.extend((!is_explained[after]).then_some((before, after)));
    }
    if changed.is_empty() {
        return;
    }
    let looks =
        |site: &Site, options_of: &Site| (site.anchor.item(), site.name.clone(), format!("{:?}", options_of.options));
    let others = new.sites.iter().zip(is_explained).filter(|(_, is_explained)| !is_explained);
    let rivals: HashSet<_> = others.map(|(site, _)| looks(site, site)).collect();
    for (before, after) in changed {
        if rivals.contains(&looks(&new.sites[after], &old.sites[before])) {
            found[before] = Found::Likely(after);
        }
    }
}
