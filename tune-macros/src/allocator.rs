//! Looks for an allocator of the program's own. A read in one cannot start the agent, which allocates.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

/// Whether this text implements one.
pub fn is_in(text: &str) -> bool {
    text.contains("GlobalAlloc for ")
}

/// Whether a file in the `src` of the package that is being compiled does. It may call code in any other.
pub fn is_in_package() -> bool {
    static IS_IN_PACKAGE: LazyLock<bool> = LazyLock::new(|| {
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        crate::compiler::is_rustc() && package.is_some_and(|package| is_in_folder(&package.join("src")))
    });
    *IS_IN_PACKAGE
}

fn is_in_folder(folder: &Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            return is_in_folder(&path);
        }
        path.extension().is_some_and(|it| it == "rs") && fs::read_to_string(path).is_ok_and(|text| is_in(&text))
    })
}
