//! Opens the results in LibreOffice Calc, and checks the values and types that come back.

use std::process::Command;

use crate::workdir::Workdir;
use calamine::{Data, Reader, Xlsx, open_workbook};

/// Import options: separator, quote, UTF-8, first line, column types, language, quoted fields are
/// not forced to text, and dates and other special numbers are detected.
const ENGLISH: &str = "--infilter=CSV:44,34,76,1,,1033,false,true";
const GERMAN: &str = "--infilter=CSV:59,34,76,1,,1031,false,true";

const RULES: &str = "
event trap {
    param str: strengths
    param shift: -9..9
    outcome value = (rn2(8) == 0) * shift
}";
const SCENARIO: &str = r#"
event = "trap"
rules = "trap.rules"
game = ["3.4.3", "5.0"]
trials = 1000
seed = 1234567890123456789
[params]
str = "18/05"
shift = -3
"#;

/// The scenario's name, which is in each row, looks like a formula.
fn ran(flags: &[&str]) -> Workdir {
    let dir = Workdir::new();
    dir.write("trap.rules", RULES).write("=1+1.toml", SCENARIO).ok(&[&["run", "=1+1.toml"], flags].concat());
    dir
}

/// Has Calc open a file and save it in `calc/`.
fn convert(dir: &Workdir, file: &str, filter: Option<&str>, to: &str) {
    let output = Command::new("soffice")
        .arg(format!("-env:UserInstallation=file://{}", dir.path("profile").display()))
        .arg("--headless")
        .args(filter)
        .args(["--convert-to", to, "--outdir"])
        .args([dir.path("calc"), dir.path(file)])
        .env("LC_ALL", "C.UTF-8")
        .output()
        .expect("soffice should be on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn check_summary(dir: &Workdir, saved: &str, name: &str) {
    let mut book: Xlsx<_> = open_workbook(dir.path(saved)).unwrap();
    let sheet = book.worksheet_range("summary").unwrap();
    let rows: Vec<_> = sheet.rows().collect();
    let cell =
        |row: usize, heading: &str| &rows[row][rows[0].iter().position(|cell| cell == heading).unwrap()];
    let text = |text: &str| Data::String(text.into());
    assert_eq!(cell(1, "game"), &text("nethack-3.4.3"));
    for (heading, expected) in [
        ("scenario", text(name)),
        ("game", text("nethack-5.0")),
        ("str", text("St:18/05")),
        ("seed", text(&format!("{:#x}", 1_234_567_890_123_456_789_u64))),
        ("shift", Data::Float(-3.0)),
        ("chance", Data::Float(1.0 / 8.0)),
        ("exact_mean", Data::Float(-3.0 / 8.0)),
        ("trials", Data::Float(1000.0)),
        ("claim", Data::Empty),
    ] {
        assert_eq!(cell(2, heading), &expected, "{heading}");
    }
    assert_eq!(book.worksheet_formula("summary").unwrap().used_cells().count(), 0);
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn the_csv_survives_english_settings() {
    let dir = ran(&[]);
    convert(&dir, "out/=1+1/summary.csv", Some(ENGLISH), "xlsx");
    check_summary(&dir, "calc/summary.xlsx", "'=1+1");
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn the_decimal_comma_csv_survives_german_settings() {
    let dir = ran(&["--decimal-comma", "--bom"]);
    convert(&dir, "out/=1+1/summary.csv", Some(GERMAN), "xlsx");
    check_summary(&dir, "calc/summary.xlsx", "'=1+1");
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn a_decimal_comma_survives_an_import_that_splits_at_commas_too() {
    let dir = ran(&["--decimal-comma"]);
    convert(&dir, "out/=1+1/summary.csv", Some(&GERMAN.replace(":59,", ":9/44/59,")), "xlsx");
    check_summary(&dir, "calc/summary.xlsx", "'=1+1");
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn a_name_or_an_expression_turns_into_no_number_or_date() {
    let dir = Workdir::new();
    dir.write("5.0.toml", "expr = '12/4'\nmethod = 'exact'").ok(&["run", "5.0.toml"]);
    convert(&dir, "out/5.0/summary.csv", Some(ENGLISH), "xlsx");
    let mut book: Xlsx<_> = open_workbook(dir.path("calc/summary.xlsx")).unwrap();
    assert_eq!(book.worksheet_range("summary").unwrap()[1][..2], ["'5.0", "'12/4"]);
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn the_wrong_settings_give_text_and_not_a_wrong_number() {
    let dir = ran(&[]);
    convert(&dir, "out/=1+1/summary.csv", Some(&GERMAN.replace(":59,", ":44,")), "xlsx");
    let mut book: Xlsx<_> = open_workbook(dir.path("calc/summary.xlsx")).unwrap();
    let sheet = book.worksheet_range("summary").unwrap();
    let chance = sheet.rows().next().unwrap().iter().position(|cell| cell == "chance").unwrap();
    assert_eq!(sheet[(1, chance)], "0.1250");
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn the_workbook_survives() {
    let dir = ran(&["--format", "xlsx"]);
    convert(&dir, "out/=1+1/results.xlsx", None, "xlsx");
    check_summary(&dir, "calc/results.xlsx", "=1+1");
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn only_certainty_is_shown_as_0_or_100_percent() {
    let dir = Workdir::new();
    let outcomes = "rare = 'value == 0'\nusual = 'value != 0'\nnever = 'value < 0'\nalways = 'value >= 0'\n\
                    freak = 'value == 0 && 20d6 == 20'\nsafe = 'value != 0 || 20d6 != 20'";
    dir.write("s.toml", format!("expr = 'rn2(50000)'\nmethod = 'exact'\nonly = ['rare', 'usual', 'never', 'always', 'freak', 'safe']\n[outcomes]\n{outcomes}"));
    dir.ok(&["run", "s.toml", "--format", "xlsx"]);
    // These options save each sheet by itself, and each cell as it is shown.
    convert(
        &dir,
        "out/s/results.xlsx",
        None,
        "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,-1",
    );
    let shown: Vec<_> =
        dir.rows("calc/results-summary.csv").into_iter().map(|row| row["chance"].clone()).collect();
    // 1 / (50,000 * 6^20) is 5.47e-21.
    assert_eq!(shown, ["0.002%", "99.998%", "0%", "100%", "5.47E-21", ">99.99999999%"]);
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn the_joint_workbook_survives() {
    let dir = crate::batches::batch();
    dir.ok(&["run", "s", "--format", "xlsx"]);
    convert(&dir, "out/results.xlsx", None, "xlsx");
    crate::batches::check_joint_workbook(&dir, "calc/results.xlsx");
}
