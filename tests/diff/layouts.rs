//! Structures and arrays whose layout changes: at a fixed address, and with fields of type BIT.

use crate::{FILES, compare, named, on_twincat, program, versions};
use serde_json::json;

const TWINCAT: [&str; 2] = ["--target", "twincat"];

fn with_frame(fields: &str, variables: &str, body: &str) -> String {
    format!("TYPE Frame : STRUCT {fields} END_STRUCT END_TYPE\n")
        + &program(&format!("VAR {variables} END_VAR"), body)
}

#[test]
fn fields_are_matched_by_their_place() {
    for (variables, body) in [
        ("n AT %IB8 : BYTE; f AT %QB0 : Frame;", "f.low := n; f.high := 7;"),
        ("f AT %IB0 : Frame; q AT %QX0.0 : BOOL;", "q := f.low > 9;"),
    ] {
        let old = with_frame("low, high : BYTE;", variables, body);
        for target in ["codesys", "twincat"] {
            compare(&versions(&old, &old.replace("low, high", "high, low")), FILES, &["--target", target], 1);
        }
        on_twincat(&old, &old.replace("low", "first"), &[], 0);
    }
}

#[test]
fn elements_are_matched_by_their_place() {
    let old = program("VAR i AT %IB0 : ARRAY[0..1] OF INT; q AT %QB0 : INT; END_VAR", "q := i[1];");
    let new = old.replace("0..1", "1..2");
    compare(&versions(&old, &new), FILES, &TWINCAT, 1);
    on_twincat(&old, &new.replace("i[1]", "i[2]"), &[], 0);
}

#[test]
fn a_field_that_shifts_is_not_equivalent() {
    let packed = |mode, variables, body| {
        format!("{{attribute 'pack_mode' := '{mode}'}}")
            + &with_frame("tag : BYTE; n : WORD;", variables, body)
    };
    let [old, new] = [1, 2].map(|mode| packed(mode, "f AT %QB0 : Frame;", "f.n := 300;"));
    assert_eq!(named(&on_twincat(&old, &new, &[], 3), "UNKNOWN"), ["Main.f.n"]);
    let [old, new] = [1, 2].map(|mode| packed(mode, "f AT %IB0 : Frame; q AT %Q* : WORD;", "q := f.n;"));
    on_twincat(&old, &new, &[], 1);
}

#[test]
fn bit_fields_are_outputs_one_by_one() {
    let old = with_frame("up, down : BIT;", "a AT %I* : BOOL; f AT %Q* : Frame;", "f.up := a;");
    let longer = old.replace("up, down", "lamp, up, down");
    assert_eq!(on_twincat(&old, &longer, &[], 0)["new"]["only_outputs"], json!(["Main.f.lamp"]));
    let report = on_twincat(&old, &longer.replace(":= a", ":= NOT a"), &[], 1);
    assert_eq!(named(&report, "DIFFERENT"), ["Main.f.up"]);
    on_twincat(&old.replace("%Q*", "%QB0"), &longer.replace("%Q*", "%QB0"), &[], 1);
}

#[test]
fn bit_fields_are_inputs_one_by_one() {
    let old = with_frame("up, down : BIT;", "f AT %I* : Frame; q AT %Q* : BOOL;", "q := f.up;");
    let longer = old.replace("up, down", "lamp, down, up");
    assert_eq!(on_twincat(&old, &longer, &[], 0)["new"]["only_inputs"], json!(["Main.f.lamp"]));
    compare(&versions(&old, &longer.replace("f.up", "f.down")), FILES, &TWINCAT, 1);
    compare(&versions(&old.replace("%I*", "%IB0"), &longer.replace("%I*", "%IB0")), FILES, &TWINCAT, 1);
}

#[test]
fn a_variable_that_loses_its_address_is_cut_off() {
    let old = "VAR_GLOBAL stop_ok AT %IX0.0 : BOOL := TRUE; motor AT %Q* : BOOL; END_VAR
        PROGRAM Main motor := stop_ok; END_PROGRAM";
    let report = crate::on_twincat(old, &old.replace("AT %Q*", ""), &[], 3);
    assert_eq!(crate::named(&report, "UNKNOWN"), ["motor"]);
    crate::on_twincat(old, &old.replace("AT %IX0.0", ""), &[], 1);
    crate::on_twincat(&old.replace("AT %Q*", ""), old, &[], 0);
}
