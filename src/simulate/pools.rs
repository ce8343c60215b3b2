//! Pools: the best few of several draws.

use super::arithmetic::compare;
use super::buffer::Buffer;
use super::column::Column;
use super::machine::Machine;
use super::movement::select;
use crate::ir::bounds::Bounds;
use crate::ir::flow::Block;
use crate::ir::{Halt, Hand, Op, Pool};

/// Up to this many kept draws are held as columns, in order. More are counted lane by lane.
const MOST_COLUMNS: i32 = 256;

impl Machine<'_> {
    /// A lane that has made all its draws is masked off, and gets a value no better than any of them.
    pub(super) fn pool(&mut self, pool: &Pool, body: &Block) -> Result<(), Halt> {
        let (frame, outer) = (self.frame, self.active.clone());
        let [draws, kept] = [pool.draws, pool.kept].map(|var| {
            let count = self.read(var);
            match &outer {
                Some(active) if count.bounds.single().is_none() => {
                    select(active, count, Column::same(0), frame).tightened(frame)
                }
                _ => count.tightened(frame),
            }
        });
        let (better, worse) = if pool.highest { (Op::Max, Op::Min) } else { (Op::Min, Op::Max) };
        let mut worst = if pool.highest { i32::MAX } else { i32::MIN };
        let mut best: Vec<Column> = Vec::new();
        let mut hands = vec![Hand::default(); if kept.bounds.high > MOST_COLUMNS { frame.lanes } else { 0 }];
        for drawn in 0..draws.bounds.high {
            self.count_pass(draws.bounds.high as u64, pool.site)?;
            let drawing = (drawn >= draws.bounds.low)
                .then(|| compare(Op::Gt, draws.clone(), Column::same(drawn), frame));
            self.active = drawing.clone().or_else(|| outer.clone());
            self.run(body)?;
            let mut value = self.read(pool.value).narrowed(frame);
            worst = if pool.highest { worst.min(value.bounds.low) } else { worst.max(value.bounds.high) };
            if let Some(drawing) = drawing {
                value = select(&drawing, value, Column::same(worst), frame);
            }
            for (lane, hand) in hands.iter_mut().enumerate() {
                pool.deal(hand, value.lane(lane), kept.lane(lane));
            }
            for held in &mut best {
                let winner = self.binary(better, held.clone(), value.clone(), pool.site)?;
                value = self.binary(worse, std::mem::replace(held, winner), value, pool.site)?;
            }
            if hands.is_empty() && drawn < kept.bounds.high {
                best.push(value);
            }
        }
        self.active = outer;
        let total = match hands.is_empty() {
            true => self.total_of_columns(pool, best, &kept)?,
            false => self.total_of_hands(pool, hands, &kept)?,
        };
        self.set(pool.total, total);
        Ok(())
    }

    fn total_of_columns(&self, pool: &Pool, best: Vec<Column>, kept: &Column) -> Result<Column, Halt> {
        best.into_iter().zip(0..).try_fold(Column::same(0), |total, (value, rank)| {
            let counts = self.binary(Op::Gt, kept.clone(), Column::same(rank), pool.site)?;
            self.binary(Op::Add, total, self.binary(Op::Mul, value, counts, pool.site)?, pool.site)
        })
    }

    fn total_of_hands(&self, pool: &Pool, hands: Vec<Hand>, kept: &Column) -> Result<Column, Halt> {
        let mut totals = Buffer::<i32>::spare();
        for (lane, (total, hand)) in totals.own(0).iter_mut().zip(hands).enumerate() {
            let is_active = self.active.as_ref().is_none_or(|active| active.has(lane));
            *total = if is_active { pool.total_of(hand, kept.lane(lane))? } else { 0 };
        }
        Ok(Column::new(Bounds::ANY, totals).tightened(self.frame))
    }
}
