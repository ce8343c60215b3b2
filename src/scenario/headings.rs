//! The headings of the result files. They are here because those files are also valid input.

use itertools::chain;

pub const SCENARIO: &str = "scenario";
pub const GAME: &str = "game";
pub const POINT: &str = "point";
pub const OUTCOME: &str = "outcome";
pub const PARAM_PREFIX: &str = "param_";

/// Ahead of the parameters.
pub const LEADING: [&str; 4] = [SCENARIO, "event", GAME, POINT];

/// Headings that go together, with their meaning in Markdown, which the docs and the workbook both show.
pub type Columns = &'static [(&'static [&'static str], &'static str)];

pub const NUMBERED: Columns =
    &[(&[POINT], "The number of this combination of a game and parameters, counting from 1.")];

#[rustfmt::skip]
pub const DISTRIBUTION: Columns = &[
    (&["value"], "One value of the outcome."),
    (&["count", "trials"], "How often it came up, and in how many trials."),
    (&["simulated", "ci_low", "ci_high"], "Its share of the trials, with a 95% interval."),
    (&["exact"], "Its exact chance."),
    (&["at_most", "at_least"], "The chance of this value or less, and the chance of this value or more."),
];

#[rustfmt::skip]
pub const SUMMARY: Columns = &[
    (&["trials", "seed"], "How many trials were kept, and the seed that repeats them."),
    (&["mean", "mean_low", "mean_high"],
        "The simulated mean, and its 95% interval if there were enough trials to trust one."),
    (&["exact_mean"],
        "The exact mean. For an outcome that is 1 for yes and 0 for no, the mean is the chance of a yes."),
    (&["sd"], "The standard deviation."),
    (&["min"], "The lowest value. It is empty if the solver cut off that tail."),
    (&["p05", "median", "p95"], "The lowest value that the outcome stays at or under 5%, 50% and 95% of the time."),
    (&["max"], "The highest value. It is empty if the solver cut off that tail."),
    (&["chance"], "The chance that the outcome is not 0."),
    (&["tries_50", "tries_95"],
        "How many tries it takes for a 50% and a 95% chance that the outcome is not 0 at least once. For the \
         outcome `tries` of `until`, it is the chance that the condition has been met."),
    (&["unassigned"], "How much probability the solver cut off. It is at most 1e-12."),
    (&["verdict", "p_bound"],
        "Whether the simulation matches the exact answer (`agrees`, `disagrees`, `not compared` or `failed`), and \
         the bound behind that verdict."),
    (&["claim", "claim_verdict"], "The claimed figure, and whether it `holds` or `fails`."),
    (&["note"], "Why the point failed, or anything else that you should know about the row."),
];

// Groups that follow the summary's columns, most of them only in the scenarios that have use for them.
const FRACTION: Columns = &[(
    &["chance_numerator", "chance_denominator"],
    "The exact `chance` as a fraction, if it is a simple one.",
)];
const CLAIMED: Columns = &[(&["claim_error"], "With a claim: the claimed figure less the true one.")];
const CLAIMED_FIGURE: Columns =
    &[(&["claim_figure"], "With a claim that is not of the mean: which figure it is of.")];
const COMPARED: Columns = &[(
    &["difference", "difference_low", "difference_high"],
    "With `baseline`: this mean less the baseline's, and its 95% interval if either was simulated.",
)];
const OBSERVED: Columns = &[(
    &["observed_events", "observed_mean", "observed_p", "observed_verdict"],
    "With a log: how many events it has, their mean, and how well they fit the rule.",
)];
const AIMED: Columns = &[(
    &["bound"],
    "With a choice, for the outcome that is aimed at: the best mean for a player who sees everything.",
)];
pub const FURTHER: [Columns; 6] = [FRACTION, CLAIMED, CLAIMED_FIGURE, COMPARED, OBSERVED, AIMED];
/// These stand for the headings of any level.
pub const LEVELS: Columns = &[(
    &["p90", "tries_90"],
    "With `quantiles`: the same as `p95` and `tries_95`, at each level that you asked for.",
)];

/// It ends every summary.
pub const SIMULATED_CHANCE: &str = "simulated_chance";
pub const LAST: Columns = &[(
    &[SIMULATED_CHANCE],
    "Always there, and last: the share of the trials in which the outcome was not 0.",
)];

pub fn names(columns: Columns) -> impl Iterator<Item = &'static str> {
    columns.iter().flat_map(|column| column.0).copied()
}

fn is_reserved(key: &str) -> bool {
    chain!(LEADING, [OUTCOME], names(DISTRIBUTION), names(SUMMARY)).any(|name| name == key)
}

pub fn is_ours(key: &str) -> bool {
    let key = key.strip_prefix(RESULT_PREFIX).unwrap_or(key);
    is_reserved(key) || FURTHER.into_iter().chain([LAST]).flat_map(names).any(|name| name == key)
}

/// Whether someone might head a column so, hoping to set it for each row.
pub fn could_be_meant(key: &str) -> bool {
    ["trials", "seed", "event"].contains(&key)
}

/// A parameter named like one of the standing columns gives way to it.
pub fn of_parameter(name: &str) -> String {
    if is_reserved(&name.to_lowercase()) { format!("{PARAM_PREFIX}{name}") } else { name.to_owned() }
}

const RESULT_PREFIX: &str = "result_";

/// One of the further columns gives way to a parameter that has its name.
pub fn of_further(name: &str, is_taken: bool) -> String {
    if is_taken { format!("{RESULT_PREFIX}{name}") } else { name.to_owned() }
}
