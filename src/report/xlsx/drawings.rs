//! Native charts on one sheet, and the numbers that they read on another.

use rust_xlsxwriter as xl;
use rust_xlsxwriter::{ChartFormat, ChartLine, ChartMarker, ChartSolidFill, ChartType, Format, Worksheet};

use super::cells;
use crate::diagnostic::Result;
use crate::report::charts::{Chart, Gallery, Heat, Histogram, Lines, Ranking, Shape};
use crate::report::rows::Datum;
use crate::report::words::shortened;
use crate::stats::figures::Odds;

const DATA: &str = "chart_data";
const COLOURS: [&str; 8] =
    ["#2F7ED8", "#D9730D", "#1F9D6B", "#C9519B", "#8A6BE0", "#A08A12", "#DC4B4B", "#6E8495"];
/// A chart's size in pixels, and the rows that it covers with a gap below.
const SIZE: (u32, u32) = (820, 400);
const ROWS: u32 = 21;
const MOST_BARS: usize = 20;
/// The longest title that Excel takes.
const MOST_TITLE: usize = 250;

/// No sheets if there is nothing to draw.
pub fn sheets(galleries: &[Gallery]) -> Result<Vec<Worksheet>> {
    if galleries.iter().all(|gallery| gallery.charts.is_empty()) {
        return Ok(Vec::new());
    }
    let mut sheets = ChartSheets { charts: Worksheet::new(), data: Worksheet::new(), row: 0, column: 0 };
    sheets.charts.set_name("charts")?.set_screen_gridlines(false).set_print_fit_to_pages(1, 0);
    sheets.data.set_name(DATA)?.set_freeze_panes(2, 0)?;
    for gallery in galleries {
        sheets.say(&gallery.remarks)?;
        gallery.charts.iter().try_for_each(|chart| sheets.draw(chart))?;
    }
    Ok(vec![sheets.charts, sheets.data])
}

