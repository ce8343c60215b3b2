//! What became of a claim, a log, and a comparison with the baseline.

use super::figures::{figure, percent, share, unseen};
use crate::report::number::{grouped, significant};
use crate::scenario::{Figure, Level};
use crate::stats::fit::Fit;
use crate::study::{ClaimVerdict, Difference, Summary};

/// A claim that holds though it is off by more than this share of itself is only a rough rounding.
const ROUGH: f64 = 0.25;

/// The difference from the baseline; between chances, in percentage points.
pub fn difference(difference: Difference, is_chance: bool) -> String {
    let (scale, unit) = if is_chance { (100.0, " points") } else { (1.0, "") };
    let (value, sign) = (scale * difference.value, if difference.value > 0.0 { "+" } else { "" });
    let Some(margin) = difference.interval.map(|bounds| scale * bounds.half_width()) else {
        return format!("{sign}{}{unit}", significant(value, 4));
    };
    // The margin has two digits, and the difference ends where it does.
    let places = (1.0 - libm::log10(margin).floor()).clamp(0.0, 12.0) as usize;
    format!("{sign}{value:.places$} ±{margin:.places$}{unit}")
}

/// "median", "standard deviation".
pub fn figure_name(figure: Figure) -> String {
    match figure {
        Figure::Sd => "standard deviation".to_owned(),
        Figure::Min => "lowest value".to_owned(),
        Figure::Max => "highest value".to_owned(),
        Figure::Quantile(level) if level != Level::MEDIAN => format!("{level}% point"),
        Figure::Tries(level) => format!("number of tries for a {level}% chance"),
        Figure::Difference => "difference from the baseline".to_owned(),
        figure => figure.name(),
    }
}

/// A claim that holds to its own digits may still be far from the truth, as 0 is from a mean of 0.4.
fn is_rough(claim: &ClaimVerdict, summary: &Summary) -> bool {
    let is_far = |(error, value): (f64, f64)| error.abs() > ROUGH * value.abs();
    claim.holds == Some(true)
        && summary.exact_mean.is_some()
        && claim.error.zip(claim.value).is_some_and(is_far)
}

/// A word or two, for a table.
pub fn claim_briefly(summary: &Summary) -> &'static str {
    match summary.claim {
        None => "",
        Some(claim) if is_rough(&claim, summary) => "is a rough rounding",
        Some(claim) => claim.name().unwrap_or("cannot be judged"),
    }
}

/// A formula may give one that is no chance at all.
pub fn claimed_chance(value: f64) -> String {
    if (0.0..=1.0).contains(&value) { share(value) } else { format!("{}%", figure(100.0 * value)) }
}

/// With `is_share`, the outcome's mean is a chance.
pub fn claim_in_full(summary: &Summary, is_share: bool) -> Option<String> {
    let claim = summary.claim?;
    let Some(value) = claim.value else {
        return Some("The claim fails: its formula gives no number.".into());
    };
    let of = if is_share && claim.figure == Figure::Mean { Figure::Chance } else { claim.figure };
    let what = figure_name(of);
    let Some(found) = summary.figure(of) else {
        return Some(format!("The claim of {} cannot be met: there is no {what}.", figure(value)));
    };
    let (value, truth) = match summary.odds.filter(|_| of == Figure::Chance) {
        Some(odds) => (claimed_chance(value), unseen(summary).unwrap_or_else(|| percent(odds, None))),
        None => (figure(value), figure(found)),
    };
    let is_plain = claim.figure == Figure::Mean;
    let (subject, it) = match is_plain {
        true => (format!("The claim of {value}"), format!("the {what}")),
        false => (format!("The claim of {value} for the {what}"), "it".to_owned()),
    };
    Some(match (claim.holds, summary.is_exact() || is_plain && summary.exact_mean.is_some()) {
        (None, _) => format!("{subject} cannot be judged from these trials."),
        _ if is_rough(&claim, summary) => format!("{subject} is only a rough rounding: {it} is {truth}."),
        (Some(true), false) => format!("{subject} holds, as far as the simulation can tell."),
        (Some(true), true) if value == truth => format!("{subject} holds."),
        (Some(true), true) => format!("{subject} holds, as a rounding of {truth}."),
        (Some(false), _) if value == truth => {
            format!("{subject} fails, by {}.", significant(claim.error.unwrap_or(0.0).abs(), 2))
        }
        (Some(false), true) => format!("{subject} fails: {it} is {truth}."),
        (Some(false), false) => format!("{subject} fails: the simulation gave {truth}."),
    })
}

pub fn fit_briefly(fit: &Fit) -> String {
    format!("{} (p = {})", fit.verdict(), significant(fit.p_value, 2))
}

pub fn fit_in_full(fit: &Fit) -> String {
    let log = format!("The log's {} events, with a mean of {},", grouped(fit.events), figure(fit.mean));
    let p = significant(fit.p_value, 2);
    match fit.impossible {
        Some(value) => format!("{log} cannot come from this rule: it never gives {value}."),
        None if fit.is_rejected() => {
            format!("{log} do not fit this rule: chance alone will not explain them (p = {p}).")
        }
        None if fit.p_value < Fit::DOUBTFUL => {
            format!("{log} are unusual for this rule (p = {p}); a longer log would tell.")
        }
        None => format!("{log} are consistent with this rule (p = {p}), which does not prove it."),
    }
}
