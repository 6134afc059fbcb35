//! Hidden tabs that work the lesson on from a student's own answers, as follow-through needs.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rust_xlsxwriter::Formula;

use super::formula::{Layout, MAX_FORMULA, Translator};
use super::tab::{Place, Tab, finite, number, plain};
use crate::export::ink::Rgb;
use crate::export::worksheet::Worksheet;
use crate::sheet::{Cell, Name, Work};

/// One way of working: exactly, or rounding each matrix as on paper.
pub struct Own<'a> {
    worksheet: &'a Worksheet,
    name: &'static str,
    digits: Option<usize>,
    layout: Layout,
    /// The values that the tasks are worked out from, and whether an answer can change each.
    moves: HashMap<Name, bool>,
}

impl<'a> Own<'a> {
    pub fn new(worksheet: &'a Worksheet, name: &'static str, digits: Option<usize>) -> Self {
        let sources = worksheet.sheet().sources(worksheet.blanks());
        let (mut layout, mut moves, mut row) = (Layout::new(), HashMap::new(), 0);
        for entry in worksheet.sheet().entries().filter(|entry| sources.contains(entry.name())) {
            let (own, Some(matrix)) = (entry.name(), entry.matrix()) else { continue };
            let is_task = worksheet.tasks.iter().any(|task| task.name == *own);
            let follows = !worksheet.given.contains(own)
                && entry.needs().iter().any(|need| moves.get(need) == Some(&true));
            moves.insert(own.clone(), is_task || follows);
            layout.insert(own.clone(), (name, Place::new(row, 0)));
            row += matrix.rows();
        }
        Self { worksheet, name, digits, layout, moves }
    }

    pub fn can_change(&self, name: &Name) -> bool {
        self.moves.get(name) == Some(&true)
    }

    /// What `cell` comes to, for a formula on another tab. On paper, also with each step rounded.
    pub fn results(&self, cell: &Cell) -> Vec<String> {
        let Some(work) = self.worksheet.sheet().work(cell) else { return Vec::new() };
        let mut translator = Translator::new(&self.layout, "");
        let mut results = vec![translator.formula(&work)];
        if self.digits.is_some() {
            translator.digits_of_steps = self.digits;
            results.push(translator.formula(&work));
            results.dedup();
        }
        results
    }

    /// Where `cell` is, for a formula on another tab.
    pub fn reference(&self, cell: &Cell) -> String {
        Translator::new(&self.layout, "").formula(&Work::Cell(cell.clone(), 0.0))
    }

    /// `typed` refers to the student's number for a cell, if it is one that they are asked for.
    pub fn tab(&self, typed: impl Fn(&Cell) -> Option<String>) -> Result<Tab> {
        let (sheet, format) = (self.worksheet.sheet(), plain(Rgb::BLACK));
        let (mut tab, mut translator) =
            (Tab::new(self.name), Translator::new(&self.layout, self.name));
        let names =
            || sheet.entries().map(|entry| entry.name()).filter(|n| self.layout.contains_key(*n));
        let place = |cell: &Cell| self.layout[&cell.name].1.moved(cell.row, cell.column);
        for cell in names().filter(|name| self.can_change(name)).flat_map(|name| sheet.cells(name))
        {
            let worked = sheet.work(&cell).map(|work| translator.formula(&work));
            let mut formula = (worked.filter(|formula| formula.len() < MAX_FORMULA - 100))
                .unwrap_or_else(|| number(sheet.number(&cell).unwrap_or_default()));
            if let Some(digits) = self.digits {
                formula = format!("ROUND({formula},{digits})");
            }
            if let Some(typed) = typed(&cell) {
                formula = format!("IF(ISNUMBER({typed}),{typed},{formula})");
            }
            tab.put(place(&cell), Formula::new(formula), &format)?;
        }
        let mentioned: HashSet<Name> = translator.mentioned;
        for name in names().filter(|name| !self.can_change(name) && mentioned.contains(*name)) {
            let is_input = sheet.entry(name).is_some_and(|entry| entry.is_input());
            let is_printed =
                self.digits.is_some() || self.worksheet.given.contains(name) && !is_input;
            let printed = self.worksheet.as_printed(name).filter(|_| is_printed);
            let matrix = printed.as_ref().map_or_else(|| sheet.matrix(name), Ok)?;
            for cell in sheet.cells(name) {
                tab.put(place(&cell), finite(matrix.cells[[cell.row, cell.column]]), &format)?;
            }
        }
        Ok(tab)
    }
}
