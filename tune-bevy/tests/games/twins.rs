//! Builds one app with the plugin or without it, and tells what it is made of.

use bevy::prelude::*;
use tune_bevy::{SetupAppExt, TunePlugin};

#[derive(Resource)]
struct Sky;

#[derive(States, Clone, Debug, PartialEq, Eq, Hash)]
struct Playing;

fn spawn(mut commands: Commands) {
    commands.spawn_empty();
}

pub fn show(input: &str) -> String {
    let mut app = App::new();
    if input == "plugin" {
        app.add_plugins(TunePlugin).insert_setup_resource(|| Sky);
        app.add_setup_systems(Startup, spawn).add_setup_systems(OnEnter(Playing), spawn);
    } else {
        app.insert_resource(Sky).add_systems(Startup, spawn).add_systems(OnEnter(Playing), spawn);
    }
    let mut systems = Vec::new();
    for (label, schedule) in app.world().resource::<Schedules>().iter() {
        let types = schedule.graph().systems.iter().map(|(_, system, _)| system.system_type());
        systems.push(format!("{label:?} {:?}", types.collect::<Vec<_>>()));
    }
    systems.sort();
    app.update();
    let world = app.world();
    format!("{systems:?}, {} types, {} entities", world.components().len(), world.entity_count())
}
