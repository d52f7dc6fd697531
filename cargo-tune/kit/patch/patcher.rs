//! Carries out the instructions for one item.

use std::mem::replace;
use std::ops::Range;

use proc_macro::{Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};

use crate::assertion;
use crate::constant::{self, Constant};
use crate::gate::{self, Signature};
use crate::helper::{self, Header};
use crate::instructions::{Instructions, Step, position};
use crate::kernel::{self, Copies, Values};
use crate::optimising;
use crate::tokens::{at, is_macro_call, is_punct, parenthesised, written};

/// A gated function is copied into each caller only up to this many literals.
const MAX_INLINED_SLOTS: usize = 100;

/// Which copy of some code is being written.
#[derive(Clone, Copy, PartialEq)]
enum Version {
    /// The only one, or the live one of gated code.
    Live,
    /// The one that runs while its gate is open. Its constants are still live.
    Ungated,
    /// A constant's value with nothing live in it.
    Compiled,
    /// Those of a kernel or a helper.
    AsWritten,
    Hoisted,
    InPlace,
}

struct Patcher<'a> {
    instructions: &'a Instructions,
    /// Whether gates and hints are added here.
    is_optimising: bool,
    version: Version,
    /// Whether the code may run at compile time, where there are no kernels.
    is_in_constant: bool,
    /// Those of the kernel or the helper that is being written.
    values: Values,
    is_in_helper: bool,
    /// How many slots have been used, and those of each gate.
    slots: usize,
    gates: Vec<Range<usize>>,
    /// How many literals and uses of constants have been met.
    changes: usize,
    /// The constants that a compiled value has used.
    parts: Vec<Vec<TokenTree>>,
}

/// The item with live reads, and the statics that they need.
pub fn patch(instructions: &Instructions, item: Vec<TokenTree>) -> TokenStream {
    let is_optimising = std::env::var_os("TUNE_OPTIMISED").is_some();
    let mut patcher = Patcher {
        instructions,
        is_optimising,
        version: Version::Live,
        is_in_constant: false,
        values: Values::default(),
        is_in_helper: false,
        slots: 0,
        gates: Vec::new(),
        changes: 0,
        parts: Vec::new(),
    };
    let mut output = patcher.patch(item);
    if instructions.count != "0" {
        output.extend(gate::statics(instructions, &patcher.gates));
    }
    output
}

