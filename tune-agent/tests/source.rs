//! `--auto` compiles the agent from the text that the crate carries.
#![cfg(feature = "source")]

#[test]
fn source_lists_every_file() {
    let (mut folders, mut files) = (vec![String::new()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(format!("{}/src/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let name = format!("{folder}{}", entry.unwrap().file_name().display());
            if name.ends_with(".rs") { files.push(name) } else { folders.push(name + "/") }
        }
    }
    files.sort();
    assert_eq!(Vec::from_iter(tune_agent::SOURCE.iter().map(|&(name, _)| name)), files);
}
