//! Describes a workspace's values for a pack. Whatever is not named here stays behind.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use tune_source::shader::Shader;
use tune_source::{Document, Format, Found, Id, Kind, Options, Position, Syntax, Wrapper, build_key};

use super::manifest::{self, FORMAT, Manifest, Sort};
use crate::api::tier;
use crate::project::{Entry, Place, SourceFile};
use crate::store::{Notes, PackedTexts, micros, to_json};
use crate::{Error, Project};

/// How many earlier versions of a file a pack can follow exactly. The edits of older ones go by their anchors.
const FOLLOWED_VERSIONS: usize = 8;

/// What a pack is to hold.
pub struct Contents<'a> {
    /// The name of its program.
    pub program: &'a str,
    /// The values to show, in the order of the files.
    pub entries: &'a [Entry],
    /// Whether none was left out on purpose.
    pub shows_all: bool,
    /// The names of the files and folders that are copied into it.
    pub copied: &'a [String],
    /// Those of the embedded files, by the names that `embed!` gives them.
    pub embedded: BTreeMap<String, String>,
}

/// A pack's values.
pub struct Packed {
    /// The text of the file that [`Workspace::of_pack`](crate::Workspace::of_pack) reads.
    pub manifest: String,
    /// The longer pieces of Rust source in it.
    pub texts: SourceTexts,
}

/// How many pieces of Rust source a pack has, beside its literals.
#[derive(Clone, Copy)]
pub struct SourceTexts {
    /// The doc comments of its values.
    pub docs: usize,
    /// The strings that hold a shader, which go in whole.
    pub shaders: usize,
}

impl Project {
    /// The values on the rows that are pinned.
    pub fn pinned(&self) -> Result<HashSet<Id>, Error> {
        Ok(self.notes(Notes::Pins)?.iter().flat_map(|note| self.row_of(note.shown.id)).collect())
    }

    /// Describes a pack's values, and keeps the texts that its exports will need.
    pub fn pack(&mut self, contents: Contents<'_>) -> Result<Packed, Error> {
        let Contents { program, entries, shows_all, copied, embedded } = contents;
        let (program, made) = (program.to_owned(), micros(SystemTime::now()));
        let mut manifest = Manifest { format: FORMAT, program, made, shows_all, embedded, ..Manifest::default() };
        let placed: Vec<(&Entry, &Place)> = entries.iter().filter_map(|it| Some((it, it.place.as_ref()?))).collect();
        let by_file: Vec<_> = placed.chunk_by(|left, right| left.1.file.name == right.1.file.name).collect();
        let versions = by_file.iter().map(|sites| sites.iter().map(|&(_, place)| place).collect());
        // First, since only then are all files scanned.
        let kept = self.keep_packed_texts(versions.collect(), if shows_all { copied } else { &[] })?;

        let mut indices = HashMap::new();
        for sites in by_file {
            let file = &sites[0].1.file;
            if file.document.format == Format::Rust {
                indices.extend(sites.iter().zip(0..).map(|((it, _), site)| (it.id, (manifest.sources.len(), site))));
                let source = self.describe_source(file, sites, &mut manifest.menus);
                manifest.sources.push(source);
                continue;
            }
            let shown = sites.iter().filter(|_| !shows_all).map(|(entry, _)| entry.id).collect();
            let [data, catalog] = [Format::Data, Format::Catalog].map(|format| format == file.document.format);
            manifest.data.insert(file.name.to_string(), manifest::Data { data, catalog, shown });
        }
        let is_copied = |name: &String| copied.iter().any(|folder| Path::new(name).starts_with(folder));
        let shaders = self.shader_files().iter().map(|path| self.workspace().name_of(path));
        manifest.shaders = shaders.filter(is_copied).collect();
        manifest.earlier = self.follow_earlier_packs(&kept, &indices);
        let ids: HashSet<Id> = entries.iter().map(|entry| entry.id).collect();
        let notations = self.notes(Notes::Notations)?.into_iter().map(|note| note.shown);
        manifest.notations = notations.filter(|shown| ids.contains(&shown.id)).collect();
        let docs = manifest.sources.iter().flat_map(|source| &source.sites).filter(|site| site.doc.is_some()).count();
        let shaders = manifest.sources.iter().map(|source| source.shaders.len()).sum();
        Ok(Packed { manifest: to_json(&manifest), texts: SourceTexts { docs, shaders } })
    }

