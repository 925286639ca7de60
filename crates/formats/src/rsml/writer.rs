//! Roots in centimetres with z up, as CPlantBox writes them.

use std::io::{self, Write};

const OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- crownshy -->\n";

/// The label, type and unit of each property and function.
const DEFINITIONS: [(&str, &str, &str); 3] =
    [("parent-node", "integer", "none"), ("diameter", "real", "cm"), ("emergence_time", "real", "day")];

pub struct Root {
    pub id: u32,
    pub order: u32,
    /// Two or more.
    pub points: Vec<Point>,
    /// The point of its parent's at which it starts, counted from 0. A primary root has none.
    pub parent_point: Option<usize>,
    pub laterals: Vec<Root>,
}

pub struct Point {
    /// With x east, y up and z south.
    pub position_m: [f32; 3],
    pub radius_m: f32,
    pub born_day: u32,
}

/// A name, and its value at a point.
type Function = (&'static str, fn(&Point) -> f32);

fn write_root(out: &mut impl Write, root: &Root) -> io::Result<()> {
    let label = ["primary", "basal", "lateral"][root.order.min(2) as usize];
    writeln!(out, "<root id=\"{}\" label=\"{label}\">", root.id)?;
    let parent_node = root.parent_point.map_or("-1".to_owned(), |point| point.to_string());
    writeln!(out, "<properties><parent-node value=\"{parent_node}\"/></properties>")?;
    writeln!(out, "<geometry><polyline>")?;
    for [x, y, z] in root.points.iter().map(|point| point.position_m.map(|metres| 100.0 * metres)) {
        writeln!(out, "<point x=\"{x:.4}\" y=\"{:.4}\" z=\"{y:.4}\"/>", -z)?;
    }
    writeln!(out, "</polyline></geometry>\n<functions>")?;
    let functions: [Function; 2] =
        [("diameter", |point| 200.0 * point.radius_m), ("emergence_time", |point| point.born_day as f32)];
    for (name, value) in functions {
        write!(out, "<function name=\"{name}\" domain=\"polyline\">")?;
        root.points.iter().try_for_each(|point| write!(out, "<sample value=\"{:.4}\"/>", value(point)))?;
        writeln!(out, "</function>")?;
    }
    writeln!(out, "</functions>")?;
    root.laterals.iter().try_for_each(|lateral| write_root(out, lateral))?;
    writeln!(out, "</root>")
}

/// Each plant has its number and its primary root. `date` is that of the simulated day, so that the file holds no clock time.
pub fn write(out: &mut impl Write, date: &str, plants: &[(u32, Root)]) -> io::Result<()> {
    writeln!(
        out,
        "{OPENING}<rsml>\n<metadata>\n<version>1</version>\n<unit>cm</unit>\n<resolution>1</resolution>"
    )?;
    writeln!(
        out,
        "<last-modified>{date}T00:00:00</last-modified>\n<software>crownshy {}</software>",
        env!("CARGO_PKG_VERSION")
    )?;
    writeln!(out, "<user>crownshy</user>\n<file-key>{date}</file-key>\n<property-definitions>")?;
    for (label, kind, unit) in DEFINITIONS {
        writeln!(
            out,
            "<property-definition><label>{label}</label><type>{kind}</type><unit>{unit}</unit></property-definition>"
        )?;
    }
    writeln!(out, "</property-definitions>\n</metadata>\n<scene>")?;
    for (plant, root) in plants {
        writeln!(out, "<plant id=\"{plant}\" label=\"plant_{plant}\">")?;
        write_root(out, root)?;
        writeln!(out, "</plant>")?;
    }
    writeln!(out, "</scene>\n</rsml>")
}
