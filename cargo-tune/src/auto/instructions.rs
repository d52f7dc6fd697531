//! Writes the line that tells `kit/patch` what to do in one item. Its `instructions.rs` reads it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use tune_source::names::Offer;
use tune_source::patch::Patch;
use tune_source::{Document, Kind};

use super::bevy::Hook;
use super::scenes::{Part, Scenes};
use crate::survey::{File, Item};

/// What to do at a token.
pub enum Action {
    Literal { role: Role, site: usize },
    Name { role: Role, site: usize, offer: Offer },
    Fraction { role: Role, site: usize },
    Shader { role: Role, key: u64, form: &'static str },
    Keep,
    Variable { number: usize },
    Again { variables: Vec<usize> },
    Constant,
    Use { role: Role, length: usize, need: Need },
    Loop,
}

#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// In a function.
    Free,
    /// The same, but an optimised build leaves it as it is.
    Structural,
    /// In the value of a live constant.
    Part,
}

/// What a use needs of its constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// The value in its place.
    Place,
    Copy,
    /// A copy of a primitive, which a loop can hold in a register.
    Primitive,
}

type Positions<'a> = Box<dyn FnMut(usize) -> (u32, i64) + 'a>;

/// Takes the items of one file in their order.
pub struct Writer<'a> {
    pub file: &'a File,
    pub actions: &'a BTreeMap<usize, Action>,
    pub edits: &'a [Patch],
    hooks: &'a [Hook],
    /// The line and column at which each of those starts and ends.
    hook_positions: HashMap<usize, (u32, i64)>,
    location: String,
    /// How many items have had each header.
    namesakes: HashMap<&'a str, usize>,
    positions: Positions<'a>,
    scenes: Scenes,
}

impl<'a> Writer<'a> {
    pub fn new(
        file: &'a File,
        root: &str,
        actions: &'a BTreeMap<usize, Action>,
        hooks: &'a [Hook],
        edits: &'a [Patch],
    ) -> Self {
        let ends: BTreeSet<usize> = hooks.iter().flat_map(|hook| [hook.span.start, hook.span.end]).collect();
        let hook_positions =
            ends.iter().copied().zip(ends.iter().copied().map(positions(&file.document, edits))).collect();
        let location = format!("{root}\0{}", file.path.canonicalize().as_ref().unwrap_or(&file.path).display());
        let (positions, scenes) = (positions(&file.document, edits), Scenes::of(&file.document.text));
        Self { file, actions, edits, hooks, hook_positions, location, namesakes: HashMap::new(), positions, scenes }
    }

    pub fn changes(&self, item: &Item) -> bool {
        let mut actions = self.actions.range(item.span.clone());
        actions.any(|(_, action)| !matches!(action, Action::Loop)) || !self.hooks_in(item).is_empty()
    }

