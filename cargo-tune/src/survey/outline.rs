//! What one file declares and mentions. Spans are bytes.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The compiler takes quadratic time to infer the types of the reads in one array.
pub const MAX_ELEMENTS: usize = 256;

/// Bevy's macros for scenes. Their grammar is Rust's only in some places.
pub const SCENE_MACROS: [&str; 2] = ["bsn", "bsn_list"];

pub const IN_STATIC: &str = "in a `static`";
pub const BEHIND_REFERENCE: &str = "behind a reference that may be `'static`";
pub const IN_QUOTING_MACRO: &str = "in a macro that turns it into text";

#[derive(Debug, Default)]
pub struct Outline {
    /// Whether it has an item that syn cannot parse. That may still compile, as in the 2015 edition.
    pub is_faulty: bool,
    /// The line of a bracket or quote that is not closed. Nothing else is known of such a file.
    pub unclosed_line: Option<usize>,
    /// The file, and then every block and module in it.
    pub scopes: Vec<Scope>,
    pub constants: Vec<Constant>,
    pub mentions: Vec<Mention>,
    /// The items and macro calls that stand directly in a module.
    pub items: Vec<Item>,
    /// The `macro_rules!` that can tell `NAME` from `NAME.get()`, each with the [`Mention::need`] of its arguments.
    pub observant_macros: Vec<(String, &'static str)>,
    /// The arguments of the macro calls that show them as they are written, such as `dbg!`. None holds another.
    pub echoed: Vec<Range<usize>>,
    /// The ends of the names and literals in borrowed expressions that the compiler may make constants of.
    pub promoted: HashSet<usize>,
    /// By its end, each literal that is an ordinary value among a macro's arguments, with all the macros around it.
    pub macro_values: HashMap<usize, Vec<String>>,
    /// By the end of the name that it is called on, each method that is trusted to give out no reference.
    pub trusted_calls: HashMap<usize, String>,
    /// The methods that it declares under such a name, and that may give out one all the same.
    pub lending_methods: Vec<String>,
    /// The methods that it declares under a name in [`Needs::methods`].
    pub number_methods: Vec<&'static str>,
    /// The numbers in its attributes.
    pub attribute_numbers: Vec<Range<usize>>,
    /// The name of each `type` item, and of the type that it stands for.
    pub type_aliases: Vec<(String, String)>,
    /// The types that it implements `Drop` for.
    pub dropped_types: Vec<String>,
    /// The arrays that are too long to be live.
    pub long_arrays: Vec<Range<usize>>,
    /// The arguments of the calls that report something, such as `panic!` and `expect`. None holds another.
    pub messages: Vec<Range<usize>>,
    /// By the end of each integer that is a function's only argument, the path of that function.
    pub integer_calls: HashMap<usize, Range<usize>>,
    /// The variables that never change, in the blocks that have a loop.
    pub variables: Vec<Variable>,
    /// The loops that use some of those.
    pub loops: Vec<Loop>,
    /// The expressions that Bevy's plugin may be told of, and the types that stand directly in a module.
    pub bevy_code: Vec<BevyCode>,
    pub types: Vec<TypeItem>,
    /// The files that `include!` names.
    pub included_code: Vec<String>,
    /// The files that `include_str!` and `include_bytes!` name.
    pub included_data: Vec<String>,
    pub included_shaders: Vec<Inclusion>,
}

/// A call of `include_str!` or of wgpu's `include_wgsl!` that names a shader's file.
#[derive(Debug)]
pub struct Inclusion {
    /// From the macro's own name on.
    pub span: Range<usize>,
    pub is_wgpus: bool,
    pub path: String,
    /// Whether that path starts at the package's folder, and not at this file's.
    pub is_from_package: bool,
    /// The macros whose arguments hold it.
    pub macro_calls: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Scope {
    pub span: Range<usize>,
    pub parent: Option<usize>,
    /// Names are not looked up past a module.
    pub is_module: bool,
    pub modules: Vec<Module>,
    pub imports: Vec<Import>,
}

/// A variable that is computed only from literals, constants, other such variables and calls.
#[derive(Debug)]
pub struct Variable {
    /// Where its `let` is.
    pub start: usize,
    pub name: Range<usize>,
    pub value: Range<usize>,
    /// Those other variables, which come before it.
    pub inputs: Vec<usize>,
    pub needs: Needs,
}

/// What must have no effects, for an expression to have none.
#[derive(Debug, Default)]
pub struct Needs {
    /// The paths of the functions that it calls.
    pub calls: Vec<Range<usize>>,
    /// The names of its methods, all of which numbers have.
    pub methods: Vec<&'static str>,
}

#[derive(Debug)]
pub struct BevyCode {
    pub span: Range<usize>,
    /// The macros whose arguments hold it.
    pub macro_calls: Vec<String>,
    pub kind: BevyKind,
}

#[derive(Debug)]
pub enum BevyKind {
    /// `App::new()`
    App,
    /// The argument of an `insert_resource`, which names no variable.
    Resource,
    /// The body of a function that takes a `Local`.
    Local,
    /// `Path { name: value, ..base }` or `Path(value)`
    Record { path: Range<usize>, fields: Vec<RecordField>, base: Option<Range<usize>> },
}

#[derive(Debug)]
pub struct RecordField {
    pub name: String,
    pub value: Range<usize>,
    /// `None` unless it is made only of literals, constants and calls.
    pub needs: Option<Needs>,
}

/// A `struct`, an `enum` or a `type`.
#[derive(Debug)]
pub struct TypeItem {
    pub name: String,
    pub span: Range<usize>,
    /// Whether it derives `Component` or `Resource`, or is a state, which Bevy keeps in a resource.
    pub is_component: bool,
    /// Whether it is one type, and no other name for one.
    pub can_be_declared: bool,
    /// Those of a struct that every build has.
    pub fields: Vec<String>,
    /// The names of the types in it.
    pub made_of: Vec<String>,
}

#[derive(Debug)]
pub struct Loop {
    /// Where its label or its keyword is, and where its brace.
    pub start: usize,
    pub body: usize,
    /// The variables above it that it uses, and those that they are computed from, in order.
    pub variables: Vec<usize>,
}

/// A `mod` item.
#[derive(Debug)]
pub struct Module {
    pub name: String,
    pub is_public: bool,
    pub is_test: bool,
    /// Its scope, if it is written inline.
    pub scope: Option<usize>,
    /// What its `path` attributes say.
    pub paths: Vec<String>,
}

/// One name, or one glob, that a `use` item brings in.
#[derive(Debug)]
pub struct Import {
    pub path: Vec<String>,
    /// `*` for a glob.
    pub name: String,
    pub is_public: bool,
    /// Its own text, up to the braces or the `use` around it.
    pub span: Range<usize>,
}

/// A `const` item, or a `static`, which can hide one.
#[derive(Debug)]
pub struct Constant {
    pub name: String,
    /// The type that it is associated with.
    pub owner: Option<String>,
    /// The item, without its attributes.
    pub span: Range<usize>,
    pub ty: Range<usize>,
    pub value: Range<usize>,
    pub scope: usize,
    pub is_public: bool,
    pub is_tunable: bool,
    pub is_static: bool,
    /// Whether its type is a reference.
    pub is_reference: bool,
    /// Whether its value calls a function or has a loop or a long array, and so may take any time.
    pub is_computed: bool,
    /// The closures and functions in its value. Their code runs later, and is no part of the value.
    pub functions: Vec<Range<usize>>,
    /// Where its value has a `&` before an array.
    pub borrowed_arrays: Vec<usize>,
    /// Whether it has any other `&`.
    pub borrows: bool,
    /// Why it can never be converted.
    pub obstacle: Option<&'static str>,
}

/// An upper-case name, which may be a use of a constant.
#[derive(Debug, Default)]
pub struct Mention {
    /// The name and what qualifies it. `Self` is spelled out, and `<T>` is `<`.
    pub path: Vec<String>,
    pub span: Range<usize>,
    pub scope: usize,
    /// Whether it is a `{NAME}` in a format string.
    pub is_capture: bool,
    /// Whether it is in a `macro_rules!`, and so is looked up somewhere else.
    pub is_in_macro: bool,
    /// The innermost macro whose arguments hold it.
    pub macro_call: Option<String>,
    /// Where it stands, if only a true constant can.
    pub need: Option<&'static str>,
    pub access: Access,
    /// The `.get()` or `.kept().value` that follows it.
    pub getter: Option<Range<usize>>,
}

/// What the code around a name does with it.
#[derive(Clone, Copy, Debug, Default)]
pub enum Access {
    #[default]
    Value,
    /// It reads a field or an element.
    Part,
    /// It calls a method that borrows nothing if this is a number.
    AsNumber,
    /// It borrows a field or an element, or calls a method that may borrow.
    Within,
    /// It borrows the whole, or may.
    Borrow,
}

#[derive(Debug)]
pub struct Item {
    /// With its attributes.
    pub span: Range<usize>,
    /// The end of the token before it.
    pub after: usize,
    /// The end of its header: of the brace before its body, or of a constant's or a static's name.
    pub header_end: Option<usize>,
    pub is_macro_rules: bool,
}

impl Outline {
    /// The constant whose value holds this byte.
    pub fn constant_at(&self, offset: usize) -> Option<usize> {
        let last = self.constants.partition_point(|constant| constant.value.start <= offset).checked_sub(1)?;
        self.constants[last].value.contains(&offset).then_some(last)
    }

