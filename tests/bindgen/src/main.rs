//! `bindgen MODULE FOLDER` writes a wasm module and its loader into a folder.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: bindgen MODULE FOLDER".into()) };
    Ok(Bindgen::new().input_path(module).web(true)?.omit_default_module_path(false).generate(folder)?)
}
