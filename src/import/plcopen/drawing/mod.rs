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
        let schedule = graph.schedule(order::Ties::Position);
        let rivals = order::rivals(xml::tag(drawing), self.codesys);
        self.diagnostics.extend(conflict::find(&graph, &schedule, rivals));
        lower::lower(&elements, &schedule, scope, self.diagnostics)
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
