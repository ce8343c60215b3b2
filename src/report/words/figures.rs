//! Figures as people read them. A possible event is never shown as 0%, nor an uncertain one as 100%.

use crate::distribution::RAREST;
use crate::report::number::{grouped, significant, with_commas};
use crate::stats::figures::{Odds, simple_fraction};
use crate::stats::interval;
use crate::study::Summary;

/// The most decimals spent on keeping a chance off 0% or 100%.
pub const MOST_DECIMALS: usize = 8;

/// A mean or the like, to five digits, or to the unit if it is larger.
pub fn figure(number: f64) -> String {
    let is_large = (1e5..1e15).contains(&number.abs());
    with_commas(if is_large { format!("{number:.0}") } else { significant(number, 5) })
}

/// A chance in percent, to so many decimals or else to four digits, and more if it is near an end.
pub fn percent(odds: Odds, decimals: Option<usize>) -> String {
    let (hit, miss) = (100.0 * odds.hit, 100.0 * odds.miss);
    match (decimals, decimals_needed(odds)) {
        _ if hit == 0.0 || miss == 0.0 => format!("{hit:.0}%"),
        (Some(places), Some(needed)) => format!("{hit:.0$}%", places.max(needed)),
        (None, Some(needed)) if miss < 0.1 => format!("{}%", significant(hit, 3 + needed)),
        (_, None) if miss < hit => format!(">99.{}%", "9".repeat(MOST_DECIMALS)),
        _ => format!("{}%", significant(hit, 4)),
    }
}

/// The fewest decimals that keep a percentage off 0% and 100%, if any will.
pub fn decimals_needed(odds: Odds) -> Option<usize> {
    let nearest = 100.0 * odds.hit.min(odds.miss);
    (0..=MOST_DECIMALS).find(|&places| nearest * 10_f64.powi(places as i32) >= 1.0)
}

/// A share whose complement is not known more finely than by subtraction.
pub fn share(share: f64) -> String {
    percent(Odds { hit: share, miss: 1.0 - share }, None)
}

/// "1 in 121"; with more digits where few would make an uncertain event "1 in 1".
pub fn one_in(odds: Odds, decimals: Option<usize>) -> String {
    let many = 1.0 / odds.hit;
    let spelt = match decimals {
        _ if odds.hit == 0.0 => return "never".into(),
        _ if odds.miss == 0.0 => return "always".into(),
        _ if (1e4..1e15).contains(&many) => grouped(many.round() as u64),
        Some(places) if many < 1e4 => format!("{many:.places$}"),
        _ => significant(many, 4),
    };
    if spelt.parse() == Ok(1.0) {
        format!("all but 1 in {}", figure(1.0 / odds.miss))
    } else {
        format!("1 in {spelt}")
    }
}

