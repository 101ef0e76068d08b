//! Random inputs for a whole plant.

use crate::ir::{Bits, Role};
use crate::model::InputValues;
use crate::plant::{Input, Plant};
use crate::simulate::{Change, Stimulus};
use itertools::Itertools;

/// What a run is worth that has used a value which no controller need give.
pub(super) const IF_ZERO: &str = "if the values that stc cannot know are zero or FALSE; where those come from a missing library, give it with --lib";

/// The inputs that a run may drive, each with the finite values that are likely to matter.
pub(super) fn choices(plant: &Plant) -> Vec<(usize, Vec<Bits>)> {
    let (model, values) = (&plant.model, InputValues::without_checks(&plant.model));
    let inputs = plant.inputs.iter().zip(&model.ports).enumerate();
    let plain = inputs
        .filter(|(_, (it, _))| matches!(it.role, Role::Free | Role::Writable) && it.unsettled.is_none());
    let choice = |(at, (input, port)): (usize, (&Input, _))| {
        let (ty, mut likely) = (input.notation.scalar(), values.likely(model, port));
        likely.retain(|&value| !ty.is_float() || ty.to_float(value).is_finite());
        (at, likely)
    };
    plain.map(choice).collect()
}

/// How often the inputs of a run change.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    /// Some do in each scan.
    Busy,
    /// Most keep their first value, so that a sequence can get past its timers before a stop button ends it.
    /// Booleans are mostly TRUE, as stop circuits and enables are in a healthy plant.
    Steady,
}

/// Gives each input a value in the first scan, and changes some later.
pub(super) fn random_stimulus(
    inputs: &[&(usize, Vec<Bits>)],
    scans: u64,
    pace: Pace,
    random: &mut fastrand::Rng,
) -> Stimulus {
    let (rarity, bias) = match pace {
        Pace::Busy => (random.u64(1..=scans.min(16)), 0),
        Pace::Steady => ((scans << random.u32(..6)).div_ceil(4), random.u32(..8)),
    };
    let mut stimulus = Stimulus::new();
    for (scan, (input, values)) in (1..=scans).cartesian_product(inputs) {
        if scan == 1 || random.u64(..rarity) == 0 {
            let is_raised = bias > 0 && values.iter().all(|&it| it <= 1) && random.u32(..8) < bias;
            let value = if is_raised { values.iter().max() } else { random.choice(values) };
            stimulus.extend(value.map(|&it| Change { scan, input: *input, value: Some(it) }));
        }
    }
    stimulus
}
