//! The attribute that `--auto` puts on each item that it changes.
//!
//! Text inserted into a line would move the columns that panics report. Here every token keeps its
//! span. What to change is decided by `cargo-tune`, and written in a comment at the end of the file:
//! for each item one line of a table's name, its slots' descriptions and the steps, split by tabs.

extern crate proc_macro;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;

use proc_macro::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};

/// What to do at a token.
#[derive(Clone, Copy)]
enum Step<'a> {
    /// Read the literal that starts here from a slot, as a type if one is named.
    Literal(usize, &'a str),
    /// The type of a constant starts here.
    Constant,
    /// This names a live constant.
    Use,
}

struct Patcher<'a> {
    table: &'a str,
    /// By line and column.
    steps: HashMap<(usize, usize), Step<'a>>,
    /// The lines that have steps, in order.
    lines: Vec<usize>,
}

/// `#[item(N)]` follows the file's Nth line of instructions.
#[proc_macro_attribute]
pub fn item(number: TokenStream, item: TokenStream) -> TokenStream {
    let instructions = instructions(&number.to_string()).expect("cargo-tune wrote instructions for this item");
    let mut fields = instructions.split('\t');
    let (table, slots) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
    let steps: HashMap<_, _> = fields.filter_map(step).collect();
    let mut lines: Vec<usize> = steps.keys().map(|&(line, _)| line).collect();
    lines.sort_unstable();
    let mut output = Patcher { table, steps, lines }.patch(item.into_iter().collect());
    output.extend(slots.parse::<TokenStream>());
    output
}

fn instructions(number: &str) -> Option<String> {
    static FILES: Mutex<BTreeMap<PathBuf, Vec<String>>> = Mutex::new(BTreeMap::new());
    let mut files = FILES.lock().ok()?;
    let lines = files.entry(Span::call_site().local_file()?).or_insert_with_key(|path| {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        text.lines().rev().map_while(|line| line.strip_prefix("//@")).map(str::to_owned).collect()
    });
    lines.iter().rev().nth(number.parse().ok()?).cloned()
}

/// `LINE COLUMN constant`, `LINE COLUMN use`, or `LINE COLUMN SLOT TYPE`.
fn step(text: &str) -> Option<((usize, usize), Step<'_>)> {
    let mut words = text.split(' ');
    let place = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let step = match words.next()? {
        "constant" => Step::Constant,
        "use" => Step::Use,
        slot => Step::Literal(slot.parse().ok()?, words.next()?),
    };
    Some((place, step))
}

impl Patcher<'_> {
    fn patch(&self, tokens: Vec<TokenTree>) -> TokenStream {
        let mut output: Vec<TokenTree> = Vec::with_capacity(tokens.len());
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let span = token.span();
            let line = span.line();
            let step = self.lines.binary_search(&line).ok().and_then(|_| self.steps.get(&(line, span.column())));
            match (step, token) {
                (Some(&Step::Literal(slot, ty)), first) => {
                    let mut arguments = written(&format!("& {} ,", self.table), span);
                    arguments
                        .extend([at(Literal::usize_unsuffixed(slot), span), at(Punct::new(',', Spacing::Alone), span)]);
                    let number = is_punct(&first, '-').then(|| tokens.next()).flatten();
                    arguments.extend([first].into_iter().chain(number));
                    output.extend(written("__tune :: read", span));
                    if !ty.is_empty() {
                        output.extend(written(&format!(":: < {ty} >"), span));
                    }
                    output.push(parenthesised(arguments, span));
                }
                (Some(Step::Constant), first) => {
                    output.extend(written("__tune :: Live <", span));
                    output.extend([first].into_iter().chain(tokens.by_ref().take_while(|token| !is_punct(token, '='))));
                    output.extend(written("> = __tune :: Live", span));
                    let value = std::iter::from_fn(|| tokens.next_if(|token| !is_punct(token, ';'))).collect();
                    output.push(parenthesised(written("||", span).into_iter().chain(self.patch(value)), span));
                }
                (Some(Step::Use), name) => {
                    output.push(name);
                    output.extend(written(". __tune_get", span));
                    output.push(parenthesised([], span));
                }
                (None, TokenTree::Group(group)) if self.has_steps(line, span.end().line()) => {
                    let mut inside = self.patch(group.stream().into_iter().collect());
                    inside.extend(assertion_message(&output, &group));
                    output.push(at(Group::new(group.delimiter(), inside), span));
                }
                (None, token) => output.push(token),
            }
        }
        output.into_iter().collect()
    }

    fn has_steps(&self, first: usize, last: usize) -> bool {
        self.lines.get(self.lines.partition_point(|&line| line < first)).is_some_and(|&line| line <= last)
    }
}

/// An `assert!` with no message prints its condition, which must read as it was written.
fn assertion_message(before: &[TokenTree], arguments: &Group) -> Vec<TokenTree> {
    let [.., TokenTree::Ident(name), bang] = before else { return Vec::new() };
    let is_assertion = is_punct(bang, '!') && matches!(&*name.to_string(), "assert" | "debug_assert");
    if !is_assertion || arguments.stream().into_iter().any(|token| is_punct(&token, ',')) {
        return Vec::new();
    }
    let condition = arguments.stream().to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    let (span, comma) = (arguments.span(), Punct::new(',', Spacing::Alone));
    let [template, message] = ["{}", &format!("assertion failed: {condition}")].map(Literal::string);
    vec![at(comma.clone(), span), at(template, span), at(comma, span), at(message, span)]
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// Names and operators, split by spaces. Parsing them would add a source file to the compiler each time.
fn written(words: &str, span: Span) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    for word in words.split(' ') {
        if word.starts_with(|first: char| first == '_' || first.is_alphabetic()) {
            tokens.push(Ident::new(word, span).into());
            continue;
        }
        let spacing = |index| if index + 1 < word.len() { Spacing::Joint } else { Spacing::Alone };
        tokens.extend(word.char_indices().map(|(index, character)| at(Punct::new(character, spacing(index)), span)));
    }
    tokens
}

fn parenthesised(tokens: impl IntoIterator<Item = TokenTree>, span: Span) -> TokenTree {
    at(Group::new(Delimiter::Parenthesis, tokens.into_iter().collect()), span)
}

fn at(token: impl Into<TokenTree>, span: Span) -> TokenTree {
    let mut token = token.into();
    token.set_span(span);
    token
}
