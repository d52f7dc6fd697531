//! Keeps each distinct value that a host has sent, once.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::lock;
use crate::read::Text;

pub fn keep(text: &str) -> &'static Text {
    static KEPT: Mutex<BTreeMap<&'static str, &'static Text>> = Mutex::new(BTreeMap::new());
    let mut kept = lock(&KEPT);
    if let Some(known) = kept.get(text) {
        return known;
    }
    let text: &'static str = Box::leak(text.into());
    let wide = text.parse().or_else(|_| text.parse().map(u128::cast_signed)).unwrap_or_default();
    kept.entry(text).or_insert(Box::leak(Box::new(Text { text, wide })))
}
