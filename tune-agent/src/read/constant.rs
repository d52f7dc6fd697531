//! A live constant. Until it is edited it is the compiler's own value, and its initialiser never runs.

use core::any::TypeId;
use core::cell::Cell;
use core::fmt;
use core::panic::Location;
use core::ptr::{from_ref, with_exposed_provenance};
use core::sync::atomic::Ordering::Acquire;

use super::protocol::TRAP;
use super::versions::Version;
use super::{Home, Slot, SlotType, Use, Value};

/// Set in a use's word when that holds the address of a version, and not of a home.
const EDITED: u64 = 1;

/// Holds the value of a live constant.
#[repr(transparent)]
#[expect(clippy::manual_non_exhaustive, reason = "the rest of the agent must not make one either")]
pub struct Place<T> {
    /// It can be borrowed, indexed and called as the constant itself could.
    pub value: T,
    /// Only a constant may be in one, since it gives out copies.
    _private: (),
}

impl<T> Place<T> {
    #[doc(hidden)]
    #[inline(always)]
    pub const fn __tune_get(&self) -> T {
        // SAFETY: it is the result of a constant expression, and each use of a constant copies those bytes.
        unsafe { core::ptr::read(&self.value) }
    }
}

/// Gives an initialiser its type, as the declaration of a constant does.
#[repr(transparent)]
pub struct Typed<T> {
    /// The initialiser's result.
    pub value: T,
}

/// It has no operators, so a use that was not rewritten fails to compile. Nor has any other type these methods, so
/// the same goes for a name that was taken for it.
pub struct Constant<T: 'static> {
    compiled: &'static Place<T>,
    /// Reads its literals and the constants that it is made from, and ends with [`Pass::finish`].
    recipe: fn(&Pass),
    home: &'static Home,
}

impl<T> Clone for Constant<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Constant<T> {}

impl<T> Constant<T> {
    /// # Safety
    ///
    /// `compiled` must come from `const { &… }`, which proves that the value has no interior mutability and owns no
    /// memory. `recipe` must finish with the same expression, on other values of its literals.
    pub const unsafe fn new(compiled: &'static Typed<T>, recipe: fn(&Pass), home: &'static Home) -> Self {
        Self::check_size();
        // SAFETY: both have the layout of a `T`.
        let compiled = unsafe { &*from_ref(compiled).cast() };
        Self { compiled, recipe, home }
    }

    /// Fails, at compile time, if the value is too large.
    pub const fn check_size() {
        // A new value is built on the stack, in several copies, and Windows gives the main thread 1 MiB.
        assert!(size_of::<T>() <= 64 * 1024, "a constant of over 64 KiB is too large to be live");
    }

    /// The real constant.
    #[inline(always)]
    pub const fn __tune_compiled(self) -> &'static Place<T> {
        self.compiled
    }

    /// Where the value is now.
    #[inline(always)]
    pub fn __tune_place(self, used: &'static Use) -> &'static Place<T> {
        if used.is_settled(self.home) { self.compiled } else { self.place_of(self.erased().version(used, None)) }
    }

    /// The same, for a use that has no static of its own.
    #[inline(always)]
    #[track_caller]
    pub fn __tune_here(self) -> &'static Place<T> {
        self.home.use_at(Location::caller()).map_or(self.compiled, |used| self.__tune_place(used))
    }

    /// The same, in the recipe of a constant that is made from this one.
    #[track_caller]
    pub fn __tune_part(self, whole: &Pass) -> &'static Place<T> {
        let version = self.home.use_at(Location::caller()).and_then(|used| self.erased().version(used, whole.home));
        whole.add(version.map_or(0, |version| version.stamp));
        self.place_of(version)
    }

    #[inline(always)]
    fn place_of(self, version: Option<&'static Version>) -> &'static Place<T> {
        version.and_then(Version::value).unwrap_or(self.compiled)
    }

    #[inline(always)]
    fn erased(self) -> Erased {
        Erased { recipe: self.recipe, home: self.home, ty: const { &TypeId::of::<Place<T>>() } }
    }
}

/// A constant without its type, so that the cold path is compiled once.
#[derive(Clone, Copy)]
struct Erased {
    recipe: fn(&Pass),
    home: &'static Home,
    ty: &'static TypeId,
}

impl Erased {
    /// `None` is the compiled value.
    #[cold]
    #[inline(never)]
    fn version(self, used: &'static Use, outer: Option<&'static Home>) -> Option<&'static Version> {
        let word = used.word.hot.load(Acquire);
        if word == self.home.address() {
            return None;
        }
        // SAFETY: only this function puts anything in a use's word but a trap or a home.
        let known = unsafe { version_in(word) };
        if known.is_some_and(|version| version.instance == (*self.ty, self.recipe as usize)) {
            return known;
        }
        let common = crate::common()?;
        if !used.enter(self.home, outer, common) {
            // A macro has copied the use to where its name means another constant.
            return self.version(self.home.use_at(used)?, outer);
        }
        let pass = Pass { home: Some(self.home), code: self.recipe as usize, ..Pass::new() };
        used.word.refresh(&common.clock, common.tracks(), || {
            (self.recipe)(&pass);
            pass.version.get().map_or(self.home.address(), |it| from_ref(it).expose_provenance() as u64 | EDITED)
        });
        pass.version.get()
    }
}

