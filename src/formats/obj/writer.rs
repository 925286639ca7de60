use std::io::{Result, Write};

use crate::geometry::Mesh;

/// A user's text as one harmless word, for a name in a model or of a file.
pub(crate) fn plain_name(text: &str) -> String {
    text.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

/// Writes named objects one after another, as triangles with positive indices.
pub(crate) struct ObjWriter<W> {
    out: W,
    vertices: u64,
}

impl<W: Write> ObjWriter<W> {
    pub fn new(mut out: W, material_file: &str) -> Result<Self> {
        writeln!(out, "# crownshy {}. Metres, y up.\nmtllib {material_file}", env!("CARGO_PKG_VERSION"))?;
        Ok(Self { out, vertices: 0 })
    }

    pub fn start_object(&mut self, name: &str) -> Result<()> {
        writeln!(self.out, "o {name}")
    }

    pub fn add_mesh(&mut self, mesh: &Mesh, material: &str) -> Result<()> {
        for [x, y, z] in &mesh.positions_m {
            writeln!(self.out, "v {x:.7} {y:.7} {z:.7}")?;
        }
        // OBJ counts v up from the bottom of the picture.
        for [u, v] in &mesh.uvs {
            writeln!(self.out, "vt {u:.6} {:.6}", 1.0 - v)?;
        }
        for [x, y, z] in &mesh.normals {
            writeln!(self.out, "vn {x:.6} {y:.6} {z:.6}")?;
        }
        writeln!(self.out, "usemtl {material}")?;
        for corners in &mesh.triangles {
            let [a, b, c] = corners.map(|corner| self.vertices + u64::from(corner) + 1);
            writeln!(self.out, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
        }
        self.vertices += mesh.positions_m.len() as u64;
        Ok(())
    }
}

pub(crate) fn write_material(out: &mut impl Write, name: &str, colour: [u8; 3]) -> Result<()> {
    let [red, green, blue] = colour.map(|channel| f32::from(channel) / 255.0);
    writeln!(out, "newmtl {name}\nKd {red:.6} {green:.6} {blue:.6}\nKs 0.05 0.05 0.05\nNs 20\nillum 2\n")
}
