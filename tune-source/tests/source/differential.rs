//! The tolerant scanner against syn, on code that both can read.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Lit, UnOp};
use tune_source::rust::is_constant_name;
use tune_source::{Document, Position, Site};

/// The literals that stand for values, according to syn.
#[derive(Default)]
struct Values {
    spans: BTreeSet<(usize, usize)>,
    names: BTreeSet<(usize, usize)>,
    imports_variants: bool,
    /// Syn leaves the inside of a macro unparsed.
    macros: Vec<Range<usize>>,
}

impl Values {
    fn add(&mut self, expression: &Expr) {
        let span = expression.span().byte_range();
        self.spans.insert((span.start, span.end));
    }

    /// Takes a path if it looks like a variant or a constant.
    fn add_name(&mut self, path: &syn::Path) {
        let names: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        let is_capital = |name: &String| name.starts_with(char::is_uppercase);
        let looks_right = match &names[..] {
            [.., owner, name] if is_capital(owner) => is_capital(name),
            [name] if self.imports_variants => is_capital(name),
            names => is_constant_name(&names[names.len() - 1]),
        };
        if looks_right && path.segments.iter().all(|segment| segment.arguments.is_none()) {
            let span = path.segments.last().span().byte_range();
            self.names.insert((span.start, span.end));
        }
    }
}

impl<'ast> Visit<'ast> for Values {
    fn visit_expr(&mut self, expression: &'ast Expr) {
        match expression {
            Expr::Lit(literal) if matches!(literal.lit, Lit::Byte(_) | Lit::ByteStr(_) | Lit::CStr(_)) => {}
            Expr::Lit(_) => self.add(expression),
            Expr::Unary(unary) if matches!((unary.op, &*unary.expr), (UnOp::Neg(_), Expr::Lit(_))) => {
                self.add(expression);
            }
            Expr::Path(path) if path.qself.is_none() => self.add_name(&path.path),
            Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => {
                call.args.iter().for_each(|it| self.visit_expr(it))
            }
            // The length is part of the array's type.
            Expr::Repeat(array) => self.visit_expr(&array.expr),
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_pat(&mut self, pattern: &'ast syn::Pat) {
        match pattern {
            syn::Pat::Guard(guarded) => self.visit_expr(&guarded.guard),
            syn::Pat::Macro(call) => self.visit_macro(&call.mac),
            _ => {}
        }
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.macros.push(call.delimiter.span().join().byte_range());
    }

    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}
    fn visit_generic_argument(&mut self, _: &'ast syn::GenericArgument) {}
    fn visit_generics(&mut self, _: &'ast syn::Generics) {}
    fn visit_type(&mut self, _: &'ast syn::Type) {}
    fn visit_variant(&mut self, _: &'ast syn::Variant) {}
}

/// A line for each literal that only one of the two takes for a value.
fn disagreements(name: &str, text: &str) -> Vec<String> {
    let imports_variants = text.lines().filter(|line| line.trim().starts_with("use ")).any(|line| {
        line.strip_suffix("::*;")
            .and_then(|path| path.rsplit([':', ' ']).next()?.chars().next())
            .is_some_and(char::is_uppercase)
    });
    let mut values = Values { imports_variants, ..Values::default() };
    values.visit_file(&syn::parse_str(text).unwrap_or_else(|error| panic!("{name}: {error}")));
    let document = Document::rust(text.to_owned()).unwrap();
    // Tests, and constants that are wrapped, have no bare names.
    if !text.contains("test") && !text.contains("tunable") {
        values.spans.extend(values.names.clone());
    } else {
        let names = document.sites.iter().map(|site| (site.span.start, site.span.end));
        values.spans.extend(names.filter(|span| values.names.contains(span)).collect::<Vec<_>>());
    }
    // The numbers in a shader take the place of its string.
    for shader in &document.shaders {
        values.spans.remove(&(shader.span.start, shader.span.end));
    }
    let span = |site: &Site| (site.span.start, site.span.end);
    let is_in_macro = |site: &Site| values.macros.iter().any(|call| call.contains(&site.span.start));
    // Nothing in a test can be live, so there the scanner does not tell patterns and lengths from values.
    let is_spare = |site: &Site| {
        (matches!(site.position, Position::Test | Position::Shader) || site.position.is_structure())
            && !values.spans.contains(&span(site))
    };
    let sites: BTreeSet<_> =
        document.sites.iter().filter(|site| !is_in_macro(site) && !is_spare(site)).map(span).collect();
    let describe = |&(start, end): &(usize, usize)| {
        let finder = if sites.contains(&(start, end)) { "the scanner" } else { "syn" };
        format!("{name}:{}: only {finder} finds `{}`", text[..end].lines().count(), &text[start..end])
    };
    sites.symmetric_difference(&values.spans).map(describe).collect()
}

#[test]
fn the_scanner_agrees_with_syn_on_this_repository() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let is_source = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let (mut files, mut found) = (0, Vec::new());
    for entry in walkdir::WalkDir::new(root).into_iter().filter_entry(is_source).flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            found.extend(disagreements(&entry.path().display().to_string(), &text));
            files += 1;
        }
    }
    assert!(files > 100, "only {files} files were found");
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn the_scanner_agrees_with_syn_where_types_and_patterns_look_like_values() {
    let statements = [
        "let rows: Box<dyn Iterator<Item = Row<101>>> = rows(1);",
        "let rows: Pair<dyn A<Item = [u8; 101]>, Row<{ 102 }>>= rows(1 < 2, 3 > 4);",
        "let rows: Box<dyn Iterator<Item = Row<101>>>;",
        "let row = (cell(1) as *const Row<101>, 2 as usize > 3, 4 as &'a mut a::Row<102, 103>);",
        "let row = cell(1) as *const [u8; 101];",
        "let make = |a: Row<101>| -> Row<{ 102 }> { Row::<103>::new(1) };",
        "match if a { 1 } else { 2 } { 101 => 3, 102..=103 if b > 4 => 5, _ => 6 }",
        "match if a { 1 } else if let 101 = b { 2 } else { 3 } { 102 => 4, _ => 5 }",
        "match match a { 101 => 1, _ => 2 } { 102 => 3, _ => 4 }",
        "match loop { break 1 } { 101 => 2, _ => 3 }",
        "match a { 101 => match if b { 1 } else { 2 } { 102 => 3, _ => 4 } 103 => 5, _ => 6 }",
        "if match a { 101 => true, _ => false } { run(1) } else { run(2) }",
        "match a { _ if b > 1 => match c { 101 => 2, _ => 3 }, _ => 4 }",
        "if a == A::B { f(A::C, LIMIT, a::MAX, T, a::Unit, A::D(1), A::E { b: A::F }, 2 as a::BYTE) }",
        "match A::B { A::C | NONE => A::D, A::E { a: A::F } if a == A::G => <T>::H, _ => A::<T>::I }",
        "for A::B in [A::C, A::D] { let A::E: A::F = ::a::A::G; while let A::H = SOME.a { B = |a: A::I| A::J; } }",
        "let (101 | 102, [a, 103]) = pair(1) else { return -2 };",
    ];
    let check = |statement| disagreements(statement, &format!("fn f() {{ {statement} }}"));
    let found: Vec<String> = statements.into_iter().flat_map(check).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}
