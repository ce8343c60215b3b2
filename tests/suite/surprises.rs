//! Every claim on the page of surprises gives the figures that stand beside it. The page says how they are written.

use crate::catalogue::project_file;
use crate::workdir::{Workdir, number, rows};

fn matches(written: &str, found: f64) -> bool {
    let (top, bottom) = written.split_once('/').unwrap_or((written, "1"));
    let [top, bottom] = [top, bottom].map(|part| part.parse::<f64>().expect(written));
    let rounding =
        written.split_once('.').map_or(0.0, |(_, decimals)| 0.5 / 10_f64.powi(decimals.len() as i32));
    (top / bottom - found).abs() <= rounding + 1e-9 * found.abs()
}

#[test]
fn every_surprise_gives_its_figures() {
    let (workdir, page) = (Workdir::new(), project_file("docs/surprises.md"));
    let claims: Vec<&str> =
        page.lines().filter(|line| line.starts_with("| ") && !line.starts_with("| In the game |")).collect();
    assert!(claims.len() > 20);
    let mut faults = Vec::new();
    for claim in claims {
        let (command, gives) =
            claim.split_once("`luckstone ").and_then(|rest| rest.1.split_once("` | ")).expect(claim);
        let command = command.replace("\\|", "|");
        let summary = rows(&workdir.enter(&format!("{command} --format csv --trials 200")).ok());
        for given in gives.trim_end_matches([' ', '|']).split("; ") {
            let (subject, figures) = given.trim_start_matches('`').split_once("`: ").expect(claim);
            let (column, outcome) = subject.split_once("` of `").unwrap_or(("exact_mean", subject));
            let found: Vec<f64> = summary
                .iter()
                .filter(|row| row["outcome"] == outcome)
                .map(|row| number(row, column))
                .collect();
            let figures: Vec<&str> = figures.split(", ").collect();
            if figures.len() != found.len()
                || !figures.iter().zip(&found).all(|(written, &found)| matches(written, found))
            {
                faults.push(format!("{command}: not {given}, but {found:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
