//! The things that kill: what is refused, what is warned of, and which overrides reach them.

use crate::workdir::{Ran, Workdir, number, rows};

fn run(workdir: &Workdir, question: &str) -> Ran {
    workdir.enter(&format!("ask {question} --method exact"))
}

/// What is printed, with its wrapped lines joined.
fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_chance(rules: &str, question: &str, expected: f64) {
    let workdir = Workdir::new();
    let ran = run(workdir.write("own.rules", rules), &format!("{question} --rules own.rules --format csv"));
    let found = number(&rows(&ran.ok())[0], "exact_mean");
    assert!((found - expected).abs() < 1e-9, "{question}: {found}, not {expected}");
}

#[test]
fn what_the_games_never_do_is_refused_with_the_way_out() {
    let workdir = Workdir::new();
    for (question, way_out) in [
        ("ray_at_hero 'ray=red dragon' own=true", "name a wand"),
        ("ray_at_hero 'ray=red dragon' distance=1 game=3.4.3", "2 or more"),
        ("ray_at_hero 'ray=wand of fire' distance=1 game=5.0", "2 or more"),
        ("ray_at_hero 'ray=gold dragon' game=3.6", "have it are nethack-5.0"),
        ("corpse_age 'monster=kobold zombie'", "give the living species"),
        ("corpse_age monster=cockatrice", "deadly at any age"),
        ("touch_of_death monster=Death", "mage spells"),
        ("touch_of_death monster=Orion game=3.6", "mage spells"),
        ("stoning monster=Medusa", "cockatrice"),
        ("drowning monster=python", "kraken"),
        ("item_curse item=boulder", "ordinary type"),
    ] {
        let ran = run(&workdir, question);
        assert!(
            ran.code == Some(2) && unwrapped(&ran.stderr).contains(way_out),
            "{question}: {}",
            ran.stderr
        );
    }
}

#[test]
fn a_wand_is_zapped_from_the_next_square_before_5_0_and_at_the_next_wall_always() {
    // At AC 10 a ray misses only on a 0 of 20 and then a 10 of 10.
    for question in ["game=3.6", "game=5.0 own=true"] {
        assert_chance("", &format!("ray_at_hero distance=1 {question} --only died"), 199.0 / 200.0);
    }
}

#[test]
fn no_variant_offers_them() {
    let workdir = Workdir::new();
    for event in
        ["stoning", "floating_eye", "corpse_age", "ray_at_hero", "touch_of_death", "drowning", "item_curse"]
    {
        let error = unwrapped(&run(&workdir, &format!("{event} game=evilhack")).stderr);
        assert!(error.contains("have it are nethack-3.4.3, nethack-3.6 and nethack-5.0"), "{error}");
    }
}

#[test]
fn an_answer_of_never_names_the_danger_that_is_left() {
    let workdir = Workdir::new();
    for (question, danger) in [
        ("ray_at_hero 'ray=red dragon'", "The damage can kill too"),
        ("ray_at_hero 'ray=wand of sleep'", "anything can kill the hero"),
        ("ray_at_hero 'ray=black dragon' shield=true", "the next hit kills"),
        ("ray_at_hero first_zap=true", "Only the first zap misses"),
        ("corpse_age monster=kobold", "poisonous"),
        ("corpse_age 'monster=acid blob'", "acidic"),
        ("corpse_age monster=chameleon", "change the hero's form"),
        ("touch_of_death 'monster=master lich'", "reaches level 21"),
        ("touch_of_death hp=99", "58 to 98 hit points"),
        ("drowning rounds=1", "held=true"),
    ] {
        let answer = unwrapped(&run(&workdir, question).stdout);
        assert!(answer.contains(": never.") && answer.contains(danger), "{question}: {answer}");
    }
}

#[test]
fn an_override_of_a_rule_that_they_share_reaches_them() {
    // A d21 is below 8 one time in 3.
    let reach = "override fn reach_against(hero_ac) { return 8 }";
    assert_chance(reach, "stoning --only stoned", 1.0 / 90.0);
    assert_chance(reach, "drowning held=true rounds=1 --only drowned", 1.0 / 3.0);
    let ray = "override fn ray_hits_ac(target_ac, bonus) { return one_in(4) }";
    assert_chance(ray, "ray_at_hero --only died", 0.25);
    let poison = "override fn poison_can_kill() { return true }";
    assert_chance(poison, "ray_at_hero 'ray=green dragon' --only died", 199.0 / 200.0 / 15.0);
    assert_chance("override fn rne(x) { return 0 }", "item_curse --only enchantment", 0.0);
}
