//! The optimisations, each of which the tests also run without.

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Put locations around the draws, and not only at the choices and where ways meet.
    pub draw_locations: bool,
    /// Leave a loop that has no choice in it to the solver, if it has no tail.
    pub whole_loops: bool,
    /// Let moves skip the nodes that only hand on to another.
    pub skips: bool,
    /// Sort each cycle by its widest variable.
    pub arranging: bool,
    /// Solve a wide cycle by value iteration.
    pub sweeps: bool,
    /// Begin branch and bound from a tactic that local search has found.
    pub local_search: bool,
    /// Sweep even a cycle that is too small to gain by it, so that small tests reach the sweeps.
    pub eager: bool,
}

impl Tuning {
    pub const ALL: Self = Self {
        draw_locations: true,
        whole_loops: true,
        skips: true,
        arranging: true,
        sweeps: true,
        local_search: true,
        eager: false,
    };
}
