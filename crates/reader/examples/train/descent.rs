//! Fits the network by stochastic gradient descent, with dropout on its inputs.

use unbrowser_reader::content::model::{Layer, Network, UNITS};

use crate::random::Random;
use crate::rows::Rows;

const STEPS: usize = 300_000;
const RATE: f32 = 0.004;
const DROPOUT: f32 = 0.3;
const DECAY: f32 = 0.002;
/// The most that a column's greatest value can be once it is scaled.
const MAX_SCALED: f32 = 5.0;

/// Centres a column and gives it about unit spread.
struct Scale {
    mean: f32,
    factor: f32,
}

impl Scale {
    fn of(column: &[u8], drawn: &[usize]) -> Self {
        let mean_of = |term: &dyn Fn(f32) -> f32| {
            drawn.iter().map(|&row| f64::from(term(column[row].into()))).sum::<f64>() as f32
                / drawn.len() as f32
        };
        let mean = mean_of(&|value| value);
        let spread = mean_of(&|value| (value - mean) * (value - mean)).sqrt();
        // A column that is nearly always zero would otherwise be huge where it is not.
        let least = f32::from(column.iter().copied().max().unwrap_or(0).max(1)) / MAX_SCALED;
        Self { mean, factor: 1.0 / spread.max(least) }
    }
}

pub fn fit(rows: &Rows, random: &mut Random) -> Network {
    let mut drawn = random.draw(&rows.weights, STEPS);
    let scales: Vec<Scale> = rows.columns.iter().map(|column| Scale::of(column, &drawn)).collect();
    random.shuffle(&mut drawn);

    let mut layer = |size: f32| -> Layer { std::array::from_fn(|_| size * (2.0 * random.fraction() - 1.0)) };
    let mut network = Network {
        biases: [0.0; UNITS],
        output: layer(0.2),
        inputs: scales.iter().map(|_| layer(0.05)).collect(),
    };
    let mut values = vec![0.0; scales.len()];
    for (step, &row) in drawn.iter().enumerate() {
        for ((value, &level), scale) in values.iter_mut().zip(rows.row(row)).zip(&scales) {
            let kept = if random.fraction() < DROPOUT { 0.0 } else { 1.0 / (1.0 - DROPOUT) };
            *value = (f32::from(level) - scale.mean) * scale.factor * kept;
        }
        let rate = RATE * (1.0 - step as f32 / drawn.len() as f32);
        learn(&mut network, &values, rows.contents[row], rate);
        if step % 64 == 0 {
            let weights = network.inputs.iter_mut().flatten().chain(&mut network.output);
            weights.for_each(|weight| *weight *= 1.0 - 64.0 * rate * DECAY);
        }
    }
    absorb(&mut network, &scales);
    network
}

fn learn(network: &mut Network, values: &[f32], content: f32, rate: f32) {
    let (hidden, guess) = network.judge(values.iter().copied());
    let change = rate * (content - guess);
    let changes: Layer =
        std::array::from_fn(|unit| if hidden[unit] > 0.0 { change * network.output[unit] } else { 0.0 });
    add(&mut network.output, &hidden, change);
    add(&mut network.biases, &changes, 1.0);
    for (weights, &value) in network.inputs.iter_mut().zip(values).filter(|(_, value)| **value != 0.0) {
        add(weights, &changes, value);
    }
}

/// Moves the scaling into the weights, so that the network takes the columns as they are.
fn absorb(network: &mut Network, scales: &[Scale]) {
    for (weights, scale) in network.inputs.iter_mut().zip(scales) {
        *weights = weights.map(|weight| weight * scale.factor);
        add(&mut network.biases, weights, -scale.mean);
    }
}

fn add(layer: &mut Layer, other: &Layer, times: f32) {
    layer.iter_mut().zip(other).for_each(|(value, other)| *value += times * other);
}
