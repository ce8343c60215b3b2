//! Choices, and the names by which a tactic can be told.

use indexmap::{IndexMap, IndexSet};

use super::Lowerer;
use super::store::Store;
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{Choice, ChoicePoint, Choices, Expr, Observable, Op, Stmt, Var};
use crate::lang::tree::{self, Arm, Kind, Node, Seeing};

/// The choices that lowering has come to so far.
#[derive(Default)]
pub struct FoundChoices {
    /// By their places in the text, each with the first of its choice points.
    all: IndexMap<*const u8, (Choice, usize)>,
    choice_points: Vec<ChoicePoint>,
    named: Vec<Observable>,
    counters: Vec<Observable>,
    words: IndexSet<String>,
}

impl FoundChoices {
    pub fn finish(self) -> Choices {
        let (all, words) =
            (self.all.into_values().map(|entry| entry.0).collect(), Vec::from_iter(self.words));
        Choices { all, choice_points: self.choice_points, named: self.named, words }
    }

    /// What a player sees of a value that does not draw: an observable for each number or word in it.
    fn observables(&mut self, name: &str, value: &Value, is_truth: bool) -> Vec<Observable> {
        let mut words = |position: &Expr, texts: &mut dyn Iterator<Item = String>| {
            let table = texts.map(|text| self.words.insert_full(text).0 as i32).collect();
            (Expr::Lookup { table, index: position.clone().into() }, true)
        };
        let text = |value: &Value| match value {
            Value::Nothing => "none".into(),
            _ => value.text().map(str::to_owned).or_else(|| value.identity()).unwrap_or_default(),
        };
        let (value, is_word) = match value {
            Value::Int(number) => (number.clone(), false),
            Value::Drawn(position, options) => words(position, &mut options.iter().map(text)),
            Value::List(parts) => {
                let of_part = |(at, part)| self.observables(&format!("{name}[{at}]"), part, false);
                return parts.iter().enumerate().flat_map(of_part).collect();
            }
            Value::Played(_, results) => {
                let of_result =
                    |(own, value): &(String, _)| self.observables(&format!("{name}.{own}"), value, false);
                return results.values().flat_map(of_result).collect();
            }
            fixed => words(&Expr::Const(0), &mut [text(fixed)].into_iter()),
        };
        vec![Observable { name: name.to_owned(), value, is_word, is_truth }]
    }
}

impl<'a> Lowerer<'a> {
    /// Notes what the rule calls a value, if it has choices.
    pub(super) fn label(&mut self, name: &str, value: &Value, is_truth: bool) {
        if self.has_choices {
            let observables = self.choices.observables(name, value, is_truth);
            self.choices.named.extend(observables);
        }
    }

    pub(super) fn label_store(&mut self, name: &str, store: &Store<'a>, is_truth: bool) {
        if self.has_choices {
            let held = |var| match &store.words {
                Some(words) => Value::Drawn(Expr::Var(var), words.options.clone()),
                None => Value::Int(Expr::Var(var)),
            };
            let mut all: Vec<Value> = store.vars.clone().map(held).collect();
            for &length in store.lengths.iter().rev() {
                all = all.chunks(length).map(|part| Value::List(part.into())).collect();
            }
            self.label(name, &all[0], is_truth);
        }
    }

    /// Lowers one copy of the body of a loop that is written out, for this value of its counter.
    pub(super) fn copy(&mut self, name: &str, value: Value<'a>, body: &'a [tree::Stmt]) -> Result<()> {
        let outside = self.choices.counters.len();
        if self.has_choices {
            let observables = self.choices.observables(name, &value, false);
            self.choices.counters.extend(observables);
        }
        self.block(body, [value])?;
        self.choices.counters.truncate(outside);
        Ok(())
    }

    /// How many choice points there have been.
    pub(super) fn choice_points(&self) -> usize {
        self.choices.choice_points.len()
    }

