//! The memory of a constant, and of each *use*, which is one place in the source that names it.

use core::sync::atomic::Ordering::Acquire;
use core::sync::atomic::{AtomicU32, AtomicU64};

use super::list::{List, Listed, Pointer};
use super::protocol::{UNREAD, Word};
use super::{Common, Slot, Versions};

const BUCKETS: usize = 8;

/// One use. Its word holds the address of its constant's home while that is as it was compiled.
#[repr(C)]
pub struct Use {
    pub(crate) word: Word,
    /// These two are known from its first run on. `outer` is the constant in whose value it stands.
    pub(crate) home: Pointer<Home>,
    pub(crate) outer: Pointer<Home>,
    next: Pointer<Use>,
}

impl Listed for Use {
    fn next(&self) -> &Pointer<Self> {
        &self.next
    }
}

impl Use {
    /// A use that has never run.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    pub const fn new() -> Self {
        let word = Word { hot: AtomicU64::new(UNREAD), read_at: AtomicU32::new(0) };
        Self { word, home: Pointer::new(), outer: Pointer::new(), next: Pointer::new() }
    }

    /// Whether it has nothing to do but take the compiled value of the constant at `home`.
    #[inline(always)]
    pub fn is_settled(&self, home: &'static Home) -> bool {
        self.word.hot.load(Acquire) == home.address()
    }

    /// Makes it known to the agent, if this is its first run. Says whether it is a use of the constant at `home`.
    pub(super) fn enter(&'static self, home: &'static Home, outer: Option<&'static Home>, common: &Common) -> bool {
        if self.home.get().is_none() && self.home.replace(None, Some(home)) {
            self.outer.set(outer.or_else(common.evaluated));
            common.new_uses.push(self);
            (common.wake)();
        }
        self.home.get().is_some_and(|own| core::ptr::eq(own, home))
    }

    /// Notes a run of a use of a constant that is computed each time.
    #[cold]
    pub fn note_run(&'static self, home: &'static Home) {
        let Some(common) = crate::common() else { return };
        self.enter(home, None, common);
        self.word.refresh(&common.clock, common.tracks(), || home.address());
    }
}

/// A use that the compiler gave no static of its own.
#[repr(C)]
struct Caller {
    address: usize,
    used: Use,
    next: Pointer<Caller>,
}

impl Listed for Caller {
    fn next(&self) -> &Pointer<Self> {
        &self.next
    }
}

/// The static of one live constant.
#[repr(C)]
pub struct Home {
    /// The literals in its value.
    pub(crate) slots: &'static [Slot],
    pub(super) versions: Versions,
    callers: [List<Caller>; BUCKETS],
}

impl Home {
    /// Its literals are `count` of the slots in `table`, from `first` on.
    pub const fn new(table: &'static [Slot], first: usize, count: usize) -> Self {
        let slots = table.split_at(first).1.split_at(count).0;
        // SAFETY: only a `Constant` adds to them, whose maker has promised the same.
        let versions = unsafe { Versions::new() };
        Self { slots, versions, callers: [const { List::new() }; BUCKETS] }
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> u64 {
        core::ptr::from_ref(self).addr() as u64
    }

    /// The use that `place` stands for, such as a `Location`. `None` while there is no agent.
    #[inline]
    pub fn use_at<T>(&self, place: &'static T) -> Option<&'static Use> {
        let address = core::ptr::from_ref(place).addr();
        let callers = &self.callers[address / 8 % BUCKETS];
        match callers.find(|caller| caller.address == address) {
            Some(caller) => Some(&caller.used),
            None => add_caller(callers, address),
        }
    }
}

#[cold]
fn add_caller(callers: &List<Caller>, address: usize) -> Option<&'static Use> {
    let arena = &crate::common()?.arena;
    let new = arena.keep(Caller { address, used: Use::new(), next: Pointer::new() });
    Some(&callers.push_unless(new, |caller| caller.address == address).used)
}
