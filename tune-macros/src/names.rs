//! Finds what a wrapped variant or named colour can be changed to, and writes its read.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::{env, fs};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use tune_source::names::{self, Crates, Offer, Resolver};
use tune_source::{CompiledCrate, Digest, Site};

use crate::compiler;
use crate::origin::Origin;

thread_local! {
    static RESOLVER: RefCell<Resolver<'static>> = RefCell::new(Resolver::new(crates));
}

/// `None` where a `Choice` tells its own variants, or where nothing is known.
pub fn offer(origin: &Origin, site: &Site) -> Option<Rc<Offer>> {
    if origin.document.enums.iter().any(|choices| Some(&choices.name) == site.choice_of.as_ref()) {
        return None;
    }
    let (package, root) = (PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?), compiler::root_file()?);
    let place = names::Origin { package: &package, root: &root, file: &origin.real };
    let offer = RESOLVER.with_borrow_mut(|resolver| resolver.offer(place, &origin.document, site));
    offer.ok().filter(|offer| !offer.derives_choice)
}

/// An expression for the value that `bits` choose. `path` is the one in the source.
pub fn choose(runtime: &TokenStream, offer: &Offer, bits: &TokenStream, path: &[TokenTree]) -> TokenStream {
    // The names mean what they would if they were written there.
    let span = path.last().map_or_else(Span::call_site, TokenTree::span);
    let written = |code: String| -> TokenStream {
        let respan = |mut token: TokenTree| {
            token.set_span(span);
            token
        };
        code.parse::<TokenStream>().into_iter().flatten().map(respan).collect()
    };
    let all = written(offer.menu.names.iter().map(|name| format!("{}{name},", offer.prefix)).collect());
    let colour = written(offer.colour_arguments());
    quote!(#runtime::__private::choose!(#bits, #(#path)*, [#all] #colour))
}

/// The packages of this build. It asks cargo, but never lets that use the network or change the lock file.
fn crates() -> Crates {
    let (Some(cargo), Some(compiled), Some(folder)) =
        (env::var_os("CARGO"), CompiledCrate::parse(compiler::compiled_crate()), compiler::value_of("--out-dir"))
    else {
        return Crates::default();
    };
    let manifest = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("Cargo.toml");
    let lock_file = fs::read_to_string("Cargo.lock").unwrap_or_default();
    let version = Digest::of(&format!("{lock_file}{}{compiled:?}", manifest.display())).to_string();
    let metadata = || {
        let host = || output(Command::new(env::current_exe().ok()?).args(["--print", "host-tuple"]));
        let target = compiled.target.map(str::to_owned).or_else(host)?;
        let mut command = Command::new(cargo);
        command.args(["metadata", "--format-version=1", "--frozen", "--filter-platform", target.trim()]);
        output(command.args(["--features", &compiled.features.join(",")]).arg("--manifest-path").arg(&manifest))
    };
    Crates::load(&Path::new(folder).join(format!("tune-crates-{}", compiled.package)), &version, metadata)
}

fn output(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}
