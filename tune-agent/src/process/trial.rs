//! A trial: one run with frozen values, and no host or thread of ours.
//!
//! The command line writes an [`Order`] to a file. The program proves that it took it in a *receipt*, another file, to
//! which it adds a line for each thing that it reads. That way the receipt is whole however the program ends.

use std::ffi::OsString;
use std::fmt::Arguments;
use std::fs::File;
use std::io::{Cursor, Write};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{LazyLock, OnceLock};

use super::liveness;
use super::unshared::Unshared;
use crate::board::{COMMON, board};
use crate::link::extension::Extension;
use crate::link::message::{FileFormat, Order};
use crate::link::wire;
use crate::read::{Description, Slot, bits_of};

/// The variable that names the file of the order.
pub const ORDER_FILE: &str = "TUNE_TRIAL";

static ORDER: LazyLock<Option<OsString>> =
    LazyLock::new(|| std::env::var_os(ORDER_FILE).filter(|_| !liveness::is_in_build()));
static RECEIPT: OnceLock<Unshared<File>> = OnceLock::new();

/// Whether this process is a trial.
pub fn is_on() -> bool {
    ORDER.is_some()
}

/// Puts the order in force. If that fails the receipt stays empty, and the command line takes no score.
pub(crate) fn begin(extension: &dyn Extension) -> Option<()> {
    let order: Order = wire::receive(&mut File::open(ORDER.as_ref()?).ok()?).ok()?;
    let receipt = Unshared::open(|| File::options().append(true).open(&order.receipt)).ok()?;
    order.supplies.into_iter().for_each(|supply| extension.supply(supply));
    let reloads = extension.overlay(order.overlays, true);
    let mut board = board();
    board.submit(order.values, reloads);
    board.land_values();
    RECEIPT.set(receipt).ok()?;
    add(b"begun\n");
    Some(())
}

/// Notes the slots that were read for the first time. It neither locks nor allocates.
pub(crate) fn note_new_slots() {
    if RECEIPT.get().is_some() {
        COMMON.new_slots.take().iter().for_each(note_slot);
    }
}

/// Notes a slot's type, and whether its value fits that.
pub(crate) fn note_slot(slot: &Slot) {
    let Some(ty) = slot.ty.get().filter(|_| RECEIPT.get().is_some()) else { return };
    let Some(site) = Description::parse(slot.description) else { return };
    let compiled = slot.compiled.load(SeqCst);
    let fits = COMMON.edits.with(site.key, |text| u64::from(bits_of(text, &site, ty, compiled).is_some())) == 1;
    let mut buffer = [0; 64];
    let mut line = Cursor::new(&mut buffer[..]);
    let _ = writeln!(line, "{} {:x} {}", if fits { "read" } else { "unfit" }, site.key, ty.name);
    let length = line.position() as usize;
    add(&buffer[..length]);
}

/// Notes that a data file was loaded, and the digest of its text before any edit.
pub fn note_file(format: FileFormat, digest: &str, real: &str) {
    let word = if format == FileFormat::Catalog { "catalog" } else { "data" };
    add_line(format_args!("{word} {digest} {real}"));
}

/// Notes that the program's type has refused the value with this id.
pub fn note_refusal(id: &str, reason: &str) {
    add_line(format_args!("refused {id} {reason}"));
}

fn add_line(line: Arguments<'_>) {
    add((line.to_string().replace('\n', " ") + "\n").as_bytes());
}

/// A line is one write, so those of several threads or processes do not mix.
fn add(line: &[u8]) {
    if let Some(Ok(mut receipt)) = RECEIPT.get().map(Unshared::still_ours) {
        let _ = receipt.write_all(line);
    }
}
