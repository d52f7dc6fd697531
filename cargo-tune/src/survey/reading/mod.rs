//! Makes a file's outline with syn.
//!
//! What syn cannot parse, such as most of a macro's rules, is read as bare tokens. The compiler judges the rest.

mod bevy;
mod borrows;
mod declarations;
mod macros;
mod promotion;
mod variables;
mod visit;
mod walk;

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use walk::Walk;

use super::outline::Outline;

pub fn outline(text: &str) -> Outline {
    let mut walk = Walk::new(text);
    match without_preamble(text).parse::<TokenStream>() {
        Ok(tokens) => {
            let read = |input: ParseStream<'_>| walk.module_items(input, 0);
            let is_faulty = read.parse2(tokens).is_err();
            walk.outline.is_faulty |= is_faulty;
        }
        Err(error) => (walk.outline.is_faulty, walk.outline.unclosed_line) = (true, Some(error.span().start().line)),
    }
    // The spans would keep a copy of every file.
    proc_macro2::extra::invalidate_current_thread_spans();
    walk.finish()
}

/// Blanks a byte order mark and a shebang, which keeps every offset.
fn without_preamble(text: &str) -> String {
    let mut code = text.trim_start_matches('\u{feff}');
    if code.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
        code = code.trim_start_matches(|character| character != '\n');
    }
    " ".repeat(text.len() - code.len()) + code
}
