//! Searching ranges of parameters with CMA-ES (Hansen and Ostermeier 2001), for design and calibration.

use std::{
    str::FromStr,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use cmaes::{CMAESOptions, DVector};
use crownshy_base::{
    error::{Error, Result},
    maths::ln,
};
use crownshy_config::{Edit, Scene, schema::Value, to_ron};
use glam::DVec2;

use super::{
    chart::{self, GREEN, GREY, Mark, Panel},
    report::{Report, short_path},
    results::Row,
    scaling::{present, scaled, tidy},
    statistics::Estimate,
    store::{RUN_LIMIT, Run},
};

/// The first spread of the candidates, as a share of each range. From the usual 0.3, a search of a
/// hundred runs has no time to close in.
const FIRST_STEP_SHARE: f64 = 0.15;
/// So much of the search's space, at either side, stands for a range's very end.
const END_SHARE: f64 = 0.1;
const LEAST_GENERATIONS: usize = 2;
/// The search goes by rank alone, so this need only be worse than any real score.
const WORST_SCORE: f64 = -1e30;

/// `PATH=LOW..HIGH`, or `PATH*=LOW..HIGH` for factors of the present value or curve.
#[derive(Clone, Debug)]
pub struct Range {
    pub path: String,
    is_factor: bool,
    low: f64,
    high: f64,
}

impl FromStr for Range {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (path, ends) = text.split_once('=')?;
            let (low, high) = ends.split_once("..")?;
            let (low, high): (f64, f64) = (low.trim().parse().ok()?, high.trim().parse().ok()?);
            (low < high && (high - low).is_finite()).then(|| Self {
                path: path.trim().trim_end_matches('*').to_owned(),
                is_factor: path.trim().ends_with('*'),
                low,
                high,
            })
        };
        read().ok_or("write PATH=LOW..HIGH with the lower number first, or PATH*=LOW..HIGH for factors of the present value")
    }
}

impl Range {
    pub(super) fn edit(&self, scene: &Scene, value: f64) -> Edit {
        match scene.value_at(&self.path).map(|setting| setting.value()) {
            _ if self.is_factor
                && let Some(edit) = scaled(scene, &self.path, value) =>
            {
                edit
            }
            Some(Value::Whole(_)) => Edit::new(&self.path, &value.round().to_string()),
            _ => Edit::to(&self.path, &value),
        }
    }

    fn value(&self, coordinate: f64) -> f64 {
        tidy(
            self.low + (self.high - self.low) * (coordinate - END_SHARE) / (1.0 - 2.0 * END_SHARE),
            self.high - self.low,
        )
        .clamp(self.low, self.high)
    }

    /// Where a value lies, from 0 at the low end to 1 at the high one.
    pub(super) fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// The other way round, as a value that the scene can take.
    pub(super) fn at_share(&self, scene: &Scene, share: f64) -> f64 {
        let value = self.value(END_SHARE + share * (1.0 - 2.0 * END_SHARE));
        let is_whole =
            matches!(scene.value_at(&self.path).map(|setting| setting.value()), Some(Value::Whole(_)));
        if is_whole && !self.is_factor { value.round() } else { value }
    }

    /// As it heads a table of cases.
    pub(super) fn heading(&self) -> String {
        format!("{}{}", self.path, if self.is_factor { "*" } else { "" })
    }

    fn start(&self, scene: &Scene) -> f64 {
        let present = if self.is_factor { Some(1.0) } else { present(scene, &self.path) };
        present.map_or(0.5, |value| self.share(value).clamp(0.2, 0.8))
    }
}

/// A candidate's runs, each with the name of its year or trial.
pub(super) struct Verdict {
    /// Higher is better. It is not a number if a run failed.
    pub score: f64,
    /// How far it is past its limits, or 0.
    pub excess: f64,
    pub runs: Vec<(String, Run)>,
}

impl Verdict {
    /// Whatever keeps to the limits ranks above whatever does not.
    fn rank(&self) -> f64 {
        if !(self.score + self.excess).is_finite() {
            WORST_SCORE
        } else if self.excess > 0.0 {
            -1e12 * (1.0 + self.excess)
        } else {
            self.score
        }
    }
}

pub(super) struct Candidate {
    pub generation: u64,
    pub values: Vec<f64>,
    pub verdict: Verdict,
}

pub(super) struct Search {
    pub ranges: Vec<Range>,
    population: usize,
    generations: usize,
    runs_each: usize,
}

