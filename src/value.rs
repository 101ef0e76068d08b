//! Values as an engineer reads and writes them.

mod parse;
mod show;
mod words;

pub use parse::{parse_duration, parse_text};
pub use words::{counted, duration_in_words, grouped};

use crate::ir::{Bits, Program, Scalar, TypeId, TypeKind};
use stc_grammar::ast::{Name, TimeKind};
use std::sync::Arc;

/// How the bits of a scalar are written in ST.
#[derive(Clone, Debug, PartialEq)]
pub enum Notation {
    Plain(Scalar),
    /// A count of `unit` nanoseconds.
    Time {
        kind: TimeKind,
        scalar: Scalar,
        unit: i64,
    },
    Enum {
        scalar: Scalar,
        members: Arc<[(Name, Bits)]>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i128),
    Real(f32),
    LongReal(f64),
    /// Nanoseconds.
    Time(TimeKind, i128),
    Member(Name),
    Text {
        wide: bool,
        characters: Vec<u16>,
    },
}

impl Value {
    pub fn duration(nanos: i128) -> Self {
        Self::Time(TimeKind::Duration, nanos)
    }

    /// The time from the cold start to a scan, counted from one.
    pub fn time_of_scan(scan: u64, tick: i64) -> Self {
        Self::duration(i128::from(scan.saturating_sub(1)) * i128::from(tick))
    }
}

impl Notation {
    /// The notation of a scalar type.
    pub fn of(program: &Program, ty: TypeId) -> Option<Self> {
        Some(match program.kind(ty) {
            &TypeKind::Time { kind, scalar, unit, .. } => Self::Time { kind, scalar, unit },
            TypeKind::Enum { scalar, members } => Self::Enum { scalar: *scalar, members: members[..].into() },
            other => Self::Plain(other.scalar()?),
        })
    }

    pub fn scalar(&self) -> Scalar {
        match *self {
            Self::Plain(scalar) | Self::Time { scalar, .. } | Self::Enum { scalar, .. } => scalar,
        }
    }

    pub fn value(&self, bits: Bits) -> Value {
        match self {
            Self::Plain(Scalar::Bool) => Value::Bool(bits != 0),
            Self::Plain(Scalar::F32) => Value::Real(f32::from_bits(bits as u32)),
            Self::Plain(Scalar::F64) => Value::LongReal(f64::from_bits(bits)),
            Self::Plain(scalar) => Value::Int(scalar.to_int(bits)),
            Self::Time { kind, scalar, unit } => Value::Time(*kind, scalar.to_int(bits) * i128::from(*unit)),
            Self::Enum { scalar, members } => match members.iter().find(|member| member.1 == bits) {
                Some((name, _)) => Value::Member(name.clone()),
                None => Value::Int(scalar.to_int(bits)),
            },
        }
    }
}
