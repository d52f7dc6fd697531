//! The macros that users call.

/// Makes a literal live, or every literal in an expression.
///
/// It takes any integer, float, bool, char or string literal, and has the type that the bare
/// literal would have.
///
/// ```
/// # use tune_runtime::tune;
/// # struct Rgb(f32, f32, f32);
/// let lives: u8 = tune!(3);
/// let drag = tune!(0.02, range = 0.0..=1.0, step = 0.01);
/// let sky = tune!(Rgb(0.2, 0.4, 0.9), color, group = "Look");
/// let tick = tune!(1.0 / 60.0);
/// ```
///
/// | Option | Effect |
/// |---|---|
/// | `range = 0.0..=1.0` | Refuses values outside it, and sets the slider's ends. Either end may be left out. |
/// | `step = 0.1` | How far one step of the control goes. |
/// | `log` | A logarithmic slider. |
/// | `name = "Jump height"` | The name to show, in place of the binding, field or call around it. |
/// | `group = "Player"` | The heading to show, in place of the file and function. |
/// | `color` | A colour picker, for three or four numbers or one hex integer. |
#[macro_export]
macro_rules! tune {
    ($($arguments:tt)*) => { $crate::__private::tune!($crate $($arguments)*) };
}

/// Draws a number as a live graph in the panel, with a mark at each edit.
///
/// It never blocks, and does nothing while no panel is open. Its arguments are evaluated in every
/// build; in a release build nothing else is left.
///
/// ```
/// # let height = 1.5_f32;
/// tune_runtime::plot!("height", height);
/// ```
#[macro_export]
macro_rules! plot {
    ($name:expr, $value:expr $(,)?) => {
        $crate::__private::plot($name, $value)
    };
}

/// Compiles a data file or a catalog into the program, which then needs no files, as on the web.
///
/// The path starts at the folder of the package's `Cargo.toml`. In a live program the file still
/// reloads and is tuned, because the host sends its text.
///
/// ```text
/// let tuning = Data::<Tuning>::load(embed!("assets/tuning.json"))?;
/// ```
#[cfg(feature = "data")]
#[macro_export]
macro_rules! embed {
    ($path:literal $(,)?) => {
        $crate::__private::embed(
            $path,
            ::core::concat!(::core::env!("CARGO_PKG_NAME"), ":", $path),
            ::core::include_str!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", $path)),
        )
    };
}
