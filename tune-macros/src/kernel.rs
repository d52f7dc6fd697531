//! Writes a kernel of a `#[tunable]` function: a loop that takes its values on entry, and then runs one of three copies.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

/// A live literal in a kernel.
pub struct Value {
    /// An expression for its slot.
    pub slot: TokenStream,
    /// The literal with its sign, and its type as `::<f32>` if the code around it declares one.
    pub literal: TokenStream,
    pub ty: Option<TokenStream>,
    /// Whether the hoisted copy has it as it was compiled.
    pub is_shaping: bool,
    pub span: Span,
}

/// The kernel that is being written. Its tokens are expanded once for each live copy, the one in place first.
#[derive(Default)]
pub struct Kernel {
    values: Vec<Value>,
    /// In the hoisted copy, how many values have been met.
    hoisted: Option<usize>,
}

fn variable(kind: &str, index: usize, span: Span) -> Ident {
    Ident::new(&format!("__tune_{kind}{index}"), span)
}

impl Kernel {
    /// What stands for the next value.
    pub fn read(&mut self, runtime: &TokenStream, value: Value) -> TokenStream {
        let span = value.span;
        let Some(met) = &mut self.hoisted else {
            let [slot, literal] = ["slot", "literal"].map(|kind| variable(kind, self.values.len(), span));
            let ty = value.ty.clone();
            self.values.push(value);
            return quote!(#runtime::__private::use_tunable_for_constants #ty(#slot, #literal));
        };
        let hoisted = variable("value", *met, span);
        *met += 1;
        if value.is_shaping { value.literal } else { quote!(#hoisted) }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Goes on to the hoisted copy. Says whether that differs from the code as it was written.
    pub fn start_hoisting(&mut self) -> bool {
        self.hoisted = Some(0);
        self.values.iter().any(|value| !value.is_shaping)
    }

    /// `copies` are the code as it was written, hoisted and in place, each in braces.
    pub fn write(&self, runtime: &TokenStream, copies: (TokenStream, Option<TokenStream>, TokenStream)) -> TokenStream {
        let (as_written, hoisted, in_place) = copies;
        let takes = self.values.iter().enumerate().map(|(index, value)| {
            let Value { slot: own_slot, literal: compiled, ty, is_shaping, span } = value;
            let [slot, literal, value] = ["slot", "literal", "value"].map(|kind| variable(kind, index, *span));
            quote! {
                let (#slot, #literal) = (#own_slot, #compiled);
                let #value = #runtime::__private::take #ty(#slot, #literal, &mut __tune_way, #is_shaping);
            }
        });
        let hoisted = hoisted.map(|copy| quote!(#runtime::__private::Way::Hoisted => #copy));
        quote!({
            let mut __tune_way = #runtime::__private::Way::at_entry();
            #(#takes)*
            match __tune_way {
                #runtime::__private::Way::AsWritten => #as_written
                #hoisted
                _ => #in_place
            }
        })
    }
}
