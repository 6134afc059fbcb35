//! A worked example of every known slip.

use super::{cell, marker, named};
use crate::marking::Marker;

const IDENTITY: &str = "1,0,0,0;0,1,0,0;0,0,1,0;0,0,0,1";

/// Each slip must be named for every cell of its row that is not also the right one.
fn assert_row(marker: &Marker, name: &str, row: usize, right: &[f64], slips: &[(&str, &[f64])]) {
    for (column, &value) in right.iter().enumerate() {
        let address = format!("{name}[{row},{column}]");
        assert!(marker.is_right(&cell(marker, &address), value), "{address} is {value}");
        for (id, values) in slips.iter().filter(|(_, values)| values[column] != value) {
            let found = named(marker, &address, values[column]);
            assert!(found.contains(&id.to_string()), "{id} in {address}, but found {found:?}");
        }
    }
}

fn assert_first(marker: &Marker, address: &str, slips: &[(&str, f64)]) {
    for &(id, answer) in slips {
        assert_eq!(
            named(marker, address, answer).first().map(String::as_str),
            Some(id),
            "{answer}"
        );
    }
}

#[test]
fn sinusoids_of_position_3() {
    let slips: [(&str, &[f64]); 6] = [
        ("degrees", &[0.0523, 0.9986, 0.0005, 1.0]),
        ("column-as-pair", &[0.1411, 0.9996, 0.0003, 1.0]),
        ("exponent-undoubled", &[0.1411, -0.99, 0.2955, 0.9553]),
        ("frequency-multiplied", &[0.1411, -0.99, -0.9998, -0.0221]),
        ("token-parity", &[-0.99, -0.99, 0.9996, 0.9996]),
        ("other-layout", &[0.1411, 0.03, -0.99, 0.9996]),
    ];
    let right = [0.1411, -0.99, 0.03, 0.9996];
    assert_row(&marker("xl", 4, &[]), "R", 0, &right, &slips);
    assert_row(&marker("positions", 4, &[("E", IDENTITY)]), "PE", 3, &right, &slips);
}

#[test]
fn distances() {
    let slips = [("absolute-position", 0.0), ("distance-reversed", -3.0), ("off-by-one", 4.0)];
    assert_first(&marker("xl", 2, &[]), "dist[0]", &slips);

    let memory = marker("memory", 2, &[("M", IDENTITY), ("X", IDENTITY)]);
    assert!(memory.is_right(&cell(&memory, "dist[1,0]"), 5.0));
    assert_first(&memory, "dist[1,0]", &[("no-memory-offset", 1.0), ("no-shift", 7.0)]);
}

#[test]
fn a_missing_shift_is_right_in_the_last_row_only() {
    let marker = marker("shift", 2, &[("table", "1,2,3,4;5,6,7,8;9,10,11,12;13,14,15,16")]);
    assert_first(&marker, "BD[1,0]", &[("no-shift", 5.0)]);
    assert!(marker.is_right(&cell(&marker, "BD[3,0]"), 13.0));
}

#[test]
fn terms_and_products() {
    // q = [1, -1, 1, 0], and the row of Rp for "cat" is [0.4932, -0.0905, -1.9091, 0.8893].
    let marker = marker("xl", 4, &[]);
    let in_b = [
        ("sign", -1.5064),
        ("product-missing", 0.5837),
        ("unprojected", 1.3454),
        ("transposed", -0.9264),
    ];
    assert_first(&marker, "B[0,1]", &in_b);
    assert_first(&marker, "D[0,1]", &[("u-v-swapped", 2.4022)]);
    assert_first(&marker, "S[0,1]", &[("term-missing", 3.6746), ("term-missing", -3.144)]);
}

#[test]
fn heads_split_by_a_plain_reshape() {
    let marker = marker("heads", 2, &[("X", "1,2,3,4;5,6,7,8"), ("Wq", IDENTITY)]);
    assert_row(&marker, "Q1", 1, &[5.0, 6.0], &[("heads-reshaped", &[3.0, 4.0])]);
}

#[test]
fn scale_mask_and_softmax() {
    let scores = [("X", "1,0,0,0;0,1,0,0;0,0,1,0"), ("S", "1,3,2;2,4,6;0,2,1")];
    let slips: [(&str, &[f64]); 7] = [
        ("no-scale", &[0.1192, 0.8808, 0.0]),
        ("scale-by-d", &[0.3775, 0.6225, 0.0]),
        ("scale-multiplied", &[0.018, 0.982, 0.0]),
        ("no-mask", &[0.09, 0.2447, 0.6652]),
        ("mask-zero", &[0.2447, 0.6652, 0.09]),
        ("softmax-columns", &[0.5065, 0.7311, 0.0]),
        ("no-exp", &[0.3333, 0.6667, 0.0]),
    ];
    assert_row(&marker("shift", 4, &scores), "P", 1, &[0.2689, 0.7311, 0.0], &slips);
}

#[test]
fn the_width_of_two_heads_of_four() {
    // Row 1 of the first head's scores is [2, 4].
    let (queries, keys) = ("0,0,0,0,0,0,0,0;2,4,0,0,0,0,0,0", "1,0,0,0,0,0,0,0;0,1,0,0,0,0,0,0");
    let settings =
        [("X", "1,0;0,1"), ("Wq", queries), ("Wk", keys), ("Wv", "1,0;0,1"), ("Wo", "1,0;0,1")];
    let slips: [(&str, &[f64]); 1] = [("scale-by-model-width", &[0.3302, 0.6698])];
    assert_row(&marker("heads", 4, &settings), "P1", 1, &[0.2689, 0.7311], &slips);
}

#[test]
fn layer_norm() {
    let settings = [("X", "1,2,3,6"), ("Y", "0,0,0,0"), ("gain1", "1,1,1,1"), ("bias1", "0,0,0,0")];
    let marker = marker("block", 4, &settings);
    assert!(marker.is_right(&cell(&marker, "N[0,3]"), 1.6036));
    assert_first(
        &marker,
        "N[0,3]",
        &[("sample-variance", 1.3887), ("no-root", 0.8571), ("no-centring", 3.2071)],
    );
}

#[test]
fn loss() {
    let marker = marker("teacher-forcing", 4, &[("text", "a b c"), ("p", "0.5;0.25;0.1")]);
    assert!(marker.is_right(&cell(&marker, "loss"), 1.4607));
    assert_first(
        &marker,
        "loss",
        &[("loss-summed", 4.382), ("log-base", 0.6344), ("log-base", 2.1073)],
    );
}

#[test]
fn heads_joined_by_the_same_reshape() {
    // With no queries a head averages its rows. Reshaped, the first head has [1, 2] and [3, 4].
    let settings = [("X", "1,2,3,4;5,6,7,8"), ("Wq", "0"), ("Wv", IDENTITY)];
    let slips: [(&str, &[f64]); 1] = [("heads-reshaped", &[2.0, 3.0, 2.0, 3.0])];
    assert_row(&marker("heads", 2, &settings), "O", 0, &[3.0, 4.0, 5.0, 6.0], &slips);
}
