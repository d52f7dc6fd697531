//! Keeps panics on our side, and errors where the caller finds them.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// Gives `failure` if `work` fails or panics.
pub fn guarded<T>(failure: T, work: impl FnOnce() -> Result<T, String>) -> T {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("tune has panicked".to_owned()));
    outcome.unwrap_or_else(|error| {
        // A destructor may call us while its thread ends.
        let _ = LAST_ERROR.try_with(|last| last.replace(CString::new(error.replace('\0', "\\0")).unwrap_or_default()));
        failure
    })
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// `what` names the text in an error.
///
/// # Safety
///
/// `text` must be null, or a string that outlives `'a`.
pub unsafe fn text_at<'a>(text: *const c_char, what: &str) -> Result<&'a str, String> {
    if text.is_null() {
        return Err(format!("{what} is null"));
    }
    // SAFETY: the caller promises it.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map_err(|_| format!("{what} {text:?} is not UTF-8"))
}
