//! Generated programs that know which site is which.

use fastrand::Rng;

#[derive(Clone)]
pub struct Site {
    pub number: usize,
    pub value: &'static str,
    pub wrapped: bool,
}

#[derive(Clone)]
pub struct Statement {
    /// Space-separated tokens. `#` is a site, `@` the block, `;?` an optional comma, `{?` and `}?`
    /// optional braces.
    pub template: String,
    pub sites: Vec<Site>,
    pub block: Vec<Statement>,
    pub commented_out: bool,
}

#[derive(Clone)]
pub struct Function {
    pub owner: Option<&'static str>,
    pub name: String,
    pub body: Vec<Statement>,
}

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub functions: Vec<Function>,
    /// Seeds the spacing, comments, line ends and optional punctuation.
    pub layout: u64,
}

pub struct Generator {
    pub rng: Rng,
    sites: usize,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), sites: 0, names: 0 }
    }

    pub fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }

    /// A name that has not been used.
    pub fn new_name(&mut self) -> String {
        self.names += 1;
        format!("fresh{}", self.names)
    }

    pub fn site(&mut self) -> Site {
        self.sites += 1;
        Site { number: self.sites, value: self.pick(&["1.0", "1.0", "1.0", "0.5"]), wrapped: true }
    }

    /// The same text, with sites of its own.
    pub fn copy(&mut self, statement: &Statement) -> Statement {
        Statement {
            sites: statement.sites.iter().map(|site| Site { number: self.site().number, ..*site }).collect(),
            block: statement.block.iter().map(|inner| self.copy(inner)).collect(),
            ..statement.clone()
        }
    }

    pub fn statement(&mut self, name: &str, depth: usize) -> Statement {
        let template = match self.rng.usize(..if depth < 2 { 12 } else { 10 }) {
            0..=2 => "let NAME = # ;",
            3 => "self . NAME += # * dt ;",
            4 => "NAME ( world , # , # ;? ) ;",
            5 => "let NAME = Vec2 { x : # , y : # ;? } ;",
            6 => "let NAME = [ # , # , # ;? ] ;",
            7 => "let NAME = match kind { Kind :: Orc => {? # }? , _ => # ;? } ;",
            8 => "println ! ( \"{}\" , NAME . map ( | v | {? v * # }? ) ) ;",
            9 => "NAME . clear ( ) ;",
            10 => "if NAME > # { @ }",
            _ => "for item in NAME { @ }",
        };
        let sites = template.matches('#').map(|_| self.site()).collect();
        let block = if template.contains('@') { self.block(3, depth + 1) } else { Vec::new() };
        Statement { template: template.replace("NAME", name), sites, block, commented_out: false }
    }

    /// Names come from a short list, so equal statements turn up within and across functions.
    fn block(&mut self, most: usize, depth: usize) -> Vec<Statement> {
        let names =
            ["speed", "drag", "jump", "size", "mass", "spin", "fuel", "range", "delay", "score", "heat", "lift"];
        let count = self.rng.usize(1..=most);
        let statement = |_| {
            let name = self.pick(&names);
            self.statement(name, depth)
        };
        (0..count).map(statement).collect()
    }

    pub fn program(&mut self) -> Vec<File> {
        let file = |name: &str| {
            let mut headers =
                vec![(None, "update"), (None, "setup"), (Some("Player"), "update"), (Some("Enemy"), "update")];
            self.rng.shuffle(&mut headers);
            headers.truncate(self.rng.usize(1..=3));
            let functions = headers.into_iter().map(|(owner, name)| Function {
                owner,
                name: name.to_owned(),
                body: self.block(6, 0),
            });
            File { name: name.to_owned(), functions: functions.collect(), layout: 0 }
        };
        ["src/game.rs", "src/world.rs"].map(file).into()
    }
}

/// A file's text, with where each site is in it.
pub struct Printed {
    pub text: String,
    pub sites: Vec<(usize, std::ops::Range<usize>)>,
    rng: Rng,
    layout: u64,
}

impl File {
    pub fn print(&self) -> Printed {
        let mut out =
            Printed { text: String::new(), sites: Vec::new(), rng: Rng::with_seed(self.layout), layout: self.layout };
        out.text += "use tune_runtime::tune;";
        for function in &self.functions {
            let depth = usize::from(function.owner.is_some());
            if let Some(owner) = function.owner {
                out.line(0, &format!("impl {owner} {{"));
            }
            out.line(depth, &format!("pub fn {}(&mut self) {{", function.name));
            function.body.iter().for_each(|statement| out.statement(statement, depth + 1));
            (0..=depth).rev().for_each(|depth| out.line(depth, "}"));
        }
        out.line(0, "");
        out
    }
}

impl Printed {
    fn one_in(&mut self, count: u32) -> bool {
        self.layout != 0 && self.rng.u32(..count) == 0
    }

    fn line(&mut self, depth: usize, text: &str) {
        self.text += if self.layout % 4 == 1 { "\r\n" } else { "\n" };
        self.text += &if self.layout % 3 == 1 { "\t" } else { "    " }.repeat(depth);
        self.text += text;
    }

    fn statement(&mut self, statement: &Statement, depth: usize) {
        if self.one_in(5) {
            self.line(depth, "// let speed = tune!(1.0); }");
        }
        if statement.commented_out {
            return self.line(depth, &format!("// {}", statement.template.replace('#', "tune!(1.0)")));
        }
        self.line(depth, "");
        let mut sites = statement.sites.iter();
        let has_braces = self.one_in(2);
        for token in statement.template.split(' ') {
            match token {
                "#" => {
                    let site = sites.next().unwrap();
                    self.text += if site.wrapped { "tune!(" } else { "" };
                    self.sites.push((site.number, self.text.len()..self.text.len() + site.value.len()));
                    self.text += site.value;
                    self.text += if site.wrapped { ")" } else { "" };
                }
                "@" => {
                    statement.block.iter().for_each(|inner| self.statement(inner, depth + 1));
                    self.line(depth, "");
                    continue;
                }
                ";?" | "{?" | "}?" if !has_braces => {}
                ";?" => self.text += ",",
                "{?" | "}?" => self.text += &token[..1],
                _ => self.text += token,
            }
            if matches!(token, "=" | ",") && self.one_in(6) {
                self.line(depth + 1, "");
            } else if self.layout.is_multiple_of(2)
                || token.ends_with(char::is_alphanumeric)
                || matches!(token, ":" | "#")
            {
                self.text += " ";
            }
        }
    }
}
