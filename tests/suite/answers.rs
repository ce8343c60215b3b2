//! What a player reads: which outcome leads, in what words, and which rows of a sweep are shown.

use crate::workdir::Workdir;

const RULES: &str = "
## Does the charm take?
##
## Main outcome: !shrugs, the charm takes
##
## Held fixed: the charm has hit.
event charm {
    param power: 0..9 = 1
    outcome shrugs: whether \"the monster shrugs it off\" = rn2(9) >= power
    outcome backfires: whether \"the hero is hurt\" = power > 9
    outcome ends: \"the turn on which it wears off\" or 0 if \"it never took\" = shrugs ? 0 : 10 + rnd(3)
    tries \"charm\", \"charms\"
    if power == 0 { why_not \"the charm has no power\" }
    if power == 8 { caution \"So strong a charm can burst.\" }
}

## Main outcome: bonus, points of bonus
event lookup {
    param level: 1..30
    param blessed: bool = false
    outcome bonus = level / 10 + (blessed && level == 3)
}

## Main outcome: fate_wish, a wish is granted
event lamp {
    let roll = rn2(10)
    outcome fate = roll == 0 ? \"wish\" : roll < 7 ? \"smoke\" : \"angry djinni\"
}

event chest {
    param full: bool = true
    if full { give 1/4 \"gem\" + 1/2 \"ring\" + 1/8 2 \"wand\" }
}";

/// The arguments have `|` between them. Runs of spaces in the answer become one.
#[track_caller]
fn answer_with(args: &str, code: i32) -> String {
    let work = Workdir::new();
    work.write("my.rules", RULES);
    let fixed = ["ask", "--trials", "1000", "--seed", "1", "--rules", "my.rules"];
    let ran = work.run(&fixed.into_iter().chain(args.split('|')).collect::<Vec<_>>());
    assert_eq!(ran.code, Some(code), "{args}: {}", ran.stderr);
    let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    ran.stdout.lines().chain(ran.stderr.lines()).map(line).collect()
}

#[track_caller]
pub fn answer(args: &str) -> String {
    answer_with(args, 0)
}

/// The command ends with this code, and says these parts in this order and none of the others.
#[track_caller]
fn assert_ends(args: &str, code: i32, parts: &[&str], absent: &[&str]) {
    let answer = answer_with(args, code);
    let rest = parts.iter().try_fold(answer.as_str(), |rest, part| Some(rest.split_once(part)?.1));
    assert!(rest.is_some() && absent.iter().all(|part| !answer.contains(part)), "{args}:\n{answer}");
}

#[track_caller]
pub fn assert_reads(args: &str, parts: &[&str], absent: &[&str]) {
    assert_ends(args, 0, parts, absent);
}

#[track_caller]
pub fn assert_refused(args: &str, reason: &str) {
    assert_ends(args, 2, &[reason], &[]);
}

#[test]
fn the_main_outcome_leads_and_has_the_tries() {
    // (8/9)^6 is 0.493, and (8/9)^26 is 0.047.
    let parts = [
        "The charm takes: 11.11% (1/9), or 1 in 9.\nIt takes 6 charms for a 50% chance, and 26 for 95%.",
        "Shrugs 88.89% The monster shrugs it off.",
        "Held fixed: the charm has hit.",
        "The figures are exact. A simulation of the same rule (1,000 trials, seed 1) gave",
    ];
    assert_reads("charm", &parts, &["Backfires", "agree"]);
}

#[test]
fn a_failure_gets_no_tries() {
    let parts = ["The monster shrugs it off: 88.89% (8/9).\nThat is at", "The charm takes", "6 charms"];
    assert_reads("charm|--only|shrugs", &parts, &["1 charm"]);
}

#[test]
fn certainties_are_words() {
    assert_reads(
        "charm|power=0",
        &["The charm takes: never.\nThat is because the charm has no power."],
        &["charms", "0%", "Backfires"],
    );
    assert_reads("charm|power=9", &["The charm takes: always."], &["charms", "100%", "because"]);
    assert_reads("charm|--only|backfires", &["The hero is hurt: never."], &[]);
}

#[test]
fn a_caution_comes_first_and_names_its_points() {
    assert_reads("charm|power=8", &["So strong a charm can burst.", "The charm takes"], &[]);
    assert_reads("charm|power=7,8", &["At power = 8: So strong a charm can burst."], &[]);
    assert_reads("charm|power=8|--format|wiki", &["So strong a charm can burst."], &[]);
    assert_reads("charm|power=7", &[], &["burst"]);
}

#[test]
fn an_event_with_no_draws_shows_no_trials() {
    assert_reads("lookup|level=12", &["Points of bonus: 1.\n"], &["trial", "seed", "imulat", "always"]);
    assert_reads("lookup|level=1..30", &["1 to 9 0\n10 to 19 1\n20 to 29 2\n30 3\n"], &["seed", "imulat"]);
    assert_reads(
        "charm|power=1,2|method=exact",
        &["The figures are exact."],
        &["compared", "imulat", "seed"],
    );
}

#[test]
fn a_zero_that_stands_for_never_is_pointed_out() {
    assert_reads("charm|--only|ends", &["1.3333 on average", "zeros (88.89%); without them it is 12."], &[]);
    assert_reads("charm|power=1,2", &["0 if it never took. Its figures count those zeros."], &[]);
}

#[test]
fn the_scenario_says_what_leads() {
    assert_reads("charm|until=!shrugs|--only|ends", &["wears off, on the last try: 12 on average."], &[]);
    assert_reads("charm|--outcome|long=ends > 12", &["Long: 3.704% (1/27)", "The charm takes 11.11%"], &[]);
    assert_reads(
        "charm|until=!shrugs",
        &["Tries needed: 9 on average.\nIt takes 6 charms", "26 for 95%"],
        &[],
    );
    assert_reads(
        "charm|until=!shrugs|max_tries=2",
        &["Success within 2 tries: 20.99% (17/81)"],
        &["It takes"],
    );
}

#[test]
fn under_repeat_the_chance_of_at_least_once_stands_beside_the_mean() {
    let parts = ["The charm takes: 0.22222 times in 2 plays, on average.", "at least once is 20.99% (17/81)"];
    assert_reads("charm|repeat=2", &parts, &[]);
    assert_reads("charm|repeat=2|power=1,3|method=exact", &["Mean At least once", "3 0.6667 55.56%"], &[]);
}

#[test]
fn items_are_one_ranked_list() {
    assert_reads(
        "chest|method=exact",
        &["ring 50.0% 1/2 0.50\ngem 25.0% 1/4 0.25\nwand 12.5% 1/8 0.25\n"],
        &[],
    );
    assert_reads("chest|--top|1", &["ring", "Only the first 1"], &["gem"]);
    assert_reads("chest", &["The likeliest item: ring (50%)."], &[]);
    assert_reads("chest|full=false", &["Items: none."], &["Note"]);
    let grid = "chest|full=true,false|--pivot|rows=outcome|--pivot|columns=full|--pivot|figure=chance";
    assert_reads(grid, &["gem 25% never"], &[]);
}

#[test]
fn the_words_of_an_outcome_are_one_ranked_list() {
    let list = "Fate Chance Fraction\nsmoke 60% 3/5\nangry djinni 30% 3/10\nwish 10% 1/10\n";
    assert_reads("lamp|method=exact", &["A wish is granted: 10% (1/10)", list], &["fate_"]);
    assert_reads("lamp|method=exact|--only|fate", &["The likeliest fate: smoke (60%).", list], &["granted"]);
    assert_reads("lamp|--only|fate_smoke", &["Fate is “smoke”: 60% (3/5)."], &["wish"]);
}

#[test]
fn a_sweep_has_the_tries_of_a_chance_and_the_quantiles_of_a_count() {
    let of_chance =
        ["Chance Fraction Tries for 50% Tries for 95%", "2 50.00% 1/2 1 5\n121 0.83% 1/121 84 361\n"];
    assert_reads("one_in(n)|n=[2,121]|method=exact", &of_chance, &[]);
    let of_count = ["Mean Median 90% at most 95% at most", "20 10.5 10 18 19\n100 50.5 50 90 95\n"];
    assert_reads("rnd(n)|n=[20,100]|method=exact|--quantiles|90", &of_count, &[]);
}

#[test]
fn a_point_at_which_the_condition_cannot_hold_is_ruled_out() {
    assert_ends("rnd(n)|n=3,5|given=value > 3", 2, &["rules out 1 of 2", "3 ruled out\n5 4.5"], &["failed"]);
    assert_ends("rnd(n)|n=3,5|given=value > 3|--pivot|rows=n", 2, &["3 ruled out\n5 4.5"], &["failed"]);
}

#[test]
fn a_claims_sentence_is_true() {
    assert_reads("one_in(3)|--claim|value=0", &["The claim of"], &["holds"]);
    assert_reads("one_in(3)|--claim|value=33%", &["The claim of 33% holds, as a rounding of 33.33%."], &[]);
    assert_reads("one_in(3)|--claim|value=30%", &["The claim of 30% fails: the chance is 33.33%."], &[]);
}

#[test]
fn rank_and_top_choose_the_rows_and_leave_the_csv_alone() {
    let sweep = "rnd(abs(n) + 1)|n=-2..4|method=exact";
    assert_reads(&format!("{sweep}|--top|2"), &["most\n4 3.0 3 5\n3 2.5 2 4\nThe rows"], &[]);
    assert_reads(
        &format!("{sweep}|--rank|lowest value|--top|2"),
        &["most\n0 1.0 1 1\n-1 1.5 1 2\nThe rows"],
        &[],
    );
    let csv = format!("{sweep}|--format|csv");
    assert_eq!(answer(&format!("{csv}|--rank|lowest|--top|2")), answer(&csv));
    assert_refused(&format!("{sweep}|--rank|valeu"), "did you mean \"value\"?");
}

#[test]
fn a_ranking_covers_the_whole_of_a_very_long_sweep() {
    let sweep = "0 - abs(n - 22222)|n=1..30000|method=exact|--top|3";
    assert_reads(sweep, &["22222 0\n22221 -1\n22223 -1\n", "first 3 of 30,000"], &[]);
}

#[test]
fn a_run_shows_rows_from_all_over_a_sweep_or_else_its_best() {
    let work = Workdir::new();
    work.write("numbers.toml", "expr = 'rnd(n)'\nmethod = 'exact'\nparams.n = '1..1000'");
    let numbers = work.ok(&["run", "numbers.toml"]);
    assert!(numbers.contains("   1000  500.5") && numbers.contains("14 of the 1,000 points"), "{numbers}");

    work.write("names.toml", include_str!("../../scenarios/loot/wands-of-death.toml"));
    let names = work.ok(&["run", "names.toml"]);
    let first = names.lines().skip_while(|line| !line.trim().starts_with("Monster")).nth(1).unwrap();
    assert!(
        first.contains("Orcus") && first.contains("always") && !names.contains(" giant ant  "),
        "{names}"
    );
}
