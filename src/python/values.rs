//! A scene's values as Python's, in the forms that `Scene.set` takes back.

use crownshy_config::{
    as_written,
    schema::{Setting, Value},
    to_ron,
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyDict, PyTuple},
};

/// `choice` makes an option that has fields, from its name and a dict.
pub(super) fn to_python<'py>(
    setting: &dyn Setting,
    choice: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = choice.py();
    let each = |items: Vec<&dyn Setting>| {
        items.into_iter().map(|item| to_python(item, choice)).collect::<PyResult<Vec<_>>>()
    };
    match setting.value() {
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Whole(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Colour(_) => to_ron(setting).trim_matches('"').into_bound_py_any(py),
        Value::Curve(curve) => match curve.points() {
            &[(_, only)] => as_written(only).into_bound_py_any(py),
            points => Vec::from_iter(points.iter().map(|&(rank, value)| (rank, as_written(value))))
                .into_bound_py_any(py),
        },
        Value::Tuple(parts) => PyTuple::new(py, each(parts)?).map(Bound::into_any),
        Value::List { items, .. } => each(items)?.into_bound_py_any(py),
        Value::Optional { value, .. } => {
            value.map_or(Ok(py.None().into_bound(py)), |inner| to_python(inner, choice))
        }
        group @ Value::Group(_) => {
            let fields = PyDict::new(py);
            for (about, field) in group.fields() {
                fields.set_item(about.name, to_python(field, choice)?)?;
            }
            Ok(fields.into_any())
        }
        Value::Choice { name: name @ ("true" | "false"), .. } => (name == "true").into_bound_py_any(py),
        Value::Choice { name, content: Some(content), .. } if matches!(content.value(), Value::Group(_)) => {
            choice.call1((name, to_python(content, choice)?))
        }
        Value::Choice { .. } | Value::Verbatim(_) => to_ron(setting).into_bound_py_any(py),
    }
}
