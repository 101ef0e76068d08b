//! The controllers that stc knows, and every way in which they differ.

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Matiec,
    Codesys,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Matiec => "matiec",
            Self::Codesys => "codesys",
        }
    }

    /// A task of higher priority interrupts one of lower.
    pub fn preempts(self) -> bool {
        self == Self::Codesys
    }

    /// `%IX0.0` is a bit of `%IB0`.
    pub fn addresses_overlap(self) -> bool {
        self == Self::Codesys
    }
}
