//! A program, with all that is worked out about it before it is played.

use super::costs::{Costs, LONGEST_IN_COLUMNS};
use super::memory::Addresses;
use super::tuning::Tuning;
use crate::ir::Program;
use crate::ir::flow::{self, Block};

pub struct Script<'p> {
    pub program: &'p Program,
    pub body: Block<'p>,
    pub costs: Costs,
    pub addresses: Addresses,
    pub tuning: Tuning,
}

impl<'p> Script<'p> {
    pub fn new(program: &'p Program, tuning: Tuning) -> Self {
        let body = flow::annotate(&program.body, program.results());
        let addresses = Addresses::new(program, if tuning.shuffles { LONGEST_IN_COLUMNS } else { 0 });
        Self { program, costs: Costs::of(&body), body, addresses, tuning }
    }
}
