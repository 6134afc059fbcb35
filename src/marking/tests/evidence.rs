//! Simulated learners answer a cell of every worked matrix, on many seeds of every lesson.
//!
//! They do their own arithmetic here, one cell at a time, and share no code with the marker's
//! ways of rounding.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::exercise;
use crate::figure::round;
use crate::input::answer;
use crate::lesson::{Exercise, Setup, course};
use crate::marking::{Marker, Verdict};
use crate::quiz::Topic;
use crate::random::Random;
use crate::sheet::{Cell, Sheet, Work, slips};

#[derive(Default)]
struct Rate {
    hits: usize,
    trials: usize,
}

impl Rate {
    fn count(&mut self, is_hit: bool) {
        self.hits += usize::from(is_hit);
        self.trials += 1;
    }

    fn percent(&self) -> f64 {
        100.0 * self.hits as f64 / self.trials as f64
    }
}

#[derive(Default)]
struct Evidence {
    honest_refused: Rate,
    slip_named: Rate,
    slip_named_first: Rate,
    slip_passed: Rate,
    noise_diagnosed: Rate,
    noise_called_certain: Rate,
    whole_called_certain: Rate,
    near_called_certain: Rate,
    slip_proved: Rate,
    other_proved: Rate,
}

fn calculate(work: &Work, operand: &mut dyn FnMut(&Cell, f64) -> f64) -> f64 {
    match work {
        Work::Cell(cell, value) => operand(cell, *value),
        Work::Apply(operator, works) => {
            operator.apply(&works.iter().map(|work| calculate(work, operand)).collect::<Vec<_>>())
        }
        constant => constant.value(),
    }
}

/// Works down to the inputs, and writes each cell down to `digits` decimals before using it.
fn on_paper(sheet: &Sheet, cell: &Cell, digits: usize, written: &mut HashMap<Cell, f64>) -> f64 {
    if let Some(&value) = written.get(cell) {
        return value;
    }
    let is_given = sheet.entry(&cell.name).unwrap().is_input();
    let value = match sheet.work(cell).filter(|_| !is_given) {
        Some(work) => {
            calculate(&work.plain(), &mut |cell, _| on_paper(sheet, cell, digits, written))
        }
        None => sheet.number(cell).unwrap(),
    };
    written.insert(cell.clone(), round(value, digits));
    round(value, digits)
}

/// The exact value, and those from rounded operands, from the screen's figures, and from paper.
fn honest_answers(sheet: &Sheet, cell: &Cell, digits: usize) -> Vec<f64> {
    let from_operands = calculate(&sheet.work(cell).unwrap().plain(), &mut |_, x| round(x, digits));
    // The calculator reads the first line of the working, where it knows all of its functions.
    let from_screen = answer::evaluate(&sheet.arithmetic(cell, digits).unwrap().lines[0].text());
    let from_paper = on_paper(sheet, cell, digits, &mut HashMap::new());
    let answers = [sheet.number(cell), Some(from_operands), from_screen.ok(), Some(from_paper)];
    let is_typable = |answer: &f64| *answer < f64::INFINITY;
    answers.into_iter().flatten().filter(is_typable).map(|x| round(x, digits)).collect()
}

/// One slip that moves `cell` past the tolerance, and what one way of working then gives.
fn slipped_answer(exercise: &Exercise, cell: &Cell, random: &mut Random) -> Option<(String, f64)> {
    let (sheet, digits) = (&exercise.sheet, exercise.digits);
    let (right, sources) = (sheet.number(cell)?, sheet.sources([&cell.name]));
    let is_moved = |value: &f64| (value - right).abs() > 1.001 * 10f64.powi(-(digits as i32));
    if random.below(4) == 0 {
        let lapses = slips::miscalculations(&sheet.work(cell)?);
        let slips::Misstep { id, work, .. } = lapses.get(random.below(lapses.len()))?;
        let answer = calculate(work, &mut |_, x| round(x, digits));
        return (is_moved(&work.value()) && answer.is_finite()).then(|| (id.to_string(), answer));
    }
    let built_in = slips::variants(&sheet.restricted_to([&cell.name])).into_iter();
    let own = exercise.lesson.slips.iter().map(|slip| (slip.id.clone(), slip.formulas.clone()));
    let mut all: Vec<_> = own.chain(built_in.map(|slip| (slip.id, slip.formulas))).collect();
    all.retain(|(id, _)| !slips::is_general(id));
    all.retain(|(_, formulas)| formulas.iter().any(|(name, _)| sources.contains(name)));
    // Each id is as likely as any other, however many places it can be made in.
    let mut ids: Vec<String> = all.iter().map(|(id, _)| id.clone()).collect();
    ids.sort();
    ids.dedup();
    let id = ids.get(random.below(ids.len()))?;
    all.retain(|(other, _)| other == id);
    let slipped = sheet.with_formulas(random.pick(&all).1.clone()).ok()?;
    let shape = |sheet: &Sheet| Some(sheet.matrix(&cell.name).ok()?.cells.dim());
    slipped.number(cell).filter(|value| is_moved(value) && shape(&slipped) == shape(sheet))?;
    Some((id.clone(), *random.pick(&honest_answers(&slipped, cell, digits))))
}

/// A cell of each matrix that a quiz can ask about.
fn cells(marker: &Arc<Marker>, random: &mut Random) -> Vec<Cell> {
    let exercise = marker.exercise();
    let worked = |stage: &str| Topic { marker: marker.clone(), stage: stage.to_owned() }.worked();
    let names = exercise.stages().into_iter().flat_map(worked);
    names
        .map(|(_, name)| random.pick(&exercise.sheet.cells(&name).collect::<Vec<_>>()).clone())
        .collect()
}

