//! A question of the lesson file.

use super::{Answer, Choice, Question, number};
use crate::lesson::{self, Answers, Prose};
use crate::random::Random;
use crate::sheet::Sheet;

/// `drawn` is the quiz's sheet, with the values that were drawn for this asking.
pub fn question(
    blank: Question,
    concept: &lesson::Question,
    drawn: &Sheet,
    random: &mut Random,
) -> Option<Question> {
    let digits = blank.exercise().digits;
    let worded = |prose: &Prose| prose.wording(drawn, digits);
    let answer = match &concept.answers {
        Answers::ToChoose(answers) => {
            let mut choices = Vec::new();
            for (place, choice) in answers.iter().enumerate() {
                let (answer, why) = (worded(&choice.answer), worded(&choice.why));
                choices.push(Choice { answer, why, is_right: place == 0, cell: None });
            }
            random.shuffle(&mut choices);
            Answer::Choice(choices)
        }
        Answers::ToType(answers) => {
            let mut numbers = Vec::new();
            for answer in answers {
                numbers.push((answer.number(drawn).ok()?, worded(&answer.why)));
            }
            let (right, why) = numbers.remove(0);
            number::answer(right, why, numbers, Vec::new(), digits)
        }
    };
    Some(Question { ask: worded(&concept.ask), answer, ..blank })
}
