//! Choices: the best tactic, what is refused, and how a player is told.

use crate::workdir::{Ran, Row, Workdir, number, rows};

const CHESTS: &str = include_str!("../../scenarios/tactics/one-more-chest.rules");

fn ask(rules: &str, question: &str) -> Ran {
    Workdir::new()
        .write("own.rules", rules)
        .enter(&format!("ask {question} rules=own.rules seed=1 trials=2000"))
}

#[track_caller]
fn printed(rules: &str, question: &str) -> String {
    ask(rules, question).ok()
}

/// The summary of an event with this body.
#[track_caller]
fn summary(body: &str, flags: &str) -> Vec<Row> {
    rows(&printed(&format!("event it {{\n{body}\n}}"), &format!("it --format csv {flags}")))
}

#[track_caller]
fn assert_figures(found: &[Row], column: &str, expected: &[f64]) {
    for (row, expected) in found.iter().zip(expected) {
        assert!((number(row, column) - expected).abs() < 1e-9, "{column} is not {expected} in {row:?}");
        assert_eq!(row["verdict"], "agrees");
    }
    assert!(found.len() >= expected.len());
}

#[test]
fn a_choice_in_a_function_sees_its_callers_state() {
    // The second roll is worth 2.5, so a first 3 or 4 is kept.
    let rules = "fn keeps() { choose { 'keep' => return true, 'roll' => return false } }
        event it { var face = 1d4; if !keeps() { face = 1d4 }; outcome face; aim highest face }";
    let found = rows(&printed(rules, "it --format csv"));
    assert_figures(&found, "exact_mean", &[3.0]);
    assert_figures(&found, "bound", &[3.0]);
    assert!(printed(rules, "it").contains("  Roll if face is under 3.\n  Otherwise keep.\n"));
}

#[test]
fn the_scenarios_aim_replaces_the_rules_and_takes_the_bound_with_it() {
    let body = "let n = choose(1..3); outcome gain = d(n, 2); outcome cost = n; aim highest gain";
    assert_figures(&summary(body, ""), "exact_mean", &[4.5, 3.0]);
    let found = summary(body, "--aim 'lowest cost'");
    assert_figures(&found, "exact_mean", &[1.5, 1.0]);
    assert_eq!([&found[0]["bound"], &found[1]["bound"]], ["", "1"]);
    assert_figures(&summary(body, "repeat=4"), "bound", &[18.0]);
    assert_figures(&summary(body, "only=cost"), "exact_mean", &[3.0]);
    let added = summary(body, "--outcome 'net=gain - cost * cost / 2' --aim 'highest net'");
    assert_figures(&added, "exact_mean", &[1.5, 1.0, 1.5]);
}

#[test]
fn a_total_is_no_part_of_the_state_and_an_arm_that_may_never_end_is_not_taken() {
    let body = "var turns = 0; var is_out = false
        while !is_out { choose {
            'rest' => { }
            'crawl' => { if one_in(1000) { while true { } }; is_out = true }
            'dig' => { while !one_in(4) { turns += 2 }; is_out = one_in(2) }
        } }
        outcome turns; aim lowest turns";
    assert_figures(&summary(body, ""), "exact_mean", &[12.0]);
}

#[test]
fn ties_go_to_the_earlier_arm_unless_that_is_a_trap() {
    let body = "var place = 0; let idle = choose(-1..1)
        while true { choose { 'go on' if place < 3 => place += 1, 'wait' => { }, 'stop' => break } }
        outcome place; outcome idle; outcome won = one_in(3); aim highest won";
    assert_figures(&summary(body, ""), "exact_mean", &[3.0, -1.0]);
    let body = "var place = 0
        while true { choose { 'go on' => place = [1, 2, 1][place], 'stop' if place != 1 => break } }
        outcome place; outcome won = one_in(3); aim highest won";
    assert_figures(&summary(body, ""), "exact_mean", &[2.0]);
}

#[test]
fn a_tactic_uses_only_what_it_sees() {
    let body = "let hidden = rnd(4); let guess = choose(1..4) seeing hidden > 2
        outcome right = guess == hidden; outcome guess; aim highest right";
    let found = summary(body, "");
    assert_figures(&found, "exact_mean", &[0.5, 2.0]);
    assert_figures(&found, "bound", &[1.0]);
    let answer = printed(&format!("event it {{ {body} }}"), "it");
    assert!(answer.contains("A player who could see everything would get 100%"), "{answer}");
}

