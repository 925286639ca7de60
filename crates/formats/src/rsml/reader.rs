//! Each root's polyline and diameters. All are in pixels, which the file's resolution turns into its unit.

use std::path::Path;

use crownshy_base::error::{Error, Result, excerpt};
use glam::DVec3;
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

#[derive(Debug, Default)]
pub struct Tracing {
    /// As the file spells it.
    pub unit: String,
    /// The pixels in one unit.
    pub resolution: f64,
    /// Each plant's roots, with every lateral after its parent.
    pub plants: Vec<Vec<TracedRoot>>,
}

#[derive(Debug, Default)]
pub struct TracedRoot {
    pub parent: Option<usize>,
    pub label: String,
    pub points: Vec<DVec3>,
    /// Each with its distance along the root, in order of that.
    pub diameters: Vec<(f64, f64)>,
    domain: String,
    starts_at_tip: bool,
}

impl TracedRoot {
    /// Gives each sample its place, by the domain of its function.
    fn place_samples(&mut self) {
        let steps = self.points.windows(2).map(|pair| pair[0].distance(pair[1]));
        let mut along = vec![0.0];
        steps.for_each(|step| along.push(along[along.len() - 1] + step));
        let (length, last) = (along[along.len() - 1], self.diameters.len().max(2) - 1);
        match self.domain.as_str() {
            "length" => {}
            "uniform" => {
                for (index, sample) in self.diameters.iter_mut().enumerate() {
                    let share = index as f64 / last as f64;
                    sample.0 = length * if self.starts_at_tip { 1.0 - share } else { share };
                }
            }
            _ => self.diameters = along.into_iter().zip(self.diameters.iter().map(|own| own.1)).collect(),
        }
        self.diameters.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let own =
        tag.attributes().flatten().find(|own| own.key.local_name().as_ref().eq_ignore_ascii_case(name))?;
    Some(own.value.trim().to_lowercase())
}

fn number(text: &str) -> Result<f64, String> {
    let parsed = text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    parsed.ok_or_else(|| format!("`{}` is not a number", excerpt(text.trim())))
}

/// The place in the document, as it is read from end to end.
#[derive(Default)]
struct Cursor {
    tracing: Tracing,
    tags: Vec<String>,
    open_roots: Vec<usize>,
    is_in_diameters: bool,
}

impl Cursor {
    fn root(&mut self) -> Option<&mut TracedRoot> {
        self.tracing.plants.last_mut()?.get_mut(*self.open_roots.last()?)
    }

