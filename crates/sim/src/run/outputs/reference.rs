//! The reference page of the outputs, made from their declarations.

use std::fmt::Write;

use crownshy_config::organs::OrganKind;
use crownshy_formats::{
    measurements::{COMMON_STAGES, Scope},
    weather::Variable,
};

use super::{DAILY, Summary, observables, rows, seasons};
use crate::output::{Description, Output};

const INTRODUCTION: &str = "# Columns

`crownshy columns` prints this page from the program's own declarations. [Output](output.md) explains the files.
Masses are dry, unless they say otherwise. A day's figures are the state at its end.
";

const OBSERVED_NOTE: &str = "[A table of observations](observations.md) may head these columns in any of these ways.
Letter case, spaces and words such as \"dry weight\" do not count. A unit in brackets is the one that a name implies.";

const WEATHER_NOTE: &str = "[A weather table](weather.md) may head its columns in any of these ways, with `min` and `max` anywhere in the name.
Letter case, spaces and words such as \"air\" or \"2m\" do not count. A unit in brackets is the one that a name implies.";

/// Each of a run's tables by its file's name, with its columns.
pub fn descriptions() -> [(&'static str, Vec<Description>); 9] {
    fn of<Row>(outputs: Vec<Output<Row>>) -> Vec<Description> {
        outputs.into_iter().map(|output| output.description).collect()
    }
    let daily = DAILY.iter().map(|output| {
        let mut description = output.column.description.clone();
        output
            .condition
            .iter()
            .for_each(|own| *description.meaning.to_mut() += &format!(" Only with {}.", own.need));
        description
    });
    [
        ("daily.csv", daily.collect()),
        ("seasons.csv", of(seasons::columns())),
        ("plants.csv", of(rows::plants())),
        ("organs.csv", of(rows::organs())),
        ("ranks.csv", of(rows::ranks())),
        ("profile.csv", of(rows::profile())),
        ("soil.csv", of(rows::soil())),
        ("hourly.csv", of(rows::hourly())),
        ("summary.json", Summary::descriptions().to_vec()),
    ]
}

fn spellings(groups: &[(&str, &str)]) -> String {
    let group = |(names, unit): &(&str, &str)| {
        let names = Vec::from_iter(names.split(' ').map(|name| format!("`{name}`"))).join(", ");
        if unit.is_empty() { names } else { format!("{names} ({unit})") }
    };
    Vec::from_iter(groups.iter().filter(|group| !group.0.is_empty()).map(group)).join("; ")
}

fn add_table(page: &mut String, title: &str, note: &str, header: &str, rows: impl Iterator<Item = String>) {
    let (note, rule) = (
        if note.is_empty() { String::new() } else { format!("{note}\n\n") },
        "|---".repeat(header.split('|').count()),
    );
    // Writing to a string cannot fail.
    let _ = writeln!(page, "\n## {title}\n\n{note}| {header} |\n{rule}|");
    page.extend(rows.map(|row| format!("| {row} |\n")));
}

pub fn reference_page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (file, descriptions) in descriptions() {
        let rows = descriptions.iter().map(|own| format!("`{}` | {} | {}", own.name, own.unit, own.meaning));
        add_table(&mut page, file, "", "Name | Unit | Meaning", rows);
    }
    let kinds = OrganKind::ALL
        .iter()
        .map(|kind| format!("`{}` | {} | {}", kind.name(), kind.letter(), kind.meaning()));
    add_table(&mut page, "Kinds of organ", "", "Kind | MTG class | Meaning", kinds);
    let observed = observables().iter().filter_map(|own| {
        let of = match own.scope {
            Scope::Day => "A day",
            Scope::Season => "The season",
            Scope::Layer => "A depth",
            Scope::Rank => "A rank",
            Scope::Stage => return None,
        };
        Some(format!("`{}` | {of} | {} | {}", own.name, spellings(own.headings), spellings(&[own.apsim])))
    });
    let stages = COMMON_STAGES.iter().map(|(stage, others)| {
        format!("`{stage}_date` | The season | `{stage}`, {} | ", spellings(&[(others, "")]))
    });
    add_table(
        &mut page,
        "Observations",
        OBSERVED_NOTE,
        "Variable | Of | Headings | After the crop, in APSIM's sheets",
        observed.chain(stages),
    );
    let weather = Variable::ALL.iter().map(|variable| {
        let own = variable.declared();
        format!(
            "`{}` | {} | {} | {}",
            variable.choice(),
            own.meaning,
            spellings(own.headings),
            own.dimension.examples()
        )
    });
    add_table(&mut page, "Weather", WEATHER_NOTE, "Variable | Meaning | Headings | Units", weather);
    page
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_the_page_that_the_declarations_make() {
        let page = include_str!("../../../../../docs/columns.md").replace("\r\n", "\n");
        assert!(page == super::reference_page(), "run `cargo run -- columns > docs/columns.md`");
    }
}
