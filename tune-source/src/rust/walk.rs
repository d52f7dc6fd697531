//! Walks items and statements, keeping track of what surrounds each expression.

use std::ops::Range;
use std::sync::Arc;

use super::clauses::List;
use super::item::{self, Item, ItemKind};
use super::outline::{Clause, Mark, Outline, Role, Scope, Wrapping};
use super::{Tokens, Wrappers, label};
use crate::identity::Hash;
use crate::{Choices, Position, Wrapper};

/// What surrounds the tokens being walked.
#[derive(Clone, Debug)]
pub(super) struct Context {
    pub scope: usize,
    pub clause: usize,
    pub wrapping: Option<usize>,
    /// `None` where a literal is not a value: in a pattern, a type or a format string.
    pub position: Option<Position>,
    /// The constant, binding, field or assignment around them.
    pub label: Option<Range<usize>>,
    /// The call or the arm around them, which names them if nothing else does.
    pub call: Option<Range<usize>>,
    /// The name of the item, which names them as a last resort.
    pub item: Option<Range<usize>>,
    pub field: Option<usize>,
    pub attributes: Range<usize>,
    pub is_unsafe: bool,
    pub conditions: Hash,
}

impl Context {
    /// Narrows the position. Inside an unknown macro or a test, nothing can be concluded.
    pub fn at(&self, position: Position) -> Self {
        let is_final = matches!(self.position, None | Some(Position::Macro | Position::Test));
        Self { position: if is_final { self.position } else { Some(position) }, ..self.clone() }
    }

    /// What names the value that starts at the token `first`.
    pub fn label_of(&self, tokens: &Tokens<'_>, roles: &[Role], first: usize) -> Option<Range<usize>> {
        let named = self.label.clone().or_else(|| self.call.clone());
        named.or_else(|| label::of_operand(tokens, roles, first)).or_else(|| self.item.clone())
    }

    pub fn without_values(&self) -> Self {
        Self { position: self.position.filter(|&position| position == Position::Test), ..self.clone() }
    }
}

pub(super) struct Walk<'a> {
    pub tokens: &'a Tokens<'a>,
    pub wrappers: Wrappers<'a>,
    pub outline: Outline,
    /// The bare names and the format strings. They join the outline's marks at the end.
    pub names: Vec<Mark>,
    /// Whether the file imports all the variants of some enum.
    pub imports_variants: bool,
}

pub(super) fn outline<'a>(tokens: &'a Tokens<'a>) -> Outline {
    let role =
        |text: &str| if matches!(text.as_bytes(), [b'(' | b')' | b',' | b';']) { Role::Separator } else { Role::Plain };
    let whole = 0..tokens.all.len();
    let file = Scope {
        hash: Hash::default(),
        own: Hash::default(),
        path: Arc::from(""),
        body: whole.clone(),
        sites: 0,
        names: 0,
    };
    let roles = tokens.all.iter().map(|token| role(token.text)).collect();
    let outline = Outline { roles, scopes: vec![file], ..Outline::default() };
    let imports_variants = tokens.imports_variants();
    let mut walk = Walk { tokens, wrappers: Wrappers::new(tokens), outline, names: Vec::new(), imports_variants };
    let context = Context {
        scope: 0,
        clause: 0,
        wrapping: None,
        position: Some(Position::Free),
        label: None,
        call: None,
        item: None,
        field: None,
        attributes: 0..0,
        is_unsafe: false,
        conditions: Hash::default(),
    };
    walk.list(whole, List::Statements, None, &context);
    walk.outline.add_names(walk.names);
    walk.outline
}

