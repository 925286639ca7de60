//! The columns of the tables whose rows are plants, organs and layers.

use crate::{
    output::{Output, output, outputs},
    physiology::posture::roll_rad,
    process::{HourFigures, LayerFigures, OrganState, PlantFigures, equations::rows::Row},
    run::{Organ, colouring::Colouring, profile::Stratum, ranks::Rank},
};

pub(in crate::run) fn plants() -> Vec<Output<PlantFigures>> {
    outputs! { PlantFigures;
        /// The plant's number in the scene, from 0.
        plant = |plant| plant.plant;
        /// The number of its planting, from 0.
        planting = |plant| plant.planting;
        /// Its base's distance to the east.
        x_m, "m" = |plant| plant.x_m;
        /// Its base's height.
        y_m, "m" = |plant| plant.y_m;
        /// Its base's distance to the south.
        z_m, "m" = |plant| plant.z_m;
        /// Its growth stage, as in `daily.csv`.
        stage = |plant| plant.stage.clone();
        /// From its base to its highest point.
        height_m, "m" = |plant| plant.height_m;
        /// Its living blades, one side.
        leaf_area_m2, "m²" = |plant| plant.leaf_area_m2;
        /// Nodes above the cotyledons that have, or had, a developed leaf.
        main_stem_nodes = |plant| plant.main_stem_nodes;
        /// Its drawn blades.
        blades = |plant| plant.blades;
        /// Its branches or tillers, of every order.
        branches = |plant| plant.branches;
        /// The fruits that it has set, and its tubers or storage root.
        fruits = |plant| plant.fruits;
        /// Its seeds that fill, with those that were picked this season.
        seeds = |plant| plant.seeds;
        /// Blades, and the part of the reserve that lies in them.

        leaf_g, "g" = |plant| plant.leaf_g;
        /// All stalks, and the rest of the reserve.
        stem_g, "g" = |plant| plant.stem_g;
        /// The part of `stem_g` that is the stems of branches.
        branch_g, "g" = |plant| plant.branch_g;
        /// Stored assimilate, which is a part of `stem_g` and `leaf_g`.
        reserve_g, "g" = |plant| plant.reserve_g;
        /// Flowers and fruits, with their seeds.
        fruit_g, "g" = |plant| plant.fruit_g;
        /// Seeds, with those that were picked this season.
        seed_g, "g" = |plant| plant.seed_g;
        /// Leaf, stem and fruit together.
        shoot_g, "g" = PlantFigures::shoot_g;
        /// Roots.
        root_g, "g" = |plant| plant.root_g;
        /// Its organs that have ever bent, been shortened or waited to give way.
        organs_gave_way = |plant| plant.organs_gave_way;
        /// The PAR that its living blades absorbed on the last day.
        absorbed_par_mj, "MJ" = |plant| plant.absorbed_par_mj;
        /// The fruits that have been picked from it.
        harvested_fruits = |plant| plant.harvested_fruits;
        /// Their dry mass.
        harvested_g, "g" = |plant| plant.harvested_g;
        /// Their fresh mass.
        harvested_fresh_g, "g" = |plant| plant.harvested_fresh_g;
        /// Its extent along x.
        width_m, "m" = |plant| plant.width_m;
        /// The height of its lowest fruit's lowest point.
        lowest_fruit_m, "m" = |plant| plant.lowest_fruit_m;
        /// The water that its leaves gave off on the last day.
        transpiration_kg, "kg" = |plant| plant.transpiration_kg;
        /// Its tubers or its storage root, which are part of `root_g`.
        storage_g, "g" = |plant| plant.storage_g;
    }
}

