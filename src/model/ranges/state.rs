//! An abstract state: a range for each slot, and bounds on the differences between a few counters.

use super::{Range, Reals};
use crate::ir::Scalar;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::rc::Rc;

/// No bound on a difference. Sums of a few of these do not overflow.
pub(super) const UNBOUNDED: i128 = 1 << 100;

#[derive(Clone, Debug)]
pub struct State {
    /// Slots are shared between states in chunks, so that a branch in a large model is cheap.
    chunks: Vec<Rc<[Range]>>,
    /// The base-2 logarithm of the slots in a chunk.
    shift: u32,
    /// The slots whose differences are kept.
    related: Rc<[usize]>,
    /// Row `i`, column `j` bounds `related[i] - related[j]` from above.
    differences: Vec<i128>,
}

impl State {
    pub(super) fn new(ranges: &[Range], related: Rc<[usize]>) -> Self {
        let shift = (ranges.len().max(1).ilog2() / 2).max(5) - 1;
        let differences = vec![UNBOUNDED; related.len() * related.len()];
        Self { chunks: ranges.chunks(1 << shift).map(Rc::from).collect(), shift, related, differences }
    }

    /// What copying or joining the state costs, in statements.
    pub(super) fn weight(&self) -> u64 {
        1 + (self.chunks.len() / 32 + self.differences.len() / 24) as u64
    }

    pub fn get(&self, slot: usize) -> Range {
        self.chunks[slot >> self.shift][slot & ((1 << self.shift) - 1)]
    }

    fn put(&mut self, slot: usize, range: Range) {
        if self.get(slot) != range {
            Rc::make_mut(&mut self.chunks[slot >> self.shift])[slot & ((1 << self.shift) - 1)] = range;
        }
    }

    pub(super) fn has_relations(&self) -> bool {
        !self.related.is_empty()
    }

    fn position(&self, slot: usize) -> Option<usize> {
        self.related.iter().position(|&related| related == slot)
    }

    /// The upper bound on `related[i] - related[j]`.
    fn most(&self, i: usize, j: usize) -> i128 {
        let implied = self.get(self.related[i]).bounds().1 - self.get(self.related[j]).bounds().0;
        if i == j { 0 } else { self.differences[i * self.related.len() + j].min(implied) }
    }

    /// The range of `first - second`, if their difference is kept.
    pub(super) fn difference(&self, first: usize, second: usize) -> Option<Range> {
        let (i, j) = (self.position(first)?, self.position(second)?);
        Some(Range::Ints(-self.most(j, i), self.most(i, j)))
    }

    /// Each pair of slots whose difference has an upper bound that their ranges do not imply.
    pub fn relations(&self) -> impl Iterator<Item = (usize, usize, i128)> {
        self.pairs().filter_map(|(i, j)| {
            let (first, second) = (self.related[i], self.related[j]);
            let bound = self.most(i, j);
            (i != j && bound < self.get(first).bounds().1 - self.get(second).bounds().0)
                .then_some((first, second, bound))
        })
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let count = self.related.len();
        (0..count).flat_map(move |i| (0..count).map(move |j| (i, j)))
    }

    /// Gives a slot a new value that is related to no other.
    pub fn set(&mut self, slot: usize, range: Range) {
        self.set_offset(slot, range, None);
    }

    /// Gives a slot a new value, which `from` may say is another slot's old value plus an offset.
    pub(super) fn set_offset(&mut self, slot: usize, range: Range, from: Option<(usize, Range)>) {
        if let Some(i) = self.position(slot) {
            let count = self.related.len();
            let source = from.and_then(|(source, offset)| Some((self.position(source)?, offset.bounds())));
            let bounds: Vec<(i128, i128)> = (0..count)
                .map(|j| match source {
                    Some((k, (low, high))) => (self.most(k, j) + high, self.most(j, k) - low),
                    None => (UNBOUNDED, UNBOUNDED),
                })
                .collect();
            for (j, (above, below)) in bounds.into_iter().enumerate() {
                self.differences[i * count + j] = above;
                self.differences[j * count + i] = below;
            }
        }
        self.put(slot, range);
    }

    /// Keeps only the values of a slot that lie in a range. `None` if that leaves no state.
    pub(super) fn narrow(&mut self, slot: usize, to: Range) -> Option<()> {
        let range = self.get(slot).meet(to)?;
        self.put(slot, range);
        let Some(i) = self.position(slot) else { return Some(()) };
        let (low, high) = range.bounds();
        for j in 0..self.related.len() {
            let implied = Range::Ints(low - self.most(i, j), high + self.most(j, i));
            self.put(self.related[j], self.get(self.related[j]).meet(implied)?);
        }
        Some(())
    }

