//! Every parameter of a species. The defaults describe a plain annual herb.

use super::{
    Colour, Curve,
    document::{Document, FORMAT_VERSION},
    schema::{About, Mistake, Setting, settings},
    syntax::Node,
};

const MOST_NODES: f64 = 1000.0;
const LONGEST_CD: f64 = 100_000.0;

settings! {
    struct Species {
        /// The version of the file format. A species file must state it.
        version: u32 = FORMAT_VERSION, range(1.0, FORMAT_VERSION as f64), file_only();
        /// The built-in species or .ron file to start from. Then list only what differs.
        extends: Option<String> = None, file_only();
        /// The pace of life, in thermal time.
        development: Development = Development::default();
        /// How light becomes mass, and what is set aside.
        assimilation: Assimilation = Assimilation::default();
        /// The internodes of every shoot.
        stem: Stem = Stem::default();
        /// Shoots that grow from the buds in leaf axils.
        branches: Branches = Branches::default();
        /// The seed leaves, at rank 0 of the main stem.
        cotyledons: Leaf = Leaf::default(), minor();
        /// The leaves of the main stem's first nodes.
        juvenile_leaves: Leaf = Leaf::default(), minor();
        /// All other leaves.
        leaves: Leaf = Leaf::default();
        /// Clusters of flowers in the leaf axils.
        flowers: Flowers = Flowers::default();
        /// What a flower becomes if it sets.
        fruits: Fruits = Fruits::default();
        /// How much one organ differs from the next by chance.
        variation: Variation = Variation::default();
    }

    struct Development {
        /// Development stops at and below this daily mean temperature.
        base_temperature_c: f64 = 8.0, range(-10.0, 25.0), unit("°C");
        /// Development is no faster above this daily mean temperature.
        optimum_temperature_c: f64 = 30.0, range(5.0, 45.0), unit("°C");
        /// Thermal time from sowing until the seedling comes up.
        emergence_cd: f64 = 100.0, range(0.0, 2000.0), unit("°Cd");
        /// Thermal time from one node to the next, by the rank of the new one.
        phyllochron_cd: Curve = Curve::flat(60.0), range(5.0, 1000.0), unit("°Cd");
        /// How many nodes above the cotyledons bear juvenile leaves.
        juvenile_nodes: u32 = 0, range(0.0, 20.0);
        /// Thermal time from emergence to the first flower.
        flowering_cd: f64 = 700.0, range(50.0, LONGEST_CD), unit("°Cd"), basic("Time to flowering");
        /// Thermal time after the first flower for which shoots go on adding nodes.
        shoot_growth_after_flowering_cd: f64 = 300.0, range(0.0, LONGEST_CD), unit("°Cd");
        /// Thermal time from the first flower to maturity, when filling ends.
        maturity_cd: f64 = 1000.0, range(10.0, LONGEST_CD), unit("°Cd");
        /// Thermal time before maturity over which the remaining leaves die, oldest first.
        senescence_cd: f64 = 250.0, range(1.0, 5000.0), unit("°Cd");
        /// Each reproductive stage's name, and the thermal time after the first flower at which it starts.
        stages_cd: Vec<(String, f64)> = vec![("flowering".to_owned(), 0.0)], range(0.0, LONGEST_CD), unit("°Cd");
    }

    struct Assimilation {
        /// The dry mass of the sown seed, which feeds the seedling.
        sown_seed_g: f64 = 0.1, range(0.0001, 1000.0), unit("g");
        /// The k of the Beer-Lambert law: how much shade a unit of leaf area casts.
        extinction_coefficient: f32 = 0.6, range(0.1, 1.5);
        /// Net dry mass, roots included, made per unit of intercepted PAR.
        light_use_g_mj: f64 = 2.0, range(0.0, 10.0), unit("g/MJ");
        /// The share of a seedling's growth that goes to roots.
        seedling_root_share: f64 = 0.3, range(0.0, 0.9);
        /// The share of growth that goes to roots from flowering on.
        adult_root_share: f64 = 0.1, range(0.0, 0.9);
        /// The largest reserve, as a share of the mass of leaves and stems. A full reserve slows photosynthesis.
        reserve_limit_share: f64 = 0.15, range(0.01, 1.0);
        /// The share of the reserve that can be spent in one day.
        reserve_use_share: f64 = 0.25, range(0.01, 1.0);
        /// The share of a dying leaf's mass that returns to the reserve.
        remobilised_share: f64 = 0.3, range(0.0, 0.9);
    }

    /// When an organ asks for mass, and how loudly.
    struct Sink {
        /// Thermal time from the organ's first growth to its full size.
        duration_cd: f64 = 250.0, range(5.0, 10_000.0), unit("°Cd");
        /// When growth is fastest, as a share of the duration.
        peak_share: f64 = 0.5, range(0.05, 0.9);
        /// How well the organ competes when mass is short. Only ratios between organs matter.
        strength: f64 = 1.0, range(0.01, 100.0);
    }

    struct Stem {
        /// The length of a well-fed internode, by rank. Rank 0 is the hypocotyl.
        internode_length_m: Curve = Curve::flat(0.05), range(0.002, 1.0), unit("m"), basic("Internode length");
        /// The radius of an internode that has just reached its length.
        radius_m: f32 = 0.0015, range(0.0003, 0.1), unit("m");
        /// Dry mass per fresh volume.
        density_g_cm3: f32 = 0.25, range(0.01, 1.5), unit("g/cm³");
        /// The leaf area that a unit of cross-section supplies. An internode thickens to match what it carries.
        leaf_area_per_section_m2_cm2: f32 = 0.3, range(0.005, 100.0), unit("m²/cm²");
        /// The turn around the stem from one leaf to the next.
        phyllotaxy_deg: f32 = 137.5, range(0.0, 360.0), unit("°");
        /// That turn varies at random by up to this much.
        phyllotaxy_spread_deg: f32 = 10.0, range(0.0, 180.0), unit("°");
        /// How far each internode leans away from the leaf below it.
        zigzag_deg: f32 = 3.0, range(0.0, 45.0), unit("°");
        /// The share of the main stem's lean that each new internode corrects.
        gravitropism: f32 = 0.6, range(0.0, 1.0);
        /// How far shoots turn from straight up towards the light.
        phototropism: f32 = 0.2, range(0.0, 1.0);
        /// Young's modulus. Lower values let shoots sag more.
        stiffness_mpa: f32 = 2000.0, range(1.0, 50_000.0), unit("MPa");
        /// The most that an internode bends at its base to give way.
        max_bend_deg: f32 = 40.0, range(0.0, 90.0), unit("°");
        /// The most nodes that the main stem bears above the cotyledons.
        max_nodes: u32 = 25, range(1.0, MOST_NODES);
        /// How an internode grows.
        sink: Sink = Sink::default();
        /// The colour of living stems and peduncles.
        colour: Colour = Colour::hex(0x6F9440);
        /// Their colour at maturity.
        ripe_colour: Colour = Colour::hex(0x9C8054);
    }

    struct Branches {
        /// The chance that a bud can grow out at all.
        chance: f32 = 0.5, range(0.0, 1.0), basic("Branching");
        /// 0 for no branches, 1 for branches on the main stem, 2 for branches on those, and so on.
        max_order: u32 = 1, range(0.0, 20.0);
        /// The lowest node of a shoot that can branch.
        first_rank: u32 = 1, range(0.0, MOST_NODES);
        /// The highest node of a shoot that can branch.
        last_rank: u32 = 6, range(0.0, MOST_NODES);
        /// How long a bud rests after its node appears.
        delay_cd: f64 = 250.0, range(0.0, LONGEST_CD), unit("°Cd");
        /// A branch starts, and adds nodes, only while supply meets this share of the plant's demand.
        min_supply_share: f64 = 0.7, range(0.0, 1.0);
        /// And only while the plant's leaves get this share of full light, on average.
        min_light_share: f32 = 0.3, range(0.0, 1.0);
        /// The angle between a branch and its parent stem.
        angle_deg: f32 = 45.0, range(10.0, 120.0), unit("°");
        /// The share of a branch's lean that each new internode corrects.
        gravitropism: f32 = 0.2, range(0.0, 1.0);
        /// The size of a branch's organs, as a share of those on its parent shoot.
        size_share: f32 = 0.85, range(0.1, 1.5);
        /// The length of a branch's internodes, as a multiple of what that share gives.
        internode_factor: f32 = 1.0, range(0.1, 5.0);
        /// A branch's phyllochron, as a multiple of the main stem's.
        phyllochron_factor: f64 = 1.3, range(0.2, 10.0);
        /// The most nodes that a branch bears.
        max_nodes: u32 = 10, range(1.0, MOST_NODES);
    }

    struct Leaf {
        /// Leaves at each node: 1 alternate, 2 opposite, more for a whorl.
        per_node: u32 = 1, range(0.0, 12.0);
        /// Pairs of side leaflets below the end one: 0 for a simple leaf, 1 for a trifoliate.
        leaflet_pairs: u32 = 0, range(0.0, 20.0);
        /// The length of a side leaflet, as a share of the end leaflet's.
        side_leaflet_share: f32 = 0.9, range(0.1, 2.0);
        /// The angle between a side leaflet and the leaf's axis, seen from above.
        side_leaflet_angle_deg: f32 = 80.0, range(20.0, 140.0), unit("°");
        /// The stalk beyond each pair of leaflets, as a share of the end leaflet's length.
        rachis_share: f32 = 0.35, range(0.05, 2.0);
        /// Thermal time from a leaf's birth to its fall.
        lifespan_cd: f64 = 900.0, range(10.0, LONGEST_CD), unit("°Cd");
        /// The leaf stalk.
        petiole: Petiole = Petiole::default();
        /// The blade of a simple leaf, or the end leaflet of a compound one.
        blade: Blade = Blade::default();
    }

    struct Petiole {
        /// The length of a well-fed petiole, by rank.
        length_m: Curve = Curve::flat(0.03), range(0.002, 2.0), unit("m");
        /// The angle between the petiole and the stem above it, by rank.
        angle_deg: Curve = Curve::flat(55.0), range(5.0, 150.0), unit("°"), basic("Petiole angle");
        /// The radius of a full-grown petiole.
        radius_m: f32 = 0.001, range(0.0002, 0.05), unit("m");
        /// Dry mass per fresh volume.
        density_g_cm3: f32 = 0.2, range(0.01, 1.5), unit("g/cm³");
        /// Young's modulus. Lower values let the leaf sag more.
        stiffness_mpa: f32 = 600.0, range(1.0, 50_000.0), unit("MPa");
        /// The most that a petiole or rachis bends at its base to give way.
        max_bend_deg: f32 = 50.0, range(0.0, 90.0), unit("°");
        /// How a petiole grows.
        sink: Sink = Sink::default();
        /// The colour of a living petiole.
        colour: Colour = Colour::hex(0x7FA548);
    }

    struct Blade {
        /// The length of a well-fed blade, by rank.
        length_m: Curve = Curve::flat(0.06), range(0.005, 3.0), unit("m"), basic("Leaflet length");
        /// The blade's slope from base to tip, by rank: 0 is level, 90 points up, below 0 hangs.
        inclination_deg: Curve = Curve::flat(0.0), range(-85.0, 85.0), unit("°"), basic("Leaflet inclination");
        /// The width as a share of the length, by rank.
        width_share: Curve = Curve::flat(0.55), range(0.02, 1.5);
        /// Where the blade is widest, as a share of its length from the base.
        widest_at_share: f32 = 0.42, range(0.15, 0.85);
        /// The shape of the tip: 0 is round and 1 is drawn out to a point.
        pointedness: f32 = 0.5, range(0.0, 1.0);
        /// How far each half of a full-grown blade rises from the midrib.
        fold_deg: f32 = 12.0, range(-45.0, 70.0), unit("°");
        /// How far the midrib curves down from base to tip.
        arch_deg: f32 = 25.0, range(-90.0, 180.0), unit("°");
        /// The height of the waves in the margin, as a share of the width.
        waviness_share: f32 = 0.03, range(0.0, 0.3);
        /// How far the blade turns its face towards the light.
        phototropism: f32 = 0.3, range(0.0, 1.0);
        /// Area per dry mass.
        specific_area_cm2_g: f32 = 300.0, range(10.0, 2000.0), unit("cm²/g");
        /// The most that a blade turns at its base to give way.
        max_bend_deg: f32 = 60.0, range(0.0, 90.0), unit("°");
        /// An OBJ file to use as the blade's shape, with its origin at the base. It replaces the outline, fold and arch.
        model: Option<String> = None;
        /// How a blade grows.
        sink: Sink = Sink::default();
        /// The colour of a blade that has just appeared.
        young_colour: Colour = Colour::hex(0x86B23E);
        /// The colour of a full-grown blade.
        colour: Colour = Colour::hex(0x3F7A2A);
        /// The colour of a blade about to fall.
        old_colour: Colour = Colour::hex(0xD2B53A);
    }

    struct Flowers {
        /// Flowers at each node.
        per_node: u32 = 2, range(0.0, 30.0);
        /// The lowest node of the main stem that flowers. Every node of a branch can.
        first_rank: u32 = 4, range(0.0, MOST_NODES);
        /// How old a node must be to flower.
        delay_cd: f64 = 200.0, range(0.0, LONGEST_CD), unit("°Cd");
        /// The length of the stalk that bears a node's flowers.
        peduncle_length_m: f32 = 0.015, range(0.003, 1.0), unit("m");
        /// The radius of that stalk.
        peduncle_radius_m: f32 = 0.0008, range(0.0002, 0.05), unit("m");
        /// The length of an open flower.
        length_m: f32 = 0.008, range(0.002, 0.5), unit("m");
        /// The dry mass of an open flower.
        mass_g: f64 = 0.002, range(0.00001, 1000.0), unit("g");
        /// Thermal time from a flower's birth until it sets or falls.
        lifespan_cd: f64 = 150.0, range(10.0, 5000.0), unit("°Cd");
        /// The most that a peduncle, flower or fruit bends at its base to give way.
        max_bend_deg: f32 = 70.0, range(0.0, 90.0), unit("°");
        /// An OBJ file to use as the flower's shape, with its origin at the base.
        model: Option<String> = None;
        /// The colour of the petals.
        colour: Colour = Colour::hex(0xF2EEF5);
    }

    struct Fruits {
        /// The length of a full-grown fruit.
        length_m: f32 = 0.03, range(0.003, 1.0), unit("m");
        /// Its width.
        width_m: f32 = 0.008, range(0.001, 1.0), unit("m");
        /// Its thickness once the seeds are full.
        thickness_m: f32 = 0.008, range(0.001, 1.0), unit("m");
        /// How far it curves from base to tip.
        arch_deg: f32 = 0.0, range(-120.0, 120.0), unit("°");
        /// Its slope from base to tip when full-grown: 0 is level and below 0 hangs.
        inclination_deg: f32 = -40.0, range(-85.0, 85.0), unit("°");
        /// The dry mass of the fruit without its seeds.
        wall_mass_g: f64 = 0.1, range(0.0001, 10_000.0), unit("g");
        /// Seeds in a fruit, on average.
        seeds: f32 = 3.0, range(1.0, 5000.0);
        /// The dry mass of one full seed.
        seed_mass_g: f64 = 0.05, range(0.00001, 1000.0), unit("g");
        /// Thermal time from a fruit's setting until its seeds start to fill.
        seed_delay_cd: f64 = 150.0, range(0.0, 5000.0), unit("°Cd");
        /// Flowers set until filling all their seeds would take this share of the plant's growth.
        load_share: f64 = 1.0, range(0.0, 5.0);
        /// An OBJ file to use as the fruit's shape, with its origin at the base. It replaces width, thickness and arch.
        model: Option<String> = None;
        /// How the fruit's wall grows.
        sink: Sink = Sink::default();
        /// How the seeds fill.
        seed_sink: Sink = Sink::default();
        /// The colour of a growing fruit.
        colour: Colour = Colour::hex(0x7DA83F);
        /// The colour of a ripe fruit.
        ripe_colour: Colour = Colour::hex(0xA9834B);
    }

    struct Variation {
        /// Each organ's full size varies by up to this share.
        size_share: f32 = 0.1, range(0.0, 0.6);
        /// Each leaf's and fruit's angles vary by up to this much, and a stem's by a quarter of it.
        angle_deg: f32 = 12.0, range(0.0, 45.0), unit("°");
    }
}

