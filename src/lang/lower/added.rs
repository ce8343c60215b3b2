//! A scenario's `[outcomes]`: those of each play, and those that follow from totals over the plays.

use super::Lowerer;
use super::value::Value;
use crate::diagnostic::Result;
use crate::ir::{Expr, Output, Totals};
use crate::lang::tree::{Node, TypedOutcome};

impl<'a> Lowerer<'a> {
    pub(super) fn add_outcome(&mut self, (outcome, value): &'a (TypedOutcome, Node)) -> Result<()> {
        let found = self.named(value)?;
        let results = self.report(outcome, found, &value.span)?;
        self.results.extend(results);
        Ok(())
    }

    /// Takes away the results from this position on, as outputs.
    pub(super) fn take_outputs(&mut self, from: usize) -> Vec<Output> {
        let output = |(name, value)| match value {
            Value::Int(number) => Some(Output { name, var: self.code.store(number) }),
            _ => None,
        };
        self.results.split_off(from).into_values().filter_map(output).collect()
    }

    pub(super) fn totals(&mut self) -> Result<Totals> {
        let (event, mut parts) = (self.play.event, Vec::new());
        for part in &event.summed {
            let part = self.int(part)?;
            parts.push(self.code.store(part));
        }
        self.sums = self.code.variables(parts.len());
        let (of_a_play, first) = (self.results.len(), self.sums.start);
        let (body, outputs) = self.in_own_block(|this| {
            for added in event.added.values().filter(|added| added.0.declared.is_total) {
                let (written, reported, choice_points) =
                    (this.code.block.len(), this.results.len(), this.choice_points());
                this.add_outcome(added)?;
                if this.choice_points() > choice_points {
                    let error = added.1.span.error("there is no choice to make once the plays are over");
                    return Err(error.help("move the choice into the event"));
                }
                let is_of_a_play =
                    |result: &(_, Value)| matches!(result.1, Value::Int(Expr::Var(var)) if var < first);
                let mut reads_a_play = this.results[reported..].values().any(is_of_a_play);
                for statement in &this.code.block[written..] {
                    statement.walk(&mut |inner| inner.reads(&mut |var| reads_a_play |= var < first));
                }
                if reads_a_play {
                    let error =
                        added.1.span.error("this mixes a total over the plays with a figure of one play");
                    return Err(error.help("put each outcome that it names inside `total(...)`"));
                }
            }
            Ok(this.take_outputs(of_a_play))
        })?;
        Ok(Totals { sums: self.sums.clone().zip(parts).collect(), body, outputs })
    }
}
