//! The mirror never changes what it mirrors.

use std::collections::BTreeMap;
use std::fs;

use tune_host::compiling::Mirror;

#[test]
fn nothing_is_written_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let root = tune_host::paths::resolved(folder.path()).unwrap();
    let mirror = Mirror { base: root.join("target/mirror") };
    let large = "x".repeat(2_000_000);
    let originals = [("main.rs", "main"), ("small.txt", "small"), ("large.rs", &large), ("deep/mod.rs", "deep")];
    fs::create_dir(root.join("deep")).unwrap();
    for (name, text) in originals {
        fs::write(root.join(name), text).unwrap();
    }
    for changed in [&["main.rs"][..], &["large.rs", "deep/mod.rs", "small.txt"], &["main.rs"]] {
        let texts: BTreeMap<_, _> = changed.iter().map(|name| (root.join(name), "changed".to_owned())).collect();
        mirror.update(&root, &texts).unwrap();
        for (name, text) in originals {
            let mirrored = fs::read_to_string(mirror.path_of(&root.join(name))).unwrap();
            assert!(mirrored == if changed.contains(&name) { "changed" } else { text }, "{name} in {changed:?}");
            assert!(fs::read_to_string(root.join(name)).unwrap() == text, "{name} in {changed:?}");
        }
    }
}

/// Where case does not count, `Src` and `src` are one folder.
#[test]
fn a_file_that_is_named_in_another_case_is_not_written_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let root = tune_host::paths::resolved(folder.path()).unwrap();
    let mirror = Mirror { base: root.join("target/mirror") };
    fs::create_dir_all(root.join("src/deep")).unwrap();
    for name in ["src/main.rs", "src/deep/mod.rs"] {
        fs::write(root.join(name), "original").unwrap();
    }
    let changed = ["Src/Deep/Mod.rs", "src/main.rs"].map(|name| root.join(name));
    mirror.update(&root, &changed.iter().map(|path| (path.clone(), "changed".to_owned())).collect()).unwrap();
    assert_eq!(changed.map(|path| fs::read_to_string(mirror.path_of(&path)).unwrap()), ["changed"; 2]);
    assert_eq!(fs::read_to_string(root.join("src/deep/mod.rs")).unwrap(), "original");
}
