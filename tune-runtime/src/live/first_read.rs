//! What happens the first time a site is read.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tune_host::files::Stamp;
use tune_source::{Compiled, Document, Rules, Site, Type};

use super::board::{View, board};
use super::slot::Slot;
use super::{bits, startup};

/// A compiled site that has been read, and so has a type.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub slot: &'static Slot,
    pub ty: Type,
    /// For a choice, the variants that it was compiled with.
    pub variants: &'static [&'static str],
    pub compiled: Compiled<'static>,
    pub compiled_bits: u64,
}

impl Arrival {
    /// The bits of a value that fits the site. An untouched site keeps the compiler's own.
    pub fn bits(&self, value: &str) -> u64 {
        let rules = Rules::of_types(self.ty.kind(), std::slice::from_ref(&self.ty));
        let changed = Some(value).filter(|value| !rules.same(value, self.compiled.value));
        let variant = |value| self.variants.iter().position(|&name| name == value).map(|index| index as u64 + 1);
        changed.and_then(|value| bits::parse(self.ty, value).or_else(|| variant(value))).unwrap_or(self.compiled_bits)
    }

    /// What it accepts at a site in the source.
    pub fn rules<'a>(&'a self, site: &'a Site) -> Rules<'a> {
        Rules::new(self.ty.kind(), std::slice::from_ref(&self.ty), &site.options)
    }

    /// Its value according to the board, or `None` if its edit does not fit its type.
    pub fn resolve(&self, view: &View) -> Option<u64> {
        let found = view.documents.get(self.compiled.file).and_then(|(name, document)| {
            Some((name, &document.sites[document.locate_compiled(&self.compiled.anchor)?]))
        });
        let Some((name, site)) = found else {
            return Some(self.compiled_bits);
        };
        let rules = self.rules(site);
        let source = site.literal.as_ref().ok().and_then(|literal| rules.check_literal(literal).ok());
        let value = match view.edits.get(&site.anchor.id(name)) {
            Some(Some(edit)) if source.is_some() => Some(rules.check(edit).ok()?),
            _ => source,
        };
        Some(value.map_or(self.compiled_bits, |value| self.bits(&value)))
    }
}

pub fn register(slot: &'static Slot, ty: &str, variants: &'static [&'static str], compiled_bits: u64) {
    let compiled = super::liveness::is_live().then(|| Compiled::parse(slot.description())).flatten();
    let live = compiled.and_then(|compiled| Some((startup::start_at(&compiled)?, Type::from_name(ty)?, compiled)));
    let arrival = live.map(|(engine, ty, mut compiled)| {
        let moved_from = compiled.root.filter(|&root| root != engine.workspace.root());
        if let Some(file) = moved_from.and_then(|root| compiled.file.strip_prefix(root).ok()) {
            compiled.file = Box::leak(engine.workspace.root().join(file).into_boxed_path());
        }
        scan_if_newer(&compiled, engine);
        (engine, Arrival { slot, ty, variants, compiled, compiled_bits })
    });

    let mut guard = board();
    if slot.is_registered() {
        return;
    }
    let Some((engine, arrival)) = arrival else {
        return guard.writer.register(slot, compiled_bits);
    };
    let resolved = arrival.resolve(&guard.view);
    guard.writer.register(slot, resolved.unwrap_or(compiled_bits));
    guard.arrivals.push(arrival);
    let is_first = guard.arrivals.len() == 1;
    drop(guard);
    if is_first {
        engine.wake();
    }
    if resolved.is_none() {
        wait_until_flagged(engine, || !board().arrivals.is_empty());
    }
}

/// A file that was saved since the build may hold newer values, which even a read at start-up
/// should see. Otherwise scanning is left to the session's thread.
fn scan_if_newer(compiled: &Compiled<'_>, engine: &startup::Engine) {
    if board().view.documents.contains_key(compiled.file) {
        return;
    }
    let is_newer = Stamp::of(compiled.file).is_some_and(|stamp| Some(stamp.modified) > engine.built);
    let text = is_newer.then(|| std::fs::read_to_string(compiled.file).ok()).flatten();
    let document = text.and_then(|text| Document::rust(text).ok()).unwrap_or_default();
    board().view.documents.entry(compiled.file.to_owned()).or_insert((Arc::from(""), Arc::new(document)));
}

/// The program may end right after this read, and `apply` must learn first that the edit is bad.
pub fn wait_until_flagged(engine: &startup::Engine, is_unheard: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_millis(500);
    while (is_unheard() || engine.is_busy()) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
}
