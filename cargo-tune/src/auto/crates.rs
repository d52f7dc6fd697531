//! What the files of a survey become part of.

use std::collections::HashSet;

use cargo_metadata::Target;

use crate::survey::Survey;

/// The root files of the build scripts and procedural macros, which run before any edit can reach them.
pub fn run_by_the_build(survey: &Survey) -> HashSet<usize> {
    let targets = survey.metadata.packages.iter().flat_map(|package| &package.targets);
    roots_of(survey, targets.filter(|target| target.is_custom_build() || target.is_proc_macro()))
}

/// A crate's root file, and those of the workspace's libraries that it may link.
pub fn linked_by(survey: &Survey, root: usize) -> HashSet<usize> {
    let mut packages = vec![survey.package(root)];
    let mut visited = 0;
    while let Some(package) = packages.get(visited).copied() {
        for dependency in package.dependencies.iter().filter(|dependency| dependency.path.is_some()) {
            let member = survey.metadata.packages.iter().find(|member| member.name == dependency.name);
            packages.extend(member.filter(|member| packages.iter().all(|known| known.id != member.id)));
        }
        visited += 1;
    }
    let targets = packages.iter().flat_map(|package| &package.targets);
    let mut roots = roots_of(survey, targets.filter(|it| it.is_lib() || it.is_rlib() || it.is_dylib()));
    roots.insert(root);
    roots
}

fn roots_of<'a>(survey: &Survey, targets: impl Iterator<Item = &'a Target>) -> HashSet<usize> {
    let paths: HashSet<_> = targets.map(|target| survey.workspace.path_of(target.src_path.as_str())).collect();
    let is_root = |index: &usize| {
        let file = &survey.files[*index];
        file.roots.contains(index) && file.paths().any(|path| paths.contains(path))
    };
    (0..survey.files.len()).filter(is_root).collect()
}
