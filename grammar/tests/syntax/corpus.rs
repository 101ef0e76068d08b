//! Programs that others wrote.

use crate::support::{assert_round_trip, attempt, line_of};
use stc_grammar::{Diagnostic, parse_unit};
use std::path::{Path, PathBuf};

fn folder(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).expect("a readable file")).into_owned()
}

/// The lines of a text's errors. A text with none must also print and parse back.
fn error_lines(text: &str) -> Vec<usize> {
    let (unit, diagnostics) = attempt(parse_unit, text);
    if !diagnostics.iter().any(Diagnostic::is_error) {
        assert_round_trip(&unit);
    }
    diagnostics.iter().filter(|found| found.is_error()).map(|error| line_of(text, error)).collect()
}

#[test]
#[ignore = "needs STC_CORPUS"]
fn plc_defuser_programs_parse_or_are_refused_at_their_mistake() {
    let root = folder("STC_CORPUS").join("corpus/plc-defuser");
    let table = read(&root.join("expected.csv"));
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let program = row.split(',').next().unwrap_or_default();
        // The note on a file with a syntax error gives its line.
        let note =
            row.split_once(",ERROR,").and_then(|(_, note)| note.split_once("(line ")?.1.split_once(')'));
        let expected: Vec<usize> =
            note.iter().map(|(line, _)| line.parse().expect("a line number")).collect();
        assert_eq!(error_lines(&read(&root.join(program))), expected, "{program}");
    }
}

#[test]
#[ignore = "needs MATIEC_DIR"]
fn matiec_identifier_tests_parse() {
    let files = folder("MATIEC_DIR").join("tests/syntax/identifier").read_dir().expect("a folder");
    let templates = files
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|end| end == "test"));
    let mut count = 0;
    for path in templates {
        // Lines that start with `#` list the names to try in place of XXXX.
        let text = read(&path);
        let lists = text.lines().filter(|line| line.starts_with('#'));
        for name in lists.flat_map(str::split_whitespace).filter(|name| !name.starts_with('#')) {
            assert_eq!(error_lines(&text.replace("XXXX", name)), [], "{name} in {}", path.display());
            count += 1;
        }
    }
    assert!(count > 0);
}
