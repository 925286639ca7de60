/// The parts of a day, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// The run stops at a limit, or the day's events change the scene. It is still the day before.
    Prepare,
    /// The date and the plants' clocks move on, and new organs are formed.
    Develop,
    /// Organs age, and the dead fall.
    Shed,
    /// The light on each organ is found.
    Light,
    /// The soil passes its day, and roots take water and nitrogen.
    Uptake,
    /// Leaves make sugar, and it is allocated to the organs.
    Assimilate,
    /// Each organ works out the form that its share would give it.
    Shape,
    /// What there is room for is granted.
    GiveWay,
    /// That growth is paid for, and the day's cuts are made.
    Commit,
    /// The day's figures are taken.
    Record,
}
