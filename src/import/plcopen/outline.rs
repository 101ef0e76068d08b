//! The few facts about the whole project that are needed while one part of it is read. They serve to read
//! what Beremiz and hand-written files get away with, so a CODESYS export has none.

use super::reader::content;
use crate::import::xml;
use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};
use stc_grammar::ast::Name;

#[derive(Default)]
pub struct Outline {
    /// The types that are strings, with the quote of their literals.
    string_types: FxHashMap<Name, char>,
    /// The variables of each POU.
    variables: FxHashMap<Name, FxHashSet<Name>>,
    globals: FxHashSet<Name>,
}

impl Outline {
    pub fn new(declarations: &[Node], configurations: &[Node]) -> Self {
        let mut outline = Self::default();
        for (name, node) in declarations.iter().filter_map(|node| Some((name(*node)?, *node))) {
            if let Some(quote) = xml::child(node, "baseType").and_then(|base| outline.quote(base)) {
                outline.string_types.insert(name, quote);
            } else if let Some(interface) = xml::child(node, "interface") {
                outline.variables.insert(name, content(interface).flat_map(names).collect());
            }
        }
        let lists =
            configurations.iter().flat_map(Node::descendants).filter(|it| xml::tag(*it) == "globalVars");
        outline.globals = lists.flat_map(names).collect();
        outline
    }

    /// The quote of a string type's literals. `holder` is the element around the type.
    pub fn quote(&self, holder: Node) -> Option<char> {
        let node = content(holder).next()?;
        match xml::tag(node) {
            "string" => Some('\''),
            "wstring" => Some('"'),
            _ => self.string_types.get(&name(node)?).copied(),
        }
    }

    /// The POU is the project's own and has no such pin.
    pub fn lacks_pin(&self, pou: &str, pin: &Name) -> bool {
        !pin.is("EN") && self.variables.get(&Name::new(pou)).is_some_and(|variables| !variables.contains(pin))
    }

    pub fn has_global(&self, name: &Name) -> bool {
        self.globals.contains(name)
    }
}

fn name(node: Node) -> Option<Name> {
    node.attribute("name").map(|name| Name::new(name.trim()))
}

fn names(list: Node) -> impl Iterator<Item = Name> {
    content(list).filter_map(name)
}
