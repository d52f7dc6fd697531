//! A value at a place in a file.

use std::ops::Range;
use std::sync::Arc;

use crate::{Anchor, Literal, Options, Type};

/// A literal that stands for a value, wrapped or not, or the name of a variant or a constant.
///
/// Bare literals are sites too. They take part in deciding what is ambiguous, and an edit can tell
/// that its wrapper was removed.
#[derive(Clone, Debug)]
pub struct Site {
    /// Its bytes in the file, with its sign. Those of a name are the last of its path.
    pub span: Range<usize>,
    /// For a name, the byte at which its path starts.
    pub path_start: Option<usize>,
    /// The line of its [start](Site::start), from 1.
    pub line: u32,
    /// Its column in characters, from 1.
    pub column: u32,
    /// The lines of its statement's or item's attributes. The statement starts where they end.
    pub attribute_lines: Range<u32>,
    /// Its value, or what is wrong with it.
    pub literal: Result<Literal, String>,
    /// The type that its suffix, an annotation or a cast gives it.
    pub declared: Option<Type>,
    /// The `name` option, else the constant, binding, field or call around it.
    pub name: Arc<str>,
    /// The items around it, such as `Player::jump`.
    pub scope: Arc<str>,
    /// The options of its wrapper.
    pub options: Arc<Options>,
    /// What asks for it to be live.
    pub wrapper: Option<Wrapper>,
    /// Whether it can be live where it stands.
    pub position: Position,
    /// Whether it is in an `unsafe` block or function.
    pub is_unsafe: bool,
    /// For a name that is wrapped, the name before it, which may be that of a `Choice`.
    pub choice_of: Option<Arc<str>>,
    /// Set when its wrapper, or a colour or vector in a data file, holds several literals.
    pub row: Option<Box<Row>>,
    /// Whether a minus sign would need parentheses, as in `2.0f32.powi(2)`.
    pub binds_tightly: bool,
    /// Whether something is divided by it where it stands, as in `frame / 6` or `step_by(2)`.
    pub is_divisor: bool,
    /// What it is recognised by after the file has changed.
    pub anchor: Anchor,
    /// The same in two versions of a file if only live values of its item differ. See [`crate::build_key`].
    pub(crate) turn: u64,
}

impl Site {
    /// Its first byte, which for a name is that of its path.
    pub fn start(&self) -> usize {
        self.path_start.unwrap_or(self.span.start)
    }

    /// Whether it is a variant or the name of a constant.
    pub fn is_name(&self) -> bool {
        self.path_start.is_some()
    }

    /// Whether it is in a shader's file, or in a Rust string that holds a shader.
    pub fn is_in_shader(&self) -> bool {
        self.position == Position::Shader
    }

    /// Whether it is a bare name or a format string. Those take no part in how a literal is recognised.
    pub(crate) fn stands_apart(&self) -> bool {
        (self.is_name() && self.wrapper.is_none()) || self.position == Position::Template
    }

    /// Whether the source asks for this literal to be live, and it can be.
    pub fn is_wrapped(&self) -> bool {
        self.wrapper.is_some() && self.position == Position::Free
    }
}

/// An enum that derives `Choice`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choices {
    /// Its name.
    pub name: Arc<str>,
    /// Its variants.
    pub variants: Vec<String>,
}

/// What makes a literal live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    /// `tune!(…)`
    Macro,
    /// `#[tunable]` on a constant.
    Constant,
    /// `#[tunable]` on a function or an `impl`.
    Function,
    /// `text!("…", tokens)`
    Text,
    /// Nothing in the text: it is in a data file or a catalog that a program loads.
    Data,
}

/// Where a literal stands. Types hold no sites at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// In an expression that is evaluated at run time.
    Free,
    /// In the initialiser of a `const` item or an immutable `static`.
    Constant,
    /// In a `static mut`, a `const fn` or a `const` block.
    CompileTime,
    /// Behind a reference that the compiler may promote to `'static`.
    Promoted,
    /// In a macro whose grammar is unknown, or in the body of a `macro_rules!`.
    Macro,
    /// In code that is compiled only for tests.
    Test,
    /// A number in the pattern of a `match` arm or of `matches!`.
    Pattern,
    /// A number in the length of an array, as in `[0.0; 16]`.
    Length,
    /// The format string of `format!`, `println!` or `write!`.
    Template,
    /// In a shader. A program gets it as part of that whole text.
    Shader,
}

impl Position {
    /// Whether a literal here is part of the code's structure, and so no wrapper's to make live.
    pub fn is_structure(self) -> bool {
        matches!(self, Self::Pattern | Self::Length | Self::Template)
    }
}

/// A site's place among the literals of one wrapper, which the panel shows as one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The index of the row's first site in the document.
    pub first: usize,
    /// The label around the wrapper.
    pub name: Arc<str>,
    /// The field that holds this literal, or its index.
    pub part: String,
    /// The function or type that takes the literals, such as `Color::rgb`.
    pub call: Arc<str>,
}
