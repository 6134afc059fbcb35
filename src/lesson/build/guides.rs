//! What guides a student through a lesson file: `[diagrams]`, `[stages]` and `[steps.predict]`.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use super::Builder;
use crate::lesson::file::{File, StepEntry, Text};
use crate::lesson::prediction::MOST_CHOICES;
use crate::lesson::{Diagram, Prediction, Prose};
use crate::spelling::{advice, printable};

const MOST_DIAGRAMS: usize = 16;
const DIAGRAM_BYTES: usize = 16 << 10;

impl Builder<'_> {
    /// In the order of the file.
    pub(super) fn diagrams(&mut self, file: &File) -> Vec<Diagram> {
        let mut diagrams = Vec::new();
        for (name, drawing) in &file.diagrams {
            let (at, drawing) = (name.span().start, drawing.get_ref());
            if diagrams.len() == MOST_DIAGRAMS || drawing.len() > DIAGRAM_BYTES {
                let message = format!("a lesson may have {MOST_DIAGRAMS} diagrams of 16 kB each");
                self.report(at, message);
            } else if drawing.contains('\t') {
                self.report(at, "a tab has no fixed width; line the diagram up with spaces");
            } else {
                let diagram = Diagram::new(name.get_ref(), drawing, at, &self.sheet);
                for (row, line) in diagram.rows.iter().zip(drawing.lines()) {
                    if row.iter().map(|piece| piece.text.width()).sum::<usize>()
                        > printable(line).width()
                    {
                        let message = format!(
                            "draw each value under its display name, which is longer, in: {}",
                            line.trim()
                        );
                        self.report(at, message);
                    }
                }
                diagrams.push(diagram);
            }
        }
        diagrams.sort_by_key(|diagram| diagram.offset);
        diagrams
    }

    pub(super) fn diagram_named(&mut self, name: &Text, diagrams: &[Diagram]) -> Option<usize> {
        let typed = name.get_ref();
        let found = diagrams.iter().position(|diagram| diagram.name == *typed);
        if found.is_none() {
            let advice = match diagrams {
                [] => "draw it under [diagrams]".to_owned(),
                _ => advice(typed, diagrams.iter().map(|diagram| diagram.name.as_str())),
            };
            self.report(name.span().start, format!("no diagram is named {typed}: {advice}"));
        }
        found
    }

    pub(super) fn leads(&mut self, file: &File) -> HashMap<String, Prose> {
        let mut leads = HashMap::new();
        for (stage, lead) in &file.stages {
            self.require_stage(stage, &file.steps);
            if file.diagrams.is_empty() {
                let message = "these words stand beside a diagram; draw one under [diagrams]";
                self.report(stage.span().start, message);
            }
            leads.insert(printable(stage.get_ref()), self.prose(lead));
        }
        leads
    }

    pub(super) fn require_stage(&mut self, stage: &Text, steps: &[StepEntry]) {
        let mut stages: Vec<&str> =
            steps.iter().map(|step| step.stage.get_ref().as_str()).collect();
        stages.dedup();
        let typed = stage.get_ref();
        if !stages.contains(&typed.as_str()) {
            let message = format!("no step has the stage {typed}: {}", advice(typed, stages));
            self.report(stage.span().start, message);
        }
    }

    pub(super) fn prediction(&mut self, step: &StepEntry) -> Option<Prediction> {
        let entry = step.predict.as_ref()?;
        let at = entry.ask.span().start;
        if entry.choices.len() == 1 || entry.choices.len() > MOST_CHOICES {
            self.report(at, format!("a prediction takes 2 to {MOST_CHOICES} choices, or none"));
        }
        if step.challenge.is_some() {
            self.report(at, "a step has a prediction or a challenge; move one to its own step");
        }
        Some(Prediction {
            ask: self.prose(&entry.ask),
            choices: entry.choices.iter().map(|choice| self.prose(choice)).collect(),
            why: self.prose(&entry.why),
            answer: self.formula_over_sheet(&entry.answer)?,
        })
    }
}
