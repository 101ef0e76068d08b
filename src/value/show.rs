//! Values as ST literals and as JSON. [`super::Notation::parse`] reads each literal back to the same bits.

use super::Value;
use serde_json::Value as Json;
use stc_grammar::ast::{Literal, TimeKind};
use std::fmt::{self, Display, Formatter};

const DAY: i128 = 86_400_000_000_000;

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => f.write_str(if value { "TRUE" } else { "FALSE" }),
            Self::Int(value) => write!(f, "{value}"),
            Self::Real(value) if value.is_nan() => not_a_number(f, value.to_bits(), f32::NAN.to_bits()),
            Self::LongReal(value) if value.is_nan() => not_a_number(f, value.to_bits(), f64::NAN.to_bits()),
            Self::Real(value) => real(f, &format!("{value:?}")),
            Self::LongReal(value) => real(f, &format!("{value:?}")),
            Self::Time(kind, nanos) => time(f, kind, nanos),
            Self::Member(ref name) => f.write_str(name.as_str()),
            Self::Text { wide: true, ref characters } => Literal::WString(characters[..].into()).fmt(f),
            Self::Text { wide: false, ref characters } => Literal::String(bytes(characters)).fmt(f),
        }
    }
}

impl Value {
    /// Booleans, finite numbers and strings as JSON's own; the rest as their ST literals.
    pub fn to_json(&self) -> Json {
        let number = match *self {
            Self::Bool(value) => return value.into(),
            Self::Text { wide: true, ref characters } => return String::from_utf16_lossy(characters).into(),
            Self::Text { wide: false, ref characters } => return decoded(&bytes(characters)).into(),
            Self::Int(value) => serde_json::Number::from_i128(value),
            // By way of the shortest text, so that 0.1 is not widened to 0.10000000149011612.
            Self::Real(value) => value.to_string().parse().ok().and_then(serde_json::Number::from_f64),
            Self::LongReal(value) => serde_json::Number::from_f64(value),
            Self::Time(..) | Self::Member(_) => None,
        };
        number.map_or_else(|| self.to_string().into(), Json::Number)
    }
}

fn bytes(characters: &[u16]) -> Box<[u8]> {
    characters.iter().map(|&character| character as u8).collect()
}

/// The text that the bytes of a STRING stand for.
pub(super) fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0
}

/// A program can tell one NaN from another through a union or a pointer, so an unusual one shows its bits.
fn not_a_number<B: PartialEq + fmt::UpperHex>(f: &mut Formatter<'_>, bits: B, usual: B) -> fmt::Result {
    if bits == usual { f.write_str("NaN") } else { write!(f, "NaN(16#{bits:X})") }
}

/// Turns Rust's shortest form into ST's, which needs a point before an exponent.
fn real(f: &mut Formatter<'_>, shortest: &str) -> fmt::Result {
    match shortest.split_once('e') {
        Some((digits, exponent)) if digits.contains('.') => write!(f, "{digits}E{exponent}"),
        Some((digits, exponent)) => write!(f, "{digits}.0E{exponent}"),
        None => f.write_str(&shortest.replace("inf", "Inf")),
    }
}

/// Arithmetic can leave a value that no literal of its own kind holds, such as a time of day past
/// midnight. It is shown as the nearest kind that does hold it.
fn time(f: &mut Formatter<'_>, kind: TimeKind, nanos: i128) -> fmt::Result {
    let kind = match kind {
        _ if nanos < 0 => TimeKind::Duration,
        TimeKind::TimeOfDay if nanos >= DAY => TimeKind::Duration,
        TimeKind::Date if nanos % DAY != 0 => TimeKind::DateAndTime,
        kind => kind,
    };
    match i64::try_from(nanos) {
        Ok(nanos) if nanos != i64::MIN => Literal::Time { kind, long: false, nanos }.fmt(f),
        _ => write!(f, "LTIME#{nanos}ns"),
    }
}
