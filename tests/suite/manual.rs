//! The manual says what runs. Its Rust examples are doc tests, and its preset is tested with the stored formats.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tune_runtime::{Catalog, Data, Tokens};
use tune_tests::{Page, Project, checkout};

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in Page::all() {
        let folder = page.path.rsplit_once('/').map_or(".", |(folder, _)| folder);
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.path.clone() } else { format!("{folder}/{file}") };
            let has_anchor = || Page::read(&path).anchors.iter().any(|known| known == anchor);
            if !checkout().join(&path).exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", page.path));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = Page::read("README.md");
    for page in Page::all().iter().filter(|page| page.path.starts_with("docs/")) {
        assert!(readme.links.contains(&page.path), "{}", page.path);
    }
}

/// The long options in a text.
fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.filter(|word| word.len() > 2 && word.starts_with("--")).collect()
}

#[test]
fn the_manual_and_the_help_have_the_same_commands_and_flags() {
    let project = Project::new("");
    let help = |command: &[&str]| project.tune(&[command, &["--help"]].concat()).exits(0).stdout;
    let overview = help(&[]);
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: BTreeSet<_> =
        listed.map_while(|line| line.split_whitespace().next()).filter(|command| *command != "help").collect();

    let page = Page::read("docs/commands.md");
    let forms = page.rows("Commands").into_iter().flat_map(|row| row[0].split(", "));
    assert_eq!(forms.filter_map(|form| form.split(' ').next()).collect::<BTreeSet<_>>(), commands);

    let pages = Page::all();
    let explained = [page.spans, Page::read("docs/wrap.md").spans].concat().join(" ");
    let code = pages.iter().flat_map(|page| page.spans.iter().map(String::as_str).chain(page.examples("sh")));
    let uses: Vec<_> = code.flat_map(str::lines).filter_map(|line| Some(line.split_once("cargo tune ")?.1)).collect();
    for used in &uses {
        assert!(commands.iter().any(|command| used.starts_with(command)), "there is no `cargo tune {used}`");
    }
    // The other flags of these three are cargo's.
    for command in commands.into_iter().filter(|command| !["run", "build", "test"].contains(command)) {
        let help = help(&[command]);
        let known = &flags(&help) - &flags("--help");
        assert_eq!(&known - &flags(&explained), BTreeSet::new(), "the manual lacks flags of `{command}`");
        for used in uses.iter().filter(|used| used.starts_with(command)) {
            assert!(flags(used).is_subset(&known), "there is no `cargo tune {used}`");
        }
    }
}

#[test]
fn literals_are_written_as_the_table_says() {
    let page = Page::read("docs/commands.md");
    let rows = page.rows("How a literal is written");
    let line = |index: usize, literal: &str| format!("let v{index} = tune!({literal});\n");
    let project =
        Project::showing(&rows.iter().enumerate().map(|(index, row)| line(index, &row[0])).collect::<String>());
    for (index, row) in rows.iter().enumerate() {
        project.tune(&["set", &format!("v{index}"), &row[1]]).exits(0);
    }
    let diff = project.tune(&["diff"]).exits(0).stdout;
    for (index, row) in rows.iter().enumerate() {
        assert!(diff.contains(&format!("+{}", line(index, &row[2]))), "{row:?} is not in:\n{diff}");
    }
}

#[test]
fn changed_statements_have_the_likely_places_that_the_table_says() {
    let page = Page::read("docs/identity.md");
    let rows = page.rows("Conflicts");
    let changes: Vec<_> =
        rows.iter().filter_map(|row| Some((row[0].strip_prefix("Change it to ")?, &row[1]))).collect();
    assert!(!changes.is_empty());
    for (statement, place) in changes {
        let project = Project::showing("let speed = tune!(4.0);\nformat!(\"{speed}\")");
        project.tune(&["set", "speed", "5.5"]).exits(0);
        project.edit("let speed = tune!(4.0);", &statement.replace("4.0", "tune!(4.0)"));
        let values = project.listed();
        let conflict = values.iter().find_map(|value| value.get("conflict")).expect(statement);
        assert_eq!(conflict["forceable"], place != "None", "{statement}");
    }
}

