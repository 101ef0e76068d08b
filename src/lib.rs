//! stc: a compiler and verifier for PLC programs. `docs/architecture.md` describes the stages.

pub mod check;

pub mod desugar;

pub mod import;

pub mod emit;

pub mod ir;

pub mod model;

pub mod source;

pub mod target;

pub mod simulate;

pub mod value;

pub mod verify;

pub mod esbmc;

pub mod props;
