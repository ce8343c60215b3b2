//! `results.json`: the summary and the distribution of every point, under the CSVs' own names.

use std::io::{BufWriter, Write};

use serde_json::{Map, Value, json};

use super::rows::{Cell, Sheet};
use super::{Digest, Output, Run, Stream, number};
use crate::diagnostic::Result;
use crate::study::{OutcomeResult, PointResult};

pub struct Document<'r> {
    run: Run<'r>,
    output: BufWriter<Output<'r>>,
    headers: [Vec<String>; 2],
}

impl<'r> Document<'r> {
    pub fn new(run: Run<'r>, output: Output<'r>) -> Result<Self> {
        let head = json!({
            "scenario": run.name,
            "title": run.scenario.title,
            "event": run.scenario.event,
            "method": run.settings.method,
            "seed": number::seed(run.settings.seed),
        });
        let mut output = BufWriter::new(output);
        write!(output, "{},\"points\":[", open(&head))?;
        Ok(Self {
            run,
            output,
            headers: [Sheet::Summary, Sheet::Distribution].map(|sheet| sheet.figure_header(run.scenario)),
        })
    }

    fn outcome(&mut self, outcome: &OutcomeResult) -> Result<()> {
        let (output, [summary, distribution]) = (&mut self.output, &self.headers);
        Sheet::Summary.figures(self.run, outcome, |cells| {
            let named = [("outcome".to_owned(), outcome.name.as_str().into())]
                .into_iter()
                .chain(object(summary, cells));
            write!(output, "{},\"distribution\":[", open(&Value::Object(named.collect())))
        })?;
        let mut comma = "";
        Sheet::Distribution.figures(self.run, outcome, |cells| {
            write!(
                output,
                "{}{}",
                std::mem::replace(&mut comma, ","),
                Value::Object(object(distribution, cells))
            )
        })?;
        Ok(write!(output, "]}}")?)
    }
}

impl Stream for Document<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        let named = self.run.scenario.columns.iter().zip(&point.params).filter(|param| param.1.is_some());
        let params: Map<_, _> =
            named.map(|(column, param)| (column.name.text.clone(), value(&param.as_ref().into()))).collect();
        let head = json!({ "point": point.number, "game": point.game.name(), "params": params });
        write!(self.output, "{}\n{},\"outcomes\":[", if point.number > 1 { "," } else { "" }, open(&head))?;
        for (at, outcome) in point.outcomes.iter().enumerate() {
            write!(self.output, "{}", if at > 0 { "," } else { "" })?;
            self.outcome(outcome)?;
        }
        Ok(write!(self.output, "]}}")?)
    }

    fn finish(mut self: Box<Self>, _: &mut Digest) -> Result<()> {
        writeln!(self.output, "\n]}}")?;
        Ok(self.output.flush()?)
    }
}

/// An object without its closing brace, so that more can be streamed into it.
fn open(object: &Value) -> String {
    let mut text = object.to_string();
    text.pop();
    text
}

fn object(header: &[String], cells: &[Cell]) -> Map<String, Value> {
    header.iter().cloned().zip(cells.iter().map(value)).collect()
}

fn value(cell: &Cell) -> Value {
    match cell {
        Cell::Empty => Value::Null,
        Cell::Int(number) => (*number).into(),
        Cell::Real(real) => number::significant(*real, 12).parse().unwrap_or_default(),
        Cell::Bool(truth) => (*truth).into(),
        Cell::Text(text) => text.as_ref().into(),
    }
}
