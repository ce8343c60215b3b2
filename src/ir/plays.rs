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

impl Plays {
    pub const TRIES: &str = "tries";
    pub const SUCCEEDED: &str = "succeeded";

    /// The variable that ends an `until`.
    pub fn condition(self) -> Option<Var> {
        if let Self::Until { done, .. } = self { Some(done) } else { None }
    }

    /// The program of one whole trial. A play that `keep` rejects is made again, uncounted.
    pub fn unfold(self, play: &Program) -> Program {
        let mut trial = play.clone();
        let (Self::Repeat { site, .. } | Self::Until { site, .. }) = self else { return trial };
        let add = |total: Var, amount: Expr| {
            Stmt::Set(total, Expr::binary(Op::Add, Expr::Var(total), amount, site))
        };
        let (plays, mut vars) = (play.vars, play.vars + 1);
        let mut counting = vec![add(plays, Expr::Const(1))];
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
        trial.body = (plays..vars).map(|total| Stmt::Set(total, Expr::Const(0))).collect();
        trial.body.push(Stmt::Loop { body, counted: most.is_some() && play.keep.is_none(), site });
        trial.vars = vars;
        trial
    }
}
