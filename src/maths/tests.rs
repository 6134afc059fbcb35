use super::*;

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
