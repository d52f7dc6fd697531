//! A game with every kind of set-up. Each line of input is one frame, and may be an order.

use std::cell::RefCell;
use std::sync::Mutex;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use tune_bevy::{SetupAppExt, TunePlugin, Tuned};

const SKY: u32 = 10;
const ZOOM: u32 = 20;
const HEALTH: u32 = 30;
const BAR: u32 = 40;
const WALL: u32 = 50;
const BRICKS: u32 = 2;
const SEED: u32 = 60;
const FOE: u32 = 70;

static NEWS: Mutex<Vec<&str>> = Mutex::new(Vec::new());

fn say(news: &'static str) {
    NEWS.lock().unwrap().push(news);
}

#[derive(Component)]
struct Label(String);

fn label(name: &str, number: u32) -> Label {
    Label(format!("{name}={number}"))
}

#[derive(Component)]
struct Camera;
#[derive(Component)]
struct Player;
#[derive(Component)]
struct Brick;
#[derive(Resource)]
struct Sky(u32);
#[derive(Resource)]
struct Score(u32);
#[derive(Resource)]
struct Wall(u32);
#[derive(Resource)]
struct Seed(u32);
#[derive(Event)]
struct Whistle;

impl Default for Wall {
    fn default() -> Self {
        Self(WALL)
    }
}

impl Default for Seed {
    fn default() -> Self {
        Self(SEED)
    }
}

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Fight,
}

fn camera(mut commands: Commands) {
    say("camera");
    commands.spawn((Camera, label("zoom", ZOOM)));
}

fn player(mut commands: Commands, mut runs: Local<u32>) {
    say("player");
    *runs += 1;
    let mut player = commands.spawn((Player, label("health", HEALTH), children![label("hat", *runs)]));
    player.observe(|_: On<Remove, Player>| say("death"));
    commands.add_observer(|_: On<Whistle>| say("heard"));
}

fn sword(mut commands: Commands, player: Single<Entity, With<Player>>) {
    say("sword");
    commands.spawn((Label("sword".into()), ChildOf(*player)));
}

fn level(mut commands: Commands) -> Result {
    say("level");
    commands.spawn(Label("floor".into()));
    assert!(BRICKS != 13, "unlucky");
    commands.init_resource::<Wall>();
    commands.queue(|_: &mut World| assert!(BRICKS != 14, "unlucky too"));
    if BRICKS == 15 {
        return Err("too many bricks".into());
    }
    for number in 0..BRICKS % 4 {
        commands.spawn((Brick, label("brick", number)));
    }
    Ok(())
}

fn terrain(world: &mut World) {
    say("terrain");
    let seed = world.get_resource_or_init::<Seed>().0;
    world.spawn(label("terrain", seed));
}

fn foe(mut commands: Commands, sky: Res<Sky>) {
    say("foe");
    commands.spawn((label("foe", FOE + sky.0), DespawnOnExit(Screen::Fight)));
}

fn siege(mut commands: Commands) {
    say("siege");
    commands.insert_resource(Wall(99));
}

/// It is not ordered against a sync point, so it must not see what `camera` spawns.
fn early(cameras: Query<(), With<Camera>>) {
    assert!(cameras.is_empty());
}

/// An ordinary system that is ordered after set-up.
fn pet(mut commands: Commands, _: Single<&Player>) {
    say("pet");
    commands.spawn(Label("pet".into()));
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((StatesPlugin, TunePlugin))
        .init_state::<Screen>()
        .insert_resource(Score(7))
        .insert_setup_resource(|| Sky(SKY))
        .add_setup_systems(PreStartup, terrain)
        .add_setup_systems(Startup, (camera, player.after(early), sword.after(player), level.after(pet)))
        .add_setup_systems(Startup, (|| say("never")).run_if(|| ZOOM == 0))
        .add_systems(Startup, (early.after_ignore_deferred(camera), pet.after(sword)))
        .add_setup_systems(OnEnter(Screen::Fight), (foe, siege).chain())
        .add_observer(|_: On<Add, Player>, mut commands: Commands| _ = commands.spawn(label("bar", BAR)))
        .add_observer(|tuned: On<Tuned>| tuned.0.changed("ZOOM").then(|| say("zoomed")).unwrap_or_default());
    app
}

fn obey(order: &str, world: &mut World) {
    match order {
        "play" => {
            let player = world.query_filtered::<Entity, With<Player>>().single(world).unwrap();
            let camera = world.query_filtered::<Entity, With<Camera>>().single(world).unwrap();
            world.entity_mut(player).add_child(camera).with_child(Label("loot".into()));
            let brick = world.query_filtered::<Entity, With<Brick>>().iter(world).next().unwrap();
            world.despawn(brick);
            world.spawn(Label("shot".into()));
        }
        "whistle" => world.trigger(Whistle),
        "fight" => world.resource_mut::<NextState<Screen>>().set(Screen::Fight),
        "menu" => world.resource_mut::<NextState<Screen>>().set(Screen::Menu),
        _ => {}
    }
}

/// What happened, and then what there is.
pub fn show(order: &str) -> String {
    thread_local!(static APP: RefCell<App> = RefCell::new(app()));
    APP.with_borrow_mut(|app| {
        obey(order, app.world_mut());
        app.update();
        let world = app.world_mut();
        let mut things: Vec<String> = world.query::<&Label>().iter(world).map(|it| it.0.clone()).collect();
        things.push(label("sky", world.resource::<Sky>().0).0);
        things.push(label("score", world.resource::<Score>().0).0);
        things.push(label("wall", world.resource::<Wall>().0).0);
        let news = std::mem::take(&mut *NEWS.lock().unwrap());
        format!("{}|{}", news.join(" "), things.join(" "))
    })
}
