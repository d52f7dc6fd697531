//! What `cargo-tune` has written in comments at the end of a file.
//!
//! Each item has one line, split by tabs: a label, its table's name and length, its slots' descriptions, the
//! text that was taken from its start, and the steps.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;

use proc_macro::Span;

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
    /// By line and column.
    steps: HashMap<(usize, usize), Step>,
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
        let steps: HashMap<_, _> = fields.filter_map(step).collect();
        let mut lines: Vec<usize> = steps.keys().map(|&(line, _)| line).collect();
        lines.sort_unstable();
        Self { table, count, descriptions, taken, steps, lines }
    }

    pub fn step_at(&self, span: Span) -> Option<&Step> {
        let line = span.line();
        self.lines.binary_search(&line).ok().and_then(|_| self.steps.get(&(line, span.column())))
    }

    /// Whether any step is on one of its lines.
    pub fn touch(&self, span: Span) -> bool {
        let first = span.line();
        self.lines.get(self.lines.partition_point(|&line| line < first)).is_some_and(|&line| line <= span.end().line())
    }
}

/// `LINE COLUMN`, and then `constant`, `kept`, `use`, `place` or `SLOT TYPE`.
fn step(text: &str) -> Option<((usize, usize), Step)> {
    let mut words = text.split(' ');
    let place = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let step = match words.next()? {
        "constant" => Step::Constant,
        "kept" => Step::Kept,
        "use" => Step::Use,
        "place" => Step::Place,
        slot => Step::Literal(slot.parse().ok()?, words.next()?.to_owned()),
    };
    Some((place, step))
}
