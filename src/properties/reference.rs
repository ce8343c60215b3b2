//! What a random rule means, worked out straight from its tree in 64-bit arithmetic.

use super::generate::{Expr, MOST_PASSES, ROWS, Rule, SHARED, Stmt, Target, VARS, Word};
use crate::simulate::single::Roller;

/// The outcomes of one trial, of which a dropped one has none; or nothing, if it meets an error.
pub fn play(rule: &Rule, dice: &mut dyn Roller) -> Option<Vec<i32>> {
    let mut trial = Trial { rule, dice, vars: [0; VARS], luck: 1, locals: Locals::FRESH, is_dropped: false };
    if trial.run(&rule.event).is_none() {
        return trial.is_dropped.then(Vec::new);
    }
    let Trial { vars, locals, .. } = trial;
    let numbers = [vars[0], vars[1], vars[SHARED], locals.array[1]].map(|number| number as i32);
    Some(numbers.into_iter().chain((0..3).map(|word| i32::from(locals.word == word))).collect())
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(i64),
}

struct Trial<'t> {
    rule: &'t Rule,
    dice: &'t mut dyn Roller,
    vars: [i64; VARS],
    luck: i64,
    locals: Locals,
    is_dropped: bool,
}

/// What each function has of its own, beside its numbered variables.
#[derive(Clone, Copy)]
struct Locals {
    counter: i64,
    word: usize,
    array: [i64; 3],
}

impl Locals {
    const FRESH: Self = Self { counter: 0, word: 0, array: [0, 1, 2] };
}

fn fit(value: i64) -> Option<i64> {
    i32::try_from(value).ok().map(i64::from)
}

