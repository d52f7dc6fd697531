//! Notices that `optimize` has begun, or that `rank` has ended.

use super::state::Session;
use crate::store::searches::Latest;

impl Session {
    pub(super) fn look_for_searches(&mut self) {
        let latest = Latest::read(self.project.workspace());
        let known = self.searches.replace(latest);
        if known.is_some() && known != self.searches {
            // Their build has listed values that this host may not know yet.
            self.project.list_auto(true);
            self.project.rescan();
            self.feed.all_changed();
        }
    }
}
