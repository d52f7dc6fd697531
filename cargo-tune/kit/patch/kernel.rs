//! Writes a kernel: a loop that takes its values on entry, and then runs one of three copies.
//!
//! ```text
//! {
//!     let mut way = Way::at_entry();
//!     let literal0 = 0.5;
//!     let value0 = take(&TABLE, 0, literal0, &mut way, false);
//!     SPEED.__tune_take(&mut way, false);
//!     match way {
//!         Way::AsWritten => { … 0.5 … SPEED.__tune_get_compiled() … }
//!         Way::Hoisted => { let constant0 = &SPEED.__tune_hold(); … value0 … constant0.__tune_get() … }
//!         _ => { … read(&TABLE, 0, literal0) … SPEED.__tune_get() … }
//!     }
//! }
//! ```

use proc_macro::{Ident, Span, TokenStream, TokenTree};

use crate::tokens::{braced, parenthesised, parsed, written};

struct Literal {
    slot: usize,
    /// Empty unless the code around it declares one.
    ty: String,
    tokens: Vec<TokenTree>,
    is_shaping: bool,
}

struct Constant {
    path: Vec<TokenTree>,
    text: String,
    is_shaping: bool,
}

/// The values in one kernel.
#[derive(Default)]
pub struct Values {
    literals: Vec<Literal>,
    constants: Vec<Constant>,
}

/// The variable that holds a literal as it was compiled. Its uses give it the literal's type.
pub fn literal_name(slot: usize, span: Span) -> TokenTree {
    Ident::new(&format!("__tune_literal{slot}"), span).into()
}

pub fn value_name(slot: usize, span: Span) -> TokenTree {
    Ident::new(&format!("__tune_value{slot}"), span).into()
}

fn constant_name(index: usize, span: Span) -> TokenTree {
    Ident::new(&format!("__tune_constant{index}"), span).into()
}

fn text_of(path: &[TokenTree]) -> String {
    path.iter().map(ToString::to_string).collect()
}

impl Values {
    pub fn add_literal(&mut self, slot: usize, ty: &str, tokens: Vec<TokenTree>, is_shaping: bool) {
        self.literals.push(Literal { slot, ty: ty.to_owned(), tokens, is_shaping });
    }

    pub fn add_constant(&mut self, path: &[TokenTree], is_shaping: bool) {
        let text = text_of(path);
        match self.constants.iter_mut().find(|constant| constant.text == text) {
            Some(constant) => constant.is_shaping |= is_shaping,
            None => self.constants.push(Constant { path: path.to_vec(), text, is_shaping }),
        }
    }

    /// The variable that holds a constant in the hoisted copy, unless that has it as it was compiled.
    pub fn held_constant(&self, path: &[TokenTree]) -> Option<TokenTree> {
        let text = text_of(path);
        let index = self.constants.iter().position(|constant| constant.text == text && !constant.is_shaping)?;
        Some(constant_name(index, path[0].span()))
    }

    pub fn has_any_to_hoist(&self) -> bool {
        self.literals.iter().any(|it| !it.is_shaping) || self.constants.iter().any(|it| !it.is_shaping)
    }

    /// The whole kernel, given its copies. `span` is that of its first token.
    pub fn write(&self, table: &str, copies: (TokenStream, Option<TokenStream>, TokenStream), span: Span) -> TokenTree {
        let (as_written, hoisted, in_place) = copies;
        let mut arms: Vec<TokenTree> = parsed("__tune::Way::AsWritten =>").chain([braced(as_written, span)]).collect();
        if let Some(hoisted) = hoisted {
            let code = self.holds().into_iter().chain(hoisted);
            arms.extend(parsed("__tune::Way::Hoisted =>").chain([braced(code.collect(), span)]));
        }
        arms.extend(parsed("_ =>").chain([braced(in_place, span)]));
        let mut block: Vec<TokenTree> = parsed("let mut __tune_way = __tune::Way::at_entry();").collect();
        block.extend(self.takes(table));
        block.extend(parsed("match __tune_way").chain([braced(arms.into_iter().collect(), span)]));
        braced(block.into_iter().collect(), span)
    }

    fn takes(&self, table: &str) -> Vec<TokenTree> {
        let mut code = Vec::new();
        let way = |is_shaping: bool| written(&format!("& mut __tune_way , {is_shaping}"), Span::call_site());
        for Literal { slot, ty, tokens, is_shaping } in &self.literals {
            let span = tokens[0].span();
            let annotation = if ty.is_empty() { "=".to_owned() } else { format!(": {ty} =") };
            code.extend([written("let", span), vec![literal_name(*slot, span)], written(&annotation, span)].concat());
            code.extend([tokens.clone(), written("; let", span), vec![value_name(*slot, span)]].concat());
            let first = parsed(&format!("&{table}, {slot},")).chain([literal_name(*slot, span)]);
            let arguments = first.chain(written(",", span)).chain(way(*is_shaping));
            code.extend(
                [written("= __tune :: take", span), vec![parenthesised(arguments, span)], written(";", span)].concat(),
            );
        }
        for Constant { path, is_shaping, .. } in &self.constants {
            let span = path[path.len() - 1].span();
            let arguments = vec![parenthesised(way(*is_shaping), span)];
            code.extend([path.clone(), written(". __tune_take", span), arguments, written(";", span)].concat());
        }
        code
    }

    fn holds(&self) -> Vec<TokenTree> {
        let mut code = Vec::new();
        for (index, Constant { path, .. }) in self.constants.iter().enumerate().filter(|(_, it)| !it.is_shaping) {
            let span = path[0].span();
            code.extend([written("let", span), vec![constant_name(index, span)], written("= &", span)].concat());
            code.extend([path.clone(), written(". __tune_hold", span), vec![parenthesised([], span)]].concat());
            code.extend(written(";", span));
        }
        code
    }
}
