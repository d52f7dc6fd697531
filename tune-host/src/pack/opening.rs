//! Makes a workspace of a pack's folder.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use tune_source::shader::Shader;
use tune_source::{Document, Format, Kind, Literal, Menu, Options, Position, Range, Row, Syntax, Wrapper};

use super::manifest::{self, FORMAT, Manifest, Sort};
use super::{Pack, PackedData, PackedSite, Successor};
use crate::captions::Caption;
use crate::sources::{Place, SourceFile};
use crate::store::{Lock, Note, Notes, Shown, Spot, Text};
use crate::{Error, Workspace};

impl Workspace {
    /// The pack in `root`, whose values are in the file `manifest`. Its store is made in `home`.
    pub fn of_pack(root: &Path, manifest: &Path, home: &Path) -> Result<Self, Error> {
        let bytes = fs::read(manifest).map_err(Error::io("read", manifest))?;
        let damaged = |cause: &str| Error::Failed(format!("{} is damaged: {cause}", manifest.display()));
        let mut read: Manifest = serde_json::from_slice(&bytes).map_err(|cause| damaged(&cause.to_string()))?;
        if read.format != FORMAT {
            return Err(damaged("it is from another version of tune than the launcher"));
        }
        fs::create_dir_all(home).map_err(Error::io("write to", home))?;
        let (workspace, notations) = (Self::new(root)?, std::mem::take(&mut read.notations));
        let is_superseded = !note_if_newest(read.made, home)?;
        let pack = open(read, is_superseded, &workspace).ok_or_else(|| damaged("it names a value that it lacks"))?;
        let workspace = workspace.with_pack(pack, Self::new(home)?.root());
        add_notations(&workspace.store_folder(), notations)?;
        Ok(workspace)
    }

    /// Whether it is a pack, and a newer one has been opened with the same store.
    pub fn is_superseded(&self) -> bool {
        self.pack().is_some_and(|pack| pack.is_superseded)
    }
}

/// Says whether no pack that was made later has been opened.
fn note_if_newest(made: u64, home: &Path) -> Result<bool, Error> {
    let note = home.join("newest");
    let newest = fs::read_to_string(&note).ok().and_then(|text| text.parse().ok()).unwrap_or(0);
    if made > newest {
        fs::write(&note, made.to_string()).map_err(Error::io("write", &note))?;
    }
    Ok(made >= newest)
}

fn open(manifest: Manifest, is_superseded: bool, workspace: &Workspace) -> Option<Pack> {
    let menus: Vec<Arc<Menu>> = manifest.menus.iter().map(|words| Arc::new(Menu::parse(words))).collect();
    let files = manifest.sources.into_iter().map(|source| open_source(source, &menus, workspace));
    let files: Vec<Arc<SourceFile>> = files.collect::<Option<_>>()?;

    let (mut by_key, mut successors) = (HashMap::new(), HashMap::<_, HashMap<_, _>>::new());
    for place in files.iter().flat_map(SourceFile::places) {
        let PackedSite { key, spot, .. } = place.packed()?;
        by_key.insert(*key, place.clone());
        let sites = successors.entry((place.file.name.clone(), spot.text.digest())).or_default();
        sites.insert(spot.offset, Successor { place: place.clone(), is_certain: true });
    }
    for earlier in manifest.earlier {
        let sites = successors.entry((earlier.file.into(), earlier.digest)).or_default();
        for (offset, file, index, is_certain) in earlier.sites {
            let file = files.get(file).filter(|file| index < file.document.sites.len())?.clone();
            sites.insert(offset, Successor { place: Place { file, index }, is_certain });
        }
    }
    let data = manifest.data.into_iter().map(|(name, data)| {
        let format = if data.catalog { Some(Format::Catalog) } else { data.data.then_some(Format::Data) };
        (name.into(), PackedData { format, shown: data.shown })
    });
    Some(Pack {
        program: manifest.program,
        is_superseded,
        sources: files.into_iter().map(|file| (file.name.clone(), file)).collect(),
        by_key,
        successors,
        data: data.collect(),
        shows_all: manifest.shows_all,
        embedded: manifest.embedded,
        shaders: manifest.shaders.iter().map(|name| workspace.path_of(name)).collect(),
    })
}