/// A sheet's name, and the first and last row and column.
type Range = (&'static str, u32, u16, u32, u16);

struct ChartSheets {
    charts: Worksheet,
    data: Worksheet,
    /// The first free row of `charts`, and the first free column of `data`.
    row: u32,
    column: u16,
}

impl ChartSheets {
    fn say(&mut self, remarks: &[String]) -> Result<()> {
        for remark in remarks {
            cells::write(&mut self.charts, self.row, 0, &Datum::text(remark))?;
            self.row += 1;
        }
        Ok(())
    }

    fn draw(&mut self, chart: &Chart) -> Result<()> {
        self.say(&chart.remarks)?;
        let (mut title, first_column) = (cells::fitted(&shortened(&chart.title, MOST_TITLE)), self.column);
        let mut drawing = match &chart.shape {
            Shape::Heat(heat) => return self.heat(&title, heat, chart.is_chance),
            Shape::Lines(lines) => self.lines(lines)?,
            Shape::Histogram(histogram) => self.histogram(histogram)?,
            Shape::Ranking(ranking) => {
                if ranking.rows.len() > MOST_BARS {
                    title += &format!(" (top {MOST_BARS})");
                }
                self.ranking(ranking)?
            }
        };
        self.data.write_string_with_format(0, first_column, &title, &Format::new().set_bold())?;
        self.column += 1;
        // A name is given as a cell, since text that looks like a reference would be taken for one.
        drawing.title().set_name((DATA, 0, first_column)).set_font(xl::ChartFont::new().set_size(12));
        let figures = if let Shape::Ranking(_) = chart.shape { drawing.x_axis() } else { drawing.y_axis() };
        figures.set_major_gridlines_line(ChartLine::new().set_color("#E0E4E9"));
        if chart.is_chance {
            figures.set_num_format(axis_format(chart));
        }
        self.charts.insert_chart(self.row, 0, drawing.set_width(SIZE.0).set_height(SIZE.1))?;
        self.row += ROWS;
        Ok(())
    }

    /// Writes a column of data under its heading.
    fn list<'c>(&mut self, heading: &str, values: impl Iterator<Item = Datum<'c>>) -> Result<Range> {
        let (column, mut last) = (self.column, 1);
        cells::write(&mut self.data, 1, column, &Datum::text(heading))?;
        self.data.set_column_width(column, cells::width(heading))?;
        for value in values {
            last += 1;
            cells::write(&mut self.data, last, column, &value)?;
        }
        self.column += 1;
        Ok((DATA, 2, column, last, column))
    }

    fn lines(&mut self, lines: &Lines) -> Result<xl::Chart> {
        let mut drawing = xl::Chart::new(ChartType::ScatterStraight);
        for ((name, readings), colour) in lines.lines.iter().zip(COLOURS) {
            let across = self.list(&lines.across, readings.iter().map(|entry| Datum::Real(entry.0)))?;
            let name = if name.is_empty() { "result" } else { name };
            let values = self.list(name, readings.iter().map(|entry| Datum::Real(entry.1.best())))?;
            let mut line = ChartLine::new();
            line.set_color(colour).set_width(2);
            series(&mut drawing, across, values).set_format(&mut line);
            if readings.iter().any(|entry| entry.1.claim.is_some()) {
                let claims = readings.iter().map(|entry| Datum::real(entry.1.claim));
                let claims = self.list(&format!("{name}, as claimed"), claims)?;
                series(&mut drawing, across, claims)
                    .set_format(line.set_dash_type(xl::ChartLineDashType::Dash));
            }
            drawing.x_axis().set_name(heading(across));
        }
        // Luck and AC go negative, and labels beside 0 would stand in the middle of the lines.
        drawing.x_axis().set_label_position(xl::ChartAxisLabelPosition::Low);
        drawing.y_axis().set_label_position(xl::ChartAxisLabelPosition::Low);
        drawing.legend().set_position(xl::ChartLegendPosition::Bottom);
        Ok(drawing)
    }

    fn histogram(&mut self, histogram: &Histogram) -> Result<xl::Chart> {
        let bars = &histogram.bars;
        let across = self.list(&histogram.outcome, bars.iter().map(|bar| Datum::Int(bar.first)))?;
        let mut list = |name, shares: Vec<Option<f64>>| {
            shares[0].map(|_| self.list(name, shares.into_iter().map(Datum::real))).transpose()
        };
        let simulated = list("simulated", bars.iter().map(|bar| bar.reading.simulated).collect())?;
        let exact = list("exact", bars.iter().map(|bar| bar.reading.exact).collect())?;
        let mut drawing = xl::Chart::new(ChartType::Column);
        if let Some(values) = simulated.or(exact) {
            series(&mut drawing, across, values)
                .set_gap(15)
                .set_format(ChartSolidFill::new().set_color("#8DB8EA"));
        }
        if let Some(exact) = simulated.and(exact) {
            let mut curve = xl::Chart::new(ChartType::Line);
            series(&mut curve, across, exact)
                .set_marker(ChartMarker::new().set_none())
                .set_format(ChartFormat::new().set_line(ChartLine::new().set_color(COLOURS[1]).set_width(2)));
            drawing.combine(&curve);
        }
        drawing.x_axis().set_name(heading(across));
        drawing.legend().set_position(xl::ChartLegendPosition::Bottom);
        Ok(drawing)
    }

    fn ranking(&mut self, ranking: &Ranking) -> Result<xl::Chart> {
        let rows = || ranking.rows.iter().take(MOST_BARS);
        let names = self.list(&ranking.headings[0], rows().map(|row| Datum::text(&row.0)))?;
        let values = self.list(&ranking.headings[1], rows().map(|row| Datum::Real(row.1.best())))?;
        let mut drawing = xl::Chart::new(ChartType::Bar);
        series(&mut drawing, names, values)
            .set_gap(40)
            .set_format(ChartSolidFill::new().set_color(COLOURS[0]));
        drawing.y_axis().set_reverse().set_label_position(xl::ChartAxisLabelPosition::Low);
        drawing.legend().set_hidden();
        Ok(drawing)
    }

    /// A spreadsheet's heat map is a grid of cells under a colour scale.
    fn heat(&mut self, title: &str, heat: &Heat, is_chance: bool) -> Result<()> {
        let (sheet, top, bold) = (&mut self.charts, self.row + 1, Format::new().set_bold());
        sheet.write_string_with_format(self.row, 0, title, &bold)?.set_column_width(0, 24)?;
        cells::write(sheet, top, 0, &Datum::text(format!("{} \\ {}", heat.down, heat.across)))?;
        sheet.set_row_format(top, &bold)?;
        for (column, heading) in (1..).zip(&heat.columns) {
            cells::write(sheet, top, column, &Datum::int_or_text(heading))?;
        }
        for (row, (name, readings)) in (top + 1..).zip(&heat.rows) {
            cells::write(sheet, row, 0, &Datum::int_or_text(name))?;
            for (column, reading) in (1..).zip(readings) {
                let Some(reading) = reading else { continue };
                let hit = reading.best();
                let miss = if reading.text == "always" { 0.0 } else { (1.0 - hit).max(f64::MIN_POSITIVE) };
                match is_chance {
                    true => cells::write_chance(sheet, row, column, Odds { hit, miss })?,
                    false => cells::write(sheet, row, column, &Datum::real(Some(hit)))?,
                }
            }
        }
        let last = top + heat.rows.len() as u32;
        let scale =
            xl::ConditionalFormat2ColorScale::new().set_minimum_color("#F3F7FD").set_maximum_color("#6BA5E7");
        sheet.add_conditional_format(top + 1, 1, last, heat.columns.len() as u16, &scale)?;
        self.row = last + 2;
        Ok(())
    }
}

fn heading(range: Range) -> (&'static str, u32, u16) {
    (DATA, range.1 - 1, range.2)
}

fn series(drawing: &mut xl::Chart, across: Range, values: Range) -> &mut xl::ChartSeries {
    drawing.add_series().set_name(heading(values)).set_categories(across).set_values(values)
}

/// Enough decimals to tell the ticks of an axis of chances apart.
fn axis_format(chart: &Chart) -> &'static str {
    let highest = chart.readings().iter().map(|reading| reading.best()).fold(0.0, f64::max);
    match highest {
        0.2.. => "0%",
        0.02.. => "0.0%",
        0.0002.. => "0.000%",
        _ => "0.0E+00",
    }
}
