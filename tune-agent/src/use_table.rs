//! Notices when a *use* of a constant runs, which is one place in the source that names it.
//!
//! The agent and the shim of `--auto` both compile this text, so it uses only `core`.

use core::panic::Location;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

/// A place in the source.
pub type At = &'static Location<'static>;

/// Tells the agent of a use's first run: its word, its place and its constant's. It calls the last argument once,
/// to evaluate the constant, and says whether that is new to it.
pub type FirstUse = fn(&'static AtomicUsize, At, At, &mut dyn FnMut(bool));

/// The agent sets this bit in a use's word, and the use's next run clears it.
pub const ARMED: usize = 1;

const WORD_COUNT: usize = 1 << 15;
/// A use that finds no word this near to its own goes unnoticed.
const MAX_STEPS: usize = 64;

/// Each word is zero or the key of one use. The pages that no use touches take no memory.
static WORDS: [AtomicUsize; WORD_COUNT] = [const { AtomicUsize::new(0) }; WORD_COUNT];

/// One place that reads one constant.
#[derive(Clone, Copy)]
pub struct Use {
    /// The place.
    pub at: At,
    /// Where the constant is declared.
    pub constant: At,
}

impl Use {
    /// The compiler lays places out one after another, so their addresses seldom collide.
    #[inline(always)]
    fn index(self) -> usize {
        (self.at as *const Location<'_> as usize >> 3) % WORD_COUNT
    }

    #[inline(always)]
    fn key(self) -> usize {
        let (at, constant) = (self.at as *const Location<'_> as usize, self.constant as *const Location<'_> as usize);
        at ^ (constant << (usize::BITS / 2 - 2))
    }

    /// Whether there is nothing to tell the agent, which costs one load.
    #[inline(always)]
    pub fn is_known(self) -> bool {
        WORDS[self.index()].load(Relaxed) == self.key()
    }

    /// Evaluates the constant for a use that is not known. `evaluate` is told whether no other use has run.
    #[cold]
    #[inline(never)]
    pub fn run<T>(self, first_use: FirstUse, evaluate: impl Fn(bool) -> T) -> T {
        let mut value = None;
        if let Some(word) = self.enter() {
            first_use(word, self.at, self.constant, &mut |is_new| value = Some(evaluate(is_new)));
        }
        value.unwrap_or_else(|| evaluate(false))
    }

    /// Disarms the use's word. Gives it if the use had none.
    fn enter(self) -> Option<&'static AtomicUsize> {
        let key = self.key();
        for step in 0..MAX_STEPS {
            let word = &WORDS[(self.index() + step) % WORD_COUNT];
            let mut found = word.load(Relaxed);
            if found == 0 {
                match word.compare_exchange(0, key, Relaxed, Relaxed) {
                    Ok(_) => return Some(word),
                    Err(other) => found = other,
                }
            }
            if found == key | ARMED {
                word.store(key, Relaxed);
            }
            if found & !ARMED == key {
                break;
            }
        }
        None
    }
}