fn open_source(source: manifest::Source, menus: &[Arc<Menu>], workspace: &Workspace) -> Option<Arc<SourceFile>> {
    let (mut document, mut packed) = (Document::redacted(), Vec::with_capacity(source.sites.len()));
    let (mut shaders, mut latest) = (source.shaders.iter().peekable(), None);
    for (index, stored) in source.sites.into_iter().enumerate() {
        if let Some(shader) = shaders.next_if(|shader| shader.sites.start == index) {
            latest = Some((shader, document.add_shader(&shader.spelling, open_shader(shader))));
        }
        let value = stored.value.unwrap_or_else(|| stored.literal.clone());
        let literal = Literal { kind: stored.kind, suffix: None, value };
        let site = document.add_site(&stored.literal, literal, stored.anchor, stored.name.into());
        let (line, column, offset) = stored.at;
        (site.line, site.column, site.scope) = (line, column, stored.scope.into());
        (site.declared, site.is_divisor) = (stored.types.first().copied(), stored.divisor);
        site.path_start = (stored.kind == Kind::Choice).then_some(site.span.start);
        (site.wrapper, site.position) = match stored.sort {
            Sort::Wrapped => (Some(Wrapper::Macro), Position::Free),
            Sort::Text => (Some(Wrapper::Text), Position::Free),
            Sort::Bare => (None, Position::Free),
            Sort::Constant => (None, Position::Constant),
            Sort::Macro => (None, Position::Macro),
        };
        if let Some((shader, start)) = latest.filter(|(shader, _)| shader.sites.contains(&index)) {
            let inside = offset.checked_sub(shader.offset)?;
            shader.spelling.get(inside..)?.strip_prefix(&stored.literal)?;
            (site.span, site.position) = (start + inside..start + inside + stored.literal.len(), Position::Shader);
        }
        if let Some(options) = stored.options {
            site.options = Arc::new(open_options(options, menus)?);
        }
        let row = match stored.row {
            Some(row) if row.first > packed.len() => return None,
            row => row.map(|it| Row { first: it.first, name: it.name.into(), part: it.part, call: it.call.into() }),
        };
        site.row = row.clone().map(Box::new);
        let (least, most) = stored.bounds.unwrap_or_default();
        let bounds = (least.map(Into::into), most.map(Into::into));
        let caption = |name: Arc<str>| {
            let public_name = name.clone();
            Caption { name, public_name, shown: None, operand: None, row, is_minor: false, bounds }
        };
        packed.push(PackedSite {
            key: stored.key,
            spot: Spot { text: Text::Stored(source.digest), offset, time: source.time },
            movable: !stored.stays,
            renamable: stored.stays && source.has_unique_text,
            caption: stored.caption.map(Arc::from).map(caption),
            doc: stored.doc,
            tier: stored.tier,
        });
    }
    document.index_sites(&source.items);
    Some(Arc::new(SourceFile::of_pack(workspace, &source.file, document, packed)))
}

fn open_shader(stored: &manifest::Shader) -> Shader {
    let syntax = if stored.is_wgsl { Syntax::Wgsl } else { Syntax::Glsl };
    Shader {
        span: 0..0,
        syntax,
        name: Some(stored.name.as_str().into()),
        sites: stored.sites.clone(),
        turn: stored.turn,
    }
}

fn open_options(stored: manifest::Options, menus: &[Arc<Menu>]) -> Option<Options> {
    let manifest::Options { range, step, log, color, group, menu } = stored;
    let menu = menu.map_or(Some(Arc::default()), |index| menus.get(index).cloned())?;
    Some(Options { range: range.as_deref().and_then(Range::parse), step, log, name: None, group, color, menu })
}

/// What was chosen in the pack stays.
fn add_notations(store: &Path, mut notations: Vec<Shown>) -> Result<(), Error> {
    let mut notes = Notes::Notations.load(store)?;
    notations.retain(|new| notes.iter().all(|note| note.shown.id != new.id));
    if notations.is_empty() {
        return Ok(());
    }
    notes.extend(notations.into_iter().map(|shown| Note { shown, target: None, call: None }));
    Notes::Notations.save(&Lock::take(store)?, store, notes)
}
