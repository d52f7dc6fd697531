//! Scanning and patching shaders, in their files and in Rust strings.

use fastrand::Rng;
use tune_source::patch::{self, Patch};
use tune_source::shader::loop_numbers;
use tune_source::{Alignment, Document, Found, Kind, Site, Syntax, Type};

use crate::generated::cases;

/// In these, each number that is a value has a 7 in it, and no other has.
const WGSL: &str = r#"#define_import_path game::water
#import bevy_pbr::{
    forward_io::VertexOutput,
    noise::{fbm2, fbm3},
}
#import "shaders/v2.wgsl"::TINT
#define TAPS 7
enable f16;
const GROUP = 8u;
const WIDTH = GROUP * 2u;
const LIGHTS: u32 = 4;
const WAVES: u32 = 7u; // Not 3.
override gain = -.7;
struct Lights { @size(32) first: vec3<f32>, all: array<vec4<f32>, LIGHTS>, more: array<u32, 1 << 2> }
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> lights: Lights;
var<private> seed: u32 = 0x7Fu;
const_assert WAVES < 100;
/* 1.0 /* 2.0 */ 3.0 */
@compute @workgroup_size(WIDTH, 1, 1)
fn fragment(@location(0) in: VertexOutput) -> @location(0) vec4<f32> {
    var weights = array<f32, 2>(0.7, 7.);
#if MAX_LIGHTS > 2
    let half = 0.7h * f16(7e-3);
#else
    let half = in.x -7f + 0x1p-3;
#endif
    switch seed {
        case 1u, 2u: { weights[7] = 1.7; }
        default { seed = 7u; }
    }
    return vec4(half * -7.5);
}
"#;

const GLSL: &str = r#"#version 450
#extension GL_ARB_1 : enable
# define GLOW -.7
#define WAVE(x) \
    sin((x) * 7.0)
precision highp float;
layout(local_size_x = 8) in;
const int SLOT = 1;
layout(location = SLOT) out vec4 colour;
#define LAMPS 4
const int BLOCKS = 2, WEIGHTS = 5, CORNERS = 7;
layout(std140, binding = 2) uniform Lights { vec3 all[LAMPS]; float more[4]; } lights[BLOCKS];
uniform float offsets[5], weights[WEIGHTS], gain = 7.f;
/* 1.0 /* */
float fade(in float x, float taps[3]);
void main() {
    // How bright.
    highp float glow = 7E+2, more[2] = float[2](.7, 7.0lf);
    vec2[3] corners, inner[CORNERS];
    uint none = -1u;
    for (int i = 07; i < 17; i++) glow += i++ - 7;
    switch (int(glow)) { case -1: glow = 0.7; break; default: glow = x ? -7.0 : 7U; }
    colour = vec4(glow);
}
"#;

fn scan(text: &str, syntax: Syntax) -> Document {
    Document::shader(text.to_owned(), syntax).unwrap()
}

fn described(document: &Document) -> String {
    let describe = |site: &Site| format!("{}={}", site.name, document.spelling(site));
    document.sites.iter().map(describe).collect::<Vec<_>>().join(" ")
}

/// The shader as a file, in a raw string, and in a plain string with escapes.
fn in_every_form(text: &str, syntax: Syntax) -> [Document; 3] {
    let in_rust = |string: String| Document::rust(format!("const SHADER: &str = {string};\n")).unwrap();
    [scan(text, syntax), in_rust(format!("r#\"{text}\"#")), in_rust(format!("{text:?}"))]
}

#[test]
fn each_number_is_a_value_unless_the_program_must_agree_with_it() {
    let wgsl = "TAPS=7 WAVES=7u gain=-.7 seed=0x7Fu weights=0.7 weights=7. half=0.7h half=7e-3 half=7f \
        weights[7]=7 weights[7]=1.7 seed=7u vec4=-7.5";
    let glsl = "GLOW=-.7 WAVE=7.0 CORNERS=7 gain=7.f glow=7E+2 more=.7 more=7.0lf for=07 for=17 main=7 glow=0.7 glow=-7.0 glow=7U";
    for (text, syntax, expected) in [(WGSL, Syntax::Wgsl, wgsl), (GLSL, Syntax::Glsl, glsl)] {
        for document in in_every_form(text, syntax) {
            assert_eq!(described(&document), expected);
            assert!(document.is_whole && document.sites.iter().all(|site| site.literal.is_ok()));
            assert_eq!(document.shaders[0].text(&document, []).unwrap(), text);
        }
        let as_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let [plain, saved] = [text, &as_on_windows].map(|text| scan(text, syntax));
        let ids = |document: &Document| document.sites.iter().map(|site| site.anchor.id("a")).collect::<Vec<_>>();
        assert_eq!(ids(&plain), ids(&saved));
        assert_eq!(described(&scan(&text.replace('\n', "\r"), syntax)), expected);
    }
    let glsl = scan(GLSL, Syntax::Glsl);
    assert_eq!((&*glsl.sites[4].scope, glsl.comment(&glsl.sites[4]).as_deref()), ("main", Some("How bright.")));
    // No compiler may be there to refuse a number that is too large.
    let types = |syntax| Vec::from_iter(scan("x = 1 + 0xFFFFFFFF;", syntax).sites.iter().map(|site| site.declared));
    assert_eq!([types(Syntax::Glsl), types(Syntax::Wgsl)], [[Some(Type::I32), None], [None, None]]);
}

