//! An axis: where a number falls on it, and its round ticks.

use crate::report::number::significant;

/// As many steps as have room for their labels on a phone.
const MOST_STEPS: f64 = 6.0;

#[derive(Clone, Copy)]
pub struct Scale {
    low: f64,
    high: f64,
    step: f64,
}

pub struct Tick {
    /// In percent of the axis.
    pub at: f64,
    pub label: String,
}

impl Scale {
    /// From `low` to `high` exactly, with ticks at whole numbers.
    pub fn across(low: f64, high: f64) -> Self {
        let high = if high > low { high } else { low + 1.0 };
        let steps = if low.abs().max(high.abs()) < 1e5 { MOST_STEPS + 1.0 } else { 3.0 };
        Self { low, high, step: round_step((high - low) / steps).max(1.0) }
    }

    /// Out to round numbers, and to 0 unless that would flatten the values.
    pub fn upward(values: impl Iterator<Item = f64>) -> Self {
        let (mut low, mut high) = extent(values);
        let is_flat = high - low <= 1e-9 * high.abs();
        if is_flat || (low > 0.0 && low < 0.3 * high) {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        let high = if high > low { high } else { low + 1.0 };
        let step = round_step((high - low) / MOST_STEPS);
        Self { low: (low / step + 1e-9).floor() * step, high: (high / step - 1e-9).ceil() * step, step }
    }

    /// In percent from the low end, to a hundredth.
    pub fn place(&self, number: f64) -> f64 {
        hundredths(100.0 * (number - self.low) / (self.high - self.low))
    }

    /// In percent from the high end, as SVG counts heights.
    pub fn depth(&self, number: f64) -> f64 {
        hundredths(100.0 - self.place(number))
    }

    pub fn ticks(&self, is_chance: bool, place: fn(&Self, f64) -> f64) -> Vec<Tick> {
        let (first, last) = ((self.low / self.step - 1e-6).ceil(), (self.high / self.step + 1e-6).floor());
        let tick = |number: f64| Tick {
            at: place(self, number),
            label: if is_chance { significant(100.0 * number, 11) + "%" } else { significant(number, 11) },
        };
        (first as i64..=last as i64).take(12).map(|count| tick(count as f64 * self.step)).collect()
    }
}

/// The least and the greatest; both 0 if there are none.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

pub fn hundredths(number: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (100.0 * number).round() / 100.0 + 0.0
}

/// The least of 1, 2 or 5 times a power of ten that reaches `least`.
fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, is_chance: bool) -> Vec<String> {
        scale.ticks(is_chance, Scale::place).into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(Scale::across(-13.0, 13.0), false), ["-10", "-5", "0", "5", "10"]);
        assert_eq!(labels(Scale::upward([0.1, 0.7].into_iter()), true), ["0%", "20%", "40%", "60%", "80%"]);
    }

    #[test]
    fn a_flat_line_still_has_an_axis() {
        assert_eq!(Scale::upward([0.0].into_iter()).depth(0.0), 100.0);
        assert_eq!(Scale::upward([5.0, 5.0].into_iter()).depth(5.0), 0.0);
    }
}
