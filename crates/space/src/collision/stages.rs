//! The stages of detection, their switches and their counts.

use std::time::Duration;

/// The time since some fixed moment. The core has no clock, so whoever wants timings lends one.
pub type Stopwatch = fn() -> Duration;

/// A stage of detection, in the order that a pair meets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DetectionStage {
    PlantBoxes,
    Octree,
    Sphere,
    OrganBoxes,
    OrientedBoxes,
    KeyPoints,
    PatchBoxes,
    FeatureTracking,
    Gjk,
    Triangles,
}

impl DetectionStage {
    pub const ALL: [Self; 10] = [
        Self::PlantBoxes,
        Self::Octree,
        Self::Sphere,
        Self::OrganBoxes,
        Self::OrientedBoxes,
        Self::KeyPoints,
        Self::PatchBoxes,
        Self::FeatureTracking,
        Self::Gjk,
        Self::Triangles,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::PlantBoxes => "Plant boxes",
            Self::Octree => "Octree",
            Self::Sphere => "Sphere",
            Self::OrganBoxes => "Organ boxes",
            Self::OrientedBoxes => "Oriented boxes",
            Self::PatchBoxes => "Patch boxes",
            Self::FeatureTracking => "Feature tracking",
            Self::KeyPoints => "Key points",
            Self::Gjk => "GJK",
            Self::Triangles => "Triangles",
        }
    }
}

/// The stages that are switched on. The triangles are always tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct DetectionStages(u16);

impl DetectionStages {
    pub const ALL: Self = Self(u16::MAX);

    #[inline]
    pub fn has(self, stage: DetectionStage) -> bool {
        self.0 & (1 << stage as u16) != 0
    }

    pub fn with(self, stage: DetectionStage, on: bool) -> Self {
        Self(self.0 & !(1 << stage as u16) | u16::from(on) << stage as u16)
    }
}

impl Default for DetectionStages {
    fn default() -> Self {
        Self::ALL
    }
}

/// What one stage has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    pub entered: u64,
    pub passed: u64,
    pub time: Duration,
}

/// The pairs that entered and left each stage.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Funnel {
    /// Reading the clock costs as much as the cheaper stages do, so it is optional.
    #[serde(skip)]
    pub stopwatch: Option<Stopwatch>,
    /// How often a wanted form met something.
    pub conflicts: u64,
    /// The poses that were tested, by any stage, to settle the conflicts.
    pub trial_poses: u64,
    tallies: [Tally; DetectionStage::ALL.len()],
}

impl Funnel {
    pub fn tally(&self, stage: DetectionStage) -> Tally {
        self.tallies[stage as usize]
    }

    pub fn add(&mut self, other: &Self) {
        self.conflicts += other.conflicts;
        self.trial_poses += other.trial_poses;
        for (ours, theirs) in self.tallies.iter_mut().zip(other.tallies) {
            ours.entered += theirs.entered;
            ours.passed += theirs.passed;
            ours.time += theirs.time;
        }
    }

    #[inline]
    pub(super) fn start(&self) -> Option<Duration> {
        self.stopwatch.map(|read| read())
    }

    #[inline]
    fn since(&self, start: Option<Duration>) -> Duration {
        start.and_then(|start| Some(self.start()?.saturating_sub(start))).unwrap_or_default()
    }

    #[inline]
    pub(super) fn record(
        &mut self,
        stage: DetectionStage,
        start: Option<Duration>,
        entered: usize,
        passed: usize,
    ) {
        let (time, tally) = (self.since(start), &mut self.tallies[stage as usize]);
        tally.entered += entered as u64;
        tally.passed += passed as u64;
        if start.is_some() {
            tally.time += time;
        }
    }

    /// Runs `test` on one pair and counts the outcome.
    #[inline(always)]
    pub(super) fn passes(&mut self, stage: DetectionStage, test: impl FnOnce() -> bool) -> bool {
        let start = self.start();
        let passed = test();
        self.record(stage, start, 1, passed.into());
        passed
    }
}
