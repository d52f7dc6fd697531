//! What `cargo tune serve --web` needs of a host, for programs in web pages.

use tune_agent::Stream;

use crate::Host;
pub use crate::http::guard::{is_loopback, is_token};
use crate::serving::{self, Trust};

impl Host {
    /// The secret that lets a page's program join. It is not the panel's token, and opens nothing else.
    pub fn page_key(&self) -> Result<String, String> {
        crate::http::token(&self.hub.workspace, "page-key")
    }

    /// Gives a page's program its values, until it goes.
    pub fn serve_page(&self, stream: Stream) {
        serving::serve(self.hub, stream, Trust::Page);
    }
}
