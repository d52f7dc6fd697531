//! Whether options suit the literals that they are about.

use proc_macro2::Span;
use syn::Error;
use tune_source::{Kind, Literal, Options, Rules};

pub fn literal(options: &Options, literal: &Literal, span: Span) -> Result<(), Error> {
    if options.range.is_none() || !literal.kind.is_number() {
        return Ok(());
    }
    let checked = Rules::new(literal.kind, &[], options).check(&literal.value);
    checked.map(drop).map_err(|reason| Error::new(span, format!("{reason}; change the value or widen the range")))
}

pub fn options(options: &Options, literals: &[Literal]) -> Result<(), &'static str> {
    let numbers: Vec<Kind> = literals.iter().map(|literal| literal.kind).filter(|kind| kind.is_number()).collect();
    if literals.is_empty() {
        Ok(())
    } else if numbers.is_empty() && (options.range.is_some() || options.step.is_some() || options.log) {
        Err("`range`, `step` and `log` are for numbers; remove them here")
    } else if options.color && !matches!(numbers[..], [Kind::Int] | [_, _, _] | [_, _, _, _]) {
        Err("`color` needs three or four numbers, or one integer such as `0xFF8800`")
    } else {
        Ok(())
    }
}
