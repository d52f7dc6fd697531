//! One sort for every type.
//!
//! Each use of the standard sort compiles a copy of it, and every user builds this crate and the
//! runtime. Sorting indices needs only one copy.

use std::cmp::Ordering;

/// The items in order. Equal ones keep theirs.
pub fn sorted<T>(items: impl IntoIterator<Item = T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let mut items: Vec<T> = Vec::from_iter(items);
    let mut targets = targets(items.len(), &|left, right| compare(&items[left], &items[right]));
    for index in 0..items.len() {
        while targets[index] != index {
            let target = targets[index];
            items.swap(index, target);
            targets.swap(index, target);
        }
    }
    items
}

/// Where each item belongs.
fn targets(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&left, &right| compare(left, right).then(left.cmp(&right)));
    let mut targets = vec![0; count];
    order.into_iter().enumerate().for_each(|(target, index)| targets[index] = target);
    targets
}
