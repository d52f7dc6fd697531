//! tune's data files for C and C++. `include/tune.h` is generated from this file and `description.rs`.

#![expect(unsafe_code)]

mod boundary;
mod description;
mod layout;
mod object;
mod reading;
mod registry;
mod strings;

use std::ffi::{CString, c_char, c_void};
use std::ptr;

use boundary::{guarded, text_at};
pub use description::{
    Field, TUNE_ARRAY, TUNE_BOOL, TUNE_CHARS, TUNE_FLOAT, TUNE_INT, TUNE_STRING, TUNE_STRUCT, TUNE_TEXT, TUNE_UINT,
};
use registry::registry;

/// Stands for a loaded object. Zero stands for none.
pub type Handle = u64;

/// Merges a file's fields into an object, and has the object follow the file. Gives 0 if that
/// fails, and then the object is as it was. The description is copied.
///
/// # Safety
///
/// Each pointer must be null or valid, and the description must be true of the object. The object must stay
/// where it is until `tune_release`, and no other thread may use it during `tune_frame` or `tune_sync`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tune_load(
    path: *const c_char,
    fields: *const Field,
    field_count: usize,
    object: *mut c_void,
    size: usize,
) -> Handle {
    guarded(0, || {
        // SAFETY: the caller promises all of it.
        unsafe {
            let path = text_at(path, "the path")?;
            let layout = description::read(fields, field_count, size)
                .map_err(|cause| format!("{path}: the description is wrong: {cause}"))?;
            registry::load(path, layout, ptr::NonNull::new(object.cast()).ok_or("the object is null")?)
        }
    })
}

/// Stops writing to an object, which keeps its values. A handle that is 0, or was released before, is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn tune_release(handle: Handle) {
    guarded((), || {
        registry().release(handle);
        Ok(())
    });
}

/// Writes what was saved or edited since the last call into the objects, on this thread. Says whether any file changed.
#[unsafe(no_mangle)]
pub extern "C" fn tune_frame() -> bool {
    guarded(false, || Ok(registry::land(tune_runtime::frame())))
}

/// `tune_frame`, after reading every file now. A test can write a file and see it with no sleep.
#[unsafe(no_mangle)]
pub extern "C" fn tune_sync() -> bool {
    guarded(false, || Ok(registry::land(tune_runtime::sync())))
}

/// Whether the last frame reloaded the file that was loaded or watched by this path.
///
/// # Safety
///
/// `path` must be null or a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tune_was_reloaded(path: *const c_char) -> bool {
    // SAFETY: the caller promises it.
    guarded(false, || Ok(registry().changes.was_reloaded(unsafe { text_at(path, "the path") }?)))
}

/// The path of one of the files that the last frame reloaded, from index 0, or null past the last. It stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn tune_reloaded_file(index: usize) -> *const c_char {
    guarded(ptr::null(), || {
        let path = registry().changes.reloaded_files().nth(index).map(|path| path.to_string_lossy().into_owned());
        path.map_or(Ok(ptr::null()), |path| Ok(strings::kept(&path)?.as_ptr()))
    })
}

/// Has frames report each change to a file of any kind, which need not exist yet. Gives false if that fails.
///
/// # Safety
///
/// `path` must be null or a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tune_watch_file(path: *const c_char) -> bool {
    guarded(false, || {
        // SAFETY: the caller promises it.
        let path = unsafe { text_at(path, "the path") }?;
        tune_runtime::start_outside_cargo(path);
        tune_runtime::watch_file(path);
        Ok(true)
    })
}

/// Why the last call that failed on this thread did so, or "". It is valid until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn tune_error() -> *const c_char {
    boundary::last_error()
}

/// The address of the panel, or null while there is none. It stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn tune_address() -> *const c_char {
    guarded(ptr::null(), || tune_runtime::address().map_or(Ok(ptr::null()), |it| Ok(strings::kept(&it)?.as_ptr())))
}

/// Sends tune's messages, such as why a save was refused, to `handler` in place of stderr. Null silences them.
///
/// # Safety
///
/// The handler may be called with `user` from any thread, until the program ends. It must not throw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tune_on_message(
    handler: Option<unsafe extern "C" fn(message: *const c_char, user: *mut c_void)>,
    user: *mut c_void,
) {
    let user = user.expose_provenance();
    tune_runtime::on_message(move |message| {
        if let (Some(handler), Ok(message)) = (handler, CString::new(message)) {
            // SAFETY: the caller promises that it may be called so.
            unsafe { handler(message.as_ptr(), ptr::with_exposed_provenance_mut(user)) }
        }
    });
}
