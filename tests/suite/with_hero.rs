//! Questions about the player's own hero: what is filled, what is said of it, and what travels on.

use std::collections::BTreeMap;

use crate::workdir::{Workdir, rows};

const PASTE: &str = "Wilhelmina the Fighter      St:18/50 Dx:14 Co:17 In:8 Wi:9 Ch:7 Lawful\n\
    Dlvl:6 $:120 HP:45(52) Pw:9(9) AC:3 Exp:7 T:4321\n";

/// No two numbers are alike, and none is a default.
const WHOLE: &str = r#"
game = "3.6"
role = "tourist"
race = "human"
alignment = "lawful"
xl = 9
str = "18/50"
dex = 14
con = 17
int = 8
wis = 11
cha = 7
hp = 45
max_hp = 52
pw = 19
max_pw = 21
ac = -3
depth = 12
turn = 4321
gold = 5000
luck = 5
base_luck = 2
speed = "fast"
weapon = "Excalibur"
weapon_enchantment = 4
weapon_buc = "blessed"
weapon_skill = "expert"
fire_resistant = true
cold_resistant = true
shock_resistant = true
poison_resistant = true
sleep_resistant = true
disintegration_resistant = true
magic_resistant = true
reflection = true
free_action = true
regeneration = true
mc = 1
known = ["scroll of identify", "spellbook of protection"]
"#;

const EVERY: &[&str] = &[];
const SWINGS: &[&str] = &["melee", "melee_kill", "duel", "duel_tactic"];
const BLOWS: &[&str] = &["monster_attack", "duel", "duel_tactic"];

/// Each parameter that the hero fills, its value, and in which events. Nothing else may be filled.
const FILLED: &[(&str, &str, &[&str])] = &[
    ("role", "tourist", EVERY),
    ("race", "human", EVERY),
    ("alignment", "lawful", EVERY),
    ("str", "18/50", EVERY),
    ("dex", "14", EVERY),
    ("con", "17", EVERY),
    ("int", "8", EVERY),
    ("wis", "11", EVERY),
    ("cha", "7", EVERY),
    ("xl", "9", EVERY),
    ("depth", "12", EVERY),
    ("luck", "5", EVERY),
    ("from_xl", "9", &["level_up_hp", "level_up_pw"]),
    (
        "hp",
        "45",
        &[
            "protection_fight",
            "touch_of_death",
            "heal",
            "prayer_heal",
            "duel",
            "duel_tactic",
            "protection_tactic",
        ],
    ),
    ("max_hp", "52", &["heal", "prayer_heal", "duel", "duel_tactic"]),
    (
        "ac",
        "-3",
        &["mind_flayer", "protection_cast", "protection_decay", "protection_fight", "protection_tactic"],
    ),
    ("ac", "-3", &["monster_attack", "duel", "duel_tactic", "stoning", "ray_at_hero", "drowning"]),
    ("shown_ac", "-3", &["ac_roll"]),
    ("turn", "4321", &["altar_conversion"]),
    ("start_turn", "4321", &["duel", "duel_tactic", "hp_regen", "pw_regen"]),
    ("gold", "5000", &["donation"]),
    ("base_luck", "2", &["sacrifice", "throne", "fountain_quaff"]),
    ("speed", "fast", &["duel", "duel_tactic"]),
    ("weapon", "Excalibur", SWINGS),
    ("enchantment", "4", SWINGS),
    ("enchantment", "4", &["enchant_weapon", "enchant_weapon_to", "enchant_weapon_tactic"]),
    ("excalibur", "4", &["search"]),
    ("buc", "blessed", SWINGS),
    ("skill", "expert", SWINGS),
    ("fire_resistant", "true", BLOWS),
    ("cold_resistant", "true", BLOWS),
    ("shock_resistant", "true", BLOWS),
    ("poison_resistant", "true", BLOWS),
    ("poison_resistant", "true", &["corpse_age"]),
    ("magic_resistant", "true", &["touch_of_death"]),
    ("resistant", "true", &["ray_at_hero"]),
    ("reflection", "true", &["floating_eye", "ray_at_hero"]),
    ("free_action", "true", &["floating_eye"]),
    ("regeneration", "true", &["hp_regen", "duel", "duel_tactic"]),
    ("mc", "1", BLOWS),
    ("mc", "1", &["stoning"]),
    ("known", "scroll of identify|spellbook of protection", &["identify"]),
    ("known", "true", &["write", "protection_book_write"]),
    ("dupe", "true", &["shop_price", "sell_price", "identify"]),
];

/// What an event must be told, or what makes every row above apply.
fn needs(event: &str) -> &'static str {
    match event {
        "level_up_hp" | "level_up_pw" => "to_xl=12",
        "write" => "'item=scroll of identify'",
        "use_on" => "monster=jackal 'effect=wand of sleep'",
        "conflict" | "conflict_turns" => "monster=jackal",
        "player_monster_inventory" => "monster=wizard",
        "rne" | "rnl" | "rnz" => "x=4",
        "protection_decay" | "protection_fight" | "protection_tactic" => "turns=3",
        "resist" => "monster=jackal source=scroll",
        _ => "",
    }
}

