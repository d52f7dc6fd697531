//! Carries out the instructions for one item.

use std::mem::replace;
use std::ops::Range;

use proc_macro::{Group, Literal, Punct, Spacing, Span, TokenStream, TokenTree};

use crate::assertion;
use crate::constant::{self, Kept};
use crate::instructions::{Instructions, Step};
use crate::optimising::{self, Signature};
use crate::tokens::{at, braced, is_punct, parenthesised, parsed, written};

/// A gated function is copied into each caller only up to this many literals.
const MAX_INLINED_SLOTS: usize = 100;

struct Patcher<'a> {
    instructions: &'a Instructions,
    /// Whether gates and hints are added here.
    is_optimising: bool,
    /// Set for the copy of some code that runs while its gate is open.
    keeps_literals: bool,
    /// How many slots have been used, and those of each gate.
    slots: usize,
    gates: Vec<Range<usize>>,
    /// How many uses of constants have been changed.
    uses: usize,
    /// Set for the copy of a kept constant that stays constant. It gathers the constants that this uses.
    parts: Option<Vec<Vec<TokenTree>>>,
}

/// The item with live reads, and the statics that they need.
pub fn patch(instructions: &Instructions, item: Vec<TokenTree>) -> TokenStream {
    let is_optimising = std::env::var_os("TUNE_OPTIMISED").is_some();
    let mut patcher = Patcher {
        instructions,
        is_optimising,
        keeps_literals: false,
        slots: 0,
        gates: Vec::new(),
        uses: 0,
        parts: None,
    };
    let mut output = patcher.patch(item);
    let Instructions { table, count, descriptions, .. } = instructions;
    let (mut gates, mut slots) = (String::new(), format!("__tune::slots({descriptions})"));
    for Range { start, end } in patcher.gates {
        gates += &format!("static {table}_{start}: __tune::Gate = __tune::Gate::new(&{table}, {start}..{end});");
        slots = format!("{table}_{start}.over({start}..{end}, {slots})");
    }
    if count != "0" {
        output.extend(parsed(&format!("{gates} static {table}: [__tune::Slot; {count}] = {slots};")));
    }
    output
}

