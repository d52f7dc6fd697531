//! Reads a file over a base: `Data::load_over`.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tune_source::data::{Fault, Node};

use super::base::Base;
use super::json::Reader;
use super::merging::{Doubt, Merger, NO_VARIANT};
use super::refusal::Refusal;
use super::{formats, watch};
use crate::loading::{Input, Rejection, Trace};

/// The base in serialised form, provided that nothing of it is lost in that form.
pub fn base_of<T: Serialize + DeserializeOwned + PartialEq>(value: &T) -> Result<Base, Refusal> {
    let base = Base::of(value)?;
    let read = watch::deserialize(PhantomData::<T>, Reader::of(&base.node()), None, &mut Trace::default());
    match read {
        Ok(read) if read == *value => Ok(base),
        Ok(_) => Err(Refusal::new(
            "it is another value once it has been serialised and read back; a field with `skip`, \
             `skip_serializing` or `skip_deserializing` must hold its default, and no float can be NaN",
        )),
        Err(refusal) => Err(Refusal::new(format_args!("its type cannot read what it serialises: {refusal}"))),
    }
}

/// An object with keys that its base lacks may be another variant of an untagged enum. It is, if
/// merging loses those keys and the object alone is read as something with other fields.
pub fn read<T: Serialize + DeserializeOwned>(
    base: &Base,
    input: &Input<'_>,
    trace: &mut Trace,
) -> Result<T, Rejection> {
    let root = input.tree()?;
    let attempt = |node: &Node<'_>, trace: &mut Trace| {
        Base::of(&watch::deserialize(PhantomData::<T>, Reader::of(node), None, trace)?)
    };
    let mut merger = Merger::new(base, &attempt);
    let mut value = formats::read(PhantomData::<T>, input, merger.merge(root).as_ref(), trace);
    if merger.doubts.is_empty() && merger.withheld.is_empty() {
        return value;
    }

    let serialised = |value: &Result<T, Rejection>| Base::of(value.as_ref().ok()?).ok();
    let merged = serialised(&value);
    let lost = merger.doubts.iter().filter(|doubt| !merged.as_ref().is_some_and(|it| has_strangers(it, doubt)));
    merger.replaced = lost.map(|doubt| doubt.path.clone()).collect();
    if !merger.replaced.is_empty() {
        value = formats::read(PhantomData, input, merger.merge(root).as_ref(), trace);
        let replaced = serialised(&value);
        let is_no_variant = value.as_ref().is_err_and(|rejection| rejection.fault.reason.contains(NO_VARIANT));
        let is_same_variant = |doubt: &&Doubt<'_>| match &replaced {
            Some(replaced) => has_same_fields(replaced, doubt),
            None => !is_no_variant,
        };
        let same: Vec<_> = merger.doubts.iter().filter(is_same_variant).map(|doubt| doubt.path.clone()).collect();
        if merged.is_some() && !same.is_empty() {
            merger.replaced.retain(|path| !same.contains(path));
            value = formats::read(PhantomData, input, merger.merge(root).as_ref(), trace);
        }
    }

    let result = serialised(&value);
    match merger.withheld.iter().find(|path| result.as_ref().is_some_and(|result| result.at(path).is_some())) {
        Some(path) => {
            let reason = "the file changes a flattened variant beside this field, so it must give the field too";
            Err(Rejection { fault: Fault::new(root.span.start, reason), field: path.join(".") })
        }
        None => value,
    }
}

fn has_strangers(value: &Base, doubt: &Doubt<'_>) -> bool {
    let Some(object) = value.object_at(&doubt.path) else { return false };
    let keys: std::collections::HashSet<&str> = object.keys().collect();
    doubt.strangers.iter().all(|key| keys.contains(key))
}

fn has_same_fields(value: &Base, doubt: &Doubt<'_>) -> bool {
    value.object_at(&doubt.path).is_some_and(|object| object.keys().eq(doubt.base.keys()))
}
