//! What a caller says about its struct, and the check of it.

use std::collections::HashSet;
use std::ffi::{c_char, c_void};
use std::slice;
use std::sync::Arc;

use crate::boundary::text_at;
use crate::layout::{Layout, Shape, TextAccess};
use crate::strings::kept_names;

/// A `bool`.
pub const TUNE_BOOL: u32 = 1;
/// A signed integer of 1, 2, 4 or 8 bytes.
pub const TUNE_INT: u32 = 2;
/// An unsigned one.
pub const TUNE_UINT: u32 = 3;
/// A `float` or a `double`.
pub const TUNE_FLOAT: u32 = 4;
/// A string in an array of `char`.
pub const TUNE_CHARS: u32 = 5;
/// A `const char *`. What tune stores there stays valid, and must not be freed.
pub const TUNE_STRING: u32 = 6;
/// A string of your own type, which `get_text` and `set_text` reach.
pub const TUNE_TEXT: u32 = 7;
/// A fixed array. Its one field describes an element.
pub const TUNE_ARRAY: u32 = 8;
/// A struct, which its fields describe.
pub const TUNE_STRUCT: u32 = 9;

/// A description that leads back to itself ends at these too.
const MAX_DEPTH: usize = 32;
const MAX_FIELDS: usize = 100_000;

/// One member of a struct. The macros at the end of `tune.h` fill it in.
#[repr(C)]
#[derive(Debug)]
pub struct Field {
    /// Its key in the file.
    pub name: *const c_char,
    /// Its `offsetof`.
    pub offset: usize,
    /// Its `sizeof`.
    pub size: usize,
    /// One of `TUNE_BOOL` to `TUNE_STRUCT`.
    pub kind: u32,
    /// For a struct or an array.
    pub fields: *const Field,
    /// How many those are.
    pub field_count: usize,
    /// For `TUNE_TEXT`: gives the member's bytes, and stores their number.
    pub get_text: Option<unsafe extern "C" fn(member: *const c_void, length: *mut usize) -> *const c_char>,
    /// For `TUNE_TEXT`: copies bytes into the member. Neither may throw, or call tune.
    pub set_text: Option<unsafe extern "C" fn(member: *mut c_void, text: *const c_char, length: usize)>,
}

/// The layout of a struct of `size` bytes.
///
/// # Safety
///
/// Each pointer that can be reached must be null or valid.
pub unsafe fn read(fields: *const Field, count: usize, size: usize) -> Result<Layout, String> {
    // SAFETY: the caller promises it.
    let shape = unsafe { Reader { depth: 0, fields_read: 0 }.of_struct(fields, count, size) }?;
    Ok(Layout { size, shape })
}

/// Its methods are as unsafe as [`read`].
struct Reader {
    depth: usize,
    fields_read: usize,
}

impl Reader {
    unsafe fn list<'a>(&mut self, fields: *const Field, count: usize) -> Result<&'a [Field], String> {
        self.fields_read = self.fields_read.saturating_add(count);
        if fields.is_null() || count == 0 {
            return Err("it has no fields".to_owned());
        }
        if self.fields_read > MAX_FIELDS {
            return Err(format!("there are over {MAX_FIELDS} fields"));
        }
        // SAFETY: a pointer that is not null is valid.
        Ok(unsafe { slice::from_raw_parts(fields, count) })
    }

    unsafe fn of_struct(&mut self, fields: *const Field, count: usize, size: usize) -> Result<Shape, String> {
        let (mut names, mut members, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        // SAFETY: the pointers are null or valid.
        for field in unsafe { self.list(fields, count) }? {
            // SAFETY: as above.
            let name = unsafe { text_at(field.name, "a field's name") }?;
            if !seen.insert(name) {
                return Err(format!("two fields are named `{name}`"));
            }
            if field.offset.checked_add(field.size).is_none_or(|end| end > size) {
                return Err(format!("`{name}` lies outside the {size} bytes of its struct"));
            }
            // SAFETY: as above.
            let layout = unsafe { self.of_field(field) }.map_err(|cause| format!("`{name}`: {cause}"))?;
            names.push(name);
            members.push((field.offset, layout));
        }
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&index| members[index].0);
        let overlaps = |pair: &&[usize]| members[pair[0]].0 + members[pair[0]].1.size > members[pair[1]].0;
        if let Some(pair) = order.windows(2).find(overlaps) {
            return Err(format!("`{}` and `{}` overlap", names[pair[0]], names[pair[1]]));
        }
        Ok(Shape::Struct(kept_names(&names), members.into()))
    }

    unsafe fn of_field(&mut self, field: &Field) -> Result<Layout, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("it nests deeper than {MAX_DEPTH} levels"));
        }
        let shape = match (field.kind, field.size) {
            (TUNE_BOOL, 1) => Shape::Bool,
            (TUNE_INT, 1 | 2 | 4 | 8) => Shape::Int,
            (TUNE_UINT, 1 | 2 | 4 | 8) => Shape::Uint,
            (TUNE_FLOAT, 4 | 8) => Shape::Float,
            (TUNE_CHARS, 1..) => Shape::Chars,
            (TUNE_STRING, size) if size == size_of::<*const c_char>() => Shape::String,
            (TUNE_TEXT, 1..) => match (field.get_text, field.set_text) {
                (Some(get), Some(set)) => Shape::Text(TextAccess { get, set }),
                _ => return Err("it lacks `get_text` or `set_text`".to_owned()),
            },
            // SAFETY: the pointers are null or valid.
            (TUNE_ARRAY, 1..) => unsafe { self.of_array(field) }?,
            // SAFETY: as above.
            (TUNE_STRUCT, 1..) => unsafe { self.of_struct(field.fields, field.field_count, field.size) }?,
            (TUNE_BOOL..=TUNE_STRUCT, size) => return Err(format!("nothing of its kind has {size} bytes")),
            (kind, _) => return Err(format!("{kind} is no kind")),
        };
        self.depth -= 1;
        Ok(Layout { size: field.size, shape })
    }

    unsafe fn of_array(&mut self, array: &Field) -> Result<Shape, String> {
        // SAFETY: the pointers are null or valid.
        let element = match unsafe { self.list(array.fields, array.field_count) }? {
            // SAFETY: as above.
            [element] => unsafe { self.of_field(element) }?,
            _ => return Err("an array has one field, for its element".to_owned()),
        };
        if !array.size.is_multiple_of(element.size) {
            return Err(format!("its {} bytes are no whole number of elements of {}", array.size, element.size));
        }
        Ok(Shape::Array(Arc::new(element)))
    }
}
