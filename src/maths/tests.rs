use super::*;
use crate::random::Random;

#[test]
fn the_terminal_shrinks_only_what_stays_legible() {
    let shown =
        ["W_1^2", "R_(i-j)", "W_k,E^T", "h^(n-1)_τ", "x ^ 2", "base^(2i/d)", "top_k", "_x^"];
    let expected = ["W₁²", "Rᵢ₋ⱼ", "W_k,Eᵀ", "hⁿ⁻¹_τ", "x²", "base^(2i/d)", "top_k", "_x^"];
    assert_eq!(shown.map(for_terminal), expected);
}

#[test]
fn small_characters_can_be_spelled_out() {
    assert_eq!(full_size("Eᵢᵀ Rᵢ₋ⱼ + Q₁₂ é"), "E_i^T R_(i-j) + Q_12 é");
}

#[test]
fn a_name_keeps_its_parts_but_not_a_full_stop() {
    let cut: Vec<&str> = tokens("O′₁.T @ P.exp². X.").collect();
    assert_eq!(cut, ["O′₁.T", " @ ", "P.exp", "². ", "X", "."]);
}

#[test]
fn a_fraction_takes_the_whole_operand_on_each_side() {
    let word = |text: &str| Box::new(Maths::Word(text.to_owned()));
    let power = Box::new(Maths::Superscript(word("b"), word("0.5")));
    let fraction = Maths::Fraction(Box::new(Maths::Root(word("a"))), power);
    assert_eq!(read("-√a / b^0.5"), Maths::Row(vec![Maths::Sign('-'), fraction]));
}

#[test]
fn any_text_keeps_its_characters() {
    const PIECES: [&str; 24] = [
        "x", "Wq", "1", "2.5", "i", "T", " ", "_", "^", " ^ ", " / ", "(", ")", "[", "]", ".", ",",
        ".T", "√", "-", "₁", "ᵀ", "猫", "\u{303}",
    ];
    let mut random = Random::new(1);
    for length in (0..3000).map(|round| round % 30).chain([2000]) {
        let text: String = (0..length).map(|_| *random.pick(&PIECES)).collect();
        let kept = |text: &str| full_size(text).replace([' ', '_', '^', '(', ')'], "");
        assert_eq!(kept(&read(&text).to_string()), kept(&text), "{text}");
    }
}
