//! A game that has no line of tune's, and whose own types have no `Reflect`.

#![forbid(unsafe_code)]

mod console;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use bevy::asset::AssetPlugin;
use bevy::prelude::*;
use bevy::scene::ScenePlugin;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use console::{Console, Tag, find, name_of, tag};

const COLUMNS: u32 = 2;
const HERO_HEIGHT: f32 = 1.5;
const GRAVITY: f32 = 9.5;
const STAR_SIZE: f32 = 4.0;
const SPAWN_SECONDS: f32 = 6.0;
const SKIN: u32 = 7;
const HAS_BELT: bool = false;
const BOSS_ARMOUR: u32 = 11;

#[derive(Component)]
struct Hero {
    speed: f32,
    health: u32,
    weapon: Weapon,
}

struct Weapon {
    reach: f32,
    shots: u32,
}

#[derive(Component)]
struct Follows(Entity);
#[derive(Resource)]
struct Party(Vec<Entity>);
#[derive(Component)]
struct Brick;
#[derive(Component)]
struct Belt;
#[derive(Component, Clone, Default)]
struct Size(f32);
#[derive(Component)]
struct Star {
    place: u64,
    size: f32,
}

#[derive(Asset, TypePath)]
struct Paint(u32);
#[derive(Component)]
struct Painted(Handle<Paint>);

#[derive(Component)]
struct Boss {
    speed: f32,
    armour: u32,
}

impl Default for Boss {
    fn default() -> Self {
        Self { speed: 8.0, armour: BOSS_ARMOUR }
    }
}

#[derive(Resource)]
struct Gravity(f32);
#[derive(Resource, Default)]
struct Score(u32);
#[derive(Resource, Default)]
struct Visits(u32);
#[derive(Resource)]
struct Spawner(Timer);
/// Only the game can see into its list.
#[derive(Resource)]
struct Board {
    tiles: Vec<Tile>,
    bonus: u32,
}

struct Tile;

/// A plugin adds to it as the app is built.
#[derive(Resource)]
struct Tide {
    timer: Timer,
    height: u32,
    pools: Vec<Tile>,
}

impl Default for Tide {
    fn default() -> Self {
        let timer = Timer::from_seconds(19.0, TimerMode::Once);
        Self { timer, height: 21, pools: Vec::new() }
    }
}

fn tide(app: &mut App) {
    let mut tide = app.init_resource::<Tide>().world_mut().resource_mut::<Tide>();
    tide.pools.push(Tile);
    tide.height *= 2;
}

#[derive(Resource, Default)]
struct Diary(Vec<Tile>);
#[derive(Resource, Default)]
struct Order(String);
#[derive(Event)]
struct Summon;
#[derive(Event)]
struct Whistle;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Loading,
    Playing,
    Shop,
}

fn hero(mut commands: Commands, mut paints: ResMut<Assets<Paint>>) {
    let stats = Hero { speed: f32::to_radians(0.0).cos() * 3.0, health: 100, weapon: Weapon { reach: 2.5, shots: 12 } };
    let place = Transform::from_xyz(0.5, HERO_HEIGHT, 0.0);
    let mut hero = commands.spawn((tag("hero"), stats, place, Painted(paints.add(Paint(SKIN)))));
    hero.with_child(tag("hat"));
    if HAS_BELT {
        hero.with_child((tag("belt"), Belt));
    }
    let hero = hero.with_child(tag("boots")).observe(|_: On<Remove, Hero>| println!("the hero has died")).id();
    let dog = commands.spawn((tag("dog"), Follows(hero))).id();
    commands.insert_resource(Party(vec![hero, dog]));
    commands.add_observer(|_: On<Whistle>, mut score: ResMut<Score>| score.0 += 1000);
}

/// It reads nothing that can be edited.
fn shadow(mut commands: Commands, hero: Single<(Entity, &Hero, &Tag)>) {
    commands.spawn((Tag(concat!("shadow"), hero.2.1), Size(hero.1.weapon.reach), ChildOf(hero.0)));
}

fn stars(mut commands: Commands) {
    commands.spawn((tag("star"), Star { place: RandomState::new().hash_one(()), size: STAR_SIZE * f32::abs(1.0) }));
}

fn banner() -> impl Scene {
    bsn! { Tag("banner") Size(13.0) }
}

fn load(mut commands: Commands, mut next: ResMut<NextState<Screen>>) {
    assert!(COLUMNS != 13, "unlucky");
    commands.spawn((tag("floor"), Size(COLUMNS as f32)));
    for row in 1..=2 {
        for column in 1..=COLUMNS {
            commands.spawn((Tag("brick", row * 10 + column), Brick));
        }
    }
    commands.insert_resource(Board { tiles: vec![Tile, Tile], bonus: 14 });
    next.set(Screen::Playing);
}

fn unload(mut commands: Commands) {
    commands.spawn((tag("gate"), Size(f32::abs(15.0))));
}

fn play(mut commands: Commands, mut visits: ResMut<Visits>, mut score: ResMut<Score>, old: Query<Entity, With<Boss>>) {
    old.iter().for_each(|boss| commands.entity(boss).despawn());
    visits.0 += 1;
    score.0 = 0;
    commands.spawn((tag("clock"), Size(f32::abs(16.0)), DespawnOnExit(Screen::Playing)));
}

fn shop(mut commands: Commands, mut diary: ResMut<Diary>) {
    diary.0.push(Tile);
    commands.spawn((tag("till"), Size(f32::abs(17.0)), DespawnOnExit(Screen::Shop)));
}

