//! Gives a chart from CODESYS the cycle that it has there. A plain chart moves its tokens and then runs its
//! actions, as under MatIEC. CODESYS runs the actions first and tests the transitions after them.

use super::body::Scope;
use super::flags::{and, presumed};
use crate::desugar::IS_VARIABLE;
use stc_grammar::Span;
use stc_grammar::ast::{
    Action, Association, BinaryOp, Body, Chart, Condition, Delegated, Expr, Ident, Step, Stmt, StmtKind,
    Transition,
};
use std::collections::BTreeMap;

/// An action that a step has as a property, and not through an action block.
pub struct OwnAction {
    pub step: usize,
    /// The qualifier that says when it runs.
    pub qualifier: &'static str,
    pub action: Ident,
}

/// What a reset of the chart must know of its cycle.
#[derive(Default)]
pub struct Arranged {
    /// The step before the initial ones.
    pub start: Option<Ident>,
    pub initial: Vec<Ident>,
    /// Each step that has an exit action, with that action.
    pub exits: Vec<(Ident, Ident)>,
    /// The flags of the actions that were active in the last scan.
    pub final_scans: Vec<Expr>,
    pub held_conditions: Vec<Expr>,
    /// Sets the variables of the Boolean actions to FALSE.
    pub clear_variables: Vec<Stmt>,
}

/// The hidden actions that this adds run in the order in which they are added. `own` is in that order.
pub fn arrange(chart: &mut Chart, own: Vec<OwnAction>, span: Span, scope: &mut Scope) -> Arranged {
    let mut arranged = Arranged::default();
    chart.may_reenter = true;
    let mut statements = defer_actions(chart, &mut arranged, scope);
    for OwnAction { step, qualifier, action } in own {
        arranged.exits.extend((qualifier == "P0").then(|| (chart.steps[step].name.clone(), action.clone())));
        let hidden = add_action(&format!("own_{}", action.name), vec![call(&action)], action.span, scope);
        chart.steps[step].associations.push(association(hidden, qualifier));
    }
    statements.extend(sample_conditions(chart, &mut arranged, scope));
    let rest_of_scan = add_action("rest_of_scan", statements, span, scope);
    arranged.initial = chart.steps.iter().filter(|step| step.initial).map(|step| step.name.clone()).collect();
    start_before(chart, rest_of_scan, scope);
    arranged.start = chart.steps.last().filter(|step| step.initial).map(|step| step.name.clone());
    arranged
}

/// Leaves the chart only to note which actions are active, and gives the code that runs them: first a
/// final scan of those that have just stopped being active, then the active ones, both alphabetically.
///
/// A Boolean variable is cleared in the first of these passes and set in the second. A run writes it only when a
/// qualifier acts on it. The manual hints that CODESYS writes it in every scan, so a proof covers that too.
fn defer_actions(chart: &mut Chart, arranged: &mut Arranged, scope: &mut Scope) -> Vec<Stmt> {
    let mut uses: BTreeMap<String, Vec<&mut Ident>> = BTreeMap::new();
    for Association { action, .. } in chart.steps.iter_mut().flat_map(|step| &mut step.associations) {
        uses.entry(action.name.as_str().to_ascii_uppercase()).or_default().push(action);
    }
    let (mut final_scans, mut scans) = (Vec::new(), Vec::new());
    for names in uses.into_values() {
        let (action, span) = (names[0].clone(), names[0].span);
        let is_own = scope.action_names.contains(&action.name);
        let mut flag =
            |hint| Expr::name(&scope.hidden(&format!("{hint}_{}", action.name), Some("BOOL"), span));
        let is_active = flag("is");
        let set = |value| Stmt::assign(is_active.clone(), Expr::bool(value, span), span);
        let (mut as_action, is_path) = ([Vec::new(), Vec::new()], action.name.as_str().contains('.'));
        if is_own || is_path {
            let was_active = flag("was");
            let stopped = Expr::binary(BinaryOp::And, was_active.clone(), Expr::negate(is_active.clone()));
            arranged.final_scans.push(was_active.clone());
            as_action = [
                vec![Stmt::when(stopped, vec![call(&action)], span)],
                vec![
                    Stmt::assign(was_active, is_active.clone(), span),
                    Stmt::when(is_active.clone(), vec![set(false), call(&action)], span),
                ],
            ];
        }
        let [first, second] = if is_own {
            let note = add_action(&format!("note_{}", action.name), vec![set(true)], span, scope);
            names.into_iter().for_each(|name| *name = note.clone());
            as_action
        } else {
            // Only the checker can tell whether a path leads to a variable or to another instance's action.
            let by_kind = |then, otherwise| {
                let test = Expr::function(IS_VARIABLE, Some(path(&action)), span);
                if is_path {
                    Stmt::new(StmtKind::If { arms: vec![(test, vec![then])], otherwise }, span)
                } else {
                    then
                }
            };
            let flags = Delegated { action: action.clone(), is_active, is_driven: flag("drives") };
            let clear = Stmt::assign(path(&action), Expr::bool(false, span), span);
            arranged.clear_variables.push(by_kind(clear, Vec::new()));
            let ([fall, rise], [first, second]) = (write_variable(&flags), as_action);
            chart.delegated.push(flags);
            [vec![by_kind(fall, first)], vec![by_kind(rise, second)]]
        };
        final_scans.extend(first);
        scans.extend(second);
    }
    final_scans.extend(scans);
    final_scans
}

