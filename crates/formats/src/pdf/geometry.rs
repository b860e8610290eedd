//! Points, boxes and transforms, in PDF's space: y grows upwards.

use lopdf::Object;

pub(super) type Point = [f32; 2];

/// An affine transform, `[a b c d e f]`.
#[derive(Clone, Copy)]
pub(super) struct Transform([f32; 6]);

impl Transform {
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    pub fn of(operands: &[Object]) -> Self {
        <&[Object; 6]>::try_from(operands)
            .map_or(Self::IDENTITY, |operands| Self(operands.each_ref().map(number)))
    }

    pub fn apply(self, [x, y]: Point) -> Point {
        let [a, b, c, d, e, f] = self.0;
        [a * x + c * y + e, b * x + d * y + f]
    }

    pub fn then(self, outer: Self) -> Self {
        let ([a, b, c, d, e, f], [p, q, r, s, ..]) = (self.0, outer.0);
        let [x, y] = outer.apply([e, f]);
        Self([a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, x, y])
    }

    pub fn moved(self, x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y]).then(self)
    }
}

pub(super) fn number(operand: &Object) -> f32 {
    operand.as_float().unwrap_or(0.0)
}

/// The way that text runs on the page, to the nearest quarter turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Direction {
    Right,
    Up,
    Left,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Right, Self::Up, Self::Left, Self::Down];

    pub fn of([x, y]: Point) -> Self {
        match x.abs() >= y.abs() {
            true if x >= 0.0 => Self::Right,
            true => Self::Left,
            false if y > 0.0 => Self::Up,
            false => Self::Down,
        }
    }

    /// Where a point lies once the page is turned so that such text runs to the right.
    pub fn upright(self, [x, y]: Point) -> Point {
        match self {
            Self::Right => [x, y],
            Self::Up => [y, -x],
            Self::Left => [-x, -y],
            Self::Down => [-y, x],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub left: f32,
    pub bottom: f32,
    pub right: f32,
    pub top: f32,
}

impl Rect {
    pub fn between([x0, y0]: Point, [x1, y1]: Point) -> Self {
        Self { left: x0.min(x1), bottom: y0.min(y1), right: x0.max(x1), top: y0.max(y1) }
    }

    pub fn upright(self, direction: Direction) -> Self {
        Self::between(direction.upright([self.left, self.bottom]), direction.upright([self.right, self.top]))
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.top - self.bottom
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.bottom..=self.top).contains(&y)
    }

    pub fn touches(self, other: Self, slack: f32) -> bool {
        self.left <= other.right + slack
            && other.left <= self.right + slack
            && self.bottom <= other.top + slack
            && other.bottom <= self.top + slack
    }

    pub fn union(self, other: Self) -> Self {
        let low = [self.left.min(other.left), self.bottom.min(other.bottom)];
        Self::between(low, [self.right.max(other.right), self.top.max(other.top)])
    }
}
