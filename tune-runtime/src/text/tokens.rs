//! The values that a context offers to its strings.

use std::fmt::{self, Display, Write};

/// Named values for strings to use. Build one set for a context, and render all its strings with it.
///
/// ```
/// # let title: Option<&str> = None;
/// let tokens = tune_runtime::Tokens::new().with("CAPTAIN", "Mara").with("DAYS", 3).with("TITLE", title);
/// assert_eq!(tokens.render("{TITLE}{CAPTAIN}: {DAYS}"), "Mara: 3");
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Tokens {
    /// Each name and then its value, so that a set of any size takes two allocations.
    text: String,
    /// Where each name starts, where its value starts, and where that ends.
    spans: Vec<[usize; 3]>,
}

/// What a token can hold: anything that has [`Display`], or an [`Option`] of such a thing.
///
/// `Marker` only keeps those two apart, and is always inferred.
pub trait TokenValue<Marker> {
    /// What to show, if anything.
    fn shown(&self) -> Option<impl Display>;
}

impl<T: Display> TokenValue<()> for T {
    fn shown(&self) -> Option<impl Display> {
        Some(self)
    }
}

impl<T: Display> TokenValue<Option<()>> for Option<T> {
    fn shown(&self) -> Option<impl Display> {
        self.as_ref()
    }
}

impl Tokens {
    /// A set with no tokens.
    #[must_use]
    pub const fn new() -> Self {
        Self { text: String::new(), spans: Vec::new() }
    }

    /// Adds a token, or replaces the one of that name. `None` renders as nothing.
    #[must_use]
    pub fn with<Marker>(mut self, name: &str, value: impl TokenValue<Marker>) -> Self {
        self.set(name, value);
        self
    }

    /// [`Tokens::with`], for a set that is kept.
    pub fn set<Marker>(&mut self, name: &str, value: impl TokenValue<Marker>) {
        self.remove(name);
        if self.spans.is_empty() {
            self.text.reserve(96);
        }
        let start = self.text.len();
        self.text.push_str(name);
        if let Some(value) = value.shown() {
            // A `Display` that fails leaves what it wrote.
            let _ = write!(self.text, "{value}");
        }
        self.spans.push([start, start + name.len(), self.text.len()]);
    }

    /// The value of a token.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.position(name).map(|index| &self.text[self.spans[index][1]..self.spans[index][2]])
    }

    /// Each name and value, in the order in which they were set.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.spans.iter().map(|&[name, value, end]| (&self.text[name..value], &self.text[value..end]))
    }

    /// Renders a template that is neither a literal nor in a catalog, and so cannot be edited.
    #[must_use]
    pub fn render(&self, template: &str) -> String {
        super::template::render(template, self, |_| {})
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.spans.iter().position(|&[start, end, _]| &self.text.as_bytes()[start..end] == name.as_bytes())
    }

    fn remove(&mut self, name: &str) {
        let Some(index) = self.position(name) else { return };
        let [start, _, end] = self.spans.remove(index);
        self.text.replace_range(start..end, "");
        self.spans[index..].iter_mut().flatten().for_each(|offset| *offset -= end - start);
    }
}

impl fmt::Debug for Tokens {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}