pub(in crate::run) fn organs() -> Vec<Output<Organ>> {
    outputs! { Organ;
        /// Unique in the scene, and the same for life. A lower id is an earlier organ.
        id = |organ| organ.id;
        /// The number of its plant.
        plant = |organ| organ.plant;
        /// The id of the organ that bears it.
        parent = |organ| organ.parent;
        /// One of [the kinds of organ](#kinds-of-organ).
        kind = |organ| organ.kind.name();
        /// The day on which it was formed.
        born_day, "d" = |organ| organ.born_day;
        /// 0 on the main stem, 1 on its branches, and so on.
        /// A root's is 0 if it is the primary, 1 from the seed or crown, and 2 if a lateral.
        axis_order = |organ| organ.axis_order;
        /// The number of its node on its shoot. The cotyledons' node is 0.
        rank = |organ| organ.rank;
        /// Where the drawn part starts: to the east.
        base_x_m, "m" = |organ| organ.base_m[0];
        /// The same, up.
        base_y_m, "m" = |organ| organ.base_m[1];
        /// The same, to the south.
        base_z_m, "m" = |organ| organ.base_m[2];
        /// Along its axis.
        length_m, "m" = |organ| organ.length_m;
        /// Half its width, or 0 for a blade.
        radius_m, "m" = |organ| organ.radius_m;
        /// A blade's one-sided area, or 0.
        area_m2, "m²" = |organ| organ.area_m2;
        /// Its dry mass.
        mass_g, "g" = |organ| organ.mass_g;
        /// The slope above level, from its base to its tip.
        inclination_deg, "°" = |organ| organ.inclination_deg;
        /// The bearing from its base to its tip, from north through east.
        azimuth_deg, "°" = |organ| organ.azimuth_deg;
        /// How far it is bent at its base to give way.
        bend_deg, "°" = |organ| organ.bend_deg;
        /// `false` while it is in its bud or waits for room. It then has mass but no size.
        drawn = |organ| organ.drawn.is_some();
        /// `true` for a dead organ that still hangs on.
        dead = |organ| organ.is_dead;
        /// The PAR that it absorbed that day.
        absorbed_par_mj, "MJ" = |organ| organ.absorbed_par_mj;
        /// The light on it lately, as a share of that on open ground.
        light_share = |organ| organ.light_share;
        /// Its name for [`Prune`](configuration.md#events).
        address = |organ| organ.address.as_deref().map(str::to_owned);
        /// A fruit's, from 0 until it starts to change colour to 1 when it has.
        ripeness = |organ| organ.ripeness;
        /// The ratio of red to far-red photons on it lately. Sunlight has 1.15.
        red_far_red = |organ| organ.red_far_red;
        /// Its temperature just after noon, if it is green. This and the next three are means over its sunlit and shaded area.
        leaf_c, "°C" = |organ| Some(organ.midday?.leaf_c);
        /// Its stomata's conductance to water then.
        conductance_mol_m2_s, "mol/m²/s" = |organ| Some(organ.midday?.conductance_mol_m2_s);
        /// Its transpiration then.
        transpiration_mmol_m2_s, "mmol/m²/s" = |organ| Some(organ.midday?.transpiration_mmol_m2_s);
        /// Its net uptake of CO2 then.
        assimilation_umol_m2_s, "µmol/m²/s" = |organ| Some(organ.midday?.assimilation_umol_m2_s);
        /// The turn from the direction of its base to that of its tip.
        arch_deg, "°" = |organ| organ.arch_deg;
        /// Its turn about the line from its base to its tip, from where its upper face looks up. Seen from the base, it is clockwise.
        roll_deg, "°" = |organ| organ.drawn.as_ref().map(|(shape, pose)| roll_rad(shape, pose).to_degrees());
    }
}

/// With the values that a run's own processes keep.
pub(in crate::run) fn organs_with(value_names: &[String]) -> Vec<Output<Organ>> {
    let own = |(index, name): (usize, &String)| {
        output(name.clone(), "", "", move |organ: &Organ| organ.values[index])
    };
    organs().into_iter().chain(value_names.iter().enumerate().map(own)).collect()
}

/// What no such value can be called: a column of the organs, a field that a process sees, or a colouring.
pub(crate) fn taken_organ_names() -> impl Iterator<Item = String> {
    let others = OrganState::FIELDS.iter().map(|field| field.0).chain(Colouring::ALL.map(|own| own.2));
    organs().into_iter().map(|column| column.name().to_owned()).chain(others.map(str::to_owned))
}

