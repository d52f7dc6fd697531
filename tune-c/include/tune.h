/* tune's data files for C. docs/c.md is the manual. */

#pragma once

/* Generated from tune-c/src by `TUNE_BLESS=1 cargo test -p tune-c`. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A `bool`.
#define TUNE_BOOL 1

// A signed integer of 1, 2, 4 or 8 bytes.
#define TUNE_INT 2

// An unsigned one.
#define TUNE_UINT 3

// A `float` or a `double`.
#define TUNE_FLOAT 4

// A string in an array of `char`.
#define TUNE_CHARS 5

// A `const char *`. What tune stores there stays valid, and must not be freed.
#define TUNE_STRING 6

// A string of your own type, which `get_text` and `set_text` reach.
#define TUNE_TEXT 7

// A fixed array. Its one field describes an element.
#define TUNE_ARRAY 8

// A struct, which its fields describe.
#define TUNE_STRUCT 9

// Stands for a loaded object. Zero stands for none.
typedef uint64_t tune_handle;

// One member of a struct. The macros at the end of `tune.h` fill it in.
typedef struct tune_field {
  // Its key in the file.
  const char *name;
  // Its `offsetof`.
  size_t offset;
  // Its `sizeof`.
  size_t size;
  // One of `TUNE_BOOL` to `TUNE_STRUCT`.
  uint32_t kind;
  // For a struct or an array.
  const struct tune_field *fields;
  // How many those are.
  size_t field_count;
  // For `TUNE_TEXT`: gives the member's bytes, and stores their number.
  const char *(*get_text)(const void *member, size_t *length);
  // For `TUNE_TEXT`: copies bytes into the member. Neither may throw, or call tune.
  void (*set_text)(void *member, const char *text, size_t length);
} tune_field;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Merges a file's fields into an object, and has the object follow the file. Gives 0 if that
// fails, and then the object is as it was. The description is copied.
//
// # Safety
//
// Each pointer must be null or valid, and the description must be true of the object. The object must stay
// where it is until `tune_release`, and no other thread may use it during `tune_frame` or `tune_sync`.
tune_handle tune_load(const char *path, const struct tune_field *fields, size_t field_count, void *object, size_t size);

// Stops writing to an object, which keeps its values. A handle that is 0, or was released before, is ignored.
void tune_release(tune_handle handle);

// Writes what was saved or edited since the last call into the objects, on this thread. Says whether any file changed.
bool tune_frame(void);

// `tune_frame`, after reading every file now. A test can write a file and see it with no sleep.
bool tune_sync(void);

// Whether the last frame reloaded the file that was loaded or watched by this path.
//
// # Safety
//
// `path` must be null or a string.
bool tune_was_reloaded(const char *path);

// The path of one of the files that the last frame reloaded, from index 0, or null past the last. It stays valid.
const char *tune_reloaded_file(size_t index);

// Has frames report each change to a file of any kind, which need not exist yet. Gives false if that fails.
//
// # Safety
//
// `path` must be null or a string.
bool tune_watch_file(const char *path);

// Why the last call that failed on this thread did so, or "". It is valid until the next one fails.
const char *tune_error(void);

// The address of the panel, or null while there is none. It stays valid.
const char *tune_address(void);

// Sends tune's messages, such as why a save was refused, to `handler` in place of stderr. Null silences them.
//
// # Safety
//
// The handler may be called with `user` from any thread, until the program ends. It must not throw.
void tune_on_message(void (*handler)(const char *message, void *user), void *user);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#define TUNE_SIZE_(type, member) sizeof(((type *)0)->member)
#define TUNE_COUNT_(array) (sizeof(array) / sizeof((array)[0]))
#define TUNE_MEMBER_(type, member, kind, fields, count) \
    { #member, offsetof(type, member), TUNE_SIZE_(type, member), kind, fields, count, NULL, NULL }
#define TUNE_ELEMENT_(type, member, kind, fields, count) \
    &(const tune_field){ "", 0, TUNE_SIZE_(type, member[0]), kind, fields, count, NULL, NULL }

// A member of one of the kinds from TUNE_BOOL to TUNE_STRING.
#define TUNE_FIELD(type, member, kind) TUNE_MEMBER_(type, member, kind, NULL, 0)
// A struct, with the array of its own fields.
#define TUNE_STRUCT_FIELD(type, member, fields) TUNE_MEMBER_(type, member, TUNE_STRUCT, fields, TUNE_COUNT_(fields))
// Arrays of those. A static description that has one must stand outside any function.
#define TUNE_ARRAY_FIELD(type, member, kind) \
    TUNE_MEMBER_(type, member, TUNE_ARRAY, TUNE_ELEMENT_(type, member, kind, NULL, 0), 1)
#define TUNE_STRUCT_ARRAY_FIELD(type, member, fields) \
    TUNE_MEMBER_(type, member, TUNE_ARRAY, TUNE_ELEMENT_(type, member, TUNE_STRUCT, fields, TUNE_COUNT_(fields)), 1)
// tune_load, for an array of fields and a pointer to a struct.
#define TUNE_LOAD(path, fields, object) tune_load(path, fields, TUNE_COUNT_(fields), object, sizeof *(object))
