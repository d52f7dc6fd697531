//! The texts that packs were made from, with which their edits are found again.

use std::sync::Arc;

use tune_source::Document;

use super::Project;
use crate::sources::SourceFile;
use crate::store::{PackedText, Spot, Target, Text};

impl Project {
    /// The sites that were packed from one version of a Rust file. Gives `None` if its text is lost.
    pub(crate) fn packed_targets(&self, name: &str, version: &PackedText) -> Option<Vec<Target>> {
        let document = Arc::new(Document::rust(self.journal.texts.read(version.digest)?).ok()?);
        let file = Arc::new(SourceFile::in_memory(self.workspace(), name, document.clone()));
        let places = file.places().filter(|place| version.sites.binary_search(&place.site().span.start).is_ok());
        let targets = places.map(|place| {
            let (text, offset) = (Text::Scanned(document.clone()), place.site().span.start);
            let spot = Some(Spot { text, offset, time: version.time });
            // The edit knows whether it may leave its file.
            Target { spot, movable: true, renamable: true, ..self.knowledge.unchecked_target(&place, &self.sources) }
        });
        Some(targets.collect())
    }

    /// Adds a pack to those that are remembered. `files` has the packed sites of each, and `copied` names of files and folders.
    #[cfg(feature = "commands")]
    pub(crate) fn keep_packed_texts(
        &mut self,
        files: Vec<Vec<&super::Place>>,
        copied: &[String],
    ) -> Result<crate::store::PackedTexts, crate::Error> {
        /// Of each file. A daily pack's texts stay for over two months.
        const KEPT_VERSIONS: usize = 64;

        let (lock, store) = (self.begin()?, self.workspace().store_folder());
        let mut kept = crate::store::PackedTexts::load(&store);
        for name in copied {
            kept.0.entry(name.clone()).or_default();
        }
        for places in files {
            let file = &places[0].file;
            self.journal.texts.keep(&lock, [&mut Text::Scanned(file.document.clone())].into_iter())?;
            let (versions, digest) = (kept.0.entry(file.name.to_string()).or_default(), file.document.digest());
            let old = versions.extract_if(.., |version| version.digest == digest);
            let mut sites: Vec<usize> = old.flat_map(|version| version.sites).collect();
            sites.extend(places.iter().filter(|_| !self.is_data(&file.name)).map(|place| place.site().span.start));
            sites.sort_unstable();
            sites.dedup();
            versions.push(PackedText { digest, time: crate::store::micros(file.modified()), sites });
            versions.drain(..versions.len().saturating_sub(KEPT_VERSIONS));
        }
        kept.save(&lock, &store)?;
        self.sweep_texts(&lock);
        Ok(kept)
    }
}
