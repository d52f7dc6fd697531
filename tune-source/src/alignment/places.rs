//! Where the changed nodes of a list stand among those that were paired.

/// The nearest paired node on each side, by its old index. `None` is the end of the list.
type Neighbours = [Option<usize>; 2];

pub(super) struct Places {
    old: Vec<Neighbours>,
    new: Vec<Neighbours>,
}

impl Places {
    /// `origins` has, for each new node, the old one that became it.
    pub fn new(origins: &[Option<usize>], old_length: usize) -> Self {
        let mut survivors = vec![None; old_length];
        for &old in origins.iter().flatten() {
            survivors[old] = Some(old);
        }
        Self { old: neighbours(&survivors), new: neighbours(origins) }
    }

    /// Whether a new node has the turn of an old one, or one of its neighbours.
    pub fn are_same(&self, old: usize, new: usize) -> bool {
        old == new || self.old[old][0] == self.new[new][0] || self.old[old][1] == self.new[new][1]
    }
}

fn neighbours(paired: &[Option<usize>]) -> Vec<Neighbours> {
    let mut all = vec![[None; 2]; paired.len()];
    for index in 1..paired.len() {
        all[index][0] = paired[index - 1].or(all[index - 1][0]);
    }
    for index in (1..paired.len()).rev() {
        all[index - 1][1] = paired[index].or(all[index][1]);
    }
    all
}
