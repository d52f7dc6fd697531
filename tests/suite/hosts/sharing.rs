//! A client, a server and a hot-reloaded library on one panel.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;

use serde_json::{Value, json};
use tune_tests::{Api, Game, Project, eventually, steadily};

use super::programs;

const GAME: &str = r#"use std::ffi::{CString, c_char, c_void};
use tune_runtime::tune;
unsafe extern "C" {
    fn dlopen(file: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn() -> i32>;
    fn dlclose(library: *mut c_void) -> i32;
}
pub fn show(input: &str) -> String {
    if input.starts_with('/') {
        unsafe {
            let library = dlopen(CString::new(input).unwrap().as_ptr(), 1);
            let damage = dlsym(library, c"damage".as_ptr()).unwrap()();
            dlclose(library);
            return damage.to_string();
        }
    }
    if input == "tick" {
        let rate = tune!(60);
        return rate.to_string();
    }
    let speed = tune!(4);
    let lives = tune!(3);
    format!("{speed} {lives}")
}"#;

const RULES: &str = r#"#[unsafe(no_mangle)]
pub extern "C" fn damage() -> i32 {
    let damage = tune_runtime::tune!(10);
    damage
}"#;

fn readers(api: &Api, name: &str) -> Value {
    api.value(name)["readers"].take()
}

#[test]
fn programs_and_libraries_share_a_panel_that_outlives_the_first() {
    let project = Project::new(GAME);
    project.library("rules", "rules", RULES);
    project.write("rules/Cargo.toml", project.read("rules/Cargo.toml") + "[lib]\ncrate-type = [\"cdylib\"]\n");
    let manifest = project.read("Cargo.toml");
    project.write("Cargo.toml", manifest.replace("[workspace]", "[workspace]\nmembers = [\"rules\"]"));
    project.cargo(&["build", "--quiet", "--workspace"]).exits(0);
    let executable = project.build();
    let copy = |from: &std::path::Path, name: &str| {
        fs::copy(from, project.path(name)).unwrap();
        project.path(name)
    };
    let library = executable.with_file_name(format!("{DLL_PREFIX}{}_rules{DLL_SUFFIX}", project.name()));
    let libraries = ["first.so", "second.so"].map(|name| copy(&library, name).display().to_string());
    // A copy could still be open for writing in a child that another test is starting.
    let rename = |name: &str| {
        let path = executable.with_file_name(format!("{}_{name}", project.name()));
        fs::hard_link(&executable, &path).unwrap();
        (project.launch(&path), format!("{}_{name}", project.name()))
    };
    let (mut server, server_name) = rename("server");
    let (mut client, client_name) = rename("client");

    let api = server.api();
    assert_eq!(client.api().port, api.port);
    assert_eq!([server.ask("tick"), client.ask(&libraries[0])], ["60", "10"]);
    assert_eq!(programs(&api), [&*client_name, &*server_name]);
    eventually(|| readers(&api, "speed").as_array().map(Vec::len), Some(2));
    eventually(|| readers(&api, "rate"), json!([server_name]));
    eventually(|| readers(&api, "damage"), json!([client_name]));

    api.set(&[("speed", "5"), ("damage", "11")]).expect(200);
    assert_eq!([server.show(), client.show()], ["5 3", "5 3"]);
    assert_eq!([0, 1, 0].map(|index| client.ask(&libraries[index])), ["11"; 3]);
    project.edit("tune!(3)", "tune!(2)");
    client.comes_to_show("5 2");

    server.finish();
    steadily(|| [client.show(), client.ask(&libraries[0])], ["5 2", "11"]);
    eventually(|| tune_agent::dial::running_host(&project.root()).is_some(), true);
    let api = Api::at(&tune_agent::dial::running_host(&project.root()).unwrap());
    eventually(|| readers(&api, "speed"), json!([client_name]));
    assert_eq!(client.show(), "5 2");
    api.set(&[("speed", "6"), ("damage", "12")]).expect(200);
    eventually(|| [client.show(), client.ask(&libraries[0]), client.ask(&libraries[1])], ["6 2", "12", "12"]);

    // A day of reloads is more than the connections that a host takes.
    for round in 0..110 {
        let copy = copy(&library, &format!("{round}.so"));
        assert_eq!(client.ask(copy.to_str().unwrap()), "12");
        fs::remove_file(copy).unwrap();
    }
    api.set(&[("speed", "7")]).expect(200);
    assert_eq!(client.show(), "7 2");
    client.finish();
}

#[test]
fn the_command_line_reaches_a_running_program_of_an_earlier_auto_build() {
    let project = Project::plain("pub fn show(_: &str) -> u8 { let rates = [60, 30]; rates[1] }");
    project.write(format!("src/bin/{}_client.rs", project.name()), "fn main() { println!(\"{}\", 4); }");
    let mut server = Game::start(&mut project.tune_command(&["run", "--auto", "--bin", project.name()]));
    project.tune(&["build", "--auto", "--bin", &format!("{}_client", project.name())]).exits(0);

    eventually(|| project.tune(&["list"]).exits(0).stdout.contains("rates"), true);
    project.tune(&["set", "rates[1]", "45"]).exits(0);
    server.comes_to_show("45");
    server.finish();
}
