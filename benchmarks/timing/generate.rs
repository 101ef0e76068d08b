//! Programs of any size. MatIEC accepts the ST ones too.

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn configured(pous: &str) -> String {
    format!(
        "{pous}CONFIGURATION Plant
  RESOURCE Cpu ON PLC
    TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Main WITH Cyclic : Line;
  END_RESOURCE
END_CONFIGURATION
"
    )
}

/// A block with the usual mix of statements. `n` varies its constants.
fn station(n: usize) -> String {
    format!(
        "FUNCTION_BLOCK Station{n}
  VAR_INPUT start, stop : BOOL; raw : INT; END_VAR
  VAR_OUTPUT running, alarm : BOOL; mean : REAL; END_VAR
  VAR
    state, slot, i : INT;
    sum : DINT;
    history : ARRAY[0..7] OF INT;
    settle : TON;
    pressed : R_TRIG;
  END_VAR
  pressed(CLK := start);
  history[slot] := LIMIT(0, raw, {ceiling});
  slot := (slot + 1) MOD 8;
  sum := 0;
  FOR i := 0 TO 7 DO
    sum := sum + INT_TO_DINT(history[i]);
  END_FOR;
  mean := DINT_TO_REAL(sum) * 0.125;
  settle(IN := state = 1, PT := T#{delay}ms);
  CASE state OF
    0: IF pressed.Q AND NOT stop THEN state := 1; END_IF;
    1: IF settle.Q THEN state := 2; END_IF;
    2: IF stop OR alarm THEN state := 0; END_IF;
  END_CASE;
  IF mean > {high}.0 THEN
    alarm := TRUE;
  ELSIF mean < 100.0 THEN
    alarm := FALSE;
  END_IF;
  running := state = 2 AND NOT alarm;
END_FUNCTION_BLOCK
",
        ceiling = 4000 + n % 900,
        delay = 100 + n % 50 * 10,
        high = 2000 + n % 700,
    )
}

/// About this many lines: different blocks, each used once, and driven by a counter.
pub fn stations(lines: usize) -> String {
    let count = lines / (station(0).lines().count() + 2);
    let blocks = each(count, station);
    let instances = each(count, |n| format!("    unit{n} : Station{n};\n"));
    let calls = each(count, |n| {
        format!("  unit{n}(start := sweep MOD 64 = {}, stop := sweep = 9, raw := sweep);\n", n % 64)
    });
    configured(&format!(
        "{blocks}PROGRAM Line\n  VAR\n    sweep : INT;\n{instances}  END_VAR\n  sweep := (sweep + 1) MOD 3000;\n{calls}END_PROGRAM\n"
    ))
}

/// Timers that keep themselves running.
pub fn timers(count: usize) -> String {
    let instances = each(count, |n| format!("    blink{n} : TON; hold{n} : TOF; pulse{n} : TP;\n"));
    let calls = each(count, |n| {
        format!(
            "  blink{n}(IN := NOT blink{n}.Q, PT := T#{}ms);
  hold{n}(IN := blink{n}.Q, PT := T#200ms);
  pulse{n}(IN := hold{n}.Q, PT := T#150ms);\n",
            300 + 10 * n
        )
    });
    configured(&format!("PROGRAM Line\n  VAR\n{instances}  END_VAR\n{calls}END_PROGRAM\n"))
}

/// A line of reversing conveyors, each permitted by the one before it, and an interlock on the last.
pub fn conveyors(count: usize) -> (String, String) {
    let instances = each(count, |n| format!("    belt{n} : Conveyor;\n"));
    let calls = each(count, |n| {
        let permit = n.checked_sub(1).map_or("TRUE".into(), |before| format!("belt{before}.at_speed"));
        format!("  belt{n}(ahead := ahead[{n}], back := back[{n}], permit := {permit});\n")
    });
    let last = count - 1;
    let program = configured(&format!(
        "FUNCTION_BLOCK Conveyor
  VAR_INPUT ahead, back, permit : BOOL; END_VAR
  VAR_OUTPUT forward, reverse, at_speed : BOOL; END_VAR
  VAR run_up : TON; END_VAR
  forward := (ahead OR forward) AND permit AND NOT back AND NOT reverse;
  reverse := (back OR reverse) AND NOT ahead AND NOT forward;
  run_up(IN := forward, PT := T#2s);
  at_speed := run_up.Q;
END_FUNCTION_BLOCK
PROGRAM Line
  VAR_INPUT ahead, back : ARRAY[0..{last}] OF BOOL; END_VAR
  VAR
{instances}  END_VAR
{calls}END_PROGRAM
"
    ));
    let variables = format!("[belt{last}.forward, belt{last}.reverse]");
    (program, format!("properties:\n  - {{id: P1, kind: mutual_exclusion, variables: {variables}}}\n"))
}

/// A PLCopen XML ladder of seal-in rungs.
pub fn ladder(rungs: usize) -> String {
    let variables = |prefix: &str| {
        each(rungs, |n| format!("<variable name=\"{prefix}{n}\"><type><BOOL/></type></variable>\n"))
    };
    let body = each(rungs, |n| {
        let id = |offset: usize| 1 + 5 * n + offset;
        let place = |offset: usize| format!("<position x=\"{}\" y=\"{}\"/>", 60 * offset, 100 * n);
        let element = |tag: &str, offset, negated: bool, from: &[usize], name: &str| {
            let wires = each(from.len(), |wire| format!("<connection refLocalId=\"{}\"/>", id(from[wire])));
            format!(
                "<{tag} localId=\"{}\" negated=\"{negated}\">{}<connectionPointIn>{wires}</connectionPointIn>\
                 <connectionPointOut/><variable>{name}{n}</variable></{tag}>\n",
                id(offset),
                place(offset)
            )
        };
        [
            format!(
                "<leftPowerRail localId=\"{}\">{}<connectionPointOut/></leftPowerRail>\n",
                id(0),
                place(0)
            ),
            element("contact", 1, false, &[0], "start"),
            element("contact", 2, false, &[0], "motor"),
            element("contact", 3, true, &[1, 2], "stop"),
            element("coil", 4, false, &[3], "motor"),
        ]
        .concat()
    });
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/tc6_0201">
<types><dataTypes/><pous><pou name="Line" pouType="program">
<interface><inputVars>
{}{}</inputVars><outputVars>
{}</outputVars></interface>
<body><LD>
{body}</LD></body></pou></pous></types>
<instances><configurations><configuration name="Plant"><resource name="Cpu">
<task name="Cyclic" interval="T#10ms" priority="0"><pouInstance name="Main" typeName="Line"/></task>
</resource></configuration></configurations></instances>
</project>
"#,
        variables("start"),
        variables("stop"),
        variables("motor")
    )
}
