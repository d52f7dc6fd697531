//! Carries out the instructions for one item.
//!
//! A constant becomes a call of the agent's `constant!`, and a loop one of `hoist!`. The macros of the runtime
//! call the same two.

use std::collections::HashMap;
use std::mem::{replace, take};

use proc_macro::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};

use crate::code::{again, call, descriptor, hooked, method, take_path, wrapped};
use crate::instructions::{AFTER_ITEM, Action, Hook, Instructions, Menu, Need, Role, Wrapping};
use crate::tokens::{at, braced, bracketed, is_macro_call, is_punct, is_word, parenthesised, parsed, written};
use crate::{assertion, inlining};

/// What is being written.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Code,
    /// A constant's value with none of its parts live.
    Compiled,
    /// The body of a loop, whose values are declared before it.
    Hoisted,
}

struct Patcher<'a> {
    instructions: &'a Instructions,
    is_optimised: bool,
    is_in_macro: bool,
    mode: Mode,
    /// What declares the values of the constant or the loop that is being written.
    declarations: Vec<TokenTree>,
    /// The slots of that constant.
    parts: Vec<usize>,
    /// How many literals and uses of constants have been met.
    changes: usize,
    /// For each variable that a loop computes again, the statement that does so.
    variables: HashMap<usize, Vec<TokenTree>>,
    /// Where the expression starts that was last put in a hook.
    hooked: (usize, usize),
}

/// The item with live reads, and the statics that they need.
pub fn patch(instructions: &Instructions, item: Vec<TokenTree>) -> TokenStream {
    let mut patcher = Patcher {
        instructions,
        is_optimised: std::env::var_os("TUNE_OPTIMISED").is_some(),
        is_in_macro: false,
        mode: Mode::Code,
        declarations: Vec::new(),
        parts: Vec::new(),
        changes: 0,
        variables: HashMap::new(),
        hooked: AFTER_ITEM,
    };
    let mut output = patcher.patch(item);
    if let Some(hook) = instructions.hooks.get(&AFTER_ITEM) {
        output.extend(hooked(hook, Vec::new(), Span::call_site()).into_iter().chain(parsed(";")));
    }
    output.into_iter().chain(parsed(&instructions.statics)).collect()
}

