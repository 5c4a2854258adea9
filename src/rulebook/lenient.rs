//! Serde adapters for a file that people write by hand.
//!
//! A derived `Deserialize` wants exact keys and exact types. These adapters also take `Size` for
//! `size`, `"4"` for `4`, and one item for a list. They remember where each key and value stood,
//! so that a mistake which is found later can still be pointed at.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_saphyr::{Location, Spanned};

use super::RuleFileError;
use crate::engine::excerpt;

pub(super) const EXPECTED_ONE_VALUE: &str = "expected one value here, not a list or more keys";

/// A word processor puts these where `"` and `'` were typed, and YAML doesn't take them for quotes.
pub(super) const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

/// `text` as it is compared with keywords: in lower case, with ordinary spaces, and without the
/// spaces and curly quotes around it.
pub(super) fn normalise(text: &str) -> String {
    text.trim().trim_matches(CURLY_QUOTES).replace('\u{a0}', " ").to_lowercase()
}

/// A type that can be read from a value in a file: a scalar, and for some types a list or a map.
pub(super) trait FromValue: Sized {
    /// Whether a scalar must arrive letter for letter. Otherwise YAML may have read it as a number
    /// or a boolean first, so that `1.50` arrives as `1.5`.
    const IS_VERBATIM: bool = false;

    /// Whether the type is read from a list or a map too.
    const IS_NESTED: bool = false;

    /// Reads a scalar of any type from its text. A null is given as the empty text. The error is a
    /// message for the user.
    fn from_text(text: &str) -> Result<Self, String>;

    fn from_list<'de, A: SeqAccess<'de>>(_list: A) -> Result<Self, A::Error> {
        Err(Error::custom(EXPECTED_ONE_VALUE))
    }

    fn from_map<'de, A: MapAccess<'de>>(_map: A) -> Result<Self, A::Error> {
        Err(Error::custom(EXPECTED_ONE_VALUE))
    }
}

impl FromValue for String {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(text.to_string())
    }
}

/// Implements `Deserialize` for any [`FromValue`].
pub(super) struct Lenient<T>(pub(super) T);

impl<'de, T: FromValue> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = ValueVisitor(PhantomData);
        if T::IS_VERBATIM {
            deserializer.deserialize_string(visitor).map(Self)
        } else {
            deserializer.deserialize_any(visitor).map(Self)
        }
    }
}

/// Passes whatever the file holds to the matching function of [`FromValue`].
struct ValueVisitor<T>(PhantomData<T>);

impl<'de, T: FromValue> Visitor<'de> for ValueVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, a list or a map")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).map_err(E::custom)
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        self.visit_str("")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i128<E: Error>(self, value: i128) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u128<E: Error>(self, value: u128) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<T, E> {
        // Unlike `Display`, `Debug` keeps the ".0" of a whole number, as the file has it.
        self.visit_str(&format!("{value:?}"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::from_list(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::from_map(map)
    }
}

/// A value, with where it stands in the file. It is written as the bare value.
pub(super) struct Located<T> {
    pub(super) value: T,
    /// `Location::UNKNOWN` unless the value was read from YAML.
    pub(super) location: Location,
}

impl<T> Located<T> {
    /// A value whose location is unknown.
    pub(super) fn nowhere(value: T) -> Self {
        Self { value, location: Location::UNKNOWN }
    }

    pub(super) fn error(&self, message: impl ToString) -> RuleFileError {
        RuleFileError::at(self.location, message)
    }
}

impl<'de, T: FromValue> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if T::IS_NESTED || T::IS_VERBATIM {
            let Spanned { value: Lenient(value), referenced, .. } =
                Spanned::deserialize(deserializer)?;
            return Ok(Self { value, location: referenced });
        }
        // Plain scalars are all read as text first. Otherwise the YAML reader would be compiled
        // anew for each of their types, which adds seconds to the first build.
        let text = Spanned::<Lenient<String>>::deserialize(deserializer)?;
        let value = T::from_text(&text.value.0).map_err(Error::custom)?;
        Ok(Self { value, location: text.referenced })
    }
}

impl<T: Serialize> Serialize for Located<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

/// The value of a key that may be absent.
///
/// If a file says `gravity:` and forgets the value, a plain `Option` would treat the key as absent.
/// Here the empty value reaches `T`, which can refuse it.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Field<T>(pub(super) Option<Located<T>>);

impl<T> Field<T> {
    pub(super) fn new(value: T) -> Self {
        Self::optional(Some(value))
    }

    pub(super) fn optional(value: Option<T>) -> Self {
        Self(value.map(Located::nowhere))
    }

    pub(super) fn is_absent(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn value(&self) -> Option<&T> {
        self.0.as_ref().map(|located| &located.value)
    }

    pub(super) fn location(&self) -> Option<Location> {
        self.0.as_ref().map(|located| located.location)
    }
}

impl<T> Default for Field<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: FromValue> Deserialize<'de> for Field<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Located::deserialize(deserializer).map(Some).map(Self)
    }
}

