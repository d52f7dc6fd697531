//! Which text the values that follow a file are made from: the last good one, with its edits.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Weak};

use tune_agent::message::{FileEdit, Overlay};
use tune_agent::{Landing, trial};
use tune_source::{Digest, data};

use super::building::Reader;
use super::file::File;
use super::lessons::Lessons;
use super::overlay::{edited, judge, overlay_of};
use crate::loading::LoadError;

#[derive(Default)]
pub struct Followers {
    readers: Vec<Weak<dyn Reader>>,
    /// What the file held at the last look.
    saved: Option<Arc<str>>,
    /// The latest saved text that every reader accepted. Edits are laid over it.
    last_good: Option<Arc<str>>,
    /// The text, with edits, that the readers were last given.
    given: Option<Arc<str>>,
    /// Why what is saved is not in force.
    problem: Option<LoadError>,
    lessons: Lessons,
    messages: Vec<String>,
}

pub struct Admitted {
    pub is_first: bool,
    pub has_refused: bool,
}

impl Followers {
    pub fn readers(&self) -> Vec<Arc<dyn Reader>> {
        self.readers.iter().filter_map(Weak::upgrade).collect()
    }

    /// What the file held at the last look, unless nothing has followed it since.
    pub fn saved(&self) -> Option<Arc<str>> {
        self.saved.clone().filter(|_| !self.readers.is_empty())
    }

    /// Makes the next look take the file's text for a new one.
    pub fn forget_saved(&mut self) {
        self.saved = None;
    }

    /// Gives a new reader its first value, from `text`.
    pub fn admit(&mut self, file: &File, reader: Arc<dyn Reader>, text: Arc<str>) -> Result<Admitted, LoadError> {
        let is_alone = self.readers.is_empty();
        let text = self.last_good.clone().filter(|_| !is_alone && self.is_emptied(file, &text)).unwrap_or(text);
        if self.saved.as_ref() != Some(&text) {
            self.lessons.start_text();
        }
        if trial::is_on() {
            trial::note_file(file.format, &Digest::of(&text).to_string(), &file.real().to_string_lossy());
        }
        let readers = [reader];
        let mut built = (text.clone(), self.lessons.build(file, &readers, &text)?);
        let mut has_refused = false;
        if let Some(overlay) = overlay_of(&file.real()).filter(|overlay| is_made_for(overlay, &text)) {
            built = file.build_edited(&readers, &text, &overlay.edits).unwrap_or(built);
            has_refused = *built.0 != edited(&text, &overlay.edits);
        }
        built.1.iter_mut().for_each(|land| land(file.version.load(SeqCst)));
        if is_alone {
            self.saved = Some(text.clone());
            self.last_good = Some(text);
            self.set_problem(file, None);
        }
        let is_first = self.given.is_none();
        // Where the readers disagree, the next look gives them all the same.
        self.given = Some(if is_alone || self.given.as_ref() == Some(&built.0) { built.0 } else { Arc::from("") });
        if self.readers.len() == self.readers.capacity() {
            self.readers.retain(|reader| reader.strong_count() > 0);
        }
        self.readers.push(Arc::downgrade(&readers[0]));
        Ok(Admitted { is_first, has_refused })
    }

    /// Reads the file. Gives what puts the new values in force, if there are any.
    pub fn look(&mut self, file: &File) -> Option<Vec<Landing>> {
        self.readers.retain(|reader| reader.strong_count() > 0);
        let readers = Some(self.readers()).filter(|readers| !readers.is_empty())?;
        let mut unedited = None;
        match file.source.read(&file.id) {
            Ok(text) if self.saved.as_deref() == Some(&text) => {}
            read => {
                let read = read.map(Arc::<str>::from);
                self.saved = read.clone().ok();
                self.lessons.start_text();
                let built = read.and_then(|text| {
                    if self.is_emptied(file, &text) {
                        return Err(LoadError::of(&file.id.name, data::EMPTIED.to_owned()));
                    }
                    self.lessons.build(file, &readers, &text)
                });
                if built.is_ok() {
                    self.last_good = self.saved.clone();
                }
                self.set_problem(file, built.as_ref().err());
                unedited = built.ok();
            }
        }
        let good = self.last_good.clone()?;
        let with_edits = match overlay_of(&file.real()) {
            // The host sends another once it has found the edits' places in the new text.
            Some(overlay) if !is_made_for(&overlay, &good) => return None,
            Some(overlay) if self.given.as_deref() == Some(&edited(&good, &overlay.edits)) => return None,
            Some(overlay) => file.build_edited(&readers, &good, &overlay.edits),
            None => None,
        };
        let (text, landings) = with_edits.map_or((good, unedited), |(text, landings)| (text, Some(landings)));
        if self.given.as_ref() == Some(&text) {
            return None;
        }
        let landings = landings.or_else(|| file.build(&readers, &text).ok())?;
        self.given = Some(text);
        Some(landings)
    }

    /// Makes what Apply wrote the last good text, since a broken save may replace it before the next look.
    /// Gives that text if it is news.
    pub fn keep_applied(&mut self, file: &File, overlay: &Overlay, ids: &[String]) -> Option<Arc<str>> {
        let good = self.last_good.as_ref().filter(|good| is_made_for(overlay, good))?;
        let is_applied = |edit: &&FileEdit| ids.binary_search(&edit.id).is_ok();
        let applied: Vec<FileEdit> = overlay.edits.iter().filter(is_applied).cloned().collect();
        let mut written: Arc<str> = edited(good, &applied).into();
        if self.given.as_ref() != Some(&written) {
            // A program that was paused has not tried them, and keeps those that it accepts.
            written = judge(good, &applied, |text| file.build(&self.readers(), text)).accepted?.0.into();
        }
        self.last_good = Some(written.clone());
        self.forget_saved();
        self.report_problem(file);
        Some(written)
    }

    /// Tells the host what the types asked for. Gives what there is to say.
    pub fn finish(&mut self, file: &File) -> Vec<String> {
        let ignored = self.lessons.learn(file);
        self.messages.drain(..).chain(ignored).collect()
    }

    fn is_emptied(&self, file: &File, text: &str) -> bool {
        self.last_good.as_ref().is_some_and(|good| file.input(text).syntax.is_emptied(good, text))
    }

    fn set_problem(&mut self, file: &File, problem: Option<&LoadError>) {
        if self.problem.as_ref() != problem {
            self.messages.extend(problem.map(|problem| format!("{problem}; the old values stay")));
            self.problem = problem.cloned();
            self.report_problem(file);
        }
    }

    fn report_problem(&self, file: &File) {
        let problem = self.problem.as_ref().map(LoadError::to_string);
        file.tell_host(|report| report.problem = problem.zip(self.last_good.clone()));
    }
}

fn is_made_for(overlay: &Overlay, text: &str) -> bool {
    overlay.digest == Digest::of(text).to_string()
}