fn ogre(mut commands: Commands, order: Res<Order>) {
    if let Some(number) = order.0.split(' ').find_map(|word| word.strip_prefix("ogre")) {
        commands.spawn((Tag("ogre", number.parse().unwrap()), Boss { speed: 3.0, ..default() }));
    }
}

fn troll(_: On<Summon>, mut commands: Commands, bosses: Query<&Boss>) {
    commands.spawn((Tag("troll", bosses.count() as u32), Boss { speed: 3.0, armour: 18 }));
}

fn giant(mut commands: Commands, order: Res<Order>) {
    if let Some(speed) = order.0.strip_prefix("giant ") {
        commands.spawn((tag("giant"), Boss { speed: speed.parse().unwrap(), ..default() }));
    }
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin, AssetPlugin::default(), ScenePlugin))
        .add_plugins(tide)
        .init_asset::<Paint>()
        .init_state::<Screen>()
        .init_resource::<Score>()
        .init_resource::<Visits>()
        .init_resource::<Diary>()
        .init_resource::<Order>()
        .init_resource::<ButtonInput<KeyCode>>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .insert_resource(Gravity(GRAVITY))
        .insert_resource(Spawner(Timer::from_seconds(SPAWN_SECONDS, TimerMode::Once)))
        .add_systems(Startup, ((hero, shadow).chain(), stars, banner.spawn()).chain())
        .add_systems(OnEnter(Screen::Loading), load)
        .add_systems(OnExit(Screen::Loading), unload)
        .add_systems(OnEnter(Screen::Playing), play)
        .add_systems(OnEnter(Screen::Shop), shop)
        .add_systems(Update, (ogre, giant).chain())
        .add_observer(troll)
        .add_observer(count_brick);
    app
}

fn count_brick(_: On<Remove, Brick>, mut commands: Commands, mut score: ResMut<Score>) {
    score.0 += 1;
    commands.spawn(Tag("dust", score.0));
}

fn obey(order: &str, world: &mut World) {
    world.resource_mut::<Order>().0 = order.to_owned();
    let mut keys = world.resource_mut::<ButtonInput<KeyCode>>();
    keys.reset_all();
    let all = [KeyCode::AltLeft, KeyCode::ShiftLeft, KeyCode::KeyC, KeyCode::KeyX, KeyCode::Comma, KeyCode::Period];
    all.into_iter().filter(|key| order.contains(&format!("{key:?}"))).for_each(|key| keys.press(key));
    for word in order.split(' ') {
        match word {
            "fight" => {
                let (hero, brick) = (find("hero", world), find("brick12", world));
                world.get_mut::<Transform>(hero).unwrap().translation.x = 40.0;
                let mut hero = world.get_mut::<Hero>(hero).unwrap();
                (hero.health, hero.weapon.shots) = (60, 5);
                world.despawn(brick);
                world.resource_mut::<Board>().tiles.pop();
                world.resource_mut::<Spawner>().0.tick(Duration::from_secs(2));
            }
            "slow" => {
                let ogre = find("ogre1", world);
                world.get_mut::<Boss>(ogre).unwrap().speed = 1.0;
            }
            "summon" => world.trigger(Summon),
            "whistle" => world.trigger(Whistle),
            "shop" => world.resource_mut::<NextState<Screen>>().set(Screen::Shop),
            "leave" => world.resource_mut::<NextState<Screen>>().set(Screen::Playing),
            _ => {}
        }
    }
}

fn describe(entity: EntityRef, world: &World) -> Vec<Option<String>> {
    let names = |children: &Children| children.iter().map(|child| name_of(child, world)).collect::<Vec<_>>().join("/");
    let paints = world.resource::<Assets<Paint>>();
    vec![
        entity.get::<Hero>().map(|it| format!("{} {} {} {}", it.speed, it.health, it.weapon.reach, it.weapon.shots)),
        entity.get::<Transform>().map(|it| format!("at {} {}", it.translation.x, it.translation.y)),
        entity.get::<Painted>().map(|it| format!("paint {}", paints.get(&it.0).unwrap().0)),
        entity.get::<Children>().map(names),
        entity.get::<Follows>().map(|it| name_of(it.0, world)),
        entity.get::<Size>().map(|it| it.0.to_string()),
        entity.get::<Star>().map(|it| format!("{} {}", it.place, it.size)),
        entity.get::<Boss>().map(|it| format!("{} {}", it.speed, it.armour)),
    ]
}

fn resources(world: &World) -> Vec<(&'static str, String)> {
    let (board, timer) = (world.resource::<Board>(), &world.resource::<Spawner>().0);
    let tide = world.resource::<Tide>();
    let party: Vec<String> = world.resource::<Party>().0.iter().map(|&member| name_of(member, world)).collect();
    vec![
        ("board", format!("{} {}", board.tiles.len(), board.bonus)),
        ("gravity", world.resource::<Gravity>().0.to_string()),
        ("party", party.join("/")),
        ("score", world.resource::<Score>().0.to_string()),
        ("spawner", format!("{:?} of {:?}", timer.elapsed(), timer.duration())),
        ("tick", format!("{:?}", world.resource::<Time>().delta())),
        ("tide", format!("{:?} {} {}", tide.timer.duration(), tide.height, tide.pools.len())),
        ("visits", world.resource::<Visits>().0.to_string()),
    ]
}

pub fn show(order: &str) -> String {
    Console { app, obey, describe, resources }.frame(order)
}
