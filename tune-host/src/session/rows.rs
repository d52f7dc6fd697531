//! A value, and the host's status, as the HTTP API shows them.

use std::collections::HashMap;

use tune_agent::message::{Activity, Rendering};
use tune_source::data::catalog::SEPARATOR;
use tune_source::{Format, Id, Kind, Wrapper};

use super::data::DataFiles;
use super::inspection::Inspection;
use super::launch::Launch;
use super::launches::Launches;
use super::notices::Notices;
use super::program::Program;
use super::restored;
use crate::Project;
use crate::api::events::{Editing, Status};
use crate::api::{Effect, Read, Text, Value, Written};
use crate::project::{Entry, SourceFile, State};
use crate::store::Finding;
use crate::store::searches::Latest;

/// All that goes into a row.
pub struct Rows<'a> {
    pub project: &'a Project,
    pub programs: &'a [Program],
    pub inspection: &'a Inspection,
    pub data: &'a DataFiles,
    pub notices: &'a Notices,
    pub launches: &'a Launches,
    pub searches: &'a Option<Latest>,
    pub in_force: &'a HashMap<Id, String>,
}

impl Rows<'_> {
    pub fn row(&self, mut entry: Entry) -> Written {
        let id = entry.id;
        let bindings = || self.programs.iter().flat_map(|program| program.bindings.of(id));
        let is_bound = bindings().next().is_some();
        let unbuilt = if is_bound { None } else { self.why_not_built(&entry) };
        if entry.note.is_some() && entry.place.is_some() {
            entry.value = self.value_held(&entry).unwrap_or(&entry.value).to_owned();
        }
        if let Some(last_good) = self.in_force.get(&id).filter(|_| entry.has_rejected_shader_edit()) {
            entry.value.clone_from(last_good);
        }
        if let Some(refusal) = entry.place.as_ref().and_then(|place| place.file.refusal.as_ref()) {
            entry.note = Some(format!("{refusal}; the old values stay"));
        } else if entry.note.is_none() {
            entry.note = unbuilt.map(str::to_owned);
        }
        let stuck = self.stuck_value(&entry);
        if let Some((name, value)) = stuck.as_ref().filter(|_| entry.note.is_none()) {
            entry.note = Some(format!("`{name}` has {value} compiled in; build it again with `--auto`"));
        }
        if entry.note.is_none() && entry.state == State::Edited && self.is_unjudged(&entry) {
            entry.note = Some("nothing has checked that the shader compiles with this value".to_owned());
        }
        let is_new = !is_bound && entry.place.as_ref().is_some_and(|place| self.all(|program| program.lacks(place)));

        let readers: Vec<(&str, bool)> = self
            .programs
            .iter()
            .filter_map(|program| Some((&*program.name, self.is_current(program, &entry)?)))
            .collect();
        let mut value = Value::new(&entry);
        value.read = match &readers[..] {
            [] => Read::Never,
            _ if readers.iter().any(|&(_, is_current)| is_current) => Read::Current,
            _ => Read::Stale,
        };
        value.readers = distinct(readers.iter().map(|&(name, _)| name).collect());
        value.text = self.text_of(&entry);
        let finding = self.inspection.capture.findings.get(&id);
        value.captured = finding.is_some();
        value.background = finding == Some(&Finding::Background);
        value.dormant = is_bound && bindings().all(|binding| binding.reading.is_dormant);
        value.bypassed = self.inspection.is_bypassed(id) && entry.state != State::Source;
        value.rebuild = unbuilt.is_some() || is_new;
        // A wrapped literal in a new file is in no build yet, and likely to be in this one next.
        let is_awaited = is_new && entry.target.wrapped;
        let file = entry.place.as_ref().map(|place| &place.file).filter(|_| !is_bound && !is_awaited);
        value.is_elsewhere = file.is_some_and(|file| self.is_elsewhere(file));
        value.effect = if value.rebuild { Effect::Rebuild } else { self.effect_of(self.programs.iter(), &entry) };
        let waits = |launch: &Launch| match value.rebuild {
            true => launch.was_built_without(&entry),
            false => self.needs_build_of(launch, &entry),
        };
        let is_unread = self.programs.iter().any(|program| self.is_unread_in(program, &entry));
        value.is_waiting = is_unread || stuck.is_some() || self.launches.all.iter().any(waits);
        Written::new(&value)
    }

    /// Whether a value has changed in a way that this launch's program has not fully taken. With `at_start_only`,
    /// it counts only if nothing but a new start could put it in force.
    pub fn waits_for(&self, launch: &Launch, entry: &Entry, at_start_only: bool) -> bool {
        let mut programs = self.programs.iter().filter(|program| launch.has(program));
        let counts = !at_start_only || self.effect_of(programs.clone(), entry) == Effect::Restart;
        (counts && programs.any(|program| self.is_unread_in(program, entry))) || self.needs_build_of(launch, entry)
    }

    /// Whether this launch's program has read a value as it is now, in every use that has run.
    pub fn has_run(&self, launch: &Launch, entry: &Entry) -> bool {
        let mut programs = self.programs.iter().filter(|program| launch.has(program));
        programs.any(|program| self.is_current(program, entry) == Some(true))
            && !self.inspection.hides_edit(entry.id)
            && !self.waits_for(launch, entry, false)
    }

    fn needs_build_of(&self, launch: &Launch, entry: &Entry) -> bool {
        let mut programs = self.programs.iter().filter(|program| launch.has(program));
        match self.effect_of(programs.clone(), entry) {
            Effect::Rebuild if launch.knows_sources() => launch.was_built_without(entry),
            Effect::Rebuild => programs.any(|program| program.stuck_value(entry).is_some()),
            _ => false,
        }
    }

    /// Whether some use that has run got another value when it last did.
    fn is_unread_in(&self, program: &Program, entry: &Entry) -> bool {
        let in_shader: Vec<_> = entry.place.iter().flat_map(|it| program.shader_readings(it, self.project)).collect();
        if !in_shader.is_empty() {
            return in_shader.iter().any(|reading| !reading.is_current);
        }
        if entry.target.format == Format::Rust {
            return program.bindings.of(entry.id).any(|binding| binding.reading.is_waiting);
        }
        // A program tells only whether it has read a file again. What it read as it started, its launch knows.
        let is_at_start = self.effect_of([program].into_iter(), entry) == Effect::Restart;
        match self.launches.all.iter().find(|launch| is_at_start && launch.has(program)) {
            Some(launch) => launch.started.differs(entry),
            None => self.is_current(program, entry) == Some(false),
        }
    }

    /// The name of a program that no restart reaches and that has another value compiled in, and that value.
    fn stuck_value(&self, entry: &Entry) -> Option<(&str, String)> {
        let is_offered =
            |program: &Program| program.supervisor.as_ref().is_some_and(|it| self.launches.get(it).is_some());
        let mut programs = self.programs.iter().filter(|program| !is_offered(program));
        programs.find_map(|program| Some((&*program.name, program.stuck_value(entry)?)))
    }

    /// Whether a Rust file is known to be no part of any program that runs. `--auto` writes a program's files
    /// into it, and cargo lists those of a launch.
    fn is_elsewhere(&self, file: &SourceFile) -> bool {
        let launches = || self.launches.all.iter().filter(|launch| launch.knows_sources());
        let may_have_it = |program: &Program| {
            program.is_built_from(file).unwrap_or_else(|| !launches().any(|launch| launch.has(program)))
        };
        file.document.format == Format::Rust
            && (!self.programs.is_empty() || launches().next().is_some())
            && !self.programs.iter().any(may_have_it)
            && !launches().any(|launch| launch.compiles(file))
    }

    /// Whether a value is in a shader that neither our compiler nor a running game judges.
    fn is_unjudged(&self, entry: &Entry) -> bool {
        let mut assets = self.programs.iter().flat_map(|program| &program.assets);
        entry.is_in_unjudged_shader() && !assets.any(|asset| entry.place.iter().any(|place| asset.judges(&place.file)))
    }

    /// Whether there are programs, and something is true of each.
    fn all(&self, test: impl Fn(&Program) -> bool) -> bool {
        !self.programs.is_empty() && self.programs.iter().all(test)
    }

    /// The value that a program has for a site whose literal cannot be in force.
    fn value_held<'a>(&'a self, entry: &Entry) -> Option<&'a str> {
        self.programs.iter().find_map(|program| {
            let site = &program.bindings.of(entry.id).next()?.site;
            Some(program.settings.given(site.key).unwrap_or(&site.value))
        })
    }

    /// Why a site that the source has had all along is not live in what is running.
    fn why_not_built(&self, entry: &Entry) -> Option<&'static str> {
        let real = &entry.place.as_ref()?.file.real;
        if self.programs.iter().any(|program| program.outdated.contains(real)) {
            Some("its file was saved while it was being compiled; build again to tune it")
        } else if restored::needs_auto(entry) && self.all(|program| !program.is_auto) {
            Some("its edit is not in force in this build, and waits for `cargo tune run --auto`")
        } else {
            None
        }
    }

    /// Whether a program has read a value since it changed, or `None` if it never has.
    fn is_current(&self, program: &Program, entry: &Entry) -> Option<bool> {
        let in_shader = entry.place.iter().flat_map(|place| program.shader_readings(place, self.project));
        if let Some(is_current) = in_shader.map(|reading| reading.is_current).min() {
            return Some(is_current);
        }
        match entry.target.format {
            Format::Rust => program.bindings.of(entry.id).map(|binding| binding.reading.is_current).max(),
            Format::Catalog => {
                let Rendering { template, .. } = program.use_of(entry)?;
                Some(entry.value.split(SEPARATOR).any(|variant| variant == template))
            }
            Format::Data | Format::Shader => {
                let place = entry.place.as_ref()?;
                let has_changed = self.data.has_changed(place, entry.id)?;
                program.loads(&place.file.real).map(|file| file.reading.is_current || !has_changed).max()
            }
        }
    }

    /// The `text` field of a value that is a template.
    fn text_of(&self, entry: &Entry) -> Option<Text<'_>> {
        if entry.target.kind != Kind::String {
            return None;
        }
        let Some(used) = self.programs.iter().find_map(|program| program.use_of(entry)) else {
            let is_literal = entry.place.as_ref().is_some_and(|place| place.site().wrapper == Some(Wrapper::Text));
            let is_template = is_literal || entry.target.format == Format::Catalog;
            return is_template.then(Text::default);
        };
        Some(Text { tokens: Some(&used.tokens), lines: &used.lines })
    }

    pub fn status(&self) -> Status<'_> {
        let Self { project, inspection, .. } = self;
        let root = crate::paths::plain(project.workspace().root()).display().to_string();
        let programs = distinct(self.programs.iter().map(|program| &*program.name).collect());
        let [undo, redo] = project.steps();
        let mut problems = self.notices.problems().to_vec();
        let files = self.programs.iter().flat_map(|program| &program.files);
        for (problem, _) in files.filter_map(|file| file.problem.as_ref()) {
            problems.push(format!("{problem}; the old values stay"));
        }
        Status {
            program: programs.join(", "),
            programs,
            root: root.replace(std::path::MAIN_SEPARATOR, "/"),
            undo,
            redo,
            presets: project.presets().map(|(name, _)| name).collect(),
            preset: project.current_preset(),
            editing: inspection.editing.map(|(id, time)| Editing { id: id.to_string(), time }),
            comparing: inspection.is_comparing(),
            capturing: inspection.capture.is_on(),
            saves: inspection.saves,
            problems: distinct(problems),
            restart: self.launches.status(project),
            searches: self.searches.as_ref(),
            games: self.programs.iter().filter_map(|program| program.game_status(project)).collect(),
        }
    }

    /// What these programs were seen to do with a value.
    fn effect_of<'a>(&self, programs: impl Iterator<Item = &'a Program> + Clone, entry: &Entry) -> Effect {
        let bindings = programs.clone().flat_map(|program| program.bindings.of(entry.id));
        let real = entry.place.as_ref().map(|place| &place.file.real);
        let shaders = programs.clone().zip(entry.place.iter().cycle());
        let shaders = shaders.flat_map(|(program, place)| program.shader_readings(place, self.project));
        let files = programs.flat_map(|program| real.into_iter().flat_map(|real| program.loads(real)));
        let readings = bindings.map(|binding| binding.reading).chain(files.map(|file| file.reading)).chain(shaders);
        match readings.map(|reading| reading.activity).max() {
            None if entry.is_fixed => Effect::Rebuild,
            Some(Activity::Now) => Effect::Live,
            Some(Activity::Earlier) | None => Effect::Later,
            Some(Activity::AtStart) => Effect::Restart,
        }
    }
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
