//! The outline of an SVG shape, as straight pieces.
//!
//! <https://svgwg.org/svg2-draft/paths.html#PathData>

use svgtypes::{PathParser, PathSegment, SimplePathSegment, SimplifyingPathParser};

use super::{Rect, X, Y};

type Point = [f32; 2];

const STEPS_PER_CURVE: u8 = 16;
const MAX_SEGMENTS: usize = 100_000;
/// An arc takes more curves the larger it is, so a path that reaches further than this draws nothing.
const FURTHEST: f64 = 1e8;

#[derive(Default)]
pub struct Outline {
    subpaths: Vec<Vec<Point>>,
}

impl Outline {
    /// As in the standard, it ends at the first error.
    pub(super) fn of_path(data: &str) -> Outline {
        let mut outline = Outline::default();
        if PathParser::from(data).map_while(Result::ok).all(is_within_reach) {
            let segments = SimplifyingPathParser::from(data).map_while(Result::ok);
            segments.take(MAX_SEGMENTS).for_each(|segment| outline.add(segment));
        }
        outline
    }

    pub(super) fn of_rect(rect: Rect) -> Outline {
        let ([left, top], [right, bottom]) = (rect.origin(), rect.end());
        Outline {
            subpaths: vec![vec![[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]],
        }
    }

    fn add(&mut self, segment: SimplePathSegment) {
        let at = |x: f64, y: f64| [x as f32, y as f32];
        if let SimplePathSegment::MoveTo { x, y } = segment {
            return self.subpaths.push(vec![at(x, y)]);
        }
        let Some(points) = self.subpaths.last_mut() else { return };
        let pen = points[points.len() - 1];
        match segment {
            SimplePathSegment::MoveTo { x, y } | SimplePathSegment::LineTo { x, y } => points.push(at(x, y)),
            SimplePathSegment::Quadratic { x1, y1, x, y } => {
                points.extend(curve([pen, at(x1, y1), at(x, y)]))
            }
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                points.extend(curve([pen, at(x1, y1), at(x2, y2), at(x, y)]));
            }
            SimplePathSegment::ClosePath => points.push(points[0]),
        }
    }

    fn pieces(&self) -> impl Iterator<Item = [Point; 2]> {
        self.subpaths.iter().flat_map(|points| points.array_windows().copied())
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        self.subpaths.iter().flatten().map(|&point| Rect::new(point, [0.0; 2])).reduce(Rect::union)
    }

    pub fn length(&self) -> f32 {
        self.pieces().fold(0.0, |length, [from, to]| length + distance(from, to))
    }

    /// The point that is so far along it, or the nearer of its ends.
    pub fn point_at(&self, length: f32) -> Point {
        let mut left = length.max(0.0);
        for [from, to] in self.pieces() {
            if left < distance(from, to) {
                return between(from, to, left / distance(from, to));
            }
            left -= distance(from, to);
        }
        self.subpaths.iter().flatten().last().copied().unwrap_or_default()
    }

    /// How often it goes round the point, with each subpath closed.
    pub(super) fn winding(&self, [x, y]: Point) -> i32 {
        let closing = self.subpaths.iter().map(|points| [points[points.len() - 1], points[0]]);
        let crossing = self.pieces().chain(closing).filter(|[from, to]| (from[Y] <= y) != (to[Y] <= y));
        let to_the_right =
            crossing.filter(|&[from, to]| between(from, to, (y - from[Y]) / (to[Y] - from[Y]))[X] > x);
        to_the_right.map(|[from, to]| if from[Y] < to[Y] { 1 } else { -1 }).sum()
    }

    pub(super) fn passes_within(&self, reach: f32, point: Point) -> bool {
        self.pieces().any(|[from, to]| {
            let along: f32 =
                [X, Y].iter().map(|&axis| (point[axis] - from[axis]) * (to[axis] - from[axis])).sum();
            let share = (along / distance(from, to).powi(2)).clamp(0.0, 1.0);
            distance(between(from, to, share), point) <= reach
        })
    }
}

fn is_within_reach(segment: PathSegment) -> bool {
    let size = match segment {
        PathSegment::MoveTo { x, y, .. }
        | PathSegment::LineTo { x, y, .. }
        | PathSegment::CurveTo { x, y, .. }
        | PathSegment::SmoothCurveTo { x, y, .. }
        | PathSegment::Quadratic { x, y, .. }
        | PathSegment::SmoothQuadratic { x, y, .. } => x.hypot(y),
        PathSegment::HorizontalLineTo { x: length, .. } | PathSegment::VerticalLineTo { y: length, .. } => {
            length
        }
        PathSegment::EllipticalArc { rx, ry, x, y, .. } => rx.hypot(ry) + x.hypot(y),
        PathSegment::ClosePath { .. } => 0.0,
    };
    size.abs() < FURTHEST
}

/// Points along a Bézier curve, after its first.
fn curve<const N: usize>(controls: [Point; N]) -> impl Iterator<Item = Point> {
    (1..=STEPS_PER_CURVE).map(move |step| {
        let (share, mut points) = (f32::from(step) / f32::from(STEPS_PER_CURVE), controls);
        for count in (1..N).rev() {
            (0..count).for_each(|index| points[index] = between(points[index], points[index + 1], share));
        }
        points[0]
    })
}

fn between(from: Point, to: Point, share: f32) -> Point {
    [X, Y].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

fn distance(from: Point, to: Point) -> f32 {
    (to[X] - from[X]).hypot(to[Y] - from[Y])
}
