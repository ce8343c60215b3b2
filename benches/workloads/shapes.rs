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
