//! Checkpoints, under the tensor names of the Transformer-XL authors' PyTorch model.
//!
//! PyTorch stores a linear layer as `(outputs, inputs)`, the transpose of the lessons' `X @ W`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use ndarray::{Array2, ArrayView2, Axis, concatenate};

use super::forward::SINUSOID_BASE;
use super::weights::Shared;
use super::{BYTES, Layer, Model, Sizes, Weights};
use crate::compute::{head, wavelength_exponent};
use crate::tensor_file::{self, Error, Precision, Tensor, TensorFile};

const EMBEDDING: &str = "word_emb.emb_layers.0.weight";
const OUTPUT: &str = "crit.out_layers.0.weight";
const OUTPUT_BIAS: &str = "crit.out_layers.0.bias";
const U: &str = "r_w_bias";
const V: &str = "r_r_bias";
const FREQUENCIES: &str = "pos_emb.inv_freq";

const QKV: &str = "dec_attn.qkv_net.weight";
const WR: &str = "dec_attn.r_net.weight";
const WO: &str = "dec_attn.o_net.weight";
const GAIN1: &str = "dec_attn.layer_norm.weight";
const BIAS1: &str = "dec_attn.layer_norm.bias";
const W1: &str = "pos_ff.CoreNet.0.weight";
const B1: &str = "pos_ff.CoreNet.0.bias";
const W2: &str = "pos_ff.CoreNet.3.weight";
const B2: &str = "pos_ff.CoreNet.3.bias";
const GAIN2: &str = "pos_ff.layer_norm.weight";
const BIAS2: &str = "pos_ff.layer_norm.bias";

fn in_layer(layer: usize, name: &str) -> String {
    format!("layers.{layer}.{name}")
}

/// Every tensor of a model of these sizes, with its shape in the file.
fn shapes(sizes: Sizes) -> BTreeMap<String, Vec<usize>> {
    let Sizes { width, heads, head_width, inner, .. } = sizes;
    let joined = sizes.joined_width();
    let shared = [
        (EMBEDDING, vec![BYTES, width]),
        (OUTPUT, vec![BYTES, width]),
        (OUTPUT_BIAS, vec![BYTES]),
        (U, vec![heads, head_width]),
        (V, vec![heads, head_width]),
        (FREQUENCIES, vec![width.div_ceil(2)]),
    ];
    let each_layer = [
        (QKV, vec![3 * joined, width]),
        (WR, vec![joined, width]),
        (WO, vec![width, joined]),
        (GAIN1, vec![width]),
        (BIAS1, vec![width]),
        (W1, vec![inner, width]),
        (B1, vec![inner]),
        (W2, vec![width, inner]),
        (B2, vec![width]),
        (GAIN2, vec![width]),
        (BIAS2, vec![width]),
    ];
    let mut shapes = BTreeMap::from(shared.map(|(name, shape)| (name.to_owned(), shape)));
    for layer in 0..sizes.layers {
        shapes.extend(each_layer.clone().map(|(name, shape)| (in_layer(layer, name), shape)));
    }
    shapes
}

/// A file whose header describes a whole model within the limits.
pub struct Checkpoint<R> {
    file: TensorFile<R>,
    sizes: Sizes,
}

impl Model {
    /// The model trained on Shakespeare that `assets/README.md` describes.
    pub fn bundled() -> Self {
        static FILE: &[u8] = include_bytes!("../../../assets/shakespeare.safetensors");
        let checkpoint = Checkpoint::new(io::Cursor::new(FILE));
        checkpoint.and_then(Checkpoint::model).expect("the bundled checkpoint is whole")
    }
}

#[cfg(not(target_family = "wasm"))]
impl Checkpoint<File> {
    pub fn open(path: &Path) -> Result<Self, Error> {
        if !path.metadata()?.is_file() {
            return Err(Error::Foreign("it is a folder, a pipe or a device".into()));
        }
        Self::new(File::open(path)?)
    }
}

