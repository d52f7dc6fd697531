//! Sorting in one expression.

use std::cmp::Ordering;

/// The items in order. Equal ones keep theirs.
pub fn sorted<T>(items: impl IntoIterator<Item = T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_by(compare);
    items
}
