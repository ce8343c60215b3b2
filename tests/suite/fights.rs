//! Gear and duels: what the measured figures cannot show.

use luckstone::{Point, Scenario};

use crate::library::points;
use crate::workdir::Workdir;

fn run(event: &str, params: &str, rules: &str) -> Result<Point, String> {
    let text =
        format!("event = '{event}'\nrules = 'own.rules'\nseed = 1\ntrials = 2000\nparams = {{ {params} }}");
    Ok(points(&text, &[("own.rules", rules)])?.remove(0))
}

/// Both engines must give this mean.
#[track_caller]
fn assert_mean(event: &str, params: &str, rules: &str, outcome: &str, expected: f64) {
    let point = run(event, params, rules).unwrap_or_else(|error| panic!("{error}"));
    let outcome = point.outcome(outcome).unwrap();
    let mean = outcome.exact_mean().unwrap();
    assert!((mean - expected).abs() < 1e-11, "{mean}, not {expected}");
    assert_eq!(outcome.engines_agree(), Some(true));
}

/// A goblin is AC 10 when naked, and the shield is worth 2.
const EVERY_GOBLIN_ALIKE: &str = "
    amend kits weapon_kits { goblin = 'shield of reflection' + 'club' }
    override fn armor_enchantment() { return 0 }
    override fn erosion_when_made(item) { return 0 }
    override fn weapon_enchantment_when_made(wielded) { return 3 }";

#[test]
fn a_changed_kit_reaches_every_event_with_gear() {
    let (goblin, rules) = ("monster = 'goblin'", EVERY_GOBLIN_ALIKE);
    assert_mean("starting_inventory", goblin, rules, "club", 1.0);
    assert_mean("monster_gear", goblin, rules, "ac", 8.0);
    assert_mean("use_on", goblin, rules, "immune", 1.0);
    // A swing hits if a d20 is below 1 + 8 + 1 + 1.
    assert_mean("melee", goblin, rules, "hit", 0.5);
    assert_mean("melee_kill", "monster = 'goblin', hp = 1", rules, "swings", 2.0);
    // The blow always lands, for 1d4 and the club's 1d6 + 3.
    assert_mean("monster_attack", goblin, rules, "damage", 9.0);
    let one_turn = "monster = 'goblin', max_turns = 1, monster_level = 1";
    assert_mean("duel", &format!("{one_turn}, monster_hp = 1"), rules, "won", 0.5);
    // At speed 6, it gets a move on half of the turns.
    assert_mean("duel", &format!("{one_turn}, monster_hp = 99"), rules, "hp_left", 16.0 - 4.5);
}

#[test]
fn what_is_given_takes_the_place_of_what_would_be_drawn() {
    let rules = EVERY_GOBLIN_ALIKE;
    let duel = |more| format!("monster = 'goblin', max_turns = 1, monster_level = 1, {more}");
    assert_mean("duel", &duel("monster_hp = 1, monster_ac = 0"), rules, "won", 0.1);
    assert_mean("duel", &duel("monster_hp = 1, gear = 'none'"), rules, "won", 0.6);
    assert_mean(
        "duel",
        &duel("monster_hp = 99, monster_weapon = 'knife'"),
        rules,
        "hp_left",
        16.0 - 4.5 / 2.0,
    );
    assert_mean("duel", &duel("monster_hp = 99, gear = 'none'"), rules, "hp_left", 16.0 - 2.5 / 2.0);
}

#[test]
fn armor_for_a_species_that_has_none_counts_too() {
    let rules = format!("{EVERY_GOBLIN_ALIKE}\namend kits weapon_kits {{ ogre = 'large shield' }}");
    // An ogre is AC 5, so a swing hits if a d20 is below 1 + 3 + 1 + 1.
    assert_mean("melee", "monster = 'ogre'", &rules, "hit", 0.25);
}

#[test]
fn an_override_that_reads_ac_sees_the_monsters() {
    let rules = format!("{EVERY_GOBLIN_ALIKE}\noverride fn melee_reach() {{ return ac + 1 }}");
    assert_mean("melee", "monster = 'goblin'", &rules, "hit", 0.4);
    assert_mean("duel", "monster = 'goblin', ac = 0, monster_hp = 1, max_turns = 1", &rules, "won", 0.4);
}

