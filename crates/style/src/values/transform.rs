//! Transform lists, flattened to two dimensions.
//!
//! <https://drafts.csswg.org/css-transforms/#transform-functions>

use std::f32::consts::TAU;

use super::length::{self, Units};
use crate::css::scan;

/// `matrix(a, b, c, d, e, f)`.
pub type Matrix = [f32; 6];

pub(crate) const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

/// The matrix of a transform list that holds no relative lengths.
pub fn parse_transform(list: &str) -> Option<Matrix> {
    if list.trim() == "none" { Some(IDENTITY) } else { matrix(list, Units::INITIAL, [0.0; 2]) }
}

/// The matrix of a transform list, for a box of the given size.
pub(crate) fn matrix(mut list: &str, units: Units, size: [f32; 2]) -> Option<Matrix> {
    let mut product = IDENTITY;
    while !list.trim().is_empty() {
        let (name, rest) = list.split_once('(')?;
        let arguments;
        (arguments, list) = scan::cut(rest, |byte| byte == b')');
        // SVG's `transform` attribute separates with spaces as well.
        let arguments: Vec<&str> = scan::list(arguments).flat_map(scan::words).collect();
        product = multiply(product, step(&name.trim().to_ascii_lowercase(), &arguments, units, size)?);
    }
    Some(product)
}

fn step(name: &str, arguments: &[&str], units: Units, [width, height]: [f32; 2]) -> Option<Matrix> {
    let at = |index: usize, base| length::pixels(arguments.get(index)?, units, Some(base));
    let number = |index| at(index, 1.0);
    let angle = |index: usize| radians(arguments.get(index)?);
    let shift = |x, y| [1.0, 0.0, 0.0, 1.0, x, y];
    let scale = |x, y| [x, 0.0, 0.0, y, 0.0, 0.0];
    let skew = |x: f32, y: f32| [1.0, y.tan(), x.tan(), 1.0, 0.0, 0.0];
    Some(match name {
        "translate" | "translate3d" => shift(at(0, width)?, at(1, height).unwrap_or(0.0)),
        "translatex" => shift(at(0, width)?, 0.0),
        "translatey" => shift(0.0, at(0, height)?),
        "scale" | "scale3d" => scale(number(0)?, number(1).or(number(0))?),
        "scalex" => scale(number(0)?, 1.0),
        "scaley" => scale(1.0, number(0)?),
        "rotate" | "rotatez" => {
            let (sin, cos) = angle(0)?.sin_cos();
            let (x, y) = (number(1).unwrap_or(0.0), number(2).unwrap_or(0.0));
            multiply([cos, sin, -sin, cos, x, y], shift(-x, -y))
        }
        "skew" => skew(angle(0)?, angle(1).unwrap_or(0.0)),
        "skewx" => skew(angle(0)?, 0.0),
        "skewy" => skew(0.0, angle(0)?),
        "matrix" => [number(0)?, number(1)?, number(2)?, number(3)?, number(4)?, number(5)?],
        "matrix3d" => [number(0)?, number(1)?, number(4)?, number(5)?, number(12)?, number(13)?],
        "translatez" | "scalez" | "rotatex" | "rotatey" | "rotate3d" | "perspective" => IDENTITY,
        _ => return None,
    })
}

fn radians(angle: &str) -> Option<f32> {
    let in_unit =
        |(unit, per_turn): (&str, f32)| Some(angle.strip_suffix(unit)?.parse::<f32>().ok()? / per_turn * TAU);
    [("deg", 360.0), ("grad", 400.0), ("rad", TAU), ("turn", 1.0), ("", 360.0)].into_iter().find_map(in_unit)
}

/// The same transform, about another origin.
pub(crate) fn about(matrix: Matrix, [x, y]: [f32; 2]) -> Matrix {
    multiply(multiply([1.0, 0.0, 0.0, 1.0, x, y], matrix), [1.0, 0.0, 0.0, 1.0, -x, -y])
}

/// The point that the transform takes to this one, unless it flattens everything.
pub(crate) fn undo([a, b, c, d, e, f]: Matrix, [x, y]: [f32; 2]) -> Option<[f32; 2]> {
    let (determinant, x, y) = (a * d - b * c, x - e, y - f);
    (determinant != 0.0).then(|| [(d * x - c * y) / determinant, (a * y - b * x) / determinant])
}

pub(crate) fn multiply([a, b, c, d, e, f]: Matrix, m: Matrix) -> Matrix {
    [
        a * m[0] + c * m[1],
        b * m[0] + d * m[1],
        a * m[2] + c * m[3],
        b * m[2] + d * m[3],
        a * m[4] + c * m[5] + e,
        b * m[4] + d * m[5] + f,
    ]
}
