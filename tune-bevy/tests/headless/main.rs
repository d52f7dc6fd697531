//! Real games with no window, tuned through `cargo tune`. They are built with the Bevy that `TUNE_TESTED_BEVY` names.

mod declared;
mod play;
mod untidy;
mod untouched;
