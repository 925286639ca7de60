//! A user's functions in the place of built-in rules. Each is asked about all its cases of a day at once.

mod cases;
mod leaves;
pub mod rows;

use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::resource::Resource;
pub use cases::{Bud, LivingLeaf, NewOrgan, Sink};
use crownshy_base::error::{Cause, Error};
pub use leaves::{LeafExchange, LeafState, Leaves};
use rows::{FieldType, Row};

use super::Process;

/// One result for each case, in their order. An error ends the day, which is then taken back.
pub type Answer<T> = Result<Vec<T>, Cause>;

/// A function, with the name of its process.
pub(crate) struct Equation<Cases: ?Sized, T> {
    name: String,
    function: Arc<Function<Cases, T>>,
}

type Function<Cases, T> = dyn Fn(&Cases) -> Answer<T> + Send + Sync;

impl<Cases: ?Sized, T> Clone for Equation<Cases, T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), function: self.function.clone() }
    }
}

/// Declares each rule that can be replaced: what its function takes, and what it gives for each case.
macro_rules! equations {
    ($($(#[$doc:meta])* $rule:ident: $cases:ty => $outcome:ty,)*) => {
        #[derive(Resource, Clone, Default)]
        pub(crate) struct Equations {
            $(pub $rule: Option<Equation<$cases, $outcome>>,)*
        }

        impl Equations {
            pub const RULES: &[&str] = &[$(stringify!($rule)),*];

            /// Each rule that is replaced, and the name of its process.
            pub fn names(&self) -> impl Iterator<Item = (&'static str, &str)> {
                [$(self.$rule.as_ref().map(|own| (stringify!($rule), own.name.as_str()))),*].into_iter().flatten()
            }

            pub fn and(self, other: &Self) -> Self {
                Self { $($rule: self.$rule.or_else(|| other.$rule.clone()),)* }
            }
        }

        impl Process {$(
            $(#[$doc])*
            #[must_use]
            pub fn $rule(mut self, function: impl Fn(&$cases) -> Answer<$outcome> + Send + Sync + 'static) -> Self {
                self.equations.$rule = Some(Equation { name: self.name.clone(), function: Arc::new(function) });
                self
            }
        )*}
    };
}

equations! {
    /// Replaces the leaf's exchange of CO2, water and heat. [`Leaves::built_in`] is the model that it replaces.
    leaf_model: Leaves => LeafExchange,
    /// Replaces the strength of each sink, by which a short supply is shared. At 0 a sink gets nothing.
    sink_strength: [Sink] => f64,
    /// Replaces the rule of whether a bud grows out today. A tree's bud that does not wake in spring never does.
    bud_break: [Bud] => bool,
    /// Replaces the length in metres that a new organ will reach if it is well fed. A stalk keeps its girth, and all else its proportions.
    final_size: [NewOrgan] => f64,
    /// Replaces the rule of how far each leaf is towards death: 0 while it is green, and 1 when it dies. None turns green again.
    leaf_death: [LivingLeaf] => f64,
}

/// What a user's function has done wrong today. After that none is asked, and the day is finished only to be taken back.
#[derive(Resource, Default)]
pub(crate) struct Failure(Mutex<Option<Error>>);

impl Failure {
    pub fn take(&mut self) -> Option<Error> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// `None` if the call fails, or an earlier one has.
    pub fn guard<T>(&self, name: &str, day: u32, call: impl FnOnce() -> Result<T, Cause>) -> Option<T> {
        let mut failure = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = failure.is_none().then(call)?;
        outcome.map_err(|cause| *failure = Some(Error::function(name, day, cause))).ok()
    }

    /// The function's results for so many cases, each of which `fault` may refuse.
    pub fn ask<Cases: ?Sized, T: Row>(
        &self,
        equation: &Equation<Cases, T>,
        (cases, count): (&Cases, usize),
        day: u32,
        fault: impl Fn(usize, &T) -> Option<&'static str>,
    ) -> Option<Vec<T>> {
        if count == 0 {
            return Some(Vec::new());
        }
        self.guard(&equation.name, day, || {
            let results = (equation.function)(cases)?;
            if results.len() != count {
                return Err(format!("it gave {} results for {count} cases", results.len()).into());
            }
            check(&results, fault).map(|()| results)
        })
    }
}

/// Refuses the first row that is not finite, or that has a fault.
pub(crate) fn check<T: Row>(
    rows: &[T],
    fault: impl Fn(usize, &T) -> Option<&'static str>,
) -> Result<(), Cause> {
    for (index, row) in rows.iter().enumerate() {
        let mut fields = T::FIELDS.iter().zip(row.numbers());
        if let Some(((name, ..), number)) =
            fields.find(|own| own.0.1 != FieldType::Optional && !own.1.is_finite())
        {
            let name = if name.is_empty() { "result" } else { name };
            return Err(format!("its {name} at index {index} is {number}, and must be finite").into());
        } else if let Some(fault) = fault(index, row) {
            return Err(format!("its result at index {index} is refused: {fault}").into());
        }
    }
    Ok(())
}
