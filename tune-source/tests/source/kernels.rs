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
        "fn f() { show(); «v.iter_mut().for_each(|x| *x += 1.5);» «w.extend(v.iter().map(|x| x + 1));» }",
        "fn f() { loop { «for p in v.iter().filter(|p| p.y > 0.0) { p.step() }» draw(); } } fn step() { a.abs(); }",
        "fn f() { «let at = |x, y| y * 8 + x; for y in 0..8 { g[at(1, y)] = 0 }» }",
        "fn f() { show(); «for p in &mut v { p.update(0.5); w[0].update(); out.push(p) }» } fn update() {}",
        "fn f(rx: Receiver<V>) { let v = rx.recv().unwrap(); «for x in v { n += x }» }",
        "fn f() { show(); «for (a, b) in v.iter().zip(0..9) { n += a }» } fn next() { sleep(T) }",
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
fn a_main_loop_is_none_though_its_names_sound_quiet() {
    check(&[
        "fn f(step: impl Fn(f32)) { for _ in 0..9 { step(0.5) } } fn step() {}",
        "fn f() { for _ in 0..9 { x += 0.5; v.iter().for_each(&mut self.report) } }",
        "fn f() { if let Some(add) = hook { for _ in 0..9 { add(0.5) } } }",
        "fn f() { while window.is_open() { game.x += 0.5; window.update() } } fn update() {}",
        "fn f() { while !stop.is_cancelled() { ring.push(0.5) } }",
        "fn f() { for _ in 0..u64::MAX { ring.push(0.5) } }",
        "fn f() { for _ in 0..9 { give(0.5) } } fn give() { while ring.push(x).is_err() {} }",
        "struct S { out: Arc<SegQueue<f32>> } fn f() { for _ in 0..9 { s.out.push(0.5) } }",
        "fn f() { for _ in 0..9 { level.swap(50, Ordering::Relaxed); } }",
        "fn f() { for _ in 0..9 { json::to_writer(&mut out, &0.5).unwrap() } }",
    ]);
}

#[test]
fn a_loop_over_a_channel_or_a_ticker_is_none() {
    check(&[
        "fn f(jobs: Receiver<f32>) { for job in jobs { sum += job * 0.5 } }",
        "fn f() { let (_, jobs) = channel::<u8>(); let all = jobs.iter(); for job in all { sum += job * 5 } }",
        "struct S { jobs: mpsc::Receiver<u8> } fn f() { self.jobs.iter().for_each(|job| sum += job * 5); }",
        "fn f() { while let Some(job) = job_rx.iter().next() { sum += job * 5 } }",
        "fn f<I>(ticks: I) where I: Iterator { for _ in ticks { x += 0.5 } }",
        "fn f(ticks: &mut dyn Iterator<Item = ()>) { for _ in ticks.take(9) { x += 0.5 } }",
        "fn f() { let ticks = iter::from_fn(wait); for _ in ticks { x += 0.5 } }",
        "fn f() { for _ in (0..9).zip(Ticker::new()) { x += 0.5 } } fn next() { sleep(T) }",
        "fn f() { ticker.for_each(|_| x += 0.5); } fn next() { sleep(T) }",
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
        "fn f() -> F { «for _ in 0..9 { n += 1 }» |x| x * 2.0 }",
        "use winnow::*; fn f() { let number = repeat(1.., digit).fold(|| 0, |n, digit| n * 10 + digit); }",
        "fn f() -> u8 { let a = show(); Loud::new().0.iter().map(|x| x * 2).sum() } fn drop() { show() }",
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

#[test]
fn a_function_that_an_import_may_hide_is_no_helper() {
    for (import, helpers) in [("use other::*;", 0), ("use other::{A, *};", 0), ("use Side::*;", 1)] {
        let text = format!("use std::*; fn ease() -> u8 {{ 7 }} fn f() {{ {import} for _ in 0..9 {{ ease(); }} }}");
        let files = [Tokens::new(&text).unwrap()];
        assert_eq!(Kernels::find(&files[0], &QuietCalls::new(&files)).helpers.len(), helpers, "{import}");
    }
}

const SAMPLE: &str = "impl A { #[inline] fn lift(&self, by: f32) -> f32 { self.x * 0.5 + ease(by) } } \
    fn ease(t: f32) -> f32 { t / 2.0 } \
    fn f<I>(v: &mut [A], jobs: Receiver<I>) { let at = move |x| x >> 1; 'a: for A { x } in v.chunks(2) { x[at(1)].lift(é) } \
    show(); let s: f32 = v.iter().map(|a| a.lift(1.0)).sum::<f32>(); match s { _ => while let Some(x) = q.pop() { n += x } } \
    v.iter().for_each(|x| n += -1); loop { break } (|| 1)() } mod m { fn g() { use a::*; for _ in 0.. { return } } }";

#[test]
fn mangled_source_gives_ordered_and_balanced_spans() {
    let words: Vec<&str> = Tokens::new(SAMPLE).unwrap().all.iter().map(|token| token.text).collect();
    let mut found = 0;
    for seed in 0..600 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut mangled = words.clone();
        for _ in 0..rng.usize(..12) {
            let index = rng.usize(..=mangled.len());
            let end = mangled.len().min(index + rng.usize(..4));
            mangled.splice(index..end, rng.choice(&words).copied().filter(|_| rng.bool()));
        }
        let start = if rng.u8(..4) == 0 { rng.usize(..mangled.len()) } else { 0 };
        let end = if rng.u8(..4) == 0 { rng.usize(start..mangled.len()) } else { mangled.len() };
        let text = mangled[start..end].join(" ");
        let files = [Tokens::new(&text).unwrap()];
        let find = || Kernels::find(&files[0], &QuietCalls::new(&files));
        let kernels = std::panic::catch_unwind(find).unwrap_or_else(|_| panic!("{text:?}"));
        let bodies: Vec<_> = kernels.helpers.iter().map(|helper| helper.body.clone()).collect();
        for spans in [&kernels.spans, &bodies] {
            assert!(spans.is_sorted_by(|left, right| left.end <= right.start), "{text:?}");
            for span in spans {
                assert!(Tokens::new(&text[span.clone()]).unwrap().is_whole, "{span:?} of {text:?}");
            }
        }
        found += kernels.spans.len();
    }
    assert!(found > 60, "{found}");
}
