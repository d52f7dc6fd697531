//! The way that a type took through a file, and what it asked for at each value.
//!
//! It goes by positions, which every format has. Laid over the file's tree, it gives bytes and paths.

use tune_source::Type;
use tune_source::data::{Node, Value, push_index, push_key};

/// One step for each value, after that of the value around it.
#[derive(Default)]
pub struct Trace {
    pub steps: Vec<Visit>,
    /// The innermost step that the last error passed through.
    pub failed: Option<usize>,
    /// The entries of a catalog that were passed over.
    pub skipped: Vec<super::LoadError>,
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub parent: usize,
    pub way: Way,
    pub asked: Asked,
}

/// Where a value stands in the one around it.
#[derive(Clone, Copy)]
pub enum Way {
    Root,
    Element(usize),
    Member(usize),
    /// The key of a member. Only one that was refused has a step.
    Key(usize),
    /// What a variant holds.
    Payload,
    /// It comes from the base of `load_over`.
    Base,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(live), expect(dead_code, reason = "only a live program tells of fields and variants"))]
pub enum Asked {
    Anything,
    Type(Type),
    /// With its fields.
    Struct(&'static [&'static str]),
    /// With all the variants of its enum.
    UnitVariant(&'static [&'static str]),
    /// The type passed over it.
    Nothing,
}

/// A trace, and the node that each of its steps led to.
pub struct Followed<'a> {
    pub steps: &'a [Visit],
    pub nodes: Vec<Option<&'a Node<'a>>>,
}

impl Trace {
    pub fn follow<'a>(&'a self, root: &'a Node<'a>) -> Followed<'a> {
        let mut nodes: Vec<Option<&Node<'_>>> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            nodes.push(match (step.way, nodes.get(step.parent)) {
                (Way::Root, _) => Some(root),
                (way, Some(Some(parent))) => child(parent, way),
                _ => None,
            });
        }
        Followed { steps: &self.steps, nodes }
    }
}

fn child<'a>(parent: &'a Node<'a>, way: Way) -> Option<&'a Node<'a>> {
    match (&parent.value, way) {
        (Value::Array(items), Way::Element(index)) => items.get(index),
        (Value::Object(members), Way::Member(index) | Way::Key(index)) => Some(&members.get(index)?.node),
        (Value::Object(members), Way::Payload) => Some(&members.first()?.node),
        (Value::Named(_, inner), Way::Payload) => Some(inner),
        // RON writes a tuple of one as it writes a newtype.
        (Value::Named(_, inner), Way::Element(0)) => child(inner, way).or(Some(inner)),
        (Value::Named(_, inner), _) => child(inner, way),
        (Value::Alias(original), _) => child(original, way),
        _ => None,
    }
}

impl Followed<'_> {
    /// The byte at which a step stands, or else the nearest value around it.
    pub fn offset(&self, step: usize) -> usize {
        let Visit { parent, way, .. } = self.steps[step];
        match (self.nodes[step], way) {
            (Some(_), Way::Key(index)) => self.members_of(parent)[index].start,
            (Some(node), _) => node.span.start,
            (None, _) => self.offset(parent),
        }
    }

    /// Such as `waves[1].size`.
    pub fn path(&self, step: usize) -> String {
        let Visit { parent, way, .. } = self.steps[step];
        let mut path = if matches!(way, Way::Root) { String::new() } else { self.path(parent) };
        let Some(outer) = self.nodes[step].and(self.nodes[parent]) else { return path };
        match (way, &outer.value) {
            (Way::Element(index), _) if outer.content().as_array().is_some() => push_index(&mut path, index),
            (Way::Member(index) | Way::Key(index), _) => push_key(&mut path, &self.members_of(parent)[index].key),
            (Way::Payload, Value::Object(members)) => push_key(&mut path, &members[0].key),
            _ => {}
        }
        path
    }

    fn members_of(&self, step: usize) -> &[tune_source::data::Member<'_>] {
        self.nodes[step].and_then(|node| node.content().as_object()).unwrap_or_default()
    }
}