fn exercises(seeds: Range<u64>, digits: usize) -> impl Iterator<Item = Exercise> {
    course::ids().flat_map(move |id| {
        let lesson = exercise(id, &Setup::default()).lesson;
        let setup =
            move |seed| Setup { seed: Some(seed), digits: Some(digits), ..Setup::default() };
        seeds.clone().map(move |seed| Exercise::new(lesson.clone(), &setup(seed)).unwrap())
    })
}

/// Wrong answers take far longer to mark, so they are given only on the first `sampled` seeds.
fn gather(seeds: Range<u64>, sampled: u64, digits: usize) -> Evidence {
    let (mut evidence, mut random) = (Evidence::default(), Random::new(1));
    for exercise in exercises(seeds, digits) {
        let (marker, sheet) = (Arc::new(Marker::new(&exercise)), &exercise.sheet);
        for cell in cells(&marker, &mut random) {
            let mark = |answer: f64| marker.mark(&cell, round(answer, digits), &[]);
            for answer in honest_answers(sheet, &cell, digits) {
                let is_refused = mark(answer).verdict != Verdict::Right;
                evidence.honest_refused.count(is_refused);
                if is_refused {
                    println!(
                        "refused: {} seed {:?} {cell} {answer}",
                        exercise.lesson.id, exercise.seed
                    );
                }
            }
            if exercise.seed >= Some(sampled) {
                continue;
            }
            if let Some((id, answer)) =
                (0..4).find_map(|_| slipped_answer(&exercise, &cell, &mut random))
            {
                let mark = mark(answer);
                let place = mark.findings.iter().position(|finding| finding.slip.id == id);
                evidence.slip_named.count(place.is_some());
                evidence.slip_named_first.count(place == Some(0));
                evidence.slip_proved.count(mark.proved().is_some_and(|slip| slip.id == id));
                evidence.other_proved.count(mark.proved().is_some_and(|slip| slip.id != id));
                evidence.slip_passed.count(mark.verdict == Verdict::Right);
            }
            let (right, unit) =
                (round(sheet.number(&cell).unwrap(), digits), 10f64.powi(-(digits as i32)));
            let offs =
                [2.0 * unit, 3.0 * unit, 5.0 * unit, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 0.1 * right];
            let near = right + random.pick(&offs) * random.pick(&[-1.0, 1.0]);
            let whole = *random.pick(&[0.0, 1.0, -1.0, 2.0, -2.0, 3.0, 4.0, 5.0]);
            for (guess, rate) in [
                (whole, &mut evidence.whole_called_certain),
                (near, &mut evidence.near_called_certain),
            ] {
                if let Some(mark) = guess
                    .is_finite()
                    .then(|| mark(guess))
                    .filter(|mark| mark.verdict == Verdict::Wrong)
                {
                    rate.count(mark.proved().is_some());
                }
            }
            let noise = mark(sheet.number(&cell).unwrap() + random.between(-1.0, 1.0));
            if noise.verdict == Verdict::Wrong {
                evidence.noise_diagnosed.count(!noise.findings.is_empty());
                evidence.noise_called_certain.count(noise.findings.iter().any(|f| f.is_certain));
            }
        }
    }
    evidence
}

fn print_table(two: &Evidence, four: &Evidence) {
    type Row = (&'static str, fn(&Evidence) -> &Rate);
    let rows: [Row; 10] = [
        ("honest answers marked wrong", |e| &e.honest_refused),
        ("a slip is among those named", |e| &e.slip_named),
        ("it is named first", |e| &e.slip_named_first),
        ("it is proved by the number alone", |e| &e.slip_proved),
        ("another slip is proved in its place", |e| &e.other_proved),
        ("it lands on a right answer", |e| &e.slip_passed),
        ("whole numbers that get a finding", |e| &e.whole_called_certain),
        ("near misses that get a finding", |e| &e.near_called_certain),
        ("random numbers that get a finding", |e| &e.noise_called_certain),
        ("random numbers that get any diagnosis", |e| &e.noise_diagnosed),
    ];
    println!("\n| | two decimals | four decimals |\n|---|--:|--:|");
    for (what, rate) in rows {
        let [two, four] = [two, four]
            .map(rate)
            .map(|r| format!("{} of {} ({:.1}%)", r.hits, r.trials, r.percent()));
        println!("| {what} | {two} | {four} |");
    }
}

fn assert_sound(seeds: u64, sampled: u64) {
    let [two, four] = std::thread::scope(|scope| {
        let runs = [2, 4].map(|digits| scope.spawn(move || gather(0..seeds, sampled, digits)));
        runs.map(|run| run.join().unwrap())
    });
    print_table(&two, &four);
    for evidence in [&two, &four] {
        assert_eq!(evidence.honest_refused.hits, 0);
        assert!(evidence.slip_named.percent() >= 95.0);
        assert!(evidence.whole_called_certain.percent() < 1.0);
        assert!(evidence.near_called_certain.percent() < 1.0);
    }
    assert!(four.noise_diagnosed.percent() < 2.0);
}

#[test]
fn marking_is_sound_on_one_seed() {
    assert_sound(1, 1);
}

#[test]
#[ignore = "takes minutes; docs/marking.md has the command and the figures"]
fn marking_is_sound_on_200_seeds() {
    assert_sound(200, 20);
}
