//! An outcome over a sweep: lines along a number, a heat map of a grid, or else a ranking.

use indexmap::{IndexMap, IndexSet};

use super::{Chart, Gallery, Heat, Lines, Reading, SCARCE, Shape, ranking, spaced};
use crate::report::number::grouped;
use crate::report::words;
use crate::scenario::Scenario;
use crate::study::{OutcomeResult, PointResult};

const MOST_OUTCOMES: usize = 6;
const MOST_LINES: usize = 8;
const MOST_PER_LINE: usize = 400;
/// The rows of a heat map, and its columns.
const MOST_ON_A_SIDE: usize = 40;

/// One outcome at one point: the point's place on each axis, and the figure there.
type Mark<'m> = (&'m [String], Reading);

pub fn gallery(scenario: &Scenario, points: &[PointResult]) -> Gallery {
    let mut gallery = Gallery::default();
    let sound: Vec<_> = points.iter().filter(|point| point.failure.is_none()).collect();
    let axes = words::axes(scenario);
    if sound.len() < 2 || axes.is_empty() {
        return gallery;
    }
    let places: Vec<_> = sound.iter().map(|point| words::coordinates(scenario, point)).collect();
    let (mut drawn, mut left_out, mut constant) = (0, 0, Vec::new());
    for (name, found) in by_outcome(&sound) {
        if drawn == MOST_OUTCOMES {
            left_out += 1;
            continue;
        }
        let summaries = || found.values().map(|outcome| &outcome.summary);
        let is_item = found.values().any(|outcome| outcome.is_item);
        let is_yes_or_no = summaries().all(|summary| summary.is_yes_or_no);
        let is_scarce = is_item && summaries().all(|summary| summary.best_mean() < Some(SCARCE));
        let is_chance = is_scarce || (is_yes_or_no && summaries().any(words::is_chance));
        // An item is left out of a point at which it cannot occur.
        let text = if is_chance { "0%" } else { "0" };
        let absent = is_item.then(|| Reading { exact: Some(0.0), text: text.into(), ..Reading::default() });
        let reading = |at| found.get(&at).map_or(absent.clone(), |outcome| Reading::of(outcome, is_chance));
        let marks: Vec<Mark> =
            places.iter().enumerate().filter_map(|(at, place)| Some((&place[..], reading(at)?))).collect();
        let Some((_, first)) = marks.first() else { continue };
        let what = format!("{name}: {}", if is_chance { "chance" } else { "mean" });
        if marks.iter().all(|(_, reading)| reading.text == first.text && reading.claim.is_none()) {
            constant.push(format!("{what} {} throughout.", first.text));
            continue;
        }
        gallery.charts.extend(Outcome { what, is_chance, axes: &axes, marks }.charts());
        drawn += 1;
    }
    left_out += constant.len().saturating_sub(MOST_OUTCOMES);
    gallery.remarks.extend(constant.into_iter().take(MOST_OUTCOMES));
    if left_out > 0 {
        gallery.remarks.push(format!("Outcomes with no chart here: {left_out}."));
    }
    gallery
}

/// Each outcome's results by the index of their point. Items come last, the most plentiful first.
fn by_outcome<'p>(points: &[&'p PointResult]) -> IndexMap<&'p str, IndexMap<usize, &'p OutcomeResult>> {
    let mut outcomes: IndexMap<_, IndexMap<_, _>> = IndexMap::new();
    for (at, point) in points.iter().enumerate() {
        for outcome in point.outcomes.iter().filter(|outcome| !outcome.name.is_empty()) {
            outcomes.entry(outcome.name.as_str()).or_default().insert(at, outcome);
        }
    }
    outcomes.sort_by_cached_key(|_, found| {
        let items = found.values().filter(|outcome| outcome.is_item);
        let plenty = items.filter_map(|item| item.summary.best_mean()).reduce(|a, b| a + b);
        plenty.map(|plenty| std::cmp::Reverse(plenty.abs().to_bits()))
    });
    outcomes
}

struct Outcome<'o> {
    /// "damage: mean".
    what: String,
    is_chance: bool,
    axes: &'o [String],
    marks: Vec<Mark<'o>>,
}

