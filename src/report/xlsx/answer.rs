//! The sheets that a workbook opens on: the pivot, and the answer with its plain tables.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet};

use super::cells;
use crate::diagnostic::Result;
use crate::report::answer::{Answer, Caption};
use crate::report::digest::Finding;
use crate::report::rows::Datum;
use crate::report::table::{Cell, ROUGHLY, Row, Table, View};

pub fn sheets(view: &View, answer: &Answer) -> Result<Vec<Worksheet>> {
    let mut sheets = Vec::new();
    if let Some(pivot) = &answer.pivot {
        let (mut page, caption) = (AnswerSheet::new("pivot")?, Caption::new(view, pivot));
        page.say(&caption.main, &Format::new().set_bold())?;
        page.say(&caption.small_print, &Format::new())?;
        let top = page.table(pivot)?;
        page.sheet.set_freeze_panes(top, pivot.keys() as u16)?;
        sheets.push(page.close()?);
    }
    let (mut page, plain, bold) = (AnswerSheet::new("answer")?, Format::new(), Format::new().set_bold());
    page.say(view.run.title(), &bold.clone().set_font_size(14))?;
    page.say(&answer.question, &plain)?;
    page.row += 1;
    for Finding { text, is_bad } in &answer.findings {
        page.say(text, &if *is_bad { bold.clone().set_font_color(cells::RED) } else { plain.clone() })?;
    }
    for advice in &answer.advice {
        page.say(&advice.heading, &bold)?;
        advice.rules.iter().chain(&advice.remarks).try_for_each(|sentence| page.say(sentence, &plain))?;
    }
    for lead in &answer.leads {
        page.say(&lead.headline(), &bold)?;
        page.say(&lead.sentences.join(" "), &plain)?;
    }
    answer.defaults.iter().try_for_each(|sentence| page.say(sentence, &plain))?;
    for table in &answer.tables {
        page.table(table)?;
    }
    page.row += 1;
    let terms = answer.terms.iter().map(|(term, text)| format!("{term}: {text}"));
    let closing = answer.failures.iter().chain(&answer.notes).cloned().chain(terms);
    closing.chain([answer.method.clone()]).try_for_each(|text| page.say(&text, &plain))?;
    sheets.push(page.close()?);
    Ok(sheets)
}

/// A sheet that is filled from the top down.
struct AnswerSheet {
    sheet: Worksheet,
    /// The first that is free.
    row: u32,
    widths: Vec<usize>,
}

impl AnswerSheet {
    fn new(name: &str) -> Result<Self> {
        let mut sheet = Worksheet::new();
        sheet.set_name(name)?.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
        Ok(Self { sheet, row: 0, widths: Vec::new() })
    }

    fn say(&mut self, text: &str, format: &Format) -> Result<()> {
        if !text.is_empty() {
            self.write(0, &text.replace('`', ""), format)?;
            self.row += 1;
        }
        Ok(())
    }

    fn write(&mut self, column: u16, text: &str, format: &Format) -> Result<()> {
        self.sheet.write_string_with_format(self.row, column, cells::fitted(text), format)?;
        Ok(())
    }

    /// Gives the row at which the table's body begins.
    fn table(&mut self, table: &Table) -> Result<u32> {
        let (format, mut first) = (cells::heading_format(), 0);
        self.row += 1;
        self.widths.resize(self.widths.len().max(table.columns.len()), 0);
        for columns in table.groups().filter(|_| table.has_two_levels()) {
            let (last, group) = (first + columns.len() as u16 - 1, cells::fitted(&columns[0].group));
            match columns.len() {
                1 => self.sheet.write_string_with_format(self.row, first, &group, &format)?,
                _ => self.sheet.merge_range(self.row, first, self.row, last, &group, &format)?,
            };
            (first..=last).for_each(|at| self.widen(at, group.chars().count() / columns.len()));
            first = last + 1;
        }
        self.row += u32::from(table.has_two_levels());
        for (at, column) in (0..).zip(&table.columns) {
            let is_a_number = |row: &Row| {
                row.places.get(usize::from(at)).is_some_and(|place| place.text.parse::<i64>().is_ok())
            };
            let is_numeric = table.is_numeric(at.into()) || table.rows.first().is_some_and(is_a_number);
            let side = if is_numeric { FormatAlign::Right } else { FormatAlign::Left };
            self.write(at, &column.heading, &format.clone().set_align(side))?;
            self.widen(at, column.heading.chars().count());
        }
        let top = self.row + 1;
        for row in &table.rows {
            self.row += 1;
            for (at, place) in (0..).zip(&row.places) {
                cells::write(&mut self.sheet, self.row, at, &Datum::int_or_text(&place.text))?;
            }
            for (at, cell) in (row.places.len() as u16..).zip(&row.cells) {
                self.figure(at, cell)?;
            }
            (0..).zip(row.texts()).for_each(|(at, text)| self.widen(at, text.chars().count()));
        }
        self.row += 1;
        self.say(&table.notes.join(" "), &Format::new().set_italic())?;
        Ok(top)
    }

    /// A figure keeps all its digits, and shows those that the table does.
    fn figure(&mut self, column: u16, cell: &Cell) -> Result<()> {
        let mark = if cell.text.starts_with(ROUGHLY) { format!("\"{ROUGHLY}\"") } else { String::new() };
        let digits = cell.text.trim_start_matches(ROUGHLY).trim_end_matches('%').replace(',', "");
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let is_plain = digits.parse::<f64>().is_ok();
        let (number, format) = match (cell.number, cell.odds) {
            (_, Some(odds)) => (odds.hit, cells::percent_format(odds, if is_plain { decimals } else { 0 })),
            (Some(number), _) if is_plain && digits.contains('e') => (number, "0.00E+00".to_owned()),
            (Some(number), _) if is_plain => {
                let unit = if cell.text.ends_with('%') { "%" } else { "" };
                (number, format!("{:.decimals$}{unit}", 0.0))
            }
            _ if cell.text.is_empty() => return Ok(()),
            (Some(_), _) => {
                return self.write(column, &cell.text, &Format::new().set_align(FormatAlign::Right));
            }
            (None, _) => {
                return self.write(
                    column,
                    &cell.text,
                    &Format::new().set_align(FormatAlign::Left).set_indent(1),
                );
            }
        };
        let format = Format::new().set_num_format(mark + &format);
        self.sheet.write_number_with_format(self.row, column, cells::rounded(number), &format)?;
        Ok(())
    }

    fn widen(&mut self, column: u16, characters: usize) {
        let width = &mut self.widths[usize::from(column)];
        *width = characters.max(*width);
    }

    fn close(mut self) -> Result<Worksheet> {
        for (column, width) in (0..).zip(self.widths) {
            self.sheet.set_column_width(column, (width + 3).clamp(8, 50) as f64)?;
        }
        Ok(self.sheet)
    }
}