    fn hooks_in(&self, item: &Item) -> &'a [Hook] {
        let first_from = |offset: usize| self.hooks.partition_point(|hook| hook.span.start < offset);
        &self.hooks[first_from(item.span.start)..first_from(item.span.end)]
    }

    /// The line and column in the mirror of a byte that is not before the last action written.
    pub fn position(&mut self, offset: usize) -> (u32, i64) {
        (self.positions)(offset)
    }

    /// `taken` is the text that the item's entrance has replaced.
    pub fn line(&mut self, item: &Item, label: &str, taken: &str) -> String {
        let table = self.table_name(item);
        let (mut descriptions, mut uses, mut actions) = (Vec::new(), 0, String::new());
        let mut menus: Vec<String> = Vec::new();
        for (&offset, action) in self.actions.range(item.span.clone()) {
            let mut wrapping = if self.scenes.part_at(offset) == Some(Part::Value) { "Braces" } else { "None" };
            let mut slot_of = |site: usize| {
                let site = &self.file.document.sites[site];
                let value = site.literal.as_ref().map_or("", |literal| &literal.value);
                descriptions.push(tune_source::describe(&self.location, "", site, value));
                descriptions.len() - 1
            };
            let what = match *action {
                Action::Constant => "Constant".to_owned(),
                Action::Loop => "Loop".to_owned(),
                Action::Keep => "Keep".to_owned(),
                Action::Variable { number } => format!("Variable {number}"),
                Action::Again { ref variables } => {
                    variables.iter().fold("Again".to_owned(), |all, it| format!("{all} {it}"))
                }
                Action::Fraction { role, site } => format!("Fraction {role:?} {}", slot_of(site)),
                Action::Shader { role, key, form } => {
                    descriptions.push(tune_source::describe_shader(key));
                    format!("Shader {role:?} {} {form}", descriptions.len() - 1)
                }
                Action::Name { role, site, ref offer } => {
                    let menu = spell(offer);
                    let number = menus.iter().position(|known| *known == menu).unwrap_or(menus.len());
                    menus.extend((number == menus.len()).then_some(menu));
                    format!("Name {role:?} {} {number}", slot_of(site))
                }
                Action::Use { role, need, .. } => {
                    let number = uses;
                    uses += usize::from(!matches!(role, Role::Part));
                    format!("Use {role:?} {number} {need:?}")
                }
                Action::Literal { role, site: index } => {
                    let site = &self.file.document.sites[index];
                    let Ok(literal) = &site.literal else { continue };
                    let is_unsuffixed = literal.suffix.is_none() && literal.kind.is_number();
                    if wrapping == "Braces" && (is_unsuffixed || literal.kind == Kind::Bool) {
                        wrapping = "Exact";
                    }
                    // A cast gives a bare literal its type, but does not reach into a call.
                    let ty = site.declared.filter(|_| is_unsuffixed);
                    format!("Literal {role:?} {} {}", slot_of(index), ty.map_or("", |ty| ty.name()))
                }
            };
            let (line, column) = self.position(offset);
            let _ = write!(actions, "\t{line} {column} {wrapping} {what}");
        }
        actions += &menus.concat();
        for Hook { span, follows_item, name, arguments } in self.hooks_in(item) {
            let [(line, column), end] = [span.start, span.end].map(|offset| self.hook_positions[&offset]);
            let place =
                if *follows_item { "0 0 0 0".to_owned() } else { format!("{line} {column} {} {}", end.0, end.1) };
            let _ = write!(actions, "\t+{place} {name} {arguments}");
        }
        let (slots, mut statics) = (descriptions.len(), String::new());
        if slots > 0 {
            let _ = write!(statics, "static {table}: [__tune::Slot; {slots}] = __tune::slots({descriptions:?});");
        }
        if uses > 0 {
            let _ = write!(statics, "static {table}_USES: [__tune::Use; {uses}] = __tune::uses();");
        }
        format!("//@{label}\t{table}\t{statics}\t{taken}{actions}\n")
    }

    /// A name that outlasts edits elsewhere keeps the compiler's incremental work.
    fn table_name(&mut self, item: &Item) -> String {
        let header = self.file.document.text[item.span.clone()].split(['{', '=']).next().unwrap_or_default();
        let mut hasher = DefaultHasher::new();
        (header, *self.namesakes.entry(header).and_modify(|count| *count += 1).or_default()).hash(&mut hasher);
        format!("__TUNE_{:X}", hasher.finish())
    }
}

/// A menu as a field of an item's line. Its paths have spaces between their tokens.
fn spell(offer: &Offer) -> String {
    let paths = format!("{}={}", offer.prefix, offer.colour_arguments()).replace("::", " :: ");
    format!("\t={paths}={}", offer.menu.spell())
}

/// Gives the line and column in the mirror for each of some offsets, which must ascend.
fn positions<'a>(document: &'a Document, edits: &'a [Patch]) -> Positions<'a> {
    let mut cursor = document.cursor();
    Box::new(move |offset| {
        let (line, column) = cursor.advance(offset);
        (line, i64::from(column) + growth(&document.text, edits, document.line_span(line).start..offset))
    })
}

/// How many characters the `edits`, which are in order, add to a range of the text.
fn growth(text: &str, edits: &[Patch], range: Range<usize>) -> i64 {
    let first = edits.partition_point(|edit| edit.span.start < range.start);
    let inside = edits[first..].iter().take_while(|edit| edit.span.end <= range.end);
    inside.map(|edit| edit.text.chars().count() as i64 - text[edit.span.clone()].chars().count() as i64).sum()
}
