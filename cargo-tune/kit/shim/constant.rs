//! What a live constant is. Neither kind has operators, so a use that was not rewritten fails to compile.

use core::fmt;
use core::mem::{ManuallyDrop, forget};
use core::panic::Location;
use core::sync::atomic::Ordering::{Acquire, Relaxed};

use crate::tune_agent::kept::{AS_COMPILED, Recipe, Versions, mix};
use crate::tune_agent::state::{MARK, UNREAD};
use crate::tune_agent::use_table::{At, Use};
use crate::{Room, Slot, Way, agent};

/// A constant that is cheap to compute, and that is only used by value.
pub struct Live<T> {
    declared: At,
    live: fn() -> T,
    /// These two serve kernels, and are only stand-ins in a build that has none.
    compiled: fn() -> T,
    stamp: fn() -> u64,
}

impl<T> Live<T> {
    /// `compiled` gives the real constant, which is right while `stamp` gives `AS_COMPILED`.
    #[track_caller]
    pub const fn with_stamp(live: fn() -> T, compiled: fn() -> T, stamp: fn() -> u64) -> Self {
        Self { declared: Location::caller(), live, compiled, stamp }
    }

    /// A constant that always counts as edited.
    #[track_caller]
    pub const fn new(live: fn() -> T) -> Self {
        Self::with_stamp(live, live, || !AS_COMPILED)
    }

    /// The value now. No other type has a method of this name.
    #[inline(always)]
    #[track_caller]
    pub fn __tune_get(&self) -> T {
        let (used, live) = (Use { at: Location::caller(), constant: self.declared }, self.live);
        if used.is_known() { live() } else { used.run(agent::first_use, move |_| live()) }
    }

    /// The value as it was compiled.
    #[inline(always)]
    pub fn __tune_get_compiled(&self) -> T {
        (self.compiled)()
    }

    /// Adds this constant to the stamp of one that is made from it.
    #[inline(always)]
    pub fn __tune_stamp(&self, stamp: u64) -> u64 {
        mix(stamp, (self.stamp)())
    }

    /// Reads it on the way into a kernel.
    #[inline(always)]
    #[track_caller]
    pub fn __tune_take(&self, way: &mut Way, is_shaping: bool) {
        let (used, live) = (Use { at: Location::caller(), constant: self.declared }, self.live);
        take(used, move |_| forget(live()), self.stamp, way, is_shaping);
    }

    /// The value for the rest of a kernel.
    #[inline(always)]
    pub fn __tune_hold(&self) -> Held<T> {
        Held(ManuallyDrop::new((self.live)()))
    }

    /// Reads it into a helper's frame. One that is too large for that must be unedited.
    #[inline(always)]
    #[track_caller]
    pub fn __tune_put(&self, way: &mut Way, is_shaping: bool, room: &mut Room) {
        let is_shaping = is_shaping || !Room::fits::<T>();
        self.__tune_take(way, is_shaping);
        if !is_shaping && *way != Way::InPlace {
            room.put((self.live)());
        }
    }

    /// What `__tune_put` has read.
    #[inline(always)]
    pub fn __tune_held(&self, room: &Room) -> Held<T> {
        Held(ManuallyDrop::new(if Room::fits::<T>() { room.get() } else { (self.compiled)() }))
    }
}

/// `evaluate` makes the first reads, before which a stamp says nothing.
#[inline(always)]
fn take(used: Use, evaluate: impl Fn(bool), stamp: fn() -> u64, way: &mut Way, is_shaping: bool) {
    way.allow_for(is_shaping, || {
        if !used.is_known() {
            used.run(agent::first_use, evaluate);
        }
        stamp() != AS_COMPILED
    });
}

/// The value of a [`Live`] constant as a kernel found it.
pub struct Held<T>(ManuallyDrop<T>);

impl<T> Held<T> {
    /// A copy of it.
    #[inline(always)]
    pub fn __tune_get(&self) -> T {
        // SAFETY: it is the result of a constant expression, and each use of a constant copies those bytes.
        unsafe { core::ptr::read(&*self.0) }
    }
}

/// A constant or a static whose value is computed once for each change.
pub struct Kept<T: 'static> {
    declared: At,
    recipe: Recipe<Place<T>>,
}

/// Lets a suffix make a place of exactly the constant's type, which `*` could do only as a prefix.
pub struct Place<T> {
    /// The constant's value.
    pub value: T,
}