/// A list, for which a file may also give a single item.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct OneOrMany<T>(Vec<Located<T>>);

impl<T> FromIterator<T> for OneOrMany<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().map(Located::nowhere).collect())
    }
}

impl<T: FromValue> FromValue for OneOrMany<T> {
    const IS_NESTED: bool = true;

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self::from_iter([T::from_text(text)?]))
    }

    fn from_list<'de, A: SeqAccess<'de>>(mut list: A) -> Result<Self, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Self(items))
    }

    fn from_map<'de, A: MapAccess<'de>>(map: A) -> Result<Self, A::Error> {
        Ok(Self::from_iter([T::from_map(map)?]))
    }
}

impl<T> OneOrMany<T> {
    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|item| &item.value)
    }
}

impl<T> Located<OneOrMany<T>> {
    /// The items, each with its location. An item that was given without a list has no location of
    /// its own, so it gets the location of the whole value.
    pub(super) fn items(&self) -> impl ExactSizeIterator<Item = Located<&T>> {
        self.value.0.iter().map(|item| {
            let is_single = item.location == Location::UNKNOWN;
            let location = if is_single { self.location } else { item.location };
            Located { value: &item.value, location }
        })
    }
}

/// A struct with a derived `Deserialize`, which can be read as a [`Mapping`].
pub(super) trait KnownKeys: DeserializeOwned {
    /// A line of a file, to show to someone who wrote something other than keys and values.
    const EXAMPLE: &str;

    /// Whether to record the locations of the keys. Only the outermost map of a file can do that:
    /// inside a JSON map that is [`Located`], serde-saphyr's `Spanned` fails to read the first key.
    const LOCATES_KEYS: bool = false;

    /// The names of the struct's fields.
    fn keys() -> impl Iterator<Item = &'static str>;

    /// What to do about `key`, which is not one of [`Self::keys`].
    fn advice_on_unknown(key: &str) -> String;
}

/// A struct that is read from a map. Its keys may be in any letter case, and have `-` or a space
/// for `_`. A key that is unknown or repeated is refused.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Mapping<T> {
    pub(super) fields: T,
    /// The keys that the file gave, in the file's order, each spelled as its field of `T` is.
    #[serde(skip)]
    pub(super) keys: Vec<Located<&'static str>>,
}

impl<T: KnownKeys> Mapping<T> {
    pub(super) fn new(fields: T) -> Self {
        Self { fields, keys: Vec::new() }
    }

    fn expected_a_map() -> String {
        format!("expected keys with values here, such as \"{}\"", T::EXAMPLE)
    }
}

impl<T: KnownKeys> FromValue for Mapping<T> {
    const IS_NESTED: bool = true;

    fn from_text(_: &str) -> Result<Self, String> {
        Err(Self::expected_a_map())
    }

    fn from_list<'de, A: SeqAccess<'de>>(_: A) -> Result<Self, A::Error> {
        Err(Error::custom(Self::expected_a_map()))
    }

    fn from_map<'de, A: MapAccess<'de>>(map: A) -> Result<Self, A::Error> {
        let reader = KeyReader::<T> { keys_read: Vec::new(), target: PhantomData };
        let mut map = NormalisedKeys { map, reader };
        let fields = T::deserialize(MapAccessDeserializer::new(&mut map))?;
        Ok(Self { fields, keys: map.reader.keys_read })
    }
}

/// Wraps a map, so that the derived `Deserialize` of `T` sees each key spelled as its field is.
struct NormalisedKeys<A, T> {
    map: A,
    reader: KeyReader<T>,
}

impl<'de, A: MapAccess<'de>, T: KnownKeys> MapAccess<'de> for NormalisedKeys<A, T> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        let key = self.map.next_key_seed(&mut self.reader)?;
        key.map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

/// Reads the keys of a `T` one at a time, and holds those read so far. A key is checked while it
/// is being deserialized, because only then does serde-saphyr give an error the key's location.
struct KeyReader<T> {
    keys_read: Vec<Located<&'static str>>,
    target: PhantomData<T>,
}

impl<'de, T: KnownKeys> DeserializeSeed<'de> for &mut KeyReader<T> {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'static str, D::Error> {
        let Located { value: written, location } = if T::LOCATES_KEYS {
            Located::deserialize(deserializer)?
        } else {
            Located::nowhere(Lenient::<String>::deserialize(deserializer)?.0)
        };
        // The accent is dropped so that "misère" is accepted for the key `misere`.
        let word = normalise(&written).replace(['-', ' '], "_").replace('è', "e");
        let Some(key) = T::keys().find(|&key| key == word) else {
            let (written, advice) = (excerpt(written.trim()), T::advice_on_unknown(&word));
            return Err(Error::custom(format!("unknown key \"{written}\"; {advice}")));
        };
        if self.keys_read.iter().any(|earlier| earlier.value == key) {
            return Err(Error::custom(format!("\"{key}\" is given twice; keep one")));
        }
        self.keys_read.push(Located { value: key, location });
        Ok(key)
    }
}
