//! The optimisations, each of which the tests also run without.

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Solve each output on its own part of the program.
    pub slices: bool,
    /// Work out a region of code once for each value of what it reads.
    pub regions: bool,
    /// Add up weights in arrays, where the values lie close together.
    pub dense: bool,
    /// Hold independent variables in tables of their own.
    pub factors: bool,
    /// Solve a loop whose states come round again as a graph.
    pub graphs: bool,
    /// Take a run of passes that are all alike in one go.
    pub acceleration: bool,
    /// Keep the states whose timer is not yet due apart for some passes.
    pub lookahead: bool,
    /// Let a state leave a loop once the loop can no longer change its results.
    pub early_exit: bool,
    /// Use those methods even on what is too small to gain by them, so that small tests reach them.
    pub eager: bool,
}

impl Tuning {
    pub const ALL: Self = Self {
        slices: true,
        regions: true,
        dense: true,
        factors: true,
        graphs: true,
        acceleration: true,
        lookahead: true,
        early_exit: true,
        eager: false,
    };

    /// The size from which a method pays.
    pub(super) fn threshold(self, size: u64) -> u64 {
        if self.eager { 1 } else { size }
    }
}