/// # Safety
///
/// `word` must be that of a use.
unsafe fn version_in(word: u64) -> Option<&'static Version> {
    let is_version = word >> 32 != TRAP && word & EDITED != 0;
    // SAFETY: a home is aligned, so this is the address of a version, which lives for ever.
    is_version.then(|| unsafe { &*with_exposed_provenance((word & !EDITED) as usize) })
}

/// One pass over what a constant is made from.
pub struct Pass {
    /// A hash of the edits so far, or zero while there is none.
    stamp: Cell<u64>,
    count: Cell<u64>,
    home: Option<&'static Home>,
    code: usize,
    version: Cell<Option<&'static Version>>,
}

impl Pass {
    /// For a value that is no [`Constant`].
    #[expect(clippy::new_without_default, reason = "only expansions call it")]
    pub const fn new() -> Self {
        Self { stamp: Cell::new(0), count: Cell::new(0), home: None, code: 0, version: Cell::new(None) }
    }

    /// Reads a literal.
    pub fn literal<T: Value>(&self, slot: &'static Slot, compiled: T) -> T {
        let bits = slot.read_bits(T::TYPE, compiled.to_bits());
        self.add(bits ^ compiled.to_bits());
        // SAFETY: the bits are made for the type that was asked for.
        unsafe { T::from_bits(bits, compiled) }
    }

    /// Reads the bits of a name.
    pub fn name(&self, slot: &'static Slot, menu: &'static SlotType) -> u64 {
        let bits = slot.read_bits(menu, 0);
        self.add(bits);
        bits
    }

    /// Takes in a word that is zero for something unedited.
    pub fn add(&self, word: u64) {
        // Its position counts, or the same edit to another literal would give the same stamp.
        self.count.set(self.count.get() + 1);
        if word != 0 {
            self.stamp.set(scramble(scramble(self.stamp.get() ^ self.count.get()) ^ word).max(1));
        }
    }

    pub(super) fn stamp(&self) -> u64 {
        self.stamp.get()
    }

    /// Calls the initialiser only for edits that it has not yet run with.
    ///
    /// With `dyn`, a dozen functions behind this are compiled once for each type, and not for each constant.
    pub fn finish<T: 'static>(&self, initialiser: &dyn Fn() -> Typed<T>) {
        if let Some(home) = self.home.filter(|_| self.stamp() != 0) {
            let place = || Place { value: initialiser().value, _private: () };
            self.version.set(home.versions.find_or_add(self.code, self.stamp(), place));
        }
    }
}

/// Stands for the `&` before an array in an initialiser. That runs once for each edit, so little is kept.
pub fn keep<T: 'static>(array: T) -> &'static T {
    crate::common().expect("an initialiser runs only with an agent").arena.keep(array)
}

/// No two words give the same result.
fn scramble(word: u64) -> u64 {
    let word = (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (word ^ word >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// For `{NAME}` in a format string.
macro_rules! formatting {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format> fmt::$format for Constant<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.__tune_here().value.fmt(formatter)
            }
        }
    )*};
}

formatting!(Display Debug Binary Octal LowerHex UpperHex LowerExp UpperExp);

/// An expression for a [`Constant`]. The initialiser is given twice: as a real constant, and on the variables that
/// the statements in between have read. The last argument is that of [`Home::new`].
#[doc(hidden)]
#[macro_export]
macro_rules! constant {
    (const $ty:ty = $compiled:expr; $($rest:tt)*) => {
        $crate::constant!(@ $ty, const { &$crate::read::Typed::<$ty> { value: $compiled } }; $($rest)*)
    };
    // Unlike a constant, a static shares its address with no other.
    (static $ty:ty = $compiled:expr; $($rest:tt)*) => {{
        // An item keeps the result of a call that is borrowed. The block drops it, as the recipe would, and so the
        // compiler rejects a value that points at it.
        const __TUNE_VALUE: $crate::read::Typed<$ty> = const { $crate::read::Typed { value: $compiled } };
        const _: &$crate::read::Typed<$ty> = &__TUNE_VALUE;
        static __TUNE_OWN: $crate::read::Typed<$ty> = __TUNE_VALUE;
        $crate::constant!(@ $ty, &__TUNE_OWN; $($rest)*)
    }};
    (@ $ty:ty, $compiled:expr; |$pass:ident| { $($reads:tt)* } $live:expr; $($slots:tt)*) => {{
        static __TUNE_HOME: $crate::read::Home = $crate::read::Home::new($($slots)*);
        let compiled = $compiled;
        let recipe: fn(&$crate::read::Pass) = |$pass| {
            $($reads)*
            $pass.finish(&|| $crate::read::Typed::<$ty> { value: $live })
        };
        // SAFETY: the compiler has lent out the value as a constant, and both callers give one initialiser.
        unsafe { $crate::read::Constant::new(compiled, recipe, &__TUNE_HOME) }
    }};
}
