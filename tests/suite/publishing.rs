//! Wiki and Markdown tables, as an editor pastes them.

use crate::answers::{assert_reads, assert_refused};

#[test]
fn a_caption_names_the_game_and_every_fixed_value_that_matters() {
    let args = "resist|monster=Archon|source=wand,scroll|game=3.6|--pivot|rows=source|--format|wiki";
    assert_reads(
        args,
        &["NetHack 3.6, with monster = Archon.", "MR = 80", "monster level = 19", "Held fixed"],
        &["imulated", "XL"],
    );
}

#[test]
fn a_simulated_table_says_so_and_shows_no_noise() {
    // 1,000 trials give a half to within 3 points.
    let args = "one_in(n)|n=2,4|method=simulate|--pivot|rows=n|--format|markdown";
    assert_reads(args, &["Simulated (1,000 trials, seed 1), to within about ±3.1%."], &[".0%", ".5%"]);
    let table = crate::answers::answer(args);
    assert!(table.lines().filter(|line| line.starts_with("| ")).all(|line| !line.contains('.')), "{table}");
}

#[test]
fn the_protection_grid_has_the_wikis_twenty_rows() {
    let grid = "protection_cast|xl=1..30|ac=-29..10|casts=1..9|--pivot|rows=xl,ac|--pivot|columns=casts";
    let table = crate::answers::answer(&format!("{grid}|--format|markdown"));
    assert_eq!(table.lines().filter(|line| line.starts_with("| ")).count(), 1 + 20, "{table}");
    assert!(table.contains("| 16 to 30 | 1 to 10 | 5 | 9 | 12 | 14 | 16 | 17 | 18 | 19 | 20 |"), "{table}");
    assert_reads("lookup|level=1..3|--pivot|rows=level|--pivot|merge=false", &["1 0\n2 0\n3 0\n"], &[]);
}

#[test]
fn headings_have_two_levels_and_can_be_relabelled() {
    let grid =
        "rnd(die_size) + xl|die_size=2,4|xl=1,2|game=3.6,5.0|--pivot|rows=die_size|--pivot|columns=game,xl";
    let head = [r#"! rowspan="2" | Die size !! colspan="2" | NetHack 3.6 !!"#, "! XL 1 !! XL 2 !! XL 1"];
    assert_reads(&format!("{grid}|--format|wiki"), &head, &[]);
    let relabelled = format!("{grid}|--label|xl=Level|--label|3.6=Old|--format|markdown");
    assert_reads(&relabelled, &["| Old: Level 1 | Old: Level 2 | NetHack 5.0: Level 1 |"], &[]);
    assert_refused(&format!("{grid}|--label|die_sise=Die"), "did you mean \"die_size\"?");
}

#[test]
fn a_figure_sorts_as_a_number() {
    let cells = [r#"| 500 || data-sort-value="0.002" | 0.2% || data-sort-value="0.002" | 1/500"#];
    assert_reads("one_in(n)|n=[2,500]|--format|wiki", &cells, &[]);
}

#[test]
fn a_pivot_can_be_by_value_and_in_fractions() {
    let grid = "d(n, 2)|n=1,2|--pivot|rows=value|--pivot|columns=n|--pivot|style=fraction";
    assert_reads(grid, &["1 1/2 0\n2 1/2 1/4\n3 0 1/2\n4 0 1/4\n"], &[]);
    assert_reads(&format!("{grid}|--pivot|figure=at_least"), &["1 1 1\n2 1/2 1\n3 0 3/4\n4 0 1/4\n"], &[]);
    assert_reads(
        &format!("{grid}|--pivot|figure=at_most|--format|csv"),
        &["value,n 1,n 2\n1,0.5,0\n", "3,1,0.75\n"],
        &[],
    );
    assert_refused(&format!("{grid}|--pivot|figure=median"), "a grid by value holds chances");
}

#[test]
fn a_pivot_with_no_outcome_is_of_the_main_one() {
    assert_reads(
        "charm|power=0,3|--pivot|rows=power",
        &["The charm takes (chance)", "0 never\n3 33.33%"],
        &[],
    );
}

#[test]
fn a_distribution_is_a_table_too() {
    let rows = ["| 2d2 | Chance | This or less | This or more |", "| 3 | 50% | 75% | 75% |"];
    assert_reads("2d2|--distribution|--format|markdown", &rows, &[]);
    assert_reads(
        "2d2|--distribution|--format|wiki",
        &["{| class=\"wikitable", "| 3 || data-sort-value=\"0.5\" | 50%"],
        &[],
    );
}

#[test]
fn ask_prints_every_format_that_it_offers() {
    assert_reads("2d2|--format|html", &["<!doctype html>", "<b>3</b> on average"], &["summary.csv"]);
    assert!(crate::answers::answer("2d2|--format|xlsx").starts_with("PK"));
}
