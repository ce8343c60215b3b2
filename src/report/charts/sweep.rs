//! An outcome over a sweep: lines along a number, a heat map of a grid, or else a ranking.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::{Chart, Gallery, Heat, Lines, Ranking, Reading, Shape};
use crate::report::axes::{self, spaced};
use crate::report::number::grouped;
use crate::report::table::{Entry, View};
use crate::report::words::uncapitalised;
use crate::scenario::Dimension;

const MOST_OUTCOMES: usize = 6;
const MOST_LINES: usize = 8;
const MOST_PER_LINE: usize = 400;
/// The rows of a heat map, and its columns.
const MOST_ON_A_SIDE: usize = 40;

/// One outcome at one point.
struct Mark<'m> {
    /// The point's place on each axis.
    places: &'m [String],
    reading: Reading,
}

/// The marks that differ along one axis alone, by their places on the others.
type MarkGroups<'g> = IndexMap<String, Vec<&'g Mark<'g>>>;

pub fn gallery(view: &View) -> Gallery {
    let (scenario, mut gallery) = (view.scenario, Gallery::default());
    let sound: Vec<_> = view.digest.points.iter().filter(|point| point.failure.is_none()).collect();
    let swept = axes::swept(scenario);
    if sound.len() < 2 || swept.is_empty() {
        return gallery;
    }
    let (axes, game) = (axes::headings(scenario), swept.iter().position(|&axis| axis == Dimension::Game));
    let texts = |point| axes::places(scenario, point).into_iter().map(|place| place.text).collect::<Vec<_>>();
    let places: Vec<_> = sound.iter().map(|point| texts(point)).collect();
    let (mut drawn, mut left_out, mut constant) = (0, 0, Vec::new());
    for (at, subject) in view.focus.all().enumerate() {
        if drawn == MOST_OUTCOMES {
            left_out += 1;
            continue;
        }
        let readings = sound.iter().map(|point| Reading::of(Entry { subject, point }));
        let marks =
            places.iter().zip(readings).filter_map(|(places, it)| Some(Mark { places, reading: it? }));
        let marks: Vec<_> = marks.collect();
        let Some(Mark { reading: first, .. }) = marks.first() else { continue };
        let is_chance = subject.is_chance();
        let (figure, what) = match view.digest.has_draws {
            _ if is_chance => ("Chance", format!("{} (chance)", subject.wording)),
            true => ("Mean", format!("{} (mean)", subject.wording)),
            false => ("Value", subject.wording.clone()),
        };
        if marks.iter().all(|mark| mark.reading.text == first.text && mark.reading.claim.is_none()) {
            // The answer's first sentences say this of the leading outcomes.
            if at >= view.focus.leads.len() {
                constant.push(format!("{what}: {} throughout.", first.text));
            }
            continue;
        }
        let ranking = scenario.ranking.as_ref().filter(|_| at == 0);
        let is_lowest_first = ranking.is_some_and(|ranking| ranking.is_lowest_first);
        let series = Series { what, figure, is_chance, is_lowest_first, axes: &axes, game, marks };
        gallery.charts.extend(series.charts());
        drawn += 1;
    }
    left_out += constant.len().saturating_sub(MOST_OUTCOMES);
    gallery.remarks.extend(constant.into_iter().take(MOST_OUTCOMES));
    if left_out > 0 {
        gallery.remarks.push(format!("Outcomes with no chart here: {left_out}."));
    }
    gallery
}

/// One outcome at all the points.
struct Series<'o> {
    /// "Damage (mean)".
    what: String,
    figure: &'static str,
    is_chance: bool,
    is_lowest_first: bool,
    axes: &'o [String],
    /// Which of the axes is the game, whose values need no heading.
    game: Option<usize>,
    marks: Vec<Mark<'o>>,
}

