//! The loops of `shapes.rules`. Parameters pass through `black_box`, as if read from a file.

use std::hint::black_box;

use super::{Dice, Histograms, tally};

pub fn check(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (sides, mr) = black_box((107, 30));
    tally(trials, 2, || [(dice.rn2(sides) < mr).into()])
}

pub fn long_tail(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (sides, needed, cap) = black_box((100, 95, 1000));
    tally(trials, 1001, || {
        let mut attempts = 1;
        while dice.rn2(sides) < needed && attempts < cap {
            attempts += 1;
        }
        [attempts]
    })
}

pub fn rare_branches(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (gates, odds, count, sides) = black_box((12, 20, 6, 6));
    tally(trials, 500, || {
        [(0..gates).map(|_| if dice.rn2(odds) == 0 { dice.d(count, sides) } else { 0 }).sum()]
    })
}

pub fn nested_loops(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (volleys, arrows, odds) = black_box((6, 4, 3));
    tally(trials, 500, || {
        let mut shots = 0;
        for _ in 0..dice.rnd(volleys) {
            for _ in 0..dice.rnd(arrows) {
                shots += 1;
                while dice.rn2(odds) == 0 {
                    shots += 1;
                }
            }
        }
        [shots]
    })
}

pub fn uneven_bounds(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (first, steps, more) = black_box((50, 20, 5));
    tally(trials, 10_000, || {
        let (mut last, mut total) = (dice.rnd(first), 0);
        for _ in 0..steps {
            last = dice.rnd(last + more);
            total += dice.d(1 + last % 3, last);
        }
        [total]
    })
}

pub fn look_ups(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (scores, count, sides) = black_box((12, 3, 6));
    let bonus = black_box([-2, -2, -2, -2, -2, -2, -1, -1, 0, 0, 0, 0, 1, 1, 2, 3, 5, 7, 10]);
    tally(trials, 200, || [(0..scores).map(|_| bonus[dice.d(count, sides) as usize]).sum()])
}

pub fn many_outcomes(dice: &mut impl Dice, trials: u64) -> Histograms {
    let picks = black_box(8);
    let by_weight: Vec<usize> = (0..36).flat_map(|item| std::iter::repeat_n(item, 36 - item)).collect();
    tally(trials, 9, || {
        let mut items = [0; 36];
        (0..picks).for_each(|_| items[by_weight[dice.rn2(by_weight.len() as i32) as usize]] += 1);
        items
    })
}

pub fn golem(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (sides, odds, luck) = black_box((101, 42, 5));
    tally(trials, 201, || {
        let roll = dice.rn2(sides);
        [200 - if dice.rn2(odds) != 0 { (roll - luck).clamp(0, 100) } else { roll }]
    })
}

pub fn fight(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (most_hp, protection, period, cap, base_ac, to_hit, sides) = black_box((80, 9, 10, 200, 3, 16, 4));
    tally(trials, 201, || {
        let (mut hp, mut spell_ac, mut timer) = (most_hp, protection, period);
        for turn in 0..cap {
            let ac: i32 = base_ac - spell_ac;
            for attack in 0..2 {
                if to_hit + if ac >= 0 { ac } else { -dice.rnd(-ac) } > dice.rnd(20 + attack) {
                    let damage = dice.rnd(sides) + dice.rnd(sides);
                    hp -= if ac < 0 { (damage - dice.rnd(-ac)).max(1) } else { damage };
                }
            }
            timer -= 1;
            if timer == 0 {
                (timer, spell_ac) = (period, (spell_ac - 1).max(0));
            }
            if hp <= 0 {
                return [turn];
            }
        }
        [cap]
    })
}

pub fn walk(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (start, goal, sides) = black_box((10, 30, 2));
    tally(trials, 2, || {
        let mut stake = start;
        while stake > 0 && stake < goal {
            stake += 2 * dice.rn2(sides) - 1;
        }
        [(stake == goal).into()]
    })
}

pub fn shuffle(dice: &mut impl Dice, trials: u64) -> Histograms {
    let deck = black_box([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    let last = black_box(9);
    tally(trials, 11, || {
        let mut cards = deck;
        for place in 1..=last {
            cards.swap(place as usize, dice.rn2(place + 1) as usize);
        }
        [cards.iter().zip(0..).filter(|&(&card, place)| card == place).count() as i32]
    })
}

pub fn boxes(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (balls, sides) = black_box((20, 8));
    tally(trials, 21, || {
        let mut boxes = [0; 8];
        (0..balls).for_each(|_| boxes[dice.rn2(sides) as usize] += 1);
        [boxes.into_iter().fold(0, i32::max)]
    })
}

pub fn pools(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (scores, sides) = black_box((6, 6));
    tally(trials, 109, || {
        let score = |_| {
            let rolls = [(); 4].map(|()| dice.rnd(sides));
            rolls.iter().sum::<i32>() - rolls.into_iter().fold(sides, i32::min)
        };
        [(0..scores).map(score).sum()]
    })
}

pub fn moods(dice: &mut impl Dice, trials: u64) -> Histograms {
    #[derive(Clone, Copy, PartialEq)]
    enum Mood {
        Asleep,
        Hostile,
        Fleeing,
    }
    let (turns, wakes, flees, calms, sides) = black_box((30, 5, 4, 3, 6));
    tally(trials, 181, || {
        let (mut mood, mut damage) = (Mood::Asleep, 0);
        for _ in 0..turns {
            match mood {
                Mood::Asleep if dice.rn2(wakes) == 0 => mood = Mood::Hostile,
                Mood::Hostile => {
                    damage += dice.rnd(sides);
                    if dice.rn2(flees) == 0 {
                        mood = Mood::Fleeing;
                    }
                }
                Mood::Fleeing if dice.rn2(calms) == 0 => mood = Mood::Asleep,
                _ => {}
            }
        }
        [damage]
    })
}

pub fn table_reads(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (swings, to_hit) = black_box((10, 20));
    let blades = black_box(vec![(4, 12, 0), (6, 10, 0), (8, 10, 1), (10, 11, 1), (12, 8, 2), (3, 14, 0)]);
    tally(trials, 141, || {
        let mut damage = 0;
        for _ in 0..swings {
            let (sides, aim, bonus) = blades[dice.rn2(blades.len() as i32) as usize];
            if dice.rnd(to_hit) <= aim {
                damage += dice.rnd(sides) + bonus;
            }
        }
        [damage]
    })
}

pub fn collector(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (things, cap) = black_box((50, 1000));
    tally(trials, 1001, || {
        let (mut seen, mut missing, mut draws) = ([false; 50], things, 0);
        while missing > 0 && draws < cap {
            missing -= i32::from(!std::mem::replace(&mut seen[dice.rn2(things) as usize], true));
            draws += 1;
        }
        [draws]
    })
}

pub fn big_dice(dice: &mut impl Dice, trials: u64) -> Histograms {
    let (start, rounds, sides, shares) = black_box((100_000, 10, 40_000, 5));
    tally(trials, 500, || {
        [(0..rounds).fold(start, |gold, _| gold + dice.rn2(sides) - gold / (3 + dice.rn2(shares))) / 1000]
    })
}

pub fn long_array(dice: &mut impl Dice, trials: u64) -> Histograms {
    let days = black_box(365);
    tally(trials, 367, || {
        let (mut taken, mut people) = ([false; 365], 1);
        while !std::mem::replace(&mut taken[dice.rn2(days) as usize], true) {
            people += 1;
        }
        [people]
    })
}
