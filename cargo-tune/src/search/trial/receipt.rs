//! Reads what the agent's `trial.rs` has written: what a trial took, and what it did not.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use tune_source::{Format, Id, Type};

#[derive(Debug, Default, PartialEq)]
pub struct Receipt {
    /// Whether its values were in force before its first read.
    pub has_begun: bool,
    /// The types of the sites that it read, by their keys.
    pub read: HashMap<u64, Vec<Type>>,
    /// The sites whose type could not hold the value.
    pub unfit: Vec<(u64, Type)>,
    /// The data files that it loaded, each with the digest of its text.
    pub files: BTreeMap<PathBuf, (Format, String)>,
    /// The values of those that its types refused, and why.
    pub refused: Vec<(Id, String)>,
}

impl Receipt {
    pub fn parse(text: &str) -> Self {
        let mut receipt = Self::default();
        for line in text.lines() {
            receipt.add(line);
        }
        receipt
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let mut fields = line.splitn(3, ' ');
        match (fields.next()?, fields.next().zip(fields.next())) {
            ("begun", None) => self.has_begun = true,
            (word @ ("read" | "unfit"), Some((key, ty))) => {
                let (key, ty) = (u64::from_str_radix(key, 16).ok()?, Type::reported_as(ty)?);
                let types = self.read.entry(key).or_default();
                types.extend((!types.contains(&ty)).then_some(ty));
                self.unfit.extend((word == "unfit").then_some((key, ty)));
            }
            (word @ ("data" | "catalog"), Some((digest, path))) if !path.is_empty() => {
                let format = if word == "data" { Format::Data } else { Format::Catalog };
                self.files.insert(path.into(), (format, digest.to_owned()));
            }
            ("refused", Some((id, reason))) => self.refused.push((id.parse().ok()?, reason.to_owned())),
            _ => {}
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_to_a_receipt_costs_only_the_damaged_line() {
        let whole = "begun\nread 1f f32\nunfit 2a u8\ndata 00ff /a folder/é.json\n";
        let expected = Receipt::parse(whole);
        assert!(expected.has_begun && expected.files.contains_key(&PathBuf::from("/a folder/é.json")));
        assert_eq!((&expected.read[&0x1f][..], &expected.unfit[..]), (&[Type::F32][..], &[(0x2a, Type::U8)][..]));
        let mut random = fastrand::Rng::with_seed(31);
        for _ in 0..1000 {
            let word = random.choice(["read", "unfit", "refused", "begun!", "é", ""]).unwrap();
            let rest: String = (0..random.usize(..12)).map(|_| random.choice([' ', 'z', '-', '\0']).unwrap()).collect();
            assert_eq!(Receipt::parse(&format!("{word} {rest}\n{whole}")), expected, "{word} {rest}");
        }
    }
}
