//! Each backward kernel against finite differences. The loss is a random mix of the result's
//! cells, so that mix is `d_result`.

use ndarray::{Array2, ArrayView2};

use super::{assert_close, for_seeds, matrix, slope};
use crate::compute::attention::shift_backward;
use crate::compute::softmax::softmax_backward;
use crate::compute::*;

type Matrix = Array2<f64>;

#[track_caller]
fn check<const N: usize>(
    inputs: [&Matrix; N],
    gradients: [&Matrix; N],
    d_result: &Matrix,
    forward: impl Fn([ArrayView2<f64>; N]) -> Matrix,
) {
    for (which, gradient) in gradients.into_iter().enumerate() {
        let expected = Array2::from_shape_fn(inputs[which].dim(), |place| {
            slope(|nudge| {
                let mut nudged = inputs.map(Matrix::clone);
                nudged[which][place] += nudge;
                (forward(nudged.each_ref().map(|input| input.view())) * d_result).sum()
            })
        });
        assert_close(gradient, &expected, 1e-6);
    }
}

#[test]
fn product_and_bias() {
    for_seeds(4, |random, [a, b, c]| {
        let [left, right, bias, d] =
            [(a, b), (b, c), (1, c), (a, c)].map(|(rows, columns)| matrix(random, rows, columns));
        let (mut d_right, mut d_bias) = (Array2::zeros((b, c)), Array2::zeros((1, c)));
        let d_left = product_backward(left.view(), &Packed::new(right.t()), d.view(), &mut d_right);
        bias_backward(d.view(), &mut d_bias);
        check([&left, &right, &bias], [&d_left, &d_right, &d_bias], &d, |[left, right, bias]| {
            product(left, right) + bias
        });
    });
}

#[test]
fn softmax_shift_and_relu() {
    for_seeds(4, |random, [queries, memory, _]| {
        let [x, d] = [(); 2].map(|()| matrix(random, queries, memory - 1 + queries));
        let weights = |[x]: [ArrayView2<f64>; 1]| softmax(mask_future(x).view());
        check([&x], [&softmax_backward(weights([x.view()]).view(), d.clone())], &d, weights);
        check([&x], [&shift_backward(d.view())], &d, |[x]| shift(x));
        check([&x], [&relu_backward(relu(x.view()).view(), d.clone())], &d, |[x]| relu(x));
    });
}

#[test]
fn norm() {
    for_seeds(4, |random, [tokens, width, _]| {
        let [x, d, gain, bias] = [tokens, tokens, 1, 1].map(|rows| matrix(random, rows, width + 1));
        let [mut d_gain, mut d_bias] = [(); 2].map(|()| Array2::zeros(gain.dim()));
        let parts = norm_parts(x.view());
        let d_x = layer_norm_backward(&parts, gain.view(), d.clone(), &mut d_gain, &mut d_bias);
        check([&x, &gain, &bias], [&d_x, &d_gain, &d_bias], &d, |[x, gain, bias]| {
            layer_norm(x, gain, bias)
        });
    });
}

#[test]
fn look_up_and_loss() {
    for_seeds(4, |random, [tokens, vocabulary, _]| {
        let [table, d] = [vocabulary, tokens].map(|rows| matrix(random, rows, vocabulary));
        let ids: Vec<usize> = (0..tokens).map(|_| random.below(vocabulary)).collect();
        let mut d_table = Array2::zeros(table.dim());
        look_up_backward(&ids, d.view(), &mut d_table);
        check([&table], [&d_table], &d, |[table]| look_up(table, &ids));

        let (logits, ones) = (d, Array2::ones((tokens, 1)));
        let d_logits = negative_log_likelihood_backward(logits.view(), &ids);
        check([&logits], [&d_logits], &ones, |[logits]| negative_log_likelihood(logits, &ids));
    });
}

#[test]
fn attention() {
    const HEADS: usize = 2;
    let forward = |[content, position, k, r, v]: [ArrayView2<f64>; 5]| {
        let ([k, r, v], mut weights) = ([k.t(), r.t(), v.view()].map(Packed::new), Vec::new());
        let context = Context { keys: k.view(), positions: r.view(), values: v.view() };
        let queries = Queries { content: content.view(), position: position.view() };
        (attend(queries, context, HEADS, |head| weights.push(head)), weights)
    };
    for_seeds(3, |random, [queries, memory, width]| {
        let keys = memory - 1 + queries;
        let inputs = [queries, queries, keys, keys, keys].map(|n| matrix(random, n, HEADS * width));
        let d_mixed = matrix(random, queries, HEADS * width);
        let views @ [content, position, k, r, v] = inputs.each_ref().map(|input| input.view());
        let transposed = Context { keys: k, positions: r, values: v.t() };
        let asked = Queries { content, position };
        let d = attend_backward(asked, transposed, &forward(views).1, d_mixed.view());
        let Context { keys, positions, values } = &d.context;
        let gradients = [&d.content, &d.position, keys, positions, values];
        check(inputs.each_ref(), gradients, &d_mixed, |inputs| forward(inputs).0);
    });
}
