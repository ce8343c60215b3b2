//! Holds the rules, in both engines, against figures measured from the real games.

use std::collections::{BTreeMap, BTreeSet};

use crate::workdir::{Row, Workdir};
use luckstone::{Outcome, Point, Scenario};

const TRIALS: f64 = 3000.0;
/// Exact figures have 12 digits.
const TOLERANCE: f64 = 1e-9;
/// Minus the logarithm of the chance that one sampled share is flagged wrongly.
const SURPRISE: f64 = 30.0;

/// The trials of an event that is too big to solve, or to solve quickly, and so is only simulated.
fn trials_alone(event: &str) -> Option<f64> {
    match event {
        "starting_attributes" => Some(2e6),
        "duel" => Some(1e5),
        _ => None,
    }
}

fn figures() -> BTreeMap<String, Vec<Row>> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/figures")).unwrap();
    let files = files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "csv");
    let read = |path: std::path::PathBuf| {
        (
            path.file_stem().unwrap().to_str().unwrap().to_owned(),
            crate::workdir::rows(&std::fs::read_to_string(&path).unwrap()),
        )
    };
    files.map(read).collect()
}

fn chances(row: &Row) -> BTreeMap<i32, f64> {
    let pairs = row["chances"].split(' ').map(|pair| pair.split_once(':').unwrap());
    pairs.map(|(value, chance)| (value.parse().unwrap(), chance.parse().unwrap())).collect()
}

fn scenario(event: &str, game: &str, params: &str) -> String {
    let params: String = params
        .split(';')
        .filter_map(|pair| pair.split_once('='))
        .map(|(name, value)| format!("{name} = {value:?}\n"))
        .collect();
    let (method, trials) = trials_alone(event).map_or(("both", TRIALS), |trials| ("simulate", trials));
    format!(
        "event = {event:?}\ngame = {game:?}\nseed = 1\nmethod = {method:?}\ntrials = {trials}\n[params]\n{params}"
    )
}

/// An outcome that a point has no row for is an item if `only` can name it.
fn is_item(event: &str, game: &str, params: &str, name: &str) -> bool {
    Scenario::parse(&format!("only = {name:?}\n{}", scenario(event, game, params))).is_ok()
}

fn run(event: &str, game: &str, params: &str) -> Point {
    Scenario::parse(&scenario(event, game, params))
        .and_then(|scenario| scenario.run())
        .unwrap_or_else(|error| panic!("{error}"))
        .remove(0)
}

/// Whether a share of so many trials, or an exact one if none, could come from this chance.
fn fits(share: f64, trials: Option<f64>, chance: f64) -> bool {
    let side = |seen: f64, expected: f64| {
        if seen > TOLERANCE { seen * (seen / expected.max(0.0)).ln() } else { 0.0 }
    };
    (share - chance).abs() <= TOLERANCE
        || trials
            .is_some_and(|trials| trials * (side(share, chance) + side(1.0 - share, 1.0 - chance)) < SURPRISE)
}

fn fault(
    ours: Option<&Outcome>,
    mut game: BTreeMap<i32, f64>,
    trials: Option<f64>,
    alone: Option<f64>,
) -> Option<String> {
    let listed: f64 = game.values().sum();
    game.entry(0).or_insert((1.0 - listed).max(0.0));
    let exact: BTreeMap<i32, f64> = match (ours, trials) {
        (None, _) => [(0, 1.0)].into(),
        // If both samples come from the same chances, the two pooled stand for those.
        (Some(ours), Some(trials)) if let Some(alone) = alone => {
            let all = trials + alone;
            let mut pooled: BTreeMap<_, _> =
                game.iter().map(|(&value, share)| (value, share * trials / all)).collect();
            for &(value, count) in ours.counts().unwrap() {
                *pooled.entry(value).or_default() += count as f64 / all;
            }
            pooled
        }
        (Some(ours), _) if ours.engines_agree() != Some(true) => {
            return Some("the engines do not agree".into());
        }
        (Some(ours), _) => ours.exact().unwrap().iter().copied().collect(),
    };
    let (mut game_below, mut exact_below) = (0.0, 0.0);
    game.keys().chain(exact.keys()).collect::<BTreeSet<_>>().into_iter().find_map(|value| {
        let [share, chance] = [&game, &exact].map(|chances| chances.get(value).copied().unwrap_or(0.0));
        (game_below, exact_below) = (game_below + share, exact_below + chance);
        let is_sound = fits(share, trials, chance) && fits(game_below, trials, exact_below);
        (!is_sound).then(|| format!("{value} has the chance {chance}, in the game {share}"))
    })
}

