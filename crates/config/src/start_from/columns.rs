//! Which of an MTG's features say what, and in which unit.

use std::path::Path;

use crownshy_base::error::{Error, Result, excerpt};
use crownshy_formats::{
    mtg::Graph,
    table::{plain, units::Dimension},
};

use super::{StartFrom, worth};
use crate::schema::{Mistake, choices, settings};

settings! {
    struct MtgColumn {
        /// The feature's name in the file.
        name: String = String::new(), required();
        /// What it holds.
        holds: Feature = Feature::default(), required();
        /// Its unit, such as "cm2" or "0.1 mm". Masses are in grams and angles in degrees.
        unit: Option<String> = None;
    }
}

choices! {
    #[derive(Copy)]
    enum Feature {
        /// The organ's length along its axis.
        Length,
        /// Its diameter, or a blade's width.
        Diameter,
        /// Half of that.
        Radius,
        /// A blade's area.
        Area,
        /// Its dry mass.
        Mass,
        /// The first coordinate of its tip.
        X,
        /// The second.
        Y,
        /// The third.
        Z,
        /// How far east its base is.
        BaseX,
        /// How far up.
        BaseY,
        /// How far south.
        BaseZ,
        /// Its slope from base to tip, above level.
        Inclination,
        /// Its bearing, from north through east.
        Azimuth,
        /// The turn from its base's direction to its tip's.
        Arch,
        /// Its turn about the line from base to tip, from where its upper face looks up.
        Roll,
        /// The number of its node on its shoot.
        Rank,
        /// D or 1 for an organ that is dead.
        State,
        /// Nothing that is to be used.
        Nothing,
    }
}

/// Of two features that hold the same, the one whose name comes first here is read.
const NAMES: [(Feature, &str); 17] = [
    (Feature::Length, "length len longueur"),
    (Feature::Diameter, "diameter topdiameter topdia diam dia diametre bottomdiameter botdia width"),
    (Feature::Radius, "radius"),
    (Feature::Area, "area leafarea"),
    (Feature::Mass, "massg drymassg"),
    (Feature::X, "xx x"),
    (Feature::Y, "yy y"),
    (Feature::Z, "zz z"),
    (Feature::BaseX, "basex"),
    (Feature::BaseY, "basey"),
    (Feature::BaseZ, "basez"),
    (Feature::Inclination, "inclinationdeg"),
    (Feature::Azimuth, "azimuthdeg"),
    (Feature::Arch, "archdeg"),
    (Feature::Roll, "rolldeg"),
    (Feature::Rank, "rank"),
    (Feature::State, "dead state"),
];

/// A heading's name, and the unit that ends it, as in `length_m` and `Length (cm)`.
fn name_and_unit(heading: &str, dimension: Option<Dimension>) -> (String, Option<f64>) {
    let split = heading.trim_end_matches([')', ']']).rsplit_once(['_', '(', '[', ' ']);
    let own =
        split.zip(dimension).and_then(|((name, unit), dimension)| Some((name, worth(unit, dimension).ok()?)));
    own.map_or((plain(heading), None), |(name, worth)| (plain(name), Some(worth)))
}

impl Feature {
    fn dimension(self) -> Option<Dimension> {
        match self {
            Self::Area => Some(Dimension::Area),
            Self::Length | Self::Diameter | Self::Radius => Some(Dimension::Length),
            Self::X | Self::Y | Self::Z | Self::BaseX | Self::BaseY | Self::BaseZ => Some(Dimension::Length),
            _ => None,
        }
    }
}

/// A feature of the graph.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    /// What one of its unit is in ours, unless nobody has said.
    worth: Option<f64>,
    /// Whether that was said of this feature, and not of all lengths.
    has_own_unit: bool,
}

pub(super) struct Columns<'a> {
    graph: &'a Graph,
    path: &'a Path,
    by_feature: [Option<Column>; NAMES.len()],
}

