//! Replaying a value with each slip, to see which of them gives a wrong answer.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::Slip;
use super::cached::cached;
use super::derived::{self, is_in_reach};
use super::evidence::{Case, Explanation, fit};
use super::honest::{Ways, from_figures, is_near};
use crate::lesson::Exercise;
use crate::sheet::slips::{self, Variant, owner};
use crate::sheet::{Cell, Formula, Matrix, Name, Sheet};

/// How many slips of earlier stages are also tried with rounding: those nearest to the answer.
const MOST_ROUNDED: usize = 10;

/// One value as one slip leaves it.
pub struct Replay {
    pub slip: Slip,
    pub formulas: Vec<(Name, Formula)>,
    /// Whether the slip is made in the value's own formula, and not further up.
    pub is_own: bool,
    pub is_habit: bool,
    pub matrix: Matrix,
}

/// What a slip gives for one cell.
pub struct Outcome {
    pub slip: Slip,
    pub value: f64,
    pub is_own: bool,
}

impl Replay {
    /// On the scale of [`Case`]: the share of wrong answers that come about in just this way.
    fn weight(&self) -> f64 {
        let own = match (slips::is_general(&self.slip.id), self.is_habit) {
            (false, true) => 0.15,
            (false, false) => 0.04,
            (true, _) => 0.02,
        };
        if self.is_own { own } else { own / 20.0 }
    }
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
        let replays = || {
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
                let is_own =
                    variant.formulas.iter().all(|(name, _)| owner(name) == owner(&self.name));
                let is_far_fetched = !is_own && !variant.is_habit && slips::is_general(&variant.id);
                if !is_far_fetched
                    && !variants.iter().any(|earlier| earlier.formulas == variant.formulas)
                {
                    variants.push(variant);
                }
            }
            let replay = |variant| self.replay(variant);
            let mut replays: Vec<_> = variants.into_par_iter().filter_map(replay).collect();
            replays.sort_by_key(|replay| {
                (!replay.is_own, slips::is_general(&replay.slip.id), !replay.is_habit)
            });
            replays
        };
        cached(&self.replays, replays).as_slice()
    }

    fn replay(&self, Variant { id, formulas, is_habit }: Variant) -> Option<Replay> {
        let right = self.ways.exact.matrix(&self.name).ok().filter(|_| !formulas.is_empty())?;
        let matrix = self.ways.exact.preview(&self.name, &formulas, None)?;
        if matrix.cells.dim() != right.cells.dim() || matrix.cells == right.cells {
            return None;
        }
        let is_own = formulas.iter().all(|(name, _)| owner(name) == owner(&self.name));
        Some(Replay {
            slip: Slip::named(&self.exercise.lesson, &id)?,
            formulas,
            is_own,
            is_habit,
            matrix,
        })
    }

    pub fn slipped(&self, formulas: &[(Name, Formula)]) -> Option<Sheet> {
        self.ways.exact.with_formulas(formulas.iter().cloned()).ok()
    }

    /// What each slip but the general ones gives for `cell`, where that would be marked wrong,
    /// likeliest first.
    pub fn outcomes(&self, cell: &Cell) -> Vec<Outcome> {
        let particular = self.replays().iter().filter(|replay| !slips::is_general(&replay.slip.id));
        let replayed = particular.filter_map(|replay| {
            let value = *replay.matrix.cells.get((cell.row, cell.column))?;
            Some(Outcome { slip: replay.slip.clone(), value, is_own: replay.is_own })
        });
        let work = self.ways.exact.work(cell);
        let miscalculated = work.iter().flat_map(slips::miscalculations).filter_map(|misstep| {
            let (slip, value) =
                (Slip::named(&self.exercise.lesson, misstep.id)?, misstep.work.value());
            value.is_finite().then_some(Outcome { slip, value, is_own: true })
        });
        let honest = self.ways.values(cell);
        let is_wrong = |outcome: &Outcome| {
            !honest.iter().any(|&value| is_near(outcome.value, value, self.exercise.digits))
        };
        let mut outcomes: Vec<Outcome> = replayed.chain(miscalculated).filter(is_wrong).collect();
        outcomes.sort_by_key(|outcome| !outcome.is_own);
        outcomes
    }

    /// All the ways to a wrong `answer`.
    pub fn case(&self, cell: &Cell, answer: f64) -> Case {
        let right = self.ways.exact.number(cell).unwrap_or_default();
        let (mut found, derived) = rayon::join(
            || self.replayed(cell, answer, right),
            || derived::explanations(&self.exercise, cell, answer),
        );
        found.extend(derived);
        Case::new(cell, answer, right, self.exercise.digits, found)
    }

    /// For each slip in formulas, the likeliest of its forms that gives `answer`.
    fn replayed(&self, cell: &Cell, answer: f64, right: f64) -> Vec<Explanation> {
        let digits = self.exercise.digits;
        let mut near: Vec<(&Replay, f64)> = Vec::new();
        for replay in self.replays() {
            let Some(&value) = replay.matrix.cells.get((cell.row, cell.column)) else { continue };
            if !is_near(value, right, digits) && is_in_reach(answer, value, digits) {
                near.push((replay, value));
            }
        }
        near.sort_by_key(|&(replay, value)| (!replay.is_own, !is_near(answer, value, digits)));

        let is_earlier = |replay: &Replay| !replay.is_own && !slips::is_general(&replay.slip.id);
        let earlier = near.iter().filter(|(replay, _)| is_earlier(replay));
        let mut gaps: Vec<f64> = earlier.map(|(_, value)| (answer - value).abs()).collect();
        gaps.sort_by(f64::total_cmp);
        let widest = gaps.get(MOST_ROUNDED - 1).copied().unwrap_or(f64::INFINITY);
        let explain = |&(replay, value): &(&Replay, f64)| {
            let is_rounded =
                replay.is_own || is_earlier(replay) && (answer - value).abs() <= widest;
            let may_fit = is_rounded || fit(answer, value, digits) > 0.0;
            may_fit.then(|| self.explain(cell, answer, replay, is_rounded))?
        };
        let first_to_fit = |id: &str| {
            let mut forms = near.iter().enumerate().filter(|(_, form)| form.0.slip.id == id);
            forms.find_map(|(rank, form)| Some((rank, explain(form)?)))
        };
        let ids: BTreeSet<&str> = near.iter().map(|(replay, _)| &*replay.slip.id).collect();
        let mut replayed: Vec<_> = ids.into_par_iter().filter_map(first_to_fit).collect();
        replayed.sort_by_key(|(rank, _)| *rank);
        replayed.into_iter().map(|(_, way)| way).collect()
    }

    /// How well the slip accounts for `answer`, for one who also rounds on the way.
    fn fit_on_paper(&self, cell: &Cell, answer: f64, replay: &Replay, slipped: &Sheet) -> f64 {
        let digits = self.exercise.digits;
        let by_working = slipped.work(cell).map(|work| from_figures(&work, digits));
        let papers: Vec<&Sheet> = match replay.is_own {
            true => self.ways.on_paper().collect(),
            false => self.ways.by_stages().iter().collect(),
        };
        let on_paper = papers.into_iter().filter_map(|paper| {
            let matrix = paper.preview(&self.name, &replay.formulas, paper.rounding())?;
            matrix.cells.get((cell.row, cell.column)).copied()
        });
        let mut best = 0.0;
        for value in by_working.into_iter().flatten().chain(on_paper) {
            best = fit(answer, value, digits).max(best);
            if best >= 1.0 {
                break;
            }
        }
        best
    }

    /// Where the slip was made and how that cell was worked, if the slip can give `answer`.
    fn explain(
        &self,
        cell: &Cell,
        answer: f64,
        replay: &Replay,
        is_rounded: bool,
    ) -> Option<Explanation> {
        let slipped = self.slipped(&replay.formulas)?;
        let value = slipped.number(cell)?;
        let mut best = fit(answer, value, self.exercise.digits);
        if best < 1.0 && is_rounded {
            best = best.max(self.fit_on_paper(cell, answer, replay, &slipped));
        }
        let made_in = (best > 0.0).then(|| self.origin(&slipped, cell))?;
        Some(Explanation {
            id: replay.slip.id.clone(),
            form: if replay.is_habit { replay.slip.id.clone() } else { String::new() },
            detail: None,
            weight: replay.weight() * best,
            value,
            work: slipped.work(&made_in).map(|work| work.plain()),
            made_in,
        })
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
