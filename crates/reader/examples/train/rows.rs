//! The labelled blocks of all the pages, as one table.

use unbrowser_reader::content::model::Matrix;

use crate::corpus::Example;

#[derive(Default)]
pub struct Rows {
    pub columns: Vec<Vec<u8>>,
    /// The same values, a row after another.
    values: Vec<u8>,
    pub contents: Vec<f32>,
    pub weights: Vec<f32>,
}

impl Rows {
    pub fn of(examples: &[&Example], features: impl Fn(&Example) -> Matrix) -> Self {
        let mut rows = Self::default();
        for example in examples {
            let features = features(example);
            rows.columns.resize(features.width(), Vec::new());
            for (block, label) in example.labels.iter().enumerate().filter(|(_, label)| label.weight > 0.0) {
                rows.columns
                    .iter_mut()
                    .zip(features.row(block))
                    .for_each(|(column, value)| column.push(value));
                rows.values.extend(features.row(block));
                rows.contents.push(label.content);
                rows.weights.push(label.weight);
            }
        }
        rows
    }

    pub fn row(&self, index: usize) -> &[u8] {
        &self.values[index * self.columns.len()..][..self.columns.len()]
    }
}
