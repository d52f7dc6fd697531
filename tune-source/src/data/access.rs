//! Reads a node whose shape is known, such as a preset or a message of the compiler.

use std::ops::Index;

use super::{Member, Node, Value};

impl<'a> Node<'a> {
    /// What stands for a value that is missing.
    pub const NULL: Self = Self { span: 0..0, value: Value::Null };

    /// Its text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    /// Its number, if that is whole and not negative.
    pub fn as_u64(&self) -> Option<u64> {
        if let Value::Number(spelling) = &self.value { spelling.parse().ok() } else { None }
    }

    /// Its value, if it is `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(on) = self.value { Some(on) } else { None }
    }

    /// Its items, if it is an array.
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Value::Array(items) = &self.value { Some(items) } else { None }
    }

    /// Its members, if it is an object.
    pub fn as_object(&self) -> Option<&[Member<'a>]> {
        if let Value::Object(members) = &self.value { Some(members) } else { None }
    }
}

/// The last member with this key, or null.
impl<'a> Index<&str> for Node<'a> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        let member = self.as_object().unwrap_or_default().iter().rfind(|member| &*member.key == key);
        member.map_or(const { &Node::NULL }, |member| &member.node)
    }
}
