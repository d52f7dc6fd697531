//! Tells from a name whether it has to do with a colour.

const COLOUR_NOUNS: [&str; 3] = ["color", "colour", "tint"];
const SPACES: [&str; 7] = ["rgb", "bgr", "hsl", "hsv", "hwb", "lch", "oklab"];

pub fn mentions_colour(name: &str) -> bool {
    let name = name.to_lowercase();
    COLOUR_NOUNS.iter().chain(&SPACES).any(|word| name.contains(word))
}

/// Whether a name has a colour space in it, or ends in a word for a colour, as `Color32` and `color_u8` do.
pub fn is_about_a_colour(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.trim_end_matches(char::is_numeric);
    let stem = stem.trim_end_matches("_u").trim_end_matches("_f");
    COLOUR_NOUNS.iter().any(|noun| stem.ends_with(noun)) || SPACES.iter().any(|space| name.contains(space))
}