#[test]
fn a_search_that_runs_out_of_steps_says_so() {
    let rules = "event it { let hidden = rnd(60); let signal = choose(1..6) seeing hidden
        let guess = choose(1..60) seeing signal; outcome right = guess == hidden; aim highest right }";
    let answer = printed(rules, "it --limit solver_steps=20000000");
    assert!(answer.contains("It is the best found") && answer.contains("None can beat 100%"), "{answer}");
}

#[test]
fn states_that_lie_far_apart_are_told_apart() {
    let body = "let far = [-2147483648, -5000, 0, 70000, 2147483647][rn2(5)]; let guess = choose(0..4)
        outcome right = far == [-2147483648, -5000, 0, 70000, 2147483647][guess]; aim highest right";
    assert_figures(&summary(body, ""), "exact_mean", &[1.0]);
}

#[test]
fn a_wide_cycle_gets_the_value_that_plain_iteration_comes_to() {
    const SIDE: usize = 12;
    let body = format!(
        "var at = [7, 7, 7]; var moves = 0
        while min(at[0], at[1], at[2]) > 0 {{
            let axis = choose(0..2); moves += 1
            if percent(70) {{ at[axis] -= 1 }} else {{ at = [min(at[0] + 1, {SIDE}), rnd({SIDE}), min(at[2] + 1, {SIDE})] }}
        }}
        outcome moves; aim lowest moves"
    );
    let mut moves = [[[0.0_f64; SIDE + 1]; SIDE + 1]; SIDE + 1];
    for cell in (0..150).flat_map(|_| 0..SIDE.pow(3)) {
        let [x, y, z] = [cell / SIDE / SIDE, cell / SIDE % SIDE, cell % SIDE].map(|at| at + 1);
        let slip =
            (1..=SIDE).map(|y| moves[(x + 1).min(SIDE)][y][(z + 1).min(SIDE)]).sum::<f64>() / SIDE as f64;
        moves[x][y][z] =
            1.0 + 0.7 * moves[x - 1][y][z].min(moves[x][y - 1][z]).min(moves[x][y][z - 1]) + 0.3 * slip;
    }
    let found = summary(&body, "");
    assert_figures(&found, "bound", &[moves[7][7][7]]);
    assert_figures(&found, "exact_mean", &[moves[7][7][7]]);
}

#[test]
fn what_has_no_tactic_is_refused_with_the_reason() {
    let plain = "let n = choose(1..2); outcome n; aim highest n";
    for (body, flags, reason) in [
        (
            "let x = 1d2; choose { 'a' if x == 1 => { } }; outcome x; aim highest x",
            "",
            "no arm is open when `x` is 2",
        ),
        ("let x = choose(2..1d2); outcome x; aim highest x", "", "no number is open"),
        ("outcome x = choose(1..2)", "", "no aim"),
        ("var x = 0; while choose(0..1) { x += 1 }; outcome x; aim highest x", "", "no bound"),
        ("var x = 0; while x < 2 { x = choose(0..1) }; outcome x; aim highest x", "", "sure to end"),
        ("let x = 1d2; let y = choose(1..x) seeing nothing; outcome y; aim highest y", "", "cannot see"),
        (
            "let x = 1d2; choose seeing nothing { 'a' if x > 1 => { }, 'b' => { } }; outcome x; aim lowest x",
            "",
            "cannot see",
        ),
        ("let n = choose(1..2); given 1d2 == n; outcome n; aim highest n", "", "drops plays"),
        (plain, "--given 'n > 1'", "drops plays"),
        (plain, "--aim 'highest m'", "it is no outcome"),
        (plain, "--aim 'most n'", "`highest` or `lowest`"),
        ("outcome x = 1d6", "--aim 'highest x'", "no choice"),
        ("outcome x = 1d6", "--tactic", "no choice"),
        ("outcome x = highest(1, 2, choose(1..2)); aim highest x", "", "independent"),
        ("outcome x = choose(0..1) ? 'a' : 'b'; aim highest x", "", "as in `x_a`"),
        ("outcome x = choose(1..2000000000); aim highest x", "", "--limit states"),
        (
            "var x = 0; while choose(0..1) { x += 1d6 }; outcome odd = x % 2; aim highest odd",
            "--limit states=20000",
            "`x`",
        ),
    ] {
        let ran = ask(&format!("event it {{ {body} }}"), &format!("it {flags}"));
        assert!(ran.code != Some(0) && ran.stderr.contains(reason), "{body}: {}", ran.stderr);
    }
}

