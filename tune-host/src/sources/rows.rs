//! Which rows a save changes. A data file can have 50,000, and most saves change one.

use tune_source::{Document, Format, Site};

/// The indices of the sites that are shown differently, provided that each site has kept its index and its id.
pub(super) fn changed(old: &Document, new: &Document) -> Option<Vec<usize>> {
    if (old.format, new.format) != (Format::Data, Format::Data) || old.sites.len() != new.sites.len() {
        return None;
    }
    // A row shows its whole line, and the comment above that.
    let mut is_changed = vec![false; new.line_of(new.text.len()) as usize + 1];
    let (mut old_end, mut new_end, mut last_line) = (0, 0, 0);
    for (was, is) in old.sites.iter().zip(&new.sites) {
        if !is_same_site(was, is) {
            return None;
        }
        let is_same_text = old.text.as_bytes()[old_end..was.span.end] == new.text.as_bytes()[new_end..is.span.end];
        if !is_same_text || was.line != is.line {
            is_changed[last_line] = true;
            is_changed[is.line as usize] = true;
        }
        (old_end, new_end, last_line) = (was.span.end, is.span.end, is.line as usize);
    }
    is_changed[last_line] |= old.text[old_end..] != new.text[new_end..];
    Some((0..new.sites.len()).filter(|&index| is_changed[new.sites[index].line as usize]).collect())
}

fn is_same_site(was: &Site, is: &Site) -> bool {
    was.anchor.has_id_of(&is.anchor) && was.name == is.name && was.row == is.row
}
