//! Blocks with `VAR_GENERIC CONSTANT`. Each list of values, as in `Shelf<8>`, makes a block of its own.

use super::collect::{Decl, Syntax, attribute, dotted};
use super::scope::{Declared, ScopeId};
use super::types::LINT;
use crate::check::{Checked, Checker, Failed, codes};
use crate::ir::TypeId;
use itertools::Itertools;
use stc_grammar::ast::{self, Expr, Ident, Initializer, Item, Name};

impl Checker<'_> {
    pub(super) fn generic_type(
        &mut self,
        path: &[Ident],
        values: &[Expr],
        scope: ScopeId,
    ) -> Checked<TypeId> {
        let Some(Declared::Decl(decl)) = self.find_path(scope, path) else {
            return self.named_type(path, scope);
        };
        let numbers: Vec<_> =
            values.iter().map(|value| self.constant_in(scope, value, LINT)).try_collect()?;
        if let Some(&ty) = self.names.specialised.get(&(decl, numbers.clone())) {
            return Ok(ty);
        }
        let Decl { syntax, scope: outer, origin, ref name, .. } = *self.decl(decl);
        let name = Name::new(format!("{name}__{}", numbers.iter().join("_").replace('-', "minus")));
        let special = match syntax {
            Syntax::Pou(block) => with_values(block, &numbers),
            Syntax::Type(_) => None,
        };
        let Some(special) = special else {
            let Ident { name, span } = dotted(path);
            let message = format!("`{name}` needs one value for each constant of its VAR_GENERIC");
            return self.fail(codes::ARGUMENTS.at(span, message));
        };
        let unit = ast::Unit { items: vec![Item::Pou(special)], codesys_only: None };
        let [Item::Pou(special)] = &self.arena.alloc(unit).items[..] else { return Err(Failed) };
        let pou = self.add_pou(special, name, outer, origin);
        self.pou_info_mut(pou).copy_of = Some(decl);
        self.names.specialised.insert((decl, numbers), self.instance_type(pou));
        Ok(self.instance_type(pou))
    }
}

/// A copy of a block whose generic constants have these values, if it has as many.
fn with_values(block: &ast::Pou, numbers: &[i128]) -> Option<ast::Pou> {
    let (mut block, mut numbers) = (block.clone(), numbers.iter());
    let variables = block.vars.iter_mut().flat_map(|block| &mut block.vars);
    for constant in variables.filter(|it| attribute(&it.attributes, ast::GENERIC).is_some()) {
        let value = Expr::integer(*numbers.next()?, constant.name.span);
        constant.spec.init = Some(Box::new(Initializer::Expr(value)));
    }
    numbers.next().is_none().then_some(block)
}
