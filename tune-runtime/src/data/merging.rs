//! Decides which fields of a base go into a file's objects.
//!
//! serde does not say which keys are aliases, or which objects are the variants of a tagged or untagged
//! enum. So where a file and its base differ in such a way, the type is tried on a changed base.

use std::collections::{HashMap, HashSet};

use tune_source::data::{Member, Node, Value, is_comment_key};

use super::base::{Base, Object, Sort};
use super::refusal::Refusal;
use super::watch::Filler;
use crate::loading::{Asked, Trace};

/// How serde says that an untagged enum has no variant for a value.
pub const NO_VARIANT: &str = "did not match any variant";
/// A text that names no variant.
const NONSENSE: &str = "no such variant";
/// The span of the object that a trial is about. A base's own are empty.
const TRIED: std::ops::Range<usize> = 0..1;

/// Reads a node into the user's type, and gives the value as a base.
pub type Attempt<'a> = &'a dyn Fn(&Node<'_>, &mut Trace) -> Result<Base, Refusal>;

/// The keys from the top of a base to a value in it.
pub type Path<'a> = Vec<&'a str>;

/// An object that may be another variant than the base has.
pub struct Doubt<'a> {
    pub path: Path<'a>,
    pub base: &'a Object,
    /// Its keys that the base lacks.
    pub strangers: Vec<&'a str>,
}

/// What a key that the base lacks is to the type.
#[derive(Clone, Copy)]
enum Stranger {
    AliasOf(&'static str),
    /// A struct sees it: as a field that was not serialised, or as one to pass over.
    Seen,
    Unknown,
}

pub struct Merger<'a> {
    base: &'a Base,
    attempt: Attempt<'a>,
    /// The objects in doubt that get nothing from the base.
    pub replaced: HashSet<Path<'a>>,
    /// Those that the last merge met.
    pub doubts: Vec<Doubt<'a>>,
    /// The fields that it held back from flattened structs, since they may have been the old variant's.
    pub withheld: Vec<Path<'a>>,
    /// What trials have shown, by an object's fields and a key.
    strangers: HashMap<(Path<'a>, &'a str), Stranger>,
    tags: HashMap<(Path<'a>, &'a str), bool>,
}

impl<'a> Merger<'a> {
    pub fn new(base: &'a Base, attempt: Attempt<'a>) -> Self {
        let (strangers, tags) = (HashMap::new(), HashMap::new());
        Self { base, attempt, replaced: HashSet::new(), doubts: Vec::new(), withheld: Vec::new(), strangers, tags }
    }

