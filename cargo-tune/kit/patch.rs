//! The attribute that `--auto` puts on each item that it changes.
//!
//! Text inserted into a line would move the columns that panics report. Here every token keeps its
//! span. What to change is decided by `cargo-tune`, and written in a comment at the end of the file:
//! for each item one line of a table's name, its length, its slots' descriptions and the steps, split by tabs.

extern crate proc_macro;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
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
    is_optimised: bool,
    /// Set for the copy of a body that runs while its gate is open.
    keeps_literals: bool,
    /// How many slots have been used, and those of each gate.
    slots: usize,
    gates: Vec<Range<usize>>,
}

/// `#[item(N)]` follows the file's Nth line of instructions.
#[proc_macro_attribute]
pub fn item(number: TokenStream, item: TokenStream) -> TokenStream {
    let instructions = instructions(&number.to_string()).expect("cargo-tune wrote instructions for this item");
    let mut fields = instructions.split('\t');
    let [table, count, descriptions] = [(); 3].map(|()| fields.next().unwrap_or_default());
    let steps: HashMap<_, _> = fields.filter_map(step).collect();
    let mut lines: Vec<usize> = steps.keys().map(|&(line, _)| line).collect();
    lines.sort_unstable();
    let is_optimised = std::env::var_os("TUNE_OPTIMISED").is_some();
    let mut patcher = Patcher { table, steps, lines, is_optimised, keeps_literals: false, slots: 0, gates: Vec::new() };
    let mut output = patcher.patch(item.into_iter().collect());
    let (mut statics, mut slots) = (String::new(), format!("__tune::slots({descriptions})"));
    for Range { start, end } in patcher.gates {
        statics += &format!("static {table}_{start}: __tune::Gate = __tune::Gate::new();");
        slots = format!("{table}_{start}.over({start}, {end}, {slots})");
    }
    if count != "0" {
        output.extend(format!("{statics} static {table}: [__tune::Slot; {count}] = {slots};").parse::<TokenStream>());
    }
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
    fn patch(&mut self, tokens: Vec<TokenTree>) -> TokenStream {
        let mut output: Vec<TokenTree> = Vec::with_capacity(tokens.len());
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let span = token.span();
            let line = span.line();
            let step = self.lines.binary_search(&line).ok().and_then(|_| self.steps.get(&(line, span.column())));
            match (step.copied(), token) {
                (Some(Step::Literal(..)), first) if self.keeps_literals => output.push(first),
                (Some(Step::Literal(slot, ty)), first) => {
                    self.slots = slot + 1;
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
                    let first_slot = self.slots;
                    let mut inside = self.patch(group.stream().into_iter().collect());
                    if self.is_optimised
                        && self.slots > first_slot
                        && let Some(returned) = leaf_output(&output, &group)
                    {
                        inside = self.gated(&group, returned, inside, first_slot..self.slots);
                        keep_inlined(&mut output, self.slots - first_slot);
                    }
                    inside.extend(assertion_message(&output, &group));
                    output.push(at(Group::new(group.delimiter(), inside), span));
                }
                (None, token) => output.push(token),
            }
        }
        output.into_iter().collect()
    }

    /// `if GATE.is_open() { body } else { GATE.run(&TABLE[slots], move || -> Type { live }) }`
    fn gated(&mut self, body: &Group, returned: &[TokenTree], live: TokenStream, slots: Range<usize>) -> TokenStream {
        self.keeps_literals = true;
        let plain = self.patch(body.stream().into_iter().collect());
        self.keeps_literals = false;
        let (table, Range { start, end }) = (self.table, slots.clone());
        self.gates.push(slots);
        let code = |text: String| text.parse::<TokenStream>().into_iter().flatten();
        let braced = |tokens| TokenTree::from(Group::new(Delimiter::Brace, tokens));
        let arguments =
            code(format!("&{table}[{start}..{end}], move ||")).chain(returned.iter().cloned()).chain([braced(live)]);
        let run = code(format!("{table}_{start}.run")).chain([parenthesised(arguments, Span::call_site())]);
        let open = code(format!("if {table}_{start}.is_open()")).chain([braced(plain)]);
        open.chain(code("else".to_owned())).chain([braced(run.collect())]).collect()
    }

    fn has_steps(&self, first: usize, last: usize) -> bool {
        self.lines.get(self.lines.partition_point(|&line| line < first)).is_some_and(|&line| line <= last)
    }
}

