//! Lines and histograms as SVG. Every position is a percentage, so a plot fills any width while its
//! text and strokes keep their size.

use askama::Template;

use super::scale::{Scale, Tick, extent, hundredths};
use crate::report::charts::{Chart, Histogram, Lines, Reading};
use crate::report::words;

/// With more readings than this, dots would hide the lines.
const MOST_DOTS: usize = 160;

#[derive(Template)]
#[template(path = "plot.html")]
pub struct Plot<'p> {
    chart: &'p Chart,
    across: &'p str,
    x_ticks: Vec<Tick>,
    y_ticks: Vec<Tick>,
    bars: Vec<Rectangle>,
    bands: Vec<Strip>,
    /// Each path's classes and commands.
    paths: Vec<(String, String)>,
    dots: Vec<Dot>,
    /// Each key's classes and words.
    legend: Vec<(String, &'p str)>,
}

struct Rectangle {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    tip: String,
}

struct Dot {
    x: f64,
    y: f64,
    colour: usize,
}

/// The strip of a plot that is nearest to one swept value. Dots may overlap, so it tells of them all.
struct Strip {
    x: f64,
    width: f64,
    tip: String,
}

impl<'p> Plot<'p> {
    fn new(chart: &'p Chart, across: &'p str, x: Scale, y: Scale) -> Self {
        let (x_ticks, y_ticks) = (x.ticks(false, Scale::place), y.ticks(chart.is_chance, Scale::depth));
        Self {
            chart,
            across,
            x_ticks,
            y_ticks,
            bars: vec![],
            bands: vec![],
            paths: vec![],
            dots: vec![],
            legend: vec![],
        }
    }

    /// Room on the left for the upright axis's labels, and on the right for half of the other's last.
    fn margins(&self) -> String {
        let longest = |ticks: &[Tick]| ticks.iter().map(|tick| tick.label.len()).max().unwrap_or(0);
        format!("{}px {}px", 12 + 8 * longest(&self.y_ticks), 4 * longest(&self.x_ticks))
    }

    /// Says whether there was anything to draw.
    fn path(&mut self, class: &str, commands: String) -> bool {
        let is_drawn = !commands.is_empty();
        self.paths.extend(is_drawn.then(|| (class.to_owned(), commands)));
        is_drawn
    }

    fn key(&mut self, class: &str, words: &'p str, is_drawn: bool) {
        self.legend.extend(is_drawn.then(|| (class.to_owned(), words)));
    }
}

pub fn of_lines<'p>(chart: &'p Chart, lines: &'p Lines) -> Plot<'p> {
    let readings = chart.readings();
    let (low, high) = extent(lines.all().map(|&(at, _)| at));
    let claims = readings.iter().filter_map(|reading| reading.claim);
    let (x, y) =
        (Scale::across(low, high), Scale::upward(readings.iter().copied().flat_map(heights).chain(claims)));
    let mut plot = Plot::new(chart, &lines.across, x, y);
    let (has_dots, mut has_claims, mut has_whiskers) = (readings.len() <= MOST_DOTS, false, false);
    let is_exact = readings.iter().all(|reading| reading.exact.is_some());
    for (colour, (name, entries)) in lines.lines.iter().enumerate() {
        let placed = || entries.iter().map(|(at, reading)| (x.place(*at), reading));
        plot.path(&format!("line c{colour}"), curve(placed(), y, |reading| Some(reading.best())));
        has_claims |=
            plot.path(&format!("line claim c{colour}"), curve(placed(), y, |reading| reading.claim));
        plot.key(&format!("line c{colour}"), name, !name.is_empty());
        if has_dots || !is_exact {
            has_whiskers |= plot.path(&format!("whisker c{colour}"), whiskers(placed(), y));
        }
        let dot = |(at, reading): &(f64, Reading)| Dot {
            x: x.place(*at),
            y: y.depth(reading.simulated.unwrap_or(reading.best())),
            colour,
        };
        plot.dots.extend(entries.iter().filter(|_| has_dots).map(dot));
    }
    if has_dots {
        plot.bands = bands(lines, x, chart.is_chance);
    }
    let colour = if lines.lines.len() == 1 { "c0" } else { "ink" };
    let source = match readings.iter().any(|reading| reading.exact.is_some()) {
        _ if is_exact => "lines: exact",
        true => "lines: exact where solved",
        false => "lines: simulated",
    };
    plot.key("said", source, true);
    let is_simulated = readings.iter().any(|reading| reading.simulated.is_some());
    let dots = if has_whiskers { "simulated, with 95% interval" } else { "simulated" };
    plot.key(&format!("dot {colour}"), dots, has_dots && is_simulated);
    plot.key(&format!("whisker {colour}"), "95% interval", !has_dots && has_whiskers);
    plot.key(&format!("line claim {colour}"), "claimed", has_claims);
    plot
}

