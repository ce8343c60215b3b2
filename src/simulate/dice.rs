//! Dice over columns: their faults, and the choice of word size.

use super::bounds::Bounds;
use super::buffer::{Buffer, padded};
use super::column::Column;
use super::machine::Machine;
use super::uniform::{self, Packing, Word};
use super::{arithmetic, chance};
use crate::ir::{DieTest, FaultKind, Halt, Op, SiteId};

/// With more sides than this, too many lanes of 16-bit words need a second look.
const MOST_UNEVEN_SHORT_SIDES: i32 = 512;

/// Smaller dice come four or more to a packed word, which is fewer bits than a byte.
const SMALLEST_BYTE_DIE: i32 = 5;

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
                && bounds.is_narrow()
                && uniform::suits_short_words(sides)
            {
                true => self.even_dice::<i16>(count, sides, bounds),
                false => self.even_dice::<i32>(count, sides, bounds),
            };
        }
        let mut total = if lowest == 0 { Column::same(0) } else { count.clone() };
        for rolled in 0..count.bounds.high {
            self.poll(rolled as u64)?;
            let mut die = self.die(&sides)?;
            if rolled >= count.bounds.low {
                let counts = self.binary(Op::Gt, count.clone(), Column::same(rolled), site)?;
                die = self.binary(Op::Mul, die, counts, site)?;
            }
            total =
                if total.bounds.single() == Some(0) { die } else { self.binary(Op::Add, total, die, site)? };
        }
        Ok(total)
    }

    pub(super) fn die_test(&mut self, test: &DieTest) -> Result<Column, Halt> {
        let &DieTest { op, lowest, site, .. } = test;
        let (sides, other) = (self.eval(test.sides)?, self.eval(test.other)?);
        match (sides.bounds.single(), other.bounds.single()) {
            (Some(sides @ SMALLEST_BYTE_DIE..), Some(other)) if self.frame.tuning.byte_chances => {
                Ok(chance::compare(op, sides, lowest, other, &mut self.bits, self.frame))
            }
            _ => {
                let die = self.dice(Column::same(1), sides, lowest, site)?;
                self.binary(op, die, other, site)
            }
        }
    }

    pub(super) fn pick(&mut self, faces: &[i16]) -> Result<Column, Halt> {
        let (frame, sides) = (self.frame, Column::same(faces.len() as i32));
        let mut places = self.dice(Column::same(1), sides, 0, SiteId::NOWHERE)?.buffer::<i16>(frame);
        // Eight at a time, and with no branch, so that the look-ups overlap.
        let last = faces.len().checked_sub(1).expect("a die has faces");
        for round in places.own(frame.lanes)[..padded(frame.lanes)].as_chunks_mut::<8>().0 {
            round.iter_mut().for_each(|place| *place = faces[usize::from(*place as u16).min(last)]);
        }
        Ok(Column::new(Bounds::ANY, places).tightened(frame))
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
                .map_or(count.clone(), |mask| mask.select(count, Column::same(0), frame))
                .tightened(frame);
        }
        if sides.bounds.low < 1 || sides.bounds.high > MOST_UNEVEN_SHORT_SIDES {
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
            sides = active.select(sides, Column::same(1), frame).tightened(frame);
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
    fn even_dice<W: Word>(&mut self, count: i32, sides: i32, bounds: Bounds) -> Result<Column, Halt> {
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
        let short = frame.tuning.packed_draws && sides.bounds.high <= MOST_UNEVEN_SHORT_SIDES;
        Ok(match sides.bounds.single() {
            Some(1) => Column::same(0),
            Some(sides) if short => self.even_dice::<i16>(1, sides, bounds)?,
            Some(sides) => self.even_dice::<i32>(1, sides, bounds)?,
            None if short => Column::new(
                bounds,
                uniform::uneven::<i16>(&sides.clone().buffer(frame), &mut self.bits, frame),
            ),
            None => Column::new(
                bounds,
                uniform::uneven::<i32>(&sides.clone().buffer(frame), &mut self.bits, frame),
            ),
        })
    }
}
