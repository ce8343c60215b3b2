//! `total(x)` in a scenario's outcomes.

use crate::answers::{answer, assert_reads, assert_refused};
use crate::workdir::{number, rows};

#[track_caller]
fn assert_mean(args: &str, outcome: &str, mean: f64) {
    let rows = rows(&answer(&format!("{args}|--format|csv")));
    let row = rows.iter().find(|row| row["outcome"] == outcome).expect(args);
    assert!((number(row, "exact_mean") - mean).abs() < 1e-9 && row["verdict"] == "agrees", "{args}: {row:?}");
}

#[test]
fn a_total_is_the_sum_over_the_plays() {
    // Two dice make 10 or more in 6 ways of 36.
    assert_mean("1d6|repeat=2|--outcome|high=total(value) >= 10", "high", 6.0 / 36.0);
    assert_mean("1d6|repeat=2|--outcome|sum=total(value)|--outcome|high=sum >= 10", "high", 6.0 / 36.0);
    assert_mean("1d6|repeat=3|--outcome|pair=total(value == 6) == 2", "pair", 15.0 / 216.0);
    assert_mean("1d6|repeat=2|--outcome|beats=total(value) > 2d6", "beats", (1296.0 - 146.0) / 2592.0);
    assert_mean("1d6|--outcome|high=total(value) >= 5", "high", 1.0 / 3.0);
    assert_mean("chest|repeat=2|--outcome|rich=total(ring) + total(gem) == 4", "rich", 1.0 / 64.0);
    let fate = r#"1d6|repeat=2|--outcome|roll=total(value) == 7 ? "win" : "lose""#;
    assert_mean(fate, "roll_win", 1.0 / 6.0);
}

#[test]
fn a_total_counts_the_plays_that_are_kept_and_the_tries_that_are_made() {
    assert_mean("1d6|repeat=2|given=value > 4|--outcome|top=total(value) == 12", "top", 0.25);
    // Six rolls on average, of 3.5 each.
    assert_mean("1d6|until=value == 6|--outcome|sum=total(value)", "sum", 21.0);
}

#[test]
fn a_total_is_told_as_one_chance_and_a_condition_on_each_play_points_to_it() {
    assert_reads("1d6|repeat=2|--outcome|high=total(value) >= 10", &["High: 16.67% (1/6)"], &["times in"]);
    assert_reads("1d6|repeat=2|--outcome|high=value >= 10", &["asked of each play alone", "total(...)"], &[]);
    assert_reads("1d6|repeat=2|--outcome|high=value >= 5", &["in a single play", "total(...)"], &["Note"]);
}

#[test]
fn a_total_is_refused_where_one_play_is_meant() {
    assert_refused("1d6|repeat=2|--outcome|more=total(value) > value", "mixes a total");
    assert_refused("1d6|repeat=2|--outcome|twice=total(total(value))", "asked of each play");
    assert_refused("1d6|repeat=2|--outcome|sum=total(value)|given=sum > 3", "asked of each play");
    assert_refused("1d6|until=total(value) > 9", "asked of each play");
    assert_refused("total(1d6)", "[outcomes]");
}