    fn open(&mut self, tag: &BytesStart) -> Result<(), String> {
        let name = tag.local_name().as_ref().to_lowercase();
        let numeric = |name: &str| attribute(tag, name).map(|text| number(&text)).transpose();
        let is_in_polyline = self.tags.last().is_some_and(|outer| outer == "polyline");
        match name.as_str() {
            _ if self.tags.is_empty() && name != "rsml" => return Err("this is no RSML".to_owned()),
            "plant" if self.open_roots.is_empty() => self.tracing.plants.push(Vec::new()),
            "root" => {
                let roots = self.tracing.plants.last_mut().ok_or("a root stands outside any plant")?;
                let (parent, label) =
                    (self.open_roots.last().copied(), attribute(tag, "label").unwrap_or_default());
                self.open_roots.push(roots.len());
                roots.push(TracedRoot { parent, label, ..TracedRoot::default() });
            }
            "point" if is_in_polyline => {
                let (x, y) = numeric("x")?.zip(numeric("y")?).ok_or("a point needs x and y")?;
                let point = DVec3::new(x, y, numeric("z")?.unwrap_or(0.0));
                self.root().into_iter().for_each(|root| root.points.push(point));
            }
            "function" if attribute(tag, "name").is_some_and(|name| name == "diameter") => {
                self.is_in_diameters = true;
                if let Some(root) = self.root() {
                    root.domain = attribute(tag, "domain").unwrap_or_default();
                    root.starts_at_tip = attribute(tag, "origin").is_some_and(|origin| origin == "tip");
                }
            }
            "sample" if self.is_in_diameters => {
                let sample = (numeric("position")?.unwrap_or(0.0), numeric("value")?.unwrap_or(0.0));
                self.root().into_iter().for_each(|root| root.diameters.push(sample));
            }
            _ => {}
        }
        self.tags.push(name);
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), String> {
        match &self.tags[..] {
            [_, outer, name] if outer == "metadata" && name == "unit" => {
                text.clone_into(&mut self.tracing.unit)
            }
            [_, outer, name] if outer == "metadata" && name == "resolution" => {
                self.tracing.resolution = number(text)?
            }
            [.., name] if name == "sample" && self.is_in_diameters => {
                let value = number(text)?;
                self.root()
                    .and_then(|root| root.diameters.last_mut())
                    .into_iter()
                    .for_each(|own| own.1 = value);
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self) {
        match self.tags.pop().as_deref() {
            Some("function") => self.is_in_diameters = false,
            Some("root") => {
                self.root().into_iter().for_each(TracedRoot::place_samples);
                self.open_roots.pop();
            }
            _ => {}
        }
    }
}

impl Tracing {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let (mut reader, mut cursor) = (Reader::from_str(text), Cursor::default());
        reader.config_mut().trim_text(true);
        reader.config_mut().expand_empty_elements = true;
        cursor.tracing.resolution = 1.0;
        loop {
            let outcome = match reader.read_event() {
                Ok(Event::Start(tag)) => cursor.open(&tag),
                Ok(Event::Text(text)) => cursor.text(&text),
                Ok(Event::End(_)) => {
                    cursor.close();
                    Ok(())
                }
                Ok(Event::Eof) if cursor.tags.is_empty() => return Ok(cursor.tracing),
                Ok(Event::Eof) => Err("the file is cut off".to_owned()),
                Ok(_) => Ok(()),
                Err(cause) => Err(format!("its XML is damaged: {}", excerpt(&cause.to_string()))),
            };
            if let Err(problem) = outcome {
                let before = text.bytes().take(reader.buffer_position() as usize);
                return Err(Error::at_line(path, 1 + before.filter(|&sign| sign == b'\n').count(), problem));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(function: &str) -> Result<Tracing> {
        let text = format!(
            "<rsml><metadata><unit>inch</unit><resolution>300</resolution><property-definitions><property-definition>\
             <unit>cm</unit></property-definition></property-definitions></metadata><scene><plant><root label='Tap'>\
             <geometry><polyline><point x='0' y='0'/><Point x='0' y='10'/><point x='0' y='40'/></polyline></geometry>\
             <functions>{function}<function name='age'><sample>9</sample></function></functions>\
             <annotations><annotation><point x='5' y='5'/></annotation></annotations><root/></root></plant></scene></rsml>"
        );
        Tracing::parse("a.rsml".as_ref(), &text)
    }

    #[test]
    fn diameters_are_placed_by_their_domain() {
        for (function, expected) in [
            ("domain='polyline'><sample>3</sample><sample value='2'/>", [(0.0, 3.0), (10.0, 2.0)]),
            ("domain='uniform'><sample>3</sample><sample>2</sample>", [(0.0, 3.0), (40.0, 2.0)]),
            ("domain='uniform' origin='tip'><sample>3</sample><sample>2</sample>", [(0.0, 2.0), (40.0, 3.0)]),
            (
                "domain='length'><sample position='25' value='2'/><sample position='5'>3</sample>",
                [(5.0, 3.0), (25.0, 2.0)],
            ),
        ] {
            let tracing = traced(&format!("<function name='diameter' {function}</function>")).unwrap();
            let [tap, lateral] = &tracing.plants[0][..] else { panic!("{tracing:?}") };
            assert_eq!((&tap.diameters[..], tap.points.len(), lateral.parent), (&expected[..], 3, Some(0)));
            assert_eq!(
                (tracing.unit.as_str(), tracing.resolution, tap.label.as_str()),
                ("inch", 300.0, "tap")
            );
        }
    }

    #[test]
    fn a_damaged_file_is_refused() {
        let error = |function: &str| traced(function).unwrap_err().to_string();
        assert!(
            error("<function name='diameter'><sample>wide</sample></function>").contains("`wide` is not")
        );
        assert!(error("<function>").contains("damaged"));
        assert!(Tracing::parse("a".as_ref(), "<rsml><scene>").unwrap_err().to_string().contains("cut off"));
        assert!(Tracing::parse("a".as_ref(), "<svg/>").unwrap_err().to_string().contains("no RSML"));
    }
}
