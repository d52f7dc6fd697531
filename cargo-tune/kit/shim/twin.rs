//! Gives a literal a slot for each type that it has. A macro can copy it into places of different types.

use core::alloc::Layout;
use core::ptr::{self, null_mut};
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use crate::tune_agent::state::{GATE_READ, UNREAD};
use crate::{Slot, TypeName, agent};

impl Slot {
    /// This slot if `ty` is the first type to read it, and else a twin. `None` while there is no agent.
    #[inline(always)]
    pub(crate) fn for_type(&'static self, ty: TypeName) -> Option<&'static Self> {
        let mut slot = self;
        while !slot.belongs_to(ty) {
            slot = slot.next_twin().or_else(|| slot.add_twin())?;
        }
        Some(slot)
    }

    /// A twin that was compiled with the same bits is read only while they are edited. Without this, it would
    /// seem to be read no more.
    pub(crate) fn read_hidden_twins(&self, compiled: u64) {
        for twin in core::iter::successors(self.next_twin(), |twin| twin.next_twin()) {
            if twin.state.hot.load(Acquire) != UNREAD && twin.compiled.load(Relaxed) == compiled {
                agent::reader()(twin, &GATE_READ, compiled);
            }
        }
    }

    /// A slot with no type yet takes this one.
    fn belongs_to(&self, ty: TypeName) -> bool {
        let wanted = ptr::from_ref(ty).cast_mut();
        let mut owner = self.ty.load(Acquire);
        if owner.is_null() {
            owner = self.ty.compare_exchange(null_mut(), wanted, AcqRel, Acquire).err().unwrap_or(wanted);
        }
        // SAFETY: it is not null, and only a `TypeName` is stored there.
        owner == wanted || unsafe { *owner == *ty }
    }

    fn next_twin(&self) -> Option<&'static Self> {
        // SAFETY: it is null, or a slot that `add_twin` has filled in and never frees.
        unsafe { self.twin.load(Acquire).as_ref() }
    }

    fn add_twin(&self) -> Option<&'static Self> {
        let twin = ptr::NonNull::new(agent::allocate(Layout::new::<Self>()))?.cast::<Self>();
        // SAFETY: the memory is new, and has a slot's layout.
        unsafe { twin.write(Self::new(self.state.description)) };
        // Of two threads that add one, the later takes the other's.
        let _ = self.twin.compare_exchange(null_mut(), twin.as_ptr(), AcqRel, Acquire);
        self.next_twin()
    }
}
