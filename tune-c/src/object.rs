//! A caller's object, and the only code that writes to it.

use std::collections::HashMap;
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};
use std::slice;
use std::sync::Arc;

use crate::layout::Layout;
use crate::reading::{Members, Value};

pub struct Object {
    start: NonNull<u8>,
    /// What it held at first, padding and all, and what its strings held.
    first_bytes: Box<[MaybeUninit<u8>]>,
    first_texts: HashMap<usize, Box<[u8]>>,
    /// What was last written to it.
    written: Arc<Members>,
}

// SAFETY: the caller of `tune_load` lets whichever thread calls `tune_frame` write to the object.
unsafe impl Send for Object {}

impl Object {
    /// # Safety
    ///
    /// There must be an object of this layout at `start`, which may be written in each call of [`Object::write`].
    pub unsafe fn new(start: NonNull<u8>, layout: &Layout) -> Self {
        // SAFETY: it has this many bytes.
        let first_bytes = unsafe { slice::from_raw_parts(start.as_ptr().cast(), layout.size) }.into();
        let mut first_texts = HashMap::new();
        layout.each_text(0, &mut |offset, access| {
            let mut length = 0;
            // SAFETY: the function is for the member at this offset, and gives that many bytes.
            unsafe {
                let text = (access.get)(start.add(offset).as_ptr().cast(), &mut length);
                let bytes: &[u8] = if text.is_null() { &[] } else { slice::from_raw_parts(text.cast(), length) };
                first_texts.insert(offset, bytes.into());
            }
        });
        Self { start, first_bytes, first_texts, written: Arc::default() }
    }

    /// Writes members that were read against its layout. Those that the file has dropped get their first values back.
    pub fn write(&mut self, members: &Arc<Members>) {
        if Arc::ptr_eq(members, &self.written) {
            return;
        }
        for (&offset, value) in self.written.iter().filter(|(offset, _)| !members.contains_key(offset)) {
            match value {
                Value::Bytes(bytes) => self.put(offset, value, self.first_bytes[offset..].as_ptr().cast(), bytes.len()),
                Value::Text(..) => self.put_bytes(offset, value, &self.first_texts[&offset]),
            }
        }
        for (&offset, value) in members.iter() {
            match value {
                Value::Bytes(bytes) => self.put_bytes(offset, value, bytes),
                Value::Text(text, _) => self.put_bytes(offset, value, text.as_bytes()),
            }
        }
        self.written = members.clone();
    }

    fn put_bytes(&self, offset: usize, like: &Value, bytes: &[u8]) {
        self.put(offset, like, bytes.as_ptr(), bytes.len());
    }

    /// Gives a member the bytes at `source`, in the way that a value `like` this one is given.
    fn put(&self, offset: usize, like: &Value, source: *const u8, length: usize) {
        // SAFETY: the layout keeps each member inside the object, and a member's bytes are as many as it has.
        // The source is memory of ours.
        unsafe {
            let member = self.start.add(offset).as_ptr();
            match like {
                Value::Bytes(_) => ptr::copy_nonoverlapping(source, member, length),
                Value::Text(_, access) => (access.set)(member.cast(), source.cast(), length),
            }
        }
    }
}
