//! A game whose set-up is as untidy as that of real ones. `concat!` and `default()` keep a system from reading a value.

mod console;

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::asset::AssetPlugin;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use console::{Console, Tag, find, name_of, tag};

const SHEEP: u32 = 1;
const WELL_DEPTH: f32 = 21.0;
const FENCE_LENGTH: f32 = 8.0;
const CARD_SIZE: f32 = 22.0;
const TOWER_HEIGHT: f32 = 23.0;
const LONGEST_NAP: f32 = 24.0;
const BUTTONS: u32 = 1;
const CHARM: f32 = 25.0;
const MAYOR_SIZE: f32 = 26.0;
const GEESE: u32 = 2;
const HENS: u32 = 2;
const HEN_SIZE: f32 = 27.0;
const POND: u32 = 10;

#[derive(Component)]
struct Size(f32);
#[derive(Component)]
struct Nap(Range<f32>);
#[derive(Component)]
struct Sheep;
#[derive(Component)]
struct Hen;
#[derive(Component)]
struct Wool;
#[derive(Component)]
struct Mayor;
#[derive(Component)]
struct Charm(f32);
#[derive(Component)]
struct Button;
#[derive(Component)]
struct Visits(Entity);
#[derive(Component, Debug)]
enum Suit {
    Hearts,
    Spades,
}

#[derive(Component)]
#[component(immutable)]
struct Seat(u32);
#[derive(Asset, TypePath)]
struct Picture(u32);
#[derive(Component)]
struct Shows(Handle<Picture>);

#[derive(Resource)]
struct Plan {
    barn: f32,
}

#[derive(Resource)]
struct Weather {
    wind: f32,
    rain: f32,
}

#[derive(Resource, Default)]
struct Gaggle {
    geese: Vec<Entity>,
    has_hatched: bool,
}

/// A seeded generator.
#[derive(Resource, Default)]
struct Dice(u32);
#[derive(Resource)]
struct Purse {
    coins: u32,
    price: u32,
}

#[derive(Resource, Default)]
struct Rings(u32);
#[derive(Resource, Default)]
struct Hens(u32);
#[derive(Event)]
struct Ring;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Season {
    #[default]
    Spring,
    Summer,
}

#[derive(SubStates, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[source(Season = Season::Spring)]
enum Menu {
    #[default]
    Closed,
    Open,
}

/// Keeps a field from following its value by itself.
fn computed(value: f32) -> f32 {
    value
}

fn barn(mut commands: Commands, plan: Res<Plan>) {
    commands.spawn((Tag(concat!("barn"), default()), Size(plan.barn)));
}

fn flock(mut commands: Commands) {
    for number in 1..=SHEEP {
        commands.spawn((Tag("sheep", number), Sheep, Size(3.0)));
    }
}

fn grow_wool(mut commands: Commands, sheep: Query<Entity, With<Sheep>>) {
    sheep.iter().for_each(|sheep| _ = commands.entity(sheep).insert(Wool));
}

fn feed(mut sheep: Query<&mut Size, With<Sheep>>) {
    sheep.iter_mut().for_each(|mut size| size.0 += 10.0);
}

fn hatch(mut commands: Commands, mut gaggle: ResMut<Gaggle>, mut dice: ResMut<Dice>) {
    if std::mem::replace(&mut gaggle.has_hatched, true) {
        return;
    }
    for number in 1..=GEESE {
        dice.0 += 3;
        gaggle.geese.push(commands.spawn((Tag("goose", number), Size((dice.0 * POND) as f32))).id());
    }
}

fn stall(mut commands: Commands, mut purse: ResMut<Purse>) {
    purse.coins -= 1;
    commands.spawn((tag("stall"), Size(purse.price as f32)));
}

fn coop(mut commands: Commands) {
    for number in 1..=HENS {
        commands.spawn((Tag("hen", number), Hen, Size(computed(HEN_SIZE))));
    }
    assert!(HEN_SIZE.is_sign_positive());
}

fn cat(mut commands: Commands) {
    commands.spawn((tag("cat"), Nap(1.0..computed(LONGEST_NAP))));
}

fn well(mut commands: Commands) {
    static DIGGING: std::sync::Once = std::sync::Once::new();
    DIGGING.call_once(|| _ = commands.spawn((tag("well"), Size(computed(WELL_DEPTH)))));
}

fn fence(mut commands: Commands, mut has_gate: Local<bool>) {
    if !*has_gate {
        commands.spawn(tag("gate"));
    }
    *has_gate = true;
    commands.spawn((tag("fence"), Size(computed(FENCE_LENGTH))));
}

fn tower(mut commands: Commands) {
    assert!(TOWER_HEIGHT.is_sign_positive());
    commands.spawn((tag("tower"), Size(computed(TOWER_HEIGHT))));
    commands.add_observer(|_: On<Ring>, mut rings: ResMut<Rings>| rings.0 += 1);
}