fn answer(hero: &str, question: &str) -> String {
    Workdir::new()
        .write("me.txt", hero)
        .enter(&format!("ask {question} hero=me.txt method=simulate trials=10"))
        .ok()
}

/// The parameters that an answer says came from the hero.
fn filled(answer: &str) -> BTreeMap<&str, &str> {
    let said = answer.lines().find_map(|line| line.strip_prefix("From your hero: ")).unwrap_or_default();
    said.trim_end_matches('.').split(", ").filter_map(|part| part.split_once(" = ")).collect()
}

#[test]
fn each_field_fills_the_parameters_that_are_the_heros_and_no_others() {
    let workdir = Workdir::new();
    workdir.write("me.toml", WHOLE);
    let listing = workdir.ok(&["list", "events", "--game", "3.6"]);
    let events = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let (events, mut faults) = (events.filter(|event| !event.is_empty()).collect::<Vec<_>>(), Vec::new());
    for &event in &events {
        let ask = |more: &str| {
            format!("ask {event} {} hero=me.toml method=simulate trials=10 {more}", needs(event))
        };
        let mut more = "";
        if workdir.enter(&ask("")).stderr.contains("`monster` needs a value") {
            more = "monster=jackal";
        }
        let ran = workdir.enter(&ask(more));
        if ran.code != Some(0) {
            faults.push(format!("{event}: {}", ran.stderr));
            continue;
        }
        let columns = rows(&workdir.enter(&ask(&format!("{more} --format csv"))).ok()).remove(0);
        let applies = |(param, _, among): &&(&str, &str, &[&str])| match among {
            [] => columns.contains_key(*param) || columns.contains_key(&format!("param_{param}")),
            among => among.contains(&event),
        };
        let expected: BTreeMap<_, _> = FILLED.iter().filter(applies).map(|row| (row.0, row.1)).collect();
        if filled(&ran.stdout) != expected {
            faults.push(format!("{event}: {:?}, not {expected:?}", filled(&ran.stdout)));
        }
    }
    assert!(faults.is_empty() && events.len() > 70, "{}", faults.join("\n"));
}

#[test]
fn some_fields_fill_nothing_beside_what_the_question_gives() {
    for (question, unfilled) in [
        ("melee xl=3", &["xl"][..]),
        ("melee weapon=katana", &["enchantment", "buc", "skill"]),
        ("level_up_hp to_xl=9", &["from_xl"]),
        ("monster_hp monster=jackal planes=true", &["depth"]),
        ("player_monster_inventory monster=wizard astral=true", &["depth"]),
        ("throne luck=0", &["base_luck"]),
        ("heal hp=60", &["max_hp"]),
        ("identify 'kind=clear potion'", &["known"]),
        ("write 'item=scroll of genocide'", &["known"]),
    ] {
        let answer = answer(WHOLE, question);
        assert!(unfilled.iter().all(|param| !filled(&answer).contains_key(param)), "{answer}");
    }
    assert_eq!(filled(&answer(WHOLE, "melee weapon=Excalibur"))["enchantment"], "4");
    assert_eq!(filled(&answer(WHOLE, "heal hp=20"))["max_hp"], "52");
    assert_eq!(filled(&answer("role = 'tourist'\nxl = 15", "shop_price"))["dupe"], "false");
    assert!(filled(&answer("role = 'tourist'\ndex = 15", "shop_price")).is_empty());
    assert!(filled(&answer("weapon_enchantment = 3\nweapon_skill = 'expert'", "melee")).is_empty());
    assert!(
        !filled(&answer("weapon = 'katana'\nweapon_enchantment = 3", "search")).contains_key("excalibur")
    );
    let cold_alone = "cold_resistant = true\nfire_resistant = false";
    let resistant = |ray| {
        filled(&answer(cold_alone, &format!("ray_at_hero 'ray={ray}'")))
            .get("resistant")
            .map(|it| it.to_string())
    };
    assert_eq!(
        ["wand of cold", "red dragon", "wand of sleep"].map(resistant),
        [Some("true".into()), Some("false".into()), None]
    );
}

#[test]
fn the_answer_says_which_game_it_is_for_and_what_is_still_assumed() {
    let unsure = answer(PASTE, "duel 'monster=soldier ant'");
    assert!(unsure.contains("Your hero's game is not known, so this is for NetHack 5.0."), "{unsure}");
    assert!(unsure.contains("That is at the defaults weapon = long sword"), "{unsure}");
    assert!(answer(WHOLE, "rnl x=20").contains("From your hero: NetHack 3.6, luck = 5."));
    assert!(answer(WHOLE, "rnl x=20 game=3.4.3").starts_with("rnl in NetHack 3.4.3"));
    assert!(answer(PASTE, "wrest game=3.6").contains("Nothing that is known of your hero bears on this."));
}

