//! Input past a limit is refused, and input at a limit is read. Neither overflows a test's small stack.

use crate::support::{accept, codes};
use stc_grammar::limits::{MAX_ERRORS, MAX_NAME, MAX_NESTING, MAX_OPERATORS, MAX_TOKENS};
use stc_grammar::{parse_expression, parse_il, parse_property, parse_statements, parse_type};

const HUGE: usize = 200_000;

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[test]
fn deep_expressions_are_refused() {
    let shapes =
        [("(", ")"), ("f(", ")"), ("a[", "]"), ("", " + 1"), ("NOT ", ""), ("a -> ", ""), ("a := ", "")];
    for (open, close) in shapes.into_iter().chain([("", ".b"), ("", "^"), ("", "()"), ("", "[1]")]) {
        assert_eq!(codes(parse_property, &nest(open, "a", close, HUGE)), ["E0113"], "{open} {close}");
    }
}

#[test]
fn long_sums_inside_one_another_count_together() {
    let sum = " + 1".repeat(MAX_OPERATORS / 4);
    assert_eq!(codes(parse_expression, &nest("f(", "a", &format!("{sum}, 0)"), 80)), ["E0113"]);
}

#[test]
fn long_texts_and_names_are_refused() {
    assert_eq!(codes(parse_statements, &";".repeat(MAX_TOKENS + 1)), ["E0113"]);
    assert_eq!(codes(parse_statements, &format!("IF a THEN b := {};", "n".repeat(MAX_NAME + 1))), ["E0113"]);
    assert_eq!(codes(parse_expression, &"n".repeat(MAX_NAME)), [""; 0]);
}

#[test]
fn deep_blocks_and_types_are_refused() {
    assert_eq!(codes(parse_statements, &nest("IF a THEN ", "", "END_IF ", HUGE)), ["E0113"]);
    assert_eq!(codes(parse_il, &nest("AND( a\n", "", ")\n", HUGE)), ["E0113"]);
    let long = format!("{} STRUCT a : ", "REF_TO ".repeat(MAX_OPERATORS / 4));
    for (open, close, depth) in
        [("POINTER TO ", "", HUGE), ("ARRAY[0..1] OF ", "", HUGE), (&long, "; END_STRUCT", 80)]
    {
        assert_eq!(codes(parse_type, &nest(open, "INT", close, depth)), ["E0113"]);
    }
}

#[test]
fn the_limits_themselves_are_allowed() {
    accept(parse_expression, &nest("(", "a", ")", MAX_NESTING));
    accept(parse_expression, &nest("", "a", " + 1", MAX_OPERATORS));
    accept(parse_statements, &nest("IF a THEN ", "", "END_IF ", MAX_NESTING));
}

#[test]
fn long_flat_lists_have_no_limit() {
    let many = 2 * MAX_OPERATORS;
    accept(parse_expression, &format!("f({})", "a + 1, ".repeat(many)));
    accept(parse_statements, &format!("IF a THEN {} END_IF", "ELSIF a + 1 THEN ".repeat(many)));
    accept(parse_il, &"LD a.b\n".repeat(many));
    accept(parse_type, &format!("STRUCT {} END_STRUCT", "a : INT := -1; ".repeat(many)));
}

#[test]
fn errors_stop_at_their_limit() {
    for mistake in ["a := ;\n", "a := ?;\n", "a := 2#2;\n"] {
        let codes = codes(parse_statements, &mistake.repeat(HUGE / 10));
        assert_eq!((codes.len(), codes.last()), (MAX_ERRORS + 1, Some(&"E0113")), "{mistake}");
    }
}
