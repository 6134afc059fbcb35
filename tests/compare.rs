//! `compare`, through the real binary. `fixtures/code` has the scripts that made its arrays.

pub mod support;

use std::fs::File;

use serde_json::{Value, json};
use support::{Home, fixture, words};

fn compare(lesson: &str, file: &Value) -> (i32, Value) {
    compare_with(lesson, file, "")
}

fn compare_with(lesson: &str, file: &Value, options: &str) -> (i32, Value) {
    let home = Home::with("mine.json", file.to_string());
    home.report(&[&["compare", lesson, "mine.json"][..], &words(options)].concat())
}

fn printed(lesson: &str, file: &Value) -> String {
    let output = Home::with("mine.json", file.to_string()).run(&["compare", lesson, "mine.json"]);
    String::from_utf8(output.stdout).unwrap()
}

fn implementations(set: &str) -> Vec<Value> {
    serde_json::from_reader(File::open(fixture(&format!("code/{set}.json"))).unwrap()).unwrap()
}

fn implementation(name: &str) -> Value {
    let mut all = ["reported", "kinds"].into_iter().flat_map(implementations);
    all.find(|case| case["name"] == name).unwrap()["file"].clone()
}

/// Each reference case as its lesson and one object of inputs and results.
fn cases() -> Vec<(String, Value)> {
    let cases: Vec<Value> =
        serde_json::from_reader(File::open(fixture("lessons.json")).unwrap()).unwrap();
    let merged = |case: &Value| {
        let parts =
            ["inputs", "expected"].iter().flat_map(|part| case[part].as_object().unwrap().clone());
        (case["lesson"].as_str().unwrap().to_owned(), Value::Object(parts.collect()))
    };
    cases.iter().map(merged).collect()
}

fn case(lesson: &str) -> Value {
    cases().into_iter().find(|(id, _)| id == lesson).unwrap().1
}

fn mapped(value: &Value, change: &dyn Fn(Option<f64>) -> Value) -> Value {
    match value {
        Value::Object(values) => {
            values.iter().map(|(name, v)| (name.clone(), mapped(v, change))).collect()
        }
        Value::Array(values) => values.iter().map(|value| mapped(value, change)).collect(),
        Value::String(_) => value.clone(),
        _ => change(value.as_f64()),
    }
}

fn check_each(set: &str, is_right: bool) {
    for case in implementations(set).iter().filter(|case| case["first"].is_null() == is_right) {
        let (status, report) = compare(case["lesson"].as_str().unwrap(), &case["file"]);
        let context = format!("{}: {report}", case["name"]);
        assert_eq!((status, &report["first"]), (i32::from(!is_right), &case["first"]), "{context}");
        let slips = report["slips"].as_array().unwrap();
        assert!(
            case.get("slip").map_or(slips.is_empty(), |slip| slips.contains(slip)),
            "{context}"
        );
        for (name, choice) in case["conventions"].as_object().into_iter().flatten() {
            assert_eq!(
                report["conventions"][name].to_string().trim_matches('"'),
                choice,
                "{context}"
            );
        }
        let lists = ["inputs", "matching", "differing"]
            .map(|list| report[list].as_array().unwrap().clone());
        for name in case["file"].as_object().unwrap().keys() {
            assert_eq!(
                lists.concat().iter().filter(|listed| *listed == name).count(),
                1,
                "{context}"
            );
        }
    }
}

#[test]
fn right_code_is_cleared_under_its_conventions() {
    check_each("reported", true);
    check_each("kinds", true);
}

#[test]
fn reported_bugs_are_caught_and_named() {
    check_each("reported", false);
}

#[test]
fn each_kind_of_bug_is_caught_and_named() {
    check_each("kinds", false);
}

