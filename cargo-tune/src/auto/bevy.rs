//! Decides where a game's code is to call the Bevy plugin, whose macros are in its `auto.rs`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::names::Names;
use crate::survey::{BevyKind, SCENE_MACROS, Survey, TypeItem};

/// A call of one of the plugin's macros.
pub struct Hook {
    /// The expression that it takes last, or the item that it follows.
    pub span: Range<usize>,
    pub follows_item: bool,
    pub name: &'static str,
    /// Those before the expression.
    pub arguments: String,
}

/// Whether a file's package depends on Bevy. The build tells whether it really does.
pub fn is_of_game(survey: &Survey, file: usize) -> bool {
    let mut dependencies = survey.package(file).dependencies.iter();
    survey.files[file].is_in_program && dependencies.any(|it| matches!(&*it.name, "bevy" | "tune-bevy"))
}

/// What is known of the types of a game, by their names. Two of one name count as one, which only costs a declaration.
pub struct Types<'a> {
    in_components: HashSet<&'a str>,
    naming_entities: HashSet<&'a str>,
}

impl<'a> Types<'a> {
    pub fn of(survey: &'a Survey) -> Self {
        let (mut parts, mut wholes) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let files = (0..survey.files.len()).filter(|&file| is_of_game(survey, file));
        let all: Vec<&TypeItem> = files.flat_map(|file| &survey.files[file].outline.types).collect();
        for (whole, part) in all.iter().flat_map(|ty| ty.made_of.iter().map(|part| (&*ty.name, &**part))) {
            parts.entry(whole).or_default().push(part);
            wholes.entry(part).or_default().push(whole);
        }
        let components = all.iter().filter(|ty| ty.is_component).map(|ty| &*ty.name).collect();
        let entities = wholes.keys().copied().filter(|name| name.starts_with("Entity")).collect();
        Self { in_components: reached(components, &parts), naming_entities: reached(entities, &wholes) }
    }
}

fn reached<'a>(mut waiting: Vec<&'a str>, next: &HashMap<&str, Vec<&'a str>>) -> HashSet<&'a str> {
    let mut reached = HashSet::new();
    while let Some(name) = waiting.pop() {
        if reached.insert(name) {
            waiting.extend(next.get(name).into_iter().flatten());
        }
    }
    reached
}

pub struct Hooks<'a, 'b> {
    pub survey: &'a Survey,
    pub file: usize,
    pub names: &'a Names<'b>,
    pub types: &'a Types<'a>,
    /// The macros in whose arguments literals can be live.
    pub macros: &'a HashSet<String>,
    /// The bytes at which the file has a live value.
    pub reads: &'a BTreeSet<usize>,
}

impl Hooks<'_, '_> {
    /// In the order of their starts.
    pub fn all(&self) -> Vec<Hook> {
        let outline = &self.survey.files[self.file].outline;
        let mut hooks = Vec::new();
        let mut add = |span: &Range<usize>, name, arguments| {
            hooks.push(Hook { span: span.clone(), follows_item: name == "shape", name, arguments });
        };
        let is_rust = |name: &String| self.macros.contains(name) && !SCENE_MACROS.contains(&name.as_str());
        for code in outline.bevy_code.iter().filter(|code| code.macro_calls.iter().all(is_rust)) {
            match &code.kind {
                _ if outline.constant_at(code.span.start).is_some() => {}
                BevyKind::App => add(&code.span, "app", String::new()),
                BevyKind::Resource => add(&code.span, "resource", String::new()),
                BevyKind::Local => add(&code.span, "local", String::new()),
                BevyKind::Record { path, fields, base } => {
                    let has_read = |span: &Range<usize>| self.reads.range(span.clone()).next().is_some();
                    if !(has_read(&code.span) || base.is_some()) || !self.names.is_component(self.file, path) {
                        continue;
                    }
                    let whole = self.names.spell(self.file, path);
                    let is_pure = |needs| self.names.has_no_effects(self.file, needs);
                    let (following, others): (Vec<_>, Vec<_>) =
                        fields.iter().partition(|it| has_read(&it.value) && it.needs.as_ref().is_some_and(is_pure));
                    following.iter().for_each(|field| add(&field.value, "field", format!("{whole}, {},", field.name)));
                    if let Some(base) = base.as_ref().filter(|_| !others.is_empty()) {
                        let names: Vec<&str> = others.iter().map(|field| &*field.name).collect();
                        add(base, "base", format!("{whole}, [{}]", names.join(" ")));
                    }
                }
            }
        }
        for ty in outline.types.iter().filter(|ty| ty.can_be_declared && self.types.in_components.contains(&*ty.name)) {
            let names_entities = self.types.naming_entities.contains(&*ty.name);
            add(&ty.span, "shape", format!("{} {names_entities} {}", ty.name, ty.fields.join(" ")));
        }
        hooks.sort_by_key(|hook| hook.span.start);
        hooks
    }
}
