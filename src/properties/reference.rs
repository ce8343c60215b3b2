//! What a random rule means, worked out straight from its tree in 64-bit arithmetic.

use super::generate::{Expr, MOST_PASSES, Rule, SHARED, Stmt, VARS};
use crate::simulate::single::Roller;

/// The outcomes of one trial; none if it meets an error.
pub fn play(rule: &Rule, dice: &mut dyn Roller) -> Option<Vec<i32>> {
    let mut trial = Trial { rule, dice, vars: [0; VARS], counter: 0 };
    trial.run(&rule.event)?;
    Some([0, 1, SHARED].map(|var| trial.vars[var] as i32).to_vec())
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Return(i64),
}

struct Trial<'t> {
    rule: &'t Rule,
    dice: &'t mut dyn Roller,
    vars: [i64; VARS],
    counter: i64,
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
            Stmt::Assign(var, op, value) => {
                let (value, old) = (self.eval(value)?, self.vars[*var]);
                self.vars[*var] = fit(match *op {
                    "+=" => old + value,
                    "-=" => old - value,
                    _ => value,
                })?;
            }
            Stmt::If(condition, then, otherwise) => {
                let holds = self.eval(condition)? != 0;
                return self.run(if holds { then } else { otherwise });
            }
            Stmt::For(first, last, body) => {
                let (outer, mut counts) = (self.counter, self.eval(first)?..=self.eval(last)?);
                while let (Flow::Next, Some(count)) = (&ended, counts.next()) {
                    self.counter = count;
                    ended = self.run(body)?;
                }
                self.counter = outer;
            }
            Stmt::While(condition, body) => {
                let mut passes = 0..MOST_PASSES;
                while ended == Flow::Next && passes.next().is_some() && self.eval(condition)? != 0 {
                    ended = self.run(body)?;
                }
            }
            Stmt::Draw { options, var } => {
                self.vars[*var] = fit(self.vars[*var] + 2 * i64::from(self.dice.roll(*options) == 0))?
            }
            Stmt::Break => return Some(Flow::Break),
            Stmt::Return(value) => ended = Flow::Return(self.eval(value)?),
        }
        Some(if ended == Flow::Break { Flow::Next } else { ended })
    }

    fn rn2(&mut self, sides: i64) -> Option<i64> {
        (sides > 0).then(|| self.dice.roll(sides as u32).into())
    }

    fn eval(&mut self, expr: &Expr) -> Option<i64> {
        fit(match expr {
            Expr::Int(number) => (*number).into(),
            Expr::Var(var) => self.vars[*var],
            Expr::Counter => self.counter,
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
                    ("clamp", &[value, low, high]) => value.clamp(low, high),
                    _ => unreachable!("{name}"),
                }
            }
            Expr::Call(function, argument) => {
                let (argument, mut outer) = (self.eval(argument)?, (self.vars, self.counter));
                (self.vars, self.counter) = ([argument, 0, 0, self.vars[SHARED]], 0);
                let value = if let Flow::Return(value) = self.run(&self.rule.functions[*function])? {
                    value
                } else {
                    self.vars[1]
                };
                outer.0[SHARED] = self.vars[SHARED];
                (self.vars, self.counter) = outer;
                value
            }
        })
    }
}
