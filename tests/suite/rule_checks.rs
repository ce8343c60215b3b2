//! What is found in a user's rules before they run: slips, private names, tables, and hints.

use crate::language::{assert_mean, run};
use crate::workdir::{Ran, Workdir};

fn ask(files: &[(&str, &str)], args: &[&str]) -> Ran {
    let workdir = Workdir::new();
    for (name, text) in files {
        workdir.write(name, text);
    }
    workdir.run(&[&["ask", "e", "--rules", files[0].0, "--format", "csv", "trials=100"], args].concat())
}

#[test]
fn a_slip_in_a_branch_that_is_not_taken_gets_a_warning() {
    for (body, phrases) in [
        ("outcome x = n == 1 ? monster.mrr : 0", ["no column \"mrr\"", "\"mr\""]),
        ("outcome x = 7 / 2", ["rounded to 3", "x * 7 / 2"]),
        ("outcome x = n == 1 ? monster + 1 : 0", ["never a number", "monster.mr"]),
        ("outcome x = n == 1 ? level_of(monster) : 0", ["own.rules:1", "base_level"]),
        ("var luck = 5; outcome x = rnl(7)", ["uses the parameter `luck`", "param.luck ="]),
    ] {
        let rules = format!(
            "fn level_of(m) {{ return m.base_levl }}\nevent e {{ param n: 0..1 = 0; param monster; {body} }}"
        );
        let ran = ask(&[("own.rules", &rules)], &["monster=jackal"]);
        assert!(
            ran.code == Some(0) && phrases.iter().all(|phrase| ran.stderr.contains(phrase)),
            "{}",
            ran.stderr
        );
    }
    let sound = "event e { param monster; let xl = 3; outcome x = rnl(7) + xl + (monster.size == \"huge\") }";
    assert_eq!(ask(&[("own.rules", sound)], &["monster=jackal"]).stderr, "");
}

#[test]
fn mistakes_in_the_newer_forms_are_named() {
    for (body, keys, phrase) in [
        ("outcome x = [1, 2][2]", "", "0..1"),
        ("var a = [0; 3]; a[rn2(4) - 1] = 1; outcome x = a[0]", "", "0..2"),
        ("var a = [0; 3]; a = [1, 2]; outcome x = a[0]", "", "3 elements"),
        ("var a = [0; 2000000000]; outcome x = a[0]", "", "program_size"),
        ("var a = [0]; while rn2(2) { a = [a] }; outcome x = 1", "", "holds itself"),
        ("var w = \"a\"; w = 1; outcome x = 1", "", "is a number"),
        ("outcome x = rn2(2) ? 1 : \"a\"", "", "between a number and a word"),
        ("outcome x = 2d6kh3", "", "kept must lie between"),
        ("luck = 0; outcome x = highest(1, 2, tire())", "", "must be independent"),
        ("outcome x = one_in(0.5)", "", "at least 1"),
        ("outcome x = percent(0.000000001)", "", "too many digits"),
        ("outcome x = sqrt(rn2(2) - 1)", "", "negative"),
        ("continue; outcome x = 1", "", "outside a loop"),
        ("outcome x = game > \"3.6\"", "", "in no order"),
        ("outcome x = game == \"3.66\"", "", "3.66"),
        ("outcome w = rn2(2) ? \"wish\" : \"no\"", "given = 'w != \"wsih\"'", "did you mean \"wish\""),
        ("outcome w = rn2(2) ? \"a\" : \"b\"; outcome w_a = 1", "", "a second `w_a`"),
        ("param m: monsters where mr > xl; outcome x = 1", "", "cannot depend on the parameter `xl`"),
    ] {
        let rules = format!("fn tire() {{ luck -= 1; return luck }}\nevent e {{ {body} }}");
        let error = run(&rules, keys).expect_err(body);
        assert!(error.contains(phrase), "{error}");
    }
}

