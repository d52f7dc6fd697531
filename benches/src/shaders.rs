//! The time from an edit of a shader's number to the program having the new text, and to Bevy having its pipeline.

use std::path::Path;

use tune_tests::{Game, Project, named};

use crate::large::Client;
use crate::optimised_cli;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::{medians, seconds};

/// Reads its shader as a fast game loop would, until that starts with the input.
const GAME: &str = r#"pub fn show(awaited: &str) -> String {
    while !include_str!("water.wgsl").starts_with(awaited) {
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    String::new()
}"#;

/// Ten lines with nine numbers. `N` stands for its index.
const FUNCTION: &str = "fn wave_N(uv: vec2<f32>, time: f32) -> vec3<f32> {
    let speed = N.5;
    let along = dot(uv, vec2(0.8, 0.6)) * HEIGHT + time * speed;
    var crest = sin(along);
    if crest > 0.25 {
        crest = pow(crest, 1.5);
    }
    return vec3(0.1, 0.4, 0.8) * crest + 0.05;
}

";

const BEVY: &str = r#"[dependencies.bevy]
version = "0.19"
default-features = false
features = ["std", "async_executor", "multi_threaded", "bevy_asset", "bevy_window", "bevy_render", "file_watcher"]
"#;

pub fn run(report: &mut Report) {
    let cli = optimised_cli();
    // naga judges each text that stands alone, and none that has an import.
    for (title, import) in [("that stands alone", ""), ("with an import", "#import game::noise\n")] {
        let [small, large] = [2_000, 20_000]
            .map(|lines| time_of_edit(&cli, &format!("const HEIGHT = 0.5;\n{import}{}", functions(lines / 10))));
        report.heading(&format!("An edit over HTTP of an included shader {title}, until the program has its text"));
        report.check("2,000 lines", small, "ms", AtMost(20.0));
        report.figure("20,000 lines", large, "ms");
        report.check("  over that of a tenth as many", large / small, "x", AtMost(12.0));
    }
}

fn functions(count: usize) -> String {
    (0..count).map(|index| FUNCTION.replace('N', &index.to_string())).collect()
}

fn time_of_edit(cli: &Path, shader: &str) -> f64 {
    let project = Project::plain(GAME);
    project.write("src/water.wgsl", shader);
    let mut game = Game::start(project.command(cli).args(["run", "--auto"]));
    let id = named(&game.api().values(), "HEIGHT")["id"].as_str().unwrap().to_owned();
    let mut client = Client::of(&mut game);
    Client::of(&mut game).watch();
    let [time] = medians(60, |step| {
        [seconds(|| {
            client.set([(&*id, format!("{step}.25"))]);
            game.ask(&format!("const HEIGHT = {step}.25;"));
        })]
    });
    time * 1e3
}

/// It needs a GPU, or a Vulkan driver that does without.
pub fn in_bevy(report: &mut Report) {
    let project = Project::plain(include_str!("../programs/ripple.rs"));
    project.depend_on(BEVY);
    let calls: String = (0..20).map(|index| format!("    sum += wave_{index}(sum.xy, sum.z);\n")).collect();
    let shader = format!(
        "const HEIGHT = 0.5;\n@group(0) @binding(0) var<storage, read_write> sum: vec3<f32>;\n{}\
         @compute @workgroup_size(1)\nfn main() {{\n{calls}}}\n",
        functions(20)
    );
    project.write("assets/water.wgsl", &shader);
    let mut game = Game::start(project.command(optimised_cli()).args(["run", "--auto"]));
    let id = named(&game.api().values(), "HEIGHT")["id"].as_str().unwrap().to_owned();
    let mut client = Client::of(&mut game);
    let [compiled, dragged] = medians(30, |step| {
        let compiled = game.ask(&format!("{step}.125")).parse().unwrap();
        let dragged = seconds(|| {
            client.set([(&*id, format!("{step}.25"))]);
            game.show();
        });
        [compiled, dragged * 1e3]
    });
    game.kill();
    let mut ordinary = Game::start(project.command(project.build()).env("BEVY_ASSET_ROOT", project.root()));
    let [saved] = medians(30, |step| {
        [1e3 * seconds(|| {
            project.write("assets/water.wgsl", shader.replacen("0.5", &format!("{step}.75"), 1));
            ordinary.show();
        })]
    });
    report.heading("A shader asset of 200 lines, until Bevy has its new pipeline");
    report.figure("compiling alone", compiled, "ms");
    report.figure("a save, with Bevy's watcher", saved, "ms");
    report.check("a drag", dragged, "ms", AtMost(saved));
    report.check("  over compiling alone", dragged / compiled, "x", AtMost(1.2));
}
