//! Dice over columns: their faults, and the choice of word size.

use super::buffer::Buffer;
use super::column::{Column, Stored};
use super::frame::Width;
use super::machine::Machine;
use super::movement::select;
use super::uniform::{self, MOST_UNEVEN_SIDES, Packing, Word};
use super::{arithmetic, chance};
use crate::ir::bounds::Bounds;
use crate::ir::{DieTest, Expr, FaultKind, Halt, Op, SiteId};

impl Machine<'_> {
    /// The sum of `count` dice, each uniform on `sides` values from `lowest` up.
    pub(super) fn dice(
        &mut self,
        count: Column,
        sides: Column,
        lowest: i32,
        site: SiteId,
    ) -> Result<Column, Halt> {
        let (count, sides) = self.sound_dice(count, sides, site)?;
        if let (Some(count), Some(sides @ 2..)) = (count.bounds.single(), sides.bounds.single())
            && let [count_wide, lowest_wide] = [count, lowest].map(i64::from)
            && let Some(bounds) =
                Bounds::checked(count_wide * lowest_wide, count_wide * (i64::from(sides) - 1 + lowest_wide))
        {
            return match self.frame.tuning.packed_draws
                && Width::of(bounds) <= Width::Short
                && uniform::suits_short_words(sides)
            {
                true => self.even_dice::<i16>(count, sides, bounds),
                false => self.even_dice::<i32>(count, sides, bounds),
            };
        }
        let mut total = if lowest == 0 { Column::same(0) } else { count.clone() };
        for rolled in 0..count.bounds.high {
            self.poll(rolled as u64)?;
            let die = self.die(&sides)?;
            total = if rolled < count.bounds.low {
                self.binary(Op::Add, total, die, site)?
            } else {
                let rolling = arithmetic::compare(Op::Gt, count.clone(), Column::same(rolled), self.frame);
                self.add_where(&rolling, Op::Add, total, die, site)?
            };
        }
        Ok(total)
    }

    /// A value that is only tested for 0, which for a lone die is a comparison.
    pub(super) fn condition(&mut self, condition: &Expr) -> Result<Column, Halt> {
        match *condition {
            Expr::Dice { ref count, ref sides, lowest, site } if matches!(**count, Expr::Const(1)) => {
                self.die_test(&DieTest { op: Op::Ne, sides, lowest, site, other: &Expr::Const(0) })
            }
            _ => self.eval(condition),
        }
    }

    pub(super) fn die_test(&mut self, test: &DieTest) -> Result<Column, Halt> {
        let &DieTest { op, lowest, site, .. } = test;
        let (sides, other) = (self.eval(test.sides)?, self.eval(test.other)?);
        match (sides.bounds.single(), other.bounds.single()) {
            (Some(sides @ 1..), Some(other)) if self.frame.tuning.bit_chances => {
                let passing = op.passing_faces(sides, lowest, other);
                if passing == 0 || passing == sides as u64 {
                    return Ok(Column::same((passing > 0).into()));
                }
                Ok(Column::truths(
                    chance::draw(passing, sides as u64, &mut self.bits, self.frame),
                    self.frame,
                ))
            }
            _ => {
                let die = self.dice(Column::same(1), sides, lowest, site)?;
                self.binary(op, die, other, site)
            }
        }
    }

    /// Reports a fault in an active lane, and makes the dice of all other lanes harmless.
    fn sound_dice(
        &self,
        mut count: Column,
        mut sides: Column,
        site: SiteId,
    ) -> Result<(Column, Column), Halt> {
        let frame = self.frame;
        if count.bounds.single().is_none() {
            let active = self.active.as_ref();
            count = active
                .map_or(count.clone(), |mask| select(mask, count, Column::same(0), frame))
                .tightened(frame);
        }
        if sides.bounds.low < 1 || sides.bounds.high > MOST_UNEVEN_SIDES {
            sides = sides.tightened(frame);
        }
        let fault = |count, sides| FaultKind::of_dice(count, sides, self.most_passes);
        if [count.bounds.low, count.bounds.high]
            .into_iter()
            .all(|count| fault(count, sides.bounds.low).is_none())
            && sides.bounds.low >= 1
        {
            return Ok((count, sides));
        }
        if let Some(active) = &self.active {
            sides = select(active, sides, Column::same(1), frame).tightened(frame);
        }
        let worst = [count.bounds.low, count.bounds.high]
            .into_iter()
            .find_map(|count| fault(count, sides.bounds.low));
        if worst.is_some()
            && let Some(fault) = (0..frame.lanes).find_map(|lane| fault(count.lane(lane), sides.lane(lane)))
        {
            return Err(fault.at(site));
        }
        if sides.bounds.low < 1 {
            let bounds = Bounds { low: 1, high: sides.bounds.high.max(1) };
            sides = arithmetic::unchecked(Op::Max, sides, Column::same(1), bounds, frame);
        }
        Ok((count, sides))
    }

    /// The same dice in every lane, whose total is known to lie within `bounds`.
    fn even_dice<W: Word + Stored>(
        &mut self,
        count: i32,
        sides: i32,
        bounds: Bounds,
    ) -> Result<Column, Halt> {
        let (packing, base) = (Packing::<W>::new(sides, self.frame), W::cut(bounds.low));
        let mut totals = Buffer::spare();
        for rolled in 0..count {
            self.poll(rolled as u64)?;
            match rolled {
                0 => packing.roll(totals.own(0), move |_| base, &mut self.bits, self.frame),
                _ => packing.roll(totals.own(0), |total| total, &mut self.bits, self.frame),
            }
        }
        Ok(Column::new(bounds, totals))
    }

    /// One draw uniform on 0..sides in each lane.
    fn die(&mut self, sides: &Column) -> Result<Column, Halt> {
        let (frame, bounds) = (self.frame, Bounds { low: 0, high: sides.bounds.high - 1 });
        let short = frame.tuning.packed_draws && sides.bounds.high <= MOST_UNEVEN_SIDES;
        Ok(match sides.bounds.single() {
            Some(1) => Column::same(0),
            Some(sides) if short => self.even_dice::<i16>(1, sides, bounds)?,
            Some(sides) => self.even_dice::<i32>(1, sides, bounds)?,
            None if short => self.uneven_die::<i16>(sides, bounds),
            None => self.uneven_die::<i32>(sides, bounds),
        })
    }

    fn uneven_die<W: Word + Stored>(&mut self, sides: &Column, bounds: Bounds) -> Column {
        let each = sides.clone().buffer::<W>(self.frame);
        Column::new(bounds, uniform::uneven(&each, sides.bounds.high, &mut self.bits, self.frame))
    }
}
