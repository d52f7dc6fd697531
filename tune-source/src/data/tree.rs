//! Builds the [`Tree`] of a data file.

use super::sites::{digest, element_name};
use super::{Node, Value};
use crate::identity::Hash;
use crate::identity::tree::{Rank, Sort, Tree, TreeBuilder};
use crate::{Document, Site};

pub(crate) fn tree(document: &Document) -> Option<Tree> {
    let mut tree = TreeBuilder::default();
    let root = document.syntax.parse(&document.text).ok()?;
    if matches!(root.value, Value::Null | Value::Other) {
        return None;
    }
    add(&root, &document.sites, &mut tree);
    Some(tree.finish())
}

fn add(node: &Node<'_>, sites: &[Site], tree: &mut TreeBuilder) {
    match &node.value {
        Value::Null | Value::Alias(_) | Value::Other => tree.word(Hash::of("null"), node.span.start),
        Value::Named(name, inner) => {
            tree.open(Sort::Phrase, Rank::Clause);
            tree.word(Hash::of(name), node.span.start);
            add(inner, sites, tree);
            tree.close();
        }
        Value::Array(items) => {
            tree.open(Sort::List, Rank::Part);
            items.iter().for_each(|item| add(item, sites, tree));
            tree.close();
        }
        Value::Object(members) => {
            tree.open(Sort::List, Rank::Clause);
            let object = tree.current();
            object.name = element_name(node).map(digest);
            // Its name is among its contents, so an object of another name is another object.
            object.name_end = object.name.map(|_| object.words.start);
            // The order of keys means nothing, and formatters change it.
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|member| &member.key);
            for member in members {
                tree.open(Sort::Phrase, Rank::Clause);
                tree.word(Hash::of(&member.key), member.start);
                tree.end_name();
                add(&member.node, sites, tree);
                tree.close();
            }
            tree.close();
        }
        Value::Bool(_) | Value::Number(_) | Value::Char(_) | Value::String(_) => {
            let site = sites.partition_point(|site| site.span.start < node.span.start);
            tree.value(site, digest(node).number(1), node.span.start, true);
        }
    }
}
