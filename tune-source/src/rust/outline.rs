//! What a walk over a file's tokens leaves behind, before any of it is hashed.

use std::ops::Range;
use std::sync::Arc;

use super::clauses::List;
use crate::identity::Hash;
use crate::{Choices, Options, Position, Type, Wrapper};

/// How a token takes part in the hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// Part of a wrapper, an attribute or a sign, or something that rustfmt may add or remove.
    Ignored,
    /// A parenthesis, a comma or a semicolon. It gives structure, and no anchor counts it.
    Separator,
    /// A value: it counts, but what it says does not.
    Masked,
    /// A bracket whose inside has clauses of its own.
    Nested,
}

impl Role {
    /// Whether anchors and labels count it.
    pub fn counts(self) -> bool {
        !matches!(self, Self::Ignored | Self::Separator)
    }
}

/// An item that can hold values. The first stands for the file.
#[derive(Debug)]
pub(super) struct Scope {
    /// Its header and those of all the items around it.
    pub hash: Hash,
    /// Its header and that of its `impl` or trait, without the modules.
    pub own: Hash,
    /// As it is shown, such as `Player::jump`.
    pub path: Arc<str>,
    pub body: Range<usize>,
    /// How many literals it has, and how many bare names and format strings.
    pub sites: usize,
    pub names: usize,
}

/// A statement, field, arm or element.
#[derive(Debug)]
pub(super) struct Clause {
    pub tokens: Range<usize>,
    /// The clause around it in the same item, and the bracket of that clause which holds this one.
    pub parent: Option<(usize, usize)>,
    /// The clauses before and after it.
    pub neighbours: [Option<usize>; 2],
    /// Whether it means something without its parent, as a statement does and a field does not.
    pub stands_alone: bool,
    /// The clause that is moved as a whole: itself, or for a field the one that holds the struct.
    pub record: usize,
    pub sites: usize,
    pub names: usize,
}

/// One use of a wrapper.
#[derive(Debug)]
pub(super) struct Wrapping {
    pub wrapper: Wrapper,
    pub options: Arc<Options>,
    /// The label around it.
    pub label: Option<Range<usize>>,
    /// The function or type that its expression starts with.
    pub call: Option<Range<usize>>,
    /// The index of its first literal, and how many it has.
    pub first: usize,
    pub sites: usize,
}

/// A literal in a position that takes a value. Labels are ranges of tokens.
#[derive(Debug)]
pub(super) struct Mark {
    /// The literal, with its sign.
    pub tokens: Range<usize>,
    pub scope: usize,
    pub clause: usize,
    pub wrapping: Option<usize>,
    /// Which of its scope's, its clause's and its wrapping's literals it is.
    pub in_scope: usize,
    pub in_clause: usize,
    pub in_wrapping: usize,
    pub position: Position,
    pub label: Option<Range<usize>>,
    /// The field that holds it, if that is inside its wrapper.
    pub field: Option<usize>,
    pub declared: Option<Type>,
    /// The attributes of the statement or constant that a comment above would be about.
    pub attributes: Range<usize>,
    pub is_unsafe: bool,
    /// The `cfg` attributes around it.
    pub conditions: Hash,
}

#[derive(Debug, Default)]
pub(super) struct Outline {
    pub roles: Vec<Role>,
    pub scopes: Vec<Scope>,
    pub clauses: Vec<Clause>,
    /// The first token of each list of clauses, and what they are.
    pub lists: Vec<(usize, List)>,
    pub wrappings: Vec<Wrapping>,
    /// Most sites have none, and share these.
    pub no_options: Arc<Options>,
    pub marks: Vec<Mark>,
    pub enums: Vec<Choices>,
}