    pub fn merge(&mut self, file: &'a Node<'a>) -> Option<Filler<'a>> {
        self.doubts.clear();
        self.withheld.clear();
        self.fill(self.base, file, &[])
    }

    fn fill(&mut self, base: &'a Base, file: &'a Node<'a>, path: &[&'a str]) -> Option<Filler<'a>> {
        let Base::Object(object) = base else { return None };
        if object.sort == Sort::Variant {
            let (variant, content) = &object.fields[0];
            let inner = self.fill(content, payload(file, variant, &object.newtypes)?, &[path, &[variant]].concat());
            return Some(Filler { left_out: Vec::new(), inner: vec![inner] });
        }
        match &file.content().value {
            Value::Object(members) => Some(self.fill_object(object, members, path)),
            // YAML reads an empty value as an empty struct.
            Value::Null => Some(self.fill_object(object, &[], path)),
            _ => None,
        }
    }

    fn fill_object(&mut self, object: &'a Object, members: &'a [Member<'a>], path: &[&'a str]) -> Filler<'a> {
        let position: HashMap<&str, usize> = object.keys().zip(0..).collect();
        let mut fields: Vec<Option<usize>> = members.iter().map(|member| position.get(&*member.key).copied()).collect();
        let mut strangers = Vec::new();
        for (member, field) in members.iter().zip(&mut fields) {
            if field.is_none() && object.sort != Sort::Map && !is_comment_key(&member.key) {
                match self.stranger(object, &member.key, path) {
                    Stranger::AliasOf(name) => *field = position.get(name).copied(),
                    Stranger::Unknown if member.node.value != Value::Null => strangers.push(&*member.key),
                    Stranger::Unknown | Stranger::Seen => {}
                }
            }
        }

        // A variant's fields come after its tag, so those before it stay.
        let mut given = members.iter().zip(&fields).filter_map(|(member, field)| Some((member, (*field)?)));
        let new_tag = given.find(|&(member, field)| self.changes_tag(object, field, &member.node, path));
        let mut kept = new_tag.map_or(object.fields.len(), |(_, field)| field);
        if new_tag.is_none() && !strangers.is_empty() {
            kept = if self.replaced.contains(path) { 0 } else { kept };
            self.doubts.push(Doubt { path: path.to_vec(), base: object, strangers });
        }

        let mut filler = Filler::default();
        for (member, field) in members.iter().zip(&fields) {
            let base = field.filter(|&field| field < kept).map(|field| &object.fields[field]);
            filler.inner.push(base.and_then(|(key, base)| self.fill(base, &member.node, &[path, &[key]].concat())));
        }
        let given: HashSet<usize> = fields.into_iter().flatten().collect();
        for (index, field) in object.fields.iter().enumerate().filter(|(index, _)| !given.contains(index)) {
            if index < kept {
                filler.left_out.push(Base::member(field));
            } else if object.sort == Sort::Flattened {
                self.withheld.push([path, &[&field.0]].concat());
            }
        }
        filler
    }

    /// Adds the key to the base. If it is an alias, the type complains of a field that is given twice.
    fn stranger(&mut self, object: &'a Object, key: &'a str, path: &[&str]) -> Stranger {
        let question = (object.keys().collect(), key);
        if let Some(&known) = self.strangers.get(&question) {
            return known;
        }
        let add = |members: &mut Vec<Member<'a>>| members.push(Member { key: key.into(), start: 0, node: Node::NULL });
        let answer = match self.try_changed(path, add) {
            (Err(Refusal { repeated: Some(field), .. }), _) => Stranger::AliasOf(field),
            (_, true) => Stranger::Seen,
            (_, false) => Stranger::Unknown,
        };
        self.strangers.insert(question, answer);
        answer
    }

    /// Whether the file has another text than the base in a field that names the variant.
    fn changes_tag(&mut self, object: &'a Object, field: usize, file: &Node<'_>, path: &[&str]) -> bool {
        let (key, base) = &object.fields[field];
        let may_be_tag = object.sort == Sort::Flattened || (object.sort == Sort::Struct && field == 0);
        match (base, file.content().as_str()) {
            // `tag` with `content` makes a struct with the name of its enum.
            (Base::UnitVariant { of, name }, Some(new)) => may_be_tag && *of == object.name && *name != new,
            (Base::String(old), Some(new)) if may_be_tag && old != new => {
                let question = (object.keys().collect(), &**key);
                let is_tag = self.tags.get(&question).copied().unwrap_or_else(|| self.is_tag(key, field, path));
                self.tags.insert(question, is_tag);
                is_tag
            }
            _ => false,
        }
    }

    /// A text takes any value, and a tag only the name of a variant.
    fn is_tag(&self, key: &str, field: usize, path: &[&str]) -> bool {
        match self.try_changed(path, |members| members[field].node.value = Value::String(NONSENSE.into())) {
            (_, true) => false,
            (Err(refusal), _) => refusal.reason.starts_with("unknown variant") || refusal.reason.contains(NO_VARIANT),
            // `#[serde(other)]` takes it, and gives a variant with no other field.
            (Ok(read), _) => read.object_at(path).is_some_and(
                |object| matches!(&object.fields[..], [(only, Base::String(text))] if only == key && text != NONSENSE),
            ),
        }
    }

    /// Reads the base with one object changed. Also says whether the type read that object as a plain struct.
    fn try_changed(&self, path: &[&str], change: impl FnOnce(&mut Vec<Member<'a>>)) -> (Result<Base, Refusal>, bool) {
        let mut root = self.base.node();
        if let Some(Node { span, value: Value::Object(members) }) = node_at(&mut root, path) {
            *span = TRIED;
            change(members);
        }
        let mut trace = Trace::default();
        let read = (self.attempt)(&root, &mut trace);
        let mut steps = trace.steps.iter().zip(trace.follow(&root).nodes);
        let is_struct =
            steps.any(|(step, node)| matches!(step.asked, Asked::Struct(_)) && node.is_some_and(|it| it.span == TRIED));
        (read, is_struct)
    }
}

/// What the file's variant holds, if it is the one of this name.
fn payload<'a>(file: &'a Node<'a>, variant: &str, newtypes: &[&str]) -> Option<&'a Node<'a>> {
    match &file.value {
        Value::Named(name, inner) if name == variant => Some(inner),
        Value::Named(name, inner) if name.is_empty() || newtypes.contains(&&**name) => {
            payload(inner, variant, newtypes)
        }
        Value::Alias(original) => payload(original, variant, newtypes),
        Value::Object(members) if members.len() == 1 && members[0].key == variant => Some(&members[0].node),
        _ => None,
    }
}

fn node_at<'n, 'a>(node: &'n mut Node<'a>, path: &[&str]) -> Option<&'n mut Node<'a>> {
    let [key, rest @ ..] = path else { return Some(node) };
    let Value::Object(members) = &mut node.value else { return None };
    node_at(&mut members.iter_mut().find(|member| member.key == *key)?.node, rest)
}
