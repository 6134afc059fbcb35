//! Changing the numbers. An edit that does not fit is refused, and the old value stays.

use super::Tutor;
use crate::input::{self, Given};
use crate::lesson::{Exercise, Reveal};
use crate::sheet::{Cell, Value};
use crate::spelling::counted;
use crate::tui::field::Field;
use crate::tui::screen::{Action, Effect, say};
use crate::view::{Scene, Sketch};

pub struct Prompt {
    purpose: Purpose,
    field: Field,
}

enum Purpose {
    Cell(Cell),
    Setting,
    Sentence,
    File,
}

impl Prompt {
    pub fn view(&self, scene: &Scene, width: usize) -> Sketch {
        let theme = scene.theme;
        let (label, hint) = match &self.purpose {
            Purpose::Cell(cell) => {
                let now = scene.exercise.figure(cell).unwrap_or_default();
                let hint = format!(
                    "It is {now} now. Type a number or a fraction, or paste a whole matrix."
                );
                (format!("{} = ", scene.sheet().title(cell)), hint)
            }
            Purpose::Setting => {
                ("Set: ".to_owned(), "NAME=VALUE, such as scale=1 or u=1,0,0,1".to_owned())
            }
            Purpose::Sentence => (
                "Sentence: ".to_owned(),
                "1 to 64 words. A new word gets a made-up embedding.".to_owned(),
            ),
            Purpose::File => {
                ("Save as: ".to_owned(), "A new file, which --inputs can read.".to_owned())
            }
        };
        self.field.view(theme, vec![theme.accent(label)], &hint, width)
    }
}

impl Tutor {
    pub(super) fn is_edited(&self) -> bool {
        self.exercise.sheet.differs_from(&self.start).next().is_some()
    }

    pub(super) fn open_prompt(&mut self, action: &Action) -> Vec<Effect> {
        let (purpose, text) = match action {
            Action::Edit => match self.subject() {
                Some(cell) => (Purpose::Cell(cell), String::new()),
                None => {
                    return say(
                        "This step shows no cell to edit. Press = to set a value by its name.",
                    );
                }
            },
            Action::Set => (Purpose::Setting, String::new()),
            Action::Sentence if self.exercise.text().is_none() => {
                return say("This lesson takes no sentence.");
            }
            Action::Sentence => (Purpose::Sentence, String::new()),
            _ => (Purpose::File, format!("{}-numbers.toml", self.exercise.lesson.id)),
        };
        if let (Purpose::Cell(cell), None) = (&purpose, &self.trace) {
            self.work_out(cell.clone());
        }
        self.prompt = Some(Prompt { purpose, field: Field::holding(text) });
        Vec::new()
    }

    pub(super) fn update_prompt(&mut self, action: &Action) -> Vec<Effect> {
        let Some(mut prompt) = self.prompt.take().filter(|_| *action != Action::Escape) else {
            return Vec::new();
        };
        match action {
            Action::Enter if prompt.field.text.trim().is_empty() => return Vec::new(),
            Action::Enter => match self.accept(&prompt.purpose, &prompt.field.text) {
                Ok(effects) => return effects,
                Err(refusal) => prompt.field.refusal = Some(format!("Not changed: {refusal}")),
            },
            _ => prompt.field.update(action),
        }
        self.prompt = Some(prompt);
        Vec::new()
    }

    /// Takes `NAME=VALUE`.
    pub fn set(&mut self, typed: &str) -> anyhow::Result<Vec<Effect>> {
        self.accept(&Purpose::Setting, typed)
    }

    fn accept(&mut self, purpose: &Purpose, typed: &str) -> anyhow::Result<Vec<Effect>> {
        let (exercise, trimmed) = (&self.exercise, typed.trim());
        let whole = |name: &str, value| exercise.with_values(&[(name.to_owned(), value)]);
        let table =
            |text: &str| input::table::parse(text).map(|table| Value::from(Given::Table(table)));
        let edited = match purpose {
            Purpose::File => return Ok(vec![self.save(Some(trimmed.to_owned()))]),
            Purpose::Sentence => exercise.with_text(typed)?,
            // A pasted row such as `1 -1 0`, were it arithmetic, would come to one number.
            Purpose::Cell(cell) if self.is_table(cell, trimmed) => {
                whole(&cell.name, table(typed)?)?
            }
            Purpose::Cell(cell) => {
                let number = input::answer::evaluate(trimmed)?;
                anyhow::ensure!(number.is_finite(), "expected a finite number");
                exercise.with_sheet(exercise.sheet.with_cells([(cell.clone(), number)]))?
            }
            Purpose::Setting => {
                let Some((name, text)) = typed.split_once('=') else {
                    anyhow::bail!("write NAME=VALUE")
                };
                let name = exercise.sheet.resolve(name.trim())?;
                whole(
                    &name,
                    exercise.lesson.read_value(&name, text, |text| {
                        input::table::parse(text).map(Given::Table)
                    })?,
                )?
            }
        };
        self.has_unsaved_edits = true;
        if matches!(purpose, Purpose::Sentence) {
            self.baseline = edited.sheet.clone();
            let note = edited.sheet.entries().find_map(|entry| entry.matrix()?.note.clone());
            self.adopt(edited);
            return Ok(note.map_or(Vec::new(), |note| say(&*note)));
        }
        let changed = self.changed_matrices(&edited);
        self.adopt(edited);
        Ok(say(changed))
    }

