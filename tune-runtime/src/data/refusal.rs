//! The error that serde's traits pass around.

use std::fmt;

use serde::{de, ser};

#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    /// The field that was given twice, if that is the reason.
    pub repeated: Option<&'static str>,
}

impl Refusal {
    pub fn new(reason: impl fmt::Display) -> Self {
        Self { reason: reason.to_string(), repeated: None }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for Refusal {}

impl ser::Error for Refusal {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(reason)
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        use de::Unexpected::{Map, Seq, Str, Unit};
        let found = match found {
            Str(text) if text.trim().parse::<f64>().is_ok() || matches!(text, "true" | "false") => {
                format!("the string {text:?}; remove the quotes")
            }
            Str(text) if text.len() > 60 => "a string".to_owned(),
            Unit => "null".to_owned(),
            Seq => "an array".to_owned(),
            Map => "an object".to_owned(),
            other => other.to_string(),
        };
        Self::new(format_args!("expected {expected}, found {found}"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self { repeated: Some(field), ..Self::new(format_args!("duplicate field `{field}`")) }
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::new(format_args!("expected {expected}, found {found}"))
    }
}
