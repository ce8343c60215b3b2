//! Kits, and the items that can come of them.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Resolver;
use super::scope::Local;
use crate::diagnostic::{Result, Span};
use crate::lang::ast::{self, Body, Name};
use crate::lang::definition::Definition;
use crate::lang::tree::{Kind, Kit, NamedKit};
use crate::lang::types::{Sort, Type};
use crate::text::names::fold;

impl Resolver<'_> {
    /// The position of a set of kits. Of two kits with one name, the later is in force.
    pub(super) fn kits(&mut self, definition: &Arc<Definition>, used: &Name) -> Result<usize> {
        let set = self.draft.event.kits.len();
        if let Some(known) = self.draft.reach(definition, set) {
            return Ok(known);
        }
        let mut written = Vec::new();
        for layer in definition.layers() {
            if let Body::Kits(kits) = &layer.item.body {
                written.extend(kits);
            }
        }
        let unread = || NamedKit { kit: Kit::All(Vec::new()), leaves: Type::default() };
        let names = written.iter().map(|(name, _)| (name.key.clone(), unread()));
        self.draft.event.kits.push(names.collect());
        self.enter(definition, used, |this| {
            this.scope.kits = Some(set);
            for (name, kit) in written {
                let mut leaves = Type::default();
                let kit = this.kit(kit, &mut leaves)?;
                this.draft.event.kits[set][&name.key] = NamedKit { kit, leaves };
            }
            Ok(set)
        })
    }

    /// A kit, and the type of the items that it gives.
    pub(super) fn kit_and_items(&mut self, kit: &ast::Kit) -> Result<(Kit, Type)> {
        let mut leaves = Type::default();
        let kit = self.kit(kit, &mut leaves)?;
        let (mut found, mut next): (IndexSet<Sort>, _) = (leaves.sorts().cloned().collect(), 0);
        while let Some(sort) = found.get_index(next) {
            if let Sort::Kit(set, at) = *sort {
                found.extend(self.draft.event.kits[set][at].leaves.sorts().cloned());
            }
            next += 1;
        }
        Ok((kit, found.into_iter().filter(|sort| !matches!(sort, Sort::Kit(..) | Sort::Nothing)).collect()))
    }

    pub(super) fn give(&mut self, kit: &ast::Kit, span: &Span) -> Result<Kit> {
        let (kit, items) = self.kit_and_items(kit)?;
        self.draft.event.items.are_given = true;
        for sort in items.sorts() {
            let Sort::Word(word) = sort else { continue };
            match self.draft.event.items.table() {
                Some(table) => self.lints.check(span, word, || table.lookup(word).err()),
                None => self.note_item(word),
            }
        }
        Ok(kit)
    }

    fn note_item(&mut self, item: &str) {
        let items = &mut self.draft.event.items;
        if items.listed.is_none() {
            items.named.entry(fold(item)).or_insert_with(|| item.to_owned());
        }
    }

    fn kit(&mut self, kit: &ast::Kit, leaves: &mut Type) -> Result<Kit> {
        Ok(match kit {
            ast::Kit::One(item) => {
                let item = self.expr(item)?;
                if let Kind::Word(word) = &item.kind {
                    self.note_item(word);
                }
                leaves.widen(&item.ty);
                Kit::One(item)
            }
            ast::Kit::All(parts) => {
                Kit::All(parts.iter().map(|part| self.kit(part, leaves)).collect::<Result<_>>()?)
            }
            ast::Kit::OneOf(options, span) => {
                let mut resolved = Vec::new();
                for (above, below, option) in options {
                    resolved.push((*above, self.number(below)?, self.kit(option, leaves)?));
                }
                Kit::OneOf(resolved, span.clone())
            }
            ast::Kit::Times(quantity, contents) => {
                Kit::Times(self.number(quantity)?, self.kit(contents, leaves)?.into())
            }
            ast::Kit::Any { row, table, condition, weight } => {
                let table = self.expr(table)?;
                let (rows, outside) = (table.ty.elements(), self.scope.locals.len());
                if self.draft.event.items.listed.is_none() {
                    rows.words().for_each(|item| self.note_item(item));
                }
                leaves.widen(&rows);
                self.scope.bind(row, Local::Fixed(rows));
                let condition = self.optional(condition.as_deref(), Self::number)?;
                let weight = self.number(weight)?.into();
                self.scope.keep(outside);
                Kit::Any { row: row.clone(), table: table.into(), condition: condition.map(Box::new), weight }
            }
        })
    }
}
