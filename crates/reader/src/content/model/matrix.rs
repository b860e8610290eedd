//! Features, a column at a time, each value one of [`LEVELS`].

/// Values are small integers from the start, so training needs no binning and comparisons vectorise.
pub const LEVELS: usize = 64;
const TOP: u8 = LEVELS as u8 - 1;

/// A row for each block.
pub struct Matrix {
    rows: usize,
    width: usize,
    values: Vec<u8>,
}

impl Matrix {
    pub(super) fn new(rows: usize) -> Self {
        Self { rows, width: 0, values: Vec::new() }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn column(&self, index: usize) -> &[u8] {
        &self.values[index * self.rows..][..self.rows]
    }

    pub fn row(&self, index: usize) -> impl Iterator<Item = u8> {
        self.values.chunks_exact(self.rows).map(move |column| column[index])
    }

    pub(super) fn add(&mut self, level: impl FnMut(usize) -> u8) {
        self.width += 1;
        self.values.extend((0..self.rows).map(level));
    }

    pub(super) fn constant(&mut self, level: u8) {
        self.add(|_| level);
    }

    pub(super) fn flag(&mut self, mut holds: impl FnMut(usize) -> bool) {
        self.add(|row| u8::from(holds(row)));
    }

    /// Adds the latest column as it is for the row `offset` away.
    pub(super) fn neighbours(&mut self, offsets: &[isize]) {
        let start = (self.width - 1) * self.rows;
        for &offset in offsets {
            self.width += 1;
            for row in 0..self.rows {
                let other = row.checked_add_signed(offset).filter(|&other| other < self.rows);
                self.values.push(other.map_or(0, |other| self.values[start + other]));
            }
        }
    }
}

/// A count on a log scale: four levels to each doubling.
pub(super) fn amount(count: u32) -> u8 {
    // The exponent of a float and the top two bits of its mantissa.
    let quarters = ((count as f32 + 1.0).to_bits() >> 21) - (1.0_f32.to_bits() >> 21);
    quarters.min(u32::from(TOP)) as u8
}

/// A number from 0 to 1.
pub(super) fn fraction(value: f32) -> u8 {
    ((value * f32::from(TOP) + 0.5) as u8).min(TOP)
}

pub(super) fn share(part: u32, whole: u32) -> u8 {
    fraction(part as f32 / whole.max(1) as f32)
}

/// A share with finer steps near nothing, and 0 only for nothing at all.
pub(super) fn small_share(part: u32, whole: u32) -> u8 {
    fraction((part as f32 / whole.max(1) as f32).sqrt()).max(u8::from(part > 0))
}

/// A number from -1 to 1.
pub(super) fn signed(value: f32) -> u8 {
    fraction((value + 1.0) / 2.0)
}
