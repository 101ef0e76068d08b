//! Mutates the samples at random. No mutant may panic a parser or get a diagnostic outside its text, and
//! any that is accepted must print and parse back. `STC_FUZZ_ROUNDS` and `STC_FUZZ_SEED` choose the run.

use crate::support::{Parser, SAMPLES, assert_round_trip, attempt};
use stc_grammar::*;

const ODDMENTS: [&str; 16] = [
    "(*",
    "*)",
    "{",
    "}",
    "'",
    "\"",
    "$",
    "#",
    "%",
    "\n",
    "\u{fffd}",
    "é",
    "->",
    "{IF defined(a)}",
    "{END_IF}",
    "{p}",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

fn pieces(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let inclusive = text.split_inclusive(move |c| !is_word(c));
    let split = inclusive
        .flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len())));
    split.filter(|piece| !piece.is_empty()).collect()
}

fn mutant(random: &mut fastrand::Rng, samples: &[Vec<&str>]) -> String {
    let mut text = samples[random.usize(..samples.len())].clone();
    for _ in 0..random.usize(1..4) {
        let donor = &samples[random.usize(..samples.len())];
        let from = random.usize(..donor.len());
        let graft = match random.u8(..4) {
            0 => &[],
            1 => &ODDMENTS[from % ODDMENTS.len()..][..1],
            2 => &donor[from..=from],
            _ => &donor[from..donor.len().min(from + random.usize(..12))],
        };
        let at = random.usize(..text.len());
        text.splice(at..text.len().min(at + random.usize(..3)), graft.iter().copied());
    }
    text.concat()
}

fn survive<T>(parser: Parser<T>, text: &str) -> Option<T> {
    let (tree, diagnostics) = attempt(parser, text);
    for diagnostic in &diagnostics {
        let spans = diagnostic.span.into_iter().chain(diagnostic.related.iter().map(|(span, _)| *span));
        assert!(spans.map(|span| text.get(span.range())).all(|marked| marked.is_some()), "{diagnostic:?}");
    }
    (!diagnostics.iter().any(Diagnostic::is_error)).then_some(tree)
}

fn exercise(text: &str, excerpt: &str) -> bool {
    survive(parse_declaration, excerpt);
    survive(parse_body, excerpt);
    survive(parse_il, excerpt);
    survive(parse_property, excerpt);
    survive(parse_type, excerpt);
    survive(parse_initializer, excerpt);
    survive(parse_unit, text).inspect(assert_round_trip).is_some()
}

#[test]
fn mutants_are_read_or_refused() {
    let samples = SAMPLES.map(|(_, text)| pieces(text));
    let mut random = fastrand::Rng::with_seed(setting("STC_FUZZ_SEED", 1));
    let (rounds, mut accepted) = (setting("STC_FUZZ_ROUNDS", 500), 0);
    for _ in 0..rounds {
        let text = mutant(&mut random, &samples);
        let excerpt: String =
            text.chars().skip(random.usize(..text.len())).take(random.usize(..80)).collect();
        let outcome = std::panic::catch_unwind(|| exercise(&text, &excerpt));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("failed on\n{text}\nor on\n{excerpt}")));
    }
    assert!(0 < accepted && accepted < rounds, "{accepted} of {rounds} mutants were accepted");
}