impl<'a> Patcher<'a> {
    fn patch(&mut self, tokens: Vec<TokenTree>) -> TokenStream {
        let mut output: Vec<TokenTree> = Vec::with_capacity(tokens.len());
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let span = token.span();
            let has_kernels = self.is_optimising && self.version == Version::Live && !self.is_in_constant;
            if let Some((end, frame)) = self.instructions.kernel_at(span).filter(|_| has_kernels) {
                let rest = std::iter::from_fn(|| tokens.next_if(|token| position(token.span()) < end));
                output.push(self.kernel([token].into_iter().chain(rest).collect(), frame, span));
                continue;
            }
            if let Some(call) = self.instructions.call_at(span, self.is_in_helper)
                && let (TokenTree::Ident(name), Version::AsWritten | Version::Hoisted) = (&token, self.version)
                && let Some(TokenTree::Group(arguments)) = tokens.next()
            {
                output.extend(self.call_helper(name, &arguments, call));
                continue;
            }
            match (self.instructions.step_at(span), token) {
                (Some(Step::Literal(slot, ty)), first) => {
                    let number = is_punct(&first, '-').then(|| tokens.next()).flatten();
                    output.extend(self.literal(*slot, ty, [first].into_iter().chain(number).collect(), span));
                }
                (Some(step @ (Step::Constant | Step::Kept)), first) => {
                    let ty = [first].into_iter().chain(tokens.by_ref().take_while(|token| !is_punct(token, '=')));
                    let ty = ty.collect();
                    let value = std::iter::from_fn(|| tokens.next_if(|token| !is_punct(token, ';'))).collect();
                    let was_in_constant = replace(&mut self.is_in_constant, true);
                    let constant = match step {
                        Step::Kept => self.with_both_values(ty, value, span).kept(constant::is_static(&output)),
                        _ => self.constant(ty, value, span),
                    };
                    self.is_in_constant = was_in_constant;
                    output.extend(constant);
                }
                (Some(step @ (Step::Use | Step::Place)), name) => {
                    output.push(name);
                    self.use_constant(matches!(step, Step::Place), &mut output, span);
                }
                (None, TokenTree::Group(group)) if self.instructions.touch(span) => {
                    let inside = self.inside(&group, &mut output);
                    let twins = self.twins(&group, &output, has_kernels);
                    output.push(at(Group::new(group.delimiter(), inside), span));
                    output.extend(twins);
                }
                (None, token) => output.push(token),
            }
        }
        output.into_iter().collect()
    }

    fn write(&mut self, version: Version, tokens: Vec<TokenTree>) -> TokenStream {
        let outer = replace(&mut self.version, version);
        let code = self.patch(tokens);
        self.version = outer;
        code
    }

    fn kernel(&mut self, code: Vec<TokenTree>, frame: usize, span: Span) -> TokenTree {
        // The first copy gathers the values.
        self.values = Values::default();
        let as_written = self.write(Version::AsWritten, code.clone());
        let hoisted = self.values.has_any_to_hoist().then(|| self.write(Version::Hoisted, code.clone()));
        let in_place = self.write(Version::InPlace, code);
        self.values.kernel(&self.instructions.table, frame, Copies { as_written, hoisted, in_place }, span)
    }

    /// The functions that go beside the one with this `body`, if that is a helper.
    fn twins(&mut self, body: &Group, before: &[TokenTree], has_kernels: bool) -> Vec<TokenTree> {
        let is_helper = has_kernels && self.instructions.is_helper(body) && optimising::is_function(before, body);
        let Some(header) = is_helper.then(|| Header::parse(optimising::header(before))).flatten() else {
            return Vec::new();
        };
        (self.values, self.is_in_helper) = (Values::default(), true);
        let versions = [Version::AsWritten, Version::Hoisted, Version::InPlace];
        let [as_written, hoisted, in_place] = versions.map(|it| self.write(it, body.stream().into_iter().collect()));
        self.is_in_helper = false;
        let take = header.take(self.values.fill_frame(&self.instructions.table), in_place);
        let hoisted = header.hoisted(self.values.read_frame(), hoisted, body.span());
        [take, header.written(as_written, body.span()), hoisted].concat()
    }

    fn call_helper(&mut self, name: &Ident, arguments: &Group, (frame, owner): &(usize, String)) -> [TokenTree; 2] {
        let twin = |kind| helper::twin_name(kind, &name.to_string());
        let mut patched = Group::new(arguments.delimiter(), self.patch(arguments.stream().into_iter().collect()));
        patched.set_span(arguments.span());
        if self.version == Version::Hoisted {
            let arguments = helper::with_last(&patched, &format!("&__tune_frame[{frame}..]"));
            return [Ident::new(&twin("hoisted"), name.span()).into(), arguments];
        }
        let take = if owner.is_empty() { twin("take") } else { format!("{owner}::{}", twin("take")) };
        self.values.add_helper(*frame, take);
        [Ident::new(&twin("written"), name.span()).into(), patched.into()]
    }

    fn literal(&mut self, slot: usize, ty: &str, literal: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
        self.slots = slot + 1;
        self.changes += 1;
        let is_shaping = self.instructions.is_shaping(span);
        match self.version {
            Version::Live => self.read(slot, ty, literal, span),
            Version::InPlace => self.read(slot, ty, vec![kernel::literal_name(slot, span)], span),
            Version::Hoisted if !is_shaping => vec![kernel::value_name(slot, span)],
            Version::AsWritten => {
                self.values.add_literal(slot, ty, literal.clone(), is_shaping);
                literal
            }
            Version::Ungated | Version::Compiled | Version::Hoisted => literal,
        }
    }

    /// `__tune::read::<Type>(&TABLE, slot, literal)`
    fn read(&self, slot: usize, ty: &str, literal: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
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
        self.changes += 1;
        let path = constant::last_path(output).to_vec();
        let is_compiled = match self.version {
            Version::Live | Version::Ungated | Version::InPlace => false,
            Version::Compiled => {
                self.parts.push(path);
                true
            }
            Version::AsWritten => {
                self.values.add_constant(&path, self.instructions.is_shaping(span));
                true
            }
            Version::Hoisted => match self.values.held_constant(&path) {
                Some(variable) => {
                    output.splice(output.len() - path.len().., [variable]);
                    false
                }
                None => true,
            },
        };
        let getter = if is_place { ". __tune_kept" } else { ". __tune_get" };
        output.extend(written(&format!("{getter}{}", if is_compiled { "_compiled" } else { "" }), span));
        output.push(parenthesised([], span));
        if is_place {
            output.extend(written(". value", span));
        }
    }

    fn with_both_values(&mut self, ty: Vec<TokenTree>, value: Vec<TokenTree>, span: Span) -> Constant<'a> {
        let first_slot = self.slots;
        let live = self.initialiser(&ty, value.clone(), span);
        let outer_parts = std::mem::take(&mut self.parts);
        let compiled = self.write(Version::Compiled, value);
        let parts = replace(&mut self.parts, outer_parts);
        Constant { ty, compiled, live, table: &self.instructions.table, slots: first_slot..self.slots, parts, span }
    }

    /// A constant's value with live reads.
    fn initialiser(&mut self, ty: &[TokenTree], value: Vec<TokenTree>, span: Span) -> TokenStream {
        let first_slot = self.slots;
        let live = self.patch(value.clone());
        // What a constant calls is a `const fn`, which cannot wait for anything.
        if self.is_optimising
            && self.version == Version::Live
            && self.slots > first_slot + 1
            && optimising::is_plain(&value, true)
        {
            let signature = Signature { output: [&written("->", span), ty].concat(), owned: Vec::new() };
            return self.gated(value, signature, live, first_slot, span);
        }
        live
    }

    fn constant(&mut self, ty: Vec<TokenTree>, value: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
        // A closure in it may name the constant itself, whose stamp would then have no end.
        if self.is_optimising && optimising::is_plain(&value, true) {
            return self.with_both_values(ty, value, span).live_with_stamp();
        }
        let live = self.initialiser(&ty, value, span);
        constant::live(&ty, "new", written("||", span).into_iter().chain(live), span)
    }

    /// What a group holds once it is patched. `before` is what stands before it.
    fn inside(&mut self, group: &Group, before: &mut Vec<TokenTree>) -> TokenStream {
        let (first_slot, earlier_changes, was_optimising) = (self.slots, self.changes, self.is_optimising);
        // What looks like a function among a macro's arguments may have to stay as it is.
        self.is_optimising &= !is_macro_call(before);
        let mut inside = self.patch(group.stream().into_iter().collect());
        self.is_optimising = was_optimising;
        if self.changes == earlier_changes {
            return inside;
        }
        if self.is_optimising && self.version == Version::Live && optimising::is_function(before, group) {
            let slots = self.slots - first_slot;
            if let Some(signature) = gate::leaf_signature(before, group).filter(|_| slots > 0) {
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

    /// Puts `code` and its `live` copy behind a gate for the slots from `first_slot` on.
    fn gated(
        &mut self,
        code: Vec<TokenTree>,
        signature: Signature,
        live: TokenStream,
        first_slot: usize,
        span: Span,
    ) -> TokenStream {
        let plain = self.write(Version::Ungated, code);
        self.gates.push(first_slot..self.slots);
        signature.gated(&format!("{}_{first_slot}", self.instructions.table), plain, live, span)
    }
}