impl Walk<'_> {
    /// Walks the clauses in `range`. `open` is their bracket, unless they are an item's body.
    pub fn list(&mut self, range: Range<usize>, list: List, open: Option<usize>, outer: &Context) {
        let clauses = self.tokens.clauses(range.clone(), list);
        self.outline.lists.push((range.start, list));
        let first = self.outline.clauses.len();
        let indices = first..first + clauses.len();
        for (index, tokens) in indices.clone().zip(&clauses) {
            let is_tail = tokens.end == range.end && self.tokens.before(tokens.end) != ";";
            self.outline.clauses.push(Clause {
                tokens: tokens.clone(),
                parent: open.map(|open| (outer.clause, open)),
                neighbours: [index.wrapping_sub(1), index + 1].map(|other| indices.contains(&other).then_some(other)),
                stands_alone: list == List::Statements && !is_tail,
                record: if list == List::Fields { self.outline.clauses[outer.clause].record } else { index },
                sites: 0,
                names: 0,
            });
        }
        for (clause, tokens) in indices.zip(clauses) {
            self.clause(tokens, list, Context { clause, ..outer.clone() });
        }
    }

    fn clause(&mut self, range: Range<usize>, list: List, mut context: Context) {
        let tokens = self.tokens;
        let start = tokens.after_attributes(range.start).min(range.end);
        let attributes = self.attributes(range.start..start, &mut context);
        if self.outline.clauses[context.clause].stands_alone {
            (context.label, context.call, context.field) = (None, None, None);
        }
        if list != List::Elements && !range.is_empty() {
            context.attributes = range.start..start.min(range.end - 1);
        }
        let mut rest = start..range.end;
        match list {
            List::Statements => match item::at(tokens, start).filter(|item| item.name < range.end) {
                Some(item) => return self.item(item, range.end, &attributes, context),
                None => context.label = label::of_statement(tokens, rest.clone()).or(context.label),
            },
            List::Fields if rest.len() > 2 && tokens.text(start + 1) == ":" => {
                (context.label, context.field) = (Some(start..start + 1), Some(start));
                rest.start += 2;
            }
            List::Arms => {
                if let Some(end) = tokens.find(rest.clone(), &["=>", "if"]) {
                    self.fixed(start..end, Position::Pattern, &context);
                    context.call = Some(start..end).filter(|pattern| pattern.len() <= 5 && tokens.text(start) != "_");
                    rest.start = end;
                }
            }
            List::Fields | List::Elements => {}
        }
        self.expression(rest, &context);
    }

    fn attributes(&mut self, range: Range<usize>, context: &mut Context) -> Attributes {
        let tokens = self.tokens;
        let mut attributes = Attributes::default();
        self.ignore(range.clone());
        let mut index = range.start;
        while let Some(open) = tokens.find(index..range.end, &["["]) {
            index = tokens.after(open);
            let inside = tokens.inside(open);
            attributes.tunable = self.wrappers.applied(tokens, inside.clone()).or(attributes.tunable);
            if tokens.before(inside.end) == "test"
                || (tokens.text(inside.start) == "cfg" && tokens.needs_test(inside.start))
            {
                context.position = Some(Position::Test);
            }
            attributes.derives_choice |= inside.clone().any(|index| tokens.text(index) == "Choice");
            if tokens.text(inside.start) == "cfg" && tokens.before(open) == "#" {
                attributes.conditions = attributes.conditions.and(self.hash_header(inside));
                context.conditions = context.conditions.and(attributes.conditions);
            }
        }
        attributes
    }

    fn item(&mut self, item: Item, end: usize, attributes: &Attributes, outer: Context) {
        let tokens = self.tokens;
        if attributes.derives_choice && tokens.before(item.name) == "enum" && tokens.text(item.name + 1) == "{" {
            let variants = tokens.arguments(tokens.inside(item.name + 1)).into_iter();
            let variants = variants.map(|variant| tokens.text(tokens.after_attributes(variant.start)).to_owned());
            self.outline.enums.push(Choices { name: tokens.text(item.name).into(), variants: variants.collect() });
        }
        let Some(body) = item::body(tokens, item, end).filter(|body| body.start > item.name && body.end <= end) else {
            return;
        };
        let is_value = matches!(item.kind, ItemKind::Constant | ItemKind::Static);
        let name = Some(item.name..item.name + 1).filter(|_| item.kind != ItemKind::Impl);
        let mut context = outer.at(match item.kind {
            ItemKind::Constant if attributes.tunable.is_none() => Position::Constant,
            ItemKind::Static if tokens.before(item.name) != "mut" => Position::Constant,
            ItemKind::Static | ItemKind::ConstFunction => Position::CompileTime,
            ItemKind::Macro => Position::Macro,
            _ => Position::Free,
        });
        context.scope = self.open_scope(item, body.clone(), attributes.conditions, outer.scope);
        (context.label, context.call, context.field) = (name.clone().filter(|_| is_value), None, None);
        context.item = name;
        let header = outer.attributes.end.min(item.name)..item.name;
        context.is_unsafe = item.kind != ItemKind::Impl && tokens.find(header, &["unsafe"]).is_some();
        if let Some(options) = &attributes.tunable {
            let wrapper = if is_value { Wrapper::Constant } else { Wrapper::Function };
            self.open_wrapping(wrapper, &tokens.arguments(options.clone()), body.clone(), &mut context);
        }
        if !is_value {
            return self.list(body, List::Statements, None, &context);
        }
        // Only the initialiser identifies a constant, so that its type and visibility may change.
        context.clause = self.outline.clauses.len();
        self.outline.clauses.push(Clause {
            tokens: body.clone(),
            parent: None,
            neighbours: [None; 2],
            stands_alone: true,
            record: context.clause,
            sites: 0,
            names: 0,
        });
        let first = self.outline.marks.len();
        self.wrapped_value(body.clone(), &context);
        self.annotate(item.name + 2..body.start - 1, body, first);
    }

    fn open_scope(&mut self, item: Item, body: Range<usize>, conditions: Hash, parent: usize) -> usize {
        let tokens = self.tokens;
        let (header, name) = match item.kind {
            ItemKind::Impl => (item.name..body.start - 1, item::implemented_type(tokens, item.name..body.start - 1)),
            _ => (item.name..item.name + 1, tokens.text(item.name)),
        };
        let header = self.hash_header(header).and(conditions);
        let parent = &self.outline.scopes[parent];
        let path = match item.kind {
            ItemKind::Constant | ItemKind::Static => parent.path.clone(),
            _ if parent.path.is_empty() => Arc::from(name),
            _ => Arc::from(format!("{}::{name}", parent.path)),
        };
        let own = if item.kind == ItemKind::Module { Hash::default() } else { parent.own.and(header) };
        let scope = Scope { hash: parent.hash.and(header), own, path, body, sites: 0, names: 0 };
        self.outline.scopes.push(scope);
        self.outline.scopes.len() - 1
    }

    pub fn open_wrapping(
        &mut self,
        wrapper: Wrapper,
        options: &[Range<usize>],
        body: Range<usize>,
        context: &mut Context,
    ) {
        context.wrapping = Some(self.outline.wrappings.len());
        context.field = None;
        let options = self.tokens.options(options);
        let options =
            if options == *self.outline.no_options { self.outline.no_options.clone() } else { Arc::new(options) };
        self.outline.wrappings.push(Wrapping {
            wrapper,
            options,
            label: context.label.clone().or(context.call.clone()).or(context.item.clone()),
            call: label::leading_call(self.tokens, body),
            first: self.outline.marks.len(),
            sites: 0,
        });
    }

    pub fn ignore(&mut self, range: Range<usize>) {
        self.outline.roles[range].fill(Role::Ignored);
    }

    fn hash_header(&self, range: Range<usize>) -> Hash {
        let texts = range.map(|index| self.tokens.text(index)).filter(|&text| text != ",");
        texts.fold(Hash::default(), |hash, text| hash.and(Hash::of(text)))
    }
}

#[derive(Default)]
struct Attributes {
    /// The options of `#[tunable]`, if it is there.
    tunable: Option<Range<usize>>,
    derives_choice: bool,
    /// The `cfg` attributes, which tell apart items of one name.
    conditions: Hash,
}
