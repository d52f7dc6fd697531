//! All that differs between Bevy's versions, and between its features.
//!
//! Nothing here is told which Bevy it is compiled with. Each name has a fallback, which Bevy's own hides if it has
//! one: an import in a block comes before one in the module, and an inherent method before that of a trait.

#![allow(dead_code, unused_imports, reason = "each Bevy leaves some fallbacks unused")]
#![expect(unsafe_code)]

use std::borrow::Cow;
use std::ptr::NonNull;
use std::sync::Arc;

use bevy::ecs::query::{FilteredAccessSet, FilteredAccessSet as SystemAccess};
use bevy::ecs::system::{System, SystemMeta};
use bevy::ptr::PtrMut;
use bevy::reflect::{Reflect, ReflectFromPtr};

pub trait Names {
    type Access;
    type KeyCode;
}

const _: () = {
    use bevy::ecs::system::*;
    use bevy::prelude::*;

    impl Names for () {
        type Access = SystemAccess;
        type KeyCode = KeyCode;
    }
};

/// What `System::initialize` gives.
pub type Access = <() as Names>::Access;
pub type Key = <() as Names>::KeyCode;

/// For a Bevy with no keyboard.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum KeyCode {
    AltLeft,
    Comma,
    KeyC,
    KeyX,
    Period,
    ShiftLeft,
}

/// In 0.19 a system says that it is exclusive, and in 0.20 its access does.
pub trait Fallbacks {
    fn is_exclusive(&self) -> bool {
        false
    }

    fn set_exclusive(&mut self) {}

    /// It exists only under Bevy's feature `hotpatching`.
    fn refresh_hotpatch(&mut self) {}
}

impl Fallbacks for dyn System<In = (), Out = ()> {}
impl Fallbacks for FilteredAccessSet {}
impl Fallbacks for SystemMeta {}

pub trait AsSet {
    fn to_filtered_access_set(&self) -> Cow<'_, FilteredAccessSet>;
}

impl AsSet for FilteredAccessSet {
    fn to_filtered_access_set(&self) -> Cow<'_, FilteredAccessSet> {
        Cow::Borrowed(self)
    }
}

/// Gives the address of a value its type. It must be called only with that of a value which nothing else borrows.
pub type Cast = Arc<dyn Fn(*mut u8) -> Typed + Send + Sync>;
type Typed = *mut dyn Reflect;

pub fn cast_of(from_pointer: &ReflectFromPtr) -> Option<Cast> {
    from_pointer.from_ptr_mut().into_cast().or(from_pointer.raw_pointer_cast().into_cast())
}

trait Casts {
    #[expect(clippy::wrong_self_convention, reason = "the name is Bevy's")]
    fn from_ptr_mut(&self) -> Absent {
        Absent
    }

    fn raw_pointer_cast(&self) -> Absent {
        Absent
    }
}

impl Casts for ReflectFromPtr {}

struct Absent;

trait IntoCast: Sized {
    fn into_cast(self) -> Option<Cast> {
        None
    }
}

impl IntoCast for Absent {}

impl IntoCast for unsafe fn(PtrMut) -> &mut dyn Reflect {
    fn into_cast(self) -> Option<Cast> {
        // SAFETY: the caller of a `Cast` promises that.
        Some(Arc::new(move |address| unsafe { self(PtrMut::new(NonNull::new_unchecked(address))) }))
    }
}

impl IntoCast for fn(*mut ()) -> *mut dyn Reflect {
    fn into_cast(self) -> Option<Cast> {
        Some(Arc::new(move |address| self(address.cast())))
    }
}

/// Calls a macro with each of these types, or with a stand-in if Bevy's features leave it out.
macro_rules! for_types {
    ($call:ident: $($name:ident)*) => {{
        $(#[allow(dead_code, reason = "Bevy has it")] type $name = ();)*
        {
            use bevy::prelude::*;
            [$($call!($name)),*]
        }
    }};
}

pub(crate) use for_types;
