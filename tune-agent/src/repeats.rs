//! Learns which values the program reads again, and so which edits need a restart.
//!
//! A literal in a function has a [`Rhythm`] of its own. One in a constant goes by the constant's [`Uses`].

use std::collections::HashMap;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use crate::message::Rereads;
use crate::rhythm::{Look, Rhythm};
use crate::slot::Writer;
use crate::state::State;
use crate::use_table::At;
use crate::uses::Uses;

/// A literal in a function that is not known to repeat for good.
struct Watched {
    number: usize,
    slot: &'static State,
    rhythm: Rhythm,
    /// The epoch of the mark that armed it.
    armed_at: u32,
}

impl Watched {
    fn has_run(&self) -> bool {
        self.rhythm.is_armed() && self.slot.was_read_since(self.armed_at)
    }
}

pub struct Repeats {
    pub uses: Uses,
    /// By the sites' numbers.
    rereads: Vec<Rereads>,
    watched: Vec<Watched>,
    in_constants: Vec<(usize, At)>,
    of_constants: HashMap<At, Rereads>,
    /// The count of marks read at the last look, unless the next one matters in any case.
    settled_at: Option<u32>,
}

impl Repeats {
    pub fn new() -> Self {
        Self {
            uses: Uses::new(),
            rereads: Vec::new(),
            watched: Vec::new(),
            in_constants: Vec::new(),
            of_constants: HashMap::new(),
            settled_at: None,
        }
    }

    /// How many sites it knows.
    pub fn count(&self) -> usize {
        self.rereads.len()
    }

    pub fn add(&mut self, slot: &'static State, constant: Option<At>) {
        let number = self.rereads.len();
        self.rereads.push(Rereads::None);
        self.settled_at = None;
        match constant {
            Some(constant) => self.in_constants.push((number, constant)),
            None => self.watched.push(Watched { number, slot, rhythm: Rhythm::New, armed_at: 0 }),
        }
    }

    pub fn rereads(&self, number: usize) -> Rereads {
        self.rereads.get(number).copied().unwrap_or(Rereads::None)
    }

    /// Gives the sites whose verdict has changed, and whether another look is due soon.
    pub fn look(&mut self, now: Duration, writer: &mut Writer<'_>) -> (Vec<usize>, bool) {
        let marks_read = Some(writer.0.marks_read.load(SeqCst));
        if self.settled_at == marks_read && !self.uses.has_news() {
            return (Vec::new(), false);
        }
        let look = Look { now, has_any_run: self.uses.has_any_run() || self.watched.iter().any(Watched::has_run) };
        let mut verdicts = self.look_at_literals(look, writer);
        let is_unsettled = self.uses.look(look) || self.watched.iter().any(|it| it.rhythm.is_unsettled(now));
        self.settled_at = marks_read.filter(|_| !is_unsettled);

        if let Some(of_constants) = self.uses.take_rereads() {
            self.of_constants = of_constants;
        }
        let of_constant = |&(number, constant): &(usize, At)| Some((number, *self.of_constants.get(constant)?));
        verdicts.extend(self.in_constants.iter().filter_map(of_constant));
        verdicts.retain(|&(number, new)| std::mem::replace(&mut self.rereads[number], new) != new);
        (verdicts.into_iter().map(|(number, _)| number).collect(), is_unsettled)
    }

    fn look_at_literals(&mut self, look: Look, writer: &mut Writer<'_>) -> Vec<(usize, Rereads)> {
        let (mut verdicts, mut to_arm) = (Vec::new(), Vec::new());
        for watched in &mut self.watched {
            if watched.slot.is_tracked.load(SeqCst) {
                watched.rhythm = Rhythm::Repeats;
            }
            let has_run = watched.has_run();
            let is_to_arm = watched.rhythm.advance(look, has_run);
            verdicts.push((watched.number, Rereads::of(watched.rhythm.repeats())));
            if is_to_arm {
                to_arm.push(watched);
            }
        }
        if !to_arm.is_empty() {
            let epoch = writer.change(to_arm.iter().map(|watched| (watched.slot, watched.slot.value())));
            to_arm.into_iter().for_each(|watched| watched.armed_at = epoch);
        }
        self.watched.retain(|watched| watched.rhythm != Rhythm::Repeats);
        verdicts
    }
}