impl<R: Read + Seek> Checkpoint<R> {
    pub fn new(source: R) -> Result<Self, Error> {
        let file = TensorFile::open(source)?;
        let sizes = sizes_of(&file)?;
        sizes.check().map_err(|error| {
            let source = format!("the shapes of {EMBEDDING:?}, {U:?} and each layer's {W1:?}");
            Error::Sizes(format!("going by {source}, {error}"))
        })?;
        let shapes = shapes(sizes);
        for (name, expected) in shapes.iter().filter(|(name, _)| *name != FREQUENCIES) {
            match file.shape(name) {
                Some(shape) if shape != expected => return Err(misshapen(name, shape, sizes)),
                None if name != OUTPUT => return Err(missing(name)),
                _ => {}
            }
        }
        // Ignoring a projection or a softmax cluster would give wrong numbers without a word.
        if let Some(name) = file.names().iter().find(|&name| !shapes.contains_key(name)) {
            let fault = "is not part of a byte-level Transformer-XL with plain embeddings";
            return Err(Error::tensor(name, fault));
        }
        file.check_layout()?;
        Ok(Self { file, sizes })
    }

    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// The model ready to read text.
    pub fn model(mut self) -> Result<Model, Error> {
        let layers = (0..self.sizes.layers).map(|index| Ok(self.layer(index)?.packed()));
        let layers = layers.collect::<Result<_, Error>>()?;
        Ok(Model::from_parts(self.sizes, self.shared()?, layers))
    }

    /// The model ready to train.
    pub fn weights(mut self) -> Result<Weights, Error> {
        let layers = (0..self.sizes.layers).map(|index| self.layer(index));
        let layers = layers.collect::<Result<_, _>>()?;
        Ok(Weights { sizes: self.sizes, shared: self.shared()?, layers })
    }

    fn matrix(&mut self, name: &str, rows: usize) -> Result<Array2<f32>, Error> {
        let cells = self.file.read(name)?;
        Ok(Array2::from_shape_vec((rows, cells.len() / rows), cells).expect("shapes were checked"))
    }

    fn shared(&mut self) -> Result<Shared<f32>, Error> {
        let embedding = self.matrix(EMBEDDING, BYTES)?;
        let output = self.file.shape(OUTPUT).is_some().then(|| self.matrix(OUTPUT, BYTES));
        Ok(Shared {
            output: output.transpose()?.filter(|output| output != embedding),
            output_bias: self.matrix(OUTPUT_BIAS, 1)?,
            u: self.matrix(U, 1)?,
            v: self.matrix(V, 1)?,
            embedding,
        })
    }

    fn layer(&mut self, index: usize) -> Result<Layer<f32>, Error> {
        let (Sizes { width, inner, .. }, joined) = (self.sizes, self.sizes.joined_width());
        let mut read = |name: &str, rows: usize| self.matrix(&in_layer(index, name), rows);
        let by_rows = |matrix: ArrayView2<f32>| matrix.as_standard_layout().into_owned();
        let qkv = read(QKV, 3 * joined)?;
        let [wq, wk, wv] = [0, 1, 2].map(|third| by_rows(head(qkv.t(), third, 3)));
        Ok(Layer {
            wq,
            wk,
            wv,
            wr: by_rows(read(WR, joined)?.t()),
            wo: by_rows(read(WO, width)?.t()),
            w1: by_rows(read(W1, inner)?.t()),
            w2: by_rows(read(W2, width)?.t()),
            b1: read(B1, 1)?,
            b2: read(B2, 1)?,
            gain1: read(GAIN1, 1)?,
            bias1: read(BIAS1, 1)?,
            gain2: read(GAIN2, 1)?,
            bias2: read(BIAS2, 1)?,
        })
    }
}

