//! Builds the [`Tree`] of a JSON data file.

use super::sites::{digest, element_name};
use super::{Node, Value};
use crate::identity::Hash;
use crate::identity::tree::{Builder, Rank, Sort, Tree};

pub(crate) fn tree(text: &str) -> Option<Tree> {
    let mut tree = Builder::default();
    tree.open(Sort::List, Rank::Part);
    add(&super::parse(text).ok()?, &mut tree, &mut 0);
    tree.close();
    Some(tree.finish())
}

/// `sites` counts the values so far, as the scanner numbers them.
fn add(node: &Node<'_>, tree: &mut Builder, sites: &mut usize) {
    match &node.value {
        Value::Null => tree.word(Hash::of("null"), node.span.start),
        Value::Array(items) => {
            tree.open(Sort::List, Rank::Part);
            items.iter().for_each(|item| add(item, tree, sites));
            tree.close();
        }
        Value::Object(members) => {
            tree.open(Sort::List, Rank::Clause);
            tree.current().name = element_name(node).map(digest);
            for member in members {
                tree.open(Sort::Phrase, Rank::Clause);
                tree.word(Hash::of(&member.key), member.start);
                tree.end_name();
                add(&member.node, tree, sites);
                tree.close();
            }
            tree.close();
        }
        Value::Bool(_) | Value::Number(_) | Value::String(_) => {
            tree.value(*sites, digest(node).number(1), node.span.start, true);
            *sites += 1;
        }
    }
}
