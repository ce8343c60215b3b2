//! The built-in `duel` of NetHack 5.0, written out by hand for one fight with a soldier ant.

use std::hint::black_box;

use super::{Dice, Histograms, tally};

pub const SCENARIO: &str = "event = 'duel'\n[params]\nmonster = 'soldier ant'\nxl = 5\nhp = 45\nac = 3\n\
                            str = 18\nenchantment = 1\npotions = 2\npray = true";

struct Hero {
    hp: i32,
    max_hp: i32,
    potions_used: i32,
    prayed: bool,
    prayer_turns_left: i32,
}

impl Hero {
    fn recover(&mut self, dice: &mut impl Dice, xl: i32, con: i32) {
        if self.prayer_turns_left == 0 {
            self.hp = (self.hp + i32::from(dice.rn2(100) < xl + con)).min(self.max_hp);
            return;
        }
        self.prayer_turns_left -= 1;
        if self.prayer_turns_left == 0 {
            self.max_hp += if self.max_hp < 5 * xl + 11 { dice.rnd(5) } else { 0 };
            self.hp = self.max_hp;
        }
    }

    fn quaff(&mut self, dice: &mut impl Dice) {
        self.potions_used += 1;
        self.hp += 8 + dice.d(4, 4);
        if self.hp > self.max_hp {
            self.max_hp += 1;
            self.hp = self.max_hp;
        }
    }
}

/// A bite, and a sting that may poison.
fn round_of_attacks(dice: &mut impl Dice, reach: i32) -> i32 {
    let mut damage = if dice.rnd(20) < reach { dice.d(2, 4) } else { 0 };
    if dice.rnd(21) < reach {
        damage += dice.d(3, 4);
        if dice.rn2(8) == 0 {
            damage += match dice.rn2(30) {
                0 => 6 + dice.d(4, 6),
                1..=5 => 0,
                _ => 6 + dice.rn2(10),
            };
        }
    }
    damage
}

pub fn duel(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (hp, xl, con, reach, bonus, potions, max_turns) = black_box((45, 5, 10, 11, 3, 2, 200));
    let (its_level, its_speed, its_reach) = black_box((3, 18, 16));
    tally(trials, 201, || {
        let mut hero = Hero { hp, max_hp: hp, potions_used: 0, prayed: false, prayer_turns_left: 0 };
        let its_max_hp = dice.d(its_level, 8).max(its_level + 1);
        let (mut its_hp, mut turns) = (its_max_hp, 0);
        while hero.hp > 0 && its_hp > 0 && turns < max_turns {
            if turns > 0 {
                its_hp = (its_hp + i32::from(turns % 20 == 0)).min(its_max_hp);
                hero.recover(dice, xl, con);
            }
            turns += 1;
            if hero.prayer_turns_left > 0 {
                continue;
            }
            if !hero.prayed && hero.hp <= (hero.max_hp.min(15 * xl) / 5).max(5) {
                (hero.prayed, hero.prayer_turns_left) = (true, 3);
                continue;
            }
            if hero.potions_used < potions && hero.hp < hp / 2 {
                hero.quaff(dice);
            } else if dice.rnd(20) < reach {
                its_hp -= dice.rnd(8) + bonus;
            }
            let mut moves = its_speed / 12 + i32::from(dice.rn2(12) < its_speed % 12);
            while moves > 0 && hero.hp > 0 && its_hp > 0 {
                hero.hp -= round_of_attacks(dice, its_reach);
                moves -= 1;
            }
        }
        let (won, died) = (its_hp <= 0, hero.hp <= 0);
        let [won, died, undecided, prayed] = [won, died, !won && !died, hero.prayed].map(i32::from);
        [hero.hp.max(0), won, died, undecided, turns, hero.potions_used, prayed]
    })
}
