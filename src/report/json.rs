//! `results.json`: the summary and the distribution of every point, under the CSVs' own names.

use std::io::{self, BufWriter, Write};

use struson::writer::{JsonStreamWriter, JsonWriter};

use super::rows::{Datum, Listing};
use super::{Digest, Output, Run, Stream, number};
use crate::diagnostic::Result;
use crate::study::{OutcomeResult, PointResult};

type Json<'o> = JsonStreamWriter<BufWriter<Output<'o>>>;

pub struct JsonFile<'r> {
    run: Run<'r>,
    json: Json<'r>,
    headers: [Vec<String>; 2],
}

impl<'r> JsonFile<'r> {
    pub fn new(run: Run<'r>, output: Output<'r>) -> Result<Self> {
        let mut json = Json::new(BufWriter::new(output));
        json.begin_object()?;
        member(&mut json, "scenario", &Datum::text(run.name))?;
        member(&mut json, "title", &Datum::word(run.scenario.title.as_ref()))?;
        member(&mut json, "event", &Datum::text(&run.scenario.event))?;
        member(&mut json, "method", &Datum::text(run.settings.method.name()))?;
        member(&mut json, "seed", &Datum::text(number::seed(run.settings.seed)))?;
        begin_list(&mut json, "points")?;
        let headers =
            [Listing::Summary, Listing::Distribution].map(|listing| listing.figure_header(run.scenario));
        Ok(Self { run, json, headers })
    }

    fn outcome(&mut self, outcome: &OutcomeResult) -> io::Result<()> {
        let (json, [summary, distribution]) = (&mut self.json, &self.headers);
        json.begin_object()?;
        member(json, "outcome", &Datum::text(&outcome.name))?;
        Listing::Summary.figures(self.run, outcome, |cells| members(json, summary, cells))?;
        begin_list(json, "distribution")?;
        Listing::Distribution.figures(self.run, outcome, |cells| {
            json.begin_object()?;
            members(json, distribution, cells)?;
            json.end_object()
        })?;
        end_list_and_object(json)
    }
}

impl Stream for JsonFile<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        let json = &mut self.json;
        json.begin_object()?;
        member(json, "point", &Datum::Int(point.number as i64))?;
        member(json, "game", &Datum::text(point.game.name()))?;
        json.name("params")?;
        json.begin_object()?;
        for (column, param) in self.run.scenario.columns.iter().zip(&point.params) {
            if let Some(setting) = param {
                member(json, &column.name.text, &setting.into())?;
            }
        }
        json.end_object()?;
        begin_list(json, "outcomes")?;
        point.outcomes.iter().try_for_each(|outcome| self.outcome(outcome))?;
        Ok(end_list_and_object(&mut self.json)?)
    }

    fn finish(mut self: Box<Self>, _: &mut Digest) -> Result<()> {
        end_list_and_object(&mut self.json)?;
        let mut output = self.json.finish_document()?;
        Ok(writeln!(output).and_then(|()| output.flush())?)
    }
}

fn begin_list(json: &mut Json, name: &str) -> io::Result<()> {
    json.name(name).and_then(|()| json.begin_array())
}

fn end_list_and_object(json: &mut Json) -> io::Result<()> {
    json.end_array().and_then(|()| json.end_object())
}

fn members(json: &mut Json, names: &[String], cells: &[Datum]) -> io::Result<()> {
    names.iter().zip(cells).try_for_each(|(name, cell)| member(json, name, cell))
}

fn member(json: &mut Json, name: &str, cell: &Datum) -> io::Result<()> {
    json.name(name)?;
    match cell {
        Datum::Int(number) => json.number_value(*number),
        Datum::Real(real) if real.is_finite() => json
            .number_value_from_string(&number::significant(*real, number::FILE_DIGITS))
            .map_err(io::Error::other),
        Datum::Empty | Datum::Real(_) => json.null_value(),
        Datum::Bool(truth) => json.bool_value(*truth),
        Datum::Text(text) => json.string_value(text),
    }
}
