//! Has loom try the interleavings of the slots' protocol.
//!
//! The protocol uses only `SeqCst`, which loom takes for acquire and release. So every access here is
//! a read-modify-write, which sees the latest value as a `SeqCst` one does. That leaves out one thing:
//! the hot path's acquiring load, which may see an older value.

#[path = "../src/read/protocol.rs"]
mod protocol;

use std::sync::Arc;
use std::sync::atomic::Ordering::{self, Acquire, SeqCst};

use protocol::{Cells, Clock, TRAP, UNREAD, Word, Writer};

macro_rules! sequential {
    ($($name:ident $word:ty),*) => {$(
        #[derive(Default)]
        struct $name(loom::sync::atomic::$name);

        impl $name {
            fn new(word: $word) -> Self {
                Self(word.into())
            }

            fn load(&self, order: Ordering) -> $word {
                self.0.fetch_add(0, order)
            }

            fn store(&self, word: $word, order: Ordering) {
                self.0.swap(word, order);
            }
        }

        impl std::ops::Deref for $name {
            type Target = loom::sync::atomic::$name;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    )*};
}

sequential!(AtomicU32 u32, AtomicU64 u64);

struct Program {
    clock: Clock,
    slots: [(Word, Cells); 2],
    used: Word,
    /// These stand for the table of edits, and for the list of what is new.
    edit: AtomicU64,
    is_listed: AtomicU32,
}

impl Program {
    fn unread() -> Arc<Self> {
        let word = || Word { hot: AtomicU64::new(UNREAD), read_at: AtomicU32::new(0) };
        Arc::new(Self {
            clock: Clock { epoch: AtomicU32::new(1), traps_met: AtomicU32::new(0), tracks: AtomicU64::new(0) },
            slots: [(); 2].map(|()| (word(), Cells { both: Default::default(), latest_trap: AtomicU32::new(0) })),
            used: word(),
            edit: AtomicU64::new(1),
            is_listed: AtomicU32::new(0),
        })
    }

    fn holding(bits: u64) -> Arc<Self> {
        let program = Self::unread();
        program.slots.iter().for_each(|(word, cells)| Writer(&program.clock).adopt_slot(word, cells, bits));
        program
    }

    fn read(&self, index: usize) -> Option<u64> {
        let (word, cells) = &self.slots[index];
        let bits = word.hot.load(Acquire);
        if bits >> 32 == TRAP { word.read_cell(cells, &self.clock, 0) } else { Some(bits) }
    }

    /// A use of a constant that is just the first slot.
    fn read_use(&self) -> u64 {
        let bits = self.used.hot.load(Acquire);
        if bits >> 32 == TRAP { self.used.refresh(&self.clock, 0, || self.read(0).unwrap()) } else { bits }
    }

    fn set_both(&self, bits: u64, uses: Option<&Word>) -> u32 {
        Writer(&self.clock).change(self.slots.iter().map(|(word, cells)| (word, cells, bits)), uses)
    }

    fn spawn<T: 'static>(self: &Arc<Self>, work: impl FnOnce(&Self) -> T + 'static) -> loom::thread::JoinHandle<T> {
        let program = self.clone();
        loom::thread::spawn(move || work(&program))
    }
}

fn model(case: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(3);
    builder.check(case);
}

#[test]
fn no_thread_sees_part_of_a_batch_or_goes_back() {
    for order in [[0, 1], [1, 0], [0, 0]] {
        model(move || {
            let program = Program::holding(1);
            let reads = program.spawn(move |program| order.map(|index| program.read(index)));
            program.set_both(2, None);
            program.set_both(3, None);
            let seen = reads.join().unwrap();
            assert!(seen.is_sorted() && seen[0] >= Some(1), "{seen:?}");
            assert_eq!([program.read(0), program.read(1)], [Some(3); 2]);
        });
    }
}

#[test]
fn a_read_is_noticed_exactly_if_it_got_the_new_value() {
    model(|| {
        let program = Program::holding(1);
        let reads = [(); 2].map(|()| program.spawn(|program| program.read(0)));
        let (word, cells) = &program.slots[0];
        let epoch = Writer(&program.clock).change([(word, cells, 2)], None);
        let seen = reads.map(|reads| reads.join().unwrap());
        assert_eq!((word.was_read_since(epoch), cells.value()), (seen.contains(&Some(2)), 2));
    });
}

#[test]
fn a_value_is_whole_even_if_it_looks_like_a_trap() {
    model(|| {
        let program = Program::unread();
        let reads = program.spawn(|program| [program.read(0), program.read(0)]);
        let (word, cells) = &program.slots[0];
        Writer(&program.clock).adopt_slot(word, cells, UNREAD);
        Writer(&program.clock).change([(word, cells, UNREAD + 5)], None);
        let seen = reads.join().unwrap();
        assert!(seen.is_sorted() && seen.iter().flatten().all(|bits| [UNREAD, UNREAD + 5].contains(bits)), "{seen:?}");
    });
}

/// The steps are those of `Slot::read_first` and `Sites::change`.
#[test]
fn a_first_read_never_keeps_a_value_from_before_an_edit() {
    model(|| {
        let program = Program::unread();
        let first_read = program.spawn(|program| {
            program.is_listed.store(1, SeqCst);
            program.slots[0].0.replace_trap(UNREAD, program.edit.load(SeqCst), &program.clock, 0);
        });
        program.edit.store(2, SeqCst);
        if program.is_listed.load(SeqCst) == 1 {
            Writer(&program.clock).adopt_slot(&program.slots[0].0, &program.slots[0].1, 2);
        }
        first_read.join().unwrap();
        assert_eq!(program.read(0), Some(2));
    });
}

#[test]
fn a_use_follows_its_constant_in_the_same_batch() {
    model(|| {
        let program = Program::holding(1);
        Writer(&program.clock).adopt_use(&program.used);
        let reads = program.spawn(|program| [program.read_use(), program.read(1).unwrap(), program.read_use()]);
        program.set_both(2, Some(&program.used));
        let seen = reads.join().unwrap();
        assert!(seen.is_sorted(), "{seen:?}");
        assert_eq!(program.read_use(), 2);
    });
}

#[test]
fn a_use_that_first_runs_during_a_batch_does_not_keep_the_old_value() {
    model(|| {
        let program = Program::holding(1);
        let first_run = program.spawn(|program| {
            program.is_listed.store(1, SeqCst);
            program.read_use()
        });
        program.set_both(2, None);
        if program.is_listed.load(SeqCst) == 1 {
            Writer(&program.clock).adopt_use(&program.used);
        }
        first_run.join().unwrap();
        assert_eq!(program.read_use(), 2);
    });
}

#[test]
fn no_other_thread_takes_a_trap_that_a_track_waits_for() {
    model(|| {
        let program = Program::holding(1);
        let reads = program.spawn(|program| [program.read(0), program.read(0)]);
        program.clock.tracks.fetch_or(1, SeqCst);
        program.set_both(1, None);
        assert_eq!(reads.join().unwrap(), [Some(1); 2]);
        assert_eq!(program.slots[0].0.hot.load(SeqCst) >> 32, TRAP);
    });
}
