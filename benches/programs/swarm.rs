//! A Bevy game with no window. It answers with the median time of some frames, in milliseconds.

use std::cell::RefCell;
use std::time::Instant;

use bevy::prelude::*;

const SIZE: f32 = 2.0;

#[derive(Component)]
struct Bee {
    speed: f32,
    age: f32,
}

#[derive(Component)]
struct Sting(f32);

fn spawn(mut commands: Commands) {
    let count: u32 = std::env::var("BEES").unwrap().parse().unwrap();
    for number in 0..count {
        let place = Transform::from_xyz(number as f32, 0.5, 0.0).with_scale(Vec3::splat(SIZE));
        commands.spawn((Bee { speed: 3.0, age: 0.0 }, place, Name::new("bee")));
    }
}

fn fly(mut bees: Query<(&mut Bee, &mut Transform)>, time: Res<Time>) {
    for (mut bee, mut place) in &mut bees {
        bee.age += time.delta_secs();
        place.rotate_z(0.01);
        place.translation.y += bee.age.sin() * bee.speed;
    }
}

/// Each frame spawns something, which the plugin has to tie to its literal.
fn sting(mut commands: Commands, old: Query<Entity, With<Sting>>) {
    old.iter().for_each(|sting| commands.entity(sting).despawn());
    commands.spawn((Sting(1.5), Transform { scale: Vec3::splat(0.5), ..default() }));
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin)).add_systems(Startup, spawn).add_systems(Update, (fly, sting));
    app
}

/// The input is the count of frames.
pub fn show(input: &str) -> String {
    thread_local!(static APP: RefCell<App> = RefCell::new(app()));
    let frame = |_| {
        let started = Instant::now();
        APP.with_borrow_mut(App::update);
        started.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..input.parse().unwrap_or(1)).map(frame).collect();
    times.sort_by(f64::total_cmp);
    let size = APP.with_borrow_mut(|app| {
        let world = app.world_mut();
        world.query_filtered::<&Transform, With<Bee>>().iter(world).last().unwrap().scale.x
    });
    format!("{} {size}", times[times.len() / 2])
}
