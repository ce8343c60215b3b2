//! Files as people save and type them give the result of a clean one, or a message with the cause.

use crate::workdir::{Ran, Row, Workdir};

fn run(work: &Workdir, scenario: impl AsRef<[u8]>) -> Ran {
    work.write("q.toml", scenario).run(&["run", "q.toml", "--method", "exact"])
}

fn summary(work: &Workdir, scenario: impl AsRef<[u8]>) -> Vec<Row> {
    let ran = run(work, scenario);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    work.rows("out/q/summary.csv")
}

fn column(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].clone()).collect()
}

/// The text as Notepad, PowerShell and old Macs save it.
fn savings(text: &str) -> [Vec<u8>; 6] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        encoding_rs::WINDOWS_1252.encode(&windows).0.into_owned(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
        text.replace('\n', "\r").into_bytes(),
    ]
}

#[test]
fn every_kind_of_file_is_read_in_every_encoding() {
    let work = Workdir::new();
    let scenarios =
        savings("# für\nevent = 'roll'\nrules = 'r.rules'\ncases = 'c.csv'\nobserved = 'o.csv'\n");
    let rules = savings("## für\nevent roll {\n  param n: 1..9\n  outcome face = rnd(n)\n}\n");
    let (cases, logs) = (savings("n,note\n6,für\n"), savings("face\n1\n4\n"));
    for (at, scenario) in scenarios.iter().enumerate() {
        work.write("r.rules", &rules[at]).write("c.csv", &cases[at]).write("o.csv", &logs[at]);
        let row = &summary(&work, scenario)[0];
        assert_eq!([&row["exact_mean"], &row["observed_mean"]], ["3.5", "2.5"]);
    }
}

#[test]
fn a_scenario_may_be_typed_loosely() {
    let work = Workdir::new();
    for scenario in [
        "expr = “n − 1”\n[params]\nn = −1000",
        "EXPR = 'n - 1'\nRaw = FALSE\ngame = 3.6\n[Params]\nN = -1,000 # a thousand",
        "expr = 'n – 1'\ntrials = 1 000 000\nraw = no\n[params]\nn\u{a0}= ' -1e3 '",
        "expr = 'n - 1'\n[params]\nn = '－１０００'",
    ] {
        assert_eq!(summary(&work, scenario)[0]["exact_mean"], "-1001", "{scenario}");
    }
    let listed =
        summary(&work, "event = 'resist'\nonly = 'resisted'\nparams.monster = 'Archon, Master-Lich'");
    assert_eq!(column(&listed, "monster"), ["Archon", "master lich"]);
}

#[test]
fn a_value_that_needs_quotes_gets_a_hint() {
    let work = Workdir::new();
    for (line, hint) in [
        ("str = 18/50", "str = \"18/50\""),
        ("xl = 1..30", "xl = \"1..30\""),
        ("xl = 1..30 step 5 # all", "xl = \"1..30 step 5\""),
        ("monster = gold golem", "monster = \"gold golem\""),
        ("source = [wand, scroll]", "source = [\"wand\", \"scroll\"]"),
        ("xl = '1,5'", "go in a list"),
        ("damage = 1.000", "ambiguous"),
    ] {
        run(&work, format!("event = 'resist'\n[params]\n{line}\n")).assert_refused(hint);
    }
}

const CASES: &str = "event = 'resist'\nonly = 'damage'\ncases = 'c.csv'";

#[test]
fn cases_may_come_from_any_spreadsheet() {
    let work = Workdir::new();
    for cases in [
        "monster,damage,magic_resistant\ngold golem,1500,false\nArchon,,true\n",
        "My cases;;\n;;\nMonster;Damage;Magic resistant\nGold Golem;1.500,00;FALSCH\n\nARCHON;;WAHR\n;;\n",
        ",monster,damage,magic_resistant\n0,gold golem,1500,False\n1,Archon,,True\n",
        "monster\tdamage\tmagic-resistant\n gold_golem \t1 500\tno\nArchon\t\tYes",
        "sep=,\n\"monster\",\"damage\",\"magic_resistant\",Comments\n“gold golem”,\"1,500\",0,\"a, b\"\nArchon,,1,\n",
    ] {
        let found = summary(work.write("c.csv", cases), CASES);
        assert_eq!(column(&found, "monster"), ["gold golem", "Archon"], "{cases}");
        assert_eq!(column(&found, "damage"), ["1500", "0"], "{cases}");
        assert_eq!(column(&found, "magic_resistant"), ["false", "true"], "{cases}");
    }
}