/// What a kernel holds of a [`Kept`] constant.
impl<T> Place<T> {
    /// A copy of the value.
    #[inline(always)]
    pub const fn __tune_get(&self) -> T {
        // SAFETY: it is the result of a constant expression, and each use of a constant copies those bytes.
        unsafe { core::ptr::read(&self.value) }
    }

    /// Itself.
    #[inline(always)]
    pub fn __tune_kept(&'static self) -> &'static Self {
        self
    }
}

impl<T> Kept<T> {
    /// The arguments are those of a [`Recipe`].
    #[track_caller]
    pub const fn new(
        compiled: &'static Place<T>,
        compute: fn() -> Place<T>,
        stamp: fn() -> u64,
        versions: fn() -> &'static Versions,
    ) -> Self {
        Recipe::<T>::check_size();
        Self { declared: Location::caller(), recipe: Recipe { compiled, compute, stamp, versions } }
    }

    /// The value now.
    #[inline(always)]
    #[track_caller]
    pub fn __tune_get(&self) -> T {
        self.__tune_kept().__tune_get()
    }

    /// Where the value is now.
    #[inline(always)]
    #[track_caller]
    pub fn __tune_kept(&self) -> &'static Place<T> {
        let (used, recipe) = (Use { at: Location::caller(), constant: self.declared }, self.recipe);
        if used.is_known() {
            return recipe.now(agent::allocate);
        }
        used.run(agent::first_use, move |is_new| recipe.for_new_use(is_new, agent::allocate))
    }

    /// For the compiled value of a constant that is made from this one.
    #[inline(always)]
    pub const fn __tune_get_compiled(&self) -> T {
        self.recipe.compiled.__tune_get()
    }

    /// The same, where it is borrowed.
    #[inline(always)]
    pub const fn __tune_kept_compiled(&self) -> &'static Place<T> {
        self.recipe.compiled
    }

    /// Adds this constant to the stamp of one that is made from it.
    #[inline(always)]
    pub fn __tune_stamp(&self, stamp: u64) -> u64 {
        mix(stamp, (self.recipe.stamp)())
    }

    /// Reads it on the way into a kernel.
    #[inline(always)]
    #[track_caller]
    pub fn __tune_take(&self, way: &mut Way, is_shaping: bool) {
        let (used, recipe) = (Use { at: Location::caller(), constant: self.declared }, self.recipe);
        take(used, move |is_new| _ = recipe.for_new_use(is_new, agent::allocate), recipe.stamp, way, is_shaping);
    }

    /// The value for the rest of a kernel.
    #[inline(always)]
    pub fn __tune_hold(&self) -> &'static Place<T> {
        self.recipe.now(agent::allocate)
    }

    /// Reads it into a helper's frame.
    #[inline(always)]
    #[track_caller]
    pub fn __tune_put(&self, way: &mut Way, is_shaping: bool, room: &mut Room) {
        self.__tune_take(way, is_shaping);
        if *way != Way::InPlace {
            room.put(self.__tune_hold());
        }
    }

    /// What `__tune_put` has read.
    #[inline(always)]
    pub fn __tune_held(&self, room: &Room) -> &'static Place<T> {
        room.get()
    }
}

/// The stamp of `count` slots from `first`, which are all the literals of one constant.
#[inline]
pub fn stamp(table: &'static [Slot], first: usize, count: usize) -> u64 {
    let slot = &table[first];
    let is_unedited = match count {
        1 => slot.holds(slot.compiled.load(Relaxed)),
        _ => slot.gate.is_some_and(|gate| gate.is_open()),
    };
    if is_unedited { AS_COMPILED } else { read_stamp(table, first, count) }
}

#[inline(never)]
fn read_stamp(table: &'static [Slot], first: usize, count: usize) -> u64 {
    let mut stamp = AS_COMPILED;
    for slot in &table[first..first + count] {
        let mut bits = slot.state.hot.load(Acquire);
        let compiled = slot.compiled.load(Relaxed);
        // Only a first read needs the type, and the initialiser makes that.
        if bits >> 32 == MARK && bits != UNREAD {
            bits = agent::reader()(slot, &"", compiled);
            slot.gate.inspect(|gate| gate.try_to_open());
        }
        stamp = mix(stamp, bits ^ compiled);
    }
    stamp
}

macro_rules! formatting {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format> fmt::$format for Live<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.__tune_get().fmt(formatter)
            }
        }

        impl<T: fmt::$format> fmt::$format for Kept<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.__tune_kept().value.fmt(formatter)
            }
        }
    )*};
}

formatting!(Display Debug Binary Octal LowerHex UpperHex LowerExp UpperExp);