#[test]
fn the_rules_give_the_games_figures() {
    let mut faults = Vec::new();
    for (event, rows) in figures() {
        for rows in rows.chunk_by(|a, b| a["game"] == b["game"] && a["params"] == b["params"]) {
            let (game, params) = (&rows[0]["game"], &rows[0]["params"]);
            let point = run(&event, game, params);
            assert!(point.error().is_none(), "{event} {game} {params}: {}", point.error().unwrap());
            let trials = |row: &Row| row["trials"].parse().ok();
            let mut check = |name: &str, chances, trials| {
                // Only an item may go without a row where it cannot occur.
                let is_lost = point.outcome(name).is_none() && !is_item(&event, game, params, name);
                faults.extend(is_lost.then(|| format!("{event} {game} {params}: there is no {name}")));
                faults.extend(
                    fault(point.outcome(name), chances, trials, trials_alone(&event))
                        .map(|fault| format!("{event} {game} {params}: {name}: {fault}")),
                );
            };
            for row in rows {
                check(&row["outcome"], chances(row), trials(row));
            }
            let gives_items = ["_drop", "_inventory", "_gear"].iter().any(|end| event.ends_with(end));
            for unseen in point
                .outcomes()
                .iter()
                .filter(|ours| gives_items && rows.iter().all(|row| row["outcome"] != ours.name()))
            {
                check(unseen.name(), BTreeMap::new(), trials(&rows[0]));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_slightly_wrong_rule_for_starting_attributes_is_noticed() {
    let event = "starting_attributes";
    let rows = &figures()[event][..7];
    let text = format!("rules = 'own.rules'\n{}", scenario(event, &rows[0]["game"], &rows[0]["params"]));
    for wrong in [
        "override fn starting_variation() { return one_in(21) ? rn1(7, -2) : 0 }",
        "override fn starting_strength_bias() { return 0 }",
    ] {
        let point =
            Scenario::parse_with_files(&text, &[("own.rules", wrong)]).unwrap().run().unwrap().remove(0);
        let fault = |row: &Row| {
            fault(
                point.outcome(&row["outcome"]),
                chances(row),
                row["trials"].parse().ok(),
                trials_alone(event),
            )
        };
        assert!(point.error().is_none() && rows.iter().any(|row| fault(row).is_some()), "{wrong}");
    }
}

#[test]
fn there_are_figures_for_every_event_of_every_game() {
    // These were read from the source and never run, so games.rs works them by hand.
    let has_none = |event: &str, game: &str| {
        event == "rod_protection" || (event == "protection_book_start" && game.starts_with("slash"))
    };
    let (figures, workdir) = (figures(), Workdir::new());
    let names = |listing: String| -> Vec<String> {
        listing.lines().skip(1).map(|line| line.split_whitespace().next().unwrap().to_owned()).collect()
    };
    let games = names(workdir.ok(&["list", "games"]));
    assert!(games.len() >= 15);
    for game in games {
        // An event is indented under its topic, and the rest of a wrapped line further still.
        let listing = workdir.ok(&["list", "events", "--game", &game]);
        let events = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let events: Vec<_> = events.filter(|event| !event.is_empty()).collect();
        assert!(events.contains(&"resist"), "{listing}");
        for event in events.into_iter().filter(|event| !has_none(event, &game)) {
            assert!(
                figures[event].iter().any(|row| row["game"] == game.trim_start_matches("nethack-")),
                "{event} in {game}"
            );
        }
    }
}