impl Trial<'_> {
    fn run(&mut self, block: &[Stmt]) -> Option<Flow> {
        for stmt in block {
            match self.stmt(stmt)? {
                Flow::Next => {}
                jump => return Some(jump),
            }
        }
        Some(Flow::Next)
    }

    fn stmt(&mut self, stmt: &Stmt) -> Option<Flow> {
        let mut ended = Flow::Next;
        match stmt {
            Stmt::Assign(target, op, value) => {
                let place = if let Target::Element(place) = target { self.place(place)? } else { 0 };
                let value = self.eval(value)?;
                let held = match target {
                    Target::Var(var) => &mut self.vars[*var],
                    Target::Luck => &mut self.luck,
                    Target::Element(_) => &mut self.locals.array[place],
                };
                *held = fit(match *op {
                    "+=" => *held + value,
                    "-=" => *held - value,
                    "*=" => *held * value,
                    _ => value,
                })?;
            }
            Stmt::SetWord(word) => self.locals.word = self.word(word)?,
            Stmt::Match(subject, arms) => {
                let arm = self.eval(subject)?.clamp(0, 2);
                return self.run(&arms[arm as usize]);
            }
            Stmt::If(condition, then, otherwise) => {
                let holds = self.eval(condition)? != 0;
                return self.run(if holds { then } else { otherwise });
            }
            Stmt::For(first, last, body) => {
                let counts = self.eval(first)?..=self.eval(last)?;
                ended = self.count(counts, body)?;
            }
            Stmt::Each(body) => ended = self.count(self.locals.array.into_iter(), body)?,
            Stmt::While(condition, body) => {
                let mut passes = 0..MOST_PASSES;
                while ended == Flow::Next && passes.next().is_some() && self.eval(condition)? != 0 {
                    ended = self.pass(body)?;
                }
            }
            Stmt::Draw { options, var } => {
                self.vars[*var] = fit(self.vars[*var] + 2 * i64::from(self.dice.roll(*options) == 0))?
            }
            Stmt::Given(condition) => {
                self.is_dropped = self.eval(condition)? == 0;
                return (!self.is_dropped).then_some(Flow::Next);
            }
            Stmt::Break => return Some(Flow::Break),
            Stmt::Continue => return Some(Flow::Continue),
            Stmt::Return(value) => ended = Flow::Return(self.eval(value)?),
        }
        Some(if ended == Flow::Break { Flow::Next } else { ended })
    }

    fn pass(&mut self, body: &[Stmt]) -> Option<Flow> {
        self.run(body).map(|flow| if flow == Flow::Continue { Flow::Next } else { flow })
    }

    fn count(&mut self, mut counts: impl Iterator<Item = i64>, body: &[Stmt]) -> Option<Flow> {
        let (outer, mut ended) = (self.locals.counter, Flow::Next);
        while let (Flow::Next, Some(count)) = (&ended, counts.next()) {
            self.locals.counter = count;
            ended = self.pass(body)?;
        }
        self.locals.counter = outer;
        Some(ended)
    }

    fn place(&mut self, place: &Expr) -> Option<usize> {
        usize::try_from(self.eval(place)?).ok().filter(|place| *place < 3)
    }

    fn word(&mut self, word: &Word) -> Option<usize> {
        match word {
            Word::Fixed(word) => Some(*word),
            Word::Var => Some(self.locals.word),
            Word::Row(place) => self.place(place),
            Word::Choose(parts) => {
                let holds = self.eval(&parts.0)? != 0;
                self.word(if holds { &parts.1 } else { &parts.2 })
            }
        }
    }

    fn rn2(&mut self, sides: i64) -> Option<i64> {
        (sides > 0).then(|| self.dice.roll(sides as u32).into())
    }

    fn eval(&mut self, expr: &Expr) -> Option<i64> {
        fit(match expr {
            Expr::Int(number) => (*number).into(),
            Expr::Var(var) => self.vars[*var],
            Expr::Counter => self.locals.counter,
            Expr::Luck => self.luck,
            Expr::IsGame(is_it) => (*is_it).into(),
            Expr::Element(place) => self.place(place).map(|place| self.locals.array[place])?,
            Expr::Listed(parts, place) => {
                let values: Vec<i64> = parts.iter().map(|part| self.eval(part)).collect::<Option<_>>()?;
                values[self.place(place)?]
            }
            Expr::Compare(op, left, right) => {
                ((self.word(left)? == self.word(right)?) == (*op == "==")).into()
            }
            Expr::Picked(word) => (self.word(word)? > 0).into(),
            Expr::Held(number) => self.eval(number).map(|number| self.locals.array.contains(&number))?.into(),
            Expr::Cell(row, is_rolled) => match ROWS[self.word(row)?] {
                (_, sides, bonus) if *is_rolled => 1 + self.rn2(sides.into())? + i64::from(bonus),
                (number, ..) => number.into(),
            },
            Expr::Match(subject, arms) => {
                let arm = [0, 1, 3, 1, 2][self.eval(subject)?.clamp(0, 4) as usize];
                self.eval(arms.get(arm)?)?
            }
            Expr::MatchWord(word, arms) => {
                let arm = usize::from(self.word(word)? != 1);
                self.eval(&arms[arm])?
            }
            Expr::Chance(_, above, below) => (self.dice.roll(*below) < *above).into(),
            Expr::Pool { name, kept, var } => {
                let mut draws: Vec<i64> =
                    (0..3).map(|_| fit(self.vars[*var] + self.rn2(2)?)).collect::<Option<_>>()?;
                draws.sort_by_key(|&draw| if *name == "highest" { -draw } else { draw });
                draws[..*kept].iter().sum()
            }
            Expr::Infix("&&", left, right) => (self.eval(left)? != 0 && self.eval(right)? != 0).into(),
            Expr::Infix("||", left, right) => (self.eval(left)? != 0 || self.eval(right)? != 0).into(),
            Expr::Infix(op, left, right) => match (*op, self.eval(left)?, self.eval(right)?) {
                ("+", a, b) => a + b,
                ("-", a, b) => a - b,
                ("*", a, b) => a * b,
                ("/", a, b) => a.checked_div(b)?,
                ("%", a, b) => a.checked_rem(b)?,
                (_, a, b) if a < b => ["<", "<=", "!="].contains(op).into(),
                (_, a, b) if a > b => [">", ">=", "!="].contains(op).into(),
                _ => ["<=", ">=", "=="].contains(op).into(),
            },
            Expr::Chain(parts) => {
                let (low, middle, high) =
                    (self.eval(&parts[0])?, self.eval(&parts[1])?, self.eval(&parts[2])?);
                (low < middle && middle <= high).into()
            }
            Expr::Prefix("-", inner) => -self.eval(inner)?,
            Expr::Prefix(_, inner) => (self.eval(inner)? == 0).into(),
            Expr::Choose(parts) => {
                let holds = self.eval(&parts[0])? != 0;
                self.eval(&parts[if holds { 1 } else { 2 }])?
            }
            Expr::Primitive(name, arguments) => {
                let values: Vec<i64> =
                    arguments.iter().map(|argument| self.eval(argument)).collect::<Option<_>>()?;
                match (*name, &values[..]) {
                    ("rn2", &[sides]) => self.rn2(sides)?,
                    ("rnd", &[sides]) => 1 + self.rn2(sides)?,
                    ("rn1", &[sides, lowest]) => lowest + self.rn2(sides)?,
                    ("d", &[count, sides]) => {
                        (0..count).map(|_| Some(1 + self.rn2(sides)?)).sum::<Option<_>>()?
                    }
                    ("min", &[a, b]) => a.min(b),
                    ("max", &[a, b]) => a.max(b),
                    ("abs", &[value]) => value.abs(),
                    ("sqrt", &[value]) => value.checked_isqrt()?,
                    ("clamp", &[value, low, high]) => value.clamp(low, high),
                    _ => unreachable!("{name}"),
                }
            }
            Expr::Call(function, argument) => {
                let (argument, mut outer) = (self.eval(argument)?, (self.vars, self.locals));
                (self.vars, self.locals) = ([argument, 0, 0, self.vars[SHARED]], Locals::FRESH);
                let value = if let Flow::Return(value) = self.run(&self.rule.functions[*function])? {
                    value
                } else {
                    self.vars[1]
                };
                outer.0[SHARED] = self.vars[SHARED];
                (self.vars, self.locals) = outer;
                value
            }
        })
    }
}