impl Search {
    /// Checks both ends of each range in each scene. A candidate takes `runs_each` runs of the `budget`.
    pub fn new(ranges: Vec<Range>, scenes: &[&Scene], budget: usize, runs_each: usize) -> Result<Self> {
        for (index, range) in ranges.iter().enumerate() {
            if ranges[..index].iter().any(|earlier| earlier.path == range.path) {
                return Err(Error::input(&range.path, "this has two ranges; keep one"));
            }
            for scene in scenes {
                [range.low, range.high]
                    .into_iter()
                    .try_for_each(|end| scene.edited(&[range.edit(scene, end)]).map(drop))?;
                if range.path == "random_seed" || (range.is_factor && present(scene, &range.path).is_none()) {
                    return Err(Error::input(
                        &range.path,
                        "only a number that the scene has can be searched in this way",
                    ));
                }
            }
        }
        // Hansen's default.
        let population = 4 + (3.0 * ln(ranges.len() as f64)) as usize;
        let least = (LEAST_GENERATIONS * population + 1) * runs_each;
        if !(least..=RUN_LIMIT).contains(&budget) {
            return Err(Error::input(
                "--budget",
                format!("this search needs from {least} to {RUN_LIMIT} runs"),
            ));
        }
        Ok(Self { ranges, population, generations: (budget / runs_each - 1) / population, runs_each })
    }

    pub fn runs(&self) -> usize {
        (self.generations * self.population + 1) * self.runs_each
    }

    /// The number that `judge` is given for the last candidate. Later ones are fresh.
    pub fn last_generation(&self) -> u64 {
        self.generations as u64
    }

    pub fn edits(&self, scene: &Scene, values: &[f64]) -> Vec<Edit> {
        self.ranges.iter().zip(values).map(|(range, &value)| range.edit(scene, value)).collect()
    }

    /// `judge` is given a generation's number, so that its candidates can share their random seeds.
    /// Returns all the candidates, and the winner's values.
    pub fn run(
        &self,
        start: &Scene,
        after_generation: impl Fn(&[Candidate]),
        judge: impl Fn(&[f64], u64) -> Result<Verdict> + Sync,
    ) -> Result<(Vec<Candidate>, Vec<f64>)> {
        let (generation, judged) = (AtomicU64::new(0), Mutex::new(Vec::new()));
        let candidate = |point: &DVector<f64>| {
            let (values, generation) = (
                Vec::from_iter(
                    self.ranges.iter().zip(point).map(|(range, &coordinate)| range.value(coordinate)),
                ),
                generation.load(Ordering::Relaxed),
            );
            judge(&values, generation).map(|verdict| Candidate { generation, values, verdict })
        };
        let cost = |point: &DVector<f64>| {
            let candidate = candidate(point);
            let rank = candidate.as_ref().map_or(WORST_SCORE, |candidate| candidate.verdict.rank());
            judged.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push(candidate);
            // CMA-ES has no bounds, so a point outside them ranks last, the farther out the worse.
            let outside: f64 =
                point.iter().map(|&coordinate| (coordinate - coordinate.clamp(0.0, 1.0)).abs()).sum();
            if outside > 0.0 { -WORST_SCORE * (1.0 + outside) } else { -rank }
        };
        let options = CMAESOptions::new(
            Vec::from_iter(self.ranges.iter().map(|range| range.start(start))),
            FIRST_STEP_SHARE,
        );
        let mut optimiser = options
            .population_size(self.population)
            .seed(start.settings.random_seed)
            .build(cost)
            .map_err(|error| Error::input("the search", format!("{error:?}")))?;
        let mut candidates = Vec::new();
        for _ in 0..self.generations {
            let has_settled = optimiser.next_parallel().is_some();
            let mut brood =
                std::mem::take(&mut *judged.lock().unwrap_or_else(|poisoned| poisoned.into_inner()))
                    .into_iter()
                    .collect::<Result<Vec<_>>>()?;
            // They finished in any order.
            brood.sort_by(|a, b| a.values.partial_cmp(&b.values).unwrap_or(std::cmp::Ordering::Equal));
            after_generation(&brood);
            candidates.append(&mut brood);
            generation.fetch_add(1, Ordering::Relaxed);
            if has_settled {
                break;
            }
        }
        // The best single score is partly luck, so the winner is the centre that the search has reached.
        let centre = candidate(optimiser.mean())?;
        // If that breaks a limit, it is the best of the last generation to keep them: only one generation's scores compare.
        let is_sound =
            |candidate: &&Candidate| candidate.verdict.excess == 0.0 && candidate.verdict.score.is_finite();
        let sound = candidates.iter().chain([&centre]).filter(is_sound);
        let best = sound
            .max_by(|a, b| a.generation.cmp(&b.generation).then(a.verdict.score.total_cmp(&b.verdict.score)));
        let winner = best.unwrap_or(&centre).values.clone();
        candidates.push(centre);
        Ok((candidates, winner))
    }

    /// The columns that `rows` fills. `case` is what a candidate's runs differ in.
    pub fn labels<'a>(&'a self, case: &'a str) -> Vec<&'a str> {
        ["phase", "generation", case]
            .into_iter()
            .chain(self.ranges.iter().map(|range| range.path.as_str()))
            .collect()
    }