fn bands(lines: &Lines, x: Scale, is_chance: bool) -> Vec<Strip> {
    let named = lines.lines.iter().flat_map(|(name, entries)| entries.iter().map(move |entry| (name, entry)));
    let mut named: Vec<_> = named.map(|(name, (at, reading))| (*at, name, reading)).collect();
    named.sort_by(|a, b| a.0.total_cmp(&b.0));
    let groups: Vec<_> = named.chunk_by(|a, b| a.0 == b.0).collect();
    let between = groups.windows(2).map(|pair| x.place((pair[0][0].0 + pair[1][0].0) / 2.0));
    let edges: Vec<_> = [0.0].into_iter().chain(between).chain([100.0]).collect();
    let band = |(group, edges): (&&[(f64, &String, &Reading)], &[f64])| {
        let place = format!("{} = {}", lines.across, group[0].0);
        let tip = match group {
            [(_, name, reading)] if name.is_empty() => tip(&place, reading, is_chance),
            _ => group
                .iter()
                .fold(place, |all, (_, name, reading)| all + "\n" + &tip(name, reading, is_chance)),
        };
        Strip { x: edges[0], width: hundredths(edges[1] - edges[0]), tip }
    };
    groups.iter().zip(edges.windows(2)).map(band).collect()
}

pub fn of_histogram<'p>(chart: &'p Chart, histogram: &'p Histogram) -> Plot<'p> {
    let (bars, pitch) = (&histogram.bars, histogram.pitch as f64);
    let middles: Vec<_> = bars.iter().map(|bar| (bar.first + bar.last) as f64 / 2.0).collect();
    let (low, high) = extent(middles.iter().copied());
    let x = Scale::across(low - pitch / 2.0, high + pitch / 2.0);
    let y = Scale::upward(chart.readings().into_iter().flat_map(heights).chain([0.0]));
    let mut plot = Plot::new(chart, &histogram.outcome, x, y);
    let width = hundredths(86.0 / bars.len() as f64);
    let placed = || middles.iter().zip(bars).map(|(middle, bar)| (x.place(*middle), &bar.reading));
    for ((middle, reading), bar) in placed().zip(bars) {
        let share = reading.simulated.unwrap_or(reading.best());
        let (x, tip) = (hundredths(middle - width / 2.0), tip(&bar.label(), reading, true));
        plot.bars.push(Rectangle { x, y: y.depth(share), width, height: y.place(share), tip });
    }
    let is_simulated = plot.path("whisker ink", whiskers(placed(), y));
    plot.key("bar", if is_simulated { "simulated" } else { "exact" }, true);
    plot.key("whisker ink", "95% interval", is_simulated);
    let has_curve = is_simulated && plot.path("line c1", curve(placed(), y, |reading| reading.exact));
    plot.key("line c1", "exact", has_curve);
    plot
}

/// The numbers that the upright axis must reach.
fn heights(reading: &Reading) -> impl Iterator<Item = f64> {
    let bounds = reading.interval.into_iter().flat_map(|interval| [interval.low, interval.high]);
    reading.exact.into_iter().chain(reading.simulated).chain(bounds)
}

/// A line through the readings, broken where one has no such figure.
fn curve<'r>(
    placed: impl Iterator<Item = (f64, &'r Reading)>,
    y: Scale,
    figure: fn(&Reading) -> Option<f64>,
) -> String {
    let (mut commands, mut is_down) = (String::new(), false);
    for (x, reading) in placed {
        if let Some(number) = figure(reading) {
            commands += &format!("{}{x} {}", if is_down { 'L' } else { 'M' }, y.depth(number));
        }
        is_down = figure(reading).is_some();
    }
    commands
}

fn whiskers<'r>(placed: impl Iterator<Item = (f64, &'r Reading)>, y: Scale) -> String {
    let bounded = placed.filter_map(|(x, reading)| Some((x, reading.interval?)));
    bounded.map(|(x, bounds)| format!("M{x} {}V{}", y.depth(bounds.low), y.depth(bounds.high))).collect()
}

fn tip(place: &str, reading: &Reading, is_chance: bool) -> String {
    let simulated = match reading.exact.and(reading.simulated) {
        None => return format!("{place}: {}", reading.text),
        Some(0.0) if is_chance => "not seen".into(),
        Some(1.0) if is_chance => "seen every time".into(),
        Some(share) if is_chance => words::share(share) + " simulated",
        Some(mean) => words::figure(mean) + " simulated",
    };
    format!("{place}: {} exact, {simulated}", reading.text)
}
