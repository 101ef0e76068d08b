//! Warns where the result depends on an order that the file leaves open: another fair order would swap
//! a write of a variable with another access to it, or would cut a loop of blocks elsewhere.

use super::element::{Callee, Element, Kind};
use super::order::{Graph, Ties};
use crate::import::plcopen::codes::OPEN_ORDER;
use rustc_hash::{FxHashMap, FxHashSet};
use stc_grammar::Diagnostic;
use stc_grammar::ast::{Arg, Expr, ExprKind, Name};

pub fn find(graph: &Graph, schedule: &[usize], rivals: &[Ties]) -> Vec<Diagnostic> {
    let mut warnings = late_wires(graph, schedule);
    let mut reported = FxHashSet::default();
    for rival in rivals.iter().map(|ties| graph.schedule(*ties)).filter(|rival| rival != schedule) {
        for (variable, earlier, later) in swaps(graph.elements, schedule, &turns(graph, &rival)) {
            if reported.insert(variable.clone()) {
                let [earlier, later] = [earlier, later].map(|at| &graph.elements[at]);
                let message = format!(
                    "`{variable}` depends on whether localId {} or localId {} runs first, and the file leaves that open",
                    earlier.id, later.id
                );
                let help = "stc works from the top down; `--file-order` follows the file, as Beremiz does";
                warnings.push(
                    OPEN_ORDER
                        .at(later.span, message)
                        .related(earlier.span, "stc runs this first")
                        .help(help),
                );
            }
        }
    }
    warnings
}

fn turns(graph: &Graph, schedule: &[usize]) -> Vec<usize> {
    let mut turns = vec![0; graph.elements.len()];
    schedule.iter().enumerate().for_each(|(turn, at)| turns[*at] = turn);
    turns
}

/// Wires that are read before their source has run, other than by a choice that the file makes.
fn late_wires(graph: &Graph, schedule: &[usize]) -> Vec<Diagnostic> {
    let turns = turns(graph, schedule);
    let mut warnings = Vec::new();
    for &at in schedule {
        let element = &graph.elements[at];
        let late = element.sources().map(|source| source.element).filter(|from| turns[*from] > turns[at]);
        for from in late {
            let source = &graph.elements[from];
            let cause = match (source.order, &source.kind) {
                (None, Kind::WriteRead(..)) => continue,
                (None, _) if graph.shares_loop_with_blocks(at) => "blocks feed each other in a loop",
                // Beremiz would run the block early, out of its turn.
                (Some(_), Kind::Block(_)) if element.block().is_none() => {
                    "the execution order runs against a wire"
                }
                _ => continue,
            };
            let message =
                format!("{cause}, so this element reads what localId {} gave in the scan before", source.id);
            warnings.push(OPEN_ORDER.at(element.span, message).related(source.span, "this runs later"));
        }
    }
    warnings
}

/// Each variable with two elements that touch it, one of them writing, which run the other way round in `rival_turns`.
fn swaps(elements: &[Element], schedule: &[usize], rival_turns: &[usize]) -> Vec<(Name, usize, usize)> {
    /// Of the elements so far, those that the rival order runs last.
    #[derive(Default)]
    struct Last {
        write: Option<usize>,
        access: Option<usize>,
    }
    let instances: FxHashSet<_> = elements.iter().filter_map(instance).map(spelling).collect();
    let mut last: FxHashMap<Name, Last> = FxHashMap::default();
    let mut swaps = Vec::new();
    for &at in schedule {
        let later = |other: Option<usize>| other.filter(|other| rival_turns[*other] > rival_turns[at]);
        for (variable, writes) in accesses(elements, &elements[at], &instances) {
            let last = last.entry(variable.clone()).or_default();
            swaps.extend(
                later(if writes { last.access } else { last.write }).map(|other| (variable, other, at)),
            );
            last.access = later(last.access).or(Some(at));
            if writes {
                last.write = later(last.write).or(Some(at));
            }
        }
    }
    swaps
}

fn instance(element: &Element) -> Option<&Expr> {
    match &element.block()?.callee {
        Callee::Instance(instance) => Some(instance),
        _ => None,
    }
}

fn spelling(variable: &Expr) -> Name {
    match &variable.kind {
        ExprKind::Name(name) => name.clone(),
        _ => Name::new(stc_grammar::print::expr(variable)),
    }
}

/// The variables that an element touches, each with whether it is written.
fn accesses(elements: &[Element], element: &Element, instances: &FxHashSet<Name>) -> Vec<(Name, bool)> {
    let mut touched: Vec<(&Expr, bool)> = Vec::new();
    match &element.kind {
        Kind::Contact(variable, _) => touched.push((variable, false)),
        Kind::Coil(variable) | Kind::Write(variable) | Kind::WriteRead(variable, _) => {
            touched.push((variable, true))
        }
        Kind::Block(block) => {
            let targets = block.outputs.iter().filter_map(|output| output.target.as_ref());
            touched.extend(targets.chain(instance(element)).map(|target| (target, true)));
        }
        _ => {}
    }
    for input in &element.inputs {
        let sources = input.wires.iter().filter_map(|wire| wire.source);
        let wired = sources.filter_map(|source| match &elements[source.element].kind {
            Kind::Read(value, _) | Kind::WriteRead(value, _) => Some(value),
            _ => None,
        });
        touched.extend(wired.chain(input.value.as_deref()).map(|value| (value, input.in_out)));
    }
    let mut accesses = Vec::new();
    while let Some((expr, writes)) = touched.pop() {
        match &expr.kind {
            ExprKind::Member(owner, _) if instances.contains(&spelling(owner)) => {
                touched.push((owner, writes))
            }
            ExprKind::Unary(_, operand) => touched.push((operand, false)),
            ExprKind::Binary(_, left, right) => touched.extend([(&**left, false), (&**right, false)]),
            ExprKind::Call(_, args) => touched.extend(args.iter().filter_map(|arg| match arg {
                Arg::Positional(value) | Arg::Input { value: Some(value), .. } => Some((value, false)),
                _ => None,
            })),
            ExprKind::Literal(_) | ExprKind::Typed(..) | ExprKind::Error => {}
            ExprKind::Index(_, indices) => {
                accesses.push((spelling(expr), writes));
                touched.extend(indices.iter().map(|index| (index, false)));
            }
            _ => accesses.push((spelling(expr), writes)),
        }
    }
    accesses
}
