//! Messages come back as they were sent, and no bytes can make reading them panic.

use std::io::ErrorKind;

use fastrand::Rng;
use tune_agent::message::{Call, Down, FileEdit, NewSite, Overlay, Reply, Setting, Up, Update};
use tune_agent::wire::{Field, MAX_MESSAGE_BYTES, receive, send};

fn text(random: &mut Rng) -> String {
    several(random, |random| random.choice(['a', '\0', '\n', 'é', '😀']).unwrap()).into_iter().collect()
}

fn several<T>(random: &mut Rng, one: impl Fn(&mut Rng) -> T) -> Vec<T> {
    (0..random.usize(..4)).map(|_| one(random)).collect()
}

fn up(random: &mut Rng) -> Up {
    let site = |random: &mut Rng| NewSite {
        description: text(random),
        ty: text(random),
        variants: several(random, text),
        is_changed: random.bool(),
    };
    match random.u8(..4) {
        0 => Up::Sites { sites: several(random, site) },
        1 => Up::Plot { samples: several(random, |random| (text(random), (random.f64(), -random.f64()))) },
        2 => Up::Call { number: random.u32(..), call: Call::Set { name: text(random), value: text(random) } },
        _ => Up::Answer { number: random.u32(..), refusal: random.bool().then(|| text(random)) },
    }
}

fn down(random: &mut Rng) -> Down {
    let setting = |random: &mut Rng| Setting {
        key: random.u64(..),
        value: random.bool().then(|| text(random)),
        names: several(random, text),
    };
    let edit = |random: &mut Rng| FileEdit {
        id: text(random),
        value: text(random),
        start: random.u32(..),
        end: random.u32(..),
        spelling: text(random),
    };
    let overlay = |random: &mut Rng| Overlay {
        path: text(random),
        digest: text(random),
        edits: several(random, edit),
        applied: several(random, text),
        names: several(random, text),
    };
    let update =
        Update { is_whole: random.bool(), values: several(random, setting), overlays: several(random, overlay) };
    match random.u8(..4) {
        0 => Down::Refused,
        1 => Down::Reply { number: random.u32(..), reply: Reply::Refused { reason: text(random) } },
        _ => Down::Update { update },
    }
}

fn check<M: Field + PartialEq + std::fmt::Debug>(make: fn(&mut Rng) -> M) {
    let random = &mut Rng::with_seed(14);
    for _ in 0..3000 {
        let messages = [make(random), make(random)];
        let mut bytes = Vec::new();
        send(&mut bytes, &messages).unwrap();
        let mut stream = &bytes[..];
        assert_eq!([(); 2].map(|()| receive::<M>(&mut stream).unwrap()), messages);
        assert!(stream.is_empty());

        let mut cut = &bytes[..random.usize(..bytes.len())];
        assert!(receive::<M>(&mut cut).and_then(|_| receive::<M>(&mut cut)).is_err());

        for _ in 0..3 {
            let index = random.usize(..bytes.len());
            bytes[index] = random.u8(..) >> random.u8(..8);
            let _ = receive::<M>(&mut &bytes[..]);
        }
    }
}

#[test]
fn messages_survive_the_trip_and_damage_is_no_panic() {
    check(up);
    check(down);
}

#[test]
fn an_oversized_message_is_refused_before_it_is_read() {
    let bytes = [&(MAX_MESSAGE_BYTES as u32 + 1).to_le_bytes()[..], b"rest"].concat();
    let mut stream = &bytes[..];
    assert_eq!(receive::<Down>(&mut stream).unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(stream, b"rest");
}
