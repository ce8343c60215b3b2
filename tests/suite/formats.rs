//! Each format of the results, read back without any outside program.

use crate::workdir::{Workdir, number};
use calamine::{Data, Range, Reader, Xlsx, open_workbook};

const EVERY_FORMAT: &str = "xlsx,html,wiki,markdown,json";

/// A chance of 1 in `sides`, with a pivot.
const DIE: &str = r#"
title = "=1+1 <script>alert('x')</script> a|b"
expr = "rn2(sides) == 0 + 0 * shift"
trials = 2000
seed = 7
[params]
sides = [2, 4, 8]
shift = [-1, 0, 1]
[pivot]
rows = "sides"
columns = "shift"
style = "percent"
digits = 1
merge = false
"#;

fn ran(scenario: &str, formats: &str) -> Workdir {
    let dir = Workdir::new();
    dir.write("s.toml", scenario).ok(&["run", "s.toml", "--format", formats]);
    dir
}

fn book(dir: &Workdir) -> Xlsx<std::io::BufReader<std::fs::File>> {
    open_workbook(dir.path("out/s/results.xlsx")).unwrap()
}

fn column(sheet: &Range<Data>, heading: &str) -> Vec<Data> {
    let at = sheet.rows().next().unwrap().iter().position(|cell| cell == heading).unwrap();
    sheet.rows().skip(1).map(|row| row[at].clone()).collect()
}

fn has_text(sheet: &Range<Data>, text: &str) -> bool {
    sheet.used_cells().any(|cell| cell.2.to_string().contains(text))
}

#[test]
fn a_workbook_has_typed_cells_and_no_formulas() {
    let mut book = book(&ran(DIE, "xlsx"));
    assert_eq!(
        book.sheet_names(),
        ["pivot", "answer", "charts", "summary", "distribution", "columns", "settings", "chart_data"]
    );
    let summary = book.worksheet_range("summary").unwrap();
    assert_eq!(column(&summary, "chance"), [[0.5; 3], [0.25; 3], [0.125; 3]].concat());
    assert_eq!(column(&summary, "shift")[..3], [-1.0, 0.0, 1.0]);
    assert_eq!(column(&summary, "game")[0], "nethack-5.0");
    assert_eq!(column(&summary, "claim")[0], Data::Empty);
    assert_eq!(column(&book.worksheet_range("distribution").unwrap(), "exact")[16..], [0.875, 0.125]);
    let pivot = book.worksheet_range("pivot").unwrap();
    assert_eq!(pivot.rows().next_back().unwrap(), [8.0, 0.125, 0.125, 0.125]);
    assert!(has_text(&book.worksheet_range("columns").unwrap(), "standard deviation"));
    assert!(has_text(&book.worksheet_range("settings").unwrap(), "=1+1 <script>"));
    for name in book.sheet_names() {
        assert_eq!(book.worksheet_formula(&name).unwrap().used_cells().count(), 0, "{name}");
    }
}

#[test]
fn a_workbook_opens_on_the_best_figure() {
    let mut book = book(&ran("expr = 'one_in(n)'\ntrials = 100\nparams.n = [4, 8]", "xlsx"));
    let first = book.worksheet_range_at(0).unwrap().unwrap();
    let rows: Vec<_> = first.rows().skip_while(|row| row[0] != "n").take(3).collect();
    assert!(
        rows[0][1] == "Chance" && rows[1][..2] == [4.0, 0.25] && rows[2][..2] == [8.0, 0.125],
        "{rows:?}"
    );
}

#[test]
fn a_sheet_that_is_cut_short_says_so() {
    let dir = Workdir::new();
    dir.write("s.toml", "expr = 'rn2(60000)'\nmethod = 'exact'");
    let ran = dir.run(&["run", "s.toml", "--format", "xlsx"]);
    // 800,000 cells in 14 columns.
    let admission = "only the first 57,142 of 60,000 rows";
    assert!(ran.code == Some(0) && ran.stderr.contains(admission), "{}", ran.stderr);
    for sheet in ["distribution", "settings"] {
        assert!(has_text(&book(&dir).worksheet_range(sheet).unwrap(), admission), "{sheet}");
    }
    assert_eq!(dir.read("out/s/distribution.csv").lines().count(), 60_001);
}

#[test]
fn a_title_longer_than_a_cell_is_shortened() {
    let dir = ran(&format!("title = '{}'\nexpr = '2d6'\ntrials = 100", "é".repeat(40_000)), "xlsx");
    assert!(has_text(&book(&dir).worksheet_range("settings").unwrap(), "éé…"));
}