pub(in crate::run) fn ranks() -> Vec<Output<Rank>> {
    outputs! { Rank;
        /// The number of the planting. Its latest sowing counts.
        planting = |rank| rank.planting;
        /// The number of a node on the main stem. The cotyledons' node is 0.
        rank = |rank| rank.rank;
        /// The plants that have this node.
        plants = |rank| rank.plants.len();
        /// The greatest length that the stem below the node has reached. Each size is a mean over the plants that had the organ.
        internode_length_m, "m" = |rank| rank.mean(|sizes| sizes.internode_length_m);
        /// That of its leaf's stalk.
        petiole_length_m, "m" = |rank| rank.mean(|sizes| sizes.petiole_length_m);
        /// That of its blade, or of its largest leaflet.
        blade_length_m, "m" = |rank| rank.mean(|sizes| sizes.blade_length_m);
        /// The width of the same.
        blade_width_m, "m" = |rank| rank.mean(|sizes| sizes.blade_width_m);
        /// The area of one leaf, with all its leaflets.
        leaf_area_m2, "m²" = |rank| rank.mean(|sizes| sizes.leaf_area_m2);
    }
}

pub(in crate::run) fn profile() -> Vec<Output<Stratum>> {
    outputs! { Stratum;
        /// The height of the stratum's lower face.
        bottom_m, "m" = |stratum| stratum.bottom_m;
        /// The height of its upper face.
        top_m, "m" = |stratum| stratum.top_m;
        /// The living leaf area in it, for each square metre of ground.
        lai, "m²/m²" = |stratum| stratum.lai;
        /// The same over it.
        lai_above, "m²/m²" = |stratum| stratum.lai_above;
        /// The PAR that its blades absorbed that day.
        absorbed_par_mj_m2, "MJ/m²" = |stratum| stratum.absorbed_par_mj_m2;
        /// The mean of their `light_share`, by leaf area.
        light_share = Stratum::light_share;
    }
}

/// A row is a day, its date and a layer.
pub(in crate::run) fn soil() -> Vec<Output<(u32, String, LayerFigures)>> {
    outputs! { (u32, String, LayerFigures);
        /// The day of the run.
        day, "d" = |row| row.0;
        /// As YYYY-MM-DD.
        date = |row| row.1.clone();
        /// The depth of the layer's upper face.
        top_m, "m" = |row| row.2.top_m;
        /// The depth of its lower face.
        bottom_m, "m" = |row| row.2.bottom_m;
        /// Its water, as a share of its volume.
        water, "m³/m³" = |row| row.2.water;
        /// 0 at the wilting point, and 1 from field capacity up.
        available_share = |row| row.2.available_share;
        /// Its mineral nitrogen, if that can limit growth.
        nitrogen_g_m2, "g/m²" = |row| row.2.nitrogen_g_m2;
        /// The length of the living roots in it, fine ones too.
        roots_m_m2, "m/m²" = |row| row.2.roots_m_m2;
    }
}

pub(in crate::run) fn hourly() -> Vec<Output<HourFigures>> {
    outputs! { HourFigures;
        /// The day of the run.
        day, "d" = |row| row.day;
        /// The solar hour at which the row starts, from 0 to 23. The sun is highest at 12.
        hour, "h" = |row| row.hour;
        /// The air's temperature above the plants.
        air_c, "°C" = |row| row.air_c;
        /// The mean temperature of what is green, by area.
        leaf_c, "°C" = |row| row.leaf_c;
        /// The leaves' net uptake of CO2, for each square metre of ground.
        assimilation_umol_m2_s, "µmol/m²/s" = |row| row.assimilation_umol_m2_s;
        /// What they transpired in the hour. The hours add up to the day's.
        transpiration_mm, "mm" = |row| row.transpiration_mm;
        /// Their uptake before their own respiration. The day's `photosynthesis_g_m2` is 30 g for each mole of it.
        gross_assimilation_umol_m2_s, "µmol/m²/s" = |row| row.gross_assimilation_umol_m2_s;
        /// The mean conductance of their stomata to water, for each square metre of leaf.
        conductance_mol_m2_s, "mol/m²/s" = |row| row.conductance_mol_m2_s;
        /// The PPFD on open level ground, with that of any lamps.
        par_umol_m2_s, "µmol/m²/s" = |row| row.par_umol_m2_s;
        /// The vapour pressure deficit of the air above the plants.
        vapour_deficit_kpa, "kPa" = |row| row.vapour_deficit_kpa;
    }
}
