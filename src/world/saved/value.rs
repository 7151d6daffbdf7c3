//! A value as it is written down: plain JSON where there is some, and otherwise an object with one key.

use std::fmt;
use std::sync::Arc;

use ecow::EcoString;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::dice::Part;
use crate::duration::Duration;
use crate::number::Number;

#[derive(Serialize)]
#[serde(untagged)]
pub enum SavedValue {
    Nothing,
    Whole(i64),
    Truth(bool),
    Text(EcoString),
    List(Vec<SavedValue>),
    Tagged(Box<Tagged>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tagged {
    /// As text, because JSON readers may round a number.
    Fraction(String),
    Dice(Vec<Part>),
    Time(Duration),
    Result(SavedResult),
    Creature(u32),
    /// An index into the campaign's tables.
    Table(usize),
    /// An index into the campaign's shared values.
    Shared(usize),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedResult {
    pub table: Arc<str>,
    pub roll: i64,
    /// Left out if it is the first cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<SavedValue>,
    #[serde(default, skip_serializing_if = "<[String]>::is_empty")]
    pub columns: Arc<[String]>,
    /// As they were written. Left out if they are the columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headings: Vec<String>,
    pub cells: Vec<SavedValue>,
}

impl From<Tagged> for SavedValue {
    fn from(tagged: Tagged) -> SavedValue {
        SavedValue::Tagged(Box::new(tagged))
    }
}

impl From<Number> for SavedValue {
    fn from(number: Number) -> SavedValue {
        match number {
            Number::Whole(whole) => SavedValue::Whole(whole),
            Number::Fraction(fraction) => Tagged::Fraction(fraction.to_string()).into(),
        }
    }
}

// A derived reader would try each kind in turn, and lose the place of a mistake.
impl<'de> Deserialize<'de> for SavedValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<SavedValue, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = SavedValue;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<SavedValue, E> {
        Ok(SavedValue::Nothing)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<SavedValue, E> {
        Ok(SavedValue::Truth(truth))
    }

    fn visit_i64<E>(self, whole: i64) -> Result<SavedValue, E> {
        Ok(SavedValue::Whole(whole))
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<SavedValue, E> {
        i64::try_from(whole).map(SavedValue::Whole).map_err(|_| E::custom("a number is too big"))
    }

    fn visit_f64<E: de::Error>(self, fraction: f64) -> Result<SavedValue, E> {
        Number::from_f64(fraction).map(SavedValue::from).map_err(|_| E::custom("a number is too big"))
    }

    fn visit_str<E>(self, text: &str) -> Result<SavedValue, E> {
        Ok(SavedValue::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<SavedValue, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(SavedValue::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<SavedValue, A::Error> {
        Tagged::deserialize(MapAccessDeserializer::new(entries)).map(SavedValue::from)
    }
}
