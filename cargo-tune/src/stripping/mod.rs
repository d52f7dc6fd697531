//! Works out how to take the wrappers off, with the meaning kept.

mod imports;
mod macro_call;
mod removal;

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail};
use removal::{removal, with_space_after};
use tune_host::project::FileChange;
use tune_source::patch::Patch;
use tune_source::rust::{TokenKind, Tokens, Wrappers};

use crate::rewriting::{self, dependency};
use crate::survey::{self, ConstantId, Survey};

#[derive(Default)]
pub struct Stripping {
    pub changes: Vec<FileChange>,
    /// `file:line: code` for every wrapper in the chosen files.
    pub wrappers: Vec<String>,
    /// Why some of those stay.
    pub kept: Vec<String>,
    /// Whether no package depends on the runtime afterwards.
    pub removes_runtime: bool,
}

impl Stripping {
    pub fn new(survey: &Survey, chosen: &[bool]) -> Result<Self> {
        let mut stripping = Self::default();
        let packages = &survey.metadata.packages;
        let runtimes: Vec<String> =
            packages.iter().flat_map(survey::runtime_dependencies).map(survey::name_in_code).collect();
        if runtimes.is_empty() {
            return Ok(stripping);
        }
        // Such a file may hold uses of any constant, and hides its modules.
        if let Some((file, line)) = survey.files.iter().find_map(|file| Some((file, file.outline.unclosed_line?))) {
            bail!("{}:{line} has an unclosed bracket or quote; fix its syntax first", file.name);
        }
        let constants = stripping.constants(survey, chosen);
        let mut patches = vec![Vec::new(); survey.files.len()];
        for used in survey.uses.iter().filter(|used| used.constants.iter().any(|id| constants.contains(id))) {
            patches[used.file].extend(survey.mention(used).getter.clone().map(removal));
        }
        // A choice may be tuned from any file.
        let is_everything = !chosen.contains(&false);
        for (index, file) in survey.files.iter().enumerate().filter(|&(index, _)| chosen[index]) {
            let tokens = Tokens::new(&file.document.text).map_err(|reason| anyhow!("{}: {reason}", file.name))?;
            let stays =
                |&id: &ConstantId| id.file == index && survey.constant(id).is_tunable && !constants.contains(&id);
            let staying: Vec<usize> =
                survey.constants().filter(stays).map(|id| survey.constant(id).span.start).collect();
            let found = wrappers(&tokens, &staying, &mut patches[index]);
            for offset in found {
                let line = &file.document.text[file.document.line_span(file.document.line_of(offset))];
                stripping.wrappers.push(format!("{}: {}", survey.location(index, offset), line.trim()));
            }
            let file = imports::File { tokens: &tokens, outline: &file.outline, runtimes: &runtimes };
            file.remove_unneeded(staying.is_empty(), is_everything, &mut patches[index]);
        }
        patches.iter_mut().for_each(|patches| patches.sort_by_key(|patch| (patch.span.start, patch.span.end)));
        stripping.changes = rewriting::changes(survey, &patches);
        for (index, package) in packages.iter().enumerate() {
            let Some(runtime) = survey::runtime_name(package) else { continue };
            let mut files = survey.files.iter().zip(&patches).filter(|(file, _)| file.package == index);
            let is_needed = files.any(|(file, patches)| {
                tune_source::patch::apply(&file.document.text, patches).is_none_or(|text| text.contains(&runtime))
            });
            if !is_needed {
                stripping.changes.extend(dependency::remove(survey, package)?);
            }
        }
        let manifests = stripping.changes.iter().filter(|change| change.name.ends_with(".toml"));
        stripping.removes_runtime = manifests.count() == runtimes.len();
        Ok(stripping)
    }

    /// The tunable constants of the chosen files, except those made from one that stays tunable.
    fn constants(&mut self, survey: &Survey, chosen: &[bool]) -> BTreeSet<ConstantId> {
        let is_tunable = |id: ConstantId| survey.constant(id).is_tunable;
        let mut constants: BTreeSet<_> = survey.constants().filter(|&id| chosen[id.file] && is_tunable(id)).collect();
        while let Some((user, &part)) = survey.uses.iter().find_map(|used| {
            let user = survey.user(used).filter(|user| constants.contains(user))?;
            Some((user, used.constants.iter().find(|&&id| is_tunable(id) && !constants.contains(&id))?))
        }) {
            constants.remove(&user);
            let place = survey.location(user.file, survey.constant(user).span.start);
            let [user, part] = [user, part].map(|id| survey.constant(id).full_name());
            self.kept.push(format!("{user} ({place}): it follows `{part}`, which stays tunable"));
        }
        constants
    }
}

/// Removes `tune!` and `#[tunable]`, except from the items that start at `staying`. Gives the offsets of all.
fn wrappers(tokens: &Tokens<'_>, staying: &[usize], patches: &mut Vec<Patch>) -> Vec<usize> {
    let names = Wrappers::new(tokens);
    let has_own_macro = tokens.source.contains("macro_rules! tune ");
    let mut found = Vec::new();
    for (index, token) in tokens.all.iter().enumerate() {
        let is_attribute = token.text == "#" && tokens.text(index + 1) == "[";
        let attribute = match () {
            () if !is_attribute => None,
            () if names.attribute(tokens, index + 1).is_some() => Some(index..tokens.after(index + 1)),
            () => names.conditional(tokens, index + 1),
        };
        if let Some(attribute) = attribute {
            found.push(token.start);
            let item = tokens.all.get(tokens.after_attributes(index));
            if !item.is_some_and(|item| staying.contains(&item.start)) {
                patches.push(removal(with_space_after(tokens, attribute)));
            }
        } else if names.is_macro(token.text)
            && tokens.text(index + 1) == "!"
            && tokens.is(index + 2, TokenKind::Open)
            && !(has_own_macro && tokens.before(index) != "::")
        {
            found.push(token.start);
            patches.extend(macro_call::unwrap(tokens, index));
        }
    }
    found
}
