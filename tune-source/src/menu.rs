//! What a variant or a named colour can be changed to.
//!
//! A menu travels as words: in a slot's type, in the agent's messages and in the store. The names come first, since
//! the agent numbers them.

use std::sync::Arc;

/// The names that can stand in one place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Menu {
    /// In the order of their declaration.
    pub names: Vec<String>,
    /// Whether they are those of one of the workspace's own enums.
    pub is_own: bool,
    /// Set if they are colours.
    pub palette: Option<Arc<Palette>>,
}

/// What it takes to show named colours, and to write one that has no name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    /// Their type.
    pub model: &'static Model,
    /// A path that names that type where the colour stands.
    pub type_path: String,
    /// The module that a glob brings the names from, if it holds nothing else.
    pub glob: String,
    /// Each name's colour, as `#rrggbb` or `#rrggbbaa`.
    pub swatches: Vec<String>,
}

/// How a library's colour is made from four numbers. Nothing in its source says in which space they are.
#[derive(Debug, PartialEq, Eq)]
pub struct Model {
    /// The crate that declares the type, and the type's name there.
    pub name: (&'static str, &'static str),
    /// Its constructor from red, green, blue and alpha.
    pub with_alpha: &'static str,
    /// The one without alpha, if it has one.
    pub opaque: Option<&'static str>,
    /// Whether they go from 0 to 255, and not from 0.0 to 1.0.
    pub has_bytes: bool,
    /// Whether they are linear light, and not sRGB.
    pub is_linear: bool,
    /// Whether the first three are multiplied by alpha.
    pub is_premultiplied: bool,
}

const FLOATS: Model = Model {
    name: ("", ""),
    with_alpha: "new",
    opaque: None,
    has_bytes: false,
    is_linear: false,
    is_premultiplied: false,
};
const EGUI: Model =
    Model { with_alpha: "from_rgba_premultiplied", opaque: Some("from_rgb"), is_premultiplied: true, ..FLOATS };

static MODELS: [Model; 9] = [
    Model { name: ("bevy_color", "Color"), with_alpha: "srgba", opaque: Some("srgb"), ..FLOATS },
    Model { name: ("bevy_color", "Srgba"), opaque: Some("rgb"), ..FLOATS },
    Model { name: ("bevy_color", "LinearRgba"), opaque: Some("rgb"), is_linear: true, ..FLOATS },
    Model { name: ("bevy_render", "Color"), with_alpha: "rgba", opaque: Some("rgb"), ..FLOATS },
    Model { name: ("macroquad", "Color"), ..FLOATS },
    Model { name: ("ecolor", "Color32"), has_bytes: true, ..EGUI },
    Model { name: ("ecolor", "Rgba"), is_linear: true, ..EGUI },
    Model { name: ("raylib", "Color"), has_bytes: true, ..FLOATS },
    Model { name: ("raylib_sys", "Color"), has_bytes: true, ..FLOATS },
];

impl Model {
    /// That of a library's type, if it is a colour that tune knows how to write.
    pub fn of(library: &str, name: &str) -> Option<&'static Self> {
        MODELS.iter().find(|model| model.name == (library, name))
    }
}

impl Menu {
    /// Its words, with a space between them.
    pub fn spell(&self) -> String {
        let mut words = self.names.clone();
        words.extend(self.is_own.then(|| "@own".to_owned()));
        if let Some(Palette { model, type_path, glob, swatches }) = self.palette.as_deref() {
            words.push(format!("@colours,{},{},{type_path},{glob}", model.name.0, model.name.1));
            words.extend_from_slice(swatches);
        }
        words.join(" ")
    }

    /// The opposite of [`Menu::spell`]. The words may come from any program, so what is no name is left out.
    pub fn parse(words: &str) -> Self {
        let words = || words.split(' ');
        let names: Vec<String> = words().filter(|word| crate::literal::is_variant(word)).map(str::to_owned).collect();
        let palette = words().find_map(|word| word.strip_prefix("@colours,")).and_then(|header| {
            let [library, name, type_path, glob] = header.split(',').collect::<Vec<_>>()[..] else { return None };
            let is_path = type_path.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | ':'));
            let swatches: Vec<String> = words().filter_map(plain_colour).collect();
            let (model, type_path, glob) = (Model::of(library, name)?, type_path.to_owned(), glob.to_owned());
            (is_path && swatches.len() == names.len()).then(|| Arc::new(Palette { model, type_path, glob, swatches }))
        });
        Self { names, is_own: words().any(|word| word == "@own"), palette }
    }
}

/// The plain form of `#rrggbb` or `#rrggbbaa`: in lower case, and with no alpha if it is opaque.
pub(crate) fn plain_colour(text: &str) -> Option<String> {
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    let digits = digits.to_ascii_lowercase();
    match digits.len() {
        8 if digits.ends_with("ff") => Some(format!("#{}", &digits[..6])),
        6 | 8 => Some(format!("#{digits}")),
        _ => None,
    }
}
