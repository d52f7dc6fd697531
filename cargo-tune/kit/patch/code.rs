//! Writes the small pieces of code that the patcher puts together.

use proc_macro::{Span, TokenTree};

use crate::instructions::{Hook, Wrapping};
use crate::paths;
use crate::tokens::{braced, parenthesised, parsed, spanned, written};

/// Takes the start of the path that ends with `name` off `output`, and gives the whole.
pub fn take_path(output: &mut Vec<TokenTree>, name: TokenTree) -> Vec<TokenTree> {
    output.push(name);
    output.split_off(output.len() - paths::last_path(output).len())
}

/// A read, with what it needs around it in a scene.
pub fn wrapped(read: Vec<TokenTree>, wrapping: Wrapping, span: Span) -> Vec<TokenTree> {
    match wrapping {
        Wrapping::None => read,
        Wrapping::Braces => vec![braced(read, span)],
        Wrapping::Exact => vec![braced(call("__tune :: Exactly", read, span), span)],
    }
}

/// `let name = __tune::again(&name, value);`
pub fn again(name: &TokenTree, value: &[TokenTree]) -> Vec<TokenTree> {
    let span = name.span();
    let arguments = [&written("&", span), std::slice::from_ref(name), &written(",", span), value].concat();
    let head = [written("let", span), vec![name.clone()], written("=", span)].concat();
    [head, call("__tune :: again", arguments, span), written(";", span)].concat()
}

/// `__tune_bevy::name!(arguments expression)`
pub fn hooked(hook: &Hook, expression: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
    let arguments = spanned(parsed(&hook.arguments), span).chain(expression).collect();
    call(&format!("__tune_bevy :: {} !", hook.name), arguments, span)
}

/// What a call of wgpu's `include_wgsl!` gives, with the text that `read` makes of the file's.
pub fn descriptor(included: Vec<TokenTree>, read: impl FnOnce(Vec<TokenTree>) -> Vec<TokenTree>) -> Vec<TokenTree> {
    let [path @ .., name, bang, file] = &included[..] else { return included };
    let span = name.span();
    let wgpu = if path.is_empty() { written("wgpu ::", span) } else { path.to_vec() };
    let text = read([written("include_str", span), vec![bang.clone(), file.clone()]].concat());
    let source = call("ShaderSource :: Wgsl", [text, method("into", [], span)].concat(), span);
    let fields = [written("source :", span), wgpu.clone(), source, written(", ..", span), included].concat();
    [wgpu, written("ShaderModuleDescriptor", span), vec![braced(fields, span)]].concat()
}

/// `function(arguments)`
pub fn call(function: &str, arguments: Vec<TokenTree>, span: Span) -> Vec<TokenTree> {
    [written(function, span), vec![parenthesised(arguments, span)]].concat()
}

/// `.name(arguments)`
pub fn method(name: &str, arguments: impl IntoIterator<Item = TokenTree>, span: Span) -> Vec<TokenTree> {
    [written(&format!(". {name}"), span), vec![parenthesised(arguments, span)]].concat()
}
