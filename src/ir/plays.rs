//! Playing a program over and over: a scenario's `repeat` and `until`.

use super::{Expr, Op, Output, Program, SiteId, Stmt, Var};

/// How many plays of the event make one trial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plays {
    Once,
    /// This many plays, with each output added up.
    Repeat {
        times: i32,
        site: SiteId,
    },
    /// Plays until `done` is 1, or `max_tries` have been made. The trial's outputs are the tries,
    /// then whether it succeeded if it could give up, then the last try's own outputs.
    Until {
        done: Var,
        max_tries: Option<i32>,
        site: SiteId,
    },
}

/// What is worked out from sums over the plays, once the last is over.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// Each sum, and the variable that a play adds to it.
    pub sums: Vec<(Var, Var)>,
    pub body: Vec<Stmt>,
    pub outputs: Vec<Output>,
}

impl Plays {
    pub const TRIES: &str = "tries";
    pub const SUCCEEDED: &str = "succeeded";

    /// The variable that ends an `until`.
    pub fn condition(self) -> Option<Var> {
        if let Self::Until { done, .. } = self { Some(done) } else { None }
    }

    /// The program of one whole trial, with the totals last among its outputs.
    pub fn with_totals(self, play: &Program, totals: &Totals) -> Program {
        let mut trial = self.summing(play, &totals.sums);
        trial.body.extend_from_slice(&totals.body);
        trial.outputs.extend_from_slice(&totals.outputs);
        trial
    }

    /// The program of one whole trial. A play that `keep` rejects is made again, uncounted.
    pub fn unfold(self, play: &Program) -> Program {
        self.summing(play, &[])
    }

    fn summing(self, play: &Program, sums: &[(Var, Var)]) -> Program {
        let mut trial = play.clone();
        let (Self::Repeat { site, .. } | Self::Until { site, .. }) = self else {
            trial.body.extend(sums.iter().map(|&(sum, part)| Stmt::Set(sum, Expr::Var(part))));
            return trial;
        };
        let add = |total: Var, amount: Expr| {
            Stmt::Set(total, Expr::binary(Op::Add, Expr::Var(total), amount, site))
        };
        let (plays, mut vars) = (play.vars, play.vars + 1);
        let mut counting = vec![add(plays, Expr::Const(1))];
        counting.extend(sums.iter().map(|&(sum, part)| add(sum, Expr::Var(part))));
        let mut leave = Vec::new();
        let most = match self {
            Self::Until { done, max_tries, .. } => {
                let succeeded = vars;
                vars += 1;
                counting.push(Stmt::Set(succeeded, Expr::Var(done)));
                leave.push(Stmt::Leave(Expr::Var(succeeded)));
                trial.outputs = vec![Output { name: Self::TRIES.into(), var: plays }];
                let gave_up = max_tries.map(|_| Output { name: Self::SUCCEEDED.into(), var: succeeded });
                trial.outputs.extend(gave_up);
                for output in &play.outputs {
                    counting.push(Stmt::Set(vars, Expr::Var(output.var)));
                    trial.outputs.push(Output { name: output.name.clone(), var: vars });
                    vars += 1;
                }
                max_tries
            }
            Self::Repeat { times, .. } => {
                for output in &mut trial.outputs {
                    counting.push(add(vars, Expr::Var(output.var)));
                    output.var = vars;
                    vars += 1;
                }
                Some(times)
            }
            Self::Once => None,
        };

        let enough = |most| Stmt::Leave(Expr::safe(Op::Ge, Expr::Var(plays), Expr::Const(most)));
        let mut body: Vec<Stmt> = most.map(enough).into_iter().collect();
        body.append(&mut trial.body);
        match trial.keep.take() {
            Some(keep) => body.push(Stmt::If(Expr::Var(keep), counting, Vec::new())),
            None => body.append(&mut counting),
        }
        body.append(&mut leave);
        let totals = (plays..vars).chain(sums.iter().map(|sum| sum.0));
        trial.body = totals.map(|total| Stmt::Set(total, Expr::Const(0))).collect();
        trial.body.push(Stmt::Loop { body, counted: most.is_some() && play.keep.is_none(), site });
        trial.vars = vars;
        trial
    }
}