#[test]
fn a_hero_that_the_events_do_not_cover_is_warned_of_where_it_matters() {
    assert!(answer("polymorphed = true\nluck = 2", "rnl x=20").contains("!! The hero is polymorphed"));
    let two = "two_weapons = true\nweapon = 'katana'\nluck = 1";
    assert!(
        answer(two, "melee").contains("two weapons. No event") && !answer(two, "rnl x=20").contains("!!")
    );
    let dead = answer("hp = 0\nmax_hp = 30", "heal");
    assert!(dead.contains("!! The hero is dead") && filled(&dead)["hp"] == "30", "{dead}");
    let plain = answer("weapon = 'Sting'\nweapon_enchantment = 2", "melee");
    assert!(
        plain.contains("!!")
            && filled(&plain)["weapon"] == "elven dagger"
            && filled(&plain)["enchantment"] == "2"
    );
    assert!(answer(WHOLE, "monster_attack monster=jackal spell_ac=2").contains("already counted"));
    assert!(!answer(WHOLE, "monster_attack monster=jackal spell_ac=2 ac=0").contains("already counted"));
}

#[test]
fn a_value_out_of_range_is_an_error_that_names_the_field() {
    let workdir = Workdir::new();
    let ran = workdir.write("me.toml", "luck = -2").enter("ask prayer hero=me.toml");
    assert!(ran.code == Some(2) && ran.stderr.contains("the hero's `luck`"), "{}", ran.stderr);
    workdir.enter("ask prayer hero=me.toml luck=0 method=exact").ok();
}

#[test]
fn a_users_event_declares_its_fields_and_a_like_name_fills_nothing() {
    let workdir = Workdir::new();
    let rules = "event own {\nparam life: 0..99 = 1 from hero.hp\nparam hp: 0..99 = 2\noutcome x = life + hp + play rnl(x: 1).value\n}";
    workdir
        .write("me.txt", WHOLE)
        .write("own.rules", rules)
        .write("slip.rules", rules.replace("hero.hp", "hero.hpp"));
    let answer = workdir.enter("ask own hero=me.txt --rules own.rules method=exact").ok();
    assert_eq!(filled(&answer), [("life", "45"), ("luck", "5")].into(), "{answer}");
    let slip = workdir.enter("ask own --rules slip.rules");
    assert!(slip.code == Some(2) && slip.stderr.contains("no field `hpp`"), "{}", slip.stderr);
}

#[test]
fn links_scenarios_and_records_carry_the_values_used_and_nothing_else() {
    let workdir = Workdir::new();
    let question = "ask melee dex=18 hero=Wilhelmina.txt seed=1 trials=100";
    workdir.write("Wilhelmina.txt", PASTE).write("all/Wilhelmina.toml", "xl = 7\nstr = '18/50'\n");
    let plain = "event = 'melee'\nseed = 1\ntrials = 100\nparams.dex = 18\n";
    workdir.write("all/named.toml", format!("hero = 'Wilhelmina.toml'\n{plain}")).write("plain.toml", plain);
    let summary = workdir.enter(&format!("{question} --format csv")).ok();
    let link = workdir.enter(&format!("{question} --link --save saved.toml")).ok();
    for line in [
        "run all",
        "run plain.toml hero=Wilhelmina.txt",
        "run plain.toml --set hero=Wilhelmina.txt --out set",
    ] {
        workdir.enter(line).ok();
    }
    for name in ["Wilhelmina.txt", "all/Wilhelmina.toml"] {
        std::fs::remove_file(workdir.path(name)).unwrap();
    }

    let figures = |csv: &str| {
        rows(csv).iter().map(|row| ["xl", "str", "dex", "mean"].map(|it| row[it].clone())).collect::<Vec<_>>()
    };
    assert_eq!(figures(&summary)[0][..3], ["7", "St:18/50", "18"]);
    assert_eq!(summary, workdir.enter(&format!("ask '{}' --format csv", link.trim())).ok());
    let stored = ["saved.toml", "out/named/run.json", "out/plain/run.json", "set/plain/run.json"];
    for (at, (file, name)) in stored.into_iter().zip(["saved", "named", "plain", "plain"]).enumerate() {
        workdir.enter(&format!("run {file} --out again{at}")).ok();
        assert_eq!(
            figures(&workdir.read(&format!("again{at}/{name}/summary.csv"))),
            figures(&summary),
            "{file}"
        );
    }
    for text in stored.map(|file| workdir.read(file)).into_iter().chain([link]) {
        assert!(["Wilhelmina", "Dlvl", "gold", "Fighter"].iter().all(|part| !text.contains(part)), "{text}");
    }
}

#[test]
fn a_hero_can_know_just_the_items_that_can_be_identified() {
    let workdir = Workdir::new();
    let table = include_str!("../../src/games/rules/tables/hero/items.csv");
    let mut of_heroes: Vec<_> =
        table.lines().filter_map(|row| row.strip_prefix("items,")?.split(',').next()).collect();
    let listing =
        workdir.enter("ask identify kind=scroll 'known=*' only=cursed method=exact --format csv").ok();
    let mut of_rules: Vec<_> = rows(&listing).into_iter().map(|row| row["known"].clone()).collect();
    of_heroes.sort_unstable();
    of_rules.sort_unstable();
    assert_eq!(of_heroes, of_rules);
}
