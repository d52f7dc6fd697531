//! One pass over a file's tokens that makes its outline.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tune_source::Literal;
use tune_source::rust::item::{self, ItemKind};
use tune_source::rust::{TokenKind, Tokens, Wrappers};

use super::imports::{self, plain};
use super::needs::{self, Needs};
use super::outline::{Constant, Item, Mention, Module, Outline, Scope};

/// What is known inside a pair of brackets.
#[derive(Clone, Default)]
struct Frame {
    open: Option<usize>,
    scope: usize,
    /// The type of the `impl` around it.
    owner: Option<String>,
    /// The item whose body this is.
    item: Option<ItemKind>,
    is_for_trait: bool,
    is_top_level: bool,
    macro_call: Option<String>,
    in_macro_rules: bool,
    in_type: bool,
}

struct Walk<'a> {
    tokens: &'a Tokens<'a>,
    wrappers: Wrappers<'a>,
    needs: Needs,
    outline: Outline,
    /// The token of each mention.
    mentioned: Vec<usize>,
    /// The frame for the body of the item whose header is being walked.
    body: Option<Frame>,
}

pub fn outline<'a>(tokens: &'a Tokens<'a>) -> Outline {
    let file = Scope { span: 0..tokens.source.len(), is_module: true, ..Scope::default() };
    let outline = Outline { scopes: vec![file], ..Outline::default() };
    let (wrappers, needs) = (Wrappers::new(tokens), Needs::new(tokens));
    let mut walk = Walk { tokens, wrappers, needs, outline, mentioned: Vec::new(), body: None };
    walk.group(0..tokens.all.len(), &Frame { is_top_level: true, ..Frame::default() });
    for (mention, &index) in walk.outline.mentions.iter_mut().zip(&walk.mentioned) {
        mention.need = mention.need.or(walk.needs.of(tokens, index));
    }
    for (index, token) in tokens.all.iter().enumerate().filter(|(index, _)| tokens.text(index + 1) == "!") {
        match token.text {
            "include" => walk.outline.included_code.extend(string(tokens, index + 3)),
            "include_str" | "include_bytes" => walk.outline.included_data.extend(string(tokens, index + 3)),
            _ => {}
        }
    }
    walk.outline
}

/// Whether a name is spelled as constants are.
fn is_upper_case(name: &str) -> bool {
    !name.contains(char::is_lowercase) && name.contains(char::is_uppercase)
}

fn string(tokens: &Tokens<'_>, index: usize) -> Option<String> {
    tokens.is(index, TokenKind::Text).then(|| Literal::parse(tokens.text(index)).ok())?.map(|literal| literal.value)
}

