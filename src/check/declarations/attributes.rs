//! Every attribute that CODESYS and TwinCAT document, and what stc makes of it. docs/attributes.md explains each.
//!
//! Any other attribute is the user's own, and the vendors' compilers ignore it too.

use super::collect::attribute;
use crate::check::{Checked, Checker, codes};
use stc_grammar::Span;
use stc_grammar::ast::{Attribute, Name, VarDecl};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It concerns the editor, the compiler's messages, or something that never happens in a run of stc's.
    None,
    /// The part of the checker that it concerns looks it up by name.
    Modelled,
    /// The controller, and not the declaration, gives the variable its first value.
    FirstValue,
    /// The compiler gives the variable a value at each call.
    ValueAtCall,
    Retained,
    Refused,
}

/// A name that ends in `*` stands for all that start so. The first row that fits counts.
#[rustfmt::skip]
const TABLE: &[(Effect, &[&str])] = &[
    (Effect::Modelled, &[
        "call_after_global_init_slot", "call_after_init", "const_non_replaced", "external",
        "global_init_slot", "initialize_on_call", "io_function_block_mapping", "iot.*", "is_connected",
        "linkalways", "monitoring", "no_check", "OPC.UA.DA*", "pack_mode", "parameterlist", "pytmc",
        "qualified_only", "reflection", "subsequent", "symbol", "TcCallAfterOutputUpdate", "TcContextId",
        "TcContextName", "TcHmiSymbol.*", "TcHmiSystemEng.*", "TcLinkTo", "TcLinkToOSO", "TcNcAxis",
        "TcRpcEnable", "to_string", "c++_compatible",
    ]),
    (Effect::FirstValue, &[
        "init_namespace", "instance-path", "no_init", "no-init", "noinit", "TcInitSymbol",
    ]),
    (Effect::ValueAtCall, &["implicit-parameter", "parameterstringof"]),
    (Effect::Retained, &["TcPersistent", "TcRetain"]),
    (Effect::Refused, &["TcIgnorePersistent"]),
    (Effect::None, &[
        "analysis", "call_after_online_change_slot", "call_before_global_exit_slot",
        "call_on_type_change", "conditionalshow", "conditionalshow_all_locals", "const_replaced", "dataflow",
        "displaymode", "enable_dynamic_creation", "estimated-stack-usage", "ExpandFully", "flow", "hide",
        "hide_all_locals", "init_on_onlchange", "io_function_block", "memory_check", "minimal_input_size",
        "monitoring_display", "monitoring_encoding", "nameprefix", "naming", "no-analysis", "no-exit",
        "no_assign", "no_assign_warning", "no_copy", "no_explicit_call", "no_instance_in_retain",
        "no_virtual_actions", "noflow", "obsolete", "pin_presentation_order_inputs",
        "pin_presentation_order_outputs", "pingroup", "ProcessValue", "strict", "suppress_warning",
        "Tc2GvlVarNames", "tc_no_symbol", "TcDisplayScale", "TcEncoding", "TcGenerated", "TcGlobalDataType",
        "TcHideSubItems", "TcInitOnReset", "TcNoSymbol", "TcSwapDWord", "TcSwapWord",
    ]),
];

fn effect(name: &Name) -> Effect {
    let fits = |row: &&str| row.strip_suffix('*').map_or(name.is(row), |prefix| name.starts_with(prefix));
    TABLE.iter().find(|(_, names)| names.iter().any(fits)).map_or(Effect::None, |row| row.0)
}

/// The first attribute that has this effect.
pub fn with_effect(attributes: &[Attribute], wanted: Effect) -> Option<&Name> {
    attributes.iter().map(|attribute| &attribute.name).find(|name| effect(name) == wanted)
}

/// The attribute, if any, by which something other than its declaration gives a variable its first value.
pub fn set_by_controller(decl: &VarDecl) -> Option<&Name> {
    with_effect(&decl.attributes, Effect::FirstValue).or(with_effect(&decl.attributes, Effect::ValueAtCall))
}

impl Checker<'_> {
    /// Refuses the attributes that stc cannot follow. It retains only whole variables, so not a part of a type.
    pub(super) fn admit_attributes(
        &mut self,
        attributes: &[Attribute],
        in_type: bool,
        span: Span,
    ) -> Checked<()> {
        if let Some(name) = with_effect(attributes, Effect::Refused) {
            return self.unsupported(span, &format!("the attribute `{name}`"));
        }
        match with_effect(attributes, Effect::Retained).filter(|_| in_type) {
            Some(name) => self.unsupported(span, &format!("the attribute `{name}` in a type")),
            None => Ok(()),
        }
    }

    /// The value of an attribute that takes a number.
    pub fn number_attribute(&mut self, attributes: &[Attribute], name: &str, span: Span) -> Option<u32> {
        let value = attribute(attributes, name)?;
        let number = value.trim().replace('_', "").parse().ok();
        if number.is_none() {
            let message = format!("the attribute `{name}` takes a whole number, not `{value}`");
            self.report(codes::BAD_DECLARATION.at(span, message));
        }
        number
    }

    /// `TcContextName` and `TcContextId` have one task update a variable's inputs. With several priorities that
    /// task could do so in the middle of another's scan, which the model has no way to say.
    pub fn refuse_contexts(&mut self, configuration: &crate::ir::Configuration) {
        if configuration.tasks.windows(2).all(|pair| pair[0].priority == pair[1].priority) {
            return;
        }
        for var in self.var_ids() {
            let var = self.var(var);
            let mut attributes = var.decl.attributes.iter().chain(var.list_attributes());
            let context = attributes.find(|it| it.name.is("TcContextName") || it.name.is("TcContextId"));
            let is_input =
                var.decl.address.as_ref().is_some_and(|it| it.area == stc_grammar::ast::Area::Input);
            if let Some(Attribute { name, .. }) = context.filter(|_| is_input) {
                let what = format!("the attribute `{name}` on an input, where tasks differ in priority");
                self.failed |= self.unsupported::<()>(var.decl.name.span, &what).is_err();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn the_manual_lists_each_attribute_under_its_class() {
        let (mut heading, mut documented) = ("", BTreeSet::new());
        for line in include_str!("../../../docs/attributes.md").lines() {
            heading = line.strip_prefix("## ").unwrap_or(heading);
            if ["Modelled", "Refused", "Without effect"].contains(&heading) && line.starts_with("| `") {
                let first_cell = line.split('|').nth(1).unwrap_or_default();
                documented.extend(first_cell.split('`').skip(1).step_by(2).map(|name| (heading, name)));
            }
        }
        let class = |effect| match effect {
            Effect::None => "Without effect",
            Effect::Refused => "Refused",
            _ => "Modelled",
        };
        let rows = TABLE.iter().flat_map(|(effect, names)| names.iter().map(|name| (class(*effect), *name)));
        assert_eq!(documented, rows.collect());
    }
}
