//! Reading and spelling char and string literals.

pub(super) fn parse_char(spelling: &str) -> Result<String, String> {
    let value = unescape(between(spelling, "'", "'")?)?;
    if value.chars().count() == 1 { Ok(value) } else { Err(format!("`{spelling}` is not one character")) }
}

pub(super) fn parse_string(spelling: &str) -> Result<String, String> {
    // rustc reads every CRLF as LF, inside literals too.
    let spelling = spelling.replace("\r\n", "\n");
    match raw_hashes(&spelling) {
        Some(count) => {
            let hashes = "#".repeat(count);
            between(&spelling, &format!("r{hashes}\""), &format!("\"{hashes}")).map(str::to_owned)
        }
        None => unescape(between(&spelling, "\"", "\"")?),
    }
}

fn raw_hashes(spelling: &str) -> Option<usize> {
    Some(spelling.strip_prefix('r')?.bytes().take_while(|&byte| byte == b'#').count())
}

fn between<'a>(spelling: &'a str, open: &str, close: &str) -> Result<&'a str, String> {
    let inside = spelling.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
    inside.ok_or_else(|| format!("the closing `{close}` is missing"))
}

fn unescape(mut rest: &str) -> Result<String, String> {
    let mut value = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once('\\') {
        value += before;
        if after.starts_with('\n') {
            rest = after.trim_start_matches([' ', '\t', '\n', '\r']);
            continue;
        }
        let (character, length) = escape_at(after)
            .ok_or_else(|| format!("`\\{}` is not a valid escape", after.chars().next().unwrap_or(' ')))?;
        value.push(character);
        rest = &after[length..];
    }
    Ok(value + rest)
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape_at(text: &str) -> Option<(char, usize)> {
    let code = |digits: &str| {
        let digits = digits.replace('_', "");
        char::from_u32(u32::from_str_radix(&digits, 16).ok().filter(|_| !digits.starts_with('+'))?)
    };
    Some(match text.chars().next()? {
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        '0' => ('\0', 1),
        same @ ('\\' | '\'' | '"') => (same, 1),
        'x' => (code(text.get(1..3)?).filter(char::is_ascii)?, 3),
        'u' => {
            let (digits, _) = text.strip_prefix("u{")?.split_once('}')?;
            (code(digits)?, digits.len() + 3)
        }
        _ => return None,
    })
}

pub(super) fn spell_char(original: &str, value: &str) -> String {
    quote(original, value, '\'', None)
}

pub(super) fn spell_string(original: &str, value: &str, line_end: &str) -> String {
    let fits_raw = !value.chars().any(|c| is_hidden(c) && !matches!(c, '\n' | '\t'));
    if let Some(had) = raw_hashes(original).filter(|_| fits_raw) {
        let run_after_quote = |rest: &str| rest.bytes().take_while(|&byte| byte == b'#').count() + 1;
        let count = value.split('"').skip(1).map(run_after_quote).max().unwrap_or(0).max(had);
        if count <= 255 {
            let hashes = "#".repeat(count);
            return format!("r{hashes}\"{}\"{hashes}", value.replace('\n', line_end));
        }
    }
    let breaks_lines = original.lines().rev().skip(1).any(|line| !line.ends_with('\\'));
    quote(original, value, '"', breaks_lines.then_some(line_end))
}

fn quote(original: &str, value: &str, mark: char, line_end: Option<&str>) -> String {
    let ascii_only = original.is_ascii() && original.contains("\\u{");
    let mut spelled = String::from(mark);
    for character in value.chars() {
        match character {
            '\n' => spelled += line_end.unwrap_or("\\n"),
            '\r' | '\t' | '\0' | '\\' => spelled.extend(character.escape_debug()),
            _ if character == mark => spelled.extend(['\\', mark]),
            _ if is_hidden(character) || (ascii_only && !character.is_ascii()) => {
                spelled.extend(character.escape_unicode());
            }
            _ => spelled.push(character),
        }
    }
    spelled.push(mark);
    spelled
}

/// Characters that a reader of the source could not see. rustc denies those that reorder text.
pub(crate) fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}
