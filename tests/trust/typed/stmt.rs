//! Statements. Every loop ends, and every index stays in its array.

use super::types::{BOOL, Class, INT, STRING};
use super::{Scope, Writer};

impl Writer<'_> {
    pub(super) fn stmts(&self, depth: u32) -> String {
        self.dice.several(1, 2, || self.stmt(depth.saturating_sub(1)))
    }

    pub(super) fn stmt(&self, depth: u32) -> String {
        let (dice, ty, scope) = (self.dice, self.any_type(), self.scope.get());
        let (inner, when) = (|| self.stmts(depth), || self.expr(BOOL, 2));
        match dice.below(28) {
            0 | 1 if depth > 0 => {
                format!(
                    "IF {} THEN\n{}ELSIF {} THEN\n{}ELSE\n{}END_IF;\n",
                    when(),
                    inner(),
                    when(),
                    inner(),
                    inner()
                )
            }
            2 if depth > 0 => {
                format!(
                    "CASE {} OF\n-9..0: {}1, 3, 5..7: {}ELSE\n{}END_CASE;\n",
                    self.expr(INT, 1),
                    inner(),
                    inner(),
                    inner()
                )
            }
            3 | 4 if depth > 0 => self.looping(depth),
            5 if depth > 0 => format!(
                "__TRY\n{}__CATCH\n{}__FINALLY\ncaught := caught + 1;\n__ENDTRY\n",
                self.assignment(),
                self.assignment()
            ),
            6 => {
                format!("phase := SEL({}, phase, Phase§#{});\n", when(), dice.pick(&["Rest", "Run", "Halt"]))
            }
            7 => dice.pick(&[
                format!("records[{}, {}] := record;\n", self.index(), dice.below(2)),
                format!("record := records[{}, 1];\n", self.index()),
                format!("record.row := row_{};\n", self.palette[0]),
                format!("row_{} := records[{}, 0].row;\n", self.palette[0], self.index()),
            ]),
            8 if ty.is_whole() => format!("v_{ty}.{} := {};\n", dice.below(ty.bits as usize), when()),
            9 => format!("narrow := {};\n", self.expr(INT, 1)),
            10 if self.palette.contains(&STRING) => {
                format!("brief := {};\nu_STRING := brief;\n", self.expr(STRING, 1))
            }
            11 if scope < Scope::Program => format!("IF {} THEN RETURN; END_IF;\n", when()),
            12 if scope > Scope::Function => {
                let call = self.function_call(1, &format!("EN := {}, ENO => enabled, ", when()));
                format!("{} := {call};\n", self.place(self.palette[0]))
            }
            13 if ty.is_integer() => {
                let (target, left, right) = (self.place(ty), self.expr(ty, 1), self.expr(ty, 0));
                format!("{target} := DIV(EN := {}, IN1 := {left}, IN2 := {right}, ENO => enabled);\n", when())
            }
            14..=17 if scope == Scope::Program => self.block_call(),
            18..=22 if scope == Scope::Program && self.has_pointers => self.indirect(),
            _ => self.assignment(),
        }
    }

    fn assignment(&self) -> String {
        let ty = self.any_type();
        format!("{} := {};\n", self.place(ty), self.operand(ty, 1 + self.dice.below(3) as u32))
    }

    fn looping(&self, depth: u32) -> String {
        let (dice, i) = (self.dice, format!("i{depth}"));
        let jump = dice.pick(&["EXIT", "CONTINUE"]);
        let body = format!(
            "{}IF {} THEN {jump}; END_IF;\n{}",
            self.stmts(depth),
            self.expr(BOOL, 1),
            self.assignment()
        );
        match dice.below(4) {
            0 => format!("FOR {i} := {} TO 2 DO\n{body}END_FOR;\n", self.index()),
            1 => format!("FOR {i} := 3 TO {} BY -2 DO\n{body}END_FOR;\n", self.index()),
            2 => format!(
                "{i} := 0;\nWHILE {i} < 3 AND {} DO\n{i} := {i} + 1;\n{body}END_WHILE;\n",
                self.expr(BOOL, 1)
            ),
            _ => format!(
                "{i} := 0;\nREPEAT\n{i} := {i} + 1;\n{body}UNTIL {i} > 2 OR {} END_REPEAT;\n",
                self.expr(BOOL, 1)
            ),
        }
    }

    fn block_call(&self) -> String {
        let (dice, when) = (self.dice, self.expr(BOOL, 1));
        let (both, spare) = (self.place(self.palette[0]), self.place(self.palette[1]));
        let instance = dice.pick(&["part".into(), format!("parts[{}]", self.index())]);
        let enable = dice.pick(&[String::new(), format!("EN := {when}, ENO => enabled, ")]);
        match dice.below(5) {
            0 => format!("timer(IN := {when}, PT := T#20ms, Q => enabled);\n"),
            1 => format!("counter(CU := {when}, CD := enabled, PV := 2);\n"),
            2 => format!("{instance}(both := {both});\n{spare} := {instance}.spare;\n"),
            _ => format!("{instance}({enable}{}, both := {both}, spare => {spare});\n", self.arguments(1)),
        }
    }

    /// Through a pointer, a reference, a union or an interface.
    fn indirect(&self) -> String {
        let (dice, ty, first) = (self.dice, self.any_type(), self.palette[0]);
        let target =
            dice.pick(&[format!("u_{ty}"), format!("record.f_{ty}"), format!("row_{ty}[{}]", self.index())]);
        // The bits of a NaN differ from one compiler to the next, so only whole numbers are taken apart.
        match dice.below(10) {
            0 => format!(
                "near_{ty} := {};\n",
                if dice.one_in(6) { "0".into() } else { format!("ADR({target})") }
            ),
            1 => format!("near_{ty}_too REF= {target};\n"),
            2 | 3 if ty.is_whole() => format!("overlay.f_{ty} := {};\n", self.expr(ty, 1)),
            4 if ty.is_whole() || ty.class == Class::Real => format!("{target} := overlay.f_{ty};\n"),
            5 if ty.is_whole() => {
                let byte = dice.below(ty.bits as usize / 2);
                format!(
                    "bytes := ADR(row_{ty});\nbytes[{byte}] := bytes^ XOR TO_BYTE({});\n",
                    self.expr(ty, 1)
                )
            }
            6 if ty.class != Class::Text => format!("MEMCPY(ADR(v_{ty}), ADR({target}), SIZEOF(v_{ty}));\n"),
            7 => format!("IF {} THEN any := heir; ELSE any := base; END_IF;\n", self.expr(BOOL, 1)),
            _ => {
                let object = dice.pick(&["any", "any", "base", "heir"]);
                format!("{} := {object}.Serve({});\n", self.place(first), self.arguments(1))
            }
        }
    }
}