    /// Without `values`, the runs are of the starting plant.
    pub fn rows(
        &self,
        phase: &str,
        generation: Option<u64>,
        values: Option<&[f64]>,
        runs: &[(String, Run)],
    ) -> Vec<Row> {
        let values = values.map_or(vec![String::new(); self.ranges.len()], |values| {
            values.iter().map(f64::to_string).collect()
        });
        let generation = generation.map_or(String::new(), |number| (number + 1).to_string());
        runs.iter()
            .map(|(case, run)| {
                (
                    [&[phase.to_owned(), generation.clone(), case.clone()], &values[..]].concat(),
                    run.clone().in_brief(),
                )
            })
            .collect()
    }

    /// What a warning calls one of `rows`: its year or trial, and its phase.
    pub fn treatment((labels, _): &Row) -> String {
        format!("{}: {}", labels[2], labels[0])
    }

    pub fn search_rows(&self, candidates: &[Candidate]) -> Vec<Row> {
        candidates
            .iter()
            .flat_map(|candidate| {
                self.rows(
                    "search",
                    Some(candidate.generation),
                    Some(&candidate.values),
                    &candidate.verdict.runs,
                )
            })
            .collect()
    }

    pub fn winner_table(&self, start: &Scene, winner: &[f64]) -> Vec<Vec<String>> {
        let row = |(range, edit): (&Range, Edit)| {
            vec![
                short_path(&range.path).to_owned(),
                format!("{}{} to {}", if range.is_factor { "× " } else { "" }, range.low, range.high),
                start.value_at(&range.path).map(to_ron).unwrap_or_default(),
                edit.value,
            ]
        };
        let header = ["parameter", "range", "before", "after"].map(str::to_owned).into();
        [header].into_iter().chain(self.ranges.iter().zip(self.edits(start, winner)).map(row)).collect()
    }

    /// `sign` turns a score into the quantity that `name` names.
    pub fn describe(&self, report: &mut Report, candidates: &[Candidate], (name, sign): (&str, f64)) {
        let scored = || candidates.iter().filter(|candidate| candidate.verdict.score.is_finite());
        let course = |title: &str, of: &dyn Fn(&Candidate) -> f64| {
            let point = |candidate: &Candidate, y| DVec2::new(candidate.generation as f64 + 1.0, y);
            let means = candidates
                .chunk_by(|a, b| a.generation == b.generation)
                .map(|brood| point(&brood[0], Estimate::of(brood.iter().map(of)).mean));
            let marks = vec![
                Mark::Dots(scored().map(|candidate| point(candidate, of(candidate))).collect(), GREY),
                Mark::Line(means.filter(|point| point.is_finite()).collect(), GREEN),
            ];
            Panel { title: title.to_owned(), x_label: "generation".to_owned(), marks, ..Panel::default() }
        };
        let mut panels = vec![course(name, &|candidate| sign * candidate.verdict.score)];
        let mut responses = Vec::new();
        for (index, range) in self.ranges.iter().enumerate() {
            panels.push(course(short_path(&range.path), &|candidate| candidate.values[index]));
            let dots = scored()
                .map(|candidate| DVec2::new(candidate.values[index], sign * candidate.verdict.score))
                .collect();
            responses.push(Panel {
                title: name.to_owned(),
                x_label: short_path(&range.path).to_owned(),
                marks: vec![Mark::Dots(dots, GREY)],
                ..Panel::default()
            });
        }
        report.heading("The search");
        report.paragraph(&format!(
            "CMA-ES tried {} candidates, {} to a generation. Each generation had random seeds of its own.",
            candidates.len(),
            self.population
        ));
        report.figure(&chart::figure(
            "Dots are candidates, and the line is their generation's mean.",
            &panels,
            4,
        ));
        report.figure(&chart::figure("All the candidates.", &responses, 4));
    }
}

#[cfg(test)]
mod tests {
    use crownshy_base::maths::{cos, powi, sin};

    use super::*;

    #[test]
    fn the_search_finds_a_noisy_summit_and_keeps_to_its_limit() {
        let scene = Scene::default_on(&crownshy_native::host());
        let ranges =
            ["co2_ppm=200..1000", "soil_reflectance=0..0.8"].map(|text| text.parse().unwrap()).into();
        let search = Search::new(ranges, &[&scene], 400, 1).unwrap();
        let judge = |values: &[f64], generation: u64| {
            let noise = 0.002 * sin(1e4 * values[0]) + cos(generation as f64);
            let score = noise - powi((values[0] - 800.0) / 800.0, 2) + values[1];
            Ok(Verdict { score, excess: (values[1] - 0.5).max(0.0), runs: Vec::new() })
        };
        let (candidates, winner) = search.run(&scene, |_| (), judge).unwrap();
        assert!(
            candidates.len() <= 400 && (winner[0] - 800.0).abs() < 80.0 && (0.47..=0.5).contains(&winner[1]),
            "{winner:?}"
        );
    }
}