fn sizes_of<R: Read + Seek>(file: &TensorFile<R>) -> Result<Sizes, Error> {
    let two_sides = |name: &str| match file.shape(name) {
        None => Err(missing(name)),
        Some(&[rows, columns]) => Ok((rows, columns)),
        Some(shape) => {
            Err(Error::tensor(name, format!("has shape {shape:?}, but must be a matrix")))
        }
    };
    let (vocabulary, width) = two_sides(EMBEDDING)?;
    if vocabulary != BYTES {
        let fault = format!("has {vocabulary} rows, but tokens are bytes, so it needs {BYTES}");
        return Err(Error::tensor(EMBEDDING, fault));
    }
    let (heads, head_width) = two_sides(U)?;
    let (inner, _) = two_sides(&in_layer(0, W1))?;
    let index = |name: &String| name.strip_prefix("layers.")?.split('.').next()?.parse().ok();
    let last: usize = file.names().iter().filter_map(index).max().unwrap_or(0);
    Ok(Sizes { layers: last.saturating_add(1), width, heads, head_width, inner })
}

fn missing(name: &str) -> Error {
    Error::tensor(name, "is missing; a byte-level Transformer-XL checkpoint has it")
}

/// Either the tensor or the one that gave the size may be at fault, so both are named.
fn misshapen(name: &str, shape: &[usize], sizes: Sizes) -> Error {
    let Sizes { width, heads, head_width, inner, .. } = sizes;
    let fault = format!(
        "has shape {shape:?}, but should have {:?}: {EMBEDDING:?} gives width {width}, {U:?} \
         gives {heads} heads of width {head_width}, and {:?} gives inner width {inner}",
        shapes(sizes)[name],
        in_layer(0, W1),
    );
    Error::tensor(name, fault)
}

impl Weights {
    /// Writes a file beside `path` and then renames it, so `path` never holds half a checkpoint.
    #[cfg(not(target_family = "wasm"))]
    pub fn save(&self, path: &Path, precision: Precision) -> Result<(), Error> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Made by `File::create_new`, it gets the usual permissions and not a temporary file's.
        let draft = tempfile::Builder::new()
            .prefix(".byhand-")
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        self.write(io::BufWriter::new(draft.as_file()), precision)?;
        draft.as_file().sync_all()?;
        draft.persist(path).map_err(io::Error::from)?;
        Ok(())
    }

    pub fn write(&self, out: impl io::Write, precision: Precision) -> Result<(), Error> {
        let (shared, width) = (&self.shared, self.sizes.width);
        let frequencies = Array2::from_shape_fn((1, width.div_ceil(2)), |(_, pair)| {
            SINUSOID_BASE.powf(-wavelength_exponent(pair, width)) as f32
        });
        let joined = |w: &Layer<f32>| concatenate![Axis(1), w.wq, w.wk, w.wv];
        let qkv: Vec<_> = self.layers.iter().map(joined).collect();
        let mut tensors = vec![
            (EMBEDDING.to_owned(), shared.embedding.view()),
            (OUTPUT.to_owned(), shared.output().view()),
            (OUTPUT_BIAS.to_owned(), shared.output_bias.view()),
            (U.to_owned(), shared.u.view()),
            (V.to_owned(), shared.v.view()),
            (FREQUENCIES.to_owned(), frequencies.view()),
        ];
        for (index, (w, qkv)) in self.layers.iter().zip(&qkv).enumerate() {
            let matrices = [(QKV, qkv), (WR, &w.wr), (WO, &w.wo), (W1, &w.w1), (W2, &w.w2)];
            let biases = [(B1, &w.b1), (B2, &w.b2), (BIAS1, &w.bias1), (BIAS2, &w.bias2)];
            let all =
                matrices.into_iter().chain(biases).chain([(GAIN1, &w.gain1), (GAIN2, &w.gain2)]);
            tensors.extend(all.map(|(name, tensor)| (in_layer(index, name), tensor.t())));
        }
        let shapes = shapes(self.sizes);
        let tensor = |(name, cells)| Tensor { shape: shapes[&name].clone(), name, cells };
        let tensors: Vec<_> = tensors.into_iter().map(tensor).collect();
        tensor_file::write(out, &tensors, precision)
    }
}
