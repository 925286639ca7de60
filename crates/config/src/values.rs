//! How each plain type is read from RON and checked.

use chrono::NaiveDate;
use crownshy_base::error::excerpt;
use crownshy_formats::dates::Readings;

use super::{
    Colour, Curve,
    schema::{About, Alternative, Mistake, Setting, Value},
    syntax::Node,
};

fn read_number(
    node: Node,
    about: &About,
    wanted: &str,
    allowed: impl Fn(f64) -> bool,
) -> Result<f64, Mistake> {
    let [low, high] = about.range.unwrap_or([f64::MIN, f64::MAX]);
    let number = node.value::<f64>().filter(|&number| (low..=high).contains(&number) && allowed(number));
    number.ok_or_else(|| {
        Mistake::expected(format!("{wanted} {}", about.valid().unwrap_or_default()).trim_end(), node)
    })
}

impl Setting for f64 {
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        read_number(node, about, "a number", |_| true).map(|number| *self = number)
    }

    fn value(&self) -> Value<'_> {
        Value::Number(*self)
    }
}

impl Setting for f32 {
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        read_number(node, about, "a number", |_| true).map(|number| *self = number as f32)
    }

    fn value(&self) -> Value<'_> {
        Value::Number(as_written(*self))
    }
}

/// Widens a number without showing its binary rounding: 0.1 stays 0.1.
pub fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::from(number))
}

impl Setting for u32 {
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        let whole = |number: f64| f64::from(number as u32) == number;
        read_number(node, about, "a whole number", whole).map(|number| *self = number as u32)
    }

    fn value(&self) -> Value<'_> {
        Value::Whole((*self).into())
    }
}

impl Setting for u64 {
    fn read(&mut self, node: Node, _: &About) -> Result<(), Mistake> {
        *self = node.value().ok_or_else(|| Mistake::expected("a whole number from 0 up", node))?;
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        Value::Whole(*self)
    }
}

impl Setting for bool {
    fn read(&mut self, node: Node, _: &About) -> Result<(), Mistake> {
        *self = node.text().to_lowercase().parse().map_err(|_| Mistake::expected("true or false", node))?;
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        let name = |flag: bool| if flag { "true" } else { "false" };
        let option = |(flag, meaning)| Alternative {
            about: About::new(name(flag), meaning),
            blank: Box::new(flag),
            example: name(flag),
        };
        Value::Choice {
            name: name(*self),
            content: None,
            options: [(false, "No."), (true, "Yes.")].map(option).into(),
        }
    }
}

/// Text in quotes. A bare word or number will do, since a shell strips the quotes from `--set`, and
/// a table or Python has none.
fn text(node: Node) -> Option<String> {
    node.value().or_else(|| (!node.text().ends_with([')', ']', '}'])).then(|| node.text().to_owned()))
}

impl Setting for String {
    fn read(&mut self, node: Node, _: &About) -> Result<(), Mistake> {
        *self = text(node).ok_or_else(|| Mistake::expected("text in double quotes", node))?;
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        Value::Text(self.clone())
    }
}

impl Setting for NaiveDate {
    fn read(&mut self, node: Node, _: &About) -> Result<(), Mistake> {
        let text =
            text(node).ok_or_else(|| Mistake::expected("a date in quotes, such as \"2025-05-20\"", node))?;
        *self = Readings::of(&text)
            .certain()
            .map_err(|problem| Mistake::new(format!("\"{}\" {problem}", excerpt(&text))))?;
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        Value::Text(self.to_string())
    }
}

impl Setting for Colour {
    fn read(&mut self, node: Node, _: &About) -> Result<(), Mistake> {
        let text = text(node).unwrap_or_default();
        let digits = text.trim_start_matches('#');
        let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6);
        *self = rgb.map(Self::hex).ok_or_else(|| Mistake::expected("a colour such as \"#3F7A2A\"", node))?;
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        Value::Colour(*self)
    }
}

impl Setting for Curve {
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        let Some(items) = node.items() else {
            let mut value = 0_f32;
            value.read(node, about)?;
            *self = Self::flat(value);
            return Ok(());
        };
        let wanted = "a number, or a list such as [(1, 0.05), (8, 0.1)] with the ranks in rising order";
        let mut points: Vec<(u32, f32)> = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            let mut point = (0, 0.0);
            let read = match item.items().as_deref() {
                Some(&[rank, value]) => {
                    point.0.read(rank, &About::NOTHING).and_then(|()| point.1.read(value, about))
                }
                _ => Err(Mistake::expected(wanted, item)),
            };
            read.map_err(|mistake| mistake.under(index))?;
            if points.last().is_some_and(|last| last.0 >= point.0) {
                return Err(Mistake::expected(wanted, item).under(index));
            }
            points.push(point);
        }
        if points.is_empty() {
            return Err(Mistake::expected(wanted, node));
        }
        self.0 = points;
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        Value::Curve(self)
    }
}

/// RON that is kept as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Verbatim(pub String);

impl Default for Verbatim {
    fn default() -> Self {
        Self("()".to_owned())
    }
}

impl Setting for Verbatim {
    fn read(&mut self, node: Node, _: &About) -> Result<(), Mistake> {
        node.text().clone_into(&mut self.0);
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        Value::Verbatim(&self.0)
    }
}

fn read_tuple(node: Node, about: &About, parts: &mut [&mut dyn Setting]) -> Result<(), Mistake> {
    let items = node.items().filter(|items| items.len() == parts.len());
    let items =
        items.ok_or_else(|| Mistake::expected(&format!("{} values in brackets", parts.len()), node))?;
    let mut parts = parts.iter_mut().zip(items).enumerate();
    parts.try_for_each(|(index, (part, item))| part.read(item, about).map_err(|mistake| mistake.under(index)))
}

impl<const N: usize> Setting for [f32; N] {
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        read_tuple(node, about, &mut self.each_mut().map(|part| part as &mut dyn Setting))
    }

    fn value(&self) -> Value<'_> {
        Value::Tuple(self.iter().map(|part| part as &dyn Setting).collect())
    }
}

impl<A: Setting, B: Setting> Setting for (A, B) {
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        read_tuple(node, about, &mut [&mut self.0, &mut self.1])
    }

    fn value(&self) -> Value<'_> {
        Value::Tuple(vec![&self.0, &self.1])
    }
}

impl<T: Setting + Default + 'static> Setting for Option<T> {
    /// `Some(…)` may be left off.
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        match (node.name(), node.child("0")) {
            (Some("None"), _) => *self = None,
            (Some("Some"), Some(content)) => self.get_or_insert_default().read(content, about)?,
            _ => self.get_or_insert_default().read(node, about)?,
        }
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        Value::Optional {
            value: self.as_ref().map(|value| value as &dyn Setting),
            blank: Box::new(T::default()),
        }
    }
}

impl<T: Setting + Default + 'static> Setting for Vec<T> {
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        let items = node.items().ok_or_else(|| Mistake::expected("a list in square brackets", node))?;
        self.clear();
        for (index, item) in items.into_iter().enumerate() {
            let mut value = T::default();
            value.read(item, about).map_err(|mistake| mistake.under(index))?;
            self.push(value);
        }
        Ok(())
    }

    fn value(&self) -> Value<'_> {
        Value::List {
            items: self.iter().map(|item| item as &dyn Setting).collect(),
            blank: Box::new(T::default()),
        }
    }
}
