//! The names by which users know the routines that have no body, and under which they `accept` them.
//!
//! stc calls a copy of a generic block `Buffer__4`, and a second signature of a missing function `Send__2`. A user may
//! spell a name in the same way, so whatever makes such a name records what it stands for.

use crate::check::Checker;
use crate::ir::{Origin, PouId, Routine, RoutineId, RoutineKind};
use rustc_hash::FxHashMap;
use stc_grammar::ast::Name;

impl Checker<'_> {
    /// Makes [`crate::ir::Configuration::bodiless`].
    pub fn names_of_bodiless(&self) -> FxHashMap<RoutineId, Name> {
        let name = |id: RoutineId| match self.routines[id].owner {
            Some(pou) => self.source_name_of_pou(pou),
            None => self.source_name(id),
        };
        let bodiless = RoutineId::all(&self.routines).filter(|&id| self.routines[id].body.is_none());
        bodiless.map(|id| (id, name(id))).collect()
    }

    /// The name of a routine, without what stc has added to it.
    pub fn source_name(&self, routine: RoutineId) -> Name {
        let (info, &Routine { ref name, kind, origin, owner, .. }) =
            (self.routine_info(routine), &self.routines[routine]);
        match (&info.stands_for, owner) {
            (Some(name), _) => name.clone(),
            (None, Some(pou)) if kind == RoutineKind::Body => self.source_name_of_pou(pou),
            (None, None) if info.syntax.is_some() && origin == Origin::User => name.clone(),
            (None, _) => without_own_prefix(name),
        }
    }

    fn source_name_of_pou(&self, pou: PouId) -> Name {
        let info = self.pou_info(pou);
        let name = info.copy_of.map_or(&self.pous[pou].name, |decl| &self.decl(decl).name);
        let is_users = info.syntax.is_some() && self.pous[pou].origin == Origin::User;
        if is_users { name.clone() } else { without_own_prefix(name) }
    }
}

/// A name that stc may have made up, such as `__UNKNOWN` or `__get_Level`, as it is shown.
pub fn without_own_prefix(name: &Name) -> Name {
    name.as_str().strip_prefix("__").map_or_else(|| name.clone(), Name::new)
}
