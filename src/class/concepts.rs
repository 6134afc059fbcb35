//! The concept questions of a paper: the same ones for everyone, each drawn and shuffled anew.

use crate::export::problem::{Concept, ConceptAnswer};
use crate::export::worksheet::Worksheet;
use crate::lesson::{Answers, Prose, Question};
use crate::random::Random;
use crate::sheet::Error;
use crate::spelling::counted;

/// `count` questions on the worksheet's stages, worth `marks` each. `choice` decides which.
pub fn ask(
    worksheet: &Worksheet,
    count: usize,
    choice: u64,
    marks: f64,
) -> Result<Vec<Concept>, Error> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let exercise = &worksheet.exercise;
    let stages = exercise.stages();
    let mut pool: Vec<(usize, &Question)> = exercise.lesson.questions.iter().enumerate().collect();
    pool.retain(|(_, question)| {
        stages.contains(&&*question.stage) && !tells_an_answer(worksheet, question)
    });
    Random::named(choice, "questions").shuffle(&mut pool);
    let mut random = Random::named(exercise.seed.unwrap_or(0), "questions");
    let mut asked = Vec::new();
    for (place, question) in pool {
        if asked.len() < count {
            let concept = worded(worksheet, question, &mut random, marks);
            asked.extend(concept.map(|concept| (place, concept)));
        }
    }
    if asked.len() < count {
        return Err(Error::new(format!(
            "these stages have {} for a paper, not {count}; ask for fewer --questions, or choose \
             more --stages",
            counted(asked.len(), "concept question")
        )));
    }
    asked.sort_by_key(|&(place, _)| place);
    let numbered = |((_, concept), number)| Concept { key: key(number), ..concept };
    Ok(asked.into_iter().zip(1..).map(numbered).collect())
}

pub fn key(number: usize) -> String {
    format!("question {number}")
}

/// Whether its words may hold a figure that the student is to work out.
fn tells_an_answer(worksheet: &Worksheet, question: &Question) -> bool {
    let mut printed = vec![&question.ask];
    if let Answers::ToChoose(choices) = &question.answers {
        printed.extend(choices.iter().map(|choice| &choice.answer));
    }
    let formulas = printed.into_iter().flat_map(Prose::formulas);
    let mut names = formulas.flat_map(|(formula, _)| formula.names());
    names.any(|name| worksheet.blanks().any(|blank| *blank == name))
}

fn worded(
    worksheet: &Worksheet,
    question: &Question,
    random: &mut Random,
    marks: f64,
) -> Option<Concept> {
    let drawn = question.drawn(worksheet.sheet(), random)?;
    let printed = |prose: &Prose| prose.printed(&drawn, worksheet.exercise.digits);
    let (answer, why) = match &question.answers {
        Answers::ToChoose(answers) => {
            let mut order: Vec<usize> = (0..answers.len()).collect();
            random.shuffle(&mut order);
            let choices = order.iter().map(|&place| printed(&answers[place].answer)).collect();
            let right = order.iter().position(|&place| place == 0)?;
            (ConceptAnswer::Choice { choices, right }, &answers[0].why)
        }
        Answers::ToType(answers) => {
            (ConceptAnswer::Number(answers[0].number(&drawn).ok()?), &answers[0].why)
        }
    };
    let (ask, why) = (printed(&question.ask), printed(why));
    Some(Concept { key: String::new(), ask, answer, why, marks })
}