    /// Keeps only the states in which `first - second <= bound`.
    pub(super) fn bound_difference(&mut self, first: usize, second: usize, bound: i128) -> Option<()> {
        let (Some(a), Some(b)) = (self.position(first), self.position(second)) else { return Some(()) };
        if bound + self.most(b, a) < 0 {
            return None;
        }
        let through = |(i, j)| self.most(i, j).min(self.most(i, a) + bound + self.most(b, j));
        self.differences = self.pairs().map(through).collect();
        self.narrow(first, self.get(first))?;
        self.narrow(second, self.get(second))
    }

    /// Takes back what widening added to a range, where a difference still bounds it.
    pub(super) fn tighten(&mut self) {
        for &slot in self.related.clone().iter() {
            self.narrow(slot, self.get(slot));
        }
    }

    /// The slots whose ranges may differ between two states.
    fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let chunks = self.chunks.iter().zip(&other.chunks).enumerate();
        chunks
            .filter(|(_, (a, b))| !Rc::ptr_eq(a, b))
            .flat_map(|(at, (chunk, _))| (at << self.shift..).take(chunk.len()))
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        self.unshared(other).all(|slot| self.get(slot).covers(other.get(slot)))
            && self.pairs().all(|(i, j)| other.most(i, j) <= self.most(i, j))
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.differences = self.pairs().map(|(i, j)| self.most(i, j).max(other.most(i, j))).collect();
        for (mine, theirs) in self.chunks.iter_mut().zip(&other.chunks) {
            if !Rc::ptr_eq(mine, theirs) && mine != theirs {
                Rc::make_mut(mine).iter_mut().zip(theirs.iter()).for_each(|(a, b)| *a = a.join(*b));
            }
        }
    }

    /// Joins, and moves every bound that grew out to the next landmark, so that growth comes to an end.
    pub(super) fn widen(&mut self, other: &Self, types: &[Scalar], landmarks: &Landmarks) {
        let count = self.related.len();
        for (i, j) in self.pairs() {
            let kept = &mut self.differences[i * count + j];
            if other.most(i, j) > *kept {
                *kept = if other.most(i, j) <= 1 && !landmarks.is_empty() {
                    other.most(i, j).max(-1)
                } else {
                    UNBOUNDED
                };
            }
        }
        for slot in self.unshared(other).filter(|&slot| slot < types.len()).collect::<Vec<_>>() {
            let old = self.get(slot);
            self.put(slot, landmarks.widen(old, old.join(other.get(slot)), types[slot]));
        }
    }
}

/// The bounds that the program's conditions have tested, which are likely ends of ranges.
#[derive(Default)]
pub(super) struct Landmarks {
    ints: BTreeSet<i128>,
    reals: Vec<f64>,
    /// The same few ranges are noted in every pass, and this is the quicker look-up.
    noted: FxHashSet<(i128, i128)>,
}

impl Landmarks {
    const MOST: usize = 200;

    fn is_empty(&self) -> bool {
        self.ints.is_empty()
    }

    pub fn note(&mut self, range: Range) {
        match range {
            Range::Ints(low, high) if self.ints.len() < Self::MOST && self.noted.insert((low, high)) => {
                self.ints.extend([0, low - 1, low, high, high + 1]);
            }
            Range::Reals(Reals { low, high, .. }) if self.reals.len() < Self::MOST => {
                for end in [0.0, low, high] {
                    if !self.reals.contains(&end) {
                        self.reals.push(end);
                    }
                }
            }
            _ => {}
        }
    }

    fn widen(&self, old: Range, new: Range, ty: Scalar) -> Range {
        if let (Range::Reals(old), Range::Reals(mut new)) = (old, new) {
            let marks = || self.reals.iter().map(|&mark| ty.to_float(ty.of_float(mark)));
            if new.low < old.low {
                new.low = marks().filter(|&mark| mark <= new.low).fold(f64::NEG_INFINITY, f64::max);
            }
            if new.high > old.high {
                new.high = marks().filter(|&mark| mark >= new.high).fold(f64::INFINITY, f64::min);
            }
            return Range::Reals(new);
        }
        let ((mut low, mut high), (least, most)) = (new.bounds(), ty.range());
        if low < old.bounds().0 {
            low = self.ints.range(..=low).next_back().map_or(least, |&mark| mark.max(least)).min(low);
        }
        if high > old.bounds().1 {
            high = self.ints.range(high..).next().map_or(most, |&mark| mark.min(most)).max(high);
        }
        Range::Ints(low, high)
    }
}
