//! What `cargo-tune` has written in comments at the end of a file.
//!
//! Each item has one line, split by tabs: a label, the name of its tables, the statics that those are, the
//! text that was taken from its start, and the actions. Its menus stand among those, each after a `=`, and so do
//! its hooks, each after a `+`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;

use proc_macro::Span;

/// What to do at a token.
pub enum Action {
    /// Read the literal that starts here from a slot, as a type if one is named.
    Literal { role: Role, slot: usize, ty: String },
    /// Read the name that ends here from a slot.
    Name { role: Role, slot: usize, menu: usize },
    /// This names a function whose one argument, an integer, may take a fraction.
    Fraction { role: Role, slot: usize },
    /// This names the macro that includes a shader. wgpu's gives a descriptor, and the other a string.
    Included { role: Role, slot: usize, is_descriptor: bool },
    /// This `&` borrows an array in a constant.
    Keep,
    /// The `let` of a variable that a loop computes again.
    Variable { number: usize },
    /// The body of that loop.
    Again { variables: Vec<usize> },
    /// The type of a constant or a static starts here.
    Constant,
    /// This names a live constant.
    Use { role: Role, number: usize, need: Need },
    /// A loop whose body only does arithmetic starts here.
    Loop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// In a function.
    Free,
    /// The same, but an optimised build leaves it as it is.
    Structural,
    /// In the value of a constant.
    Part,
}

/// What a use needs of its constant.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// The value in its place.
    Place,
    Copy,
    /// A copy of a primitive, which a loop can hold in a register.
    Primitive,
}

/// What a read needs around it to be the value of a field in Bevy's `bsn!`.
#[derive(Clone, Copy, PartialEq)]
pub enum Wrapping {
    None,
    Braces,
    /// Those, and what keeps it from being converted.
    Exact,
}

/// What a name can be changed to.
pub struct Menu {
    /// What goes before each name, such as `css::`.
    pub prefix: String,
    /// For a colour, the last arguments of `choose!`, with spaces between their tokens.
    pub colour: String,
    /// The names, and then what only the host reads.
    pub words: String,
}

/// A call of one of the macros of Bevy's plugin, around an expression or after the item.
pub struct Hook {
    /// The line and column at which the expression ends.
    pub end: (usize, usize),
    pub name: String,
    /// Those before the expression.
    pub arguments: String,
}

/// Where a hook starts that follows the item.
pub const AFTER_ITEM: (usize, usize) = (0, 0);

pub struct Instructions {
    /// The static that holds the item's slots. That of its uses has `_USES` after this name.
    pub table: String,
    pub statics: String,
    /// A header with its brace, or the start of an item that ends with `;`.
    pub taken: String,
    pub menus: Vec<Menu>,
    /// These two by line and column. A crate that is compiled without the plugin has no hooks.
    pub hooks: HashMap<(usize, usize), Hook>,
    actions: HashMap<(usize, usize), (Action, Wrapping)>,
    /// The lines that have actions, in order.
    lines: Vec<usize>,
}

impl Instructions {
    /// Those with this `label`, in the file that the macro is called from.
    pub fn find(label: &str) -> Self {
        static FILES: Mutex<BTreeMap<PathBuf, HashMap<String, String>>> = Mutex::new(BTreeMap::new());
        let mut files = FILES.lock().expect("nothing panics with this lock");
        let lines = files.entry(Span::call_site().local_file().unwrap_or_default()).or_insert_with_key(|path| {
            let text = std::fs::read_to_string(path).unwrap_or_default();
            // The digest of the real file follows them.
            let lines = text.lines().rev().skip_while(|line| !line.starts_with("//@"));
            let lines = lines.map_while(|line| line.strip_prefix("//@")?.split_once('\t'));
            lines.map(|(label, rest)| (label.to_owned(), rest.to_owned())).collect()
        });
        let mut fields = lines.get(label).expect("cargo-tune wrote instructions for this item").split('\t');
        let [table, statics, taken] = [(); 3].map(|()| fields.next().unwrap_or_default().to_owned());
        let (menus, actions): (Vec<&str>, Vec<&str>) = fields.partition(|field| field.starts_with('='));
        let (hooks, actions): (Vec<&str>, Vec<&str>) = actions.iter().partition(|field| field.starts_with('+'));
        let has_plugin = std::env::var_os("TUNE_HAS_PLUGIN").is_some();
        let hooks: HashMap<_, _> = hooks.into_iter().filter(|_| has_plugin).filter_map(hook).collect();
        let menus = menus.into_iter().map(menu).collect();
        let actions: HashMap<_, _> = actions.iter().map(|it| action(it).expect("cargo-tune wrote an action")).collect();
        let mut lines: Vec<usize> = actions.keys().chain(hooks.keys()).map(|&(line, _)| line).collect();
        lines.sort_unstable();
        Self { table, statics, taken, menus, hooks, actions, lines }
    }

