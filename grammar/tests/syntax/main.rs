//! Tests of the lexer, the parser and the printer.

mod corpus;
mod dialect;
mod errors;
mod expressions;
mod fuzz;
mod limits;
mod round_trip;
mod support;
