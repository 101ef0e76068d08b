//! The text of a small plant. Each draws on a few features only, which keeps its states few and makes
//! its statements meet in the same variables.

use crate::dice::Dice;
use std::cell::Cell;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    Loops,
    Jumps,
    Timers,
    Stopwatch,
    Counters,
    Edges,
    Division,
    Array,
    Stages,
    Reals,
    Level,
    /// An input that is only ever compared with constants.
    Dial,
    Writable,
    Wrapping,
    Blocks,
    SecondTask,
    /// A long chain of variables with no state, for the methods that cut a cone short.
    Relays,
}

use Feature::*;

const FEATURES: [Feature; 23] = [
    Dial, Dial, Loops, Loops, Loops, Jumps, Timers, Timers, Stopwatch, Counters, Edges, Division, Array,
    Stages, Reals, Level, Writable, Wrapping, Blocks, SecondTask, Relays, Relays, Relays,
];
const RELAYS: usize = 18;

pub struct Writer<'d> {
    pub(super) dice: &'d Dice,
    features: Vec<Feature>,
    /// The type of every integer variable.
    pub(super) int: &'static str,
    pub(super) buttons: &'static [&'static str],
    pub(super) numbers: &'static [&'static str],
    labels: Cell<u32>,
}

impl<'d> Writer<'d> {
    pub fn new(dice: &'d Dice) -> Self {
        let features: Vec<_> = (0..1 + dice.below(4)).map(|_| dice.pick(&FEATURES)).collect();
        let wide = ["SINT", "USINT", "INT", "INT", "UINT", "DINT", "UDINT", "LINT", "ULINT"];
        let int = dice.pick(&wide[..if features.contains(&Wrapping) { 2 } else { wide.len() }]);
        let (buttons, numbers) = (&["a", "b"][..1 + dice.below(2)], &["n", "m"][..1 + dice.below(2)]);
        Self { dice, features, int, buttons, numbers, labels: Cell::new(0) }
    }

