//! Tests of the generated C, against real compilers and the real ESBMC.

mod operators;
