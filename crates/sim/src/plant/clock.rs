//! A plant's two clocks: plain thermal time for shoots and leaves, and the time of flowering and
//! ripening, which day length can slow.

use bevy_ecs::component::Component;
use chrono::NaiveDate;

#[derive(Clone, Copy, Debug, Default)]
pub struct Time {
    /// Today included.
    pub now_cd: f64,
    pub today_cd: f64,
}

impl Time {
    pub fn advance(&mut self, today_cd: f64) {
        (self.now_cd, self.today_cd) = (self.now_cd + today_cd, today_cd);
    }
}

/// Where a perennial is in its year. An annual is always growing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rest {
    #[default]
    Growing,
    /// The first day of growing.
    BudBurst,
    LeafFall {
        days: u32,
    },
    Chilling {
        days: u32,
    },
    Forcing {
        thermal_time_cd: f64,
    },
}

#[derive(Component, Clone, Default)]
pub struct Clock {
    /// Since sowing.
    pub thermal: Time,
    /// Since emergence.
    pub flowering: Time,
    /// When on that clock this season's first flower opens.
    pub first_flower_cd: f64,
    /// 1 from a perennial's first bud burst.
    pub season: u32,
    pub rest: Rest,
    pub week_mean_c: f64,
    pub week_srad_mj_m2: f64,
    /// The vernalising days that an annual has had, or the chilling days of a perennial's winter.
    pub cold_days: f64,
    /// From 0 to 1 when it is fully hardened to frost.
    pub hardiness_share: f64,
    /// By how much heat and drought speed today's ripening.
    pub hastening_share: f64,
    /// The share of seeds that the temperatures of the last days keep from setting.
    pub sterile_share: f64,
    pub flowering_date: Option<NaiveDate>,
    pub maturity_date: Option<NaiveDate>,
    pub frost_date: Option<NaiveDate>,
    /// An annual has matured or frozen, and grows no more.
    pub has_ended: bool,
    /// It has been thinned out or cleared.
    pub is_removed: bool,
    /// The day of its sowing, if the run and not the scene has settled that.
    pub sown_day: Option<u32>,
}

impl Clock {
    /// Negative until then.
    pub(crate) fn since_flowering_cd(&self) -> f64 {
        self.flowering.now_cd - self.first_flower_cd
    }

    pub(crate) fn is_dormant(&self) -> bool {
        matches!(self.rest, Rest::Chilling { .. } | Rest::Forcing { .. })
    }
}
