//! A description that has been checked: every member lies inside its struct, and no two overlap.

#![expect(unpredictable_function_pointer_comparisons, reason = "a miss only has the file read once more")]

use std::ffi::{c_char, c_void};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub size: usize,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Bool,
    Int,
    Uint,
    Float,
    /// `char[size]`
    Chars,
    /// `const char *`
    String,
    Text(TextAccess),
    Array(Arc<Layout>),
    /// For each name, the member's offset and layout.
    Struct(&'static [&'static str], Arc<[(usize, Layout)]>),
}

/// The caller's functions for a string of its own type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextAccess {
    pub get: unsafe extern "C" fn(*const c_void, *mut usize) -> *const c_char,
    pub set: unsafe extern "C" fn(*mut c_void, *const c_char, usize),
}

impl Layout {
    /// Calls `found` with the offset of each [`Shape::Text`] in a value that starts at `offset`.
    pub fn each_text(&self, offset: usize, found: &mut impl FnMut(usize, TextAccess)) {
        match &self.shape {
            Shape::Text(access) => found(offset, *access),
            Shape::Array(element) => {
                (0..self.size).step_by(element.size).for_each(|start| element.each_text(offset + start, found));
            }
            Shape::Struct(_, members) => members.iter().for_each(|(start, it)| it.each_text(offset + start, found)),
            _ => {}
        }
    }
}