#[test]
fn a_duel_is_made_of_the_rules_of_the_other_events() {
    // A jackal moves once a turn. Each round of blows is 4 each way, and nobody heals.
    let blows =
        "override fn swing_at_target() { return 4 }\noverride fn round_of_attacks(total) { return 4 }";
    let plain = format!("{blows}\noverride fn hp_regained(turn) {{ return 0 }}");
    let duel = |more: &str, rules: &str, outcome, expected| {
        assert_mean("duel", &format!("monster = 'jackal', hp = 14, {more}"), rules, outcome, expected);
    };
    duel("monster_hp = 12", &plain, "hp_left", 6.0);
    duel("monster_hp = 12, first = 'monster'", &plain, "hp_left", 2.0);
    duel("monster_hp = 17", &plain, "died", 1.0);
    duel(
        "monster_hp = 12",
        &format!("{blows}\noverride fn hp_regained(turn) {{ return 1 }}"),
        "hp_left",
        8.0,
    );
    duel("depth = 1", &format!("{plain}\noverride fn hp_when_made() {{ return 12 }}"), "turns", 3.0);

    let potions =
        format!("{plain}\namend table healing_potions {{\n| name | uncursed |\n| healing | 7 |\n}}");
    assert_mean("heal", "hp = 1, max_hp = 50", &potions, "hp_gained", 7.0);
    duel("monster_hp = 12, potions = 1", &potions, "hp_left", 6.0 + 7.0 - 4.0);

    let prayers = format!("{plain}\noverride fn low_hp() {{ return 10 }}");
    assert_mean("prayer_heal", "hp = 14", &prayers, "trouble_hp", 10.0);
    duel("monster_hp = 8, pray = true", &prayers, "prayed", 1.0);
    duel("monster_hp = 8, pray = true", &plain, "prayed", 0.0);

    let steady = format!("{plain}\noverride fn letter_slips() {{ return false }}");
    duel("monster_hp = 12, elbereth_below = 99", &steady, "turns", 1.0);
}

#[test]
fn a_monster_that_is_not_covered_is_refused_with_the_reason_and_where_to_ask() {
    for (event, monster, phrases) in [
        ("duel", "cockatrice", &["Striking this monster", "`stoning`"][..]),
        ("duel", "floating eye", &["plain blows", "`floating_eye`"]),
        ("duel", "arch-lich", &["casts", "`touch_of_death`"]),
        ("duel", "giant eel", &["`drowning`"]),
        ("duel", "mind flayer", &["`mind_flayer`"]),
        ("duel", "Vlad the Impaler", &["teleports away", "`monster_attack`"]),
        ("monster_attack", "kraken", &["`drowning`"]),
    ] {
        let error = run(event, &format!("monster = '{monster}'"), "").expect_err(monster);
        assert!(phrases.iter().all(|phrase| error.contains(phrase)), "{error}");
    }
    // No lich is made at a level high enough for that spell.
    assert!(!run("duel", "monster = 'lich'", "").unwrap_err().contains("touch_of_death"));
}

#[test]
fn a_caution_names_the_event_that_covers_the_danger() {
    for (event, monster, other) in [
        ("monster_attack", "cockatrice", "`stoning`"),
        ("melee", "chickatrice", "`stoning`"),
        ("melee", "floating eye", "`floating_eye`"),
        ("monster_attack", "black dragon", "`ray_at_hero`"),
    ] {
        let answer = Workdir::new().ok(&["ask", event, &format!("monster={monster}"), "--trials", "200"]);
        assert!(answer.lines().any(|line| line.starts_with("!!") && line.contains(other)), "{answer}");
    }
}

#[test]
fn there_are_no_tries_where_the_next_would_meet_the_same_gear() {
    let ask = |gear| Workdir::new().ok(&["ask", "use_on", "monster=Aleax", "effect=wand of death", gear]);
    assert!(ask("gear=none").contains("It takes") && !ask("gear=as made").contains("It takes"));
}

#[test]
fn every_monster_that_is_taken_can_be_asked_about() {
    for event in ["duel", "monster_gear"] {
        let scenario =
            Scenario::parse(&format!("event = '{event}'\ngame = '*'\nparams.monster = '*'")).unwrap();
        assert_eq!(scenario.check().map_err(|error| error.to_string()), Ok(()), "{event}");
    }
}
