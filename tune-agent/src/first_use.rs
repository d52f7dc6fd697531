//! What happens the first time that a use of a constant runs.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;

use crate::board::board_for_read;
use crate::busy::Busy;
use crate::rhythm::Rhythm;
use crate::use_table::At;
use crate::uses::Use;
use crate::{calls, is_live, tracking};

thread_local!(static EVALUATED: Cell<Option<At>> = const { Cell::new(None) });

/// The constant that this thread evaluates for a first use. Whatever is read meanwhile is part of it.
pub fn evaluated() -> Option<At> {
    EVALUATED.get()
}

/// A [`crate::use_table::FirstUse`].
pub fn first_use(word: &'static AtomicUsize, at: At, constant: At, evaluate: &mut dyn FnMut(bool)) {
    struct Restore(Option<At>);
    impl Drop for Restore {
        fn drop(&mut self) {
            EVALUATED.set(self.0);
        }
    }
    let outer = Restore(EVALUATED.replace(Some(constant)));
    let rhythm = if tracking::is_on() { Rhythm::Repeats } else { Rhythm::New };
    evaluate(register(Use { word, at, constant, rhythm }, outer.0));
}

/// Says whether its constant is new.
fn register(used: Use, outer: Option<At>) -> bool {
    let Some(_busy) = Busy::enter_from_outside().filter(|_| is_live()) else { return false };
    let Some(mut board) = board_for_read() else { return false };
    let is_new = board.sites.repeats.uses.register(used, outer);
    drop(board);
    calls::wake();
    is_new
}
