//! The optimisations, each of which the tests also run without.

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Use the processor's wide vectors. The counts are the same without.
    pub vectors: bool,
    /// Hold values in 8 or 16 bits where their bounds allow, and a long array's flags in one.
    pub narrow_lanes: bool,
    /// Cut small dice from 16-bit words, several to a word.
    pub packed_draws: bool,
    /// Decide a die that is only compared with a number from a few bits.
    pub bit_chances: bool,
    /// Divide by a constant by multiplying.
    pub reciprocals: bool,
    /// Turn branches that only add constants into arithmetic.
    pub counters: bool,
    /// Run a cheap arm or pass over all lanes and pick the results.
    pub masking: bool,
    /// Run a rare arm or pass over just the lanes that take it.
    pub gathering: bool,
    /// Move lanes, and read short tables and arrays, a vector at a time.
    pub shuffles: bool,
    /// Count few, mostly equal or close values without the general histogram.
    pub quick_tallies: bool,
}

impl Tuning {
    pub const ALL: Self = Self {
        vectors: true,
        narrow_lanes: true,
        packed_draws: true,
        bit_chances: true,
        reciprocals: true,
        counters: true,
        masking: true,
        gathering: true,
        shuffles: true,
        quick_tallies: true,
    };
}