#[test]
fn the_new_words_are_still_free_as_names() {
    let rules = "fn choose(n, k) { return n - k }
        event it { var aim = 1; let seeing = 2; aim += choose(5, seeing); outcome aim }";
    assert_figures(&rows(&printed(rules, "it --format csv")), "exact_mean", &[4.0]);
}

#[test]
fn the_answer_leads_with_the_tactic_and_the_files_have_all_of_it() {
    // One more chest adds 2.8 gems and risks a fifth of those in hand, so at 14 the two arms tie.
    let answer = printed(CHESTS, "chests");
    let rules = "  Leave if gems is at least 14.\n  Otherwise open another.\nThe first move: open another.\n";
    assert!(answer.find(rules).unwrap() < answer.find("Gems carried out:").unwrap(), "{answer}");

    let workdir = Workdir::new();
    workdir
        .write("own.rules", CHESTS)
        .write("it.toml", "rules = 'own.rules'\nevent = 'chests'\ntrials = 100");
    workdir.ok(&["run", "it.toml", "--out", "out", "--format", "html"]);
    let table = workdir.rows("out/it/tactic.csv");
    assert!(
        table.len() > 50 && table.iter().all(|row| (row["move"] == "leave") == (number(row, "gems") >= 14.0))
    );
    assert_eq!(rows(&printed(CHESTS, "chests --tactic")).len(), table.len());
    let page = workdir.read("out/it/report.html");
    assert!(
        page.contains("<li>Otherwise open another.</li>") && page.contains("l = leave; o = open another"),
        "{page}"
    );
}

#[test]
fn a_yes_or_no_is_told_by_its_name() {
    // A first 5 or 6 beats a second roll's 3.5.
    let rules = "event it {
        var face = 1d6
        let is_high = face > 4
        choose seeing is_high { 'keep' => {}, 'roll' => face = 1d6 }
        outcome face; aim highest face
    }";
    let answer = printed(rules, "it");
    assert!(answer.contains("Keep if is high.") || answer.contains("Roll if is not high."), "{answer}");
}

#[test]
fn a_short_form_owns_up_to_what_it_loses() {
    // No dozen ranges can hold the parity of 40 numbers, and a constant guess is right half of the time.
    let rules = "event it { let n = rnd(40); let guess = choose(0..1); outcome right = guess == n % 2; aim highest right }";
    let answer = printed(rules, "it");
    assert!(
        answer.contains("These rules are a short form, and give") && answer.contains("Right: always"),
        "{answer}"
    );
}

#[test]
fn the_duels_tactic_is_no_worse_than_a_habit_and_no_better_than_its_bound() {
    let workdir = Workdir::new();
    for game in ["3.4.3", "3.6", "5.0"] {
        let fight = format!(
            "monster=rothe monster_hp=6 xl=9 hp=12 ac=6 potions=1 game={game} method=exact --format csv"
        );
        let tactic = format!(
            "ask duel_tactic {fight} escape=true escape_worth=70 only=worth --limit solver_steps=2e8"
        );
        let tactic = rows(&workdir.enter(&tactic).stdout).remove(0);
        let worth = "--outcome 'worth=100 * won + 70 * (escaped + sheltered)' only=worth";
        let habits = format!(
            "ask duel {fight} {worth} max_turns=20 quaff_below=0,8 escape_below=0,8 elbereth_below=0,11"
        );
        let habits: Vec<f64> =
            rows(&workdir.enter(&habits).stdout).iter().map(|row| number(row, "exact_mean")).collect();
        let mean = number(&tactic, "exact_mean");
        assert!(
            habits.len() == 8 && habits.iter().all(|&habit| habit <= mean + 1e-9),
            "{game}: {mean} {habits:?}"
        );
        assert!(70.0 < mean && mean <= number(&tactic, "bound") + 1e-9, "{game}: {tactic:?}");
    }
}
