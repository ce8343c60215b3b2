//! What an answer about a real event takes for granted, and that it says so.

use crate::answers::{answer, assert_reads};
use crate::workdir::{Workdir, rows};

#[test]
fn tries_are_given_only_for_what_can_be_tried_again_and_in_its_own_unit() {
    for once in [
        "prayer_timeout|turns=100",
        "protection_fight|monster=jackal|hp=12|turns=12",
        "enchant_weapon|enchantment=6",
    ] {
        assert_reads(once, &["%"], &["It takes", "tries"]);
    }
    assert_reads("prayer_timeout|turns=[100,200]", &["%"], &["for 50%"]);
    assert_reads("fountain_quaff|depth=5", &["fountains for a 50% chance"], &["tries"]);
    assert_reads("fountain_quaff|depth=1,5", &["Fountains for 50%"], &["Tries"]);
    // (5/6)^4 is 0.48.
    assert_reads("1d6 == 6", &["It takes 4 tries for a 50% chance"], &[]);
    assert_ne!(rows(&answer("prayer_timeout|turns=100|only=safe|--format|csv"))[0]["tries_50"], "");
}

#[test]
fn a_never_has_its_reason_and_immunity_comes_before_a_saving_throw() {
    assert_reads(
        "use_on|monster=Medusa|effect=taming",
        &["never.\nThat is because the monster is immune"],
        &[],
    );
    assert_reads(
        "resist|monster=Medusa|effect=taming",
        &["never works on this monster", "43.82%"],
        &["It takes"],
    );
    assert_reads("resist|monster=Archon|effect=taming", &["It takes 6 scrolls"], &["never works"]);
}

#[test]
fn a_default_that_changes_the_main_figure_is_named_with_what_it_could_be() {
    assert_reads("conflict|monster=minotaur", &["never", "xl = 1", "It would be 95% at xl = 30."], &[]);
    assert_reads("conflict|monster=minotaur|xl=30", &["95%"], &["xl = 1"]);
    assert_reads(
        "protection_fight|monster=tiger|hp=60|turns=12",
        &["That is at", "casts = 1", "Outcome"],
        &[],
    );
    assert_reads(
        "charm",
        &["That is at power = 1, the default.\nIt would be never at power = 0, and always"],
        &[],
    );
}

#[test]
fn a_default_that_changes_nothing_is_left_out() {
    assert_reads("death_drop|monster=gold golem", &["luck = 0"], &["graveyard"]);
    assert_reads("death_drop|monster=gold golem|--format|wiki", &["= 0"], &["raveyard"]);
    assert_reads("death_drop|monster=gold golem|luck=-13..13|--format|wiki", &["Luck"], &["raveyard"]);
    assert_reads("lookup|level=1..30|--format|wiki", &["blessed = no"], &[]);
}

#[test]
fn conflict_takes_the_depth() {
    // A minotaur of level 15 gains 7 levels at depth 50 and 1 from the hero, but may gain only 7.
    let [deep, levelled] = ["depth=50", "monster_level=22"].map(|given| {
        rows(&answer(&format!("conflict|monster=minotaur|xl=20|{given}|--format|csv")))[0]["exact_mean"]
            .clone()
    });
    assert_eq!(deep, levelled);
}

#[test]
fn a_default_is_a_case_that_the_game_can_have() {
    for event in ["first_gift", "fountain_dip"] {
        for (role, alignment) in [("knight", "lawful"), ("rogue", "chaotic"), ("healer", "neutral")] {
            assert_eq!(
                rows(&answer(&format!("{event}|role={role}|--format|csv")))[0]["alignment"],
                alignment
            );
        }
    }
}

#[test]
fn what_kills_and_is_left_out_is_said_first() {
    assert_reads(
        "monster_attack|monster=cockatrice",
        &["turn the hero to stone", "Damage in one round"],
        &[],
    );
    assert_reads(
        "monster_attack|monster=cockatrice|only=died",
        &["to stone", "no sign that it cannot"],
        &["othing can"],
    );
    assert_reads("monster_attack|monster=tiger", &["Damage in one round"], &["!!"]);
}

#[test]
fn strength_reads_as_the_game_shows_it() {
    assert_reads("attribute_max|race=gnome", &["Highest strength: 18/50."], &["68", "code"]);
    assert_reads("attribute_max|race=gnome,human", &["18/50", "18/**"], &["68", "118"]);
}

#[test]
fn a_rule_file_that_changes_a_built_in_event_is_named_in_every_format() {
    let work = Workdir::new();
    work.write("house.rules", "override fn rnl(x) { return 0 }");
    work.write("aside.rules", "event coin { outcome heads = rn2(2) }");
    for format in ["trials=1000", "--format=wiki", "--format=markdown", "--format=html"] {
        let ask = |rules| work.ok(&["ask", "open_door", "game=3.6", "--rules", rules, format]);
        assert!(ask("house.rules").contains("NetHack 3.6 (as changed by house.rules)"), "{format}");
        assert!(!ask("aside.rules").contains("changed by"), "{format}");
    }
}