    pub(super) fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Those of some names that belong to the features of this plant, after those that always do.
    pub(super) fn among(
        &self,
        always: &[&'static str],
        optional: &[(Feature, &[&'static str])],
    ) -> Vec<&'static str> {
        let present = optional.iter().filter(|entry| self.has(entry.0)).flat_map(|entry| entry.1);
        always.iter().chain(present).copied().collect()
    }

    /// The variables that properties may name.
    pub fn observable(&self) -> Vec<&'static str> {
        let optional: [(_, &[_]); 9] = [
            (Loops, &["i"]),
            (Timers, &["t1.Q", "t2.Q"]),
            (Counters, &["count.CV"]),
            (Array, &["cells[1]", "cells[3]"]),
            (Stages, &["stage"]),
            (Reals, &["x"]),
            (Writable, &["command"]),
            (Blocks, &["part.total"]),
            (SecondTask, &["shared"]),
        ];
        self.among(&[self.numbers, self.buttons, &["p", "q"]].concat(), &optional)
    }

    pub fn plant(&self) -> String {
        let (dice, int) = (self.dice, self.int);
        let timer = || dice.pick(&["TON", "TON", "TOF", "TP"]);
        let level = dice.pick(&["Small", "Small", "Small", "Byte8", "Wide"]);
        let interval = || dice.pick(&[10, 10, 20, 30]);
        let (second_task, second_program) = match self.has(SecondTask) {
            true => (
                format!("TASK slow(INTERVAL := T#{}ms, PRIORITY := {});\n", interval(), dice.below(3)),
                "PROGRAM helper WITH slow : Side;\n",
            ),
            false => Default::default(),
        };
        format!(
            "TYPE Stages : (Idle, Fill, Heat, Drain); Small : {int}({low}..3); Byte8 : {byte}; Wide : {int}; END_TYPE
FUNCTION Share : {int}
VAR_INPUT whole, parts : {int}; END_VAR VAR_IN_OUT calls : BOOL; END_VAR
calls := NOT calls;
IF whole = {early} THEN RETURN; END_IF;
Share := whole / parts;
END_FUNCTION
FUNCTION_BLOCK Tally
VAR_INPUT up : BOOL; gain : {int}; END_VAR VAR_OUTPUT total : {int}; END_VAR
IF NOT up THEN total := 0; RETURN; END_IF;
IF total < {most} THEN total := total + gain MOD 3; END_IF;
END_FUNCTION_BLOCK
PROGRAM Side
VAR_EXTERNAL shared : {int}; flag : BOOL; END_VAR VAR wait : {side_timer}; END_VAR
{side}
END_PROGRAM
PROGRAM Main
VAR_EXTERNAL shared : {int}; flag, command : BOOL; setpoint : Small; END_VAR
VAR_INPUT a, b : BOOL; level : {level}; dial : INT(0..7); wish : Stages; analog : REAL; END_VAR
VAR n : {int} := {start}; m, i, j : {int}; p, q : BOOL; x : REAL; stage : Stages; mark_time, delay : TIME; END_VAR
VAR relay : ARRAY[0..{RELAYS}] OF BOOL; late : BOOL; END_VAR
VAR t1 : {t1}; t2 : {t2}; count : CTUD; edge : {edge}; part : Tally; cells : ARRAY[1..{length}] OF {int}; END_VAR
{body}END_PROGRAM
CONFIGURATION Plant
VAR_GLOBAL shared : {int}; flag, command : BOOL; setpoint : Small; END_VAR
RESOURCE Cpu ON PLC
TASK fast(INTERVAL := T#{fast}ms, PRIORITY := 1);
{second_task}PROGRAM unit WITH fast : Main;
{second_program}END_RESOURCE
END_CONFIGURATION
",
            low = if self.is_signed() { -1 } else { 0 },
            byte = if self.is_signed() { "SINT" } else { "USINT" },
            early = self.constant(),
            most = self.limit(),
            side_timer = timer(),
            side = self.side(),
            start = if dice.one_in(3) { self.constant() } else { "0".into() },
            t1 = timer(),
            t2 = timer(),
            edge = dice.pick(&["R_TRIG", "F_TRIG"]),
            length = dice.pick(&[3, 4, 4, 70]),
            body = self.relays() + &dice.several(2, 5, || self.stmt(2, false)) + &self.calls(),
            fast = if self.has(SecondTask) { interval() } else { 10 },
        )
    }

    pub fn environment(&self) -> String {
        let assumptions = self.among(
            &["NOT (a AND PREV(a))", "a -> NOT b", "p -> a", "a OR n < 3"],
            &[(Level, &["level <= PREV(level) + 1", "level > 0", "level <> n"]), (Reals, &["analog >= 0.0"])],
        );
        match self.dice.below(12) {
            0..=2 => format!("environment:\n  assume: [\"{}\"]\n", self.dice.pick(&assumptions)),
            3 => format!("environment:\n  {}: [q]\n", self.dice.pick(&["writable", "inputs"])),
            4 => "environment:\n  constants: [a]\n".into(),
            _ => "environment:\n  private: [unit.j]\n".into(),
        }
    }

    pub(super) fn is_signed(&self) -> bool {
        !self.int.starts_with('U')
    }

    fn side(&self) -> String {
        match self.dice.below(4) {
            0 => format!("shared := (shared + 1) MOD {};", self.limit()),
            1 => format!("IF flag AND shared < {} THEN shared := shared + 1; END_IF;", self.limit()),
            2 => format!("wait(IN := flag, PT := {}); shared := SEL(wait.Q, 1, 2);", self.preset()),
            _ => "IF shared > 1 THEN flag := NOT flag; shared := 0; END_IF;".into(),
        }
    }

    fn relays(&self) -> String {
        if !self.has(Relays) {
            return String::new();
        }
        let link = |at| {
            format!("IF relay[{at}] THEN relay[{}] := TRUE; ELSE relay[{0}] := FALSE; END_IF;\n", at + 1)
        };
        let links: String = (0..RELAYS).map(link).collect();
        format!("relay[0] := {};\n{links}late := relay[{RELAYS}];\n", self.condition(1))
    }

    /// A call of each block, so that none is left idle.
    fn calls(&self) -> String {
        let blocks = [Timers, Counters, Edges, Blocks].into_iter().filter(|&feature| self.has(feature));
        blocks.map(|feature| self.special(feature, 0, false)).collect()
    }

    fn stmts(&self, depth: u32, in_loop: bool) -> String {
        self.dice.several(1, 2, || self.stmt(depth.saturating_sub(1), in_loop))
    }

    fn stmt(&self, depth: u32, in_loop: bool) -> String {
        let (dice, n) = (self.dice, self.dice.pick(self.numbers));
        let inner = || self.stmts(depth, in_loop);
        match dice.below(18) {
            0..=5 => self.special(dice.pick(&self.features), depth, in_loop),
            6..=8 if depth > 0 => format!("IF {} THEN\n{}END_IF;\n", self.condition(1), inner()),
            9 | 10 if depth > 0 => {
                format!("IF {} THEN\n{}ELSE\n{}END_IF;\n", self.condition(1), inner(), inner())
            }
            6 | 7 if in_loop => {
                format!("IF {} THEN {}; END_IF;\n", self.condition(0), dice.pick(&["EXIT", "CONTINUE"]))
            }
            11 | 12 => {
                format!("IF {n} < {} AND {} THEN {n} := {n} + 1; END_IF;\n", self.limit(), self.condition(0))
            }
            13 => format!("{n} := ({n} + {}) MOD {};\n", self.operand(0), self.limit()),
            14 => format!("{n} := LIMIT(0, {}, {});\n", self.number(2), self.limit()),
            15 => format!("IF {} THEN {n} := {}; END_IF;\n", self.condition(1), self.operand(0)),
            _ => format!("{} := {};\n", dice.pick(&["p", "q"]), self.condition(2)),
        }
    }

    fn special(&self, feature: Feature, depth: u32, in_loop: bool) -> String {
        let (dice, n) = (self.dice, self.dice.pick(self.numbers));
        let (inner, when) = (|| self.stmts(depth, in_loop), self.condition(1));
        match feature {
            Loops if depth > 0 => self.looping(depth, if in_loop { "j" } else { "i" }),
            Jumps if depth == 2 => {
                let label = format!("mark{}", self.labels.replace(self.labels.get() + 1));
                match dice.below(3) {
                    0 => format!("IF {when} THEN JMP {label}; END_IF;\n{}{label}: ;\n", inner()),
                    1 => format!(
                        "j := 0;\n{label}: j := j + 1;\n{}IF j < 3 AND {when} THEN JMP {label}; END_IF;\n",
                        inner()
                    ),
                    _ => format!(
                        "{label}: {n} := ({n} + 1) MOD 5;\nIF {n} <> 2 AND {when} THEN JMP {label}; END_IF;\n"
                    ),
                }
            }
            Jumps if dice.one_in(3) => format!("IF {when} THEN RETURN; END_IF;\n"),
            Timers if dice.one_in(4) => format!(
                "IF {} THEN delay := {}; END_IF;\nt2(IN := {when}, PT := delay);\n",
                self.condition(0),
                self.preset()
            ),
            Dial => format!("IF dial > 2 AND dial < 4 THEN\n{}END_IF;\n", self.stmts(0, false)),
            Relays => format!("IF late THEN\n{}END_IF;\n", self.stmts(0, false)),
            Timers => format!("{}(IN := {when}, PT := {});\n", dice.pick(&["t1", "t1", "t2"]), self.preset()),
            Stopwatch => format!("IF {when} THEN mark_time := TIME(); END_IF;\n"),
            Counters => format!(
                "count(CU := {when}, CD := {}, R := count.CV > 9 OR {}, PV := {});\n",
                self.flag(),
                dice.pick(&["p", "FALSE"]),
                self.limit()
            ),
            Edges => format!("edge(CLK := {when});\n"),
            Division if depth > 0 && !dice.one_in(4) => {
                let risk = self.special(Division, 0, in_loop);
                let last = if dice.one_in(3) { "__FINALLY\nq := NOT q;\n" } else { "" };
                let body = || self.stmts(depth, false);
                format!(
                    "__TRY\n{risk}{}__CATCH\n{}{last}__ENDTRY\n",
                    dice.pick(&["", "p := TRUE;\n"]),
                    body()
                )
            }
            Division => format!("{n} := Share({}, {}, q);\n", self.operand(0), self.number(1)),
            Array => format!("{} := {} MOD 3;\n", self.element(), self.number(1)),
            Stages if depth > 0 => format!(
                "CASE stage OF\nStages#Idle: IF {when} THEN stage := Stages#Fill; END_IF;\n\
                 Stages#Fill: {}IF {} THEN stage := Stages#Heat; END_IF;\nELSE\n{}END_CASE;\n",
                inner(),
                self.condition(1),
                inner()
            ),
            Stages => {
                format!("IF {when} THEN stage := {}; END_IF;\n", dice.pick(&[self.stage(), "wish".into()]))
            }
            Reals => {
                format!("x := {};\n", dice.pick(&[self.real(), format!("LIMIT(-2.0, {}, 4.0)", self.real())]))
            }
            Writable => format!("IF command THEN {}command := FALSE; END_IF;\n", self.stmts(0, false)),
            Wrapping => format!("{n} := {n} {} {};\n", dice.pick(&["+", "+", "-", "*"]), self.operand(1)),
            Blocks => format!("part(up := {when}, gain := {});\n", self.operand(0)),
            SecondTask if dice.one_in(3) => {
                format!("IF {when} THEN shared := {}; END_IF;\n", self.constant())
            }
            SecondTask => format!("flag := {when};\n"),
            Loops | Jumps | Level => format!("{n} := {} MOD {};\n", self.number(1), self.limit()),
        }
    }

    fn looping(&self, depth: u32, i: &str) -> String {
        let dice = self.dice;
        let body = self.stmts(depth, true);
        let limit = if dice.one_in(3) { self.number(1) } else { self.limit().to_string() };
        let step = match dice.below(10) {
            0 => format!("IF {} THEN {i} := {i} + 1; END_IF;", self.condition(0)),
            1 => format!("{i} := {i} {} {};", dice.pick(&["+", "*", "-"]), self.number(0)),
            2 => format!("{i} := {i} * 2 + 1;"),
            _ => format!("{i} := {i} + {};", 1 + dice.below(2)),
        };
        let (start, relation) = (self.operand(0), dice.pick(&["<", "<", "<=", "<=", "<>"]));
        match dice.below(9) {
            8 => format!(
                "{i} := {start};\nWHILE {i} {relation} n DO\nIF {} THEN {step} ELSE n := n - 1; END_IF;\n{}END_WHILE;\n",
                self.condition(0),
                dice.pick(&["", &body])
            ),
            0 if self.has(Wrapping) => format!("FOR {i} := 120 TO {} DO\n{body}END_FOR;\n", self.constant()),
            1 if self.is_signed() => format!("FOR {i} := {limit} TO {start} BY -1 DO\n{body}END_FOR;\n"),
            0..=3 => format!("FOR {i} := {start} TO {limit} BY {} DO\n{body}END_FOR;\n", 1 + dice.below(2)),
            4..=6 => format!("{i} := {start};\nWHILE {i} {relation} {limit} DO\n{step}\n{body}END_WHILE;\n"),
            _ => format!(
                "{i} := {start};\nREPEAT\n{step}\n{body}UNTIL NOT ({i} {relation} {limit}) END_REPEAT;\n"
            ),
        }
    }
}
