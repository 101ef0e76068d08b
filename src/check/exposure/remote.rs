//! Code that a client can run, and so write variables with.

use super::Search;
use crate::analysis::effects::Effects;
use crate::ir::{Channel, Place, PouId, Region, Role, Root, Routine, RoutineId, Selector, Step, TypeKind};
use stc_grammar::ast;

/// What a proof needs of a routine that a client can run, besides taking what it writes as writable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    NoCall,
    /// It can fault or loop.
    OneCall,
    /// It writes something that is not writable.
    AnyCalls,
}

/// The region of a place whose indices are constant.
fn region_of(place: &Place) -> Option<Region> {
    let Root::Global(global) = place.root else { return None };
    let path = place.steps.iter().map_while(|step| match step {
        &Step::Field(at) => Some(Selector::Field(at)),
        Step::Index(indices) => {
            Some(Selector::Elements(indices.iter().map(|at| at.as_const().map(|at| at as u32)).collect()))
        }
        _ => None,
    });
    Some(Region { global, path: path.collect(), ty: place.ty })
}

impl Search<'_, '_> {
    /// Whether some of a region does not become writable: it is a pointer, or the property file closes it.
    fn stays_closed(&self, region: &Region) -> bool {
        let closed =
            self.program.monitor.roles.iter().filter(|it| matches!(it.1, Role::State | Role::Constant));
        self.program.any_part(region.ty, &mut |kind| matches!(kind, TypeKind::Pointer(_)))
            || closed.filter_map(|it| region_of(&it.0)).any(|it| it.overlaps(region))
    }

    /// A client can run this routine, so all that it may write counts as written from outside.
    pub(super) fn run(&mut self, routine: RoutineId, instance: Option<&Region>, channel: Channel) {
        let mut effects = Effects::default();
        effects.add_routine(self.aliases(), routine, instance);
        let need = match effects.writes.iter().any(|region| self.stays_closed(region)) {
            true => Need::AnyCalls,
            false if effects.can_fail => Need::OneCall,
            false => Need::NoCall,
        };
        self.calls.insert((routine, instance.cloned()), need);
        for region in effects.writes {
            self.all_of(&region, channel);
        }
    }

    /// The methods that ADS and OPC UA clients and C++ modules can call. ADS serves every instance, with or without a pragma.
    pub(super) fn remote_procedures(&mut self) {
        let pous = || PouId::all(&self.program.pous);
        for (routine, &Routine { owner, .. }) in (0..).map(RoutineId).zip(&self.program.routines) {
            let has = |name| self.cx.routine_has(routine, name);
            let is_marked = ["TcRpcEnable", "OPC.UA.DA.JobMethod", "c++_compatible"].into_iter().any(has);
            let Some(owner) = owner.filter(|_| is_marked) else { continue };
            for pou in pous().filter(|&pou| self.program.is_a(pou, owner)) {
                for instance in self.aliases().instances(pou) {
                    self.run(self.program.dispatch(pou, routine), Some(instance), Channel::BetweenScans);
                }
            }
        }
        // A job is a block whose `Start` and `Abort` the server calls, and whose `CheckState` it polls.
        for pou in pous().filter(|&pou| self.cx.block_has(&[pou], "OPC.UA.DA.JobMethod")) {
            let is_job = |name: &ast::Name| ["Start", "CheckState", "Abort"].iter().any(|it| name.is(it));
            for (routine, _) in self.methods(pou).filter(|(_, syntax)| is_job(&syntax.name.name)) {
                for instance in self.aliases().instances(pou) {
                    let &TypeKind::Instance(own) = self.program.kind(instance.ty) else { continue };
                    self.run(self.program.dispatch(own, routine), Some(instance), Channel::BetweenScans);
                }
            }
        }
    }
}
