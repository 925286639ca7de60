//! Keeping treatments apart. Only replicates may be pooled, unless the user says otherwise.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crownshy_base::error::{Error, Result, excerpt};

use super::{
    Observable, Part, Sample,
    labels::{Labels, is_stated, is_statistic},
};
use crate::{
    delimited::{Row, is_blank, number},
    table::{
        Heading, Table, listed, plain, timeline,
        timeline::{Timeline, part_of},
    },
};

/// Columns that part the rows whenever they have two values.
const GROUPS: &str = "treatment treatments trt treat trno cultivar cv variety genotype hybrid entry species crop site \
    location loc field experiment exp trial environment simulation scenario factor statistic stat";
/// These part the rows too, where days are counted from sowing.
const SEASONS: &str = "year yr season sowing sowingdate plantingdate";
/// Levels or times, if they are whole numbers that differ on one date.
const LEVELS: &str = "n nrate nlevel nitrogen fertiliser fertilizer irrigation water dose rate level density \
    population co2 dae week";
const BLOCKS: &str = "rep reps replicate replication repetition repeat block blk";
/// Replicates, unless a block has several of them.
const PLOTS: &str = "plot id no";
/// Other columns that may differ between replicates.
const SAMPLES: &str = "subplot plant pot sample subsample quadrat row note notes comment comments remark remarks \
    observer operator weather stage growthstage";

/// `Plot no.` and `SimulationName` are a plot and a simulation.
fn is_among(names: &str, text: &str) -> bool {
    let text = plain(text);
    let endings = ["", "no", "nr", "num", "number", "id", "name", "code"];
    names.split_whitespace().any(|name| text.strip_prefix(name).is_some_and(|rest| endings.contains(&rest)))
}

fn is_named(names: &str, heading: &Heading) -> bool {
    is_among(names, &heading.name_and_unit().0)
}

/// Whether a column may tell apart fields that were treated differently. A rotation's record names each row's crop.
pub(crate) fn is_group(heading: &Heading) -> bool {
    [GROUPS, BLOCKS, "plot"].iter().any(|names| is_named(names, heading))
        && !is_named("crop species", heading)
}

/// Whether a column only names its rows.
pub(super) fn is_label(heading: &Heading) -> bool {
    heading.text.is_empty()
        || is_named(GROUPS, heading)
        || is_named(SEASONS, heading)
        || tells_replicates(heading)
}

fn tells_replicates(heading: &Heading) -> bool {
    [BLOCKS, PLOTS, SAMPLES].iter().any(|names| is_named(names, heading))
}

/// Takes out the means and errors that stand among replicates, and counts them.
pub(super) fn drop_statistics(
    table: &Table,
    timeline: &Timeline,
    unread: &[usize],
    kept: &mut Vec<usize>,
) -> usize {
    let indices = Vec::from_iter(unread.iter().filter(|&&index| tells_replicates(&table.headings[index])));
    let is_replicate =
        |&row: &usize| !indices.iter().any(|&&index| is_statistic(timeline.dated[row].1.cell(index)));
    let before = kept.len();
    if kept.iter().any(is_replicate) {
        kept.retain(is_replicate);
    }
    before - kept.len()
}

/// Whether a column that is not read holds treatments.
fn holds_treatments(part: &Part, index: usize, own: &Labels) -> bool {
    let (heading, dates) = (&part.table.headings[index], own.dates());
    let time = |index: usize| part_of(&part.table.headings[index]).map(|found| found.0);
    if dates.len() < 2 || !dates.keys().any(|label| is_stated(label)) {
        return false;
    }
    if is_named(GROUPS, heading)
        || is_named(SEASONS, heading)
            && part
                .timeline
                .indices
                .first()
                .is_none_or(|&lead| time(lead).is_some_and(timeline::Part::counts_days))
        || dates.keys().filter(|label| is_statistic(label)).count() > usize::from(tells_replicates(heading))
    {
        return true;
    }
    let column = |names| {
        let mut indices = part.unread.iter().filter(|&&other| other != index);
        indices
            .find(|&&other| is_named(names, &part.table.headings[other]))
            .map(|&other| Labels::of(part, other))
    };
    let stated = || dates.keys().filter(|label| is_stated(label));
    let is_word =
        |label: &&str| label.len() > 2 && label.chars().all(|c| c.is_alphabetic()) && *label != "iii";
    match time(index) {
        Some(timeline::Part::Time | timeline::Part::Minute) => return false,
        Some(_) => return own.share_a_date(None),
        None if is_named(PLOTS, heading) => {
            let shares_blocks = column(BLOCKS).is_some_and(|blocks| own.share_a_date(Some(&blocks)));
            let is_for_the_season =
                dates.values().flatten().min() == dates.values().flatten().max() || own.come_back();
            return shares_blocks && is_for_the_season || stated().all(is_word) && own.share_a_date(None);
        }
        None if tells_replicates(heading) => return false,
        None => {}
    }

    let numbers: Option<Vec<f64>> = stated().map(|label| number(label, "").ok()).collect();
    let Some(numbers) = numbers else {
        let written = Vec::from_iter(part.samples.iter().map(|sample| sample.row.cell(index)));
        let stated = || written.iter().filter(|cell| !is_blank(cell));
        let are_all_different = BTreeSet::from_iter(stated()).len() == stated().count();
        // Remarks stand here and there, and no two samples have the same code.
        let are_remarks = is_blank(written[0]) && are_all_different;
        let are_codes = are_all_different
            && stated().all(|cell| cell.contains(|c: char| c.is_ascii_digit()))
            && stated().count() == written.len()
            && part.samples.iter().any(|sample| sample.date != part.samples[0].date);
        return !are_remarks && !are_codes && (own.share_a_date(None) || own.take_turns());
    };
    let is_level = is_named(LEVELS, heading) && numbers.iter().all(|value| value.fract() == 0.0);
    let replicates = column(PLOTS).or_else(|| column(BLOCKS));
    match replicates.filter(|replicates| !own.share_a_date(Some(replicates))) {
        // Each row is a plot of its own, whose treatment would not change.
        Some(plots) => own.share_a_date(None) && own.stay_with(&plots) && (is_level || own.come_back()),
        // A small n counts the samples of a mean.
        None if is_level => {
            own.share_a_date(None)
                || own.take_turns() && heading.text != "n" && dates.values().all(|own| own.len() > 1)
        }
        None => own.share_a_date(None) && own.come_back(),
    }
}