#[test]
fn cases_that_could_be_misread_are_refused() {
    let work = Workdir::new();
    for (cases, cause) in [
        ("monster;damage\nArchon;1.500\n", "ambiguous"),
        ("monster,damage\nArchon,1,500\n", "no heading"),
        ("monster,damge\nArchon,15\n", "did you mean \"damage\"?"),
        ("monster,xl,XL\nArchon,1,2\n", "two columns"),
        ("monster,trials\nArchon,15\n", "cannot differ from row to row"),
        ("monster,damage\n", "no rows"),
        ("monster\nArchon\njackal\nmonster,xl\nlich,14\n", "second header"),
        ("note,monster,damage\na,Archon,4\nb,lich,6\nTotal,,10\n", "a total or an average"),
        ("monster,note\nArchon,\"\nlich,\"\n", "c.csv:2"),
        ("PK\x03\x04\x14\0", "workbook"),
    ] {
        run(work.write("c.csv", cases), CASES).assert_refused(cause);
    }
}

#[test]
fn our_own_results_are_valid_cases() {
    let work = Workdir::new();
    let rules = "event e { param count: 1..9; param value: 1..9; param point: 1..9; outcome total = d(count, value) + point }";
    work.write("r.rules", rules);
    for (event, rest) in [
        ("event = 'e'\nrules = 'r.rules'", "params = { count = '1..2', value = [4, 6], point = 1 }"),
        ("event = 'resist'", "game = ['3.4.3', '5.0', 'evilhack']\nparams.monster = ['Archon', 'lich']"),
        ("expr = '-rnl(7)'", "baseline = 0\nclaims.value = '-3'\nparams.luck = [-2, 0]"),
    ] {
        let without_figures = |mut row: Row| {
            row.retain(|name, _| !name.starts_with("claim") && !name.starts_with("difference"));
            row
        };
        let first: Vec<_> =
            summary(&work, format!("{event}\n{rest}")).into_iter().map(without_figures).collect();
        work.write("first.toml", work.read("q.toml"));
        for flags in [&[][..], &["--decimal-comma", "--bom"]] {
            work.ok(&[&["run", "first.toml", "--trials", "100"], flags].concat());
            for file in ["summary", "distribution"] {
                let again = summary(&work, format!("{event}\ncases = 'out/first/{file}.csv'"));
                let again: Vec<_> = again.into_iter().map(without_figures).collect();
                assert_eq!(again, first, "{event}, {file}, {flags:?}");
            }
        }
    }
}

#[test]
fn cases_for_another_game_are_pointed_out() {
    let work = Workdir::new();
    let ran =
        run(work.write("c.csv", "game,n\n3.6,1\n5.0,2\n5,3\n"), "expr = 'n'\ngame = '3.6'\ncases = 'c.csv'");
    assert!(ran.stderr.contains("not used: 2 in all, the first at c.csv:3"), "{}", ran.stderr);
}

#[test]
fn short_texts_in_legacy_code_pages_keep_their_letters() {
    let work = Workdir::new();
    for (encoding, title) in [
        (encoding_rs::WINDOWS_1252, "crêpe"),
        (encoding_rs::WINDOWS_1252, "1\u{a0}000 – “Größe” ±5 €"),
        (encoding_rs::WINDOWS_1252, "það"),
        (encoding_rs::WINDOWS_1251, "Золото, которое остаётся от золотого голема"),
    ] {
        summary(&work, encoding.encode(&format!("title = '{title}'\nexpr = '1'")).0);
        assert!(work.read("out/q/run.json").contains(title), "{title}");
    }
}
