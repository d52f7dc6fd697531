//! A file as a tree of its brackets and clauses, with only what tells one part from another.
//!
//! Layout and comments leave no trace in it. Wrappers, types and the like count only as trimmings.

use std::ops::Range;

use super::Hash;

/// How a node's children are compared with those of another version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    /// A site. It has no children.
    Value,
    /// Children that people add, delete and reorder: statements, arguments, or the links of a chain.
    List,
    /// Words with children at fixed places among them, such as a call with its arguments.
    Phrase,
}

/// How much a node means apart from what is around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rank {
    /// A function, a constant or the like, which its name identifies anywhere in the file.
    Item,
    /// A statement, which means the same anywhere in its function.
    Statement,
    /// A field, an arm, an argument or an element.
    Clause,
    Part,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub sort: Sort,
    pub rank: Rank,
    pub children: Vec<usize>,
    /// Its share of the tree's words and values, with those of its children.
    pub words: Range<usize>,
    pub values: Range<usize>,
    /// All that it holds.
    pub exact: Hash,
    /// The same with its values masked.
    pub shape: Hash,
    /// Its own words, without what its children hold.
    pub head: Hash,
    /// What it holds that may be edited freely: wrappers and their options, types, `mut`, signatures.
    /// They pair no nodes, but show that twins were mixed up.
    pub trimmings: Hash,
    /// What it declares, assigns to or tests.
    pub name: Option<Hash>,
    /// The word at which its name ends and its contents start. A condition is no such name.
    pub name_end: Option<usize>,
    /// The item around it, or for an item itself. Modules do not count.
    pub owner: Hash,
}

impl Node {
    /// Whether it is a literal and nothing else, which any other literal could be mistaken for.
    pub fn is_lone_value(&self) -> bool {
        self.words.len() == 1 && self.values.len() == 1
    }

    /// All that it holds apart from its values, with its trimmings.
    pub fn trimmed_shape(&self) -> Hash {
        self.shape.and(self.trimmings)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub hash: Hash,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub site: usize,
    pub word: usize,
}

/// Children come before their parents, so the root is the last node.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub words: Vec<Word>,
    pub values: Vec<Value>,
}

impl Tree {
    pub fn value_hash(&self, value: usize) -> Hash {
        self.words[self.values[value].word].hash
    }
}

/// Builds a tree in the order of the text. Each [`TreeBuilder::open`] has its [`TreeBuilder::close`].
#[derive(Debug, Default)]
pub(crate) struct TreeBuilder {
    tree: Tree,
    unclosed: Vec<Node>,
    /// The `owner` of the nodes that are opened from now on.
    pub owner: Hash,
}

impl TreeBuilder {
    pub fn open(&mut self, sort: Sort, rank: Rank) {
        let (words, values) = (self.tree.words.len(), self.tree.values.len());
        self.unclosed.push(Node {
            sort,
            rank,
            children: Vec::new(),
            words: words..words,
            values: values..values,
            exact: Hash::default(),
            shape: Hash::default(),
            head: Hash::default(),
            trimmings: Hash::default(),
            name: None,
            name_end: None,
            owner: self.owner,
        });
    }

    /// The node that was opened last.
    pub fn current(&mut self) -> &mut Node {
        self.unclosed.last_mut().expect("words are only added to an open node")
    }

    /// Makes all that the current node holds so far its name, unless it has one.
    pub fn end_name(&mut self) {
        let end = self.tree.words.len();
        let node = self.current();
        if node.name.is_none() {
            (node.name, node.name_end) = (Some(node.exact), Some(end));
        }
    }

    pub fn word(&mut self, hash: Hash, offset: usize) {
        self.tree.words.push(Word { hash, offset });
        let node = self.current();
        node.exact = node.exact.and(hash);
        node.shape = node.shape.and(hash);
        node.head = node.head.and(hash);
    }

    /// Tells the current node from one with the same words, but leaves its name and its head as they are.
    pub fn detail(&mut self, hash: Hash) {
        let node = self.current();
        node.exact = node.exact.and(hash);
        node.shape = node.shape.and(hash);
    }

    /// Adds to the current node's trimmings. Where in the node it stands counts too.
    pub fn trimming(&mut self, hash: Hash) {
        let words = self.tree.words.len();
        let node = self.current();
        node.trimmings = node.trimmings.and(hash.number(words - node.words.start));
    }

    /// Adds a site. One that is not `is_masked`, such as the name in `spawn("orc", 3)`, is part of the shape.
    pub fn value(&mut self, site: usize, hash: Hash, offset: usize, is_masked: bool) {
        self.open(Sort::Value, Rank::Part);
        self.tree.values.push(Value { site, word: self.tree.words.len() });
        self.word(hash, offset);
        if is_masked {
            self.current().shape = Hash::default();
        }
        self.close();
    }

    /// A node without words is dropped.
    pub fn close(&mut self) {
        let Some(mut node) = self.unclosed.pop() else { return };
        node.words.end = self.tree.words.len();
        node.values.end = self.tree.values.len();
        if node.trimmings != Hash::default() && !self.unclosed.is_empty() {
            self.trimming(node.trimmings);
        }
        if node.words.is_empty() {
            return;
        }
        if let Some(parent) = self.unclosed.last_mut() {
            parent.children.push(self.tree.nodes.len());
            parent.exact = parent.exact.and(node.exact.number(node.sort as usize));
            parent.shape = parent.shape.and(node.shape.number(node.sort as usize));
            parent.head = parent.head.number(node.sort as usize);
        }
        self.tree.nodes.push(node);
    }

    pub fn finish(self) -> Tree {
        self.tree
    }
}
