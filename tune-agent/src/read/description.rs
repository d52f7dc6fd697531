//! Reads the string that tells which site a slot is. `tune_source::describe` writes it.

/// A site as it was compiled.
#[derive(Clone, Copy, Debug)]
pub struct Description<'a> {
    /// The root of the workspace, or nothing if the site's package lies outside it.
    pub root: &'a str,
    /// Its file, with links resolved.
    pub file: &'a str,
    /// What the host and the program both call it.
    pub key: u64,
    /// Whether it is a literal in a function, which only `--auto` made live.
    pub is_bare: bool,
    /// Its line.
    pub line: u32,
    /// Its column.
    pub column: u32,
    /// What it is recognised by.
    pub anchor: &'a str,
    /// What rustc was told about its crate. It is empty under `--auto`.
    pub compiled_crate: &'a str,
    /// Its value in plain form.
    pub value: &'a str,
}

impl<'a> Description<'a> {
    /// Its fields stand in that order, with a NUL between them.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut fields = text.splitn(9, '\0');
        Some(Self {
            root: fields.next()?,
            file: fields.next()?,
            key: u64::from_str_radix(fields.next()?, 16).ok()?,
            is_bare: fields.next()? == "bare",
            line: fields.next()?.parse().ok()?,
            column: fields.next()?.parse().ok()?,
            anchor: fields.next()?,
            compiled_crate: fields.next()?,
            value: fields.next()?,
        })
    }
}
