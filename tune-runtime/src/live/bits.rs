//! Packs a value in plain form into a slot's word, as [`Value`] says. Each distinct string or
//! wide integer is leaked once.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use tune_source::Type;
use tune_source::slot::Value;

/// The bits of a value in plain form, if it is one of that type.
pub fn parse(ty: Type, text: &str) -> Option<u64> {
    static WIDE: LazyLock<Mutex<HashMap<i128, u64>>> = LazyLock::new(Mutex::default);
    static STRINGS: LazyLock<Mutex<HashMap<&'static str, u64>>> = LazyLock::new(Mutex::default);

    fn bits<T: Value + std::str::FromStr>(text: &str) -> Option<u64> {
        text.parse().ok().map(T::to_bits)
    }
    let wide = |number: i128| match i64::try_from(number).ok().and_then(|small| small.checked_mul(2)) {
        Some(doubled) => doubled as u64 | 1,
        None => *super::lock(&WIDE).entry(number).or_insert_with(|| leak(number)),
    };
    match ty {
        Type::U8 | Type::U16 | Type::U32 | Type::U64 | Type::Usize => bits::<u64>(text),
        Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::Isize => bits::<i64>(text),
        Type::F32 => bits::<f32>(text),
        Type::F64 => bits::<f64>(text),
        Type::Bool => bits::<bool>(text),
        Type::Char => bits::<char>(text),
        Type::I128 => text.parse().ok().map(wide),
        Type::U128 => text.parse().ok().map(|number: u128| wide(number as i128)),
        Type::Enum => None,
        Type::Str => {
            let mut strings = super::lock(&STRINGS);
            let known = strings.get(text).copied();
            known.or_else(|| {
                let text: &'static str = Box::leak(text.into());
                Some(*strings.entry(text).or_insert(leak(text)))
            })
        }
    }
}

fn leak<T>(value: T) -> u64 {
    Box::into_raw(Box::new(value)).expose_provenance() as u64
}
