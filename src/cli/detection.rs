//! The options of `grow` that switch the stages of detection and count their work.

use crownshy_base::error::Result;
use crownshy_sim::run::Simulation;
use crownshy_space::collision::DetectionStage;
use serde_json::json;

use super::print;

#[derive(clap::Args)]
pub(super) struct Detection {
    /// Skip a stage of detection, such as octree or key-points; repeat it for several
    #[arg(long, value_name = "STAGE", value_parser = parse_stage)]
    without: Vec<DetectionStage>,
    /// Print, as JSON, the pairs that went into each stage of detection and came out unsettled
    #[arg(long)]
    funnel: bool,
}

fn option_name(stage: DetectionStage) -> String {
    stage.name().to_lowercase().replace(' ', "-")
}

fn parse_stage(name: &str) -> Result<DetectionStage, String> {
    let optional = || DetectionStage::ALL.into_iter().filter(|&stage| stage != DetectionStage::Triangles);
    optional().find(|&stage| option_name(stage).eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = Vec::from_iter(optional().map(option_name)).join(", ");
        format!("the stages that can be skipped are {names}; the triangles are always tested")
    })
}

impl Detection {
    pub fn switch_stages(&self, simulation: &mut Simulation) {
        let mut solver = simulation.solver();
        let stages = &mut solver.space.detection.stages;
        *stages = self.without.iter().fold(*stages, |stages, &stage| stages.with(stage, false));
    }

    pub fn print_funnel(&self, simulation: &mut Simulation) -> Result<()> {
        if !self.funnel {
            return Ok(());
        }
        let solver = simulation.solver();
        let funnel = &solver.probe.funnel;
        let mut counts = json!({"conflicts": funnel.conflicts, "trial_poses": funnel.trial_poses});
        for stage in DetectionStage::ALL {
            let tally = funnel.tally(stage);
            counts[option_name(stage)] = json!({"in": tally.entered, "out": tally.passed});
        }
        print(&format!("{counts:#}\n"))
    }
}
