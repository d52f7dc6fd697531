//! The cold path of a read, and what happens the first time.

use crate::board::{board, board_for_read};
use crate::busy::{Busy, has_live_allocator};
use crate::description::Description;
use crate::extension::Extension;
use crate::message::{Call, Origin, Reply};
use crate::sites::{CLOCK, Site};
use crate::state::{GATE_READ, State};
use crate::{calls, first_use, is_live, link, tracking};

/// Reads a slot that holds a mark. `ty` is the name of its type, and `variants` are those of a choice.
pub fn read_marked(
    slot: &'static State,
    ty: &'static str,
    variants: &'static [&'static str],
    compiled_bits: u64,
    extension: &'static dyn Extension,
) -> u64 {
    let own_tracks = if ty == GATE_READ { 0 } else { tracking::depth() };
    let read = || slot.read_marked(&CLOCK, own_tracks);
    let bits = read().or_else(|| {
        give_first_value(slot, ty, variants, compiled_bits, extension);
        read()
    });
    if let Some(bits) = bits.filter(|_| own_tracks > 0) {
        tracking::note_slot(slot, bits);
    }
    bits.unwrap_or(compiled_bits)
}

fn give_first_value(
    slot: &'static State,
    ty: &'static str,
    variants: &'static [&'static str],
    compiled_bits: u64,
    extension: &'static dyn Extension,
) {
    let Some(_busy) = Busy::enter_from_outside() else { return };
    match Description::parse(slot.description).filter(|_| is_live()) {
        Some(description) => {
            link::start(|| Origin::Site { description: slot.description.to_owned() }, extension);
            register(Site { slot, description, ty, variants, compiled_bits, constant: first_use::evaluated() });
        }
        None => {
            if !is_live() {
                link::explain_if_expected();
            }
            if let Some(mut board) = board_for_read().filter(|_| !slot.is_registered()) {
                board.sites.fix(slot, compiled_bits);
            }
        }
    }
}

fn register(site: Site) {
    let key = site.description.key;
    let may_wait = !has_live_allocator();
    if may_wait
        && board().value(key).is_none()
        && let Some(host) = link::host().filter(|host| host.is_in_doubt(&site.description))
    {
        if resolve(&site) == Some(Reply::Resolved { is_complete: true }) {
            host.end_doubt(&site.description);
        }
        board().hasten(key);
    }
    // If the board is taken, the next read tries again.
    let Some(mut board) = board_for_read() else { return };
    if site.slot.is_registered() {
        return;
    }
    let bits = site.bits(board.value(key));
    let is_only_news = board.register(site, bits.unwrap_or(site.compiled_bits));
    drop(board);
    if is_only_news {
        calls::wake();
    }
    if bits.is_none() && may_wait {
        // Its edit does not fit its type. The program may end right after this read, and `apply` must know.
        resolve(&site);
    }
}

fn resolve(site: &Site) -> Option<Reply> {
    calls::call(Call::Resolve { description: site.slot.description.to_owned() }, calls::BRIEFLY)
}
