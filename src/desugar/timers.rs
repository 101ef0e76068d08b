//! The timers of a chart's actions.

use super::Scope;
use super::actions::{and, any, by_controller, overrides, unless};
use super::sfc::{clear, difference, presumed, store};
use indexmap::IndexMap;
use itertools::Itertools;
use stc_grammar::ast::{BinaryOp, Expr, Stmt, StmtKind};

/// When a countdown starts, with its duration, or is cancelled, with none.
pub type Event = (Expr, Option<Expr>);

/// The doubt whether entering a step starts an action's timer afresh, as it does in a run and on MatIEC.
///
/// The standard's action control has one timer for each qualifier, whichever step asks. That of SD or SL starts once,
/// and not again before an R. That of L, D or DS goes on from one step into the next. The manuals of CODESYS do not say
/// whether it follows the standard in this, so a proof covers both.
#[derive(Default)]
pub struct Sharing(IndexMap<String, Timer>);

struct Timer {
    /// The flag that says that the timer goes on from an earlier step.
    goes_on: Expr,
    lasts_until_reset: bool,
    /// For each step: whether it was active, has been entered or left, and is active.
    steps: Vec<[Expr; 3]>,
}

impl Sharing {
    /// Notes a step that names the action. Gives the flag of its qualifier, if that has a timer which may go on.
    pub fn goes_on(
        &mut self,
        qualifier: &str,
        is_alone: bool,
        step: [&Expr; 3],
        scope: &mut Scope,
    ) -> Option<Expr> {
        let lasts_until_reset = match qualifier {
            "SD" | "SL" => true,
            "L" | "D" | "DS" if !is_alone => false,
            _ => return None,
        };
        let timer = self.0.entry(qualifier.into()).or_insert_with(|| Timer {
            goes_on: scope.temporary("GOES_ON", Some("BOOL"), step[0].span),
            lasts_until_reset,
            steps: Vec::new(),
        });
        timer.steps.push(step.map(Expr::clone));
        Some(timer.goes_on.clone())
    }

    /// Sets the flags, once the tokens have moved.
    pub fn note(self, reset: &[Expr], scope: &mut Scope, out: &mut Vec<Stmt>) {
        for Timer { goes_on, lasts_until_reset, steps } in self.0.into_values() {
            let span = goes_on.span;
            let [was_active, has_moved, active] =
                [0, 1, 2].map(|at| any(steps.iter().map(|it| it[at].clone()), span));
            let has_started = scope.state("TIMING", "BOOL", span);
            let decide =
                Stmt::assign(goes_on.clone(), unless(has_started.clone(), Some(&presumed(span))), span);
            let both = if lasts_until_reset {
                let latched =
                    and(any([has_started.clone(), active], span), Expr::negate(any(reset.to_vec(), span)));
                vec![decide, Stmt::assign(has_started, latched, span)]
            } else {
                vec![Stmt::when(has_moved, vec![Stmt::assign(has_started, was_active, span)], span), decide]
            };
            out.extend([store(&goes_on, false), Stmt::when(overrides(span), both, span)]);
        }
    }
}

/// Counts down from the latest start, and adds the moment of running out to `effects`. Gives the time
/// that remains, which is zero when nothing is counting.
pub fn countdown(
    events: &[Event],
    effects: &mut Vec<Expr>,
    elapsed: &Expr,
    scope: &mut Scope,
    out: &mut Vec<Stmt>,
) -> Option<Expr> {
    let span = events.first()?.1.as_ref()?.span;
    let remaining = scope.state("REMAINING", "TIME", span);
    let expired = scope.temporary("EXPIRED", Some("BOOL"), span);
    let with = |op, right: &Expr| Expr::binary(op, remaining.clone(), right.clone());
    let arms = vec![
        (
            with(BinaryOp::Gt, elapsed),
            vec![Stmt::assign(remaining.clone(), difference(remaining.clone(), elapsed.clone()), span)],
        ),
        (with(BinaryOp::Gt, &Expr::duration(0, span)), vec![clear(&remaining), store(&expired, true)]),
    ];
    out.push(store(&expired, false));
    out.push(Stmt::new(StmtKind::If { arms, otherwise: Vec::new() }, span));
    let act = |(when, duration): &Event| {
        let Some(duration) = duration else { return Stmt::when(when.clone(), vec![clear(&remaining)], span) };
        let is_over =
            and(Expr::function("__ZERO_RUNS_OUT", None, span), with(BinaryOp::Le, &Expr::duration(0, span)));
        let load = Stmt::assign(remaining.clone(), duration.clone(), duration.span);
        Stmt::when(when.clone(), vec![load, Stmt::when(is_over, vec![store(&expired, true)], span)], span)
    };
    let cancels_first = events.iter().sorted_by_key(|event| event.1.is_some()).map(act).collect();
    // Where the last step decides, no step is entered and left at once, so the order of its own two events does not matter.
    if events.len() > 2 {
        out.push(by_controller(events.iter().map(act).collect(), cancels_first, span));
    } else {
        out.extend(cancels_first);
    }
    effects.push(expired);
    Some(remaining)
}
