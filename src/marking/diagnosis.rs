//! Replaying a value with each slip, to see which of them gives a wrong answer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::honest::{self, Ways, is_near};
use crate::figure;
use crate::lesson::{Exercise, Lesson};
use crate::sheet::slips::{self, Variant, owner};
use crate::sheet::{Arithmetic, Cell, Formula, Matrix, Name, Sheet, Work};

/// From this many decimals on, a slip far upstream seldom fits by chance.
const TELLING_DIGITS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    pub id: String,
    pub mistake: String,
    pub remedy: String,
}

/// A slip that gives the answer typed.
#[derive(Clone, Debug)]
pub struct Finding {
    pub slip: Slip,
    /// Otherwise it may fit by chance, and is only a possibility.
    pub is_certain: bool,
    pub made_in: Cell,
    /// The learner's likely working of `made_in`.
    pub working: Option<Arithmetic>,
}

impl Slip {
    /// The words for `id`: those of the lesson's first entry that has them, else the built-in ones.
    pub fn named(lesson: &Lesson, id: &str) -> Option<Self> {
        let own = || lesson.slips.iter().filter(|slip| slip.id == id);
        let known = slips::known(id);
        let mistake = own().find_map(|slip| slip.mistake.as_deref());
        let remedy = own().find_map(|slip| slip.remedy.as_deref());
        Some(Self {
            id: id.to_owned(),
            mistake: mistake.or(known.map(|known| known.mistake))?.to_owned(),
            remedy: remedy.or(known.map(|known| known.remedy))?.to_owned(),
        })
    }
}

/// One value as one slip leaves it.
pub struct Replay {
    pub slip: Slip,
    pub formulas: Vec<(Name, Formula)>,
    /// Whether the slip is made in the value's own formula, and not further up.
    pub is_own: bool,
    pub matrix: Matrix,
}

/// What a slip gives for one cell.
pub struct Outcome<'a> {
    pub slip: Slip,
    pub value: f64,
    pub is_own: bool,
    source: Source<'a>,
}

enum Source<'a> {
    Formulas(&'a Replay),
    Arithmetic(Work),
}

/// One value of an exercise: its honest values, and what the slips make of it.
pub struct Diagnoser {
    exercise: Exercise,
    name: Name,
    pub ways: Ways,
    replays: OnceLock<Vec<Replay>>,
}

impl Diagnoser {
    pub fn new(exercise: &Exercise, name: &Name) -> Self {
        // A lesson's slip may mention a value that the right formula has no use for.
        let sources = exercise.sheet.sources([name]);
        let formulas = exercise.lesson.slips.iter().flat_map(|slip| &slip.formulas);
        let relevant = formulas.filter(|(replaced, _)| sources.contains(replaced));
        let mentioned: Vec<Name> = relevant.flat_map(|(_, formula)| formula.names()).collect();
        let sheet = exercise.sheet.restricted_to(mentioned.iter().chain([name]));
        Self {
            exercise: exercise.clone(),
            name: name.clone(),
            ways: Ways::new(sheet, name, exercise.digits),
            replays: OnceLock::new(),
        }
    }

    /// The slips in formulas that change this value, likeliest first.
    pub fn replays(&self) -> &[Replay] {
        self.replays.get_or_init(|| {
            let (sheet, lesson) = (&self.ways.exact, &self.exercise.lesson);
            let sources = sheet.sources([&self.name]);
            let of_lesson = lesson.slips.iter().map(|slip| Variant {
                id: slip.id.clone(),
                is_habit: true,
                formulas: slip.formulas.clone(),
            });
            let mut variants: Vec<Variant> = Vec::new();
            for mut variant in of_lesson.chain(slips::variants(sheet)) {
                variant.formulas.retain(|(name, _)| sources.contains(name));
                if !variants.iter().any(|earlier| earlier.formulas == variant.formulas) {
                    variants.push(variant);
                }
            }
            let replay = |variant: Variant| Some((!variant.is_habit, self.replay(variant)?));
            let mut replays: Vec<_> = variants.into_par_iter().filter_map(replay).collect();
            replays.sort_by_key(|(is_lapse, replay)| (!replay.is_own, *is_lapse));
            replays.into_iter().map(|(_, replay)| replay).collect()
        })
    }

    fn replay(&self, Variant { id, formulas, .. }: Variant) -> Option<Replay> {
        let right = self.ways.exact.matrix(&self.name).ok().filter(|_| !formulas.is_empty())?;
        let matrix = self.slipped(&formulas)?.matrix(&self.name).ok()?.clone();
        if matrix.cells.dim() != right.cells.dim() || matrix.cells == right.cells {
            return None;
        }
        let is_own = formulas.iter().all(|(name, _)| owner(name) == owner(&self.name));
        Some(Replay { slip: Slip::named(&self.exercise.lesson, &id)?, formulas, is_own, matrix })
    }

