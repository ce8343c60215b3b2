//! One trial at a time, in the plainest way: for `--trace`, and as the oracle of both engines.

use rand::Rng;
use rand::distr::{Distribution, Uniform};

use crate::ir::{Expr, FaultKind, Halt, Hand, NESTED_PASSES, Program, SiteId, Stmt, place};
use crate::limits::{Limit, Limits};

/// Where a trial's dice come from.
pub trait Roller {
    /// A face from 0 to `sides - 1`.
    fn roll(&mut self, sides: u32) -> u32;

    /// Hears of each finished roll of `count` dice.
    fn rolled(&mut self, _roll: Roll) {}
}

#[derive(Clone, Copy, Debug)]
pub struct Roll {
    pub site: SiteId,
    pub count: i32,
    pub sides: i32,
    pub lowest: i32,
    pub total: i32,
}

/// Rolls with a generator, and keeps the first rolls.
pub struct Recorder<R> {
    pub generator: R,
    pub rolls: Vec<Roll>,
    pub most_rolls: usize,
}

impl<R: Rng> Roller for Recorder<R> {
    /// `Uniform<u32>` is exactly uniform, whichever features of rand are on.
    fn roll(&mut self, sides: u32) -> u32 {
        Uniform::new(0, sides).map_or(0, |die| die.sample(&mut self.generator))
    }

    fn rolled(&mut self, roll: Roll) {
        if self.rolls.len() < self.most_rolls {
            self.rolls.push(roll);
        }
    }
}

/// Plays one trial, and gives every variable's last value.
pub fn play(program: &Program, roller: &mut impl Roller, limits: &Limits) -> Result<Vec<i32>, Halt> {
    let mut trial =
        Trial { vars: vec![0; program.vars], roller, most_passes: limits.get(Limit::Passes), passes: 0 };
    trial.run(&program.body)?;
    Ok(trial.vars)
}

struct Trial<'r, R> {
    vars: Vec<i32>,
    roller: &'r mut R,
    most_passes: u64,
    passes: u64,
}

impl<R: Roller> Trial<'_, R> {
    /// Says whether the block ended by leaving its loop.
    fn run(&mut self, block: &[Stmt]) -> Result<bool, Halt> {
        for stmt in block {
            match stmt {
                Stmt::Set(var, value) => self.vars[*var] = self.eval(value)?,
                Stmt::SetElement { vars, index, value } => {
                    let var = vars.start + place(self.vars[*index], vars.len());
                    self.vars[var] = self.eval(value)?;
                }
                Stmt::Pool(pool, body) => {
                    let (draws, kept, mut hand) =
                        (self.vars[pool.draws], self.vars[pool.kept], Hand::default());
                    for _ in 0..draws {
                        self.count_pass(draws as u64, pool.site)?;
                        self.run(body)?;
                        pool.deal(&mut hand, self.vars[pool.value], kept);
                    }
                    self.vars[pool.total] = pool.total_of(hand, kept)?;
                }
                Stmt::If(condition, then, otherwise) => {
                    let holds = self.eval(condition)? != 0;
                    self.run(if holds { then } else { otherwise })?;
                }
                Stmt::Loop { body, site, .. } => {
                    let mut passes = 0;
                    while !self.run(body)? {
                        passes += 1;
                        self.count_pass(passes, *site)?;
                    }
                }
                Stmt::Leave(condition) if self.eval(condition)? != 0 => return Ok(true),
                Stmt::Leave(_) => {}
                Stmt::Fail(site) => return Err(FaultKind::Raised.at(*site)),
            }
        }
        Ok(false)
    }

    /// Counts one more pass, of a loop that makes at least `passes`.
    fn count_pass(&mut self, passes: u64, site: SiteId) -> Result<(), Halt> {
        self.passes += 1;
        if passes > self.most_passes || self.passes > NESTED_PASSES * self.most_passes {
            return Err(FaultKind::TooManyPasses.at(site));
        }
        Ok(())
    }

    fn eval(&mut self, expr: &Expr) -> Result<i32, Halt> {
        match *expr {
            Expr::Const(value) => Ok(value),
            Expr::Var(var) => Ok(self.vars[var]),
            Expr::Lookup { ref table, ref index } => Ok(table[place(self.eval(index)?, table.len())]),
            Expr::Element { ref vars, ref index } => {
                self.eval(index).map(|index| self.vars[vars.start + place(index, vars.len())])
            }
            Expr::Pick(ref faces, site) => {
                let (sides, place) = (faces.len() as i32, self.roller.roll(faces.len() as u32));
                self.roller.rolled(Roll { site, count: 1, sides, lowest: 0, total: place as i32 });
                Ok(faces[place as usize].into())
            }
            Expr::Binary { op, ref left, ref right, site } => {
                op.apply(self.eval(left)?, self.eval(right)?).map_err(|fault| fault.at(site))
            }
            Expr::Dice { ref count, ref sides, lowest, site } => {
                let (count, sides) = (self.eval(count)?, self.eval(sides)?);
                if let Some(fault) = FaultKind::of_dice(count, sides, self.most_passes) {
                    return Err(fault.at(site));
                }
                let faces = (0..count).map(|_| i64::from(self.roller.roll(sides as u32)) + i64::from(lowest));
                let total = i32::try_from(faces.sum::<i64>()).map_err(|_| FaultKind::Overflow.at(site))?;
                self.roller.rolled(Roll { site, count, sides, lowest, total });
                Ok(total)
            }
        }
    }
}
