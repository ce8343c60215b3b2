//! What a parameter takes, and the tables that it takes its names from.

use std::sync::Arc;

use super::Resolver;
use super::scope::{Context, Local, Scope};
use crate::diagnostic::Result;
use crate::lang::ast::{self, Form, Name, Rows, Takes};
use crate::lang::definition::Space;
use crate::lang::domain::{Domain, ShortNames};
use crate::lang::table::Table;
use crate::lang::tree::Selection;
use crate::lang::types::Sort;

impl Resolver<'_> {
    /// What a parameter takes, and any `where` that is yet to narrow it.
    pub(super) fn domain(&mut self, name: &Name, takes: &Takes) -> Result<(Domain, Option<Selection>)> {
        let domain = match takes {
            Takes::Numbers { low, high } => Domain::Numbers { low: *low, high: *high },
            Takes::Bool => Domain::Bool,
            Takes::Shared => {
                let Name { text, span, .. } = name;
                let error = span.error(format!("`{text}` does not say what values it takes"));
                return Err(error.help(format!("give it a range, as in `param {text}: 1..100`")));
            }
            Takes::Words(words) => {
                Domain::Rows { table: Arc::clone(words), rows: (0..words.len()).collect() }
            }
            Takes::Rows(rows) => return self.rows(name, rows),
            Takes::ListOf(names) => {
                let (one, selection) = self.domain(name, names)?;
                let short = one.short_names().cloned();
                let (Domain::Rows { table, rows } | Domain::Names { table, rows, .. }) = one else {
                    unreachable!("the parser takes only words and rows after `list of`")
                };
                return Ok((Domain::Names { table, rows, is_list: true, short }, selection));
            }
        };
        Ok((domain, None))
    }

    fn rows(&mut self, name: &Name, taken: &Rows) -> Result<(Domain, Option<Selection>)> {
        let table = self.table(&taken.table)?;
        let find = |name: &Name| table.lookup(&name.text).map_err(|error| error.at(&name.span));
        let mut rows: Vec<usize> = match &taken.listed {
            Some(listed) => listed.iter().map(find).collect::<Result<_>>()?,
            None => (0..table.len()).collect(),
        };
        rows.sort_unstable();
        let select = |condition| self.selection(name, &table, condition, taken.reason.as_ref());
        let (selection, rows) = (taken.condition.as_ref().map(select).transpose()?, rows.into());
        let Some([column, by]) = &taken.short_names else {
            return Ok((Domain::Rows { table, rows }, selection));
        };
        let short = ShortNames {
            column: table.named_column(column)?,
            groups: table.named_column(by)?,
            by: by.clone(),
        };
        Ok((Domain::Names { table, rows, is_list: false, short: Some(short) }, selection))
    }

    /// A `where`, in which `name` is the row.
    pub(super) fn selection(
        &mut self,
        name: &Name,
        table: &Arc<Table>,
        condition: &ast::Expr,
        reason: Option<&ast::Expr>,
    ) -> Result<Selection> {
        let mut own = Scope::of(Context::Row(Arc::clone(table)));
        own.bind(name, Local::Fixed(Sort::Row(Arc::clone(table)).into()));
        let reason = self.in_scope(&mut own, |this| this.optional(reason, Self::expr))?;
        let condition = self.in_scope(&mut own, |this| this.truth(condition))?;
        let Some(&param) = own.reads.first() else { return Ok(Selection { condition, reason }) };
        let param = &self.draft.event.params[param].declared.name.text;
        let error =
            condition.span.error(format!("which rows are taken cannot depend on the parameter `{param}`"));
        Err(error.help("use the row's columns here, and `require` for what must go together"))
    }

    pub(super) fn table(&mut self, name: &Name) -> Result<Arc<Table>> {
        let Some(definition) =
            self.book.find(Space::Value, name).filter(|found| found.item.form == Form::Table)
        else {
            let advice = self.book.advise(Space::Value, name).unwrap_or_else(|| {
                "a parameter takes a range like 1..30, `bool`, a list of words, or a table".into()
            });
            return Err(name.span.error(format!("there is no table `{}`", name.text)).help(advice));
        };
        let table = self.book.table(definition).map_err(|error| error.at(&name.span))?;
        if let Some(warning) = &table.warning {
            self.lints.check(&definition.item.name.span, "its first column", || Some(warning.clone()));
        }
        Ok(table)
    }
}
