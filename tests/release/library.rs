//! A program that uses every public item of the released library still compiles and agrees.

use std::fmt::Debug;
use std::iter::Sum;
use std::process::ExitCode;

use byhand::compute::{self, Layout, Real, Terms};
use ndarray::{Array2, ArrayView1, ArrayView2, NdFloat, array};

type View<'a, T> = ArrayView2<'a, T>;
type Unary<T> = fn(View<T>) -> Array2<T>;
type Binary<T> = fn(View<T>, View<T>) -> Array2<T>;
type Ternary<T> = fn(View<T>, View<T>, View<T>) -> Array2<T>;
type WithIds<T> = fn(View<T>, &[usize]) -> Array2<T>;
type Scoring<T> = fn(View<T>, View<T>, View<T>, View<T>, View<T>) -> Terms<T>;

fn signatures<T: Real>() {
    let _: fn(f64) -> T = T::of;
    let _: Unary<T> = compute::mask_future::<T>;
    let _: Unary<T> = compute::relu::<T>;
    let _: Unary<T> = compute::shift::<T>;
    let _: Unary<T> = compute::softmax::<T>;
    let _: Binary<T> = compute::product::<T>;
    let _: Binary<T> = compute::rotate::<T>;
    let _: Ternary<T> = compute::layer_norm::<T>;
    let _: WithIds<T> = compute::look_up::<T>;
    let _: WithIds<T> = compute::negative_log_likelihood::<T>;
    let _: Scoring<T> = compute::terms::<T>;
    let _: fn(usize, usize) -> Array2<T> = compute::distances::<T>;
    let _: fn(ArrayView1<T>, usize, T, Layout) -> Array2<T> = compute::sinusoids::<T>;

    // A new field or variant would break a program that builds or matches these.
    let _ = |[a, b, c, d]: [Array2<T>; 4]| Terms { a, b, c, d };
    let _ = |layout: Layout| match layout {
        Layout::Interleaved | Layout::Halves => (),
    };

    fn is_float<T: NdFloat + Sum>() {}
    fn is_value<T: Clone + Debug + PartialEq + Send + Sync>() {}
    fn is_choice<T: Copy + Debug + Eq + Send + Sync>() {}
    is_float::<T>();
    is_value::<Terms<T>>();
    is_choice::<Layout>();
}

#[test]
fn signatures_are_kept() {
    let _: fn() -> ExitCode = byhand::run;
    signatures::<f32>();
    signatures::<f64>();
}

fn assert_close(current: Array2<f64>, released: Array2<f64>) {
    let is_close = current.iter().zip(&released).all(|(a, b)| a == b || (a - b).abs() < 1e-6);
    assert!(current.dim() == released.dim() && is_close, "was {released}, and is now {current}");
}

/// Arguments of one type could change places, and the signatures would not show it.
#[test]
fn arguments_keep_their_order_and_meaning() {
    let (x, y) = (array![[1.0, -2.0], [0.0, 3.0]], array![[0.0, 1.0], [1.0, 0.0]]);
    let (u, v) = (array![[2.0, 1.0]], array![[0.0, 5.0]]);
    let (x, y, u, v) = (x.view(), y.view(), u.view(), v.view());

    assert_close(compute::product(x, y), array![[-2.0, 1.0], [3.0, 0.0]]);
    assert_close(compute::rotate(x, y), array![[1.0, -2.0], [-3.0, 0.0]]);
    assert_close(compute::relu(x), array![[1.0, 0.0], [0.0, 3.0]]);
    assert_close(compute::look_up(x, &[1]), array![[0.0, 3.0]]);
    assert_close(compute::shift(x), array![[-2.0, 0.0], [0.0, 3.0]]);
    assert_close(compute::mask_future(x), array![[1.0, f64::NEG_INFINITY], [0.0, 3.0]]);
    assert_close(compute::softmax(u), array![[0.731_059, 0.268_941]]);
    assert_close(compute::negative_log_likelihood(u, &[1]), array![[1.313_262]]);
    assert_close(compute::layer_norm(u, u, v), array![[1.999_960, 4.000_020]]);
    assert_close(compute::layer_norm(v, u, v), array![[-1.999_998, 5.999_999]]);
    assert_close(compute::distances(2, 3), array![[1.0, 0.0, -1.0], [2.0, 1.0, 0.0]]);

    let waves = |layout| compute::sinusoids(array![1.0].view(), 4, 100.0, layout);
    assert_close(waves(Layout::Interleaved), array![[0.841_471, 0.540_302, 0.099_833, 0.995_004]]);
    assert_close(waves(Layout::Halves), array![[0.841_471, 0.099_833, 0.540_302, 0.995_004]]);

    let terms = compute::terms(array![[1.0, 2.0]].view(), x, y, u, v);
    assert_close(terms.a, array![[-3.0, 6.0]]);
    assert_close(terms.b, array![[2.0, 1.0]]);
    assert_close(terms.c, array![[0.0, 3.0]]);
    assert_close(terms.d, array![[5.0, 0.0]]);
}
