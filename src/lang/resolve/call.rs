//! Calls. A function is read once for each set of types that its arguments come in.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::added::TOTAL;
use super::fraction::Fraction;
use super::scope::{Context, Local, Scope};
use super::{Extras, Instance, Resolver};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::lang::ast::{Body, Expr, Form, Name};
use crate::lang::definition::{Definition, Space};
use crate::lang::notation;
use crate::lang::primitive::{MATH, Odds, PRIMITIVES, Primitive, Provided};
use crate::lang::tree::{Function, Kind, Node, Stmt, StmtKind};
use crate::lang::types::{Sort, Type};
use crate::text::names::advise;

/// Inside an overriding function, the name of the function that it overrides. In the default of a
/// parameter, that of the shared parameter.
const BASE: &str = "base";
/// Past this many instances of a function, the last takes in every further call.
const MOST_INSTANCES: usize = 32;

impl<'a> Resolver<'a> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[Expr], span: &Span) -> Result<Kind> {
        if self.scope.context == Context::Claim {
            return self.math(name, arguments, span);
        }
        let mut found = self.book.find(Space::Function, name).cloned();
        if found.is_none() && name.key == TOTAL && self.scope.context == Context::Scenario {
            check_count(name, 1..=1, arguments.len(), span)?;
            return self.total(&arguments[0], span);
        }
        let odds = Odds::named(&name.key).filter(|_| self.book.find_own(Space::Function, name).is_none());
        if let (Some(odds), [argument]) = (odds, arguments)
            && let Some(fraction) = Fraction::of(argument)
        {
            return fraction.chance(odds, &argument.span);
        }
        let mut arguments = self.exprs(arguments)?;
        if found.is_none() && name.key == BASE {
            if let Some(default) = self.shared_default().filter(|_| arguments.is_empty()) {
                return self.in_context(Context::Event, |this| Ok(this.expr(default)?.kind));
            }
            found = self.open.last().and_then(|open| open.earlier.clone());
        }
        let Some((Form::Fn { arity }, function)) = found.map(|found| (found.item.form, found)) else {
            return self.primitive(name, arguments, span);
        };
        check_count(name, arity..=arity, arguments.len(), span)?;
        let is_borrowed = !name.span.source.built_in && function.is_built_in();
        if is_borrowed && self.guards_unchecked && !self.is_checked(&function.item.name)? {
            return Err(self.unchecked(name));
        }
        match odds {
            Some(odds) if arguments[0].ty != Type::number() => {
                let at = self.function(&function, name, vec![Type::number()])?;
                Ok(Kind::Chance(odds, at, arguments.remove(0).into()))
            }
            _ => self.call_definition(&function, name, arguments),
        }
    }

    fn math(&mut self, name: &Name, arguments: &[Expr], span: &Span) -> Result<Kind> {
        let arguments = self.exprs(arguments)?;
        let Some(math) = provided(&MATH, name, arguments.len(), span)? else {
            let error = name.span.error(format!("a claim cannot call `{}`", name.text));
            return Err(error.help_if(advise(&name.text, MATH.map(|math| math.0))));
        };
        Ok(Kind::Math(math, arguments))
    }

    fn primitive(&mut self, name: &Name, arguments: Vec<Node>, span: &Span) -> Result<Kind> {
        use Primitive::{Asked, Carried, FromHero, Given, Roll};
        let found = provided(&PRIMITIVES, name, arguments.len(), span)?;
        let primitive = found.ok_or_else(|| self.no_function(name, &arguments))?;
        if !matches!(primitive, Given | Asked | FromHero | Roll | Carried) {
            arguments.iter().for_each(|argument| self.lints.check_number(argument));
        }
        Ok(Kind::Primitive(primitive, arguments))
    }

    /// In a parameter's declaration, the default of the shared parameter of its name.
    fn shared_default(&self) -> Option<&'a Expr> {
        let name = &self.draft.event.params[self.scope.default_of?].declared.name;
        self.book.shared_param(name)?.default.as_ref()
    }

    /// A call of a `fn`, or a use of a shared `let`.
    pub(super) fn call_definition(
        &mut self,
        definition: &Arc<Definition>,
        used: &Name,
        arguments: Vec<Node>,
    ) -> Result<Kind> {
        let types = arguments.iter().map(|argument| argument.ty.clone()).collect();
        Ok(Kind::Call(self.function(definition, used, types)?, arguments))
    }

    /// Reads a user's function apart from any event that calls it.
    pub fn standalone_function(&mut self, definition: &Arc<Definition>, arity: usize) -> Result<()> {
        let arguments = vec![Sort::Unknown.into(); arity];
        self.function(definition, &definition.item.name, arguments).map(drop)
    }

    /// The position of the function's instance for arguments of these types.
    fn function(&mut self, definition: &Arc<Definition>, used: &Name, arguments: Vec<Type>) -> Result<usize> {
        self.refuse_recursion(definition, used)?;
        self.draft.reach(definition, 0);
        let instance = self.instance(definition, arguments);
        let Instance { arguments, function } = self.draft.inferred.instances(definition)[instance].clone();
        let at = match function {
            Some(at) => at,
            None => {
                let function =
                    self.enter(definition, used, |this| this.body(definition, instance, arguments))?;
                let at = self.draft.event.functions.len();
                self.draft.event.functions.push(function);
                self.draft.inferred.instances(definition)[instance].function = Some(at);
                at
            }
        };
        for param in self.draft.event.functions[at].reads.clone() {
            self.note_read(param, used);
        }
        Ok(at)
    }

    fn instance(&mut self, definition: &Arc<Definition>, arguments: Vec<Type>) -> usize {
        let instances = self.draft.inferred.instances(definition);
        if let Some(at) = instances.iter().position(|known| known.arguments == arguments) {
            return at;
        }
        match instances.get_mut(MOST_INSTANCES - 1) {
            None => instances.push(Instance { arguments, function: None }),
            Some(last) => {
                for (known, given) in last.arguments.iter_mut().zip(&arguments) {
                    self.draft.is_stale |= known.widen(given);
                }
            }
        }
        instances.len() - 1
    }

    fn body(&mut self, definition: &Definition, instance: usize, types: Vec<Type>) -> Result<Function> {
        self.scope.instance = instance;
        self.scope.takes_words = types.iter().flat_map(Type::sorts).any(|sort| matches!(sort, Sort::Word(_)));
        let (arguments, body) = match &definition.item.body {
            Body::Fn { params, body } => {
                params.iter().zip(types).for_each(|(name, ty)| self.scope.bind(name, Local::Fixed(ty)));
                (params.clone(), self.sequence(body)?)
            }
            Body::Let(value) => {
                let value = self.expr(value)?;
                self.scope.returns = value.ty.clone();
                (Vec::new(), vec![Stmt { span: value.span.clone(), kind: StmtKind::Return(Some(value)) }])
            }
            _ => Default::default(),
        };
        let Scope { mut returns, reads, .. } = std::mem::take(&mut self.scope);
        if !body.last().is_some_and(|last| matches!(last.kind, StmtKind::Return(Some(_)))) {
            returns.widen(&Sort::Nothing.into());
        }
        Ok(Function { name: definition.item.name.clone(), arguments, body, returns, reads })
    }

    /// Whether one of the events that were checked for this game uses the function.
    fn is_checked(&mut self, function: &Name) -> Result<bool> {
        if self.checked.is_none() {
            let mut checked = FxHashSet::default();
            for event in self.book.events() {
                let mut resolver = Resolver::new(self.book, event, Context::Event, self.limits);
                resolver.event(&Extras::default())?;
                let reached = resolver.events.iter().flat_map(|event| &event.reached);
                checked.extend(reached.map(|used| used.item.name.key.clone()));
            }
            self.checked = Some(checked);
        }
        Ok(self.checked.as_ref().is_some_and(|checked| checked.contains(&function.key)))
    }

    fn no_function(&self, name: &Name, arguments: &[Node]) -> Diagnostic {
        let roll = arguments.first().filter(|roll| !matches!(roll.kind, Kind::Int(_)));
        let roll = roll.map_or("1d20", |roll| roll.span.text());
        let known = self.book.names(Space::Function, &name.span.source).chain(PRIMITIVES.map(|it| it.0));
        let advice = match self.book.find(Space::Event, name) {
            Some(_) => Some(format!("it is an event: write `play {}().OUTCOME`", name.text)),
            None if name.key == TOTAL => {
                Some("a total over the plays goes in a scenario's [outcomes]".into())
            }
            None if name.key == BASE => {
                Some("`base` is the function that is being replaced: begin this one with `override`".into())
            }
            None if let Some(advice) = notation::advantage(&name.text, roll) => Some(advice),
            None => self.book.advise_among(Space::Function, name, known),
        };
        name.span.error(format!("there is no function `{}`", name.text)).help_if(advice)
    }
}

/// The function of this name in a list of those that the language provides.
fn provided<F: Copy>(list: &[Provided<F>], name: &Name, count: usize, call: &Span) -> Result<Option<F>> {
    let Some((_, wanted, function)) = list.iter().find(|entry| entry.0 == name.key) else { return Ok(None) };
    check_count(name, wanted.clone(), count, call).map(|()| Some(*function))
}

fn check_count(name: &Name, wanted: RangeInclusive<usize>, count: usize, call: &Span) -> Result<()> {
    if wanted.contains(&count) {
        return Ok(());
    }
    let (least, plural) = (wanted.start(), if wanted == (1..=1) { "" } else { "s" });
    let or_more = if least < wanted.end() { " or more" } else { "" };
    let error = call.error(format!("`{}` takes {least}{or_more} argument{plural}, not {count}", name.text));
    Err(error.help("add or remove arguments to match"))
}
