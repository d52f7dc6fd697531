//! Makes the examples in the manual into doc tests.

#[doc = include_str!("../../README.md")]
struct Readme;

#[doc = include_str!("../../docs/guide.md")]
struct Guide;

#[doc = include_str!("../../docs/macros.md")]
struct Macros;

#[doc = include_str!("../../docs/data-files.md")]
struct DataFiles;

#[doc = include_str!("../../docs/text.md")]
struct Text;

#[doc = include_str!("../../docs/shaders.md")]
struct Shaders;
