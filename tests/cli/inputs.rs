//! `stc run`: its table of inputs, and its trace.

use crate::support::{Output, Project};
use crate::words;
use serde_json::{Value as Json, json};

const MIXER: &str = "\
TYPE Mode : (Idle, Stir, Keep); END_TYPE
PROGRAM mixer
VAR_INPUT
  start : BOOL; level : REAL; speed : INT := 7; setting : Mode; dwell : TIME; recipe : STRING;
  grid : ARRAY[1..2, 1..2] OF INT;
END_VAR
VAR starts : INT; total : REAL; size : INT; END_VAR
  IF start THEN starts := starts + 1; END_IF;
  total := total + level;
  size := LEN(recipe);
  speed := speed + 1;
END_PROGRAM
";

fn run(table: impl AsRef<[u8]>, flags: &str) -> Output {
    let project = Project::new(&[("mixer.st", MIXER)]);
    project.write("in.csv", table);
    project.stc(&words(&format!("run mixer.st --inputs in.csv --json{flags}")))
}

fn values(table: impl AsRef<[u8]>, flags: &str, names: &[&str]) -> Json {
    let report = run(table, flags).exits(0).json();
    names.iter().map(|name| report["values"][format!("mixer.{name}")].clone()).collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "start,level\nTRUE,1.5\nFALSE,2.25\nTRUE,-0.5\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tables = [
        clean,
        "\u{FEFF}START;Mixer.Level\r\n1;1,5\r\n\r\n;\r\n0;2,25\r\ntrue;-0,5",
        "\n start \t level \t\n1\t1.5\t\n0\t2.25\t\n1\t-5E-1\t\n",
        "sep=;\n\"start\";\"level\"\n\"1\";\"1,5\"\n\"0\";\"2,25\"\n\"1\";\"-0,5\"\n",
        "start,level\r1,\"1,5\"\r0,\"2,25\"\r1,\"-0,5\"\r",
        "level,Scan,start\n1.5,1,1\n2.25,2,0\n-0.5,3,1\n",
    ];
    for table in tables.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(values(table, "", &["starts", "total"]), json!([2, 3.25]), "{}", table.escape_ascii());
    }
}

#[test]
fn a_value_holds_until_it_changes_or_is_let_go() {
    let table = "scan,start,speed\n3,TRUE,100\n5,,keep\n7,FALSE,\n";
    assert_eq!(values(table, " --scans 2", &["starts", "speed"]), json!([0, 9]));
    assert_eq!(values(table, " --scans 4", &["starts", "speed"]), json!([2, 101]));
    assert_eq!(values(table, " --scans 9", &["starts", "speed"]), json!([4, 106]));
    assert_eq!(run(table, "").json()["scans"], 7);
}

#[test]
fn every_kind_of_value_can_be_given() {
    let table = "level;setting;dwell;recipe;grid[2, 1]\nNaN;Mode#keep;1.5s;'a, $'b$'';16#10\n";
    for target in [" --target matiec", " --target codesys"] {
        let found = values(table, target, &["level", "setting", "dwell", "recipe", "size", "grid[2,1]"]);
        assert_eq!(found, json!(["NaN", "Keep", "T#1s500ms", "a, 'b'", 6, 16]));
        assert_eq!(values("recipe\nlong rinse\nrinse\n", target, &["recipe", "size"]), json!(["rinse", 5]));
    }
}

#[test]
fn a_bad_table_is_refused_at_its_cell() {
    for (table, place, message) in [
        ("start,levle\n1,2\n", "1:7", "did you mean `level`?"),
        ("Batch 12\nstart\n1\n", "1:1", "the first row must name inputs"),
        ("start,starts\n1,2\n", "1:7", "no input `starts`"),
        ("start,mixer.start\n1,1\n", "1:7", "already has a column"),
        ("start,speed\r\n1,2\r\n1,40000\r\n", "3:3", "from -32768 to 32767"),
        ("setting\nSpin\n", "2:1", "one of Idle, Stir, Keep"),
        ("start,level\n1,2,5\n", "2:5", "under no heading"),
        ("start,level\n1\n", "2:1", "1 of the 2 cells"),
        ("start,level\n1,\"1,250\"\n", "2:4", "fraction or thousands"),
        ("start;level\n1;0,5\n1;1.250\n", "3:3", "fraction or thousands"),
        ("scan,start\n0,1\n", "2:1", "counted from 1"),
        ("scan,start\n5,1\n5,0\n", "3:1", "must rise"),
        (&format!("recipe\n{}\n", "x".repeat(200)), "2:1", "at most 126 characters"),
        ("\n\n", "1:1", "empty"),
    ] {
        let stderr = run(table, "").exits(2).stderr;
        assert!(stderr.contains(&format!("in.csv:{place}")) && stderr.contains(message), "{table}\n{stderr}");
    }
}

#[test]
fn a_name_that_two_instances_have_must_be_written_in_full() {
    let program = |name| {
        format!("PROGRAM {name} VAR_INPUT go : BOOL; END_VAR VAR x : BOOL; END_VAR x := go; END_PROGRAM\n")
    };
    let project = Project::new(&[("a.st", &(program("east") + &program("west"))), ("in.csv", "go\n1\n")]);
    let stderr = project.stc(&words("run a.st --inputs in.csv")).exits(2).stderr;
    assert!(stderr.contains("`east.go` or `west.go`"), "{stderr}");
}

#[test]
fn a_trace_has_a_row_for_each_change() {
    let source = "PROGRAM p VAR_INPUT go : BOOL; END_VAR VAR n : SINT; END_VAR IF go THEN n := n - 1; END_IF; END_PROGRAM";
    let project = Project::new(&[("a.st", source), ("in.csv", "scan,go\n3,1\n5,0\n")]);
    let printed = project.stc(&words("run a.st --inputs in.csv --scans 9 --trace t.csv")).exits(0).stdout;
    project.stc(&words("run a.st --inputs in.csv --scans 9 --trace t.VCD")).exits(0);
    let vcd = project.read("t.VCD").replace(stc::VERSION, "VERSION");
    insta::assert_snapshot!([printed, project.read("t.csv"), vcd].join("\n"));
}
