//! A neural network with one hidden layer.

use super::matrix::Matrix;

pub const UNITS: usize = 48;

/// A number for each hidden unit.
pub type Layer = [f32; UNITS];

#[derive(Clone)]
pub struct Network {
    /// The hidden units' biases, and their weights for each column.
    pub biases: Layer,
    pub inputs: Vec<Layer>,
    pub output: Layer,
}

impl Network {
    pub(super) const LAYER_BYTES: usize = 4 * UNITS;

    pub(super) fn from_bytes(layers: &[[u8; Self::LAYER_BYTES]]) -> Self {
        let layer = |bytes: &[u8; Self::LAYER_BYTES]| {
            std::array::from_fn(|unit| f32::from_le_bytes(bytes.as_chunks().0[unit]))
        };
        Self {
            biases: layer(&layers[0]),
            output: layer(&layers[1]),
            inputs: layers[2..].iter().map(layer).collect(),
        }
    }

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        [&self.biases, &self.output]
            .into_iter()
            .chain(&self.inputs)
            .flatten()
            .flat_map(|weight| weight.to_le_bytes())
    }

    /// The hidden units' activations for one row's values, and the probability that the row is content.
    pub fn judge(&self, values: impl Iterator<Item = f32>) -> (Layer, f32) {
        let mut hidden = self.biases;
        for (value, weights) in values.zip(&self.inputs).filter(|(value, _)| *value != 0.0) {
            for (sum, weight) in hidden.iter_mut().zip(weights) {
                *sum += value * weight;
            }
        }
        let hidden = hidden.map(|sum| sum.max(0.0));
        (hidden, super::logistic(hidden.iter().zip(&self.output).map(|(unit, weight)| unit * weight).sum()))
    }

    pub fn predict(&self, features: &Matrix) -> Vec<f32> {
        (0..features.rows()).map(|row| self.judge(features.row(row).map(f32::from)).1).collect()
    }
}
