//! Every value of every type, in every spelling, reads back the same after it is written.

use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;
use tune_source::{Document, Kind, Literal, Rules, Type};

use crate::generated::cases;

const INTEGERS: [&str; 12] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize", "isize", "u128", "i128"];

fn respell(original: &str, value: &str) -> String {
    let literal = Literal::parse(original).unwrap();
    let types: Vec<Type> = literal.suffix.into_iter().collect();
    let value = Rules::of_types(literal.kind, &types).check(value).unwrap();
    Literal::spell(literal.kind, original, &value, "\n")
}

#[test]
fn the_authors_spelling_is_kept() {
    for (original, value, written) in [
        ("4.0", "5", "5.0"),
        ("8.", "5", "5."),
        ("8.", "5.5", "5.5"),
        ("4f32", "5", "5f32"),
        ("4.0_f64", "5.5", "5.5_f64"),
        ("0.1f32", "0.30000001192092896", "0.3f32"),
        ("1e-3", "0.002", "2e-3"),
        ("1.0E+3", "25000", "2.5E+4"),
        ("1.0", "1e30", "1e30"),
        ("1_000.0", "1234567.5", "1_234_567.5"),
        ("0.000_1", "0.0000025", "0.000_002_5"),
        ("1_000", "25000", "25_000"),
        ("1000", "25000", "25000"),
        ("007", "12", "012"),
        ("0xFF", "171", "0xAB"),
        ("0x00ff_u32", "171", "0x00ab_u32"),
        ("0xFF_80_00", "0x102030", "0x10_20_30"),
        ("0x10", "-1", "-0x01"),
        ("0b0101u8", "3", "0b0011u8"),
        ("0o644", "493", "0o755"),
        ("'a'", "'", r"'\''"),
        (r#""a""#, "it's \"é\"\u{202e}", r#""it's \"é\"\u{202e}""#),
        ("\"a\nb\"", "c\nd", "\"c\nd\""),
        (r#"r"a""#, r##"say "#hi""##, r###"r##"say "#hi""##"###),
        (r#"r"a""#, "\r", r#""\r""#),
    ] {
        assert_eq!(respell(original, value), written, "{original} set to {value}");
    }
}

#[test]
fn what_only_looks_like_a_number_is_refused() {
    for spelling in ["-_5", "0x", "0x_", "1e", "2.5e+", "1.0u8", "0b1f32", "1x", "-"] {
        assert!(Literal::parse(spelling).is_err(), "{spelling}");
    }
}

#[test]
fn a_float_is_never_rounded_to_zero_unless_the_source_has_it() {
    let [narrow, both, unknown] =
        [&[Type::F32][..], &[Type::F32, Type::F64], &[]].map(|types| Rules::of_types(Kind::Float, types));
    for (rules, text, ty) in [(narrow, "1e-50", "f32"), (both, "-0.1E-49", "f32"), (unknown, "1e-999", "f64")] {
        assert!(rules.check(text).unwrap_err().contains(&format!("too small for {ty}")), "{text}");
    }
    for (rules, text, plain) in [(narrow, "1e-45", "1e-45"), (narrow, "0.0e-51", "0.0"), (unknown, "1e-50", "1e-50")] {
        assert_eq!(rules.check(text).unwrap(), plain);
    }
    assert_eq!(narrow.check_literal(&Literal::parse("1e-50").unwrap()).unwrap(), "0.0");
}

#[test]
fn a_new_sign_keeps_the_meaning() {
    for (code, value, expected) in [
        ("2.0f32.powi(x)", "-3", "(-3.0f32).powi(x)"),
        ("a-1", "-3", "a- -3"),
        ("a<1", "-3", "a< -3"),
        ("return-1", "3", "return 3"),
        ("a * -1", "3", "a * 3"),
    ] {
        let document = Document::rust(code.to_owned()).unwrap();
        let site = &document.sites[0];
        let patch = document.patch(site, site.literal.as_ref().unwrap().kind, value);
        assert_eq!(tune_source::patch::apply(code, [&patch]).unwrap(), expected);
    }
}

/// A type, a literal of that type in some spelling, and a new value in plain form.
fn sample(rng: &mut Rng) -> (Type, String, String) {
    let pick = |rng: &mut Rng, words: &[&'static str]| words[rng.usize(..words.len())];
    let suffix =
        |rng: &mut Rng, name: &str| [String::new(), name.to_owned(), format!("_{name}")][rng.usize(..3)].clone();
    let character = |rng: &mut Rng| match rng.u8(..3) {
        0 => rng.char(..),
        1 => rng.char(..'\u{a0}'),
        _ => rng.choice(['"', '#', '\\', '\n', '\r', '\'', '{', '\u{202e}', '\u{feff}']).unwrap(),
    };
    let (name, literal, value) = match rng.u8(..8) {
        0..=2 => {
            let name = pick(rng, &INTEGERS);
            let unused = 128 - name[1..].parse().unwrap_or(usize::BITS);
            let shift = unused + if rng.bool() { 0 } else { rng.u32(..128 - unused) };
            let bits =
                [0, u128::MAX, 1 << 127, u128::MAX >> 1, rng.u128(..), rng.u128(..), rng.u128(..)][rng.usize(..7)];
            let value =
                if name.starts_with('i') { (bits as i128 >> shift).to_string() } else { (bits >> shift).to_string() };
            (
                name,
                pick(rng, &["1", "1_0", "007", "0x7F", "0x0_7e", "0x_1", "0b0101", "0b1_0000", "0o17"]).to_owned()
                    + &suffix(rng, name),
                value,
            )
        }
        3..=5 => {
            let name = pick(rng, &["f32", "f64"]);
            let wide = match rng.u8(..3) {
                0 => f64::from(rng.i32(-100_000..100_000)) / 10_f64.powi(rng.i32(..8).max(0)),
                _ if name == "f32" => f64::from(f32::from_bits(rng.u32(..))),
                _ => f64::from_bits(rng.u64(..)),
            };
            let literal = match pick(rng, &["4.0", "-4.5", "8.", "4", "1e-3", "1.5E+3", "1_000.000_1"]) {
                "8." => "8.".to_owned(),
                "4" => format!("4{name}"),
                digits => digits.to_owned() + &suffix(rng, name),
            };
            (name, literal, format!("{:?}", if wide.is_finite() { wide } else { -0.0 }))
        }
        6 if rng.bool() => ("bool", "true".to_owned(), rng.bool().to_string()),
        6 => ("char", pick(rng, &["'a'", r"'\u{e9}'"]).to_owned(), character(rng).to_string()),
        _ => {
            let literal = pick(rng, &[r#""a""#, r#"r"a""#, r##"r#"a"#"##, "\"a\r\nb\"", r#""\u{e9}""#]);
            ("&str", literal.to_owned(), (0..rng.usize(..12)).map(|_| character(rng)).collect())
        }
    };
    (Type::from_name(name).unwrap(), literal, value)
}

/// Writes a sample's value over its literal. Gives its type, the new literal and the value.
fn write(seed: u64) -> (Type, String, String) {
    let (ty, literal, value) = sample(&mut Rng::with_seed(seed));
    let types = [ty];
    let rules = Rules::of_types(ty.kind(), &types);
    let value = rules.check(&value).unwrap();
    let line_end = if seed.is_multiple_of(2) { "\n" } else { "\r\n" };
    let before = Document::rust(format!("fn f() {{{line_end}tune!({literal}){line_end}}}")).unwrap();
    let patch = before.patch(&before.sites[0], ty.kind(), &value);
    let after = Document::rust(tune_source::patch::apply(&before.text, [&patch]).unwrap()).unwrap();
    let [site] = &after.sites[..] else { panic!("{}", after.text) };
    assert_eq!(rules.check_literal(site.literal.as_ref().unwrap()).unwrap(), value, "{literal} became {}", patch.text);
    assert!(after.holds(site, ty.kind(), &value), "{literal} became {}", patch.text);
    assert_eq!(site.anchor.id(""), before.sites[0].anchor.id(""));
    (ty, patch.text, value)
}

#[test]
fn every_value_reads_back_the_same() {
    (0..cases(20_000)).for_each(|seed| drop(write(seed)));
}

#[test]
fn rustc_reads_a_sample_the_same() {
    let mut program = String::from("fn main() {\n");
    for (ty, literal, value) in (0..1000).map(write) {
        // The expected value reaches the program as bytes, which no spelling touches.
        let expected = format!("str::from_utf8(&{:?}).unwrap()", value.as_bytes());
        let check = match ty.kind() {
            Kind::String => format!("value == {expected}"),
            Kind::Float => format!("value.to_bits() == {expected}.parse::<{ty}>().unwrap().to_bits()"),
            _ => format!("value == {expected}.parse::<{ty}>().unwrap()"),
        };
        writeln!(program, "let value: {ty} = {literal}; check({check}, line!());").unwrap();
    }
    program += "}\nfn check(same: bool, line: u32) { assert!(same, \"line {line}\"); }\n";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sample.rs"), program).unwrap();
    for command in
        [Command::new("rustc").args(["--edition=2024", "sample.rs"]), &mut Command::new(folder.path().join("sample"))]
    {
        let output = command.current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn a_suffix_does_not_change_a_numbers_plain_form() {
    let random = &mut fastrand::Rng::with_seed(3);
    for _ in 0..20_000 {
        let mut digits = |most| -> String {
            (0..random.usize(1..most)).map(|_| random.choice(['0', '0', '1', '7', '9']).unwrap()).collect()
        };
        let (whole, fraction) = (digits(9), digits(10));
        for (number, suffix) in [(format!("-{whole}"), "i64"), (format!("{whole}.{fraction}"), "f64")] {
            let plain =
                |spelling: &str| tune_source::Literal::parse(spelling).map(|literal| (literal.kind, literal.value));
            assert_eq!(plain(&number), plain(&format!("{number}{suffix}")), "{number}");
        }
    }
}