#[test]
fn a_page_escapes_its_text_and_fetches_nothing() {
    let page = ran(DIE, "html").read("out/s/report.html");
    assert!(page.contains("<h1>=1+1 &#60;script&#62;"));
    for outside in ["<script", "<link", "src=", "url(", "://"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn two_swept_parameters_give_lines_and_a_heat_map() {
    let page = ran(DIE, "html").read("out/s/report.html");
    assert_eq!(page.matches("<circle").count(), 9);
    assert_eq!(page.matches(r#"<td class="h9">50%"#).count(), 3);
    assert_eq!(page.matches(r#"<td class="h0">12.5%"#).count(), 3);
}

#[test]
fn a_page_shows_the_pivot_and_says_which_lines_are_the_same() {
    let page = ran(DIE, "html").read("out/s/report.html");
    assert!(page.contains(r#"<th scope="row">8</th><td>12.5%</td><td>12.5%</td><td>12.5%</td>"#), "{page}");
    let twins = ran("expr = 'rnd(n) + 0 * m'\nmethod = 'exact'\nparams = { n = '1..5', m = [1, 2] }", "html");
    assert!(twins.read("out/s/report.html").contains("The line for m: 1 is the same as that for m: 2."));
}

#[test]
fn no_escape_code_of_a_users_reaches_a_reader() {
    let dir = Workdir::new();
    dir.write(
        "my.rules",
        "## Is it \x1b[2J so?\n##\n## Held fixed: \x1b[2J\nevent mine { param n: 1..2\noutcome a = rnd(n) }",
    );
    let pivot = "params.n = [1, 2]\npivot.rows = 'n'\nlabels.n = \"\\u001b[2J\"";
    dir.write(
        if cfg!(unix) { "\x1b.toml" } else { "s.toml" },
        format!("title = \"\\u001b[2J\"\nevent = 'mine'\nrules = 'my.rules'\ntrials = 9\n{pivot}"),
    );
    let mut texts = vec![
        dir.ok(&["run", ".", "--format", "html,wiki,markdown"]),
        dir.ok(&["show", "mine", "--rules", "my.rules"]),
    ];
    let folder = dir
        .path("out")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .find(|path| path.join("run.json").exists());
    texts.extend(
        folder
            .unwrap()
            .read_dir()
            .unwrap()
            .map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()),
    );
    texts.push(dir.read("out/index.html"));
    assert!(texts.len() > 10);
    texts.iter().for_each(|text| assert!(!text.contains('\x1b'), "{text}"));
}

#[test]
fn a_histogram_has_a_bar_for_each_value_that_can_occur() {
    let page = ran("expr = '10 * 2d6'\ntrials = 1000\nseed = 1", "html").read("out/s/report.html");
    assert_eq!(page.matches("<rect").count(), 11);
    assert!(page.contains("<title>70: 16.67% exact"));
}

#[test]
fn items_are_ranked_by_their_chance() {
    let page = ran(
        include_str!("../../scenarios/loot/soldier.toml").replace("seed = 1", "method = 'exact'").as_str(),
        "html",
    )
    .read("out/s/report.html");
    let ranks = page.split(r#"<table class="ranks">"#).nth(1).unwrap().split("</table>").next().unwrap();
    let chance = |row: &str| row.split("<td>").nth(2)?.split('%').next()?.parse::<f64>().ok();
    let chances: Vec<_> = ranks.lines().filter_map(chance).collect();
    assert!(chances.len() > 10 && chances.is_sorted_by(|a, b| a >= b), "{chances:?}");
}

#[test]
fn a_page_tells_of_failed_points_and_claims() {
    let dir = Workdir::new();
    dir.write("s.toml", "expr = 'rnd(n)'\nmethod = 'exact'\n[params]\nn = [0, 1, 3]\n[claims]\nvalue = 'n'");
    assert_eq!(dir.run(&["run", "s.toml", "--format", "html"]).code, Some(2));
    let page = dir.read("out/s/report.html");
    for told in ["1 of 3 points failed", "<li>n = 0: ", "The claim fails in 1 of 2 cases", ">fails<"] {
        assert!(page.contains(told), "{told}");
    }
}

#[test]
fn a_page_stays_small_on_thousands_of_points() {
    let outcomes: String = (1..=8).map(|at| format!("times_{at} = 'value * {at}'\n")).collect();
    let params = "[params]\na = '1..70'\nb = '1..70'";
    let page =
        ran(&format!("expr = 'rn2(a) + b'\nmethod = 'exact'\n{params}\n[outcomes]\n{outcomes}"), "html")
            .read("out/s/report.html");
    assert!(page.len() < 300_000, "{}", page.len());
    for admission in
        ["of 4,900 points", "of the 4,900 points", "Only 40 of the 70 values", "no chart here: 3"]
    {
        assert!(page.contains(admission), "{admission}");
    }
}

#[test]
fn text_formats_hold_the_same_chances() {
    let dir = ran(DIE, EVERY_FORMAT);
    assert!(dir.read("out/s/pivot.md").contains("| 8 | 12.5% | 12.5% | 12.5% |"));
    assert!(dir.read("out/s/pivot.wiki").contains(r#"| 4 || data-sort-value="0.25" | 25.0% ||"#));
    assert_eq!(number(&dir.rows("out/s/pivot.csv")[2], "shift -1"), 0.125);
    for (file, bar) in [("summary.md", r"a\|b"), ("summary.wiki", "a&#124;b")] {
        let table = dir.read(&format!("out/s/{file}"));
        assert_eq!(table.matches("12.5%").count(), 1, "{file}");
        assert!(table.contains(bar) && !table.contains("<script"), "{file}");
    }
    let json: serde_json::Value = serde_json::from_str(&dir.read("out/s/results.json")).unwrap();
    assert_eq!(json["points"][8]["params"]["sides"], 8);
    assert_eq!(json["points"][8]["outcomes"][0]["distribution"][0]["exact"], 0.875);
}

#[test]
fn the_byte_order_mark_is_there_only_on_request() {
    let dir = ran(DIE, "csv");
    dir.ok(&["run", "s.toml", "--bom", "--out", "marked"]);
    for file in ["summary.csv", "distribution.csv", "pivot.csv"] {
        let plain = dir.read(&format!("out/s/{file}"));
        assert!(plain.starts_with('s'), "{file}");
        assert_eq!(dir.read(&format!("marked/s/{file}")), format!("\u{feff}{plain}"));
    }
}

#[test]
fn a_recorded_run_repeats_every_file_to_the_byte() {
    let dir = ran(&DIE.replace("seed = 7", "raw = true"), EVERY_FORMAT);
    std::fs::remove_file(dir.path("s.toml")).unwrap();
    // A zip file counts time in steps of two seconds.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    dir.ok(&["run", "out/s/run.json", "--out", "again", "--threads", "1"]);
    let files: Vec<_> =
        dir.path("out/s").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(files.len(), 12, "{files:?}");
    for file in files {
        let [first, second] =
            ["out/s", "again/s"].map(|folder| std::fs::read(dir.path(folder).join(&file)).unwrap());
        assert!(first == second, "{file:?}");
    }
}

fn batch() -> Workdir {
    let dir = Workdir::new();
    dir.write("in/a #1 é.toml", "title = '<b>'\nexpr = 'rnd(n)'\nmethod = 'exact'\n[params]\nn = 3");
    dir.write("in/deep/b.toml", "expr = '2d6'\nmethod = 'exact'");
    dir
}

#[test]
fn a_batch_gets_a_summary_and_an_index() {
    let dir = batch();
    dir.ok(&["run", "in", "--format", "html"]);
    let rows = dir.rows("out/summary.csv");
    let found: Vec<_> = rows.iter().map(|row| (row["n"].as_str(), number(row, "exact_mean"))).collect();
    assert_eq!(found, [("3", 2.0), ("", 7.0)]);
    let index = dir.read("out/index.html");
    assert!(index.contains(r#"<a href="a%20%231%20%C3%A9/report.html">&#60;b&#62;</a>"#));
    assert!(index.contains(r#"href="deep/b/report.html""#));
}

#[test]
fn an_index_does_not_outlive_its_pages() {
    let dir = batch();
    dir.ok(&["run", "in"]);
    assert!(!dir.path("out/index.html").exists());
    dir.ok(&["run", "in", "--format", "html"]);
    dir.ok(&["run", "in"]);
    let index = dir.read("out/index.html");
    assert!(index.contains("deep/b/summary.csv") && !index.contains("report.html"));
}

#[test]
fn someone_elses_index_is_left_alone() {
    let dir = batch();
    dir.write("out/index.html", "mine").ok(&["run", "in"]);
    let ran = dir.run(&["run", "in", "--format", "html"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("is in the way"), "{}", ran.stderr);
    assert_eq!(dir.read("out/index.html"), "mine");
}

/// `UPDATE_CHART=1 cargo test --test suite formats` redraws it.
#[test]
fn the_chart_in_the_docs_is_the_one_on_the_page() {
    let scenario = "event = 'death_drop'\nrepeat = 10\ntrials = 20_000\nseed = 42\n\
                    [params]\nmonster = 'gold golem'\nluck = 13";
    let page = ran(scenario, "html").read("out/s/report.html");
    let between = |start, end| page.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let chart = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 350" width="760" height="350" class="plot">
<style>{}</style>
<text x="380" y="18" style="font-size:16px;font-weight:600">Gold from ten gold golems at Luck 13</text>
<text x="380" y="38">bars: 20,000 trials, with 95% intervals; <tspan fill="#d9730d">curve: exact</tspan></text>
<svg x="48" y="56" width="696" height="244"{}</svg>
"##,
        between(r#"<style id="plot">"#, "</style>"),
        between(r#"<svg class="plot""#, "</div>"),
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/chart.svg");
    if std::env::var_os("UPDATE_CHART").is_some() {
        std::fs::write(path, &chart).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap();
    assert!(saved.lines().eq(chart.lines()), "docs/chart.svg is stale; run this test with UPDATE_CHART=1");
}
