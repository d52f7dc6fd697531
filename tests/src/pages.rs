//! The manual's pages, taken apart for the tests of their links and examples.

use std::fs;
use std::mem::take;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::checkout;

/// One Markdown file of this checkout.
#[derive(Debug, Default)]
pub struct Page {
    /// Its path from the checkout's root.
    pub path: String,
    /// The targets of its links and images.
    pub links: Vec<String>,
    /// The anchors that GitHub gives its headings.
    pub anchors: Vec<String>,
    /// Its inline code.
    pub spans: Vec<String>,
    /// The rows of its tables, each with the heading above it and its cells as plain text.
    rows: Vec<(String, Vec<String>)>,
    /// Its code blocks, each with its language.
    blocks: Vec<(String, String)>,
}

impl Page {
    /// The README, the changelog and all of `docs`.
    pub fn all() -> Vec<Self> {
        let docs = fs::read_dir(checkout().join("docs")).unwrap();
        let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
        let paths = ["README.md", "CHANGELOG.md", "benches/README.md"].map(String::from).into_iter().chain(docs);
        paths.filter(|path| path.ends_with(".md")).map(|path| Self::read(&path)).collect()
    }

    /// Reads the page at this path from the checkout's root.
    pub fn read(path: &str) -> Self {
        let markdown = fs::read_to_string(checkout().join(path)).unwrap();
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        let (mut heading, mut language, mut cells, mut text) = (String::new(), String::new(), vec![], String::new());
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    language = name.into_string();
                    text.clear();
                }
                Event::Start(Tag::Heading { .. } | Tag::TableCell) => text.clear(),
                Event::Text(piece) => text.push_str(&piece),
                Event::Code(code) => {
                    text.push_str(&code);
                    page.spans.push(code.into_string());
                }
                Event::End(TagEnd::Heading(_)) => {
                    heading = take(&mut text);
                    page.anchors.push(anchor(&heading));
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.push((take(&mut language), take(&mut text))),
                Event::End(TagEnd::TableCell) => cells.push(take(&mut text)),
                Event::End(TagEnd::TableHead) => cells.clear(),
                Event::End(TagEnd::TableRow) => page.rows.push((heading.clone(), take(&mut cells))),
                _ => {}
            }
        }
        page
    }

    /// Its code blocks in this language.
    pub fn examples(&self, language: &str) -> Vec<&str> {
        self.blocks.iter().filter(|(name, _)| name == language).map(|(_, code)| &**code).collect()
    }

    /// Its only code block in this language.
    #[track_caller]
    pub fn example(&self, language: &str) -> &str {
        let [example] = self.examples(language)[..] else { panic!("{} has not one {language} block", self.path) };
        example
    }

    /// The rows of the tables under this heading, of which there must be some.
    #[track_caller]
    pub fn rows(&self, heading: &str) -> Vec<&[String]> {
        let rows: Vec<_> = self.rows.iter().filter(|(above, _)| above == heading).map(|(_, cells)| &**cells).collect();
        assert!(!rows.is_empty(), "{} has no table under {heading:?}", self.path);
        rows
    }
}

fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}
