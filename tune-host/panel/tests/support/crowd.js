import { Project } from "./project.js";

/** A project whose one file has `count` lines, with a float on every fourth. */
export function longFileOf(count) {
  const functions = Array.from(
    { length: count / 4 - 1 },
    (_, at) =>
      `/// Step ${at} of the long way.\npub fn step_${at}(pace: f32) -> f32 {\n    let gain_${at}: f32 = tune!(4.0); pace.max(0.5) * gain_${at}\n}\n`,
  );
  const main = `use tune_runtime::tune;
fn main() {
    loop { println!("sum={}", step_0(1.0) + step_1(1.0)); std::thread::sleep(std::time::Duration::from_millis(16)); }
}
`;
  // Only the host needs the long file, so the compiler is given the start of it.
  const project = new Project("long", { "src/main.rs": main + functions.slice(0, 2).join("") });
  return { project, whole: main + functions.join("") };
}

/** A project with the floats `value_0` and up, 100 to a file. It reads them all 60 times a second. */
export function crowdOf(count) {
  const modules = Array.from(
    { length: count / 100 },
    (_, at) => `part_${String(at).padStart(3, "0")}`,
  );
  const files = modules.map((module, at) => {
    const names = Array.from({ length: 100 }, (_, line) => `value_${at * 100 + line}`);
    const lines = names.map((name) => `    let ${name}: f32 = tune!(4.0);\n    sum += ${name};\n`);
    const body = `    let mut sum = 0.0;\n${lines.join("")}    sum\n`;
    return [`src/${module}.rs`, `use tune_runtime::tune;\n\npub fn read() -> f32 {\n${body}}\n`];
  });
  const main = `${modules.map((module) => `mod ${module};`).join("\n")}

fn main() {
    loop {
        println!("sum={}", ${modules.map((module) => `${module}::read()`).join(" + ")});
        std::thread::sleep(std::time::Duration::from_millis(16));
    }
}
`;
  return new Project("crowd", { ...Object.fromEntries(files), "src/main.rs": main });
}
