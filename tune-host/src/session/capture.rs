//! Tells the values that an action reads from those that the program reads anyway.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use tune_source::Id;

use crate::store::Finding;

/// A program that stood still before the capture shows its background by reading it for this long on waking.
const WAKING: Duration = Duration::from_secs(1);
/// A value with a longer pause between its reads is not read all the time.
const LONGEST_GAP: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Capture {
    phase: Phase,
    /// What the running capture has found so far, or else the last one.
    pub findings: HashMap<Id, Finding>,
}

#[derive(Default)]
enum Phase {
    #[default]
    Off,
    /// The moment before a capture, with what was read in it.
    Listening(HashSet<Id>),
    On(Background),
}

enum Background {
    Known(HashSet<Id>),
    /// Nothing was read before the capture, as in a game that pauses when it loses the focus.
    Asleep,
    /// `steady` has the latest read of each value that has been read without pause since then.
    Waking {
        since: Instant,
        steady: HashMap<Id, Instant>,
    },
}

impl Capture {
    pub fn is_on(&self) -> bool {
        matches!(self.phase, Phase::On(_))
    }

    pub fn wants_reads(&self) -> bool {
        !matches!(self.phase, Phase::Off)
    }

    /// Starts to learn what the program reads anyway.
    pub fn listen(&mut self) {
        self.phase = Phase::Listening(HashSet::new());
    }

    /// Starts the capture, unless it was stopped meanwhile. Gives the values that the last one had found.
    pub fn start(&mut self) -> Vec<Id> {
        let Phase::Listening(read) = &mut self.phase else { return Vec::new() };
        let read = std::mem::take(read);
        self.phase = Phase::On(if read.is_empty() { Background::Asleep } else { Background::Known(read) });
        self.findings.drain().map(|(id, _)| id).collect()
    }

    pub fn stop(&mut self) {
        self.phase = Phase::Off;
    }

    /// Takes in values that were just read. Gives those whose finding has changed.
    pub fn note(&mut self, read: &[Id], now: Instant) -> Vec<Id> {
        let background = match &mut self.phase {
            Phase::Off => return Vec::new(),
            Phase::Listening(before) => {
                before.extend(read);
                return Vec::new();
            }
            Phase::On(background) => background,
        };
        let learned = background.learn(read, now);
        let mut changed = Vec::new();
        for &id in read.iter().chain(&learned) {
            let finding = background.finding_for(id);
            let previous = self.findings.insert(id, finding);
            if previous != Some(finding) {
                changed.push(id);
            }
        }
        changed
    }
}

impl Background {
    fn finding_for(&self, id: Id) -> Finding {
        match self {
            Self::Known(ids) if ids.contains(&id) => Finding::Background,
            _ => Finding::Action,
        }
    }

    /// Gives the values that have just turned out to be background.
    fn learn(&mut self, read: &[Id], now: Instant) -> Vec<Id> {
        if matches!(self, Self::Asleep) && !read.is_empty() {
            *self = Self::Waking { since: now, steady: read.iter().map(|&id| (id, now)).collect() };
        }
        let Self::Waking { since, steady } = self else { return Vec::new() };
        steady.retain(|_, latest| now - *latest <= LONGEST_GAP);
        for id in read {
            // The first report may have caught only part of a frame.
            if now - *since <= LONGEST_GAP / 2 || steady.contains_key(id) {
                steady.insert(*id, now);
            }
        }
        if now - *since < WAKING {
            return Vec::new();
        }
        let ids: Vec<Id> = steady.keys().copied().collect();
        *self = Self::Known(ids.iter().copied().collect());
        ids
    }
}

/// What a capture and the code views need of the programs.
#[derive(Default)]
pub struct Tracing {
    /// The values that code views show, and until when.
    pub watched: HashMap<Id, Instant>,
    /// Whether programs may have to be told something else.
    pub is_outdated: bool,
    /// When the capture is next to be stored.
    pub save_at: Option<Instant>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_that_was_paused_shows_its_background_when_it_wakes() {
        let [gravity, unpause, jump] = ["000000000001", "000000000002", "000000000003"].map(|id| id.parse().unwrap());
        let (mut capture, start) = (Capture::default(), Instant::now());
        capture.listen();
        capture.start();
        for tenth in 0..30 {
            let mut read = vec![gravity];
            read.extend((tenth == 0).then_some(unpause));
            read.extend((tenth >= 5).then_some(jump));
            capture.note(&read, start + Duration::from_millis(100) * tenth);
        }
        let expected = [(gravity, Finding::Background), (unpause, Finding::Action), (jump, Finding::Action)];
        assert_eq!(capture.findings, HashMap::from(expected));
    }
}
