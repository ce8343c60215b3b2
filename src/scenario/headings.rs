//! The headings of the result files. They are here because those files are also valid input.

pub const SCENARIO: &str = "scenario";
pub const GAME: &str = "game";
pub const POINT: &str = "point";
pub const OUTCOME: &str = "outcome";
pub const PARAM_PREFIX: &str = "param_";

/// Ahead of the parameters.
pub const LEADING: [&str; 4] = [SCENARIO, "event", GAME, POINT];

pub const DISTRIBUTION: [&str; 9] =
    ["value", "count", "trials", "simulated", "ci_low", "ci_high", "exact", "at_most", "at_least"];

pub const SUMMARY: [&str; 21] = [
    "trials",
    "seed",
    "mean",
    "mean_low",
    "mean_high",
    "exact_mean",
    "sd",
    "min",
    "p05",
    "median",
    "p95",
    "max",
    "chance",
    "tries_50",
    "tries_95",
    "unassigned",
    "verdict",
    "p_bound",
    "claim",
    "claim_verdict",
    "note",
];

// Groups that follow the summary's columns in the scenarios that have use for them.
pub const CLAIMED: [&str; 1] = ["claim_error"];
pub const COMPARED: [&str; 3] = ["difference", "difference_low", "difference_high"];
pub const OBSERVED: [&str; 4] = ["observed_events", "observed_mean", "observed_p", "observed_verdict"];
pub const CLAIMED_FIGURE: [&str; 1] = ["claim_figure"];
pub const FRACTION: [&str; 2] = ["chance_numerator", "chance_denominator"];

fn is_reserved(key: &str) -> bool {
    key == OUTCOME || [&LEADING[..], &DISTRIBUTION, &SUMMARY].iter().any(|group| group.contains(&key))
}

pub fn is_ours(key: &str) -> bool {
    let key = key.strip_prefix(RESULT_PREFIX).unwrap_or(key);
    is_reserved(key)
        || [&CLAIMED[..], &CLAIMED_FIGURE, &COMPARED, &OBSERVED, &FRACTION]
            .iter()
            .any(|group| group.contains(&key))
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
