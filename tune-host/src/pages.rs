//! What `cargo tune serve --web` needs of a host, for programs in web pages.

use std::sync::Arc;

use tune_agent::Stream;

pub use crate::http::guard::{is_loopback, is_token};
use crate::serving::{self, PAGES, Trust};
use crate::{Build, Host, Offer, Restartable, Workspace};

impl Host {
    /// The workspace that it serves.
    pub fn workspace(&self) -> &Workspace {
        &self.hub.workspace
    }

    /// The secret that lets a page's program join. It is not the panel's token, and opens nothing else.
    pub fn page_key(&self) -> Result<String, String> {
        crate::http::token(&self.hub.workspace, "page-key")
    }

    /// Lets the panel and `cargo tune restart` reload the pages.
    pub fn offer_reload(&self, pages: Arc<dyn Restartable>, build: Build) {
        let offer = Offer { key: PAGES.to_owned(), name: PAGES.to_owned(), build, crash: None };
        self.hub.with_session(|session| session.add_launch(offer, pages));
    }

    /// Says that a page has been loaded, and what it was most likely built from.
    pub fn report_page(&self, build: Build) {
        self.hub.with_session(|session| {
            session.note_build(PAGES, build);
            session.note_start(PAGES);
        });
    }

    /// Gives a page's program its values, until it goes.
    pub fn serve_page(&self, stream: Stream) {
        serving::serve(self.hub, stream, Trust::Page);
    }
}
