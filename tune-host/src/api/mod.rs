//! The documents of `docs/http-api.md`.

mod value;