/// No two deals in a row are alike.
fn deal(mut commands: Commands, mut pictures: ResMut<Assets<Picture>>) {
    static DEALS: AtomicU32 = AtomicU32::new(0);
    let (deal, pictures) = (DEALS.fetch_add(1, Ordering::Relaxed), [0, 1].map(|it| pictures.add(Picture(it))));
    for number in 1..=3 {
        let (suit, picture) = if (number + deal) % 3 == 0 { (Suit::Hearts, 0) } else { (Suit::Spades, 1) };
        let looks = (Shows(pictures[picture].clone()), Size(computed(CARD_SIZE)));
        commands.spawn((Tag("card", number), suit, Seat(number + deal), looks));
    }
}

fn mayor(mut commands: Commands) {
    commands.spawn((tag("mayor"), Mayor, Size(computed(MAYOR_SIZE))));
}

fn bless(mut commands: Commands, mayor: Single<Entity, With<Mayor>>) {
    commands.entity(*mayor).insert(Charm(computed(CHARM)));
}

fn spring(mut commands: Commands) {
    commands.spawn((tag("blossom"), DespawnOnExit(Season::Spring)));
    commands.spawn(tag("tree"));
    commands.insert_resource(Weather { wind: computed(5.0), rain: 6.0 });
}

fn summer(mut commands: Commands) {
    commands.insert_resource(Weather { wind: computed(5.0), rain: 7.0 });
}

fn menu(mut commands: Commands) {
    for number in 1..=BUTTONS {
        commands.spawn((Tag("button", number), Button, DespawnOnExit(Menu::Open)));
    }
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), StatesPlugin, AssetPlugin::default()))
        .init_asset::<Picture>()
        .init_state::<Season>()
        .add_sub_state::<Menu>()
        .init_resource::<Rings>()
        .init_resource::<Gaggle>()
        .init_resource::<Dice>()
        .init_resource::<Hens>()
        .add_observer(|_: On<Add, Hen>, mut hens: ResMut<Hens>| hens.0 += 1)
        .add_observer(|_: On<Remove, Hen>, mut hens: ResMut<Hens>| hens.0 -= 1)
        .insert_resource(Purse { coins: 9, price: 30 })
        .insert_resource(Plan { barn: 20.0 })
        .add_systems(Startup, (barn, flock, grow_wool, feed, hatch, stall, coop, cat, well, fence, tower, deal, mayor, bless).chain())
        .add_systems(OnEnter(Season::Spring), spring)
        .add_systems(OnEnter(Season::Summer), summer)
        .add_systems(OnEnter(Menu::Open), menu);
    app
}

fn obey(order: &str, world: &mut World) {
    match order {
        "ring" => world.trigger(Ring),
        "curse" => {
            let mayor = find("mayor", world);
            world.entity_mut(mayor).remove::<Charm>();
        }
        "visit" => {
            let mayor = find("mayor", world);
            world.spawn((tag("guest"), Visits(mayor)));
        }
        "tree" | "hen1" => {
            let lost = find(order, world);
            world.despawn(lost);
        }
        "open" => world.resource_mut::<NextState<Menu>>().set(Menu::Open),
        "close" => world.resource_mut::<NextState<Menu>>().set(Menu::Closed),
        "summer" => world.resource_mut::<NextState<Season>>().set(Season::Summer),
        _ => {}
    }
}

fn describe(entity: EntityRef, world: &World) -> Vec<Option<String>> {
    let pictures = world.resource::<Assets<Picture>>();
    vec![
        entity.get::<Size>().map(|it| it.0.to_string()),
        entity.get::<Nap>().map(|it| format!("{:?}", it.0)),
        entity.get::<Wool>().map(|_| "wool".to_owned()),
        entity.get::<Charm>().map(|it| format!("charm {}", it.0)),
        entity.get::<Visits>().map(|it| name_of(it.0, world)),
        entity.get::<Suit>().map(|it| format!("{it:?}")),
        entity.get::<Seat>().map(|it| it.0.to_string()),
        entity.get::<Shows>().map(|it| pictures.get(&it.0).unwrap().0.to_string()),
    ]
}

fn resources(world: &World) -> Vec<(&'static str, String)> {
    let weather = world.resource::<Weather>();
    let geese: Vec<String> = world.resource::<Gaggle>().geese.iter().map(|&goose| name_of(goose, world)).collect();
    vec![
        ("coins", world.resource::<Purse>().coins.to_string()),
        ("gaggle", geese.join("/")),
        ("hens", world.resource::<Hens>().0.to_string()),
        ("rings", world.resource::<Rings>().0.to_string()),
        ("weather", format!("{} {}", weather.wind, weather.rain)),
    ]
}

pub fn show(order: &str) -> String {
    Console { app, obey, describe, resources }.frame(order)
}
