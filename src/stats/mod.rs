//! Intervals, verdicts and the figures that sum up a distribution.
//!
//! Logarithms come from `libm`, whose results are the same on every processor. Of statrs only
//! `Normal` and `ChiSquared` are used: its binomial, beta and Student's t go wrong or hang at
//! our numbers of trials.

pub mod confidence;
pub mod figures;
pub mod fit;
pub mod interval;
pub mod verdict;
