//! Seeded random numbers (SplitMix64), so that a corpus always gives the same weights.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 40) as f32 / (1 << 24) as f32
    }

    /// About `count` indices, in order, each as often as its weight deserves (systematic sampling).
    pub fn draw(&mut self, weights: &[f32], count: usize) -> Vec<usize> {
        let step = weights.iter().copied().map(f64::from).sum::<f64>() / count as f64;
        let (mut drawn, mut due) = (Vec::with_capacity(count + 1), step * f64::from(self.fraction()));
        for (index, &weight) in weights.iter().enumerate() {
            due -= f64::from(weight);
            while due < 0.0 {
                drawn.push(index);
                due += step;
            }
        }
        drawn
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.fraction() * (last + 1) as f32) as usize);
        }
    }
}