#[test]
fn pytorch_and_transformers_are_cleared() {
    for (lesson, file, conventions) in [
        (
            "heads",
            "multihead-default",
            json!({"heads": 3, "axes": "sequence-first", "weights": "out-in"}),
        ),
        ("heads", "multihead-padded", json!({"mask": "file", "biases": "bq bk bv bo"})),
        ("attention", "multihead-causal", json!({"heads": 3, "axes": "batch-first"})),
        ("attention", "sdpa-causal", json!({"heads": 4, "mask": "causal", "start": "Q K V"})),
        ("heads", "sdpa-grouped-bf16", json!({"kv_heads": 2, "precision": "bf16"})),
        ("attention", "sdpa-padded-f16", json!({"mask": "file", "precision": "f16"})),
        ("rope", "llama", json!({"heads": 4, "kv_heads": 2, "rope": "halves"})),
        ("rope", "llama-left-padded-bf16", json!({"mask": "causal+file"})),
    ] {
        let path = fixture(&format!("code/{file}.safetensors"));
        let (status, report) = Home::default().report(&["compare", lesson, &path]);
        assert_eq!((status, &report["skipped"]), (0, &json!({})), "{file}: {report}");
        for (name, choice) in conventions.as_object().unwrap() {
            assert_eq!(&report["conventions"][name], choice, "{file}");
        }
    }
}

#[test]
fn narrow_floats_leave_no_room_for_a_bug() {
    let path = fixture("code/llama-left-padded-bf16.safetensors");
    for wrong in ["scale=0.4", "base=100", "rope=neighbours"] {
        let (status, report) = Home::default().report(&["compare", "rope", &path, "--set", wrong]);
        assert_eq!((status, &report["first"]), (1, &json!("P")), "{wrong}");
    }
}

#[test]
fn a_fixed_convention_makes_any_other_a_difference() {
    let causal = implementation("causal-correct");
    assert_eq!(compare_with("attention", &causal, "--set mask=causal").0, 0);
    assert_eq!(compare_with("attention", &causal, "--set mask=none").1["first"], "Z");
    let open = implementation("qkv-only-correct");
    assert_eq!(compare_with("attention", &open, "--set mask=causal").1["slips"][0], "no-mask");
    let (status, report) =
        compare_with("heads", &implementation("mha-seq-first-correct"), "--set heads=2");
    assert_eq!((status, &report["slips"]), (1, &json!(["other-convention"])));
    let refusal = Home::default().refusal(&words("compare attention mine.json --set mask=casual"));
    assert!(refusal.contains("causal"), "{refusal}");
}

#[test]
fn an_array_that_cannot_be_checked_leaves_no_all_clear() {
    let mut file = implementation("heads-view-with-biases");
    file.as_object_mut().unwrap().retain(|name, _| name != "O" && name != "Wo");
    let (status, report) = compare("heads", &file);
    assert_eq!((status, &report["skipped"]), (2, &json!({"Y": "it cannot be checked without Wo"})));
    assert!(!printed("heads", &file).contains("No difference"));
}

#[test]
fn a_fault_is_placed_by_sequence_head_and_cell() {
    let (_, report) = compare("attention", &implementation("attention: spoiled"));
    let place = ["batch", "head", "cell", "index"].map(|field| report[field].clone());
    assert_eq!(place, [json!(1), json!(2), json!("P[3,0]"), json!([1, 2, 3, 0])]);
}

#[test]
fn a_difference_without_a_name_is_described_and_worked() {
    let text = printed("heads", &implementation("attention: hot"));
    assert!(text.contains("scores 1.7 times as large"), "{text}");

    let mut file = Home::default().json(&["show", "xl-layer"])["matrices"].clone();
    file["BD1"] = mapped(&file["BD1"], &|number| json!(number.map(|number| 3.0 * number)));
    let text = printed("xl-layer", &file);
    assert!(text.contains("the right one times 3") && text.contains("moved into place"), "{text}");
    assert!(!text.split_once("working").unwrap().1.contains("dropped"), "{text}");
}

