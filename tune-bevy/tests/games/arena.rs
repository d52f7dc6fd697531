//! A game that declares its set-up, and wraps its values.

mod console;

use bevy::prelude::*;
use console::{Console, Tag, find, tag};
use tune_bevy::{SetupAppExt, TunePlugin, Tuned};
use tune_runtime::tunable;

#[tunable]
const SKY: u32 = 10;
#[tunable]
const SPEED: f32 = 20.0;
#[tunable]
const BAR: u32 = 30;
#[tunable]
const WALL: u32 = 40;
#[tunable]
const SEED: u32 = 50;
#[tunable]
const SQUAD: u32 = 60;
#[tunable]
const CHEERS: usize = 1;

#[derive(Component, Reflect)]
struct Hero {
    speed: f32,
    health: u32,
}

/// These have no `Reflect`.
#[derive(Component)]
struct Number(u32);
#[derive(Component)]
struct Leader(Entity);
#[derive(Component)]
struct Members(Vec<Entity>);
#[derive(Resource)]
struct Sky(u32);
#[derive(Resource)]
struct Wall(u32);
#[derive(Resource)]
struct Motto(String);
#[derive(Resource, Default)]
struct Heard(u32);

impl Default for Wall {
    fn default() -> Self {
        Self(WALL.get())
    }
}

impl Default for Motto {
    fn default() -> Self {
        Self("go".repeat(CHEERS.get()))
    }
}

fn motto(mut commands: Commands) {
    commands.init_resource::<Motto>();
}

fn hero(mut commands: Commands) -> Result {
    if SPEED.get() < 0.0 {
        return Err("too slow".into());
    }
    let hero = commands.spawn((tag("hero"), Hero { speed: SPEED.get(), health: 100 }, Number(SPEED.get() as u32))).id();
    commands.spawn((tag("pet"), Leader(hero)));
    commands.queue(|_: &mut World| assert!(SPEED.get() != 13.0, "unlucky"));
    commands.init_resource::<Wall>();
    Ok(())
}

fn cloud(mut commands: Commands, sky: Res<Sky>) {
    commands.spawn((tag("cloud"), Number(sky.0)));
}

fn terrain(world: &mut World) {
    if !world.query::<&Tag>().iter(world).any(|tag| tag.0 == "terrain") {
        world.spawn((tag("terrain"), Number(SEED.get())));
    }
}

fn squad(mut commands: Commands) {
    let member = commands.spawn((tag("member"), Number(SQUAD.get()))).id();
    commands.spawn((tag("squad"), Members(vec![member])));
}

/// It is not ordered against a sync point, so it must not see what `hero` spawns.
fn early(heroes: Query<&Hero>) {
    assert!(heroes.is_empty());
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins(TunePlugin)
        .register_type::<Hero>()
        .init_resource::<Heard>()
        .insert_setup_resource(|| Sky(SKY.get()))
        .add_setup_systems(PreStartup, terrain)
        .add_setup_systems(PostStartup, motto)
        .add_setup_systems(Startup, (hero, cloud, squad).chain_ignore_deferred())
        .add_setup_systems(Startup, (|mut commands: Commands| _ = commands.spawn(tag("never"))).run_if(|| SEED.get() == 0))
        .add_systems(Startup, early.after_ignore_deferred(hero))
        .add_observer(|_: On<Add, Hero>, mut commands: Commands| _ = commands.spawn((tag("bar"), Number(BAR.get()))))
        .add_observer(|tuned: On<Tuned>, mut heard: ResMut<Heard>| heard.0 += u32::from(tuned.0.changed("SKY")));
    app
}

fn obey(order: &str, world: &mut World) {
    if order == "fight" {
        let hero = find("hero", world);
        world.get_mut::<Hero>(hero).unwrap().health = 70;
        world.get_mut::<Number>(hero).unwrap().0 = 1;
    }
}

fn describe(entity: EntityRef, world: &World) -> Vec<Option<String>> {
    vec![
        entity.get::<Hero>().map(|it| format!("{} {}", it.speed, it.health)),
        entity.get::<Number>().map(|it| it.0.to_string()),
        entity.get::<Leader>().map(|it| console::name_of(it.0, world)),
        entity.get::<Members>().map(|it| console::name_of(it.0[0], world)),
    ]
}

fn resources(world: &World) -> Vec<(&'static str, String)> {
    let numbers = [world.resource::<Heard>().0, world.resource::<Sky>().0, world.resource::<Wall>().0];
    let numbers = ["heard", "sky", "wall"].into_iter().zip(numbers.map(|number| number.to_string()));
    numbers.chain([("motto", world.resource::<Motto>().0.clone())]).collect()
}

pub fn show(order: &str) -> String {
    Console { app, obey, describe, resources }.frame(order)
}
