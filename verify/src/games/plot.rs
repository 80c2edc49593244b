//! Pictures as data, which a game computes and a report draws.

/// Panels that belong side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// The id of the claim that it shows.
    pub claim: &'static str,
    pub title: &'static str,
    pub caption: String,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// The name of its file.
    pub id: &'static str,
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// The layers are drawn from the bottom up, and each is in the legend.
    pub layers: Vec<Layer>,
    /// Where the legend hides nothing: pixels right and down from the top left of the plot.
    pub legend: (i32, i32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    pub range: std::ops::Range<f64>,
    /// Whether a coordinate is the exponent of a power of 10.
    pub is_logarithmic: bool,
    /// If there are any, what to write at the coordinates 0, 1, 2 and so on.
    pub names: Vec<String>,
}

impl Axis {
    pub fn new(label: &str, range: std::ops::Range<f64>, is_logarithmic: bool) -> Self {
        Self { label: label.into(), range, is_logarithmic, names: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub label: String,
    pub ink: Ink,
    pub shape: Drawing,
    pub points: Vec<(f64, f64)>,
}

impl Layer {
    pub fn new(label: &str, ink: Ink, shape: Drawing, points: Vec<(f64, f64)>) -> Self {
        Self { label: label.into(), ink, shape, points }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drawing {
    /// Squares with this side, centred on the points.
    Cells(f64),
    Dots,
    /// A line through the points in order.
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// From 0, the lightest, to 4.
    Shade(u8),
    Warm,
    Cool,
    Guide,
}
