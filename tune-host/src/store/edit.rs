//! A pending edit, and all that is remembered about its site.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tune_source::data::catalog;
use tune_source::{Anchor, Format, Id, Kind, Options, Rules, Syntax, Type};

use super::Spot;

/// A site as it was when it was last seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Its file, relative to the workspace.
    pub file: Arc<str>,
    /// What sort of file that is.
    pub format: Format,
    /// What it is recognised by where the text of its spot is not to be had.
    pub anchor: Anchor,
    /// The text that it stood in. A data file's value with a path of its own needs none.
    pub spot: Option<Spot>,
    /// Its name.
    pub name: Arc<str>,
    /// The items around it.
    pub scope: Arc<str>,
    /// Its line, to show if the site is lost. Positions are never matched on.
    pub line: u32,
    /// Its column.
    pub column: u32,
    /// What sort of literal it is.
    pub kind: Kind,
    /// The types that it is known to have.
    pub types: Vec<Type>,
    /// Its options. Only the range is stored.
    pub options: Arc<Options>,
    /// How it was spelled.
    pub literal: String,
    /// Its value in plain form.
    pub source: String,
    /// Whether it had a wrapper.
    pub wrapped: bool,
    /// Whether no other file had the same item, so that one that appears elsewhere was moved.
    pub movable: bool,
    /// Set where its item was not the only one but its file's text was, so that the file can be followed as a whole.
    pub renamable: bool,
}

impl Target {
    /// The id that the site had.
    pub fn id(&self) -> Id {
        self.anchor.id(&self.file)
    }

    /// What the site accepts.
    pub fn rules(&self) -> Rules<'_> {
        Rules::new(self.kind, &self.types, &self.options)
    }

    /// Whether it can take the values of another version of its site.
    pub(crate) fn admits(&self, other: &Self) -> bool {
        let takes_both = [self, other].iter().any(|target| target.types == [Type::Number]);
        self.format.allows(self.kind, other.kind) || (takes_both && self.kind.is_number() && other.kind.is_number())
    }

    /// Gives the plain form of a value that is to be set, or says why it does not fit.
    pub fn check(&self, text: &str) -> Result<String, String> {
        let value = self.rules().check(text)?;
        if self.format == Format::Catalog {
            Syntax::of(&self.file).check_text(&value)?;
        }
        Ok(value)
    }

    /// Spells a value the way `like` is spelled.
    pub fn spell(&self, like: &str, value: &str) -> String {
        self.format.spell(Syntax::of(&self.file), self.kind, like, value)
    }

    /// As [`spell`](Self::spell), for a message. A file that was edited by hand can hold anything in place of a number.
    pub fn show(&self, like: &str, value: &str) -> String {
        if self.kind.is_number() && value.parse::<f64>().is_err() { value.to_owned() } else { self.spell(like, value) }
    }

    /// What to set so that the site is again as it was with `value` at the time of `then`. A key that had
    /// no text must lose its text, which a blank would not do.
    pub(crate) fn value_for(&self, then: &Self, value: &str) -> String {
        let had_no_text = value == catalog::NO_TEXT || (value.is_empty() && catalog::lacks_text(&then.literal));
        if self.format != Format::Catalog || !had_no_text {
            value.to_owned()
        } else if catalog::lacks_text(&self.literal) {
            String::new()
        } else {
            catalog::NO_TEXT.to_owned()
        }
    }

    /// Its name and place, for the start of a message.
    pub fn describe(&self) -> String {
        format!("`{}` at {}:{}:{}", self.name, self.file, self.line, self.column)
    }
}

/// A value that was tuned and is not in the source yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// Where it belongs.
    pub target: Target,
    /// The value, in plain form.
    pub value: String,
    /// Why only `--force` may write it, however well its site matches.
    pub doubt: Option<String>,
    /// Set when a running program saw its literal change.
    pub aside: Option<Aside>,
    /// Where it was in earlier versions of its file, which a switch of branches may bring back.
    /// Their texts are not kept.
    pub trail: Vec<Spot>,
    /// Whether the user holds it back from `apply`.
    pub is_unticked: bool,
}

/// How long an edit is set aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aside {
    /// Until the user brings it back, since the new literal was typed.
    #[serde(rename = "typed")]
    Typed,
    /// Until the old literal is back, since the new one may be another branch's.
    #[serde(rename = "until back")]
    UntilBack,
}

impl Edit {
    pub(crate) fn new(target: Target, value: String) -> Self {
        Self { target, value, doubt: None, aside: None, trail: Vec::new(), is_unticked: false }
    }
}