    pub fn slipped(&self, formulas: &[(Name, Formula)]) -> Option<Sheet> {
        self.ways.exact.with_formulas(formulas.iter().cloned()).ok()
    }

    /// What each slip gives for `cell`, where that would be marked wrong, likeliest first.
    pub fn outcomes(&self, cell: &Cell) -> Vec<Outcome<'_>> {
        let replayed = self.replays().iter().filter_map(|replay| {
            let value = *replay.matrix.cells.get((cell.row, cell.column))?;
            let (slip, is_own) = (replay.slip.clone(), replay.is_own);
            Some(Outcome { slip, value, is_own, source: Source::Formulas(replay) })
        });
        let work = self.ways.exact.work(cell);
        let miscalculated =
            work.iter().flat_map(slips::miscalculations).filter_map(|(id, work)| {
                let (slip, value) = (Slip::named(&self.exercise.lesson, id)?, work.value());
                let source = Source::Arithmetic(work);
                value.is_finite().then_some(Outcome { slip, value, is_own: true, source })
            });
        let honest = self.ways.values(cell);
        let is_wrong = |outcome: &Outcome| {
            !honest.iter().any(|&value| is_near(outcome.value, value, self.exercise.digits))
        };
        let mut outcomes: Vec<Outcome> = replayed.chain(miscalculated).filter(is_wrong).collect();
        outcomes.sort_by_key(|outcome| !outcome.is_own);
        outcomes
    }

    /// The slips that give `answer`, each once, likeliest first.
    pub fn findings(&self, cell: &Cell, answer: f64) -> Vec<Finding> {
        let digits = self.exercise.digits;
        // Whoever slips also rounds, which moves the number a little further.
        let reach = honest::tolerance(digits) * 4.0 * answer.abs().clamp(2.0, 25.0);
        let is_hit = |outcome: &Outcome| is_near(answer, outcome.value, digits);
        let mut outcomes = self.outcomes(cell);
        outcomes.retain(|outcome| is_hit(outcome) || (outcome.value - answer).abs() <= reach);
        outcomes.sort_by_key(|outcome| (!outcome.is_own, !is_hit(outcome)));
        let first_to_fit = |id: &str| {
            let mut forms = outcomes.iter().enumerate().filter(|(_, form)| form.slip.id == id);
            forms.find_map(|(rank, outcome)| {
                let (made_in, working) = self.explain(cell, answer, outcome)?;
                let is_certain =
                    outcome.is_own || digits >= TELLING_DIGITS && !figure::is_whole(answer);
                Some((rank, Finding { slip: outcome.slip.clone(), is_certain, made_in, working }))
            })
        };
        let ids: BTreeSet<&str> = outcomes.iter().map(|outcome| &*outcome.slip.id).collect();
        let by_rank: BTreeMap<_, _> = ids.into_par_iter().filter_map(first_to_fit).collect();
        by_rank.into_values().collect()
    }

    /// Where the slip was made and how that cell was worked, if the slip can give `answer`.
    fn explain(
        &self,
        cell: &Cell,
        answer: f64,
        outcome: &Outcome,
    ) -> Option<(Cell, Option<Arithmetic>)> {
        let digits = self.exercise.digits;
        let written = |exact: &Work| {
            // The figures on show are the ones that the learner will recognise.
            let shown = honest::with_figures(exact, digits);
            let is_theirs = is_near(answer, shown.value(), digits + 1)
                || figure::round(shown.value(), digits) == answer;
            let work = if is_theirs { &shown } else { exact };
            let decimals = if figure::is_whole(work.value()) { 0 } else { digits };
            Arithmetic::new(work, work.value(), decimals, digits, false)
        };
        match &outcome.source {
            Source::Arithmetic(work) => {
                let mut values =
                    honest::from_figures(work, digits).into_iter().chain([work.value()]);
                let fits = values.any(|value| is_near(answer, value, digits));
                fits.then(|| (cell.clone(), Some(written(work))))
            }
            Source::Formulas(replay) => {
                let ways = Ways::new(self.slipped(&replay.formulas)?, &self.name, digits);
                ways.accept(cell, answer).then(|| {
                    let origin = self.origin(&ways.exact, cell);
                    let working = ways.exact.work(&origin).as_ref().map(written);
                    (origin, working)
                })
            }
        }
    }

    /// Follows the most altered operand up from `cell`, to a cell whose operands are all right.
    fn origin(&self, slipped: &Sheet, cell: &Cell) -> Cell {
        let altered = |operand: Cell| {
            let change = (slipped.number(&operand)? - self.ways.exact.number(&operand)?).abs();
            (change > 1e-9).then_some((change, operand))
        };
        let most_altered = |cell: &Cell| {
            let operands = slipped.work(cell)?.operands().into_iter().filter_map(altered);
            operands.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, operand)| operand)
        };
        std::iter::successors(Some(cell.clone()), most_altered).last().unwrap_or(cell.clone())
    }
}
