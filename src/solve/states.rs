//! A weighted set of states, stored a variable at a time.

use rustc_hash::FxHashMap;

use crate::ir::{Expr, Halt, Var, place};

/// One variable's value in each state. A variable that nothing will read is `Same(0)`.
#[derive(Clone, Debug)]
pub enum Values {
    Same(i32),
    Each(Vec<i32>),
}

impl Values {
    pub fn new(values: Vec<i32>) -> Self {
        match values.first() {
            Some(&first) if values.iter().any(|&value| value != first) => Self::Each(values),
            first => Self::Same(first.copied().unwrap_or(0)),
        }
    }

    #[inline]
    pub fn at(&self, state: usize) -> i32 {
        match self {
            Self::Same(value) => *value,
            Self::Each(values) => values[state],
        }
    }

    pub fn varies(&self) -> bool {
        matches!(self, Self::Each(_))
    }

    pub fn range(&self) -> (i64, i64) {
        let (low, high) = match self {
            Self::Same(value) => (*value, *value),
            Self::Each(values) => {
                values.iter().fold((i32::MAX, i32::MIN), |(low, high), &v| (low.min(v), high.max(v)))
            }
        };
        (low.into(), high.into())
    }

    pub fn pick(&self, states: &[u32]) -> Self {
        match self {
            Self::Same(_) => self.clone(),
            Self::Each(values) => Self::new(states.iter().map(|&state| values[state as usize]).collect()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct States {
    pub vars: Vec<Values>,
    pub weights: Vec<f64>,
}

/// States sorted into groups that agree on some variables.
pub struct Groups {
    /// Each state's group.
    pub of: Vec<u32>,
    /// Each group's first state.
    pub firsts: Vec<u32>,
}

impl States {
    /// One certain state, with every variable at 0.
    pub fn start(vars: usize) -> Self {
        Self { vars: vec![Values::Same(0); vars], weights: vec![1.0] }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn mass(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// The states' worth of memory that `count` of these take, where one is a few variables.
    pub fn bulk(&self, count: usize) -> u64 {
        count as u64 * (self.vars.iter().filter(|values| values.varies()).count() as u64).div_ceil(4).max(1)
    }

    /// An expression that has no draws, in every state.
    pub fn eval(&self, expr: &Expr) -> Result<Values, Halt> {
        match expr {
            Expr::Const(value) => Ok(Values::Same(*value)),
            Expr::Var(var) => Ok(self.vars[*var].clone()),
            Expr::Binary { op, left, right, site } => {
                let values = match (self.eval(left)?, self.eval(right)?) {
                    (Values::Same(a), Values::Same(b)) => op.apply(a, b).map(Values::Same),
                    (Values::Each(mut a), b) => {
                        let applied = (0..a.len())
                            .try_for_each(|at| op.apply(a[at], b.at(at)).map(|value| a[at] = value));
                        applied.map(|()| Values::new(a))
                    }
                    (Values::Same(a), Values::Each(mut b)) => {
                        let applied = b.iter_mut().try_for_each(|b| op.apply(a, *b).map(|value| *b = value));
                        applied.map(|()| Values::new(b))
                    }
                };
                values.map_err(|fault| fault.at(*site))
            }
            Expr::Lookup { table, index } => {
                let index = self.eval(index)?;
                Ok(Values::new(
                    (0..self.len()).map(|state| table[place(index.at(state), table.len())]).collect(),
                ))
            }
            Expr::Element { vars, index } => {
                let index = self.eval(index)?;
                let element = |state| self.vars[vars.start + place(index.at(state), vars.len())].at(state);
                Ok(Values::new((0..self.len()).map(element).collect()))
            }
            Expr::Dice { .. } | Expr::Pick(..) => unreachable!("draws go through kernels"),
        }
    }

    /// Forgets these variables, and says whether that may have made some states equal.
    pub fn forget(&mut self, vars: &[Var]) -> bool {
        vars.iter().fold(false, |varied, &var| {
            varied | std::mem::replace(&mut self.vars[var], Values::Same(0)).varies()
        })
    }

    /// These states, with new weights.
    pub fn pick(&self, states: &[u32], weights: Vec<f64>) -> Self {
        Self { vars: self.vars.iter().map(|values| values.pick(states)).collect(), weights }
    }

    pub fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        let (ours, theirs) = (self.len(), other.len());
        for (values, more) in self.vars.iter_mut().zip(other.vars).filter(|_| theirs > 0) {
            if let Values::Same(value) = *values {
                if matches!(more, Values::Same(other) if other == value) {
                    continue;
                }
                *values = Values::Each(vec![value; ours]);
            }
            match (values, more) {
                (Values::Each(values), Values::Each(more)) => values.extend(more),
                (Values::Each(values), Values::Same(value)) => values.resize(ours + theirs, value),
                (Values::Same(_), _) => {}
            }
        }
        self.weights.extend(other.weights);
    }

    /// Adds up the weights of equal states.
    pub fn merge(&mut self) {
        if self.len() < 2 {
            return;
        }
        let groups = self.group(0..self.vars.len());
        if groups.firsts.len() < self.len() {
            let mut weights = vec![0.0; groups.firsts.len()];
            groups
                .of
                .iter()
                .zip(&self.weights)
                .for_each(|(&group, weight)| weights[group as usize] += weight);
            *self = self.pick(&groups.firsts, weights);
        }
    }

    /// Groups are numbered in order of first appearance, so sums never depend on a hash's order.
    pub fn group(&self, vars: impl IntoIterator<Item = Var>) -> Groups {
        let mut keys = Vec::new();
        let mut span: u64 = 1;
        for column in vars.into_iter().map(|var| &self.vars[var]) {
            let Values::Each(values) = column else { continue };
            let (low, high) = column.range();
            let width = (high - low + 1) as u64;
            keys.resize(self.len(), 0);
            if span.checked_mul(width).is_none() {
                let groups = number(&keys, span);
                (keys, span) = (groups.of.into_iter().map(u64::from).collect(), groups.firsts.len() as u64);
            }
            keys.iter_mut()
                .zip(values)
                .for_each(|(key, &value)| *key = *key * width + (i64::from(value) - low) as u64);
            span *= width;
        }
        if keys.is_empty() {
            Groups { of: vec![0; self.len()], firsts: vec![0] }
        } else {
            number(&keys, span)
        }
    }
}

/// Numbers the distinct keys, all of which are below `span`.
fn number(keys: &[u64], span: u64) -> Groups {
    const UNSEEN: u32 = u32::MAX;
    let mut firsts = Vec::new();
    let mut visit = |state: usize, group: &mut u32| {
        if *group == UNSEEN {
            *group = firsts.len() as u32;
            firsts.push(state as u32);
        }
        *group
    };
    let keys = keys.iter().enumerate();
    let of = if span <= 8 * keys.len() as u64 + 256 {
        let mut table = vec![UNSEEN; span as usize];
        keys.map(|(state, &key)| visit(state, &mut table[key as usize])).collect()
    } else {
        let mut table = FxHashMap::with_capacity_and_hasher(keys.len().min(1 << 16), Default::default());
        keys.map(|(state, &key)| visit(state, table.entry(key).or_insert(UNSEEN))).collect()
    };
    Groups { of, firsts }
}

/// States that arrive a few at a time. They are merged whenever they have doubled.
#[derive(Default)]
pub struct Pile {
    states: States,
    merged: usize,
}

impl Pile {
    pub fn add(&mut self, more: States) {
        self.states.append(more);
        if self.states.len() > 2 * self.merged + 4096 {
            self.states.merge();
            self.merged = self.states.len();
        }
    }

    /// The room that it took when last merged.
    pub fn bulk(&self) -> u64 {
        self.states.bulk(self.merged)
    }

    pub fn finish(mut self) -> States {
        self.states.merge();
        self.states
    }
}
