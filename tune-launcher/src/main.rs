//! The launcher of a pack. `cargo tune pack` builds its own, from the same one line.

fn main() -> std::process::ExitCode {
    tune_launcher::pack::main()
}
