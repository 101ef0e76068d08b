//! Ladder and function block diagrams: read the elements and their wires, put them in order, and write
//! each once as statements. The cost is linear in the size of the drawing.

mod block;
mod conflict;
mod element;
mod lower;
mod order;
mod read;
mod wiring;

use super::body::Scope;
use super::reader::{Reader, Result, content};
use crate::import::xml;
use element::Callee;
use order::Ties;
use roxmltree::Node;
use stc_grammar::ast::{Expr, ExprKind, Ident, Stmt};

pub use lower::Lowered;
pub use wiring::local_id;

impl Reader<'_> {
    /// The statements of an `<LD>`, `<FBD>` or `<CFC>`.
    pub fn networks(&mut self, drawing: Node, scope: &mut Scope) -> Result<Vec<Stmt>> {
        let nodes: Vec<_> = content(drawing).collect();
        self.describe_elements(&nodes, scope);
        Ok(self.drawing(drawing, &nodes, scope)?.statements)
    }

    /// Lowers some of a drawing's elements. A chart passes those that make up its conditions.
    pub fn drawing(&mut self, drawing: Node, nodes: &[Node], scope: &mut Scope) -> Result<Lowered> {
        let Some(elements) = self.elements(drawing, nodes)? else { return Ok(Lowered::default()) };
        for block in elements.iter().filter_map(element::Element::block) {
            if let Callee::Instance(Expr { kind: ExprKind::Name(name), span }) = &block.callee {
                scope.instances.push((Ident { name: name.clone(), span: *span }, block.type_name.clone()));
            }
        }
        let graph = order::Graph::new(&elements)?;
        let (ties, rivals) = self.orders(drawing);
        let schedule = graph.schedule(ties);
        self.diagnostics.extend(conflict::find(&graph, &schedule, rivals));
        lower::lower(&elements, &schedule, scope, self.diagnostics)
    }

    /// The order to take, and the others that a tool could fairly take. A ladder's rungs have an order;
    /// the networks of a function block diagram have none. CODESYS lists both kinds as they run.
    fn orders(&self, drawing: Node) -> (Ties, &'static [Ties]) {
        match xml::tag(drawing) {
            _ if self.codesys => (Ties::Position, &[]),
            _ if self.file_order => (Ties::Document, &[]),
            "LD" => (Ties::Position, &[Ties::Document, Ties::PositionReversed]),
            _ => (Ties::Position, &[Ties::Backwards]),
        }
    }

    pub fn describe_elements(&mut self, nodes: &[Node], scope: &Scope) {
        for node in nodes {
            self.describe(
                *node,
                format!("{}, localId {}", scope.title, node.attribute("localId").unwrap_or("?")),
            );
        }
    }
}
