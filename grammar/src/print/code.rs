//! Bodies: statements, instructions and charts.

use super::expr::operand;
use super::types::range;
use super::{Page, joined, optional};
use crate::Span;
use crate::ast::*;

fn steps(names: &[Ident]) -> String {
    match names {
        [only] => only.to_string(),
        _ => format!("({})", joined(names, ", ")),
    }
}

impl Page {
    pub(super) fn body(&mut self, body: &Body) {
        match body {
            Body::St(stmts) => self.statements(stmts),
            Body::Il(lines) => self.instructions(lines),
            Body::Sfc(chart) => {
                for step in &chart.steps {
                    self.part(&step.name, |page| page.step(step));
                }
                for transition in &chart.transitions {
                    let name = format_args!("{} -> {}", steps(&transition.from), steps(&transition.to));
                    self.part(name, |page| page.transition(transition));
                }
            }
            Body::External => self.pragma("external"),
            // Text that does not parse, so that the body is never taken for an empty one.
            Body::Unread(reason, _) => self.line(format_args!("? (* {} *)", reason.message)),
        }
    }

    pub(super) fn statements(&mut self, stmts: &[Stmt]) {
        stmts.iter().for_each(|stmt| self.statement(stmt));
    }

    /// A line, and the statements under it.
    fn clause(&mut self, head: impl std::fmt::Display, body: &[Stmt]) {
        self.line(head);
        self.indented(|page| page.statements(body));
    }

    fn last_clause(&mut self, head: &str, body: &[Stmt], end: &str, whole: Span) {
        if let Some(first) = body.first() {
            self.near(first.span);
            self.clause(head, body);
        }
        self.end(end, whole);
    }

    /// The last line of a statement.
    fn end(&mut self, text: &str, whole: Span) {
        self.near(Span { start: whole.end.saturating_sub(1).max(whole.start), ..whole });
        self.line(text);
    }

    fn statement(&mut self, stmt: &Stmt) {
        self.at(stmt.span);
        match &stmt.kind {
            StmtKind::Assign { op, target, value } => self.line(format_args!("{target} {op} {value};")),
            StmtKind::Expr(expr) => self.line(format_args!("{expr};")),
            StmtKind::If { arms, otherwise } if arms.is_empty() => self.statements(otherwise),
            StmtKind::If { arms, otherwise } => {
                for (index, (condition, body)) in arms.iter().enumerate() {
                    self.at(condition.span);
                    self.clause(
                        format_args!(
                            "{} {} THEN",
                            if index == 0 { "IF" } else { "ELSIF" },
                            operand(condition)
                        ),
                        body,
                    );
                }
                self.last_clause("ELSE", otherwise, "END_IF;", stmt.span);
            }
            StmtKind::Case { selector, arms, otherwise } => {
                self.at(selector.span);
                self.line(format_args!("CASE {} OF", operand(selector)));
                self.indented(|page| arms.iter().for_each(|arm| page.case_arm(arm)));
                self.last_clause("ELSE", otherwise, "END_CASE;", stmt.span);
            }
            StmtKind::For(each) => {
                let (from, to, by) =
                    (operand(&each.from), operand(&each.to), optional(" BY ", each.by.as_ref().map(operand)));
                self.at(each.counter.span.to(each.by.as_ref().unwrap_or(&each.to).span));
                self.clause(format_args!("FOR {} := {from} TO {to}{by} DO", each.counter), &each.body);
                self.end("END_FOR;", stmt.span);
            }
            StmtKind::While { condition, body } => {
                self.at(condition.span);
                self.clause(format_args!("WHILE {} DO", operand(condition)), body);
                self.end("END_WHILE;", stmt.span);
            }
            StmtKind::Repeat { body, until } => {
                self.near(stmt.span);
                self.clause("REPEAT", body);
                self.at(until.span);
                self.line(format_args!("UNTIL {} END_REPEAT;", operand(until)));
            }
            StmtKind::Exit => self.line("EXIT;"),
            StmtKind::Continue => self.line("CONTINUE;"),
            StmtKind::Return => self.line("RETURN;"),
            // The `;` tells a body of nothing but labels from Instruction List.
            StmtKind::Label(name) => self.line(format_args!("{name}: ;")),
            StmtKind::Jump(label) => self.line(format_args!("JMP {label};")),
            StmtKind::Try(attempt) => {
                self.near(stmt.span);
                self.clause("__TRY", &attempt.body);
                if let Some(handler) = &attempt.handler {
                    self.clause(
                        format_args!(
                            "__CATCH{}",
                            optional("", attempt.code.as_ref().map(|code| format!("({code})")))
                        ),
                        handler,
                    );
                }
                self.last_clause("__FINALLY", &attempt.finally, "__ENDTRY;", stmt.span);
            }
            StmtKind::Pragma(text) => self.pragma(text),
            StmtKind::Assert(it) => self.line(format_args!(
                "//#ASSERT {}{}",
                it.condition,
                optional(" : ", it.name.as_ref().map(|it| &it.name))
            )),
        }
    }

