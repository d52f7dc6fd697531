//! Enums that can be tuned.

/// A fieldless enum that tells its own variants. Derive it for one that tune cannot find in the source, as when a macro
/// declares it.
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
    label = "not a literal, a named colour, nor a variant that tune can find",
    note = "for a fieldless enum, add `#[derive(tune_runtime::Choice)]`; otherwise wrap an expression that holds literals",
    note = "a dependency's names are found only once `cargo fetch` has downloaded all the workspace's packages"
)]
pub trait Choice: Sized {
    /// The names of the variants, in order.
    const VARIANTS: &'static [&'static str];

    /// The variant with this index in [`Choice::VARIANTS`].
    fn variant(index: usize) -> Option<Self>;
}