impl<'a> Patcher<'a> {
    fn patch(&mut self, tokens: Vec<TokenTree>) -> Vec<TokenTree> {
        let mut output: Vec<TokenTree> = Vec::with_capacity(tokens.len());
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let span = token.span();
            if let Some(hook) = self.hook_at(span) {
                let is_inside = |next: &TokenTree| (next.span().line(), next.span().column()) < hook.end;
                let expression = [token].into_iter().chain(std::iter::from_fn(|| tokens.next_if(is_inside))).collect();
                output.extend(hooked(hook, self.patch(expression), span));
                continue;
            }
            let (action, wrapping) = self.instructions.action_at(span).map(|(action, it)| (action, *it)).unzip();
            let wrap = |read| wrapped(read, wrapping.unwrap_or(Wrapping::None), span);
            match (action, token) {
                (
                    Some(Action::Literal { role, .. } | Action::Name { role, .. } | Action::Fraction { role, .. }),
                    token,
                ) if self.leaves(*role) => {
                    output.push(token);
                }
                (Some(Action::Literal { role, slot, ty }), first) => {
                    let number = is_punct(&first, '-').then(|| tokens.next()).flatten();
                    output.extend(wrap(self.literal(*role, *slot, ty, [first].into_iter().chain(number).collect())));
                }
                (Some(&Action::Name { role, slot, menu }), name) => {
                    let path = take_path(&mut output, name);
                    output.extend(wrap(self.name(role, slot, &self.instructions.menus[menu], path)));
                }
                (Some(&Action::Fraction { slot, .. }), name) => {
                    let function = take_path(&mut output, name);
                    output.extend(wrap(self.fraction(slot, function, Vec::from_iter(tokens.next()))));
                }
                (Some(&Action::Included { role, slot, is_descriptor }), name) if !self.leaves(role) => {
                    let call = [take_path(&mut output, name), tokens.by_ref().take(2).collect()].concat();
                    let mut read = |text| self.literal(role, slot, "", text);
                    output.extend(wrap(if is_descriptor { descriptor(call, read) } else { read(call) }));
                }
                (Some(Action::Keep), _) if self.mode != Mode::Compiled => {
                    let array = self.patch(Vec::from_iter(tokens.next()));
                    output.extend([written("__tune :: read :: keep", span), vec![parenthesised(array, span)]].concat());
                }
                (Some(&Action::Variable { number }), keyword) => {
                    output.push(keyword);
                    let pattern: Vec<_> = std::iter::from_fn(|| tokens.next_if(|it| !is_punct(it, '='))).collect();
                    let rest = self.patch(std::iter::from_fn(|| tokens.next_if(|it| !is_punct(it, ';'))).collect());
                    self.variables.insert(number, again(&pattern[0], &rest[1..]));
                    output.extend([pattern, rest].concat());
                }
                (Some(Action::Again { variables }), TokenTree::Group(body)) => {
                    // The body stays a block of its own, since its items may hide what the statements name.
                    let inner = Group::new(Delimiter::Brace, self.inside(&body, &mut output)).into();
                    let statements = variables.iter().flat_map(|number| self.variables.get(number)).flatten().cloned();
                    output.push(braced(statements.chain([inner]).chain(written(";", span)), span));
                }
                (Some(Action::Constant), first) => {
                    let ty = [first].into_iter().chain(tokens.by_ref().take_while(|token| !is_punct(token, '=')));
                    let ty = ty.collect();
                    let value = std::iter::from_fn(|| tokens.next_if(|token| !is_punct(token, ';'))).collect();
                    let is_static = matches!(&output[..], [.., keyword, _, _] if is_word(keyword, "static"));
                    output.extend(self.constant(if is_static { "static" } else { "const" }, ty, value));
                }
                (Some(&Action::Use { role, number, need }), name) => {
                    let path = take_path(&mut output, name);
                    output.extend(wrap(self.use_constant(role, number, need, path)));
                }
                (Some(Action::Loop), first) if self.is_optimised && !self.is_in_macro => {
                    let is_body =
                        |it: &TokenTree| matches!(it, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
                    let head = [first].into_iter().chain(std::iter::from_fn(|| tokens.next_if(|it| !is_body(it))));
                    let head = head.collect();
                    output.extend(self.hoist(head, Vec::from_iter(tokens.next())));
                }
                (_, TokenTree::Group(group)) if self.instructions.touch(span) => {
                    let inside = self.inside(&group, &mut output);
                    output.push(at(Group::new(group.delimiter(), inside), span));
                }
                (_, token) => output.push(token),
            }
        }
        output
    }

