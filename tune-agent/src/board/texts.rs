//! Owns the values in the table of edits. A drag sends many, so those that nothing points to are freed.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use super::COMMON;
use crate::read::Text;

#[derive(Default)]
pub struct Texts {
    /// Each distinct one, and how many keys of the table have it.
    all: HashMap<&'static str, (&'static Text, usize)>,
    /// Those that may have no key.
    spare: Vec<String>,
}

impl Texts {
    /// It lasts until [`Self::free_spare`], or for ever once a slot's bits point to it.
    pub fn get(&mut self, text: &str) -> &'static Text {
        if let Some(&(known, _)) = self.all.get(text) {
            return known;
        }
        self.spare.push(text.to_owned());
        let text: &'static str = Box::leak(text.into());
        let wide = text.parse().or_else(|_| text.parse().map(u128::cast_signed)).unwrap_or_default();
        self.all.entry(text).or_insert((Box::leak(Box::new(Text { text, wide, is_held: AtomicBool::new(false) })), 0)).0
    }

    /// Changes the table. `None` is the compiled value.
    pub fn set(&mut self, key: u64, text: Option<&str>) {
        let new = text.map(|text| self.get(text));
        if let Some(new) = new {
            self.all.entry(new.text).and_modify(|(_, keys)| *keys += 1);
        }
        if let Some(old) = COMMON.edits.replace(key, new, &COMMON.arena) {
            self.all.entry(old.text).and_modify(|(_, keys)| *keys -= 1);
            self.spare.push(old.text.to_owned());
        }
    }

    #[expect(unsafe_code)]
    pub fn free_spare(&mut self) {
        if COMMON.edits.has_readers() {
            return;
        }
        for name in self.spare.drain(..) {
            let Some(&(text, 0)) = self.all.get(&*name).filter(|(text, _)| !text.is_held.load(SeqCst)) else {
                continue;
            };
            self.all.remove(&*name);
            // SAFETY: `get` has leaked both. The table no longer has them, no read that found them there is still
            // under way, and no slot points to them.
            unsafe {
                let text = Box::from_raw(std::ptr::from_ref(text).cast_mut());
                drop(Box::from_raw(std::ptr::from_ref(text.text).cast_mut()));
            }
        }
    }
}
