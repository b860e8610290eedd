//! The learned judge of blocks. `examples/train` makes its weights, and is why this module is public.
//!
//! A forest and a small network see the same features. They err on different pages, so their mean does
//! better than either.

mod facts;
mod features;
mod forest;
mod matrix;
mod network;
mod sample;
mod vocabulary;

use std::sync::LazyLock;

pub use self::forest::{Forest, LEAF_SCALE, LEAVES, Question, Tree, probability};
pub use self::matrix::{LEVELS, Matrix};
pub use self::network::{Layer, Network, UNITS};
pub use self::sample::Sample;
pub use self::vocabulary::Vocabulary;
pub use super::token::Token;

pub struct Model {
    pub vocabulary: Vocabulary,
    pub forest: Forest,
    pub network: Network,
}

pub(super) static SHIPPED: LazyLock<Model> =
    LazyLock::new(|| Model::from_bytes(include_bytes!("weights.bin")));

impl Model {
    /// For each block, the probability that it is main content.
    pub fn predict(&self, sample: &Sample) -> Vec<f32> {
        let features = sample.features(&self.vocabulary);
        assert_eq!(features.width(), self.network.inputs.len(), "the features have changed: train again");
        let by_network = self.network.predict(&features);
        self.forest.predict(&features).into_iter().zip(by_network).map(|(a, b)| a.midpoint(b)).collect()
    }

    /// The forest and the network, each after its length (32 bits, little-endian), and then the vocabulary.
    pub fn to_bytes(&self) -> Vec<u8> {
        let parts: [Vec<u8>; 2] =
            [self.forest.0.iter().flat_map(Tree::bytes).collect(), self.network.bytes().collect()];
        let framed =
            parts.into_iter().flat_map(|part| (part.len() as u32).to_le_bytes().into_iter().chain(part));
        framed.chain(self.vocabulary.bytes()).collect()
    }

    fn from_bytes(mut bytes: &[u8]) -> Self {
        let [forest, network] = [(); 2].map(|()| {
            let (length, rest) = bytes.split_first_chunk().expect("the weights were written by `to_bytes`");
            let part;
            (part, bytes) = rest.split_at(u32::from_le_bytes(*length) as usize);
            part
        });
        Self {
            vocabulary: Vocabulary::from_bytes(bytes.as_chunks().0),
            forest: Forest(forest.as_chunks().0.iter().map(Tree::from_bytes).collect()),
            network: Network::from_bytes(network.as_chunks().0),
        }
    }
}

fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