    fn is_table(&self, cell: &Cell, typed: &str) -> bool {
        let width = self.exercise.sheet.matrix(&cell.name).map_or(0, |own| own.columns());
        let is_row = |table: input::Table| width > 2 && table.values.ncols() == width;
        typed.contains(['\n', '\t', ';', '[']) || input::table::parse(typed).is_ok_and(is_row)
    }

    /// Which of the matrices that the lesson works out an edit has moved.
    fn changed_matrices(&self, edited: &Exercise) -> String {
        const MOST_NAMED: usize = 12;
        let filled = self.exercise.lesson.steps.iter().flat_map(|step| &step.fill);
        let is_main = |name: &&crate::sheet::Name| {
            self.exercise.lesson.about(name).is_some_and(|a| a.role != crate::lesson::Role::Extra)
        };
        let moved = filled
            .filter(is_main)
            .filter(|name| self.exercise.sheet.value(name) != edited.sheet.value(name));
        match &moved.map(|name| &**name).collect::<Vec<_>>()[..] {
            [] => "No result changed.".to_owned(),
            names if names.len() > MOST_NAMED => {
                format!("{} changed; see the cells marked *.", counted(names.len(), "result"))
            }
            names => format!("Changed, and marked *: {}.", names.join(" ")),
        }
    }

    /// Carries on with other numbers, dropping whatever points at cells that are gone.
    fn adopt(&mut self, exercise: Exercise) {
        self.exercise = exercise;
        let sheet = &self.exercise.sheet;
        self.reveals.resize(self.exercise.step_indices.len(), Reveal::default());
        for reveal in &mut self.reveals {
            reveal.cells.retain(|cell| sheet.number(cell).is_some());
        }
        let trace = self.trace.as_ref().and_then(|trace| trace.on(&self.exercise));
        let focus = self.focus.take().filter(|cell| sheet.number(cell).is_some());
        self.go_to(self.place);
        let is_shown = |cell: &Cell| self.targets().iter().any(|target| target.name == cell.name);
        (self.focus, self.trace) = (focus.filter(is_shown).or(self.focus.clone()), trace);
    }

    pub(super) fn switch(&mut self, number: usize) -> Vec<Effect> {
        let Some(name) = self.exercise.lesson.switches.get(number - 1).cloned() else {
            return Vec::new();
        };
        let is_off = self.exercise.sheet.entry(&name).is_some_and(|entry| entry.pin.is_off);
        match self.exercise.with_sheet(self.exercise.sheet.with_off(&name, !is_off)) {
            Ok(exercise) => self.adopt(exercise),
            Err(error) => return say(format!("Not changed: {error}")),
        }
        Vec::new()
    }

    pub(super) fn reset(&mut self) -> Vec<Effect> {
        (self.baseline, self.has_unsaved_edits) = (self.start.clone(), false);
        self.adopt(Exercise { sheet: self.start.clone(), ..self.exercise.clone() });
        say("The numbers are back as they were at the start.")
    }

    /// Moves to a new version of the lesson, on the same step, with the edits if they still fit.
    pub fn reload(&mut self, fresh: Exercise) -> Vec<Effect> {
        let title = |exercise: &Exercise, place| exercise.wording(&exercise.step(place).title);
        let old_title = title(&self.exercise, self.place);
        let namesakes =
            (0..fresh.step_indices.len()).filter(|&place| title(&fresh, place) == old_title);
        let place = namesakes.min_by_key(|place| place.abs_diff(self.place)).unwrap_or(self.place);
        let reveal = self.reveal().clone();

        let edits = self.exercise.sheet.differs_from(&self.start);
        let edited = fresh
            .with_sheet(fresh.sheet.with_pins(edits.map(|e| (e.name().clone(), e.pin.clone()))));
        let mut effects = say("The lesson was reloaded.");
        if edited.is_err() {
            effects = [
                say("The lesson was reloaded. Your edits no longer fit it, and are set aside."),
                self.rescue(),
            ]
            .into_iter()
            .flatten()
            .collect();
        }
        (self.start, self.baseline) = (fresh.sheet.clone(), fresh.sheet.clone());
        self.reveals = vec![Reveal::default(); fresh.step_indices.len()];
        self.place = place.min(self.reveals.len() - 1);
        self.reveals[self.place] = reveal;
        self.prompt = None;
        self.adopt(edited.unwrap_or(fresh));
        effects
    }

    fn save(&self, path: Option<String>) -> Effect {
        let values: Vec<(String, Given)> = self
            .exercise
            .pinned_values()
            .iter()
            .map(|(name, value)| (name.to_string(), value.into()))
            .collect();
        Effect::SaveNumbers {
            lesson: self.exercise.lesson.key.clone(),
            path,
            text: input::named::to_toml(&values),
        }
    }

    pub fn saved(&mut self) {
        self.has_unsaved_edits = false;
    }

    /// Saves the edits that would otherwise be lost.
    pub fn rescue(&mut self) -> Vec<Effect> {
        let is_needed = std::mem::take(&mut self.has_unsaved_edits) && self.is_edited();
        Vec::from_iter(is_needed.then(|| self.save(None)))
    }
}
