//! The lessons and the real model are one computation.

use std::sync::Arc;

use ndarray::{ArrayView2, s};

use super::{Exercise, Setup, course};
use crate::model::{Model, Sizes, Span, Switches, Weights};
use crate::random::Random;
use crate::sheet::{Matrix, Value};

#[test]
fn a_one_layer_model_and_the_xl_layer_lesson_agree() {
    let sizes = Sizes { layers: 1, width: 6, heads: 2, head_width: 4, inner: 10 };
    let (mut weights, mut random) = (Weights::random(sizes, 1), Random::new(1));
    for tensor in weights.tensors_mut() {
        tensor.mapv_inplace(|_| random.between(-0.7, 0.7) as f32);
    }
    let model = Model::new(&weights);
    let pass =
        model.pass(b"the cat.", Span { segment: 4, memory: 3 }, Switches::default()).unwrap();

    let (layer, shared, rows) = (&weights.layers[0], &weights.shared, &pass.inputs[0]);
    let wide = |cells: ArrayView2<f32>| cells.mapv(f64::from);
    let given = [
        ("Wq", &layer.wq),
        ("Wk", &layer.wk),
        ("Wv", &layer.wv),
        ("Wr", &layer.wr),
        ("Wo", &layer.wo),
        ("u", &shared.u),
        ("v", &shared.v),
        ("gain1", &layer.gain1),
        ("bias1", &layer.bias1),
        ("W1", &layer.w1),
        ("b1", &layer.b1),
        ("W2", &layer.w2),
        ("b2", &layer.b2),
        ("gain2", &layer.gain2),
        ("bias2", &layer.bias2),
    ];
    let second_segment = [("M", rows.slice(s![1..4, ..])), ("X", rows.slice(s![4.., ..]))];
    let matrices =
        given.map(|(name, cells)| (name, cells.view())).into_iter().chain(second_segment);
    let mut values: Vec<_> = matrices
        .map(|(name, cells)| (name.to_owned(), Value::Matrix(Matrix::new(wide(cells)))))
        .collect();
    values.push(("layout".to_owned(), Value::Word("halves".to_owned())));
    let lesson = Arc::new(course::open("xl-layer").unwrap());
    let exercise = Exercise::new(lesson, &Setup { values, ..Setup::default() }).unwrap();

    let output = &exercise.sheet.matrix("H").unwrap().cells;
    let logits = output.dot(&wide(shared.output().t())) + wide(shared.output_bias.view());
    let gap =
        (logits - wide(pass.logits.slice(s![4.., ..]))).fold(0.0, |most, gap| gap.abs().max(most));
    assert!(gap < 1e-4, "the logits differ by {gap}");
}
