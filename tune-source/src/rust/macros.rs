//! What is known about the arguments of common macros.

/// How a macro treats its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// Expressions, as `vec!` takes.
    Expressions,
    /// Expressions, except for a format string at this index.
    Format(usize),
    /// An expression, then a pattern with an optional guard.
    Matches,
    /// Literals that the macro itself reads, as `concat!` does.
    Literals,
    /// A logging macro: a format string, among arguments of its own design.
    Logging,
    /// Anything at all.
    Unknown,
}

impl Grammar {
    /// The grammar of `name!`.
    pub fn of(name: &str) -> Self {
        match name {
            "vec" | "dbg" => Self::Expressions,
            "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic" | "unreachable"
            | "todo" | "unimplemented" => Self::Format(0),
            "write" | "writeln" | "assert" | "debug_assert" => Self::Format(1),
            "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => Self::Format(2),
            "matches" => Self::Matches,
            "concat" | "stringify" | "env" | "option_env" | "include" | "include_str" | "include_bytes" | "cfg"
            | "compile_error" | "asm" | "global_asm" => Self::Literals,
            "trace" | "debug" | "info" | "warn" | "error" | "bail" | "anyhow" | "ensure" => Self::Logging,
            _ => Self::Unknown,
        }
    }
}