impl Series<'_> {
    fn charts(&self) -> Vec<Chart> {
        let varying: Vec<_> = (0..self.axes.len()).filter(|&axis| self.values(axis).len() > 1).collect();
        let longest = |is_numeric| {
            let axes = varying.iter().copied().filter(|&axis| self.is_numeric(axis) == is_numeric);
            axes.max_by_key(|&axis| self.values(axis).len()).filter(|&axis| self.values(axis).len() > 2)
        };
        let mut charts = Vec::new();
        if let Some(across) = longest(true).or(longest(false)) {
            let others: Vec<_> = varying.iter().copied().filter(|&axis| axis != across).collect();
            let mut groups = MarkGroups::new();
            for mark in &self.marks {
                groups.entry(joined(mark.places, &others)).or_default().push(mark);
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
            if is_grid && has_room && groups.len() > 2 && (others.len() == 1 || charts.is_empty()) {
                charts.push(self.heat(across, &others, &groups));
            }
        }
        if charts.is_empty() {
            let headings = [joined(self.axes, &varying), self.figure.into()];
            let rows =
                self.marks.iter().map(|mark| (joined(mark.places, &varying), mark.reading.clone())).collect();
            let title = format!("{}, ranked", self.what);
            charts.extend(Ranking { headings, rows }.chart(title, self.is_chance, self.is_lowest_first));
        }
        charts
    }

    fn values(&self, axis: usize) -> IndexSet<&str> {
        self.marks.iter().map(|mark| mark.places[axis].as_str()).collect()
    }

    fn is_numeric(&self, axis: usize) -> bool {
        self.marks.iter().all(|mark| mark.places[axis].parse::<i64>().is_ok())
    }

    fn lines(&self, across: usize, others: &[usize], groups: &MarkGroups) -> Chart {
        let line = |marks: &Vec<&Mark>| {
            let mut named = others.iter().map(|&axis| match self.game == Some(axis) {
                true => marks[0].places[axis].clone(),
                false => format!("{}: {}", self.axes[axis], marks[0].places[axis]),
            });
            let placed = |mark: &&Mark| (mark.places[across].parse().unwrap_or(0.0), mark.reading.clone());
            let mut readings: Vec<(f64, _)> = marks.iter().map(placed).collect();
            readings.sort_by(|a, b| a.0.total_cmp(&b.0));
            (named.join(", "), spaced(readings, MOST_PER_LINE))
        };
        let longest = groups.values().map(Vec::len).max().unwrap_or(0);
        let mut remarks: Vec<_> = thinned(MOST_PER_LINE, longest, &self.axes[across]).into_iter().collect();
        let lines = Lines { across: self.axes[across].clone(), lines: groups.values().map(line).collect() };
        remarks.extend(hidden(&lines));
        let title = format!("{}, by {}", self.what, uncapitalised(&lines.across));
        Chart { title, remarks, is_chance: self.is_chance, shape: Shape::Lines(lines) }
    }

    fn heat(&self, across: usize, others: &[usize], groups: &MarkGroups) -> Chart {
        let mut values: Vec<_> = self.values(across).into_iter().collect();
        if self.is_numeric(across) {
            values.sort_by_key(|value| value.parse::<i64>().ok());
        }
        let down = joined(self.axes, others);
        let remarks = [(values.len(), &self.axes[across]), (groups.len(), &down)]
            .map(|(count, name)| thinned(MOST_ON_A_SIDE, count, name));
        let columns: Vec<_> = spaced(values, MOST_ON_A_SIDE).into_iter().map(str::to_owned).collect();
        let row = |(label, marks): (&String, &Vec<&Mark>)| {
            let cell = |column| {
                marks.iter().find(|mark| &mark.places[across] == column).map(|mark| mark.reading.clone())
            };
            (label.clone(), columns.iter().map(cell).collect())
        };
        let rows = spaced(groups.iter().collect(), MOST_ON_A_SIDE).into_iter().map(row).collect();
        let names = others.iter().map(|&axis| uncapitalised(&self.axes[axis])).join(", ");
        Chart {
            title: format!("{}, by {names} and {}", self.what, uncapitalised(&self.axes[across])),
            remarks: remarks.into_iter().flatten().collect(),
            is_chance: self.is_chance,
            shape: Shape::Heat(Heat { across: self.axes[across].clone(), down, columns, rows }),
        }
    }
}

/// Names each line that a later one covers from end to end.
fn hidden(lines: &Lines) -> impl Iterator<Item = String> {
    let values = || lines.all().map(|(_, reading)| reading.best());
    let tolerance = (values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)) / 200.0;
    lines.lines.iter().enumerate().filter_map(move |(at, (name, under))| {
        let (cover, over) = lines.lines[at + 1..].iter().rfind(|(_, over)| {
            let mut pairs = over.iter().zip(under);
            over.len() == under.len()
                && pairs.all(|(a, b)| a.0 == b.0 && (a.1.best() - b.1.best()).abs() <= tolerance)
        })?;
        let is_same = over.iter().zip(under).all(|(a, b)| a.1.text == b.1.text);
        let almost = if is_same { "" } else { "almost " };
        Some(format!("The line for {name} is {almost}the same as that for {cover}."))
    })
}

fn joined(labels: &[String], axes: &[usize]) -> String {
    axes.iter().map(|&axis| &labels[axis]).filter(|label| !label.is_empty()).join(", ")
}

fn thinned(most: usize, count: usize, axis: &str) -> Option<String> {
    let (all, axis) = (grouped(count), uncapitalised(axis));
    (count > most).then(|| format!("Only {most} of the {all} values of {axis} are drawn, evenly spaced."))
}
