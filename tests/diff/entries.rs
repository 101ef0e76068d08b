//! What the caller of an entry sees besides its outputs.

use crate::{named, on_twincat};

const TANK: &str = "FUNCTION_BLOCK Valve VAR_INPUT open : BOOL; END_VAR ; END_FUNCTION_BLOCK
FUNCTION_BLOCK Tank
  VAR_INPUT fill : BOOL; END_VAR VAR_IN_OUT inlet : Valve; END_VAR VAR_OUTPUT busy : BOOL; END_VAR
  VAR level : INT; END_VAR
  METHOD Drain : INT
    VAR_INPUT amount : INT; END_VAR VAR_OUTPUT left : INT; END_VAR
    level := level - amount; Drain := amount; left := level;
  END_METHOD
  METHOD Title : STRING(8) Title := 'tank'; END_METHOD
  METHOD Own : REFERENCE TO INT Own REF= level; END_METHOD
  PROPERTY Empty : BOOL GET Empty := level = 0; END_GET END_PROPERTY
  busy := fill; inlet.open := fill;
END_FUNCTION_BLOCK";

#[test]
fn what_a_caller_gets_back_is_an_output() {
    for (before, after, output) in [
        ("Drain := amount", "Drain := -amount", "Tank.Drain__result"),
        ("left := level", "left := 0", "Tank.Drain__out__left"),
        ("'tank'", "'vat'", "Tank.Title__result"),
        ("level = 0", "level <= 0", "Tank.get_Empty__result"),
        ("open := fill", "open := NOT fill", "Tank.inlet.open"),
    ] {
        let report = on_twincat(TANK, &TANK.replace(before, after), &["--entry", "Tank"], 1);
        assert_eq!(named(&report, "DIFFERENT"), [output]);
    }
    on_twincat(TANK, &TANK.replace("level = 0", "NOT (level <> 0)"), &["--entry", "Tank"], 0);
}

#[test]
fn a_caller_may_leave_an_input_alone() {
    let alarm = "FUNCTION_BLOCK Alarm
        VAR_INPUT level : INT; limit : INT := 80; mute : BOOL; END_VAR VAR_OUTPUT high : BOOL; END_VAR
        METHOD Margin : INT VAR_INPUT spare : INT := 5; END_VAR Margin := spare; END_METHOD
        high := level > limit AND NOT mute; mute := FALSE;
        END_FUNCTION_BLOCK";
    for (before, after, output) in [
        ("80", "8000", "Alarm.high"),
        (":= 5", ":= 6", "Alarm.Margin__result"),
        (" mute := FALSE;", "", "Alarm.high"),
    ] {
        let report = on_twincat(alarm, &alarm.replace(before, after), &["--entry", "Alarm"], 1);
        assert!(named(&report, "DIFFERENT").contains(&output), "{before}");
    }
    on_twincat(alarm, &alarm.replace("level > limit", "limit < level"), &["--entry", "Alarm"], 0);
}

#[test]
fn what_goes_through_the_callers_pointer_counts() {
    let writer = "FUNCTION_BLOCK Writer
        VAR_INPUT p : POINTER TO INT; v : INT; END_VAR VAR_OUTPUT done : BOOL; END_VAR
        done := p <> 0; IF done THEN p^ := v; END_IF;
        END_FUNCTION_BLOCK";
    let report = on_twincat(writer, &writer.replace(":= v", ":= -v"), &["--entry", "Writer"], 3);
    assert_eq!(named(&report, "UNKNOWN"), ["<requests>"]);
    on_twincat(writer, &writer.replace(":= v", ":= (v)"), &["--entry", "Writer"], 0);
}

#[test]
fn the_state_of_a_global_instance_counts() {
    let station = "FUNCTION_BLOCK Drive VAR speed : INT; END_VAR
        METHOD SetSpeed VAR_INPUT v : INT; END_VAR speed := v; END_METHOD END_FUNCTION_BLOCK
        VAR_GLOBAL belt : Drive; END_VAR
        FUNCTION_BLOCK Station VAR_INPUT go : BOOL; END_VAR VAR_OUTPUT busy : BOOL; END_VAR
        busy := go; IF go THEN belt.SetSpeed(10); END_IF;
        END_FUNCTION_BLOCK";
    let report = on_twincat(station, &station.replace("10", "1000"), &["--entry", "Station"], 1);
    assert_eq!(named(&report, "DIFFERENT"), ["belt.speed"]);
}
