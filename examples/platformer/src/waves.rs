//! Which enemies wait on which island. Edit `assets/waves.json`, or its rows in the panel.

use std::sync::LazyLock;

use serde::Deserialize;
use tune_runtime::Data;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Slime,
    Bat,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Wave {
    pub kind: Kind,
    pub size: u8,
    /// How far each enemy strays from its post, in pixels.
    pub patrol: f32,
}

#[derive(Deserialize)]
struct Campaign {
    waves: Vec<Wave>,
}

static CAMPAIGN: LazyLock<Data<Campaign>> =
    LazyLock::new(|| Data::load("assets/waves.json").expect("the waves come with the game"));

/// The waves repeat, one to an island. With none in the file, the islands are empty.
pub fn on_island(number: i32) -> Wave {
    let waves = &CAMPAIGN.get().waves;
    number.checked_rem_euclid(waves.len() as i32).map_or_else(Wave::default, |turn| waves[turn as usize])
}
