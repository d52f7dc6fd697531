//! Writes a kernel: a loop that takes its values on entry, and then runs one of three copies.
//!
//! ```text
//! {
//!     let way = &mut Way::at_entry();
//!     let literal0 = 0.5;
//!     let value0 = take(&TABLE, 0, literal0, way, false);
//!     SPEED.__tune_take(way, false);
//!     match *way {
//!         Way::AsWritten => { … 0.5 … SPEED.__tune_get_compiled() … }
//!         Way::Hoisted => { let constant0 = &SPEED.__tune_hold(); … value0 … constant0.__tune_get() … }
//!         _ => { … read(&TABLE, 0, literal0) … SPEED.__tune_get() … }
//!     }
//! }
//! ```

use std::collections::BTreeMap;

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

/// The values in one kernel or helper. In a helper's frame, the literals come first.
#[derive(Default)]
pub struct Values {
    literals: Vec<Literal>,
    constants: Vec<Constant>,
    /// By the start of its frame, the path of the function that takes each called helper's values.
    helpers: BTreeMap<usize, String>,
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

/// `let name = value;`
fn binding(name: TokenTree, value: impl IntoIterator<Item = TokenTree>) -> Vec<TokenTree> {
    let span = name.span();
    [written("let", span), vec![name], written("=", span), value.into_iter().collect(), written(";", span)].concat()
}

/// `start(arguments)`
fn call(start: &str, arguments: impl IntoIterator<Item = TokenTree>) -> Vec<TokenTree> {
    parsed(start).chain([parenthesised(arguments, Span::call_site())]).collect()
}

impl Literal {
    fn span(&self) -> Span {
        self.tokens[0].span()
    }

    fn generics(&self) -> String {
        if self.ty.is_empty() { String::new() } else { format!("::<{}>", self.ty) }
    }

    fn take(&self, table: &str) -> Vec<TokenTree> {
        let (Self { slot, is_shaping, .. }, span) = (self, self.span());
        let arguments = parsed(&format!("&{table}, {slot},")).chain([literal_name(*slot, span)]);
        let arguments = arguments.chain(parsed(&format!(", __tune_way, {is_shaping}")));
        let value = call(&format!("__tune::take{}", self.generics()), arguments);
        [binding(literal_name(*slot, span), self.tokens.clone()), binding(value_name(*slot, span), value)].concat()
    }
}

impl Constant {
    /// `PATH.method(arguments)`, at the place of its first use.
    fn call(&self, method: &str, arguments: &str) -> Vec<TokenTree> {
        let span = self.path[self.path.len() - 1].span();
        [self.path.clone(), written(&format!(". {method}"), span), vec![parenthesised(parsed(arguments), span)]]
            .concat()
    }

    fn hold(&self, index: usize, method: &str, arguments: &str) -> Vec<TokenTree> {
        binding(constant_name(index, self.path[0].span()), parsed("&").chain(self.call(method, arguments)))
    }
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

    pub fn add_helper(&mut self, frame: usize, take: String) {
        self.helpers.insert(frame, take);
    }

    /// The variable that holds a constant in the hoisted copy, unless that has it as it was compiled.
    pub fn held_constant(&self, path: &[TokenTree]) -> Option<TokenTree> {
        let text = text_of(path);
        let index = self.constants.iter().position(|constant| constant.text == text && !constant.is_shaping)?;
        Some(constant_name(index, path[0].span()))
    }

    pub fn has_any_to_hoist(&self) -> bool {
        self.literals.iter().any(|it| !it.is_shaping) || self.held_constants().count() > 0 || !self.helpers.is_empty()
    }

    fn held_constants(&self) -> impl Iterator<Item = (usize, &Constant)> {
        self.constants.iter().enumerate().filter(|(_, constant)| !constant.is_shaping)
    }

    fn take_helpers(&self) -> impl Iterator<Item = TokenTree> {
        let take = |(frame, path)| parsed(&format!("{path}(__tune_way, &mut __tune_frame[{frame}..]);"));
        self.helpers.iter().flat_map(take)
    }

    /// The whole kernel, given the size of its frame and its copies. `span` is that of its first token.
    pub fn kernel(&self, table: &str, frame: usize, copies: Copies, span: Span) -> TokenTree {
        let mut block: Vec<TokenTree> = parsed("let __tune_way = &mut __tune::Way::at_entry();").collect();
        block.extend(self.literals.iter().flat_map(|literal| literal.take(table)));
        for constant in &self.constants {
            block.extend(constant.call("__tune_take", &format!("__tune_way, {}", constant.is_shaping)));
            block.extend(parsed(";"));
        }
        if !self.helpers.is_empty() {
            block.extend(parsed(&format!("let mut __tune_frame = [__tune::Room::EMPTY; {frame}];")));
            block.extend(self.take_helpers());
        }
        let mut arms = Vec::from_iter(parsed("__tune::Way::AsWritten =>").chain([braced(copies.as_written, span)]));
        if let Some(hoisted) = copies.hoisted {
            let holds = self.held_constants().flat_map(|(index, constant)| constant.hold(index, "__tune_hold", ""));
            arms.extend(parsed("__tune::Way::Hoisted =>").chain([braced(holds.chain(hoisted).collect(), span)]));
        }
        arms.extend(parsed("_ =>").chain([braced(copies.in_place, span)]));
        block.extend(parsed("match *__tune_way").chain([braced(arms.into_iter().collect(), span)]));
        braced(block.into_iter().collect(), span)
    }

    /// The statements that fill a helper's frame.
    pub fn fill_frame(&self, table: &str) -> Vec<TokenTree> {
        let mut code = Vec::new();
        for (room, literal) in self.literals.iter().enumerate() {
            code.extend(literal.take(table));
            let value = value_name(literal.slot, literal.span());
            code.extend(call(&format!("__tune_frame[{room}].put"), [value]));
            code.extend(parsed(";"));
        }
        for (index, constant) in self.constants.iter().enumerate() {
            let (room, is_shaping) = (self.literals.len() + index, constant.is_shaping);
            code.extend(constant.call("__tune_put", &format!("__tune_way, {is_shaping}, &mut __tune_frame[{room}]")));
            code.extend(parsed(";"));
        }
        code.extend(self.take_helpers());
        code
    }

    /// The statements that start a helper's hoisted copy.
    pub fn read_frame(&self) -> Vec<TokenTree> {
        let mut code = Vec::new();
        for (room, literal) in self.literals.iter().enumerate().filter(|(_, literal)| !literal.is_shaping) {
            let value = call(&format!("__tune_frame[{room}].get_like{}", literal.generics()), literal.tokens.clone());
            code.extend(binding(value_name(literal.slot, literal.span()), value));
        }
        for (index, constant) in self.held_constants() {
            code.extend(constant.hold(
                index,
                "__tune_held",
                &format!("&__tune_frame[{}]", self.literals.len() + index),
            ));
        }
        code
    }
}

pub struct Copies {
    pub as_written: TokenStream,
    pub hoisted: Option<TokenStream>,
    pub in_place: TokenStream,
}
