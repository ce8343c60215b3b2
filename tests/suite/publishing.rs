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
    let grid = "rnd(die_size) + xl + (game == '5.0')|die_size=2,4|xl=1,2|game=3.6,5.0|--pivot|rows=die_size|--pivot|columns=game,xl";
    let head = [
        r#"! rowspan="2" data-sort-type="number" | Die size !! colspan="2" | NetHack 3.6 !!"#,
        "| XL 1 !!",
        "| XL 2 !!",
        "| XL 1",
    ];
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

#[test]
fn a_published_table_is_the_one_that_was_shown() {
    let sweep = "starting_inventory|monster=*|depth=40|method=exact|--only|wand of death|--format|wiki";
    assert_reads(
        sweep,
        &["\n| [[Orcus]] ||", "ranked by", "points it never occurs"],
        &["giant ant", "| never"],
    );
}

#[test]
fn a_wiki_table_sorts_its_figures_as_numbers_and_links_monsters_and_items() {
    let parts = ["! Monster !! data-sort-type=\"number\" | ", "\n| [[Archon]] ||", "\n| [[arch-lich]] ||"];
    assert_reads("resist|monster=Archon,arch-lich|--pivot|rows=monster|--format|wiki", &parts, &[]);
    assert_reads(
        "starting_inventory|monster=soldier|method=exact|--format|wiki",
        &["| [[ring mail]] ||"],
        &[],
    );
    assert_reads("resist|monster=Archon|source=wand,scroll|--format|wiki", &["| wand ||"], &["[["]);
    assert_reads("resist|monster=Archon,arch-lich|--format|markdown", &["| Archon |"], &["[["]);
}

#[test]
fn where_keeps_the_rows_that_meet_a_condition_on_a_figure_or_a_parameter() {
    let sweep = "rn2(n) == 0|n=2,4,50,200|method=exact|--where";
    assert_reads(
        &format!("{sweep}|chance < 5%"),
        &["\n50 2.0%", "\n200 0.5%", "2 of the 4 rows"],
        &["\n4 25"],
    );
    assert_reads(&format!("{sweep}|n % 4 == 0 && value > 0.1"), &["\n4 25%", "1 of the 4 rows"], &["\n200 "]);
    assert_reads(&format!("{sweep}|tries_50 > 1000"), &["0 of the 4 rows"], &["\n200 "]);
    assert_reads("chest|method=exact|--where|chance <= 25%|--top|1", &["\ngem 25%"], &["\nring", "\nwand"]);
    assert_reads(
        "resist|monster=Archon,newt|--where|monster.mr > 0|--format|wiki",
        &["[[Archon]]"],
        &["[[newt]]"],
    );
    assert_refused(&format!("{sweep}|chanse < 5%"), "did you mean \"chance\"?");
}

#[test]
fn neighbouring_columns_of_a_pivot_merge_where_they_are_equal() {
    let grid = "a + b / 3|a=1,2|b=0..5|--pivot|rows=a|--pivot|columns=b";
    assert_reads(grid, &["0 to 2 3 to 5\n1 1 2\n2 2 3\n"], &[]);
    assert_reads(&format!("{grid}|--pivot|merge=false"), &["1 1 1 1 2 2 2\n"], &[]);
}

#[test]
fn two_swept_parameters_give_a_grid() {
    let sweep = "rnd(a) + b|a=2,4,6|b=0,10|method=exact";
    assert_reads(sweep, &["0 10\n2 1.5 11.5\n4 2.5 12.5\n6 3.5 13.5\n"], &[]);
    assert_reads(&format!("{sweep}|--format|markdown"), &["| 6 | 3.5 | 13.5 |"], &[]);
    assert_eq!(crate::answers::answer(&format!("{sweep}|--format|csv")).lines().count(), 1 + 6);
}

#[test]
fn games_stand_side_by_side_with_the_digits_that_mean_something() {
    let parts =
        ["from 1 in 4.7 billion to 7.5%", "NetHack 3.6", "NetHack 5.0\n", "7.500% (3/40)", "7.317% (3/41)"];
    assert_reads("throne|game=3.4.3,3.6,5.0|luck=-13..13|method=exact", &parts, &["7.5000", "e-8"]);
    assert_reads("throne|game=3.6|luck=-3..13|only=wish", &["7.50% 3/40"], &["00000"]);
}

#[test]
fn a_headline_says_what_varies_and_where_its_ends_lie() {
    let parts =
        ["from 33.33% to 100%; lowest for enchantment = 6 to 7, and highest for enchantment = 4 to 5."];
    assert_reads("enchant_weapon|enchantment=4..7", &parts, &[]);
    assert_reads(
        "a * b|a=1,2|b=3,4",
        &["lowest for a = 1 with b = 3, and highest for a = 2 with b = 4."],
        &[],
    );
    assert_reads("a + 0 * b|a=1,2|b=3,4", &["lowest for a = 1, and highest for a = 2."], &[]);
}
