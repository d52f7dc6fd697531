//! Which loops may read their values as they start, and which literals an optimised build leaves.

use tune_source::rust::{Tokens, arithmetic_loops, structural_literals};

fn is_arithmetic(body: &str) -> bool {
    !arithmetic_loops(&Tokens::new(&format!("fn f() {{ for x in xs.iter_mut() {{ {body} }} }}")).unwrap()).is_empty()
}

#[test]
fn a_loop_with_anything_but_arithmetic_reads_in_place() {
    for body in [
        "*x = (*x * 0.5 + Self::GAIN).max(0.0) - LIFT;",
        "if (x.a > 1.0) && !x.b { continue } x.c[i % 3] |= f32::from(y) as u8 | 2;",
    ] {
        assert!(is_arithmetic(body), "{body}");
    }
    for body in [
        "sleep(1);",
        "Frame::new(1.5);",
        "let _frame = Frame { speed: 1.5 };",
        "let _frame = Frame;",
        "x.push(1);",
        "(x.callback)(1);",
        "xs[0](1);",
        "wait::<u8>(1);",
        "println!(\"{}\", 1);",
        "x.await;",
        "let later = || 1;",
        "while x < 1 {}",
        "#[cfg(any())] x = 1;",
        &"x += 0.5;".repeat(33),
    ] {
        assert!(!is_arithmetic(body), "{body}");
    }
}

#[test]
fn only_the_innermost_loop_counts_and_it_starts_at_its_label() {
    let source = "impl A for B { fn f() { for y in 0..2 { 'row: for x in 0..2 { z += 0.5 } } } }";
    assert_eq!(arithmetic_loops(&Tokens::new(source).unwrap()), [source.find("'row").unwrap()]);
}

#[test]
fn a_named_value_is_never_structural() {
    let source = "fn f() { let lives = 1; let (a, on) = (P { b: 0, c: -1, d: true }, false); e = 0;
        g(x[i + 12] >> 13, 14 & y, y % (15 * 16), z.powi(17), 1u8, 1_000, 0..4, 0..5, &18, [19, 20], x * 21);
        if y >= 0 { y <<= 22; } }";
    let ends = structural_literals(&Tokens::new(source).unwrap());
    let literals = ends.iter().map(|&end| source[..end].rsplit(|it: char| !it.is_alphanumeric()).next().unwrap());
    assert_eq!(literals.collect::<Vec<_>>().join(" "), "false 12 13 14 15 16 17 1u8 0 4 0 0 22");
}
