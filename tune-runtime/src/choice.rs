//! Enums that can be tuned.

/// A fieldless enum whose variant can be picked from a drop-down. Derive it.
///
/// ```
/// use tune_runtime::{Choice, tune};
///
/// #[derive(Choice, Debug, PartialEq)]
/// enum Easing { Linear, Smooth }
///
/// assert_eq!(tune!(Easing::Smooth), Easing::Smooth);
/// ```
#[diagnostic::on_unimplemented(
    message = "there is nothing to tune in this `{Self}`",
    label = "not a literal, nor a variant of a `Choice`",
    note = "for a fieldless enum, add `#[derive(tune_runtime::Choice)]`; otherwise wrap an expression that holds literals"
)]
pub trait Choice: Sized {
    /// The names of the variants, in order.
    const VARIANTS: &'static [&'static str];

    /// The variant with this index in [`Choice::VARIANTS`].
    fn variant(index: usize) -> Option<Self>;
}
