//! Which code may take its values on entry.

use tune_source::rust::{Kernels, QuietCalls, Tokens};

/// The text with `«` and `»` around each kernel.
fn marked(text: &str) -> String {
    let files = [Tokens::new(text).unwrap()];
    let mut marked = text.to_owned();
    for span in Kernels::find(&files[0], &QuietCalls::new(&files)).spans.iter().rev() {
        marked.insert(span.end, '»');
        marked.insert(span.start, '«');
    }
    marked
}

#[track_caller]
fn check(cases: &[&str]) {
    for case in cases {
        assert_eq!(marked(&case.replace(['«', '»'], "")), *case);
    }
}

#[test]
fn loops_and_chains_that_only_compute_are_kernels() {
    check(&[
        "fn f(v: &mut [f32]) { «let k = 2.0; for x in v { *x = (*x * k).sqrt(); }» }",
        "fn f() { show(); «'rows: for Row { a, .. } in rows { while a < 3 { continue 'rows; } }» show(); }",
        "fn f() { show(); let s: f32 = «v.iter().map(|x| x * 2.0).sum::<f32>() / n»; }",
        "fn f() { show(); «v.iter_mut().for_each(|x| *x += 1.5)»; «w.extend(v.iter().map(|x| x + 1))»; }",
        "fn f() { loop { «for p in v.iter().filter(|p| p.y > 0.0) { p.step() }» draw(); } } fn step() { a.abs(); }",
        "fn f() { «let at = |x, y| y * 8 + x; for y in 0..8 { g[at(1, y)] = 0 }» }",
        "fn f() { match show() { A => «while let Some(P { x }) = q.pop() { n += x }», _ => {} } }",
    ]);
}

#[test]
fn a_loop_that_may_wait_or_show_something_is_none() {
    check(&[
        "fn f() { for _ in 0..9 { x += 1.0; println!(\"{x}\"); } }",
        "fn f() { while x < 9.0 { x += 1.0; next_frame().await } }",
        "fn f() { for line in stdin().lines() { v.push(2.0) } }",
        "fn f() { for _ in 0..9 { step(1.0) } } fn step() { pause() } fn pause() { sleep(T) }",
        "fn f() { for _ in 0..9 { q.push(1.0) } } fn push() { s.send(1) }",
        "fn f() { loop { ring.push(0.5) } }",
        "fn f() { for i in 0.. { ring.push(0.5) } }",
        "fn f() { for _ in 0..9 { (self.draw)(0.5) } }",
        "fn f() { frames.map(|i| i * 2).for_each(game::draw); }",
    ]);
}

#[test]
fn code_that_cannot_be_copied_or_runs_later_is_none() {
    check(&[
        "fn f() -> impl Iterator { v.iter().map(|x| x * 2.0) }",
        "fn f() { for _ in 0..9 { hooks.push(Box::new(|| 2.0)) } }",
        "fn f() -> F { let g = |x| x * 2.0; «for _ in 0..9 { n += 1 }» g }",
        "fn f() { for _ in 0..9 { static N: u8 = 1; } }",
        "fn f() { for _ in 0..9 { #[cfg(a)] { n += 1 } } }",
        "use futures::*; fn f() { let all = s.map(|x| x + 1).collect(); }",
        "fn f() { show(); let g = |k| v.iter().map(|x| x * 2).sum(); g(1) }",
        "fn f() { m! { for x in v { n += 1 } } }",
        "fn f() { show(S { a: v.iter().map(|x| x + 1).sum(), b }) }",
        "fn f() { show(); let Some(a) = v.iter().find(|x| x > 1) else { return }; }",
        "fn f() { show(); for x in if a { b } else { c } { show() } }",
    ]);
}

#[test]
fn indices_divisors_and_small_integers_shape_a_kernel() {
    let text = "fn f() { for p in v.chunks(30) { p[i + 31] = (77 * p[0] >> 32) / (w - 33) % N + -1 + 78 * K } }";
    let tokens = Tokens::new(text).unwrap();
    let kernels = Kernels::find(&tokens, &QuietCalls::default());
    let shaping = |word: &&str| kernels.is_shaped_by(text.find(word).unwrap());
    let words = ["30", "31", "77", "0]", "32", "33", "N", "-1", "78", "K"];
    assert_eq!(words.into_iter().filter(shaping).collect::<Vec<_>>(), ["30", "31", "0]", "32", "33", "N", "-1"]);
}