#[test]
fn each_branch_of_an_ifdef_may_open_or_close_the_same_bracket() {
    for (first, other, rest, expected) in [
        ("fn a() { let x = f(1,", "fn a() { let x = g(2,", "3); }", "1 2 3 4"),
        ("fn a(x: u32) {", "fn a() {", "let y = 3; }", "3 4"),
        ("fn a() { if x > 1 {", "fn a() { if x > 2 {", "y = 3; } }", "1 2 3 4"),
        ("fn a() { x = f(\n#ifdef B\n1)\n#else\n2)\n#endif\n; }", "", "const C = 3;", "1 2 3 4"),
    ] {
        let text = format!("#ifdef A\n{first}\n#else\n{other}\n#endif\n{rest}\nfn last() {{ let z = 4; }}");
        let document = scan(&text, Syntax::Wgsl);
        assert_eq!(Vec::from_iter(document.sites.iter().map(|site| document.spelling(site))).join(" "), expected);
        assert!(document.is_whole && &*document.sites.last().unwrap().scope == "last", "{text}");
        assert!(!scan(&format!("{text} fn open() {{"), Syntax::Wgsl).is_whole);
    }
}

#[test]
fn a_new_value_keeps_the_spelling() {
    for (old, value, new) in [
        ("3u", "5", "5u"),
        ("0xffu", "171", "0xabu"),
        ("0X1F", "32", "0X20"),
        ("010", "9", "011"),
        ("2i", "-2", "-2i"),
        (".5", "0.75", ".75"),
        (".5", "2.0", "2.0"),
        ("-.5", "-0.25", "-.25"),
        ("1e-3", "0.025", "2.5e-2"),
        ("1E3", "2.0", "2E0"),
        ("2.", "3.0", "3."),
        ("2.", "3.5", "3.5"),
        ("0.5h", "1.0", "1.0h"),
        ("1f", "2.0", "2f"),
        ("1f", "2.5", "2.5f"),
        ("1.f", "2.0", "2.f"),
        ("0.25", "2.0", "2.0"),
        ("1.0LF", "0.1", "0.1LF"),
        ("a-1.0", "-2.0", "a- -2.0"),
        ("return.5", "2.0", "return 2.0"),
        ("return.5", "0.25", "return.25"),
        ("true", "false", "false"),
    ] {
        let document = scan(&format!("float x = {old};"), Syntax::Glsl);
        let site = &document.sites[0];
        let patch = document.patch(site, site.literal.as_ref().unwrap().kind, value);
        assert_eq!(patch::apply(&document.text, [&patch]).unwrap(), format!("float x = {new};"));
    }
    for half_typed in ["1e", "1.0u", "0x", "2q", "09"] {
        let document = scan(&format!("float x = {half_typed};"), Syntax::Glsl);
        assert_eq!(document.sites[0].literal, Err(format!("`{half_typed}` is not a complete number")));
    }
}