/// The item that is still open at the end of `tokens`, with its attributes.
fn header(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_braced =
        |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    tokens.rsplit(|token| is_braced(token) || is_punct(token, ';')).next().unwrap_or_default()
}

/// The optimiser folds a small table into its callers, but not once it has a gate. The author's own attributes decide.
fn keep_inlined(before: &mut Vec<TokenTree>, slots: usize) {
    let header = header(before);
    let is_harmless = |attribute: &TokenTree| {
        ["[doc", "[must_use", "[allow"].iter().any(|start| attribute.to_string().starts_with(start))
    };
    if slots <= 100 && header.windows(2).all(|pair| !is_punct(&pair[0], '#') || is_harmless(&pair[1])) {
        let start = before.len() - header.len();
        before.splice(start..start, "#[inline(always)]".parse::<TokenStream>().into_iter().flatten());
    }
}

/// If `body` is that of a function which is over at once and means the same in a closure, its `-> Type`.
fn leaf_output<'a>(before: &'a [TokenTree], body: &Group) -> Option<&'a [TokenTree]> {
    let header = header(before);
    let has = |word| header.iter().any(|token| matches!(token, TokenTree::Ident(name) if name.to_string() == word));
    let arrows: Vec<usize> = (0..header.len()).filter(|&index| is_punct(&header[index], '-')).collect();
    let is_leaf = body.delimiter() == Delimiter::Brace
        && has("fn")
        && arrows.len() == 1
        && !["async", "const", "impl", "where", "Fn", "FnMut", "FnOnce"].into_iter().any(has)
        && !header.iter().any(|token| token.to_string().contains("track_caller"))
        && is_plain(body);
    is_leaf.then(|| &header[arrows[0]..])
}

/// Whether there is no loop, jump, item, closure, macro or call, except of a constructor.
fn is_plain(group: &Group) -> bool {
    const KEYWORDS: &str = "async const enum fn for impl loop mod move return static struct trait unsafe while";
    let tokens: Vec<TokenTree> = group.stream().into_iter().collect();
    tokens.iter().enumerate().all(|(index, token)| match (index.checked_sub(1).map(|before| &tokens[before]), token) {
        (_, TokenTree::Ident(word)) => !KEYWORDS.split(' ').any(|keyword| word.to_string() == keyword),
        (Some(TokenTree::Ident(_)), bang) if is_punct(bang, '!') => {
            tokens.get(index + 1).is_some_and(|it| is_punct(it, '='))
        }
        (None, bar) if is_punct(bar, '|') => false,
        (Some(before @ TokenTree::Punct(_)), bar) if is_punct(bar, '|') => is_punct(before, '|'),
        (_, TokenTree::Punct(punct)) => !matches!(punct.as_char(), '?' | '#'),
        (before, TokenTree::Group(group)) => {
            let is_called = match before {
                Some(TokenTree::Ident(name)) => {
                    let name = name.to_string();
                    !name.starts_with(char::is_uppercase) && !matches!(&*name, "if" | "let" | "match")
                }
                Some(TokenTree::Group(callee)) => callee.delimiter() != Delimiter::Brace,
                // The end of `::<T>`, and not of `=>`.
                Some(angle) => is_punct(angle, '>') && !is_punct(&tokens[index.saturating_sub(2)], '='),
                None => false,
            };
            !(is_called && group.delimiter() == Delimiter::Parenthesis) && is_plain(group)
        }
        (_, TokenTree::Literal(_)) => true,
    })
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
