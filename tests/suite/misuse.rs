//! Each mistake gives one compile error, which says what to write.
//!
//! After changing a message, run this with `TRYBUILD=overwrite` and read the diff.

#[test]
fn misuse_gives_one_error_for_each_mistake() {
    trybuild::TestCases::new().compile_fail("misuse/*.rs");
}