    /// The bytes at which Bevy's plugin may be called.
    pub fn hook_starts(&self) -> impl Iterator<Item = usize> {
        let in_code = self.bevy_code.iter().flat_map(|code| match &code.kind {
            BevyKind::Record { fields, base, .. } => fields.iter().map(|field| &field.value).chain(base).collect(),
            _ => vec![&code.span],
        });
        in_code.chain(self.types.iter().map(|ty| &ty.span)).map(|span| span.start)
    }

    pub fn is_echoed(&self, offset: usize) -> bool {
        any_holds(&self.echoed, offset)
    }

    pub fn is_message(&self, offset: usize) -> bool {
        any_holds(&self.messages, offset)
    }

    /// The item that holds this byte.
    pub fn item_at(&self, offset: usize) -> Option<usize> {
        let last = self.items.partition_point(|item| item.span.start <= offset).checked_sub(1)?;
        self.items[last].span.contains(&offset).then_some(last)
    }
}

/// `spans` are in order, and none holds another.
fn any_holds(spans: &[Range<usize>], offset: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.start <= offset)
}

impl Constant {
    pub fn is_in_function(&self, offset: usize) -> bool {
        self.functions.iter().any(|function| function.contains(&offset))
    }

    /// `NAME`, or `Type::NAME`.
    pub fn full_name(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.name.clone(), |owner| format!("{owner}::{}", self.name))
    }
}

impl Mention {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }
}
