//! The `[[steps]]` and `[[slips]]` of a lesson file.

use super::Builder;
use crate::lesson::file::{ChallengeEntry, SlipEntry, StepEntry};
use crate::lesson::{Challenge, Diagram, Equation, LessonSlip, Panel, Script, Step};
use crate::sheet::{Cell, Name};
use crate::spelling::printable;

/// The most steps that a lesson may have.
const MAX_STEPS: usize = 500;

impl Builder<'_> {
    pub(super) fn steps(
        &mut self,
        entries: &[StepEntry],
        diagrams: &[Diagram],
        equations: &[Equation],
    ) -> Vec<Step> {
        if let Some(entry) = entries.get(MAX_STEPS) {
            self.report(
                entry.stage.span().start,
                format!("a lesson may have {MAX_STEPS} steps; split it"),
            );
            return Vec::new();
        }
        for (index, entry) in entries.iter().enumerate().skip(1) {
            let is_same = |earlier: &StepEntry| earlier.stage.get_ref() == entry.stage.get_ref();
            if !is_same(&entries[index - 1]) && entries[..index].iter().any(is_same) {
                let message = "this stage ended earlier; keep a stage's steps together";
                self.report(entry.stage.span().start, message);
            }
            if let Some(id) = &entry.id
                && entries[..index].iter().any(|earlier| earlier.id == entry.id)
            {
                self.report(id.span().start, "an earlier step has this id; give each its own");
            }
        }
        entries.iter().map(|entry| self.step(entry, diagrams, equations)).collect()
    }

    fn step(&mut self, entry: &StepEntry, diagrams: &[Diagram], equations: &[Equation]) -> Step {
        let fill = self.names(&entry.fill);
        for (name, text) in fill.iter().zip(&entry.fill) {
            if self.sheet.entry(name).is_some_and(|entry| entry.formula().is_none()) {
                self.report(text.span().start, format!("{name} is given, so list it under show"));
            }
        }
        for text in entry.cells.iter().flatten() {
            match self.sheet.cell(text.get_ref()) {
                Ok(cell) if fill.contains(&cell.name) => {}
                Ok(cell) => {
                    self.report(text.span().start, format!("list {} under fill too", cell.name))
                }
                // A value that fails is reported where it is defined.
                Err(error) if error.value.is_some() => {}
                Err(error) => self.report(text.span().start, error),
            }
        }
        Step {
            id: entry.id.as_ref().map(|id| id.get_ref().clone()),
            point: self.prose(&entry.point),
            diagram: entry.diagram.as_ref().and_then(|name| self.diagram_named(name, diagrams)),
            equation: entry.equation.as_ref().and_then(|name| self.equation_named(name, equations)),
            prediction: self.prediction(entry),
            terms: (entry.terms.iter())
                .map(|(term, meaning)| (printable(term), self.prose(meaning)))
                .collect(),
            stage: printable(entry.stage.get_ref()),
            title: self.prose(&entry.title),
            panels: self.panels(entry, &fill),
            fill,
            cells: entry
                .cells
                .as_ref()
                .map(|cells| cells.iter().map(|cell| cell.get_ref().clone()).collect()),
            table: (entry.table.iter())
                .map(|row| row.iter().map(|cell| self.prose(cell)).collect())
                .collect(),
            text: self.prose(&entry.text),
            notice: self.prose(&entry.notice),
            script: Script {
                say: self.prose(&entry.say),
                ask: self.prose(&entry.ask),
                expect: self.prose(&entry.expect),
            },
            challenge: entry.challenge.as_ref().and_then(|challenge| self.challenge(challenge)),
            span: entry.title.span(),
        }
    }

    /// What `show` lists, after the working of each filled matrix whose numbers it leaves out.
    fn panels(&mut self, entry: &StepEntry, fill: &[Name]) -> Vec<Panel> {
        let mut shown = Vec::new();
        for text in &entry.show {
            for panel in
                self.parsed(text, Panel::parse(text.get_ref())).map_or(vec![], |s| s.panels)
            {
                let mut names: Vec<Name> = panel.operands().into_iter().map(|o| o.name).collect();
                match &panel {
                    Panel::Moves { origin, .. } => names.push(origin.clone()),
                    Panel::Dots { group, .. } => names.extend(group.names()),
                    _ => {}
                }
                self.require(&names, &text.span());
                shown.push(panel);
            }
        }
        let has = |panel: &Panel, name: &Name| {
            panel.selectable(&self.sheet).iter().any(|o| o.name == *name)
        };
        let mut panels: Vec<Panel> = Vec::new();
        for name in fill {
            if shown.iter().any(|panel| !matches!(panel, Panel::Bars(_)) && has(panel, name)) {
                continue;
            }
            for panel in Panel::for_working(&self.sheet, &Cell::new(name.clone(), 0, 0)) {
                let is_repeat = |name: &Name| panels.iter().any(|earlier| has(earlier, name));
                if !matches!(&panel, Panel::Matrix(operand) if is_repeat(&operand.name)) {
                    panels.push(panel);
                }
            }
        }
        panels.extend(shown);
        panels
    }

    fn challenge(&mut self, entry: &ChallengeEntry) -> Option<Challenge> {
        let change = self.names(&entry.change);
        let solution = (entry.solution.iter())
            .filter_map(|(name, value)| Some((self.name(name), self.literal(value)?)))
            .collect();
        Some(Challenge { goal: self.formula_over_sheet(&entry.goal)?, change, solution })
    }

    pub(super) fn slip(&mut self, entry: &SlipEntry) -> LessonSlip {
        LessonSlip {
            id: printable(entry.id.get_ref()),
            mistake: entry.mistake.as_deref().map(printable),
            remedy: entry.remedy.as_deref().map(printable),
            formulas: (entry.formulas.iter())
                .filter_map(|(name, formula)| {
                    Some((self.name(name), self.formula_over_sheet(formula)?))
                })
                .collect(),
            span: entry.id.span(),
        }
    }
}