    fn case_arm(&mut self, arm: &CaseArm) {
        let labels = arm.labels.iter().map(|(low, high)| match high {
            Some(high) => range(low, high).to_string(),
            None => operand(low).to_string(),
        });
        if let (Some((first, _)), Some((low, high))) = (arm.labels.first(), arm.labels.last()) {
            self.at(first.span.to(high.as_ref().unwrap_or(low).span));
        }
        self.clause(format_args!("{}:", joined(labels, ", ")), &arm.body);
    }

    fn instructions(&mut self, lines: &[IlLine]) {
        for line in lines {
            self.at(line.span);
            match &line.kind {
                IlKind::Label(name) => self.line(format_args!("{name}:")),
                IlKind::Simple { operator, operands } => {
                    self.line(format!("{operator} {}", joined(operands, ", ")).trim_end());
                }
                IlKind::Deferred { operator, operand, lines } => {
                    self.block(format_args!("{operator}({}", optional(" ", operand.as_ref())), ")", |page| {
                        page.instructions(lines)
                    });
                }
                IlKind::Call { operator, callee, args } => {
                    let operator =
                        operator.as_ref().map(|operator| format!("{operator} ")).unwrap_or_default();
                    self.block(format_args!("{operator}{callee}("), ")", |page| page.il_args(args));
                }
                IlKind::Pragma(text) => self.pragma(text),
            }
        }
    }

    fn il_args(&mut self, args: &[IlArg]) {
        for (index, arg) in args.iter().enumerate() {
            let comma = if index + 1 < args.len() { "," } else { "" };
            match arg {
                IlArg::Plain(arg) => self.line(format_args!("{arg}{comma}")),
                IlArg::Computed { name, lines } => {
                    self.block(format_args!("{name} := ("), &format!("){comma}"), |page| {
                        page.instructions(lines)
                    });
                }
            }
        }
    }

    fn step(&mut self, step: &Step) {
        let keyword = if step.initial { "INITIAL_STEP" } else { "STEP" };
        self.near(step.name.span);
        self.block(format_args!("{keyword} {}:", step.name), "END_STEP", |page| {
            for Association { action, qualifier, duration, indicators } in &step.associations {
                let rest: Vec<_> = duration
                    .iter()
                    .map(Expr::to_string)
                    .chain(indicators.iter().map(Ident::to_string))
                    .collect();
                let qualifier =
                    qualifier.as_ref().map(Ident::to_string).or((!rest.is_empty()).then(|| "N".into()));
                page.at(action.span);
                page.line(format_args!("{action}({});", joined(qualifier.iter().chain(&rest), ", ")));
            }
        });
    }

    fn transition(&mut self, transition: &Transition) {
        let Transition { name, priority, from, to, condition, .. } = transition;
        let priority = optional(" ", priority.map(|priority| format!("(PRIORITY := {priority})")));
        let colon = if matches!(condition, Condition::St(stmts, _) if stmts.is_empty()) { "" } else { ":" };
        let head = format!(
            "TRANSITION{}{priority} FROM {} TO {}{colon}",
            optional(" ", name.as_ref()),
            steps(from),
            steps(to)
        );
        self.near(transition.span);
        self.block(head, "END_TRANSITION", |page| match condition {
            Condition::St(stmts, value) => {
                page.statements(stmts);
                page.at(value.span);
                page.line(format_args!(":= {};", operand(value)));
            }
            Condition::Il(lines) => page.instructions(lines),
        });
    }
}
