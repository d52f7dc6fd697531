//! Has loom try the interleavings of the slots' protocol.
//!
//! The protocol uses only `SeqCst`, which loom takes for acquire and release. So every access here is
//! a read-modify-write, which sees the latest value as a `SeqCst` one does. That leaves out one thing:
//! the hot path's acquiring load, which may see an older value.

#[expect(dead_code, reason = "not all of it is concurrent")]
#[path = "../src/slot.rs"]
mod slot;

/// The agent's `state`, on loom's atomics.
mod state {
    use std::sync::atomic::Ordering;

    pub use tune_agent::state::{MARK, UNREAD};

    macro_rules! sequential {
        ($($name:ident $word:ty),*) => {$(
            #[derive(Debug, Default)]
            pub struct $name(loom::sync::atomic::$name);

            impl $name {
                pub fn new(word: $word) -> Self {
                    Self(word.into())
                }

                pub fn load(&self, order: Ordering) -> $word {
                    self.0.fetch_add(0, order)
                }

                pub fn store(&self, word: $word, order: Ordering) {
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

    #[derive(Default)]
    pub struct State {
        pub hot: AtomicU64,
        pub cells: [AtomicU64; 2],
        pub latest_mark: AtomicU32,
        pub changed_at: AtomicU32,
        pub read_at: AtomicU32,
        pub gate: Option<&'static AtomicU32>,
    }
}

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, SeqCst};

use slot::{Clock, Writer};
use state::{AtomicU32, AtomicU64, MARK, State, UNREAD};

struct Program {
    clock: Clock,
    slots: [State; 2],
}

impl Program {
    fn unread() -> Arc<Self> {
        let clock = Clock { epoch: AtomicU32::new(1), marks_read: AtomicU32::new(0), tracks: AtomicU32::new(0) };
        Arc::new(Self { clock, slots: [(); 2].map(|()| State { hot: AtomicU64::new(UNREAD), ..State::default() }) })
    }

    fn holding(bits: u64) -> Arc<Self> {
        let program = Self::unread();
        program.slots.iter().for_each(|slot| Writer(&program.clock).register(slot, bits));
        program
    }

    /// As the runtime reads.
    fn read(&self, index: usize) -> Option<u64> {
        let bits = self.slots[index].hot.load(Acquire);
        if bits >> 32 == MARK { self.slots[index].read_marked(&self.clock, 0) } else { Some(bits) }
    }

    fn set_both(&self, bits: u64) {
        Writer(&self.clock).change(self.slots.iter().map(|slot| (slot, bits)));
    }

    fn spawn_reads<const COUNT: usize>(
        self: &Arc<Self>,
        order: [usize; COUNT],
    ) -> loom::thread::JoinHandle<[Option<u64>; COUNT]> {
        let program = self.clone();
        loom::thread::spawn(move || order.map(|index| program.read(index)))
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
            let reads = program.spawn_reads(order);
            program.set_both(2);
            program.set_both(3);
            let seen = reads.join().unwrap();
            assert!(seen.is_sorted() && seen[0] >= Some(1), "{seen:?}");
            assert_eq!([program.read(0), program.read(1)], [Some(3); 2]);
        });
    }
}

#[test]
fn a_slot_is_current_exactly_if_its_new_value_was_read() {
    model(|| {
        let program = Program::holding(1);
        let reads = [program.spawn_reads([0]), program.spawn_reads([0])];
        Writer(&program.clock).change([(&program.slots[0], 2)]);
        let seen = reads.map(|reads| reads.join().unwrap());
        assert_eq!(program.slots[0].is_current(), seen.contains(&[Some(2)]));
    });
}

#[test]
fn a_first_value_is_whole_even_if_it_looks_like_a_mark() {
    model(|| {
        let program = Program::unread();
        let reads = program.spawn_reads([0, 0]);
        Writer(&program.clock).register(&program.slots[0], UNREAD);
        Writer(&program.clock).change([(&program.slots[0], UNREAD + 5)]);
        let seen = reads.join().unwrap();
        assert!(seen.is_sorted() && seen.iter().flatten().all(|bits| [UNREAD, UNREAD + 5].contains(bits)), "{seen:?}");
    });
}

#[test]
fn no_other_thread_takes_a_mark_that_a_track_waits_for() {
    model(|| {
        let program = Program::holding(1);
        let reads = program.spawn_reads([0, 0]);
        program.clock.tracks.fetch_add(1, SeqCst);
        program.set_both(1);
        assert_eq!(reads.join().unwrap(), [Some(1); 2]);
        assert_eq!(program.slots[0].hot.load(SeqCst) >> 32, MARK);
    });
}
