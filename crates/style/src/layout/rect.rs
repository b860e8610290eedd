//! Rectangles, in CSS pixels.

use crate::values::transform::Matrix;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub(super) fn new([x, y]: [f32; 2], [width, height]: [f32; 2]) -> Rect {
        Rect { x, y, width: width.max(0.0), height: height.max(0.0) }
    }

    fn spanning(start: [f32; 2], end: [f32; 2]) -> Rect {
        Rect::new(start, [end[0] - start[0], end[1] - start[1]])
    }

    pub fn origin(self) -> [f32; 2] {
        [self.x, self.y]
    }

    pub fn size(self) -> [f32; 2] {
        [self.width, self.height]
    }

    pub(super) fn end(self) -> [f32; 2] {
        [self.x + self.width, self.y + self.height]
    }

    pub fn moved(self, [x, y]: [f32; 2]) -> Rect {
        Rect { x: self.x + x, y: self.y + y, ..self }
    }

    /// Shrunk by `[[left, right], [top, bottom]]`.
    pub fn inset(self, [[left, right], [top, bottom]]: [[f32; 2]; 2]) -> Rect {
        Rect::new([self.x + left, self.y + top], [self.width - left - right, self.height - top - bottom])
    }

    pub(super) fn contains(self, [x, y]: [f32; 2]) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }

    /// Rectangles that only touch have an intersection, of no area.
    pub fn intersection(self, other: Rect) -> Option<Rect> {
        let start = [0, 1].map(|axis| self.origin()[axis].max(other.origin()[axis]));
        let end = [0, 1].map(|axis| self.end()[axis].min(other.end()[axis]));
        (start[0] <= end[0] && start[1] <= end[1]).then(|| Rect::spanning(start, end))
    }

    pub fn union(self, other: Rect) -> Rect {
        let start = [0, 1].map(|axis| self.origin()[axis].min(other.origin()[axis]));
        Rect::spanning(start, [0, 1].map(|axis| self.end()[axis].max(other.end()[axis])))
    }

    pub fn centre(self) -> [f32; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    /// The bounds after a transform.
    pub(super) fn transformed(self, [a, b, c, d, e, f]: Matrix) -> Rect {
        let [x, y] = self.centre();
        let size =
            [a.abs() * self.width + c.abs() * self.height, b.abs() * self.width + d.abs() * self.height];
        Rect::new([a * x + c * y + e - size[0] / 2.0, b * x + d * y + f - size[1] / 2.0], size)
    }
}
