//! What a witness shows of the cause of a difference. The report ranks the changed lines by it.

use super::replay::Run;
use super::sameness::bits;
use super::watch::MOST_WATCHED;
use super::{NEW, OLD};
use crate::ir::{BinOp, Scalar};
use crate::model::{Cell, VarId};
use crate::simulate::Stimulus;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// A run of more instructions than this is not played again for clues.
const WORK: u64 = 10_000_000;

impl Run<'_, '_> {
    /// `parted` and `idle_steps` of a [`super::Difference`].
    pub fn clues(&self, stimulus: &Stimulus, scans: u64) -> (Vec<String>, [FxHashSet<String>; 2]) {
        let size: u64 = self.simulators.iter().map(|it| it.code.size() as u64).sum();
        match self.output.filter(|_| scans.saturating_mul(size) <= WORK) {
            Some(output) => (self.parted(output, stimulus, scans), self.idle_steps(stimulus, scans)),
            None => Default::default(),
        }
    }

    fn parted(&self, output: usize, stimulus: &Stimulus, scans: u64) -> Vec<String> {
        let (pair, model) = (self.pair, &self.pair.product.model);
        let read = |cell: &Cell| model.read(cell.clone());
        let mut cells = pair.unchanged.doubtful_cells_behind(output, pair.product);
        cells.retain(|[old, new]| read(old).ty == read(new).ty);
        let same =
            cells.iter().map(|[old, new]| bits(read(old)).binary(BinOp::Eq, bits(read(new)))).collect_vec();
        let parted =
            cells.iter().zip(self.first_failures(stimulus, scans, &same).1).filter(|it| it.1.is_some());
        let names = parted.map(|(both, _)| model.vars[both[NEW].var].name.to_string());
        pair.interface.outputs[output].names().into_iter().chain(names).unique().collect()
    }

    fn idle_steps(&self, stimulus: &Stimulus, scans: u64) -> [FxHashSet<String>; 2] {
        let product = self.pair.product;
        let flags = (0..).map(VarId).zip(&product.model.vars).filter_map(|(id, var)| {
            let step = var.name.strip_suffix(".X").filter(|_| var.ty() == Scalar::Bool)?;
            Some((id, step.rsplit('.').next()?.to_lowercase()))
        });
        let flags = flags.collect_vec();
        if flags.is_empty() || flags.len() > MOST_WATCHED {
            return Default::default();
        }
        let is_idle = flags.iter().map(|it| product.model.read(it.0).negate()).collect_vec();
        let first_active = self.first_failures(stimulus, scans, &is_idle).1;
        [OLD, NEW].map(|side| {
            let own =
                flags.iter().zip(&first_active).filter(|(flag, _)| product.numbers.owner(flag.0).0 == side);
            let (active, idle): (Vec<_>, Vec<_>) = own.partition(|it| it.1.is_some());
            let active: FxHashSet<_> = active.into_iter().map(|it| &it.0.1).collect();
            idle.into_iter().map(|it| &it.0.1).filter(|it| !active.contains(it)).cloned().collect()
        })
    }
}