impl Species {
    pub(super) const MODEL_FIELDS: [&str; 5] = [
        "cotyledons.blade.model",
        "juvenile_leaves.blade.model",
        "leaves.blade.model",
        "flowers.model",
        "fruits.model",
    ];

    /// Each model that is named, with its field.
    pub(super) fn models_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut String)> {
        let [cotyledon, juvenile, adult] =
            [&mut self.cotyledons, &mut self.juvenile_leaves, &mut self.leaves]
                .map(|leaf| &mut leaf.blade.model);
        let models = [cotyledon, juvenile, adult, &mut self.flowers.model, &mut self.fruits.model];
        Self::MODEL_FIELDS.into_iter().zip(models).filter_map(|(field, model)| Some((field, model.as_mut()?)))
    }

    /// Makes the models' paths absolute, while it is known which file they are relative to.
    pub(super) fn anchor_models(&mut self, document: &Document) {
        for (_, model) in self.models_mut() {
            let path = document.locate(model);
            *model = std::path::absolute(&path).unwrap_or(path).to_string_lossy().into_owned();
        }
    }

    /// The rules that tie one parameter to another.
    pub(super) fn check(&self) -> Result<(), Mistake> {
        let Development { base_temperature_c, optimum_temperature_c, stages_cd, .. } = &self.development;
        if optimum_temperature_c <= base_temperature_c {
            let problem = format!(
                "optimum_temperature_c ({optimum_temperature_c}) must be above base_temperature_c ({base_temperature_c})"
            );
            return Err(Mistake::new(problem).under("development"));
        }
        if !stages_cd.is_sorted_by(|a, b| a.1 <= b.1) {
            return Err(Mistake::new("list the stages in the order in which they start")
                .under("development.stages_cd"));
        }
        Ok(())
    }

    /// Applies the `parameters` of a planting.
    pub(super) fn read_parameters(&mut self, text: &str) -> Result<(), Mistake> {
        let node = Node::parse(text).map_err(|error| Mistake::new(error.code.to_string()))?;
        self.read(node, &About::NOTHING)?;
        if self.extends.is_some() {
            return Err(Mistake::new("only a species file can extend another; name it under `species`")
                .under("extends"));
        }
        self.check()
    }
}
