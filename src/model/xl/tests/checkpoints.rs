use std::io::Cursor;

use serde_json::{Value, json};

use super::{ODD, lively};
use crate::compute::tests::assert_close;
use crate::model::*;
use crate::random::Random;

const QKV: &str = "layers.1.dec_attn.qkv_net.weight";

fn written(weights: &Weights, precision: Precision) -> Vec<u8> {
    let mut bytes = Vec::new();
    weights.write(&mut bytes, precision).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Result<Weights, CheckpointError> {
    Checkpoint::new(Cursor::new(bytes))?.weights()
}

/// A good file, after `edit` has had its header and its data.
fn edited(edit: impl FnOnce(&mut Value, &mut Vec<u8>)) -> Vec<u8> {
    let file = written(&lively(ODD, false), Precision::Single);
    let (length, rest) = file.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let (mut header, mut data) = (serde_json::from_slice(header).unwrap(), data.to_vec());
    edit(&mut header, &mut data);
    let header = header.to_string().into_bytes();
    [(header.len() as u64).to_le_bytes().to_vec(), header, data].concat()
}

fn tensors(header: &mut Value) -> &mut serde_json::Map<String, Value> {
    header.as_object_mut().unwrap()
}

#[test]
fn weights_come_back_as_they_were_saved() {
    for tied in [true, false] {
        let mut weights = lively(ODD, tied);
        assert_eq!(read(&written(&weights, Precision::Single)).unwrap(), weights);
        let mut halved = read(&written(&weights, Precision::Half)).unwrap();
        for (half, single) in halved.tensors_mut().into_iter().zip(weights.tensors_mut()) {
            assert_close(half, single, 5e-4);
        }
    }
    let cells: usize = lively::<f32>(ODD, true).tensors_mut().iter().map(|t| t.len()).sum();
    assert_eq!(ODD.parameters(), cells);
}

#[test]
fn bf16_is_read_as_the_upper_half_of_f32() {
    let file = edited(|header, data| {
        *data = data.chunks(4).flat_map(|cell| [cell[2], cell[3]]).collect();
        for tensor in tensors(header).values_mut().filter(|tensor| tensor["dtype"] == "F32") {
            tensor["dtype"] = json!("BF16");
            tensor["data_offsets"] =
                json!([0, 1].map(|end| tensor["data_offsets"][end].as_u64().unwrap() / 2));
        }
    });
    let mut expected = lively::<f32>(ODD, false);
    for tensor in expected.tensors_mut() {
        tensor.mapv_inplace(|cell| f32::from_bits(cell.to_bits() & 0xffff_0000));
    }
    assert_eq!(read(&file).unwrap(), expected);
}

#[test]
fn the_output_table_and_the_frequencies_are_optional() {
    // They leave gaps between the other tensors.
    let file = edited(|header, _| {
        tensors(header).remove("crit.out_layers.0.weight");
        tensors(header).remove("pos_emb.inv_freq");
    });
    assert_eq!(read(&file).unwrap().shared.output, None);
}

#[test]
fn each_fault_is_named_with_its_tensor() {
    let set =
        |name: &str, field: &str, value: Value| edited(|header, _| header[name][field] = value);
    let copy = |name: &str| edited(|header, _| header[name] = header[QKV].clone());
    let last = "layers.1.pos_ff.layer_norm.weight";
    let cases: [(Vec<u8>, &[&str]); 18] = [
        (vec![], &["empty"]),
        (b"To be, or not to be".into(), &["not a safetensors"]),
        (b"PK\x03\x04 and so on".into(), &["torch.save"]),
        (b"version https://git-lfs".into(), &["Git LFS"]),
        (b"\xff\xff\xff\xff\xff\xff\xff\xff{}".into(), &["header claims", "limit"]),
        (edited(|_, _| ())[..100].into(), &["cut short", "header"]),
        (edited(|_, data| data.truncate(data.len() - 1)), &["cut short", last]),
        (edited(|_, data| data.iter_mut().rev().take(4).for_each(|b| *b = 0xff)), &["NaN", last]),
        (edited(|header, _| _ = tensors(header).remove(QKV)), &["missing", QKV]),
        (set(QKV, "shape", json!([8, 36])), &[QKV, "[8, 36]", "[36, 8]"]),
        (set(QKV, "dtype", json!("I32")), &[QKV, "I32"]),
        (set(QKV, "dtype", json!("F16")), &[QKV, "1152 bytes", "576"]),
        (set(QKV, "shape", json!(null)), &[QKV, "lacks a valid"]),
        (set(QKV, "data_offsets", json!([0, 1152])), &["shares its bytes"]),
        (set("word_emb.emb_layers.0.weight", "shape", json!([50_000, 8])), &["tokens are bytes"]),
        (set("r_w_bias", "shape", json!([3, u64::MAX])), &["r_w_bias", "from 1 to 4096"]),
        (copy("layers.99999999999.x"), &["number of layers", "from 1 to 64"]),
        (copy("word_emb.emb_projs.0\x1b"), &["emb_projs.0\\u{1b}", "not part of"]),
    ];
    for (file, words) in cases {
        let message = read(&file).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{words:?} in {message}");
    }
}

#[test]
fn a_damaged_header_never_panics_and_a_cut_file_never_loads() {
    let (good, mut random) = (edited(|_, _| ()), Random::new(0));
    for _ in 0..200 {
        assert!(read(&good[..random.below(good.len())]).is_err());
        let mut damaged = good.clone();
        damaged[random.below(2500)] = *random.pick(b"0123456789-[],\"\xff");
        assert!(read(&damaged).ok().is_none_or(|weights| weights.sizes == ODD));
    }
}

#[test]
fn a_failed_save_leaves_the_old_checkpoint_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (path, weights) = (folder.path().join("model.safetensors"), lively::<f32>(ODD, true));
    weights.save(&path, Precision::Single).unwrap();
    let mut huge = weights.clone();
    huge.layers[1].wk[[0, 0]] = 1e6;
    assert!(huge.save(&path, Precision::Half).unwrap_err().to_string().contains(QKV));
    assert_eq!(Checkpoint::open(&path).unwrap().weights().unwrap(), weights);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
