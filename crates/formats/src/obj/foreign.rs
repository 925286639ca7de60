//! Telling which other format a model is in, so that its refusal can say so.

use std::path::Path;

/// A format's name, its extensions, and how its files start.
type Format = (&'static str, &'static [&'static str], &'static [&'static [u8]]);

const FORMATS: [Format; 16] = [
    ("PLY", &["ply"], &[b"ply"]),
    ("STL", &["stl"], &[b"solid"]),
    ("glTF", &["gltf"], &[]),
    ("binary glTF (glb)", &["glb"], &[b"glTF"]),
    ("FBX", &["fbx"], &[b"Kaydara FBX", b"; FBX"]),
    ("COLLADA (dae)", &["dae"], &[]),
    ("Blender", &["blend"], &[b"BLENDER"]),
    ("USD", &["usd", "usda", "usdc", "usdz"], &[b"#usda", b"PXR-USDC"]),
    ("STEP", &["step", "stp"], &[b"ISO-10303-21"]),
    ("VRML", &["wrl"], &[b"#VRML"]),
    ("OFF", &["off"], &[b"OFF", b"COFF"]),
    ("LAS", &["las", "laz"], &[b"LASF"]),
    ("3DS", &["3ds"], &[]),
    ("3MF", &["3mf"], &[]),
    ("DXF", &["dxf"], &[]),
    ("SketchUp", &["skp"], &[]),
];
/// These have no fixed start, but name themselves near it.
const MARKS: [(&str, &[u8]); 2] = [("glTF", b"\"asset\""), ("COLLADA (dae)", b"<COLLADA")];
const MARK_REACH_BYTES: usize = 1024;

pub(super) fn by_extension(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    let has_it = |known: &[&str]| known.iter().any(|known| extension.eq_ignore_ascii_case(known));
    FORMATS.iter().find(|format| has_it(format.1)).map(|format| format.0)
}

pub(super) fn by_content(bytes: &[u8]) -> Option<&'static str> {
    let start = bytes[..bytes.len().min(MARK_REACH_BYTES)].trim_ascii_start();
    let signed = FORMATS.iter().find(|format| format.2.iter().any(|signature| start.starts_with(signature)));
    let marked = MARKS.iter().find(|(_, mark)| start.windows(mark.len()).any(|window| window == *mark));
    // A binary STL has 80 free bytes, a count, and 50 bytes for each triangle.
    let count = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count));
    let is_stl = count.is_some_and(|count| 84 + 50 * u64::from(count) == bytes.len() as u64);
    is_stl.then_some("STL").or(signed.map(|format| format.0)).or(marked.map(|mark| mark.0))
}