impl Outcome<'_> {
    fn charts(&self) -> Vec<Chart> {
        let varying: Vec<_> = (0..self.axes.len()).filter(|&axis| self.values(axis).len() > 1).collect();
        let longest = |is_numeric| {
            let axes = varying.iter().copied().filter(|&axis| self.is_numeric(axis) == is_numeric);
            axes.max_by_key(|&axis| self.values(axis).len()).filter(|&axis| self.values(axis).len() > 2)
        };
        let mut charts = Vec::new();
        if let Some(across) = longest(true).or(longest(false)) {
            let others: Vec<_> = varying.iter().copied().filter(|&axis| axis != across).collect();
            let mut groups: IndexMap<String, Vec<&Mark>> = IndexMap::new();
            for mark in &self.marks {
                groups.entry(joined(mark.0, &others)).or_default().push(mark);
            }
            // The rows of a `cases` file may be no grid at all.
            let is_grid = 2 * self.marks.len() > groups.len() * self.values(across).len();
            if is_grid && self.is_numeric(across) && groups.len() <= MOST_LINES {
                charts.push(self.lines(across, &others, &groups));
            }
            // Numbers can be thinned and still be read; words cannot.
            let fits =
                |axes: &[usize], count| count <= MOST_ON_A_SIDE || axes.iter().all(|&a| self.is_numeric(a));
            let has_room = fits(&others, groups.len()) && fits(&[across], self.values(across).len());
            let is_a_plane = others.len() == 1 && groups.len() > 2;
            if is_grid && has_room && (is_a_plane || (charts.is_empty() && groups.len() > 2)) {
                charts.push(self.heat(across, &others, &groups));
            }
        }
        if charts.is_empty() {
            let names = joined(self.axes, &varying);
            let rows = self.marks.iter().map(|mark| (joined(mark.0, &varying), mark.1.clone())).collect();
            let figure = if self.is_chance { "chance" } else { "mean" };
            charts.push(ranking(format!("{}, ranked", self.what), self.is_chance, [&names, figure], rows));
        }
        charts
    }

    fn values(&self, axis: usize) -> IndexSet<&str> {
        self.marks.iter().map(|mark| mark.0[axis].as_str()).collect()
    }

    fn is_numeric(&self, axis: usize) -> bool {
        self.marks.iter().all(|mark| mark.0[axis].parse::<i64>().is_ok())
    }

    fn lines(&self, across: usize, others: &[usize], groups: &IndexMap<String, Vec<&Mark>>) -> Chart {
        let line = |marks: &Vec<&Mark>| {
            let named = others.iter().map(|&axis| match self.axes[axis].as_str() {
                crate::scenario::headings::GAME => marks[0].0[axis].clone(),
                name => format!("{name} = {}", marks[0].0[axis]),
            });
            let placed = |mark: &&Mark| (mark.0[across].parse().unwrap_or(0.0), mark.1.clone());
            let mut readings: Vec<(f64, _)> = marks.iter().map(placed).collect();
            readings.sort_by(|a, b| a.0.total_cmp(&b.0));
            (named.collect::<Vec<_>>().join(", "), spaced(readings, MOST_PER_LINE))
        };
        let longest = groups.values().map(Vec::len).max().unwrap_or(0);
        let mut remarks: Vec<_> = thinned(MOST_PER_LINE, longest, &self.axes[across]).into_iter().collect();
        let lines = Lines { across: self.axes[across].clone(), lines: groups.values().map(line).collect() };
        remarks.extend(hidden(&lines));
        let title = format!("{} by {}", self.what, lines.across);
        Chart { title, remarks, is_chance: self.is_chance, shape: Shape::Lines(lines) }
    }

    fn heat(&self, across: usize, others: &[usize], groups: &IndexMap<String, Vec<&Mark>>) -> Chart {
        let mut values: Vec<_> = self.values(across).into_iter().collect();
        if self.is_numeric(across) {
            values.sort_by_key(|value| value.parse::<i64>().ok());
        }
        let down = joined(self.axes, others);
        let remarks = [(values.len(), &self.axes[across]), (groups.len(), &down)]
            .map(|(count, name)| thinned(MOST_ON_A_SIDE, count, name));
        let columns: Vec<_> = spaced(values, MOST_ON_A_SIDE).into_iter().map(str::to_owned).collect();
        let row = |(label, marks): (&String, &Vec<&Mark>)| {
            let cell =
                |column| marks.iter().find(|mark| &mark.0[across] == column).map(|mark| mark.1.clone());
            (label.clone(), columns.iter().map(cell).collect())
        };
        let rows = spaced(groups.iter().collect(), MOST_ON_A_SIDE).into_iter().map(row).collect();
        Chart {
            title: format!("{} by {down} and {}", self.what, self.axes[across]),
            remarks: remarks.into_iter().flatten().collect(),
            is_chance: self.is_chance,
            shape: Shape::Heat(Heat { across: self.axes[across].clone(), down, columns, rows }),
        }
    }
}

/// Names each line that a later one covers from end to end.
fn hidden(lines: &Lines) -> impl Iterator<Item = String> {
    let values = || lines.lines.iter().flat_map(|line| &line.1).map(|entry| entry.1.best());
    let hair = (values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)) / 200.0;
    lines.lines.iter().enumerate().filter_map(move |(at, (name, under))| {
        let (cover, _) = lines.lines[at + 1..].iter().rfind(|(_, over)| {
            let mut pairs = over.iter().zip(under);
            over.len() == under.len()
                && pairs.all(|(a, b)| a.0 == b.0 && (a.1.best() - b.1.best()).abs() <= hair)
        })?;
        Some(format!("The line for {name} lies under that for {cover}."))
    })
}

fn joined(labels: &[String], axes: &[usize]) -> String {
    let chosen = axes.iter().map(|&axis| labels[axis].as_str()).filter(|label| !label.is_empty());
    chosen.collect::<Vec<_>>().join(", ")
}

fn thinned(most: usize, count: usize, axis: &str) -> Option<String> {
    (count > most).then(|| {
        format!("Only {most} of the {} values of {axis} are drawn, evenly spaced.", grouped(count as u64))
    })
}
