//! What the host lists. Each value of the game keeps to a hundred of its own, which tells it through every change.

use std::collections::BTreeSet;
use std::fmt;

use fastrand::Rng;
use serde_json::Value;

/// The row of each value that the game prints. The n-th has numbers from `100 * (n + 1)`.
const ROWS: [usize; VALUES] = [0, 1, 2, 2, 2, 3, 3, 4, 5, 5];
pub const VALUES: usize = 10;

pub struct Listing(pub Vec<Value>);

fn number(value: &Value, field: &str) -> f32 {
    value[field].as_str().unwrap().parse().unwrap()
}

/// Which of the game's values it is. A pasted look-alike is past them.
fn index_of(value: &Value) -> usize {
    number(value, "source") as usize / 100 - 1
}

pub fn row_of(value: &Value) -> usize {
    ROWS.get(index_of(value)).copied().unwrap_or(index_of(value))
}

/// Few numbers, so that a step often meets the source's or a preset's.
pub fn number_for(value: &Value, random: &mut Rng) -> String {
    format!("{}.0", (index_of(value) + 1) * 100 + random.usize(..6))
}

fn has_edit(value: &Value) -> bool {
    value["state"] != "source" || value["aside"].is_object()
}

impl Listing {
    pub fn has_edit_on(&self, row: usize) -> bool {
        self.0.iter().any(|value| row_of(value) == row && has_edit(value))
    }

    pub fn unticked_rows(&self) -> BTreeSet<usize> {
        self.0.iter().filter(|value| value["unticked"] == true).map(row_of).collect()
    }

    /// The rows that are also listed as another branch had them. Each of the two has a tick of its own.
    pub fn doubled_rows(&self) -> BTreeSet<usize> {
        let mut seen = BTreeSet::new();
        self.0.iter().filter(|value| !seen.insert(index_of(value))).map(row_of).collect()
    }

    pub fn assert_rows_are_whole(&self) {
        let edited = || self.0.iter().filter(|value| value["state"] == "edited");
        for (one, other) in edited().flat_map(|one| edited().map(move |other| (one, other))) {
            if one["row"].is_object() && one["row"]["id"] == other["row"]["id"] {
                assert_eq!([&one["unticked"], &one["bypassed"]], [&other["unticked"], &other["bypassed"]], "{self}");
            }
        }
    }

    /// A sentence for each printed value that its row does not show.
    pub fn differences_from(&self, printed: &[f32], is_comparing: bool) -> Vec<String> {
        let shown =
            |value: &Value| number(value, if is_comparing || value["bypassed"] == true { "source" } else { "value" });
        let difference = |(index, &printed): (usize, &f32)| {
            let rows = self.0.iter().filter(|value| index_of(value) == index && value["read"] != "never");
            let listed: Vec<f32> = rows.map(shown).collect();
            (listed != [printed]).then(|| format!("the game reads {printed}, and {listed:?} is listed in {self}"))
        };
        printed.iter().enumerate().filter_map(difference).collect()
    }

    /// All that undo must give back.
    pub fn state(&self) -> Vec<String> {
        let describe = |value: &Value| {
            let fields = ["name", "source", "value", "state", "unticked"].map(|field| value[field].to_string());
            format!("{} {} {}", fields.join(" "), value["conflict"]["tuned"], value["aside"]["tuned"])
        };
        self.0.iter().map(describe).collect()
    }

    /// The tuned number of each edit, whether or not it is in force.
    pub fn edits(&self) -> Vec<String> {
        let tuned = |value: &Value| {
            let all = [&value["conflict"]["tuned"], &value["aside"]["tuned"], &value["value"]];
            all.into_iter().find_map(Value::as_str).unwrap().to_owned()
        };
        let mut edits: Vec<String> = self.0.iter().filter(|value| has_edit(value)).map(tuned).collect();
        edits.sort();
        edits
    }

    pub fn values_in_force(&self) -> Vec<f32> {
        self.0.iter().map(|value| number(value, "value")).collect()
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (value, state) in self.0.iter().zip(self.state()) {
            let facts = ["id", "line", "read", "bypassed"].map(|field| value[field].to_string()).join(" ");
            write!(formatter, "\n{facts} {state} {}", value["conflict"]["reason"])?;
        }
        Ok(())
    }
}