    /// `choose { ... }`.
    pub(super) fn choice(&mut self, arms: &'a [Arm], seen: &'a Seeing, span: &Span) -> Result<()> {
        let mut guards = Vec::new();
        for arm in arms {
            let guard = arm.guard.as_ref().map_or(Ok(Expr::Const(1)), |guard| self.int(guard))?;
            guards.push(self.without_draws(guard.truth()));
        }
        let ends = [0, arms.len() as i32 - 1].map(Expr::Const);
        let choice =
            Choice { span: span.clone(), arms: arms.iter().map(|arm| arm.name.text.clone()).collect() };
        let open: Vec<_> = (0..).zip(arms).filter(|arm| guards[arm.0 as usize] != Expr::Const(0)).collect();
        let pick = self.choice_point(choice, ends, guards, seen)?;
        self.arms(pick, &open)
    }

    /// Halves the arms that can be open, each of which comes with its position, until one is left.
    fn arms(&mut self, pick: Var, open: &[(i32, &'a Arm)]) -> Result<()> {
        match open.split_at(open.len() / 2) {
            ([], lone) => lone.iter().try_for_each(|arm| self.block(&arm.1.body, [])),
            (lower, upper) => {
                let is_lower = Expr::safe(Op::Lt, Expr::Var(pick), Expr::Const(upper[0].0));
                self.branch(is_lower, |this, is_lower| this.arms(pick, if is_lower { lower } else { upper }))
            }
        }
    }

    /// `choose(low..high)`.
    pub(super) fn chosen(
        &mut self,
        [low, high]: &'a [Node; 2],
        seen: &'a Seeing,
        span: &Span,
    ) -> Result<Expr> {
        let ends = <[Expr; 2]>::from(self.operands(low, high)?).map(|end| self.without_draws(end));
        let choice = Choice { span: span.clone(), arms: Vec::new() };
        self.choice_point(choice, ends, Vec::new(), seen).map(Expr::Var)
    }

    fn without_draws(&mut self, value: Expr) -> Expr {
        if value.draws() { self.code.name(value) } else { value }
    }

    /// Leaves a stand-in for the choice in the code, and gives the variable that it sets.
    fn choice_point(
        &mut self,
        choice: Choice,
        ends: [Expr; 2],
        guards: Vec<Expr>,
        seeing: &'a Seeing,
    ) -> Result<Var> {
        let mut seen = Vec::new();
        for node in seeing.iter().flatten().filter(|node| !matches!(node.kind, Kind::Nothing)) {
            let mut value = self.expr(node)?;
            if let Value::Int(number) = value {
                value = Value::Int(self.without_draws(number));
            }
            let found = &mut self.choices;
            let is_named_truth =
                |observable: &Observable| observable.name == node.span.text() && observable.is_truth;
            let is_truth = self.play.event.is_truth(node) || found.named.iter().any(is_named_truth);
            seen.extend(found.observables(node.span.text(), &value, is_truth));
        }
        let pick = self.code.set_once(self.code.bounds(&ends[0]).join(self.code.bounds(&ends[1])));
        self.code.block.push(Stmt::Set(pick, Expr::Const(0)));
        self.budget.spend(self.code.known.len(), &choice.span)?;

        let found = &mut self.choices;
        let entry = found.all.entry(choice.span.text().as_ptr());
        let at = entry.index();
        let (choice, first) = entry.or_insert((choice, found.choice_points.len()));
        let kinds = |seen: &[Observable]| seen.iter().map(|it| it.is_word).collect::<Vec<_>>();
        let earlier = found.choice_points.get(*first).and_then(|first| first.seen.as_deref());
        if earlier.is_some_and(|earlier| kinds(earlier) != kinds(&seen)) {
            let error = choice.span.error("this choice sees values of other kinds from one call to the next");
            return Err(error.help("let it see as many numbers and words each time"));
        }
        let (seen, counters, known) =
            (seeing.is_some().then_some(seen), found.counters.clone(), self.code.known.clone());
        found.choice_points.push(ChoicePoint { choice: at, pick, ends, guards, seen, counters, known });
        Ok(pick)
    }
}
