//! The elementary types, and literals at their edges.

use crate::dice::Dice;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Bits,
    Real,
    Duration,
    Date,
    Text,
}

use Class::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub name: &'static str,
    pub class: Class,
    pub bits: u32,
}

const fn of(name: &'static str, class: Class, bits: u32) -> Type {
    Type { name, class, bits }
}

pub const BOOL: Type = of("BOOL", Bool, 1);
pub const INT: Type = of("INT", Signed, 16);
pub const DINT: Type = of("DINT", Signed, 32);
pub const STRING: Type = of("STRING", Text, 8);

pub const ALL: [Type; 22] = [
    BOOL,
    of("SINT", Signed, 8),
    INT,
    DINT,
    of("LINT", Signed, 64),
    of("USINT", Unsigned, 8),
    of("UINT", Unsigned, 16),
    of("UDINT", Unsigned, 32),
    of("ULINT", Unsigned, 64),
    of("BYTE", Bits, 8),
    of("WORD", Bits, 16),
    of("DWORD", Bits, 32),
    of("LWORD", Bits, 64),
    of("REAL", Real, 32),
    of("LREAL", Real, 64),
    of("TIME", Duration, 32),
    of("LTIME", Duration, 64),
    of("DATE", Date, 32),
    of("TOD", Date, 32),
    of("DT", Date, 32),
    STRING,
    of("WSTRING", Text, 16),
];

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Type {
    pub fn is_integer(self) -> bool {
        matches!(self.class, Signed | Unsigned)
    }

    /// An integer or a bit string.
    pub fn is_whole(self) -> bool {
        self.is_integer() || self.class == Bits
    }

    /// Whether a value is accepted as it is where the other type is needed.
    pub fn widens_to(self, other: Self) -> bool {
        let fits = self.class == other.class || self.is_integer() && matches!(other.class, Signed | Real);
        fits && self.bits < other.bits && (self.is_whole() || self.class == Real)
    }

    pub fn literal(self, dice: &Dice) -> String {
        match (self.class, self.name) {
            (Bool, _) => dice.pick(&["TRUE", "FALSE"]).into(),
            (Signed | Unsigned | Bits, _) => self.whole(dice).to_string(),
            (Real, _) => {
                let edges = ["16777217.0", "2147483648.0", "-32768.5", "1.0E19", "3.0E38", "1.0E-38", "0.1"];
                dice.pick(if dice.one_in(3) {
                    &edges
                } else {
                    &["0.0", "0.5", "1.0", "-1.5", "2.5", "3.0", "255.5"]
                })
                .into()
            }
            (Duration, _) => {
                format!("{self}#{}", dice.pick(&["0s", "1ms", "25ms", "999ms", "1s", "1h1s", "24d20h"]))
            }
            (_, "DATE") => dice.pick(&["D#1970-01-01", "D#2024-02-29", "D#2038-01-20"]).into(),
            (_, "TOD") => dice.pick(&["TOD#00:00:00", "TOD#12:30:15.5", "TOD#23:59:59.999"]).into(),
            (Date, _) => dice.pick(&["DT#1970-01-01-00:00:00", "DT#2038-01-19-03:14:08"]).into(),
            (Text, _) => {
                let text = dice.pick(&[
                    "",
                    "a",
                    "ab",
                    "pump 12",
                    "-17",
                    "2.5",
                    "TRUE",
                    "16#FF",
                    "T#2s",
                    "$$%s??/$T",
                ]);
                if self == STRING { format!("'{text}'") } else { format!("\"{text}\"") }
            }
        }
    }

    fn whole(self, dice: &Dice) -> i128 {
        let least = if self.class == Signed { -(1 << (self.bits - 1)) } else { 0 };
        let greatest = least + (1 << self.bits) - 1;
        match dice.below(6) {
            0 | 1 => dice.pick(&[least, least + 1, greatest - 1, greatest, greatest / 2 + 1]),
            2 => dice.within(least..=greatest),
            _ => dice.within(least.max(-2)..=9),
        }
    }
}
