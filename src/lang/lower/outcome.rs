//! What a play reports: its outcomes and its items.

use super::Lowerer;
use super::play::ItemCount;
use super::value::{Results, Value};
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Op, Stmt};
use crate::lang::tree::TypedOutcome;
use crate::text::names::fold;

impl<'a> Lowerer<'a> {
    /// An `outcome` line. An amendment's takes the place of its namesake.
    pub(super) fn outcome(
        &mut self,
        at: usize,
        layer: usize,
        value: Value<'a>,
        line: &Span,
        span: &'a Span,
    ) -> Result<()> {
        if self.code.branch_depth != self.play.branch_depth {
            let error = line.error("whether there is an outcome cannot depend on a draw or a loop");
            return Err(error.help("set a `var` here, and write `outcome` after the block"));
        }
        if self.play.outcomes[at].replace((value, layer, span)).is_some_and(|earlier| earlier.1 == layer) {
            let name = &self.play.event.outcomes[at].declared.name.text;
            let error = line.error(format!("`{name}` is an outcome twice"));
            return Err(error.help("rename one, or move it out of the loop"));
        }
        Ok(())
    }

    /// The outcomes of the play that has just ended, then its items.
    pub(super) fn gather_results(&mut self) -> Result<Results<'a>> {
        let mut results = Results::default();
        for (outcome, reported) in
            self.play.event.outcomes.values().zip(std::mem::take(&mut self.play.outcomes))
        {
            if let Some((value, _, span)) = reported.filter(|_| !outcome.is_dropped) {
                results.extend(self.report(outcome, value, span)?);
            }
        }
        for (key, item) in self.play.items.iter().filter(|item| item.1.is_given) {
            if results.insert(key.clone(), (item.name.clone(), Value::Int(Expr::Var(item.var)))).is_some() {
                let error = format!("\"{}\" is both an item and an outcome", item.name);
                return Err(self.play.event.definition.item.name.span.error(error).help("rename one"));
            }
        }
        Ok(results)
    }

    /// An outcome as results have it: itself, and if it is a word, a yes or a no for each that it can be.
    pub(super) fn report(
        &mut self,
        outcome: &TypedOutcome,
        value: Value<'a>,
        span: &Span,
    ) -> Result<Results<'a>> {
        let mut results = Results::default();
        let mut add = |name: String, value| results.insert(fold(&name), (name, value));
        if outcome.words.is_empty() {
            let number = self.number(value, span)?;
            add(outcome.declared.name.text.clone(), Value::Int(self.code.name(number)));
            return Ok(results);
        }
        let position = self.tabulate(&value, span, |option| match option {
            Value::Nothing => Ok(-1),
            _ => {
                let word = option.text().and_then(|text| outcome.words.get_index_of(&fold(text)));
                word.map(|at| at as i32).ok_or_else(|| option.is_not("one of the outcome's words", span))
            }
        })?;
        let position = self.code.name(position);
        add(outcome.declared.name.text.clone(), value);
        for (at, word) in (0..).zip(outcome.words.keys()) {
            let is_it = self.binary(Op::Eq, position.clone(), Expr::Const(at), span);
            add(outcome.flag(word), Value::Int(is_it));
        }
        Ok(results)
    }

    /// The counter of an item.
    pub(super) fn item(&mut self, item: &Value, span: &Span) -> Result<&mut ItemCount> {
        let text = item.text().ok_or_else(|| item.is_not("an item's name", span))?;
        let name = match self.play.event.items.table() {
            Some(table) => table.row_name(table.lookup(text).map_err(|error| error.at(span))?),
            None => text,
        };
        let key = fold(name);
        if !self.play.items.contains_key(&key) {
            let var = self.code.variable();
            self.play.begin_with(vec![Stmt::Set(var, Expr::Const(0))]);
            self.play.items.insert(key.clone(), ItemCount { name: name.to_owned(), var, is_given: false });
        }
        Ok(&mut self.play.items[&key])
    }

    pub(super) fn give(&mut self, item: Value<'a>, count: Expr, span: &Span) -> Result<()> {
        let item = self.item(&item, span)?;
        item.is_given = true;
        let var = item.var;
        let total = self.binary(Op::Add, Expr::Var(var), count, span);
        self.code.set(var, total);
        Ok(())
    }
}
