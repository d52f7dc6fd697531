//! The calls about presets, and the files that carry them from one person to another.

use super::reply::Reply;
use crate::Error;
use crate::api::answers::{ComparedPreset, ComparedRow, Comparison, Exported, PresetLoaded, PresetSaved};
use crate::api::requests;
use crate::hub::Hub;
use crate::project::LoadedPreset;

pub fn save(hub: &Hub, body: requests::Preset) -> Result<Reply, Error> {
    let (name, _) = hub.change_status(|project| project.save_preset(&body.name.0))?;
    Ok(Reply::json(&PresetSaved { name }))
}

pub fn load(hub: &Hub, body: requests::Preset) -> Result<Reply, Error> {
    let LoadedPreset { conflicts, refused, kept, note } = hub.change_status(|it| it.load_preset(&body.name.0))?;
    Ok(Reply::json(&PresetLoaded { conflicts: conflicts.len(), refused, kept, note }))
}

pub fn delete(hub: &Hub, body: requests::Preset) -> Result<Reply, Error> {
    hub.change_status(|project| project.delete_preset(&body.name.0))?;
    Ok(Reply::done())
}

pub fn export(hub: &Hub, body: requests::Export) -> Result<Reply, Error> {
    let (text, values) = hub.with_session(|session| session.project.export(&body.note.unwrap_or_default()))?;
    Ok(Reply::json(&Exported { text, values }))
}

pub fn import(hub: &Hub, body: requests::Import) -> Result<Reply, Error> {
    let name = hub.change_status(|project| project.import_preset(&body.name.0, &body.text))?;
    Ok(Reply::json(&PresetSaved { name }))
}

pub fn compare(hub: &Hub, body: requests::Presets) -> Result<Reply, Error> {
    let wanted: Vec<_> = body.names.into_iter().map(|name| (name.0, None)).collect();
    let comparison = hub.with_session(|session| session.project.compare_presets(&wanted))?;
    let presets = comparison.presets.into_iter().map(|(name, note)| ComparedPreset { name, note }).collect();
    let rows = comparison.rows.into_iter().map(|row| ComparedRow {
        id: row.entry.id.to_string(),
        name: row.entry.full_name(),
        source: row.entry.target.source,
        conflicts: row.values.iter().map(|value| matches!(value, Some((_, true)))).collect(),
        values: row.values.into_iter().map(|value| Some(value?.0)).collect(),
    });
    Ok(Reply::json(&Comparison { presets, rows: rows.collect(), refused: comparison.refused }))
}