/// "1 in 4.7 billion", for a chance that is too small to be read as a percentage.
pub fn remote(odds: Odds) -> Option<String> {
    let many: f64 =
        significant(1.0 / Some(odds.hit).filter(|hit| (1.1e-15..1e-6).contains(hit))?, 2).parse().ok()?;
    let (unit, name) =
        [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")].into_iter().find(|unit| many >= unit.0)?;
    Some(format!("1 in {} {name}", significant(many / unit, 2)))
}

/// A bound in place of a chance of 0 or 1 that is not certain: no trial went the other way, or the
/// solver cut off a tail that might.
pub fn unseen(summary: &Summary) -> Option<String> {
    let odds = summary.odds?;
    let Some(unassigned) = summary.unassigned else { return unanimous(odds.hit, summary.estimate?.trials) };
    let bound = unassigned.max(RAREST);
    let may_be_zero = summary.min.is_none_or(|min| min < 0) && summary.max.is_none_or(|max| max > 0);
    match odds {
        _ if !is_cut(summary) => None,
        Odds { hit: 0.0, .. } => Some(under(bound)),
        Odds { miss: 0.0, .. } if may_be_zero => Some(percent(Odds { hit: 1.0, miss: bound }, None)),
        _ => None,
    }
}

/// A chance that lies wholly in what the solver cut off.
pub fn under(unassigned: f64) -> String {
    format!("under {}%", significant(100.0 * unassigned.max(RAREST), 2))
}

/// Whether the solver cut off a tail.
pub fn is_cut(summary: &Summary) -> bool {
    summary.is_exact() && (summary.min.is_none() || summary.max.is_none())
}

/// A bound on the other result, where all the trials had the same one.
pub fn unanimous(hit: f64, trials: u64) -> Option<String> {
    let (bound, trials) = (interval::of_share(0, trials).high, grouped(trials));
    let nearly_all = Odds { hit: 1.0 - bound, miss: bound };
    match hit {
        0.0 => Some(format!("none in {trials} trials; under {}%", significant(100.0 * bound, 2))),
        1.0 => Some(format!("all of {trials} trials; over {}", percent(nearly_all, None))),
        _ => None,
    }
}

/// "8/9", if the number is a simple fraction or 1 in a whole number.
pub fn fraction(number: f64) -> Option<String> {
    let many = (1.0 / number.abs()).round();
    let is_one_in = (2.0..1e10).contains(&many) && (many * number.abs() - 1.0).abs() < 1e-14;
    let (above, below) = simple_fraction(number.abs()).or(is_one_in.then_some((1, many as u64)))?;
    Some(format!("{}{above}/{below}", if number < 0.0 { "-" } else { "" }))
}

/// Whether a fraction says more at a glance than a percentage does.
pub fn is_short_fraction(fraction: &str) -> bool {
    fraction.split_once('/').is_some_and(|(above, below)| above.len() + below.len() <= 5)
}

/// "always", "never", or a percentage.
pub fn chance(odds: Odds) -> String {
    certainty(odds).map_or_else(|| percent(odds, None), str::to_owned)
}

pub fn certainty(odds: Odds) -> Option<&'static str> {
    (odds.hit == 0.0).then_some("never").or((odds.miss == 0.0).then_some("always"))
}

/// Whether the outcome can have only one value, as far as is known.
pub fn is_certain(summary: &Summary) -> bool {
    summary.sd == Some(0.0) && unseen(summary).is_none() && !is_cut(summary)
}

/// Whether it is certain to be 0.
pub fn is_never(summary: &Summary) -> bool {
    summary.best_mean() == Some(0.0) && is_certain(summary)
}

/// Half of a 95% interval: "±0.1%".
pub fn margin(margin: f64, is_chance: bool) -> String {
    if is_chance {
        format!("±{}%", significant(100.0 * margin, 2))
    } else {
        format!("±{}", significant(margin, 2))
    }
}

/// "1 try", "1,000 tries".
pub fn counted(count: impl itoa::Integer, one: &str, many: &str) -> String {
    let count = grouped(count);
    format!("{count} {}", if count == "1" { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_certainty_reads_as_0_or_100_percent() {
        let of = |hit, miss, decimals| percent(Odds { hit, miss }, decimals);
        assert_eq!([of(0.0, 1.0, None), of(1.0, 0.0, Some(2))], ["0%", "100%"]);
        assert_eq!([of(8.0 / 9.0, 1.0 / 9.0, None), of(1e-9, 1.0, None)], ["88.89%", "1e-7%"]);
        assert_eq!([of(0.0003, 0.9997, Some(0)), of(0.999_997, 3e-6, Some(1))], ["0.03%", "99.9997%"]);
        assert_eq!([of(1.0, 1e-30, None), of(1e-30, 1.0, Some(1))], [">99.99999999%", "1e-28%"]);
        assert_eq!(one_in(Odds { hit: 0.999_99, miss: 1e-5 }, None), "all but 1 in 100,000");
    }

    #[test]
    fn a_remote_chance_is_told_as_odds() {
        let found = [2e-6, 1.0 / 1.2e6, 1.0 / 999.9e6, 2.133e-10, 1e-20]
            .map(|hit| remote(Odds { hit, miss: 1.0 - hit }));
        let told = [None, Some("1 in 1.2 million"), Some("1 in 1 billion"), Some("1 in 4.7 billion"), None];
        assert_eq!(found.each_ref().map(Option::as_deref), told);
    }

    #[test]
    fn a_fraction_is_given_only_where_it_is_true() {
        let found = [-3.5, 1.0 / 211_250.0, 2.0 / 211_251.0, 3.0, 0.0].map(fraction);
        assert_eq!(found, [Some("-7/2".into()), Some("1/211250".into()), None, None, None]);
    }

    #[test]
    fn an_event_never_seen_gets_a_bound() {
        assert_eq!(unanimous(0.0, 10_000).unwrap(), "none in 10,000 trials; under 0.048%");
    }
}