fn refuse_column<'a>(table: &Table, index: usize, labels: impl Iterator<Item = &'a str> + Clone) -> Error {
    let column = excerpt(table.headings[index].name_and_unit().0.trim().trim_start_matches('@'));
    let example = excerpt(labels.clone().find(|label| !label.is_empty()).unwrap_or_default());
    table.refuse(format!(
        "the column {column} parts the rows into {}, which are not replicates and must not be pooled; pick one with --only \"{column}={example}\", or keep one in the file. If they are replicates, use --only \"{column}=*\"",
        listed(labels)
    ))
}

/// Refuses rows that stand under titles of their own, such as `Irrigated`, and have the same dates.
fn check_sections(part: &Part) -> Result<()> {
    let text = |row: &Row| row.text().trim().to_owned();
    let is_title = |row: &&&Row| row.cells().filter(|cell| !cell.is_empty()).count() == 1;
    let titles = Vec::from_iter(part.timeline.undated.iter().filter(is_title));
    let section = |sample: &Sample| titles.partition_point(|title| title.line < sample.row.line);
    let is_replicate = |title: &Row| {
        let word = String::from_iter(text(title).chars().take_while(|c| c.is_alphabetic()));
        is_among(BLOCKS, &word) || is_among(PLOTS, &word)
    };
    let mut first = HashMap::new();
    for sample in &part.samples {
        let own = section(sample);
        if sample.values.iter().any(|value| *first.entry((sample.date, &value.0)).or_insert(own) != own)
            && let Some(title) = titles.get(own.wrapping_sub(1)).filter(|title| !is_replicate(title))
        {
            let problem = format!(
                "the rows below \"{}\" repeat the dates above it, and may be another treatment; name the treatments in a column, or take this line out",
                excerpt(&text(title))
            );
            return Err(Error::at_line(&part.table.path, title.line, problem));
        }
    }
    Ok(())
}

/// Tables may add variables, or later dates. Two that give a variable over the same time must say that they agree.
fn check_tables(
    variables: &[Observable],
    parts: &[Part],
    says_its_treatment: impl Fn(&Part) -> bool,
) -> Result<()> {
    let samples = parts.iter().flat_map(|part| &part.samples);
    for key in BTreeSet::from_iter(samples.flat_map(|sample| &sample.values).map(|value| &value.0)) {
        let name = variables[key.0].name_at(&key.1);
        let span = |(index, part): (usize, &Part)| {
            let samples =
                part.samples.iter().filter(|sample| sample.values.iter().any(|value| value.0 == *key));
            let dates = samples.map(|sample| sample.date);
            Some((dates.clone().min()?, dates.max()?, index))
        };
        let spans = Vec::from_iter(parts.iter().enumerate().filter_map(span));
        for (later, &(start, end, one)) in spans.iter().enumerate() {
            for &(_, _, other) in spans[..later].iter().filter(|other| other.0 <= end && start <= other.1) {
                let (one, other) = (&parts[one], &parts[other]);
                if one.table.sheet != other.table.sheet
                    || !says_its_treatment(one)
                    || !says_its_treatment(other)
                {
                    let [first, second] = [other, one].map(|part| excerpt(&part.label));
                    return Err(one.table.refuse(format!(
                        "two tables give {name} over the same days, and may be two treatments; pick one with --only \"{first}\" or --only \"{second}\""
                    )));
                }
            }
        }
    }
    Ok(())
}

/// Tables that were picked by name are pooled as the user asked.
pub(super) fn check_one_treatment(
    variables: &[Observable],
    parts: &[Part],
    are_tables_picked: bool,
) -> Result<()> {
    let mut in_all_tables = BTreeMap::<String, BTreeSet<String>>::new();
    for part in parts {
        // A factor says more of what is wrong than the plots that it is laid out in.
        let mut indices = part.unread.clone();
        indices.sort_by_key(|&index| tells_replicates(&part.table.headings[index]));
        for index in indices {
            let (heading, labels) = (&part.table.headings[index], Labels::of(part, index));
            if holds_treatments(part, index, &labels) {
                return Err(refuse_column(part.table, index, labels.dates().keys().copied()));
            }
            if is_named(GROUPS, heading) && !are_tables_picked {
                let seen = in_all_tables.entry(plain(&heading.text)).or_default();
                seen.extend(labels.labels);
                if seen.len() > 1 {
                    return Err(refuse_column(part.table, index, seen.iter().map(String::as_str)));
                }
            }
        }
        check_sections(part)?;
    }
    let says_its_treatment = |part: &Part| {
        part.table.headings.iter().any(|heading| is_named("treatment trt trno simulation", heading))
    };
    if are_tables_picked { Ok(()) } else { check_tables(variables, parts, says_its_treatment) }
}
