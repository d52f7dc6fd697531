//! A list that any thread, or a signal handler, can add to.

use core::ptr::{from_ref, null_mut};
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::SeqCst;

/// A pointer to something that lives for ever, or to nothing.
#[repr(transparent)]
pub struct Pointer<T>(AtomicPtr<T>);

impl<T> Pointer<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }

    #[inline]
    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: only null and `'static` references are stored.
        unsafe { self.0.load(SeqCst).as_ref() }
    }

    pub fn set(&self, target: Option<&'static T>) {
        self.0.store(pointer(target), SeqCst);
    }

    /// Says whether it held `old`, and so was changed.
    pub fn replace(&self, old: Option<&'static T>, new: Option<&'static T>) -> bool {
        self.0.compare_exchange(pointer(old), pointer(new), SeqCst, SeqCst).is_ok()
    }
}

fn pointer<T>(target: Option<&'static T>) -> *mut T {
    target.map_or(null_mut(), |target| from_ref(target).cast_mut())
}

/// What can be on one [`List`], once.
pub trait Listed: Sized + Sync + 'static {
    fn next(&self) -> &Pointer<Self>;
}

/// The latest comes first.
#[repr(transparent)]
pub struct List<T>(Pointer<T>);

impl<T: Listed> List<T> {
    pub(crate) const fn new() -> Self {
        Self(Pointer::new())
    }

    pub(crate) fn push(&self, item: &'static T) {
        loop {
            let first = self.0.get();
            item.next().set(first);
            if self.0.replace(first, Some(item)) {
                return;
            }
        }
    }

    /// Gives `item`, or its like if another thread has added one first. The list must never be taken.
    pub(crate) fn push_unless(&self, item: &'static T, is_alike: impl Fn(&T) -> bool) -> &'static T {
        loop {
            let first = self.0.get();
            if let Some(other) = self.find(&is_alike) {
                return other;
            }
            item.next().set(first);
            if self.0.replace(first, Some(item)) {
                return item;
            }
        }
    }

    #[inline]
    pub(crate) fn find(&self, is_wanted: impl Fn(&T) -> bool) -> Option<&'static T> {
        let mut item = self.0.get()?;
        while !is_wanted(item) {
            item = item.next().get()?;
        }
        Some(item)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &'static T> + use<T> {
        core::iter::successors(self.0.get(), |item| item.next().get())
    }

    /// Empties it, and gives what it held.
    pub(crate) fn take(&self) -> Self {
        Self(Pointer(AtomicPtr::new(self.0.0.swap(null_mut(), SeqCst))))
    }
}