impl<'a> Columns<'a> {
    pub fn find(graph: &'a Graph, stated: &StartFrom, path: &'a Path) -> Result<Self> {
        let refuse = |problem: String| Error::input(path.display(), problem);
        let in_ours = |unit: &Option<String>, dimension: Option<Dimension>| {
            unit.as_ref()
                .zip(dimension)
                .map(|(unit, dimension)| worth(unit, dimension))
                .transpose()
                .map_err(refuse)
        };
        let [length_m, diameter_m] =
            [&stated.unit, &stated.diameter_unit].map(|unit| in_ours(unit, Some(Dimension::Length)));
        let (length_m, diameter_m, headings) = (length_m?, diameter_m?, Vec::from_iter(graph.features()));
        let mut told = vec![None; headings.len()];
        for column in &stated.columns {
            let unknown =
                || refuse(Mistake::unknown("feature", &column.name, headings.iter().copied()).problem);
            let exact = headings.iter().position(|heading| *heading == column.name);
            let index =
                exact.or_else(|| headings.iter().position(|heading| plain(heading) == plain(&column.name)));
            told[index.ok_or_else(unknown)?] =
                Some((column.holds, in_ours(&column.unit, column.holds.dimension())?));
        }
        let column = |(feature, names): (Feature, &str)| {
            let parts = |index: usize| name_and_unit(headings[index], feature.dimension());
            let by_name =
                |name| (0..headings.len()).find(|&index| told[index].is_none() && parts(index).0 == name);
            let index = told.iter().position(|own| own.is_some_and(|own| own.0 == feature));
            let index = index.or_else(|| names.split(' ').find_map(by_name))?;
            let is_girth = matches!(feature, Feature::Diameter | Feature::Radius);
            let own =
                told[index].and_then(|own| own.1).or(parts(index).1).or(diameter_m.filter(|_| is_girth));
            let usual = match feature.dimension() {
                Some(Dimension::Length) => length_m,
                Some(_) => None,
                None => Some(1.0),
            };
            Some(Column { index, worth: own.or(usual), has_own_unit: own.is_some() })
        };
        Ok(Self { graph, path, by_feature: NAMES.map(column) })
    }

    pub fn has_own_unit(&self, feature: Feature) -> bool {
        self.by_feature[feature as usize].is_some_and(|column| column.has_own_unit)
    }

    pub fn text(&self, entity: usize, feature: Feature) -> Option<&str> {
        Some(self.graph.value(entity, self.by_feature[feature as usize]?.index)?.0)
    }

    /// In our unit.
    pub fn number(&self, entity: usize, feature: Feature) -> Result<Option<f64>> {
        let Some(column) = self.by_feature[feature as usize] else { return Ok(None) };
        let cell = self.graph.value(entity, column.index);
        let Some((text, line)) =
            cell.filter(|cell| !["na", "nan", "none", ""].contains(&plain(cell.0).as_str()))
        else {
            return Ok(None);
        };
        let name = || excerpt(self.graph.features().nth(column.index).unwrap_or_default());
        let Some(worth) = column.worth else {
            let advice = match feature {
                Feature::Area => format!("columns: [(name: \"{}\", holds: Area, unit: \"cm2\")]", name()),
                _ => "unit: \"mm\"".to_owned(),
            };
            let problem = format!("`{}` has no unit; state it in start_from, as with `{advice}`", name());
            return Err(Error::input(self.path.display(), problem));
        };
        let is_size = (feature as usize) < Feature::X as usize;
        let number = self
            .graph
            .number(text, column.index)
            .map_err(|problem| Error::at_line(self.path, line, problem))?;
        match number * worth {
            number if number.abs() < 1e9 && !(is_size && number < 0.0) => Ok(Some(number)),
            _ => Err(Error::at_line(
                self.path,
                line,
                format!("`{}` cannot be a value of `{}`", excerpt(text), name()),
            )),
        }
    }
}
