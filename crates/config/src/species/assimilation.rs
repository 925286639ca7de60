//! From light to sugar, and from sugar to mass.

use crownshy_space::light::tracer::Optics;

use crate::schema::{Milestone, Mistake, choices, settings};

settings! {
    struct Photosynthesis {
        /// The pathway, which sets the response to CO2.
        pathway: Pathway = Pathway::C3;
        /// A leaf's gross uptake of CO2 in full light, at its best temperature and 350 ppm.
        max_rate_umol_m2_s: f32 = 28.0, range(0.0, 100.0), unit("µmol/m²/s");
        /// The share of that rate which a seedling's leaves reach.
        first_leaves_share: f32 = 1.0, range(0.1, 1.0);
        /// Leaves that are born later reach more, and all of it once the plant is this old.
        adult_leaves_cd: f32 = 1200.0, range(1.0, 100_000.0), unit("°Cd");
        /// Molecules of CO2 fixed per absorbed photon in dim light, at 25 °C and 350 ppm.
        quantum_yield: f32 = 0.055, range(0.0, 0.125);
        /// The air temperatures at which the rate in full light starts, reaches its best, leaves it and ends.
        temperatures_c: [f32; 4] = [5.0, 25.0, 35.0, 46.0], range(-20.0, 60.0), unit("°C");
        /// A night colder than this lowers the next day's rate in full light, to nothing after a night of 0 °C.
        cold_night_c: Option<f32> = None, range(1.0, 30.0), unit("°C");
        /// The share of PAR that the plant's surfaces reflect.
        reflectance: f32 = 0.1, range(0.0, 0.5);
        /// The share of PAR that a blade lets through.
        transmittance: f32 = 0.05, range(0.0, 0.4);
        /// The k of the Beer-Lambert law, for that light model only: how much shade a unit of leaf area casts.
        extinction_coefficient: f32 = 0.6, range(0.1, 1.5);
        /// What green stalks, ears and fruits make of the light that they absorb, as a share of what blades do.
        other_organs_share: f32 = 0.0, range(0.0, 1.0);
        /// How sharply the response to light turns from its first slope to its ceiling.
        curvature_share: f32 = 0.7, range(0.0, 0.99);
    }

    struct Assimilation {
        /// The dry mass of the sown seed, or a whip's store, which feeds the first growth.
        sown_seed_g: f64 = 0.1, range(0.0001, 1000.0), unit("g"), until(Milestone::Sowing);
        /// The dry mass that a gram of sugar builds. The rest is growth respiration.
        conversion_share: f64 = 0.7, range(0.1, 1.0);
        /// The same for seeds, which is less where they are rich in oil or protein.
        seed_conversion_share: f64 = 0.7, range(0.1, 1.0);
        /// The sugar that a gram of living tissue respires in a day at 25 °C.
        maintenance_g_g: f64 = 0.015, range(0.0, 0.2), unit("g/g");
        /// The same for wood, seeds and roots.
        store_maintenance_g_g: f64 = 0.004, range(0.0, 0.2), unit("g/g");
        /// The share of a seedling's growth that goes to roots.
        seedling_root_share: f64 = 0.3, range(0.0, 0.9), until(Milestone::Flowering);
        /// The share of growth that goes to roots at flowering. In an annual it then falls to nothing.
        adult_root_share: f64 = 0.1, range(0.0, 0.9);
        /// A full reserve, as a share of the mass of leaves and stems. What it cannot hold goes to the roots.
        reserve_limit_share: f64 = 0.15, range(0.01, 1.0);
        /// With a full reserve, leaves and stems ask for this multiple of their usual mass.
        rich_factor: f64 = 1.6, range(1.0, 5.0);
        /// What the reserve cannot hold goes to the roots, until they have this multiple of the leaf and stem mass. Then photosynthesis slows.
        most_root_factor: f64 = 0.6, range(0.0, 100.0);
        /// How fast the mass of a seedling that is raised for transplanting grows, as a share of itself.
        nursery_growth_per_cd: f64 = 0.008, range(0.0, 0.05), unit("/°Cd"), until(Milestone::Sowing);
        /// The share of the reserve that can be spent in one day.
        reserve_use_share: f64 = 0.25, range(0.01, 1.0);
        /// The share of a leaf's mass that returns to the reserve as it yellows.
        remobilised_share: f64 = 0.3, range(0.0, 0.9);
        /// The factor by which maintenance rises with every 10 °C.
        respiration_q10: f64 = 2.0, range(1.0, 4.0);
        /// How much each day counts in the supply that branches go by.
        supply_memory_share: f64 = 0.25, range(0.01, 1.0);
        /// How much each day counts in the income by which fruits and seeds set.
        income_memory_share: f64 = 0.1, range(0.01, 1.0);
        /// An organ that had to wait for room can lag its age by this share of its duration. Past that, growth is lost.
        catch_up_share: f64 = 1.5, range(0.0, 10.0);
    }

    /// When an organ asks for mass, and how loudly.
    struct Sink {
        /// Thermal time from the organ's birth to its first growth.
        delay_cd: f64 = 0.0, range(0.0, 10_000.0), unit("°Cd");
        /// Thermal time from the organ's first growth to its full size.
        duration_cd: f64 = 250.0, range(5.0, 10_000.0), unit("°Cd");
        /// When growth is fastest, as a share of the duration.
        peak_share: f64 = 0.5, range(0.05, 0.9);
        /// The week's mean temperatures at which it would grow to no size and to its full size, if cold makes it smaller.
        warmth_c: Option<[f32; 2]> = None, range(-40.0, 45.0), unit("°C");
        /// How well the organ competes when mass is short. Only ratios between organs matter.
        strength: f64 = 1.0, range(0.01, 100.0);
    }
}

choices! {
    #[derive(Copy)]
    enum Pathway {
        /// Photorespiration takes a share that rises with temperature and falls with CO2.
        C3,
        /// The leaf concentrates CO2, so more of it helps little.
        C4,
    }
}

impl Photosynthesis {
    pub(super) fn check(&self) -> Result<(), Mistake> {
        super::climate::check_rising(&self.temperatures_c, "temperatures_c")
    }
}

impl Photosynthesis {
    pub fn optics(&self) -> Optics {
        Optics { reflectance: self.reflectance, transmittance: self.transmittance }
    }
}
