//! Packs a value in plain form into a slot's word, as [`Value`] says. Each distinct string or
//! wide integer is leaked once.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::state::Value;
use crate::sync::lock;

/// The bits of a value in plain form, if it is one of the type with this name.
pub fn parse(ty: &str, text: &str) -> Option<u64> {
    fn bits<T: Value + std::str::FromStr>(text: &str) -> Option<u64> {
        text.parse().ok().map(T::to_bits)
    }
    match ty {
        "u8" => bits::<u8>(text),
        "u16" => bits::<u16>(text),
        "u32" => bits::<u32>(text),
        "u64" => bits::<u64>(text),
        "usize" => bits::<usize>(text),
        "i8" => bits::<i8>(text),
        "i16" => bits::<i16>(text),
        "i32" => bits::<i32>(text),
        "i64" => bits::<i64>(text),
        "isize" => bits::<isize>(text),
        "f32" => text.parse().ok().filter(|number: &f32| number.is_finite()).map(Value::to_bits),
        "f64" => bits::<f64>(text),
        "bool" => bits::<bool>(text),
        "char" => bits::<char>(text),
        "i128" => text.parse().ok().map(wide),
        "u128" => text.parse().ok().map(|number: u128| wide(number as i128)),
        "&str" => Some(string(text)),
        _ => None,
    }
}

fn wide(number: i128) -> u64 {
    static LEAKED: Mutex<BTreeMap<i128, u64>> = Mutex::new(BTreeMap::new());
    match i64::try_from(number).ok().and_then(|small| small.checked_mul(2)) {
        Some(doubled) => doubled as u64 | 1,
        None => *lock(&LEAKED).entry(number).or_insert_with(|| leak(number)),
    }
}

fn string(text: &str) -> u64 {
    static LEAKED: Mutex<BTreeMap<&'static str, u64>> = Mutex::new(BTreeMap::new());
    let mut leaked = lock(&LEAKED);
    if let Some(&bits) = leaked.get(text) {
        return bits;
    }
    let text: &'static str = Box::leak(text.into());
    *leaked.entry(text).or_insert(leak(text))
}

fn leak<T>(value: T) -> u64 {
    Box::into_raw(Box::new(value)).expose_provenance() as u64
}
