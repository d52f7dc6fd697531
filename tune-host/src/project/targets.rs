//! What is known about a site: whether it is listed, its types, and what an edit remembers of it.

use std::sync::Arc;

use tune_source::{Format, Id, Kind, Options, Position, Type};

use super::{Place, Project};
use crate::store::{Spot, Target, Text, micros};

impl Project {
    /// Whether a site is listed: it is wrapped, `--auto` made it live, or a program has read it through some other macro.
    pub(super) fn is_listed(&self, place: &Place, id: Id) -> bool {
        let site = place.site();
        (site.is_wrapped() && (site.choice_of.is_none() || self.variants_of(place, id).is_some()))
            || self.learned.contains_key(&id)
            || self.auto.contains(&place.file.name, id)
            || (site.position == Position::Macro && self.seen.types(&place.file.name, id).is_some())
    }

    /// The types that a site is known to have.
    pub(super) fn types_of(&self, place: &Place, id: Id) -> Vec<Type> {
        let (site, format) = (place.site(), place.file.document.format);
        let is_current = |types: &&[Type]| {
            site.literal.as_ref().is_ok_and(|literal| types.iter().all(|ty| format.allows(literal.kind, ty.kind())))
        };
        (self.learned.get(&id).cloned())
            .or_else(|| site.declared.map(|ty| vec![ty]))
            .or_else(|| self.seen.types(&place.file.name, id).filter(is_current).map(<[Type]>::to_vec))
            .unwrap_or_default()
    }

    /// All that an edit remembers about a site. Fails if its literal cannot be in force.
    pub fn target(&self, place: &Place) -> Result<Target, String> {
        let mut target = self.unmovable_target(place)?;
        let files_with_it = target.anchor.moved_key().and_then(|key| self.bodies.get(&key));
        target.movable = self.tree.is_some() && files_with_it == Some(&1);
        Ok(target)
    }

    /// [`Project::target`] for a site that is not to be followed into another file.
    pub fn unmovable_target(&self, place: &Place) -> Result<Target, String> {
        let literal = place.site().literal.as_ref()?;
        let mut target = self.unchecked_target(place);
        // A JSON `30` may be a float's. Until a program says, it moves in whole steps and takes a
        // fraction, unless a float could not hold it.
        let is_json_number = target.format == Format::Data && literal.kind.is_number() && target.kind.is_number();
        if is_json_number && target.types.is_empty() && target.kind == Kind::Int && literal.value.len() <= 15 {
            target.kind = Kind::Float;
            target.options = Arc::new(Options { step: Some("1".to_owned()), ..Options::default() });
        }
        let rules = target.rules();
        target.source = if is_json_number { rules.check(&literal.value) } else { rules.check_literal(literal) }?;
        Ok(target)
    }

    /// A site as it stands, even if its literal is half typed or does not fit.
    pub(super) fn unchecked_target(&self, place: &Place) -> Target {
        let site = place.site();
        let literal = site.literal.as_ref().ok();
        let types = self.types_of(place, place.id());
        Target {
            file: place.file.name.clone(),
            format: place.file.document.format,
            anchor: site.anchor.clone(),
            spot: spot_of(place),
            name: site.name.clone(),
            scope: site.scope.clone(),
            line: site.line,
            column: site.column,
            kind: types.first().map_or(literal.map_or(Kind::Float, |literal| literal.kind), |ty| ty.kind()),
            types,
            options: self.options_of(place, place.id()),
            literal: place.spelling().to_owned(),
            source: literal.map_or(place.spelling(), |literal| &literal.value).to_owned(),
            wrapped: site.is_wrapped(),
            movable: false,
        }
    }
}

pub(super) fn spot_of(place: &Place) -> Option<Spot> {
    let (site, document) = (place.site(), &place.file.document);
    let has_path = document.format != Format::Rust && site.anchor.is_named();
    let time = micros(place.file.modified());
    (!has_path).then(|| Spot { text: Text::Scanned(document.clone()), offset: site.span.start, time })
}
