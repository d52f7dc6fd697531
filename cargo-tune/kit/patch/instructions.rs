//! What `cargo-tune` has written in comments at the end of a file.
//!
//! Each item has one line, split by tabs: a label, its table's name and length, its slots' descriptions, the
//! text that was taken from its start, and the steps.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;

use proc_macro::{Group, Span};

/// A line and a column.
pub type Position = (usize, usize);

pub fn position(span: Span) -> Position {
    (span.line(), span.column())
}

/// What to do at a token.
pub enum Step {
    /// Read the literal that starts here from a slot, as a type if one is named.
    Literal(usize, String),
    /// The type of a constant starts here.
    Constant,
    /// The same for a constant or a static that is computed once for each change.
    Kept,
    /// This names a live constant, for a copy of its value.
    Use,
    /// This names a kept constant, for the value itself.
    Place,
}

pub struct Instructions {
    pub table: String,
    pub count: String,
    pub descriptions: String,
    /// A header with its brace, or the start of an item that ends with `;`.
    pub taken: String,
    steps: HashMap<Position, Step>,
    /// By its start, each kernel's end and the size of its frame.
    kernels: HashMap<Position, (Position, usize)>,
    /// The first tokens of the helpers' bodies.
    helpers: HashSet<Position>,
    /// The calls of helpers, from a kernel or (`true`) from a helper: the start of each one's frame, and its type.
    calls: HashMap<(Position, bool), (usize, String)>,
    /// The steps that shape their kernel.
    shaping: HashSet<Position>,
    /// The lines that have steps, in order.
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
        let [table, count, descriptions, taken] = [(); 4].map(|()| fields.next().unwrap_or_default().to_owned());
        let (steps, kernels, helpers, calls, shaping, lines) = Default::default();
        let mut instructions =
            Self { table, count, descriptions, taken, steps, kernels, helpers, calls, shaping, lines };
        for field in fields {
            instructions.add(field).expect("cargo-tune wrote a step");
        }
        instructions.lines.sort_unstable();
        instructions
    }

    /// `LINE COLUMN`, and then `constant`, `kept`, `use`, `place`, `SLOT TYPE`, `shaping`,
    /// `kernel LINE COLUMN SIZE`, `helper` or `call IS_IN_HELPER FRAME TYPE`.
    fn add(&mut self, text: &str) -> Option<()> {
        let mut words = text.split(' ');
        let start = next_position(&mut words)?;
        self.lines.push(start.0);
        let step = match words.next()? {
            "constant" => Step::Constant,
            "kept" => Step::Kept,
            "use" => Step::Use,
            "place" => Step::Place,
            "shaping" => {
                self.shaping.insert(start);
                return Some(());
            }
            "kernel" => {
                self.kernels.insert(start, (next_position(&mut words)?, words.next()?.parse().ok()?));
                return Some(());
            }
            "helper" => {
                self.helpers.insert(start);
                return Some(());
            }
            "call" => {
                let is_in_helper = words.next()?.parse().ok()?;
                self.calls.insert((start, is_in_helper), (words.next()?.parse().ok()?, words.next()?.to_owned()));
                return Some(());
            }
            slot => Step::Literal(slot.parse().ok()?, words.next()?.to_owned()),
        };
        self.steps.insert(start, step);
        Some(())
    }

    pub fn step_at(&self, span: Span) -> Option<&Step> {
        let line = span.line();
        self.lines.binary_search(&line).ok().and_then(|_| self.steps.get(&(line, span.column())))
    }

    pub fn is_helper(&self, body: &Group) -> bool {
        !self.helpers.is_empty()
            && body.stream().into_iter().take(1).any(|it| self.helpers.contains(&position(it.span())))
    }

    pub fn call_at(&self, span: Span, is_in_helper: bool) -> Option<&(usize, String)> {
        if self.calls.is_empty() { None } else { self.calls.get(&(position(span), is_in_helper)) }
    }

    pub fn kernel_at(&self, span: Span) -> Option<(Position, usize)> {
        if self.kernels.is_empty() { None } else { self.kernels.get(&position(span)).copied() }
    }

    pub fn is_shaping(&self, span: Span) -> bool {
        self.shaping.contains(&position(span))
    }

    /// Whether any step is on one of its lines.
    pub fn touch(&self, span: Span) -> bool {
        let first = span.line();
        self.lines.get(self.lines.partition_point(|&line| line < first)).is_some_and(|&line| line <= span.end().line())
    }
}

fn next_position<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Position> {
    Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?))
}
