//! A parameter's value: the one given, or else the hero's, or else its default.

use std::sync::Arc;

use super::Lowerer;
use super::scope::Binding;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::Expr;
use crate::lang::domain::{Domain, Setting};
use crate::lang::signature::Parameter;
use crate::lang::tree::Param;
use crate::text::numbers::Comma;

#[derive(Clone)]
pub enum Progress<'a> {
    NotBegun,
    /// Its value is being worked out.
    Begun,
    Done(Binding<'a>),
}

impl<'a> Lowerer<'a> {
    pub(super) fn param_value(&mut self, at: usize, used: &Span) -> Result<Value<'a>> {
        let binding = self.param(at, used)?;
        self.contents(binding, used)
    }

    /// A parameter's value, or where it is kept if the rule changes it.
    pub(super) fn param(&mut self, at: usize, used: &Span) -> Result<Binding<'a>> {
        let param = &self.play.event.params[at];
        match &self.play.params[at] {
            Progress::Done(binding) => return Ok(binding.clone()),
            Progress::Begun => {
                let error =
                    used.error(format!("the default of `{}` depends on itself", param.declared.name.text));
                return Err(error.help("give one of the defaults a plain value"));
            }
            Progress::NotBegun => self.play.params[at] = Progress::Begun,
        }
        let value = match self.play.given[at].clone() {
            Some(given) => self.admit(&param.declared, given)?,
            None if self.play.is_open[at]
                && let Some(filled) = self.filled(param)? =>
            {
                filled
            }
            None => self.default(param)?,
        };
        let lasts = self.code.branch_depth == self.play.branch_depth || value.identity().is_some();
        let binding = Binding::Fixed(value);
        self.play.params[at] = if lasts { Progress::Done(binding.clone()) } else { Progress::NotBegun };
        Ok(binding)
    }

    /// Keeps a parameter in a variable from here on.
    pub(super) fn make_assignable(&mut self, at: usize, start: Value<'a>) -> Result<()> {
        let Parameter { name, domain, .. } = &self.play.event.params[at].declared;
        let store = self.declare(start, &domain.ty(), &name.span)?;
        self.label_store(&name.text, &store, matches!(domain, Domain::Bool));
        self.play.params[at] = Progress::Done(Binding::Assignable(store));
        Ok(())
    }

    /// What the hero gives a parameter. That is nothing if it hangs on a field that is not known.
    fn filled(&mut self, param: &'a Param) -> Result<Option<Value<'a>>> {
        let (Some(fill), Some(written)) = (&param.fill, &param.declared.fill) else { return Ok(None) };
        if written.fields.iter().all(|field| !self.hero.contains_key(&field.key)) {
            return Ok(None);
        }
        let value = match self.named(fill) {
            Err(_) if std::mem::take(&mut self.lacks_a_field) => return Ok(None),
            Ok(Value::Nothing) => return Ok(None),
            value => value?,
        };
        if value.identity().is_none() {
            value.constant(&fill.span)?;
        }
        self.filled.insert(&param.declared.name.key);
        let (name, field) = (&param.declared.name.text, &written.fields[written.fields.len() - 1].text);
        self.admit(&param.declared, value).map(Some).map_err(|error| {
            error
                .about(&format!("the hero's `{field}` does not suit this question"))
                .help(format!("correct the hero, or give the question a `{name}` of its own"))
        })
    }

    /// `hero.FIELD`.
    pub(super) fn hero_field(&mut self, key: &str, span: &Span) -> Result<Value<'a>> {
        let cell = self.hero.get(key);
        self.lacks_a_field = cell.is_none();
        cell.map(|cell| Value::of_cell(cell)).ok_or_else(|| span.error("this is not known of the hero"))
    }

    fn default(&mut self, param: &'a Param) -> Result<Value<'a>> {
        let default = param.default.as_ref().ok_or_else(|| param.declared.missing())?;
        let value = self.named(default)?;
        // A played event's defaults may follow from the drawn values that it is given.
        if value.identity().is_none()
            && self.play.given.iter().flatten().all(|given| given.identity().is_some())
        {
            value.constant(&default.span)?;
        }
        self.admit(&param.declared, value).map_err(|error| error.at(&default.span))
    }

    /// Checks a value against what the parameter takes.
    fn admit(&mut self, param: &'a Parameter, value: Value<'a>) -> Result<Value<'a>> {
        let Parameter { name, domain, .. } = param;
        let by = domain.short_names().and_then(|short| self.play.event.params.get_index_of(&short.by.key));
        let group = by.map(|by| self.param_value(by, &name.span)).transpose()?;
        let setting =
            |value: &Value| setting(param, value, group.as_ref().and_then(Value::text).unwrap_or(""));
        match (&value, domain) {
            (Value::Drawn(..), _) => {
                let value = self.map(&value, &name.span, |option| Ok(admitted(domain, &setting(option)?)))?;
                Ok(self.name(value))
            }
            (Value::Int(drawn @ Expr::Var(_)), Domain::Bool) => {
                Ok(Value::Int(self.code.name(drawn.clone().truth())))
            }
            (Value::Int(drawn @ Expr::Var(_)), Domain::Numbers { low, high }) => {
                let message = format!("{} can be out of range here: it takes {domain}", name.text);
                self.fail_outside(drawn, (*low, *high), &name.span, &message).map(|()| value.clone())
            }
            _ => {
                let setting = setting(&value)?;
                let value = admitted(domain, &setting);
                if let Some(setting) = setting {
                    self.settings.entry(&name.key).or_insert(setting);
                }
                Ok(value)
            }
        }
    }
}

/// A value that depends on no draw, as the parameter takes it. Short names are of this group.
fn setting(param: &Parameter, value: &Value, group: &str) -> Result<Option<Setting>> {
    let Parameter { name, domain, .. } = param;
    let unfit = || Diagnostic::new(format!("{} takes {domain}", name.text));
    match (value, domain) {
        (Value::Nothing, _) => Ok(None),
        (_, Domain::Names { .. }) => {
            let parts = if let Value::List(parts) = value { parts } else { std::slice::from_ref(value) };
            let names = parts.iter().map(Value::text).collect::<Option<Vec<_>>>().ok_or_else(unfit)?;
            domain.look_up(&name.text, &names, group).map(Some)
        }
        (Value::Int(Expr::Const(number)), _) => domain.number(&name.text, (*number).into()).map(Some),
        _ => param.read(value.text().ok_or_else(unfit)?, Comma::Thousands).map(Some),
    }
}

/// A setting as the rule sees it. A list holds rows, and an empty one is `none`.
fn admitted<'a>(domain: &Domain, setting: &Option<Setting>) -> Value<'a> {
    match (setting, domain.rows()) {
        (Some(Setting::Names(names)), Some((table, _))) if !names.is_empty() => {
            let rows = names.iter().filter_map(|name| table.find(name));
            Value::List(rows.map(|row| Value::Row(Arc::clone(table), row)).collect())
        }
        (None | Some(Setting::Names(_)), _) => Value::Nothing,
        (Some(setting), _) => setting.into(),
    }
}