#[test]
fn every_lessons_own_numbers_are_cleared() {
    let home = Home::default();
    for lesson in home.lessons() {
        let (status, report) = compare(&lesson, &home.json(&["show", &lesson, "--seed", "3"]));
        assert_eq!((status, &report["skipped"]), (0, &json!({})), "{lesson}: {report}");
    }
}

#[test]
fn a_table_of_sinusoids_may_stand_alone_or_be_longer_than_the_text() {
    let row = |p: f64| [p.sin(), p.cos(), (p / 100.0).sin(), (p / 100.0).cos()];
    let table = json!([0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(row));
    assert_eq!(compare("positions", &json!({"PE": table})).0, 0);
    let (status, report) =
        compare("positions", &json!({"PE": table, "E": [[1, 2, 3, 4], [4, 3, 2, 1]]}));
    assert_eq!(
        (status, &report["conventions"]["harmless"]),
        (0, &json!("only the first 2 rows of PE used"))
    );
}

#[test]
fn positions_added_along_the_batch_are_caught_once_the_axes_are_fixed() {
    let (first, second) = ([0.0, 1.0], [1f64.sin(), 1f64.cos()]);
    let file = json!({"E": vec![[[0, 0]; 3]; 2], "X": [vec![first; 3], vec![second; 3]]});
    assert_eq!(compare("positions", &file).1["conventions"]["axes"], "sequence-first");
    assert_eq!(compare_with("positions", &file, "--set axes=batch-first").1["first"], "X");
}

#[test]
fn gelu_and_silu_are_conventions() {
    // Of 1 and -1: GELU by erf, GELU by tanh, and SiLU.
    for outputs in [[0.841345, -0.158655], [0.841192, -0.158808], [0.731059, -0.268941]] {
        let identity = [[1, 0], [0, 1]];
        let file = json!({"N": [[1, -1]], "W1": identity, "W2": identity, "F": [outputs]});
        let (status, report) = compare("block", &file);
        assert_eq!((status, &report["conventions"]["activation"]), (0, &json!("smooth")));
        assert_eq!(compare_with("block", &file, "--set activation=relu").1["first"], "F");
    }
}

#[test]
fn six_heads_may_have_the_slopes_of_alibis_own_code() {
    let scores = |slope: f64| json!([[0, null], [-slope, 0]]);
    let zeros = [[0; 12]; 2];
    let mut slopes = [0.25, 0.0625, 0.015625, 0.00390625, 0.5, 0.125];
    let file =
        |slopes: [f64; 6]| json!({"heads": 6, "Q": zeros, "K": zeros, "Z": slopes.map(scores)});
    let (status, report) = compare("alibi", &file(slopes));
    assert_eq!((status, &report["conventions"]["slope"]), (0, &json!("paper")), "{report}");
    slopes.swap(4, 5);
    assert_eq!(compare("alibi", &file(slopes)).0, 1);
}

#[test]
fn a_mask_that_forgets_the_memory_is_not_called_needless() {
    let mut scores = Home::default().json(&["show", "memory"])["matrices"]["Z"].clone();
    for (query, row) in scores.as_array_mut().unwrap().iter_mut().enumerate() {
        row.as_array_mut().unwrap()[query + 1..].fill(Value::Null);
    }
    assert_eq!(compare("memory", &json!({"Z": scores})).1["slips"], json!(["no-memory-offset"]));
}

#[test]
fn an_instructors_lesson_takes_a_batch_and_keeps_its_slips() {
    let lesson = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/shaw.toml");
    let home = Home::default();
    let shown = home.json(&["show", lesson, "--seed", "5"]);
    let mut file = json!({});
    for name in ["X", "Wq", "Wk", "Wv", "Rk", "Rv", "V", "P", "O"] {
        file[name] = shown["matrices"][name].clone();
    }
    for name in ["X", "V", "P", "O"] {
        file[name] = json!([file[name], file[name]]);
    }
    assert_eq!(compare(lesson, &file).0, 0);
    file["Vp"] = file["V"].clone();
    assert_eq!(compare(lesson, &file).1["slips"][0], "offset-values-missing");
}

#[test]
fn it_accepts_every_reference_case_in_single_precision() {
    for (lesson, file) in cases() {
        let single = mapped(&file, &|number| json!(number.map(|number| number as f32)));
        let (status, report) = compare(&lesson, &single);
        assert_eq!((status, &report["first"]), (0, &Value::Null), "{lesson}: {report}");
        assert_eq!(report["unknown"], json!([]));
    }
}

#[test]
fn it_takes_the_forms_that_implementations_write() {
    let mut file = case("xl");
    file["dist"] = json!([3, 2, 1, 0]);
    file["u"] = json!([[1], [0], [-1], [0]]);
    file["Q"] = json!([[file["Q"]]]);
    file["attn_mask"] = json!([1, 1]);
    let (status, report) = compare("xl", &file);
    assert_eq!((status, &report["unknown"]), (0, &json!(["attn_mask"])), "{report}");

    for masked in [json!(-1e4), json!(f32::MIN), json!("-inf")] {
        let file = mapped(&case("shift"), &|number| number.map_or(masked.clone(), Value::from));
        assert_eq!(compare("shift", &file).0, 0, "{masked}");
    }
    let mut file = case("teacher-forcing");
    file["targets"] =
        file["targets"].as_array().unwrap().iter().map(|row| row[0].clone()).collect();
    assert_eq!(compare("teacher-forcing", &file).0, 0);
}

#[test]
fn it_finds_the_first_difference_and_its_slip() {
    let found = |lesson: &str, file: &Value| {
        let (status, report) = compare(lesson, file);
        assert_eq!(status, 1);
        (report["first"].clone(), report["slips"].clone())
    };
    let mut file = case("xl");
    file["Z"] = file["S"].clone();
    file["O"] = json!([0, 0, 0, 0]);
    assert_eq!(found("xl", &file), (json!("Z"), json!(["no-scale"])));

    // The weights of the unscaled scores, with nothing before them.
    let file = json!({"P": [0.022116, 0.213926, 0.092347, 0.671611]});
    assert_eq!(found("xl", &file), (json!("P"), json!(["no-scale"])));

    let file = mapped(&case("shift"), &|number| json!(number.unwrap_or(0.0)));
    assert_eq!(found("shift", &file), (json!("Z"), json!(["mask-zero"])));

    assert_eq!(found("xl", &json!({"A": [1, 5, 2, 3.01]})), (json!("A"), json!([])));
    assert_eq!(found("xl", &json!({"A": [1, 5, 2]})), (json!("A"), json!([])));
    assert_eq!(found("xl", &json!({"A": [1, 5, null, 3]})), (json!("A"), json!([])));
}

#[test]
fn it_refuses_what_it_cannot_judge() {
    let home = Home::default();
    let files = [
        (r#"{"u": [1, 0, 0, 0], "scores": [1]}"#, "no result to compare"),
        (r#"{"u": [1, 0, 0], "C": [1, 2, 3, 4]}"#, "u: expected 4 columns"),
        (r#"{"u": [1, 0, 0, NaN], "C": [1, 2, 3, 4]}"#, "must be finite"),
    ];
    for (text, cause) in files {
        home.write("mine.json", text);
        let message = home.refusal(&["compare", "xl", "mine.json"]);
        assert!(message.contains(cause) && message.contains("mine.json"), "{message}");
    }
}

#[test]
fn an_array_that_the_lesson_has_no_use_for_may_be_anything() {
    let cube = json!([[[1], [2]], [[3], [4]]]);
    let (status, _) = compare("xl", &json!({"junk": cube, "q": [1, -1, 1, 0]}));
    assert_eq!(status, 0);
    let (status, report) = compare("xl", &json!({"q": cube}));
    assert_eq!((status, &report["first"]), (1, &json!("q")));
}
