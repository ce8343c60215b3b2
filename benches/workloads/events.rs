//! Built-in events of NetHack 5.0, each written out by hand for one point.

use std::hint::black_box;

use super::{Dice, Histograms, tally};

fn rne(dice: &mut impl Dice, odds: i32, cap: i32) -> i32 {
    let mut value = 1;
    while value < cap && dice.rn2(odds) == 0 {
        value += 1;
    }
    value
}

pub fn rnz(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (x, cap) = black_box((350, 5));
    tally(trials, 4000, || {
        let factor = (1000 + dice.rn2(1000)) * rne(dice, 4, cap);
        [if dice.rn2(2) == 0 { x * factor / 1000 } else { x * 1000 / factor }]
    })
}

pub fn protection_fight(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (hp, power, ac, turns, every, fail, period, level) = black_box((150, 4, 2, 30, 5, 20, 10, 6));
    let attacks = black_box([(2, 4), (2, 4), (1, 10)]);
    let divisor = 4 - ((10 - ac) / 10_i32).min(3);
    tally(trials, 151, || {
        let (mut bonus, mut countdown, mut lost) = (0, 0, 0);
        for turn in 0..turns {
            if turn % every == 0 && dice.rn2(100) >= fail && power > bonus / divisor {
                bonus += power - bonus / divisor;
                countdown = if countdown == 0 { period } else { countdown };
            }
            let total = ac - bonus;
            let reach = 10 + level + if total >= 0 { total } else { -dice.rnd(-total) };
            for (die, (count, sides)) in (20..).zip(attacks) {
                if dice.rnd(die) < reach {
                    let damage = dice.d(count, sides);
                    lost += if total < 0 { (damage - dice.rnd(-total)).max(1) } else { damage };
                }
            }
            if lost >= hp {
                return [hp, 0, turn];
            }
            if countdown == 1 && bonus > 0 {
                (bonus, countdown) = (bonus - 1, period);
            } else if countdown > 0 {
                countdown -= 1;
            }
        }
        [lost, 1, turns]
    })
}

/// An attribute under training.
struct Attribute {
    value: i32,
    tally: i32,
    next_check: i32,
    first_change: i32,
}

impl Attribute {
    fn new(value: i32) -> Self {
        Self { value, tally: 0, next_check: 600, first_change: 0 }
    }

    fn exercise(&mut self, dice: &mut impl Dice) {
        self.tally += i32::from(self.tally.abs() < 50 && dice.rn2(19) > self.value);
    }

    fn abuse(&mut self, dice: &mut impl Dice) {
        self.tally -= i32::from(self.tally.abs() < 50 && dice.rn2(2) == 0);
    }

    fn check(&mut self, dice: &mut impl Dice) {
        let may_move = (self.tally > 0 && self.value < 18) || (self.tally < 0 && self.value > 3);
        if may_move && dice.rn2(50) <= 2 * self.tally.abs() / 3 {
            (self.value, self.tally) = (self.value + self.tally.signum(), 0);
            self.first_change = if self.first_change == 0 { self.next_check } else { self.first_change };
        }
        self.tally /= 2;
        self.next_check += 800 + dice.rn2(200);
    }
}

/// Trains an attribute. `next_turn` is given this turn and the next on which something is due.
fn train(dice: &mut impl Dice, trials: u64, next_turn: impl Fn(i32, i32) -> i32) -> Histograms {
    let (start, exercise_every, abuse_every, turns) = black_box((12, 10, 50, 2500));
    tally(trials, 2501, || {
        let mut attribute = Attribute::new(start);
        let (mut turn, mut next_exercise, mut next_abuse) = (1, exercise_every, abuse_every);
        while turn <= turns {
            if turn == next_exercise {
                next_exercise += exercise_every;
                attribute.exercise(dice);
            }
            if turn == next_abuse {
                next_abuse += abuse_every;
                attribute.abuse(dice);
            }
            if turn == attribute.next_check {
                attribute.check(dice);
            }
            turn = next_turn(turn, attribute.next_check.min(next_exercise).min(next_abuse));
        }
        let Attribute { value, first_change, .. } = attribute;
        [value, value - start, (first_change > 0).into(), first_change]
    })
}

/// Turn by turn, as the rule is written, but with no division.
pub fn exercise(dice: &mut impl Dice, trials: u64) -> Histograms {
    train(dice, trials, |turn, _| turn + 1)
}

/// A better method than the rule's: it skips the turns on which nothing happens.
pub fn exercise_skipping(dice: &mut impl Dice, trials: u64) -> Histograms {
    train(dice, trials, |_, due| due)
}

/// The places of a Woodland-elf's outcomes: its armour's points, its kit, and its random items.
const ARMOR_AC: usize = 0;
const OFFENSIVE: usize = 12;
const DEFENSIVE: usize = OFFENSIVE + 7;
const MISCELLANEOUS: usize = DEFENSIVE + 8;
const OUTCOMES: usize = MISCELLANEOUS + 6;

fn armor(dice: &mut impl Dice, items: &mut [i32; OUTCOMES], place: usize, ac: i32, erosion_kinds: i32) {
    let enchantment = match dice.rn2(1100) {
        ..90 => -rne(dice, 3, 5),
        90..191 => rne(dice, 3, 5),
        _ => 0,
    };
    let mut erosion = 0;
    for _ in 0..erosion_kinds {
        if dice.rn2(80) == 0 {
            erosion = erosion.max(rne(dice, 9, 3));
        }
    }
    items[place] += 1;
    items[ARMOR_AC] += ac + enchantment - if erosion > 0 && dice.rn2(100) > 0 { erosion.min(ac) } else { 0 };
}

pub fn starting_inventory(dice: &mut impl Dice, trials: u64) -> Histograms {
    let level = black_box(6);
    let by_weight = |weights: &[usize]| -> Vec<usize> {
        weights.iter().enumerate().flat_map(|(place, &weight)| std::iter::repeat_n(place, weight)).collect()
    };
    let (offensive, defensive) = (by_weight(&[2, 1, 1, 1, 1, 1, 2]), by_weight(&[8, 1, 5, 1, 3, 3, 3, 3]));
    let usual = by_weight(&[5, 1, 5, 1, 6]);
    tally(trials, 40, || {
        let mut items = [0; OUTCOMES];
        match dice.rn2(4) {
            0 => armor(dice, &mut items, 1, 5, 0),
            1 => armor(dice, &mut items, 2, 1, 2),
            _ => {}
        }
        match dice.rn2(8) {
            ..4 => armor(dice, &mut items, 3, 1, 2),
            4 => armor(dice, &mut items, 4, 1, 2),
            _ => {}
        }
        items[5] = dice.rn2(2);
        let has_shield = match dice.rn2(3) {
            0 => {
                (items[6], items[7], items[8]) = (1, 3 + dice.rn2(12), (dice.rn2(3) > 0).into());
                dice.rn2(4) == 0
            }
            1 => {
                items[9] = 1;
                dice.rn2(2) == 0
            }
            _ => {
                items[10] = dice.rn2(2);
                items[10] == 1
            }
        };
        if has_shield {
            armor(dice, &mut items, 11, 2, 2);
        }
        if dice.rn2(75) < level {
            items[OFFENSIVE + offensive[dice.rn2(9) as usize]] += 1;
        }
        if dice.rn2(50) < level {
            items[DEFENSIVE + defensive[dice.rn2(27) as usize]] += 1;
        }
        if dice.rn2(100) < level {
            items[MISCELLANEOUS + if dice.rn2(40) == 0 { 5 } else { usual[dice.rn2(18) as usize] }] += 1;
        }
        items
    })
}
