//! A Python user's functions as processes. `_equations.py` wraps each in one that takes and gives columns of numbers.

use std::{cell::RefCell, collections::BTreeMap, sync::Arc};

use crownshy_base::error::Cause;
use crownshy_config::Species;
use crownshy_sim::process::{
    Answer, Bud, LeafExchange, LeafState, LivingLeaf, NewOrgan, OrganState, Organs, Process, Sink,
    equations::rows::Row,
};
use pyo3::{prelude::*, types::PyByteArray};
use rayon::prelude::*;

use super::{Error, scene::Scene};

/// A rule or `organs`, the function's name, the function, and the values that it keeps.
pub(super) type Function = (String, String, Py<PyAny>, Vec<String>);

thread_local! {
    /// By planting, those of the run whose leaf model this thread is in.
    static SPECIES: RefCell<Vec<Arc<Species>>> = const { RefCell::new(Vec::new()) };
}

fn bytes(numbers: impl Iterator<Item = f64>) -> Vec<u8> {
    numbers.flat_map(f64::to_le_bytes).collect()
}

fn numbers(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|&own| f64::from_le_bytes(own))
}

fn packed<'py, T: Row>(py: Python<'py>, rows: &[T]) -> Bound<'py, PyByteArray> {
    PyByteArray::new(py, &bytes(rows.iter().flat_map(Row::numbers)))
}

fn unpacked<T: Row>(bytes: &[u8]) -> Vec<T> {
    let row = |own| {
        let mut own = numbers(own);
        T::of_numbers(|| own.next().unwrap_or_default())
    };
    bytes.chunks_exact(8 * T::FIELDS.len()).map(row).collect()
}

/// The wrapper says in words what is wrong with a result.
fn accepted(result: Bound<PyAny>) -> Result<Bound<PyAny>, Cause> {
    result.extract::<String>().map_or(Ok(result), |problem| Err(problem.into()))
}

fn ask<Case: Row, T: Row>(function: &Py<PyAny>, cases: &[Case]) -> Answer<T> {
    Python::attach(|py| {
        let result = accepted(function.bind(py).call1((packed(py, cases),))?)?;
        Ok(unpacked(result.extract().map_err(PyErr::from)?))
    })
}

/// It gives `green_share`, `is_dead` and then each value, one column after another.
fn step(function: &Py<PyAny>, organs: &mut Organs) -> Result<(), Cause> {
    Python::attach(|py| {
        let column = |(name, own): (&String, &Vec<f64>)| {
            (name.clone(), PyByteArray::new(py, &bytes(own.iter().copied())))
        };
        let (values, weather) =
            (Vec::from_iter(organs.values.iter().map(column)), BTreeMap::from_iter(organs.weather()));
        let arguments = (packed(py, &organs.states), values, organs.day, weather, organs.period_m);
        let result = accepted(function.bind(py).call1(arguments)?)?;
        let mut own = numbers(result.extract().map_err(PyErr::from)?);
        organs
            .states
            .iter_mut()
            .zip(own.by_ref())
            .for_each(|(state, share)| state.green_share = share as f32);
        organs.states.iter_mut().zip(own.by_ref()).for_each(|(state, flag)| state.is_dead = flag != 0.0);
        organs.values.values_mut().flatten().zip(own).for_each(|(value, new)| *value = new);
        Ok(())
    })
}

pub(super) fn processes(py: Python, functions: &[Function]) -> Vec<Process> {
    let process = |(rule, name, function, values): &Function| {
        let (process, function) = (Process::new(name), function.clone_ref(py));
        match rule.as_str() {
            "leaf_model" => process.leaf_model(move |leaves| {
                let outer = SPECIES.replace(leaves.species.clone());
                let answer = ask::<LeafState, _>(&function, leaves);
                SPECIES.set(outer);
                answer
            }),
            "sink_strength" => process.sink_strength(move |sinks| ask(&function, sinks)),
            "bud_break" => process.bud_break(move |buds| ask(&function, buds)),
            "final_size" => process.final_size(move |organs| ask(&function, organs)),
            "leaf_death" => process.leaf_death(move |leaves| ask(&function, leaves)),
            _ => values
                .iter()
                .fold(process, |own, name| own.organ_value(name))
                .organs(move |organs| step(&function, organs)),
        }
    };
    functions.iter().map(process).collect()
}

/// What the built-in rule gives for some cases. A leaf's species is that of `scene`, or else of the run that is asking.
#[pyfunction]
pub(super) fn built_in<'py>(
    py: Python<'py>,
    rule: &str,
    cases: &[u8],
    scene: Option<&Scene>,
) -> PyResult<Bound<'py, PyByteArray>> {
    fn each<'py, Case: Row, T: Row>(
        py: Python<'py>,
        cases: &[u8],
        rule: fn(&Case) -> T,
    ) -> Bound<'py, PyByteArray> {
        packed(py, &Vec::from_iter(unpacked(cases).iter().map(rule)))
    }
    Ok(match rule {
        "sink_strength" => each(py, cases, Sink::built_in),
        "bud_break" => each(py, cases, Bud::built_in),
        "final_size" => each(py, cases, NewOrgan::built_in),
        "leaf_death" => each(py, cases, LivingLeaf::built_in),
        _ => {
            let of_scene = |scene: &Scene| scene.0.crops.iter().map(|crop| crop.species.clone()).collect();
            let (species, leaves) = (
                scene.map_or_else(|| SPECIES.with_borrow(Vec::clone), of_scene),
                unpacked::<LeafState>(cases),
            );
            if species.is_empty() {
                return Err(Error::new_err(
                    "leaf_exchange: outside a run's leaf_model it needs a scene, such as \"maize\"",
                ));
            } else if leaves.iter().any(|leaf| leaf.planting as usize >= species.len()) {
                return Err(Error::new_err(format!(
                    "leaf_exchange: the plantings are numbered from 0 to {}",
                    species.len() - 1
                )));
            }
            let exchange = |leaf: &LeafState| leaf.exchange(&species[leaf.planting as usize]);
            // Only a run's own threads outlive a fork.
            let results: Vec<_> = py.detach(|| match rayon::current_thread_index() {
                Some(_) => leaves.par_iter().with_min_len(64).map(exchange).collect(),
                None => leaves.iter().map(exchange).collect(),
            });
            packed(py, &results)
        }
    })
}

/// By rule, each field's name, type and meaning.
pub(super) fn fields() -> BTreeMap<&'static str, Vec<(&'static str, String, &'static str)>> {
    let all = [
        ("leaf_model", LeafState::FIELDS),
        ("leaf_exchange", LeafExchange::FIELDS),
        ("sink_strength", Sink::FIELDS),
        ("bud_break", Bud::FIELDS),
        ("final_size", NewOrgan::FIELDS),
        ("leaf_death", LivingLeaf::FIELDS),
        ("organs", OrganState::FIELDS),
    ];
    all.map(|(rule, own)| {
        (rule, own.iter().map(|own| (own.0, format!("{:?}", own.1), own.2.trim())).collect())
    })
    .into()
}
