//! Finds a file's tokens and its lists of sibling nodes with syn, which shares nothing with tune's scanner.

use std::ops::Range;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Stmt, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    Items,
    Members,
    Statements,
    Arms,
    Fields,
    Elements,
    Tuple,
    Arguments,
    MacroArguments,
    Links,
    Branches,
    Operands,
}

/// Nodes that can be pasted, deleted and reordered among each other.
#[derive(Clone)]
pub struct List {
    pub sort: Sort,
    /// What stands between two nodes, apart from white space.
    pub separator: &'static str,
    /// The bytes of each node. There is at least one.
    pub nodes: Vec<Range<usize>>,
}

impl List {
    pub fn span(&self) -> Range<usize> {
        self.nodes[0].start..self.nodes[self.nodes.len() - 1].end
    }
}

/// The bytes of each token, and the lists. `None` if the text is not Rust.
pub fn parse(text: &str) -> Option<(Vec<Range<usize>>, Vec<List>)> {
    // Otherwise every text that was ever parsed stays in memory.
    proc_macro2::extra::invalidate_current_thread_spans();
    let stream: TokenStream = text.parse().ok()?;
    let mut tokens = Vec::new();
    add_tokens(text, stream.clone(), &mut tokens);
    let mut finder = Finder::default();
    finder.visit_file(&syn::parse2(stream).ok()?);
    Some((tokens, finder.lists))
}

fn add_tokens(text: &str, stream: TokenStream, tokens: &mut Vec<Range<usize>>) {
    for tree in stream {
        let span = tree.span().byte_range();
        let is_doc_comment = ["///", "//!", "/**", "/*!"].iter().any(|start| text[span.clone()].starts_with(start));
        match tree {
            _ if is_doc_comment => {}
            TokenTree::Group(group) => {
                tokens.push(span.start..span.start + 1);
                add_tokens(text, group.stream(), tokens);
                tokens.push(span.end - 1..span.end);
            }
            _ => tokens.push(span),
        }
    }
}

#[derive(Default)]
struct Finder {
    lists: Vec<List>,
}

impl Finder {
    fn add<T: Spanned>(&mut self, sort: Sort, separator: &'static str, nodes: impl IntoIterator<Item = T>) {
        self.add_spans(sort, separator, nodes.into_iter().map(|node| node.span().byte_range()).collect());
    }

    fn add_spans(&mut self, sort: Sort, separator: &'static str, nodes: Vec<Range<usize>>) {
        if !nodes.is_empty() {
            self.lists.push(List { sort, separator, nodes });
        }
    }
}

impl<'ast> Visit<'ast> for Finder {
    fn visit_file(&mut self, file: &'ast syn::File) {
        self.add(Sort::Items, "", &file.items);
        visit::visit_file(self, file);
    }

    fn visit_item_mod(&mut self, module: &'ast syn::ItemMod) {
        self.add(Sort::Items, "", module.content.iter().flat_map(|(_, items)| items));
        visit::visit_item_mod(self, module);
    }

    fn visit_item_impl(&mut self, block: &'ast syn::ItemImpl) {
        self.add(Sort::Members, "", &block.items);
        visit::visit_item_impl(self, block);
    }

    fn visit_block(&mut self, block: &'ast syn::Block) {
        // A block's value has to stay last.
        let can_be_followed = |statement: &&Stmt| match statement {
            Stmt::Expr(value, None) => matches!(
                value,
                Expr::If(_) | Expr::Match(_) | Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) | Expr::Block(_)
            ),
            _ => true,
        };
        self.add(Sort::Statements, "", block.stmts.iter().take_while(can_be_followed));
        visit::visit_block(self, block);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let Ok(arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) else { return };
        // `tune!` takes one value and then options, so its arguments cannot trade places.
        if call.path.segments.last().is_some_and(|name| name.ident == "tune") {
            return arguments.iter().take(1).for_each(|value| self.visit_expr(value));
        }
        self.add(Sort::MacroArguments, ",", &arguments);
        arguments.iter().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_expr(&mut self, expression: &'ast Expr) {
        match expression {
            Expr::Match(choice) => self.add(Sort::Arms, "", &choice.arms),
            Expr::Struct(value) => self.add(Sort::Fields, ",", &value.fields),
            Expr::Array(array) => self.add(Sort::Elements, ",", &array.elems),
            Expr::Tuple(tuple) => self.add(Sort::Tuple, ",", &tuple.elems),
            Expr::Call(call) => self.add(Sort::Arguments, ",", &call.args),
            Expr::MethodCall(_) => return self.visit_chain(expression),
            Expr::If(_) => return self.visit_branches(expression),
            Expr::Binary(binary) => {
                if let Some(separator) = separator_of(&binary.op) {
                    return self.visit_operands(expression, separator);
                }
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }
}

// syn nests what a reader sees as a row.
impl Finder {
    fn visit_chain(&mut self, mut rest: &Expr) {
        let mut links = Vec::new();
        while let Expr::MethodCall(call) = rest {
            links.insert(0, between(call.dot_token.span(), call.paren_token.span.close()));
            self.add(Sort::Arguments, ",", &call.args);
            call.args.iter().for_each(|argument| self.visit_expr(argument));
            rest = &call.receiver;
        }
        self.add_spans(Sort::Links, "", links);
        self.visit_expr(rest);
    }

    fn visit_branches(&mut self, first: &Expr) {
        let mut branches = Vec::new();
        let mut rest = Some(first);
        while let Some(Expr::If(branch)) = rest {
            branches.push(between(branch.if_token.span, branch.then_branch.brace_token.span.close()));
            self.visit_expr(&branch.cond);
            self.visit_block(&branch.then_branch);
            rest = branch.else_branch.as_ref().map(|(_, rest)| &**rest);
        }
        self.add_spans(Sort::Branches, " else", branches);
        if let Some(last) = rest {
            self.visit_expr(last);
        }
    }

    fn visit_operands(&mut self, mut rest: &Expr, separator: &'static str) {
        let mut operands = Vec::new();
        while let Expr::Binary(binary) = rest
            && separator_of(&binary.op) == Some(separator)
        {
            operands.insert(0, &*binary.right);
            rest = &binary.left;
        }
        operands.insert(0, rest);
        self.add(Sort::Operands, separator, &operands);
        operands.into_iter().for_each(|operand| self.visit_expr(operand));
    }
}

fn separator_of(operator: &BinOp) -> Option<&'static str> {
    match operator {
        BinOp::Add(_) | BinOp::Sub(_) => Some(" +"),
        BinOp::And(_) => Some(" &&"),
        BinOp::Or(_) => Some(" ||"),
        _ => None,
    }
}

fn between(first: Span, last: Span) -> Range<usize> {
    first.byte_range().start..last.byte_range().end
}