#[test]
fn a_private_name_stays_in_its_file() {
    let other = ("other.rules", "private fn part() { return 1 }\nfn whole() { return part() }");
    let with = |own: &str| ask(&[("own.rules", &format!("include \"other.rules\"\n{own}")), other], &[]);
    let ran = with("private fn part() { return 40 }\nevent e { outcome x = whole() + part() }");
    assert_eq!(crate::workdir::rows(&ran.stdout)[0]["exact_mean"], "41");
    for own in ["event e { outcome x = part() }", "override fn part() { return 2 }"] {
        assert!(with(own).stderr.contains("private to that file"), "{}", with(own).stderr);
    }
    assert!(with("private let a = 1\nlet a = 2").stderr.contains("defined twice"));

    let workdir = Workdir::new();
    workdir.write("own.rules", "private fn a() { return 1 }\nevent e { outcome x = one_in(a()) }");
    let shown = workdir.ok(&["show", "e", "--rule", "--rules", "own.rules"]);
    assert!(
        shown.contains("(private to its file)\nprivate fn a")
            && shown.contains("(can be overridden)\nfn one_in")
    );
}

#[test]
fn a_hint_can_be_followed_as_it_stands() {
    let hinted = |error: String| {
        error
            .split('`')
            .find(|part| part.contains(" extends ") || part.starts_with("offers "))
            .unwrap()
            .to_owned()
    };
    for heading in ["game \"5.0\" {", "game \"my game\" {"] {
        let mended = hinted(run(&format!("{heading} }}"), "").unwrap_err());
        assert_mean(&format!("{mended} }}\nevent e {{ outcome x = 1 }}"), "", "x", 1.0);
    }
    let rules = |offers: &str| {
        format!("game mine extends \"slashem\" {{ {offers} }}\nevent e {{ outcome x = rnz(1) >= 0 }}")
    };
    let offers = hinted(run(&rules(""), "game = 'mine'").unwrap_err());
    assert_mean(&rules(&offers), "game = 'mine'", "x", 1.0);
}

#[test]
fn a_table_is_read_as_people_save_it() {
    let with = |table: &str, event: &str, args: &[&str]| {
        ask(
            &[("own.rules", &format!("table t from \"t.csv\"\nevent e {{ {event} }}")), ("t.csv", table)],
            args,
        )
    };
    let means = |ran: Ran| -> Vec<String> {
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        crate::workdir::rows(&ran.stdout).iter().map(|row| row["exact_mean"].clone()).collect()
    };
    let table = "name,price,rare,sold\na,\"1,500\",x,yes\nb,2,,no\nc,3,TRUE,No\n";
    assert_eq!(
        means(with(table, "param r: t where rare; outcome x = r.price + r.sold", &["r=*"])),
        ["1501", "3"]
    );
    assert_eq!(means(with(table, "outcome x = t.a.sold == \"yes\"", &[])), ["1"]);

    let second = with("id,name,price\n7,dagger,4\n", "param r: t; outcome x = r.price", &["r=dagger"]);
    assert!(second.stderr.contains("first column"), "{}", second.stderr);
    assert_eq!(means(second), ["4"]);
    for (table, event, phrase) in [
        ("name,price,Price\na,1,2\n", "outcome x = 1", "one column twice"),
        ("name,rare\na,maybe\n", "param r: t where rare; outcome x = 1", "neither true nor false"),
        ("name;price\na;1,500\n", "outcome x = t.a.price", "ambiguous"),
    ] {
        let ran = with(table, event, &[]);
        assert!(ran.code != Some(0) && ran.stderr.contains(phrase), "{}", ran.stderr);
    }
}

#[test]
fn rules_past_the_limit_are_refused_before_they_are_parsed() {
    let rules = format!("event e {{ var x = 0\n{}outcome x }}", "x += 1\n".repeat(200));
    let ran = ask(&[("own.rules", &rules)], &["--limit", "program_size=100"]);
    assert!(ran.stderr.contains("these rules are too long"), "{}", ran.stderr);
}
