//! `--auto` compiles the agent from the text that the crate carries.
#![cfg(feature = "source")]

#[test]
fn source_lists_every_file() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    let mut files: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    files.sort();
    assert_eq!(Vec::from_iter(tune_agent::SOURCE.iter().map(|&(name, _)| name)), files);
}
