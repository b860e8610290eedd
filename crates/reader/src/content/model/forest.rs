//! Boosted oblivious trees: each asks the same question all across a level, so it runs a column at a time.

use super::matrix::Matrix;

const DEPTH: usize = 6;
pub const LEAVES: usize = 1 << DEPTH;
/// A leaf holds log-odds in steps of one part in this many.
pub const LEAF_SCALE: f32 = 256.0;

#[derive(Clone, Copy, Default)]
pub struct Question {
    pub column: u8,
    /// The answer is yes for a value above this.
    pub threshold: u8,
}

impl Question {
    /// Appends each row's answer to the number of its leaf.
    pub fn descend(self, column: &[u8], leaves: &mut [u8]) {
        for (leaf, &value) in leaves.iter_mut().zip(column) {
            *leaf = (*leaf << 1) | u8::from(value > self.threshold);
        }
    }
}

pub struct Tree {
    pub questions: [Question; DEPTH],
    pub leaves: [i8; LEAVES],
}

impl Tree {
    pub(super) const BYTES: usize = 2 * DEPTH + LEAVES;

    pub(super) fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        Self {
            questions: std::array::from_fn(|level| Question {
                column: bytes[2 * level],
                threshold: bytes[2 * level + 1],
            }),
            leaves: std::array::from_fn(|leaf| bytes[2 * DEPTH + leaf].cast_signed()),
        }
    }

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        let questions = self.questions.iter().flat_map(|question| [question.column, question.threshold]);
        questions.chain(self.leaves.map(i8::cast_unsigned))
    }
}

pub struct Forest(pub Vec<Tree>);

impl Forest {
    /// For each row, the probability that it is content.
    pub fn predict(&self, features: &Matrix) -> Vec<f32> {
        let mut sums = vec![0_i32; features.rows()];
        let mut leaves = vec![0_u8; features.rows()];
        for tree in &self.0 {
            leaves.fill(0);
            for question in tree.questions {
                question.descend(features.column(question.column.into()), &mut leaves);
            }
            for (sum, &leaf) in sums.iter_mut().zip(&leaves) {
                *sum += i32::from(tree.leaves[usize::from(leaf) % LEAVES]);
            }
        }
        sums.into_iter().map(probability).collect()
    }
}

/// The probability that a sum of leaves stands for.
pub fn probability(sum: i32) -> f32 {
    super::logistic(sum as f32 / LEAF_SCALE)
}