#[test]
fn cargo_accepts_the_manifests() {
    let root = checkout().display().to_string().replace('\\', "/");
    for page in Page::all() {
        for example in page.examples("toml") {
            let project = Project::new("");
            let dependencies = example.strip_prefix("[dependencies]\n").expect("an example starts with its table");
            project.depend_on(&dependencies.replace("../tune/", &format!("{root}/")));
            if example.contains("tune-bevy") {
                // Resolving it would download Bevy.
                let metadata = project.cargo(&["metadata", "--no-deps", "--format-version=1"]).exits(0).stdout;
                let metadata: Value = serde_json::from_str(&metadata).unwrap();
                let folder = metadata["packages"][0]["dependencies"][0]["path"].as_str().unwrap();
                assert_eq!(std::path::Path::new(folder), checkout().join("tune-bevy"));
            } else {
                project.cargo(&["tree", "--offline", "--all-features"]).exits(0);
            }
        }
    }
}

#[test]
fn the_data_file_loads_and_its_mistake_is_reported_as_shown() {
    #[derive(Debug, serde::Deserialize)]
    struct Tuning {
        speed: f32,
        waves: Vec<Wave>,
    }
    #[derive(Debug, serde::Deserialize)]
    struct Wave {
        size: u8,
    }

    let page = Page::read("docs/data-files.md");
    let load = |text: &str| Data::<Tuning>::from_text("assets/tuning.json", text).map(|data| data.get());
    let tuning = load(page.example("json")).unwrap();
    assert_eq!((tuning.speed, tuning.waves[1].size), (4.5, 30));
    let error = load(&page.example("json").replace("30", "300")).unwrap_err();
    assert_eq!(error.to_string(), page.example("text").trim_end());
}

#[test]
fn the_catalogs_render() {
    let page = Page::read("docs/text.md");
    let json = Catalog::from_json(page.example("json")).unwrap();
    let json = json.with_fallback(Catalog::from_json(r#"{"menu.quit": "Quit"}"#).unwrap());
    let tokens = Tokens::new().with("CAPTAIN", "Mara").with("DAYS", 3);
    let lines = ["disband.running", "menu.play", "menu.quit"].map(|key| json.text(key, &tokens));
    assert_eq!(lines, ["Mara is back in 3 days", "Set sail", "Quit"]);

    let fluent = Catalog::from_text("en.ftl", page.example("ftl")).unwrap();
    let lines = [1, 3].map(|count| fluent.text("coins", &Tokens::new().with("name", "Mara").with("count", count)));
    assert_eq!(lines, ["Mara has a coin to spend at The Stall", "Mara has 3 coins to spend at The Stall"]);
}

#[cfg(unix)]
#[test]
fn the_api_has_the_calls_and_the_fields_that_are_shown() {
    let page = Page::read("docs/http-api.md");
    let project = Project::showing(crate::SPEED_AND_LIVES);
    let server = crate::hosts::Server::start(&project);
    let api = &server.api;

    let mut shown: Value = serde_json::from_str(page.example("json")).unwrap();
    let id = api.value("speed")["id"].clone();
    let body = page.example("sh").split('\'').nth(1).unwrap();
    let body = body.replace(&shown["id"].to_string(), &id.to_string());
    shown["id"] = id;
    assert_eq!(api.post("/api/values", serde_json::from_str(&body).unwrap()).expect(200), json!({"values": [shown]}));

    let fields = |heading| page.rows(heading).into_iter().flat_map(|row| row[0].split(", ")).collect::<BTreeSet<_>>();
    let assert_fields = |object: &Value, fields: BTreeSet<&str>| {
        let always = fields.into_iter().filter(|field| !field.ends_with('?')).collect::<BTreeSet<_>>();
        assert_eq!(object.as_object().unwrap().keys().map(String::as_str).collect::<BTreeSet<_>>(), always);
    };
    assert_fields(&shown, fields("A value"));
    assert_fields(&api.post("/api/source", json!({"id": shown["id"]})).expect(200), fields("A listing"));
    assert_fields(&api.events().receive().data["status"], fields("The status"));
    assert_fields(&api.post("/api/apply", json!({})).expect(200), fields("The answer to Apply"));

    let routes = std::fs::read_to_string(checkout().join("tune-host/src/http/api.rs")).unwrap();
    for path in routes.split('"').filter(|text| text.starts_with("/api/")) {
        assert!(fields("Calls").iter().any(|call| call.ends_with(path)), "the manual lacks {path}");
    }
    // The stream was opened above. A call that exists refuses a body that is no JSON.
    for call in fields("Calls").into_iter().filter(|call| *call != "GET /api/events") {
        let (method, path) = call.split_once(' ').unwrap();
        let status = api.request(method, path, b"?").unwrap().status;
        assert_eq!(status, if method == "GET" { 200 } else { 400 }, "{call}");
    }
}
