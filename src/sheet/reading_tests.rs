//! How values read: their shown names, tiny numbers, and labels that follow an edit.

use ndarray::array;

use super::*;

fn computed(name: &str, formula: &str) -> Definition {
    Definition::new(name, Source::Formula(formula.parse().unwrap()))
}

fn lines(sheet: &Sheet, cell: &str) -> Vec<String> {
    let arithmetic = sheet.arithmetic(&sheet.cell(cell).unwrap(), 2).unwrap();
    arithmetic.lines.iter().map(|line| format!("{} {}", line.sign(), line.text())).collect()
}

fn renamed() -> Sheet {
    let old = Definition { display: Some("O′_1".into()), ..computed("Oabs_swap", "join(1, 2)") };
    Sheet::new([old, computed("S", "softmax(Oabs_swap @ Oabs_swap.T @ Oabs_swap) + Oabs_swap")])
        .unwrap()
}

#[test]
fn a_value_is_read_under_its_shown_name_and_typed_under_either() {
    let sheet = renamed();
    let cell = Cell::new("Oabs_swap", 0, 1);
    assert_eq!([sheet.title(&cell), sheet.address(&cell)], ["O′₁[0,1]", "Oabs_swap[0,1]"]);
    for typed in ["Oabs_swap[0,1]", "O′₁[0,1]", "O'1[0,1]", "O'_1[1]"] {
        assert_eq!(sheet.cell(typed).unwrap(), cell);
    }
    assert_eq!(sheet.names().written("Oabs_swap.T, Oabs_swap2"), "O′₁.T, Oabs_swap2");
}

#[test]
fn a_piece_of_a_formula_has_a_plain_name_and_says_what_it_is() {
    let sheet = renamed();
    let rule = sheet.arithmetic(&Cell::new("S", 0, 1), 2).unwrap().rule;
    assert_eq!(rule, "S.weights[0,1] + O′₁[0,1]");
    let piece = sheet.entry(&sheet.resolve("S.step1").unwrap()).unwrap();
    assert_eq!((&**piece.name(), piece.caption().unwrap()), ("S.inner", "O′₁ @ O′₁.T".to_owned()));
}

/// e⁻³⁰ is 9.3576e-14, e⁻³¹ is 3.4425e-14 and e⁻⁶⁰ is 8.7565e-27.
#[test]
fn tiny_numbers_keep_enough_figures_to_redo_the_division() {
    let sheet = Sheet::new([computed("P", "softmax(join(-30, -31))")]).unwrap();
    assert_eq!(lines(&sheet, "P.exp[0,0]").last().unwrap(), "≈ 9.36e-14");
    assert_eq!(lines(&sheet, "P.sum"), ["≈ 9.36e-14 + 3.44e-14", "= 1.28e-13"]);
    assert_eq!(lines(&sheet, "P[0,0]"), ["≈ 9.36e-14 / 1.28e-13", "≈ 0.73"]);
}

#[test]
fn a_tiny_number_is_not_equal_to_zero_but_noise_is() {
    let sheet = Sheet::new([
        computed("z", "join(0, -60)"),
        computed("e", "exp(z)"),
        computed("noise", "0.1 + 0.2 - 0.3"),
        computed("more", "3 * noise"),
        computed("wave", "sin(pi())"),
    ])
    .unwrap();
    assert_eq!(lines(&sheet, "e[0,1]"), ["= exp(-60)", "≈ 0.00"]);
    assert_eq!(lines(&sheet, "noise").last().unwrap(), "= 0.00");
    assert_eq!(["e", "noise", "more", "wave"].map(|name| sheet.is_tiny(name, 2)), [false; 4]);
}

#[test]
fn an_id_that_is_changed_takes_the_label_of_its_new_word() {
    let rows = Labelling::Words(["a", "b", "c"].map(str::to_owned).into());
    let sheet = Sheet::new([
        Definition { rows, ..computed("table", "zeros(3, 1)") },
        Definition { is_input: true, ..computed("targets", "ids(table, 'a b c')[1:]") },
    ])
    .unwrap();
    let labels =
        |sheet: Sheet| sheet.matrix("targets").unwrap().row_labels.clone().unwrap().join(" ");
    assert_eq!(labels(sheet.with_cells([(Cell::new("targets", 1, 0), 0.0)])), "b a");
    let ids = Value::Matrix(Matrix::new(array![[2.0], [0.0], [7.0]]));
    assert_eq!(labels(sheet.with_values([("targets".into(), ids)])), "c a ?");
}