    fn describe_source(
        &self,
        file: &Arc<SourceFile>,
        sites: &[(&Entry, &Place)],
        menus: &mut Vec<String>,
    ) -> manifest::Source {
        let document = &file.document;
        // A row's first site may be one that is left out.
        let mut firsts = HashMap::new();
        let describe = |(&(entry, place), index): (&(&Entry, &Place), usize)| {
            let (site, target) = (place.site(), &entry.target);
            let literal = site.literal.as_ref().ok();
            let bounds = entry.caption.as_ref().map(|caption| caption.bounds.clone()).filter(|it| *it != (None, None));
            manifest::Site {
                name: site.name.to_string(),
                scope: site.scope.to_string(),
                literal: target.literal.clone(),
                value: literal.map(|it| it.value.clone()).filter(|value| *value != target.literal),
                kind: literal.map_or(Kind::Float, |literal| literal.kind),
                types: target.types.clone(),
                sort: match (site.wrapper, site.position) {
                    (Some(Wrapper::Text), _) => Sort::Text,
                    _ if site.is_wrapped() => Sort::Wrapped,
                    (_, Position::Constant) => Sort::Constant,
                    (_, Position::Macro) => Sort::Macro,
                    _ => Sort::Bare,
                },
                at: (site.line, site.column, site.span.start),
                key: build_key(Some(self.workspace().root()), &file.real, site),
                anchor: site.anchor.clone(),
                stays: !self.is_movable(place),
                divisor: entry.is_divisor,
                caption: entry.caption.as_ref().map(|caption| caption.public_name.to_string()),
                bounds: bounds.map(|(least, most)| (least.map(String::from), most.map(String::from))),
                row: entry.row().map(|row| manifest::Row {
                    first: *firsts.entry(row.first).or_insert(index),
                    name: entry.caption.as_ref().map_or(&row.name, |caption| &caption.public_name).to_string(),
                    part: row.part.clone(),
                    call: row.call.to_string(),
                }),
                doc: place.public_doc(),
                tier: tier(document, site, entry),
                options: describe_options(&target.options, menus),
            }
        };
        manifest::Source {
            file: file.name.to_string(),
            digest: document.digest(),
            time: micros(file.modified()),
            has_unique_text: self.has_unique_text(file),
            items: document.items(),
            sites: sites.iter().zip(0..).map(describe).collect(),
            shaders: document.shaders.iter().filter_map(|shader| describe_shader(shader, document, sites)).collect(),
        }
    }

    /// Only this side has the texts to find the sites of earlier packs with. `indices` are those of the new pack's.
    fn follow_earlier_packs(
        &self,
        kept: &PackedTexts,
        indices: &HashMap<Id, (usize, usize)>,
    ) -> Vec<manifest::Earlier> {
        let mut all = Vec::new();
        for (name, versions) in kept.0.iter().filter(|(name, _)| !self.is_data(name)) {
            let now = self.files().find(|file| *file.name == **name).map(|file| file.document.digest());
            for version in versions.iter().rev().filter(|it| Some(it.digest) != now).take(FOLLOWED_VERSIONS) {
                let Some(targets) = self.packed_targets(name, version) else { continue };
                let follow = |target| {
                    let (found, place) = self.locate(target);
                    let &(source, site) = indices.get(&place?.id())?;
                    Some((target.spot.as_ref()?.offset, source, site, matches!(found, Found::Certain(_))))
                };
                let sites: Vec<_> = targets.iter().filter_map(follow).collect();
                // The pack is not to name a file of which it shows nothing.
                if !sites.is_empty() {
                    all.push(manifest::Earlier { file: name.clone(), digest: version.digest, sites });
                }
            }
        }
        all
    }
}

/// Gives `None` if it holds none of the packed `sites`.
fn describe_shader(shader: &Shader, document: &Document, sites: &[(&Entry, &Place)]) -> Option<manifest::Shader> {
    let first_from = |index: usize| sites.partition_point(|(_, place)| place.index < index);
    let sites = first_from(shader.sites.start)..first_from(shader.sites.end);
    (!sites.is_empty()).then(|| manifest::Shader {
        spelling: document.text[shader.span.clone()].to_owned(),
        name: shader.name.as_deref().unwrap_or_default().to_owned(),
        is_wgsl: shader.syntax == Syntax::Wgsl,
        offset: shader.span.start,
        turn: shader.turn,
        sites,
    })
}

fn describe_options(options: &Options, menus: &mut Vec<String>) -> Option<manifest::Options> {
    let menu = (!options.menu.names.is_empty()).then(|| {
        let words = options.menu.spell();
        menus.iter().position(|known| *known == words).unwrap_or_else(|| {
            menus.push(words);
            menus.len() - 1
        })
    });
    let Options { range, step, log, color, group, .. } = options.clone();
    let range = range.map(|range| range.to_string());
    (*options != Options::default()).then_some(manifest::Options { range, step, log, color, group, menu })
}