impl Patcher<'_> {
    fn patch(&mut self, tokens: Vec<TokenTree>) -> TokenStream {
        let mut output: Vec<TokenTree> = Vec::with_capacity(tokens.len());
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let span = token.span();
            match (self.instructions.step_at(span), token) {
                (Some(Step::Literal(..)), first) if self.keeps_literals => output.push(first),
                (Some(Step::Literal(slot, ty)), first) => {
                    let number = is_punct(&first, '-').then(|| tokens.next()).flatten();
                    output.extend(self.read(*slot, ty, [first].into_iter().chain(number), span));
                }
                (Some(step @ (Step::Constant | Step::Kept)), first) => {
                    let ty = [first].into_iter().chain(tokens.by_ref().take_while(|token| !is_punct(token, '=')));
                    let ty = ty.collect();
                    let value = std::iter::from_fn(|| tokens.next_if(|token| !is_punct(token, ';'))).collect();
                    let constant = match step {
                        Step::Kept => self.kept(ty, value, constant::is_static(&output), span),
                        _ => self.constant(ty, value, span),
                    };
                    output.extend(constant);
                }
                (Some(step @ (Step::Use | Step::Place)), name) => {
                    output.push(name);
                    self.use_constant(matches!(step, Step::Place), &mut output, span);
                }
                (None, TokenTree::Group(group)) if self.instructions.touch(span) => {
                    let inside = self.inside(&group, &mut output);
                    output.push(at(Group::new(group.delimiter(), inside), span));
                }
                (None, token) => output.push(token),
            }
        }
        output.into_iter().collect()
    }

    /// `__tune::read::<Type>(&TABLE, slot, literal)`
    fn read(&mut self, slot: usize, ty: &str, literal: impl Iterator<Item = TokenTree>, span: Span) -> Vec<TokenTree> {
        self.slots = slot + 1;
        let mut arguments = written(&format!("& {} ,", self.instructions.table), span);
        arguments.extend([at(Literal::usize_unsuffixed(slot), span), at(Punct::new(',', Spacing::Alone), span)]);
        let mut call = written("__tune :: read", span);
        if !ty.is_empty() {
            call.extend(written(&format!(":: < {ty} >"), span));
        }
        call.push(parenthesised(arguments.into_iter().chain(literal), span));
        call
    }

    /// Adds the getter to the constant that `output` ends with.
    fn use_constant(&mut self, is_place: bool, output: &mut Vec<TokenTree>, span: Span) {
        self.uses += 1;
        let mut getter = if is_place { ". __tune_kept" } else { ". __tune_get" }.to_owned();
        if let Some(parts) = &mut self.parts {
            parts.push(constant::last_path(output).to_vec());
            getter += "_compiled";
        }
        output.extend(written(&getter, span));
        output.push(parenthesised([], span));
        if is_place {
            output.extend(written(". value", span));
        }
    }

    fn kept(&mut self, ty: Vec<TokenTree>, value: Vec<TokenTree>, is_static: bool, span: Span) -> Vec<TokenTree> {
        let first_slot = self.slots;
        let live = self.initialiser(&ty, value.clone(), span);
        let outer = (replace(&mut self.keeps_literals, true), self.parts.replace(Vec::new()));
        let compiled = self.patch(value);
        self.keeps_literals = outer.0;
        let parts = replace(&mut self.parts, outer.1).unwrap_or_default();
        let (table, slots) = (&self.instructions.table, first_slot..self.slots);
        Kept { ty, is_static, compiled, live, table, slots, parts, span }.tokens()
    }

    /// A constant's value with live reads.
    fn initialiser(&mut self, ty: &[TokenTree], value: Vec<TokenTree>, span: Span) -> TokenStream {
        let first_slot = self.slots;
        let live = self.patch(value.clone());
        // What a constant calls is a `const fn`, which cannot wait for anything.
        if self.is_optimising && self.slots > first_slot + 1 && optimising::is_plain(&value, true) {
            let signature = Signature { output: [&written("->", span), ty].concat(), owned: Vec::new() };
            return self.gated(value, signature, live, first_slot, span);
        }
        live
    }

    /// `__tune::Live<Type> = __tune::Live(|| value)`
    fn constant(&mut self, ty: Vec<TokenTree>, value: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
        let live = self.initialiser(&ty, value, span);
        let closure = parsed("#[inline(always)]").take_while(|_| self.is_optimising).chain(written("||", span));
        let value = vec![parenthesised(closure.chain(live), span)];
        [written("__tune :: Live <", span), ty, written("> = __tune :: Live", span), value].concat()
    }

    /// What a group holds once it is patched. `before` is what stands before it.
    fn inside(&mut self, group: &Group, before: &mut Vec<TokenTree>) -> TokenStream {
        let (first_slot, earlier_uses, was_optimising) = (self.slots, self.uses, self.is_optimising);
        // What looks like a function among a macro's arguments may have to stay as it is.
        self.is_optimising &= !is_macro_call(before);
        let mut inside = self.patch(group.stream().into_iter().collect());
        self.is_optimising = was_optimising;
        let slots = self.slots - first_slot;
        if slots == 0 && self.uses == earlier_uses {
            return inside;
        }
        if self.is_optimising && optimising::is_function(before, group) {
            if let Some(signature) = optimising::leaf_signature(before, group).filter(|_| slots > 0) {
                inside = self.gated(group.stream().into_iter().collect(), signature, inside, first_slot, group.span());
                if slots <= MAX_INLINED_SLOTS {
                    optimising::keep_inlined(before, "#[inline(always)]");
                }
            } else if optimising::is_small(group) {
                optimising::keep_inlined(before, "#[inline]");
            }
        }
        inside.extend(assertion::message(before, group));
        inside
    }

    /// `if GATE.is_open() { code } else { __tune::apart(move || -> Type { let _ = &owned; live }) }`
    fn gated(
        &mut self,
        code: Vec<TokenTree>,
        Signature { output, owned }: Signature,
        live: TokenStream,
        first_slot: usize,
        span: Span,
    ) -> TokenStream {
        self.keeps_literals = true;
        let plain = self.patch(code);
        self.keeps_literals = false;
        self.gates.push(first_slot..self.slots);
        let gate = format!("{}_{first_slot}", self.instructions.table);
        // A closure would take copies of single fields, and drops what it takes in the order of first mention.
        let captures = owned.into_iter().flat_map(|name| parsed("let _ = &").chain([name]).chain(parsed(";")));
        let closure = parsed("move ||").chain(output).chain([braced(captures.chain(live).collect(), span)]);
        let run = parsed("__tune::apart").chain([parenthesised(closure, Span::call_site())]);
        let open = parsed(&format!("if {gate}.is_open()")).chain([braced(plain, span)]);
        open.chain(parsed("else")).chain([braced(run.collect(), span)]).collect()
    }
}

/// Whether these tokens end in `name!` or `macro_rules! name`.
fn is_macro_call(before: &[TokenTree]) -> bool {
    match before {
        [.., TokenTree::Ident(_), bang] if is_punct(bang, '!') => true,
        [.., TokenTree::Ident(keyword), _, _] => keyword.to_string() == "macro_rules",
        _ => false,
    }
}
