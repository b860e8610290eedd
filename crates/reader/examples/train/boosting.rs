//! Grows the forest by gradient boosting of the logistic loss.

use unbrowser_reader::content::model::{Forest, LEAF_SCALE, LEAVES, LEVELS, Question, Tree, probability};

use crate::random::Random;
use crate::rows::Rows;

const TREES: usize = 400;
const RATE: f32 = 0.05;
/// Added to the curvature, so that a leaf with few rows stays small.
const DAMPING: f32 = 1.0;
const ROWS_PER_TREE: usize = 4000;
/// The share of the columns that is tried for each question.
const COLUMN_SHARE: f32 = 0.15;

/// The loss's first and second derivatives, summed over some rows.
#[derive(Clone, Copy, Default)]
struct Slope {
    gradient: f32,
    curvature: f32,
}

impl Slope {
    fn plus(self, other: Self) -> Self {
        Self { gradient: self.gradient + other.gradient, curvature: self.curvature + other.curvature }
    }

    fn minus(self, other: Self) -> Self {
        Self { gradient: self.gradient - other.gradient, curvature: self.curvature - other.curvature }
    }

    /// Newton's step, in log-odds.
    fn step(self) -> f32 {
        -self.gradient / (self.curvature + DAMPING)
    }

    fn gain(self) -> f32 {
        -self.gradient * self.step()
    }
}

pub fn fit(rows: &Rows, random: &mut Random) -> Forest {
    let mut sums = vec![0_i32; rows.weights.len()];
    let grow = |_| {
        let slope = |row: usize| {
            let (guess, weight) = (probability(sums[row]), rows.weights[row]);
            Slope {
                gradient: weight * (guess - rows.contents[row]),
                curvature: weight * guess * (1.0 - guess),
            }
        };
        let slopes: Vec<Slope> = (0..sums.len()).map(slope).collect();
        let questions = questions(rows, &slopes, random);

        let mut places = vec![0; sums.len()];
        for question in questions {
            question.descend(&rows.columns[usize::from(question.column)], &mut places);
        }
        let mut totals = [Slope::default(); LEAVES];
        for (&place, &slope) in places.iter().zip(&slopes) {
            totals[usize::from(place)] = totals[usize::from(place)].plus(slope);
        }
        let leaves = totals.map(|total| (total.step() * RATE * LEAF_SCALE).round() as i8);
        sums.iter_mut().zip(places).for_each(|(sum, place)| *sum += i32::from(leaves[usize::from(place)]));
        Tree { questions, leaves }
    };
    Forest((0..TREES).map(grow).collect())
}

/// The best question for each level in turn, judged on a sample that favours the rows with most to learn.
fn questions<const DEPTH: usize>(rows: &Rows, slopes: &[Slope], random: &mut Random) -> [Question; DEPTH] {
    let needs: Vec<f32> = slopes.iter().map(|slope| slope.gradient.abs() + slope.curvature).collect();
    let drawn = random.draw(&needs, ROWS_PER_TREE);
    let need_of_each = needs.iter().sum::<f32>() / ROWS_PER_TREE as f32;
    let scaled = |&row: &usize| {
        let (Slope { gradient, curvature }, scale) = (slopes[row], need_of_each / needs[row]);
        Slope { gradient: gradient * scale, curvature: curvature * scale }
    };
    let slopes: Vec<Slope> = drawn.iter().map(scaled).collect();
    let mut sample = vec![vec![0; drawn.len()]; rows.columns.len()];
    for (at, &row) in drawn.iter().enumerate() {
        sample.iter_mut().zip(rows.row(row)).for_each(|(column, &value)| column[at] = value);
    }

    let mut places = vec![0; drawn.len()];
    std::array::from_fn(|level| {
        let mut best = (0.0, Question::default());
        for (column, values) in sample.iter().enumerate().filter(|_| random.fraction() < COLUMN_SHARE) {
            let (gain, threshold) = best_threshold(values, &places, &slopes, 1 << level);
            if gain > best.0 {
                best =
                    (gain, Question { column: column.try_into().expect("at most 256 columns"), threshold });
            }
        }
        best.1.descend(&sample[usize::from(best.1.column)], &mut places);
        best.1
    })
}

/// The greatest gain from splitting all the `leaves` at one value of a column, and that value.
fn best_threshold(values: &[u8], places: &[u8], slopes: &[Slope], leaves: usize) -> (f32, u8) {
    let mut histograms = vec![[Slope::default(); LEVELS]; leaves];
    for ((&value, &place), &slope) in values.iter().zip(places).zip(slopes) {
        let bin = &mut histograms[usize::from(place)][usize::from(value)];
        *bin = bin.plus(slope);
    }
    let mut gains = [0.0; LEVELS];
    for mut histogram in histograms {
        (1..LEVELS).for_each(|level| histogram[level] = histogram[level].plus(histogram[level - 1]));
        let whole = histogram[LEVELS - 1];
        for (gain, below) in gains.iter_mut().zip(histogram) {
            *gain += below.gain() + whole.minus(below).gain();
        }
    }
    gains.into_iter().zip(0..).fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best })
}
