//! The uses of constants that have run, and so which constants are read again by all of theirs.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::message::Rereads;
use crate::rhythm::{Look, Rhythm};
use crate::use_table::{ARMED, At};

/// Room for this many more is kept, so that a first use need not allocate.
const SPARE: usize = 256;

pub struct Use {
    pub word: &'static AtomicUsize,
    pub at: At,
    pub constant: At,
    pub rhythm: Rhythm,
}

pub struct Uses {
    /// Those in functions.
    all: Vec<Use>,
    /// A constant, and one that its value is made from.
    parts: Vec<(At, At)>,
    constants: HashSet<At>,
    is_changed: bool,
}

impl Uses {
    pub fn new() -> Self {
        let (all, parts) = (Vec::with_capacity(SPARE), Vec::with_capacity(SPARE));
        Self { all, parts, constants: HashSet::with_capacity(SPARE), is_changed: false }
    }

    /// `outer` is the constant in whose value it stands. Says whether its own constant is new.
    pub fn register(&mut self, used: Use, outer: Option<At>) -> bool {
        self.is_changed = true;
        let is_new = self.constants.insert(used.constant);
        match outer {
            Some(outer) => self.parts.push((outer, used.constant)),
            None => self.all.push(used),
        }
        is_new
    }

    pub fn has_news(&self) -> bool {
        self.is_changed || self.has_any_run()
    }

    pub fn has_any_run(&self) -> bool {
        self.all.iter().any(Use::has_run)
    }

    /// Says whether any needs another look soon.
    pub fn look(&mut self, look: Look) -> bool {
        self.all.reserve(SPARE);
        self.parts.reserve(SPARE);
        self.constants.reserve(SPARE);
        for used in &mut self.all {
            let (repeated, has_run) = (used.rhythm.repeats(), used.has_run());
            if used.rhythm.advance(look, has_run) {
                used.word.fetch_or(ARMED, Relaxed);
            }
            self.is_changed |= used.rhythm.repeats() != repeated;
        }
        self.all.iter().any(|used| used.rhythm.is_unsettled(look.now))
    }

    /// For each constant, how many of its uses read it again. `None` if that is as it was last given.
    pub fn take_rereads(&mut self) -> Option<HashMap<At, Rereads>> {
        if !std::mem::take(&mut self.is_changed) {
            return None;
        }
        // The compiler may copy one use, as when it inlines a function.
        let mut places: HashMap<(At, At), bool> = HashMap::new();
        for used in &self.all {
            *places.entry((used.at, used.constant)).or_default() |= used.rhythm.repeats();
        }
        let mut parts: HashMap<At, Vec<At>> = HashMap::new();
        for &(whole, part) in &self.parts {
            parts.entry(whole).or_default().push(part);
        }
        let mut waiting: Vec<(At, Rereads)> =
            places.into_iter().map(|((_, constant), repeats)| (constant, Rereads::of(repeats))).collect();
        let mut rereads: HashMap<At, Rereads> = HashMap::new();
        while let Some((constant, added)) = waiting.pop() {
            let old = rereads.get(&constant).copied();
            let new = old.map_or(added, |old| old.and(added));
            if old != Some(new) {
                rereads.insert(constant, new);
                waiting.extend(parts.get(constant).into_iter().flatten().map(|&part| (part, new)));
            }
        }
        Some(rereads)
    }
}

impl Use {
    fn has_run(&self) -> bool {
        self.rhythm.is_armed() && self.word.load(Relaxed) & ARMED == 0
    }
}

impl Rereads {
    pub(crate) fn of(repeats: bool) -> Self {
        if repeats { Self::All } else { Self::None }
    }

    /// For the uses of both together.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        if self == other { self } else { Self::Some }
    }
}