/// What writes a Boolean action's variable in each of the two passes.
fn write_variable(Delegated { action, is_active, is_driven }: &Delegated) -> [Stmt; 2] {
    let span = action.span;
    let differs = Expr::binary(BinaryOp::Xor, path(action), is_active.clone());
    let anyway = and(differs, Expr::negate(presumed(span)));
    let or_anyway = |certain| Expr::binary(BinaryOp::OrElse, certain, anyway.clone());
    let falls = and(Expr::negate(is_active.clone()), or_anyway(is_driven.clone()));
    let rises = or_anyway(and(is_active.clone(), is_driven.clone()));
    [falls, rises]
        .map(|when| Stmt::when(when, vec![Stmt::assign(path(action), is_active.clone(), span)], span))
}

/// Gives code that works out the conditions and keeps their values for the next scan. Of several
/// that hold, the leftmost wins.
fn sample_conditions(chart: &mut Chart, arranged: &mut Arranged, scope: &mut Scope) -> Vec<Stmt> {
    let (mut statements, mut stores) = (Vec::new(), Vec::new());
    for (rank, transition) in (0..).zip(&mut chart.transitions) {
        transition.priority.get_or_insert(rank);
        if let Condition::St(before, value) = &mut transition.condition {
            let held = Expr::name(&scope.hidden("holds", Some("BOOL"), transition.span));
            arranged.held_conditions.push(held.clone());
            statements.append(before);
            stores.push(Stmt::assign(held.clone(), std::mem::replace(value, held), transition.span));
        }
    }
    statements.extend(stores);
    statements
}

/// Adds a step before the initial one, so that the first scan enters that and runs its actions.
fn start_before(chart: &mut Chart, always: Ident, scope: &mut Scope) {
    let span = always.span;
    let mut to = Vec::new();
    for step in chart.steps.iter_mut().filter(|step| step.initial) {
        step.initial = false;
        step.associations.push(association(always.clone(), "S"));
        to.push(step.name.clone());
    }
    if !to.is_empty() {
        let (name, condition) =
            (scope.fresh("start", span), Condition::St(Vec::new(), Expr::bool(true, span)));
        chart.transitions.push(Transition {
            name: None,
            priority: None,
            from: vec![name.clone()],
            to,
            condition,
            span,
        });
        chart.steps.push(Step { name, initial: true, associations: Vec::new() });
    }
}

fn add_action(hint: &str, statements: Vec<Stmt>, span: Span, scope: &mut Scope) -> Ident {
    let name = scope.fresh(hint, span);
    scope.actions.push(Action { name: name.clone(), body: Body::St(statements) });
    name
}

pub fn association(action: Ident, qualifier: &str) -> Association {
    let qualifier = Some(Ident::new(qualifier, action.span));
    Association { action, qualifier, duration: None, indicators: Vec::new() }
}

pub fn call(action: &Ident) -> Stmt {
    Stmt::new(StmtKind::Expr(path(action).call(Vec::new())), action.span)
}

/// The name may be a path to a variable, or to another instance's action.
fn path(action: &Ident) -> Expr {
    let mut parts = action.name.as_str().split('.').map(|part| Ident::new(part, action.span));
    let owner = Expr::name(&parts.next().unwrap_or_else(|| action.clone()));
    parts.fold(owner, Expr::member)
}
