//! What a study writes of its runs, and says of them: `results.csv`, the warnings, and the report.

use std::path::{Path, PathBuf};

use crownshy_base::error::{Error, Result};
use crownshy_native::folder::Folder;
use crownshy_sim::run::{Summary, tables::csv};

use super::{report::Report, store::Run, warnings::Warnings};

pub(super) const FILE_NAME: &str = "results.csv";
const WARNINGS_FILE: &str = "warnings.csv";
const REPORT_FILE: &str = "report.html";

/// What sets the run apart from the study's others, and its outcome.
pub(super) type Row = (Vec<String>, Run);

/// A study's folder, which it holds from before its first run until its report is written.
pub(super) struct Results {
    pub folder: Folder,
    /// Those of the scenes, which were given before the runs.
    early: Warnings,
    late: Warnings,
}

impl Results {
    /// Gives the scenes' `warnings`. It fails if the usual results, or the command's `own`, would replace an input,
    /// a file of the user's, or the results of another kind of study.
    pub fn begin(
        path: &Path,
        command: &str,
        inputs: &[PathBuf],
        own: &[&str],
        warnings: Warnings,
    ) -> Result<Self> {
        warnings.sentences().into_iter().for_each(crownshy_native::warn);
        let mut folder = Folder::open(path, "study", inputs)?;
        folder.check([FILE_NAME, WARNINGS_FILE, REPORT_FILE].iter().chain(own))?;
        let other = folder.purpose();
        if other != command && folder.has_results() {
            let problem = format!(
                "the results would replace the {FILE_NAME} that `{other}` wrote; choose another folder"
            );
            return Err(Error::input(path.display(), problem));
        }
        folder.begin(command)?;
        Ok(Self { folder, early: warnings, late: Warnings::default() })
    }

    /// Gives the runs' warnings, and replaces the earlier results with the two tables. `treatment` names a row's.
    /// `unlisted` runs have no row in `results.csv`.
    pub fn write_tables(
        &mut self,
        labels: &[&str],
        [rows, unlisted]: [&[Row]; 2],
        treatment: impl Fn(usize, &Row) -> String,
    ) -> Result<()> {
        let header = labels.iter().chain(&["random_seed", "warning"]).map(|&name| name.to_owned());
        let mut warnings = vec![header.collect()];
        for (index, row @ (labels, run)) in rows.iter().chain(unlisted).enumerate() {
            self.late
                .add(&treatment(index, row), run.warnings.iter().filter(|warning| !self.early.has(warning)));
            let cells =
                |warning: &String| [&labels[..], &[run.random_seed.to_string(), warning.clone()]].concat();
            warnings.extend(run.warnings.iter().map(cells));
        }
        self.late.sentences().into_iter().for_each(crownshy_native::warn);
        self.folder.remove(|_| true)?;
        self.folder.write(FILE_NAME, table(labels, rows))?;
        self.folder.write(WARNINGS_FILE, csv(warnings))
    }

    /// A report's section on the warnings, if there are any.
    pub fn describe_warnings(&self, report: &mut Report) {
        let sentences = [self.early.sentences(), self.late.sentences()].concat();
        if !sentences.is_empty() {
            report.heading("Warnings");
            report.list(&sentences);
            report.paragraph(&format!("{WARNINGS_FILE} has each run's."));
        }
    }

    pub fn finish(mut self, report: Report) -> Result<()> {
        self.folder.write(REPORT_FILE, report.into_html())
    }
}

fn table(labels: &[&str], rows: &[Row]) -> Vec<u8> {
    let outputs = Summary::numbers().chain(["flowering_date", "maturity_date", "frost_date"]);
    let header =
        [labels, &["random_seed"], &Vec::from_iter(outputs.clone()), &["error", "run", "closure_date"]]
            .concat();
    let cells = |(labels, run): &Row| {
        let text = |name| run.summary.as_ref().map(|summary| summary.text(name)).unwrap_or_default();
        let last = [run.error.clone().unwrap_or_default(), format!("r{}", run.key), text("closure_date")];
        labels
            .iter()
            .cloned()
            .chain([run.random_seed.to_string()])
            .chain(outputs.clone().map(text))
            .chain(last)
            .collect()
    };
    csv([header.into_iter().map(str::to_owned).collect()].into_iter().chain(rows.iter().map(cells)))
}

/// The rows of every run's `seasons.csv`, each after what sets its run apart.
pub(super) fn seasons(labels: &[&str], rows: &[Row]) -> Vec<u8> {
    let records = |run: &Run| {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(run.seasons.as_bytes());
        Vec::from_iter(
            reader.records().flatten().map(|cells| Vec::from_iter(cells.iter().map(str::to_owned))),
        )
    };
    let own_names = rows.iter().find_map(|row| records(&row.1).into_iter().next()).unwrap_or_default();
    let header =
        labels.iter().chain(&["random_seed"]).map(|&name| name.to_owned()).chain(own_names).collect();
    let seasons = rows.iter().flat_map(|(labels, run)| {
        let with_labels = |cells| [labels.clone(), vec![run.random_seed.to_string()], cells].concat();
        records(run).into_iter().skip(1).map(with_labels)
    });
    csv([header].into_iter().chain(seasons))
}

/// A sentence on the runs that failed, if any did.
pub(super) fn failures(rows: &[Row]) -> Option<String> {
    let errors: Vec<&String> = rows.iter().filter_map(|row| row.1.error.as_ref()).collect();
    errors.first().map(|first| {
        format!("{} of {} runs failed, and their rows say why. The first: {first}.", errors.len(), rows.len())
    })
}
