//! Which folders are a workspace's, as its manifests say.

use tune_host::{Workspace, workspace_root};

use crate::sandbox::Sandbox;

const ROOT: &str = "\u{feff}[workspace]
members = [
    'game', # ']', '../commented',
    '../plugins/*',
    'old/kept',
]
exclude = ['old']

[workspace.dependencies]
inherited = { path = '../inherited' }
unused = { path = '../unused' }

[patch.crates-io]
patched.path = '../patched'
";

const GAME: &str = "[package]
name = 'game'
description = 'has a path = \"../../quoted\" in it'

[package.metadata.assets]
path = '../../metadata'

[dependencies]
itoa = '1' # { path = '../../commented' }
inherited.workspace = true
half typed
tall = {
    version = '1',
    path = '../../tall',
}

[target.'cfg(windows)'.dev-dependencies.platform]
path = '../../platform'
";

/// Each package has one file of its own, and one test.
fn packages() -> Sandbox {
    let outside_member = "package.workspace = '../../ws [1]'";
    let dependency = "dev-dependencies.a.path = '../unused'\npatch.crates-io.b.path = '../unused'";
    let mut manifests =
        vec![("ws [1]", ROOT), ("ws [1]/game", GAME), ("plugins/fog", outside_member), ("tall", dependency)];
    let plain = ["commented", "inherited", "metadata", "patched", "platform", "quoted", "unused"];
    manifests.extend(plain.into_iter().chain(["ws [1]/old/kept", "ws [1]/old/gone"]).map(|folder| (folder, "")));
    let sandbox = Sandbox::new(&[]);
    for (folder, manifest) in manifests {
        sandbox.write(&format!("{folder}/Cargo.toml"), manifest);
        sandbox.write(&format!("{folder}/lib.rs"), "");
        sandbox.write(&format!("{folder}/tests/a.rs"), "");
    }
    sandbox
}

#[test]
fn the_source_is_what_cargo_would_build() {
    let sandbox = packages();
    let workspace = Workspace::new(&sandbox.path("ws [1]")).unwrap();
    let names: Vec<String> = workspace.walk().files.iter().map(|file| workspace.name_of(file)).collect();
    let folders = |file| names.iter().filter_map(|name| name.strip_suffix(file)).collect::<Vec<_>>().join("|");
    assert_eq!(folders("lib.rs"), "../inherited/|../patched/|../platform/|../plugins/fog/|../tall/|game/||old/kept/");
    assert_eq!(folders("tests/a.rs"), "../plugins/fog/|game/|old/kept/|");
}

#[test]
fn a_file_belongs_to_the_workspace_that_cargo_would_choose() {
    let sandbox = packages();
    for (file, root) in [
        ("ws [1]/lib.rs", "ws [1]"),
        ("ws [1]/game/tests/a.rs", "ws [1]"),
        ("ws [1]/old/kept/lib.rs", "ws [1]"),
        ("plugins/fog/lib.rs", "ws [1]"),
        // The sandbox is itself a workspace.
        ("ws [1]/old/gone/lib.rs", ""),
    ] {
        let found = workspace_root(&sandbox.path(file)).unwrap();
        assert_eq!(found.canonicalize().unwrap(), sandbox.path(root).canonicalize().unwrap(), "{file}");
    }
}