    /// Gives a hook only once, since its expression starts at the same token. A loop's values could not be held in one.
    fn hook_at(&mut self, span: Span) -> Option<&'a Hook> {
        let hooks = Some(&self.instructions.hooks).filter(|hooks| !hooks.is_empty() && self.mode == Mode::Code)?;
        let start = (span.line(), span.column());
        hooks.get(&start).filter(|_| replace(&mut self.hooked, start) != start)
    }

    /// What a group holds once it is patched. `before` is what stands before it.
    fn inside(&mut self, group: &Group, before: &mut Vec<TokenTree>) -> TokenStream {
        let (earlier_changes, was_in_macro) = (self.changes, self.is_in_macro);
        self.is_in_macro |= is_macro_call(before);
        let mut inside = self.patch(group.stream().into_iter().collect());
        self.is_in_macro = was_in_macro;
        if self.changes > earlier_changes {
            // What looks like a function among a macro's arguments may have to stay as it is.
            if self.is_optimised && !self.is_in_macro {
                inlining::keep_inlined(before, group);
            }
            inside.extend(assertion::message(before, group));
        }
        inside.into_iter().collect()
    }

    /// Patches `code`. Gives that, and the declarations that it needs.
    fn write(&mut self, mode: Mode, code: Vec<TokenTree>) -> (Vec<TokenTree>, Vec<TokenTree>) {
        let outer = (replace(&mut self.mode, mode), take(&mut self.declarations));
        let code = self.patch(code);
        self.mode = outer.0;
        (code, replace(&mut self.declarations, outer.1))
    }

    /// Whether a value stays as it is written.
    fn leaves(&self, role: Role) -> bool {
        (role == Role::Structural && self.is_optimised) || (role == Role::Part && self.mode == Mode::Compiled)
    }

    /// The first arguments of a read: a table of slots and an index, each with its comma.
    fn slot(&self, slot: usize, span: Span) -> Vec<TokenTree> {
        let table = &self.instructions.table;
        // A macro may copy it into places of different types, and each copy must have a slot.
        if self.is_in_macro {
            let own = format!("__tune::Slot::new({table}[{slot}].description)");
            return parsed(&format!("{{ static OWN: [__tune::Slot; 1] = [{own}]; &OWN }}, 0,")).collect();
        }
        [written(&format!("& {table} ,"), span), vec![at(Literal::usize_unsuffixed(slot), span)], written(",", span)]
            .concat()
    }

    /// Reads a part of a constant before its initialiser, with a `method` of the pass. Gives the variable.
    fn part(&mut self, method: Vec<TokenTree>, slot: usize, argument: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
        self.parts.push(slot);
        let index = bracketed([at(Literal::usize_unsuffixed(slot), span)], span);
        let arguments =
            [written(&format!("& {}", self.instructions.table), span), vec![index], written(",", span), argument];
        self.declare(
            [written("__tune_pass .", span), method, vec![parenthesised(arguments.concat(), span)]].concat(),
            span,
        )
    }

    fn literal(&mut self, role: Role, slot: usize, ty: &str, literal: Vec<TokenTree>) -> Vec<TokenTree> {
        let span = literal[0].span();
        self.changes += 1;
        let generics = if ty.is_empty() { Vec::new() } else { written(&format!(":: < {ty} >"), span) };
        if role == Role::Part {
            return self.part([written("literal", span), generics].concat(), slot, literal, span);
        }
        let slot = self.slot(slot, span);
        let read = |compiled: Vec<TokenTree>| {
            [written("__tune :: read", span), generics, vec![parenthesised([slot, compiled].concat(), span)]].concat()
        };
        match self.mode {
            Mode::Hoisted => self.hold(literal, read(written("__tune_compiled", span)), span),
            _ => read(literal),
        }
    }

    fn name(&mut self, role: Role, slot: usize, menu: &Menu, path: Vec<TokenTree>) -> Vec<TokenTree> {
        let span = path[path.len() - 1].span();
        self.changes += 1;
        let ty = call("__tune :: menu !", vec![at(Literal::string(&menu.words), span)], span);
        let bits = match role {
            Role::Part => self.part(written("name", span), slot, ty, span),
            _ => call("__tune :: name", [self.slot(slot, span), ty].concat(), span),
        };
        let (prefix, comma) = (written(&menu.prefix, span), written(",", span));
        let names = menu.words.split(' ').take_while(|word| !word.starts_with('@'));
        let all = names.flat_map(|name| [&prefix[..], &written(name, span), &comma].concat());
        let arguments =
            [bits, comma.clone(), path, comma.clone(), vec![bracketed(all, span)], written(&menu.colour, span)];
        call("__tune :: choose !", arguments.concat(), span)
    }

    /// `argument` is the integer in its parentheses.
    fn fraction(&mut self, slot: usize, function: Vec<TokenTree>, argument: Vec<TokenTree>) -> Vec<TokenTree> {
        let span = function[function.len() - 1].span();
        self.changes += 1;
        let compiled = [written("__tune :: read :: choices :: Number :: new", span), argument].concat();
        let read = call("__tune :: read", [self.slot(slot, span), compiled].concat(), span);
        call("__tune :: call_with_number !", [function, written(",", span), read].concat(), span)
    }

    fn use_constant(&mut self, role: Role, number: usize, need: Need, path: Vec<TokenTree>) -> Vec<TokenTree> {
        self.changes += 1;
        let span = path[path.len() - 1].span();
        let call = |name: &str, arguments: Vec<TokenTree>| [path.clone(), method(name, arguments, span)].concat();
        let mut used = written(&format!("& {}_USES", self.instructions.table), span);
        used.push(bracketed([at(Literal::usize_unsuffixed(number), span)], span));
        let (compiled, live) = (call("__tune_compiled", Vec::new()), call("__tune_place", used));
        let suffix = if need == Need::Place { written(". value", span) } else { method("__tune_get", [], span) };
        let place = match (role, self.mode) {
            (Role::Part, Mode::Compiled) => compiled,
            (Role::Part, _) => self.declare(call("__tune_part", written("__tune_pass", span)), span),
            (_, Mode::Hoisted) if need == Need::Primitive => {
                return self.hold([compiled, suffix.clone()].concat(), [live, suffix].concat(), span);
            }
            (_, Mode::Hoisted) => self.hold(compiled, live, span),
            _ => live,
        };
        [place, suffix].concat()
    }

    fn variable(&self, span: Span) -> TokenTree {
        Ident::new(&format!("__tune_value{}", self.changes), span).into()
    }

    /// Reads a part of a constant before its initialiser. Gives the variable.
    fn declare(&mut self, read: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
        let variable = vec![self.variable(span)];
        let statement = [written("let", span), variable.clone(), written("=", span), read, written(";", span)];
        self.declarations.extend(statement.concat());
        variable
    }

    /// Declares a value of a loop. Gives what stands for it there.
    fn hold(&mut self, compiled: Vec<TokenTree>, read: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
        let variable = vec![self.variable(span)];
        let closure = [written("=> | __tune_compiled |", span), read, written(";", span)].concat();
        self.declarations.extend([variable.clone(), written("=", span), compiled, closure].concat());
        [variable, method("get", [], span)].concat()
    }

    /// `__tune::Constant<Type> = __tune::constant!(…)`
    fn constant(&mut self, keyword: &str, ty: Vec<TokenTree>, value: Vec<TokenTree>) -> Vec<TokenTree> {
        let (span, outer_parts) = (ty[0].span(), take(&mut self.parts));
        let (compiled, _) = self.write(Mode::Compiled, value.clone());
        let (live, reads) = self.write(Mode::Code, value);
        let slots = match replace(&mut self.parts, outer_parts)[..] {
            [] => "&[], 0, 0".to_owned(),
            ref parts => {
                format!("&{}, {}, {}", self.instructions.table, parts[0], parts[parts.len() - 1] + 1 - parts[0])
            }
        };
        let arguments = [
            [written(keyword, span), ty.clone(), written("=", span), compiled].concat(),
            written("; | __tune_pass |", span),
            vec![braced(reads, span)],
            [live, written(";", span), parsed(&slots).collect()].concat(),
        ];
        let call = [written("> = __tune :: constant !", span), vec![parenthesised(arguments.concat(), span)]];
        [written("__tune :: Constant <", span), ty, call.concat()].concat()
    }

    /// `head` is all of the loop before its `body`.
    fn hoist(&mut self, head: Vec<TokenTree>, body: Vec<TokenTree>) -> Vec<TokenTree> {
        let span = head[0].span();
        let position = |word| head.iter().position(|token| is_word(token, word)).expect("the loop is a `for`");
        let (keyword, middle) = (position("for"), position("in"));
        let items = self.patch(head[middle + 1..].to_vec());
        let (body, values) = self.write(Mode::Hoisted, body);
        if values.is_empty() {
            return [head[..=middle].to_vec(), items, body].concat();
        }
        let parts = [values, head[..keyword].to_vec(), head[keyword + 1..middle].to_vec(), items];
        let arguments = parts.into_iter().map(|part| bracketed(part, span)).chain(body);
        let call = [written("__tune :: hoist !", span), vec![parenthesised(arguments, span)], written(";", span)];
        // With the user's span, these braces would be warned of.
        vec![Group::new(Delimiter::Brace, call.concat().into_iter().collect()).into()]
    }
}