#[test]
fn only_a_plain_string_with_a_whole_shader_in_it_is_one() {
    let shader = "\"@fragment fn main() { let glow = 0.5; }\"";
    let names = |code: &str| {
        let document = Document::rust(format!("fn run() {{ {} }}", code.replace('S', shader))).unwrap();
        let name = |site: &Site| format!("{}::{}", site.scope, site.name);
        document.sites.iter().filter(|site| site.is_in_shader()).map(name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("let water = S; load(1, M { fire: S });"), "run::water::main::glow run::fire::main::glow");
    for code in ["tune!(S)", "format!(S)", "concat!(S, \"\")", "odd!(S)", "\"fn main() { let glow = 0.5; } or so\""] {
        assert_eq!(names(code), "", "{code}");
    }
}

#[test]
fn the_numbers_that_make_a_loop_longer_are_known() {
    let wgsl = "const STEPS = 11; const ALL = STEPS * 12; const GLOW = 5.0;
        fn a() { let reach = 1.5; for (var i = 10; i < ALL; i++) { x += reach * 5.0; if x > 5.0 { break; } } }
        fn b() { let reach = 1.25; var t = 1.75; while t < reach { t += 1.125; y += 5.0; } }
        fn c() { loop { if n >= 13 { break; } if m > 5 { m = 5; } continuing { n += 14; break if k > 15; } } }";
    let glsl =
        "#define TAPS 11\nvoid main() { for (int i = 10; i < TAPS; i++) x += 5.; do { t *= 1.5; } while (t < 12.); }";
    for (text, syntax, expected) in
        [(wgsl, Syntax::Wgsl, "11 12 10 1.25 1.75 1.125 13 14 15"), (glsl, Syntax::Glsl, "11 10 1.5 12.")]
    {
        let document = scan(text, syntax);
        let ends = loop_numbers(&document.shaders[0], text);
        let found = document.sites.iter().filter(|site| ends.contains(&site.span.end));
        assert_eq!(found.map(|site| document.spelling(site)).collect::<Vec<_>>().join(" "), expected);
    }
}

fn random_value(random: &mut Rng, site: &Site) -> (Kind, String) {
    match site.literal.as_ref().unwrap() {
        literal if literal.kind == Kind::Float => {
            let number = (random.f32() - 0.5) * 10_f32.powi(random.i32(-12..20));
            (Kind::Float, format!("{:?}", if random.bool() { number } else { number.round() }))
        }
        literal if literal.suffix.is_some() => (Kind::Int, random.u16(..).to_string()),
        _ => (Kind::Int, random.i16(..).to_string()),
    }
}

#[test]
fn any_values_read_back_and_change_nothing_else() {
    for seed in 0..cases(60) {
        let random = &mut Rng::with_seed(seed);
        let (text, syntax) = random.choice([(WGSL, Syntax::Wgsl), (GLSL, Syntax::Glsl)]).unwrap();
        let old = &in_every_form(text, syntax)[random.usize(..3)];
        let values: Vec<_> = old.sites.iter().map(|site| random_value(random, site)).collect();
        let patches: Vec<Patch> =
            old.sites.iter().zip(&values).map(|(site, (kind, value))| old.patch(site, *kind, value)).collect();
        let new = old.with_text(patch::apply(&old.text, &patches).unwrap()).unwrap();

        assert_eq!(new.sites.len(), old.sites.len(), "seed {seed}: {}", new.text);
        for (site, (kind, value)) in new.sites.iter().zip(&values) {
            assert!(new.holds(site, *kind, value), "seed {seed}: {value} became {}", new.spelling(site));
        }
        assert!(new.shaders[0].has_code_of(&old.shaders[0]), "seed {seed}: {}", new.text);
        assert_eq!(old.shaders[0].text(old, patches), new.shaders[0].text(&new, []), "seed {seed}");
    }
}

#[test]
fn a_number_is_followed_through_changes_to_its_shader() {
    let changed = WGSL
        .replace("const WAVES", "fn unused() -> f32 { return 0.7; }\nconst WAVES")
        .replace("    var weights", "    let early = 1.7;\n    var weights")
        .replace("half * -7.5", "half\n        * -7.5")
        .replace("gain", "volume");
    for (old, new) in in_every_form(WGSL, Syntax::Wgsl).iter().zip(in_every_form(&changed, Syntax::Wgsl)) {
        let alignment = Alignment::new(old, &new);
        let found: Vec<Found> = old.sites.iter().map(|site| alignment.find(site.span.start)).collect();
        assert_eq!(found, [0, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14].map(Found::Certain));
        assert!(!new.shaders[0].has_code_of(&old.shaders[0]));
    }
}

#[test]
fn a_number_of_another_type_is_other_code() {
    let shader = |number: &str| scan(&format!("const A = {number};"), Syntax::Wgsl).shaders.remove(0);
    for (old, new) in [("0.5", "-1e3"), ("2u", "0xfu"), ("true", "false")] {
        assert!(shader(old).has_code_of(&shader(new)), "{new}");
    }
    for (old, new) in [("0.5", "1"), ("0.5", "1e"), ("0.5", "0.5h"), ("2u", "2i"), ("1", "true")] {
        assert!(!shader(old).has_code_of(&shader(new)), "{new}");
    }
}

#[test]
fn no_half_typed_shader_stops_the_scan() {
    let pieces =
        ["", "{", "}", "(", ")", "[", "<", ";", "#", "#define ", "@", "\\", "/*", "é", "-", ".", "\n", "case "];
    for seed in 0..cases(300) {
        let random = &mut Rng::with_seed(seed);
        let (whole, syntax) = random.choice([(WGSL, Syntax::Wgsl), (GLSL, Syntax::Glsl)]).unwrap();
        let mut text = whole.to_owned();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..8));
            text.replace_range(start..end, random.choice(pieces).unwrap());
        }
        for (old, new) in in_every_form(whole, syntax).iter().zip(in_every_form(&text, syntax)) {
            assert!(new.sites.is_sorted_by(|left, right| left.span.end <= right.span.start), "seed {seed}");
            // Only a comment that is left open can hide much.
            let is_hidden = text.matches("/*").count() != whole.matches("/*").count()
                || text.matches("*/").count() != whole.matches("*/").count()
                || new.shaders.is_empty();
            assert!(is_hidden || !new.sites.is_empty(), "seed {seed}: {text}");
            assert_eq!(Alignment::new(old, &new).old_sites(), old.sites.len());
        }
    }
}
