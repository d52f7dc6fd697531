//! The data of the stream's events.

use serde::{Serialize, Serializer};

use super::Written;
use crate::restartable::Crash;
use crate::store::searches::Latest;

#[derive(Serialize)]
pub struct Snapshot<'a> {
    pub role: &'static str,
    pub values: &'a [Written],
    pub status: &'a Written,
    pub pins: &'a Written,
    pub notations: &'a Written,
    /// `None` if this host cannot share its panel.
    pub share: Option<&'a Written>,
}

#[derive(Serialize)]
pub struct Change<'a> {
    pub values: &'a [Written],
    pub status: &'a Written,
    pub removed: Vec<String>,
}

#[derive(Serialize)]
pub struct Status<'a> {
    pub program: String,
    pub programs: Vec<&'a str>,
    pub root: String,
    pub undo: Option<String>,
    pub redo: Option<String>,
    pub presets: Vec<&'a str>,
    pub preset: Option<&'a str>,
    pub editing: Option<Editing>,
    pub comparing: bool,
    pub capturing: bool,
    pub saves: u64,
    pub problems: Vec<String>,
    /// `None` if no program can be restarted.
    pub restart: Option<Restart<'a>>,
    #[serde(flatten)]
    pub searches: Option<&'a Latest>,
    /// One for each program that has Bevy's plugin.
    pub games: Vec<Game<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Game<'a> {
    pub program: &'a str,
    pub process: u32,
    pub paused: bool,
    pub speed: f64,
    pub set_ups: Vec<SetUp<'a>>,
}

#[derive(Serialize)]
pub struct SetUp<'a> {
    pub number: u32,
    pub name: String,
    pub schedule: &'a str,
    pub on: bool,
    pub note: &'a str,
    pub problem: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Restart<'a> {
    pub programs: Vec<&'a str>,
    pub activity: Activity,
    pub code_changed: bool,
    pub on_save: bool,
    pub build_error: Option<&'a str>,
    pub crash: Option<&'a Crash>,
    /// The name of the program that `crash` is about.
    pub crashed: Option<&'a str>,
    /// Whether that program's code is not the one that last ran.
    pub code_since: bool,
    pub suspects: Vec<Suspect>,
}

#[derive(Serialize)]
pub struct Suspect {
    pub id: String,
    pub ran: String,
    pub tried: String,
    pub on: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    #[default]
    Idle,
    Building,
    Restarting,
}

#[derive(Serialize)]
pub struct Editing {
    pub id: String,
    pub time: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plot<'a> {
    pub now: f64,
    /// In the order of their first samples, which is the order of the panel's graphs.
    #[serde(serialize_with = "by_name")]
    pub series: Vec<Series<'a>>,
    /// The samples that JSON has no number for. Each is a name, a time and the height as JavaScript spells it.
    pub non_finite: Vec<(&'a str, f64, &'static str)>,
    pub marks: Vec<f64>,
}

pub struct Series<'a> {
    pub name: &'a str,
    /// Each is a time and a height.
    pub samples: Vec<(f64, f64)>,
}

fn by_name<S: Serializer>(all: &[Series<'_>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(all.iter().map(|series| (series.name, &series.samples)))
}