impl Walk<'_> {
    fn group(&mut self, range: Range<usize>, frame: &Frame) {
        let tokens = self.tokens;
        let (mut index, mut starts_statement) = (range.start, true);
        while index < range.end {
            if tokens.text(index) == "#" && tokens.text(index + 1) == "!" && tokens.text(index + 2) == "[" {
                index = tokens.after(index + 2);
                continue;
            }
            let start = tokens.after_attributes(index).min(range.end);
            if std::mem::take(&mut starts_statement)
                && let Some(next) = self.statement(index..start, range.end, frame)
            {
                (index, starts_statement) = (next, true);
                continue;
            }
            if start > index {
                index = start;
                continue;
            }
            self.needs.visit(tokens, index, frame.open);
            match tokens.all[index].kind {
                TokenKind::Open => self.enter(index, frame),
                TokenKind::Word => self.word(index, frame),
                TokenKind::Text if frame.macro_call.is_some() => self.captures(index, frame),
                _ => {}
            }
            starts_statement = matches!(tokens.text(index), ";" | "{");
            index = tokens.after(index);
        }
    }

    fn enter(&mut self, open: usize, outer: &Frame) {
        let tokens = self.tokens;
        let inherited = || Frame { open: Some(open), item: None, is_top_level: false, ..outer.clone() };
        let mut frame = self.body.take_if(|body| body.open == Some(open)).unwrap_or_else(inherited);
        if tokens.before(open) == "!" && !tokens.starts_operand(open - 1) {
            frame.macro_call = Some(tokens.before(open - 1).to_owned());
            let span = self.span(open..tokens.after(open));
            if needs::echoes(tokens, open, frame.in_macro_rules) && !self.outline.is_echoed(span.start) {
                self.outline.echoed.push(span);
            }
        }
        if tokens.text(open) == "{" {
            frame.scope = self.outline.scopes.len();
            self.outline.scopes.push(Scope {
                span: self.span(open..tokens.after(open)),
                parent: Some(outer.scope),
                is_module: frame.item == Some(ItemKind::Module),
                ..Scope::default()
            });
        }
        let waiting = self.body.take();
        self.group(tokens.inside(open), &frame);
        self.body = waiting;
    }

    /// Takes in the item after `attributes`, if there is one. Gives its end if it needs no walk.
    fn statement(&mut self, attributes: Range<usize>, limit: usize, frame: &Frame) -> Option<usize> {
        let (tokens, start) = (self.tokens, attributes.end);
        let item = item::at(tokens, start).filter(|item| item.name < limit);
        let kind = item.map(|item| item.kind);
        if start == limit || (item.is_none() && !frame.is_top_level) {
            return None;
        }
        let is_value = matches!(kind, Some(ItemKind::Constant | ItemKind::Static | ItemKind::Alias));
        let last = tokens.find(start..limit, if is_value { &[";"] } else { &[";", "{"] })?;
        let end = tokens.after(last);
        let is_new = self.outline.item_at(tokens.all[start].start).is_none();
        if frame.is_top_level && is_new && kind != Some(ItemKind::Module) && last > start {
            let after = attributes.start.checked_sub(1).map_or(0, |before| tokens.all[before].end());
            let header = match item.filter(|_| is_value) {
                Some(item) => Some(item.name),
                None => Some(last).filter(|&last| tokens.text(last) == "{"),
            };
            let header_end = header.map(|last| tokens.all[last].end());
            let (span, is_macro_rules) = (self.span(attributes.start..end), kind == Some(ItemKind::Macro));
            self.outline.items.push(Item { span, after, header_end, is_macro_rules });
        }
        let item = item?;
        let is_public = tokens.text(start) == "pub" && tokens.text(start + 1) != "(";
        let mut body = Frame { open: Some(last), item: kind, is_top_level: false, in_type: false, ..frame.clone() };
        match item.kind {
            ItemKind::Alias if matches!(tokens.before(item.name), "use" | "extern") => {
                let tree = item.name + usize::from(tokens.before(item.name) == "extern")..last;
                self.outline.scopes[frame.scope].imports.extend(imports::of_tree(tokens, tree, is_public));
                return Some(end);
            }
            ItemKind::Constant | ItemKind::Static => self.constant(item, attributes, end, is_public, frame),
            ItemKind::Alias | ItemKind::Type => {
                self.needs.set(start..end, Some(needs::IN_TYPE));
                body.in_type = true;
            }
            ItemKind::Module => {
                let paths = attributes.clone().filter(|&index| tokens.text(index) == "path");
                let module = Module {
                    name: plain(tokens.text(item.name)).to_owned(),
                    is_public,
                    is_test: tokens.source_of(attributes).contains("cfg(test)"),
                    scope: (tokens.text(last) == "{").then_some(self.outline.scopes.len()),
                    paths: paths.filter_map(|index| string(tokens, index + 2)).collect(),
                };
                self.outline.scopes[frame.scope].modules.push(module);
                body.is_top_level = frame.is_top_level;
            }
            ItemKind::Macro => {
                (body.open, body.in_macro_rules) = (Some(item.name + 1), true);
                let need = needs::of_macro_arguments(tokens, item.name + 1);
                self.outline.observant_macros.extend(need.map(|need| (tokens.text(item.name).to_owned(), need)));
            }
            ItemKind::Impl | ItemKind::Trait => {
                self.needs.set(start..last, Some(needs::IN_TYPE));
                let header = item.name..tokens.find(item.name..last, &["where"]).unwrap_or(last);
                body.is_for_trait = item.kind == ItemKind::Trait || tokens.find(header.clone(), &["for"]).is_some();
                body.owner = Some(match item.kind {
                    ItemKind::Trait => tokens.text(item.name).to_owned(),
                    _ => item::implemented_type(tokens, header).to_owned(),
                });
            }
            ItemKind::Function | ItemKind::ConstFunction => {
                let is_unsafe = tokens.find(start..item.name, &["unsafe"]).map(|_| needs::IN_UNSAFE);
                self.needs.set(start..last, Some(needs::IN_TYPE));
                self.needs
                    .set(last..end, (item.kind == ItemKind::ConstFunction).then_some("in a `const fn`").or(is_unsafe));
            }
        }
        self.body = Some(body);
        None
    }

    fn constant(&mut self, item: item::Item, attributes: Range<usize>, end: usize, is_public: bool, frame: &Frame) {
        let (tokens, start) = (self.tokens, attributes.end);
        let name = tokens.text(item.name);
        let value = item::body(tokens, item, end).unwrap_or(end - 1..end - 1);
        let (need, obstacle) = match item.kind {
            // `lazy_static!` and `thread_local!` run their initialisers at run time.
            ItemKind::Static => (frame.macro_call.is_none().then_some(needs::IN_STATIC), Some("it is a `static`")),
            _ if name == "_" => (Some("in a compile-time check"), Some("it has no name")),
            _ if frame.macro_call.is_some() || frame.in_macro_rules => (None, Some("it is declared inside a macro")),
            _ if frame.is_for_trait && is_associated(frame) => (None, Some("its type is fixed by a trait")),
            _ if !is_upper_case(name) => (None, Some("its name is not in upper case")),
            _ => (None, (value.is_empty() || value.start < item.name + 4).then_some("it is not complete")),
        };
        self.needs.set(start..value.start, Some(needs::IN_TYPE));
        self.needs.set(value.clone(), need);
        let is_attribute = |&index: &usize| tokens.before(index) == "#" && tokens.text(index) == "[";
        self.outline.constants.push(Constant {
            name: name.to_owned(),
            owner: frame.owner.clone().filter(|_| is_associated(frame)),
            span: self.span(start..end),
            ty: self.span(item.name + 2..value.start - 1),
            value: self.span(value.clone()),
            scope: frame.scope,
            is_public,
            is_tunable: attributes.filter(is_attribute).any(|open| self.wrappers.attribute(tokens, open).is_some()),
            borrows: value.into_iter().any(|index| tokens.text(index) == "&" && tokens.starts_operand(index)),
            is_static: item.kind == ItemKind::Static,
            obstacle,
        });
    }

    fn word(&mut self, index: usize, frame: &Frame) {
        let tokens = self.tokens;
        let (before, after) = (tokens.before(index), tokens.text(index + 1));
        if !is_upper_case(tokens.text(index))
            || matches!(before, "." | "$" | "const" | "static" | "ref" | "struct" | "enum" | "type" | "fn")
            || matches!(after, "::" | ":" | "!")
            || (frame.in_type && matches!(before, "{" | "," | "]"))
        {
            return;
        }
        let first = tokens.path_start(index);
        let is_generic = tokens.text(first) == "::" && tokens.before(first) == ">";
        let words = (first..=index).filter(|&index| tokens.is(index, TokenKind::Word)).map(|index| {
            frame.owner.as_deref().filter(|_| tokens.text(index) == "Self").unwrap_or(plain(tokens.text(index)))
        });
        let path = is_generic.then_some("<").into_iter().chain(words).map(str::to_owned).collect();
        let has_getter = (1..).zip([".", "get", "(", ")"]).all(|(ahead, text)| tokens.text(index + ahead) == text);
        let getter = has_getter.then(|| tokens.all[index].end()..tokens.all[index + 4].end());
        self.mention(index, Mention { getter, ..mention(path, self.span(index..index + 1), frame) });
    }

    fn captures(&mut self, index: usize, frame: &Frame) {
        static CAPTURE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\{\{|\{([A-Z_][A-Z0-9_]*) *[:}]|([A-Z_][A-Z0-9_]*)\$").expect("the pattern is valid")
        });
        let token = self.tokens.all[index];
        if !token.text.contains('{') {
            return;
        }
        for found in CAPTURE.captures_iter(token.text) {
            let Some(name) = found.get(1).or(found.get(2)) else { continue };
            let span = token.start + name.start()..token.start + name.end();
            let need = found.get(2).map(|_| "as the width or precision in a format string");
            self.mention(index, Mention { is_capture: true, need, ..mention(vec![name.as_str().into()], span, frame) });
        }
    }

    fn mention(&mut self, index: usize, mention: Mention) {
        self.mentioned.push(index);
        self.outline.mentions.push(mention);
    }

    fn span(&self, range: Range<usize>) -> Range<usize> {
        let start = self.tokens.all.get(range.start).map_or(self.tokens.source.len(), |token| token.start);
        start..start + self.tokens.source_of(range).len()
    }
}

fn is_associated(frame: &Frame) -> bool {
    matches!(frame.item, Some(ItemKind::Impl | ItemKind::Trait))
}

fn mention(path: Vec<String>, span: Range<usize>, frame: &Frame) -> Mention {
    let (scope, is_in_macro) = (frame.scope, frame.in_macro_rules);
    Mention {
        path,
        span,
        scope,
        is_capture: false,
        is_in_macro,
        macro_call: frame.macro_call.clone(),
        need: None,
        getter: None,
    }
}
