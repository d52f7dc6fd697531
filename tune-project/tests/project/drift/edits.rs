//! What people do to a file while they tune.

use std::collections::HashSet;

use super::program::{File, Function, Generator, Statement};

/// Makes one random edit, and says what it was. Adds to `touched` the sites whose own statement
/// or enclosing item it changed, moved or copied.
pub fn edit(files: &mut [File], generator: &mut Generator, touched: &mut HashSet<usize>) -> &'static str {
    let which = generator.rng.usize(..files.len());
    let file = &mut files[which];
    if file.functions.is_empty() || generator.rng.u32(..6) == 0 {
        file.layout = generator.rng.u64(1..);
        return "reformat";
    }
    let at = generator.rng.usize(..file.functions.len());
    if generator.rng.u32(..4) > 0 {
        return edit_block(&mut file.functions[at].body, generator, touched);
    }
    match generator.rng.u32(..6) {
        0 => {
            generator.rng.shuffle(&mut file.functions);
            "reorder functions"
        }
        1 => {
            touch_all(&file.functions[at].body, touched);
            file.functions[at].name = generator.new_name();
            "rename function"
        }
        2 => {
            touch_all(&file.functions.remove(at).body, touched);
            "delete function"
        }
        3 => {
            let body = file.functions[at].body.iter().map(|statement| generator.copy(statement)).collect();
            let copy = Function { name: generator.new_name(), body, ..file.functions[at] };
            file.functions.insert(generator.rng.usize(..=file.functions.len()), copy);
            "copy function"
        }
        4 => {
            file.functions.iter().for_each(|function| touch_all(&function.body, touched));
            file.name = format!("src/{}.rs", generator.new_name());
            "rename file"
        }
        _ => {
            let Function { owner, name, .. } = file.functions[at].clone();
            if files[1 - which].functions.iter().any(|other| (other.owner, &other.name) == (owner, &name)) {
                return "nothing";
            }
            let function = files[which].functions.remove(at);
            touch_all(&function.body, touched);
            files[1 - which].functions.push(function);
            "move function to another file"
        }
    }
}

fn edit_block(block: &mut Vec<Statement>, generator: &mut Generator, touched: &mut HashSet<usize>) -> &'static str {
    let gap = generator.rng.usize(..=block.len());
    if block.is_empty() || generator.rng.u32(..5) == 0 {
        let name = generator.new_name();
        block.insert(gap, generator.statement(&name, 2));
        return "add statement";
    }
    let at = generator.rng.usize(..block.len());
    if !block[at].block.is_empty() && generator.rng.bool() {
        return edit_block(&mut block[at].block, generator, touched);
    }
    let choice = generator.rng.u32(..10);
    if !matches!(choice, 0..=2) {
        touch_all(&block[at..=at], touched);
    }
    let plain = |template: &str| Statement {
        template: template.to_owned(),
        sites: Vec::new(),
        block: Vec::new(),
        commented_out: false,
    };
    match choice {
        0 => {
            let statement = block.remove(at);
            block.insert(gap.min(block.len()), statement);
            "move statement"
        }
        1 => {
            let broken =
                ["let = ;", "call ( a , ;", "if ready {", "} }", "let label = \"open ;", "let x = 3 +", "foo ] ;"];
            block.insert(gap, plain(generator.pick(&broken)));
            "syntax error"
        }
        2 => {
            let old = Statement { commented_out: true, ..generator.copy(&block[at]) };
            block.insert(gap, old);
            "keep a copy as a comment"
        }
        3 => {
            block.remove(at);
            "delete statement"
        }
        4 => {
            block[at].commented_out = true;
            "comment out"
        }
        5 => {
            let copy = generator.copy(&block[at]);
            block.insert(gap, copy);
            "duplicate statement"
        }
        6 => {
            let inner = block.remove(at);
            block
                .insert(at, Statement { block: vec![inner], ..plain(&format!("if {} {{ @ }}", generator.new_name())) });
            "put in a block"
        }
        7 => {
            let is_name = |word: &&str| {
                word.starts_with(char::is_lowercase) && !["let", "self", "if", "for", "println"].contains(word)
            };
            let name = block[at].template.split(' ').find(is_name).unwrap_or("?").to_owned();
            block[at].template =
                block[at].template.replacen(&format!("{name} "), &format!("{} ", generator.new_name()), 1);
            "rename"
        }
        _ if block[at].sites.is_empty() => "nothing",
        _ => {
            let index = generator.rng.usize(..block[at].sites.len());
            let site = &mut block[at].sites[index];
            if choice == 8 {
                site.wrapped = false;
                "unwrap"
            } else {
                site.value = generator.pick(&["2.0", "0.25"]);
                "retype literal"
            }
        }
    }
}

fn touch_all(block: &[Statement], touched: &mut HashSet<usize>) {
    for statement in block {
        touched.extend(statement.sites.iter().map(|site| site.number));
        touch_all(&statement.block, touched);
    }
}
