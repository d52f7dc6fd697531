// A Bevy game with no window, and one compute pipeline. An empty input is answered when it has a new pipeline.
// A number is answered with the milliseconds that Bevy takes to compile the shader with that height.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy::render::render_resource::{ComputePipelineDescriptor, PipelineCache};
use bevy::render::{Render, RenderApp, RenderSystems};

static GAME: LazyLock<Mutex<(Sender<String>, Receiver<f64>)>> = LazyLock::new(|| {
    let ((order, orders), (answer, answers)) = (channel(), channel());
    std::thread::spawn(move || run(Mutex::new(orders), answer));
    Mutex::new((order, answers))
});

pub fn show(height: &str) -> String {
    let (order, answers) = &*GAME.lock().unwrap();
    if !height.is_empty() {
        order.send(height.to_owned()).unwrap();
    }
    answers.recv().unwrap().to_string()
}

fn run(orders: Mutex<Receiver<String>>, answer: Sender<f64>) {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, ScheduleRunnerPlugin::run_loop(Duration::from_millis(1))));
    let shader: Handle<Shader> = app.world().resource::<AssetServer>().load("water.wgsl");
    let saved = std::fs::read_to_string("assets/water.wgsl").unwrap();
    let (mut queued, mut last) = (None, None);
    let watch = move |mut cache: ResMut<PipelineCache>| {
        let descriptor = || ComputePipelineDescriptor { shader: shader.clone(), ..default() };
        let id = *queued.get_or_insert_with(|| cache.queue_compute_pipeline(descriptor()));
        let began = Instant::now();
        if let Ok(height) = orders.lock().unwrap().try_recv() {
            cache.set_shader(shader.id(), Shader::from_wgsl(saved.replacen("0.5", &height, 1), "water.wgsl"));
            while cache.get_compute_pipeline(id).is_none() {
                cache.process_queue();
                std::thread::sleep(Duration::from_micros(200));
            }
        }
        if let Some(pipeline) = cache.get_compute_pipeline(id).filter(|it| Some(it.id()) != last) {
            last = Some(pipeline.id());
            answer.send(began.elapsed().as_secs_f64() * 1e3).unwrap();
        }
    };
    app.sub_app_mut(RenderApp).add_systems(Render, watch.in_set(RenderSystems::Cleanup));
    app.run();
}