    pub fn action_at(&self, span: Span) -> Option<&(Action, Wrapping)> {
        let line = span.line();
        self.lines.binary_search(&line).ok().and_then(|_| self.actions.get(&(line, span.column())))
    }

    /// Whether any action is on one of its lines.
    pub fn touch(&self, span: Span) -> bool {
        let first = span.line();
        self.lines.get(self.lines.partition_point(|&line| line < first)).is_some_and(|&line| line <= span.end().line())
    }
}

/// `=PREFIX=COLOUR=WORDS`
fn menu(text: &str) -> Menu {
    let mut parts = text.split('=').skip(1);
    let [prefix, colour, words] = [(); 3].map(|()| parts.next().unwrap_or_default().to_owned());
    Menu { prefix, colour, words }
}

/// `+LINE COLUMN END_LINE END_COLUMN NAME ARGUMENTS`
fn hook(text: &str) -> Option<((usize, usize), Hook)> {
    let mut words = text[1..].splitn(6, ' ');
    let mut position = || Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?));
    let (start, end) = (position()?, position()?);
    Some((start, Hook { end, name: words.next()?.to_owned(), arguments: words.next()?.to_owned() }))
}

/// `LINE COLUMN WRAPPING`, the action's name, and its fields.
fn action(text: &str) -> Option<((usize, usize), (Action, Wrapping))> {
    let words: Vec<&str> = text.split(' ').collect();
    let wrapping = match *words.get(2)? {
        "Braces" => Wrapping::Braces,
        "Exact" => Wrapping::Exact,
        _ => Wrapping::None,
    };
    let role = |word: &str| match word {
        "Structural" => Role::Structural,
        "Part" => Role::Part,
        _ => Role::Free,
    };
    let action = match words[3..] {
        ["Keep"] => Action::Keep,
        ["Variable", number] => Action::Variable { number: number.parse().ok()? },
        ["Again", ref numbers @ ..] => Action::Again { variables: numbers.iter().flat_map(|it| it.parse()).collect() },
        ["Name", word, slot, menu] => {
            Action::Name { role: role(word), slot: slot.parse().ok()?, menu: menu.parse().ok()? }
        }
        ["Fraction", word, slot] => Action::Fraction { role: role(word), slot: slot.parse().ok()? },
        ["Shader", word, slot, "String"] => {
            Action::Literal { role: role(word), slot: slot.parse().ok()?, ty: String::new() }
        }
        ["Shader", word, slot, form] => {
            Action::Included { role: role(word), slot: slot.parse().ok()?, is_descriptor: form == "Descriptor" }
        }
        ["Constant"] => Action::Constant,
        ["Loop"] => Action::Loop,
        ["Literal", word, slot, ty] => {
            Action::Literal { role: role(word), slot: slot.parse().ok()?, ty: ty.to_owned() }
        }
        ["Use", word, number, need] => {
            let need = match need {
                "Place" => Need::Place,
                "Primitive" => Need::Primitive,
                _ => Need::Copy,
            };
            Action::Use { role: role(word), number: number.parse().ok()?, need }
        }
        _ => return None,
    };
    Some(((words[0].parse().ok()?, words[1].parse().ok()?), (action, wrapping)))
}
