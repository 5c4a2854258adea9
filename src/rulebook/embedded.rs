//! Rules as a field of another format, such as a save or a message.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::Rules;

/// [`Rules`] that serde can read and write, as a rule file in JSON.
///
/// This is a wrapper so that serde stays out of the library's public API.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct EmbeddedRules(pub(crate) Rules);

impl Serialize for EmbeddedRules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        super::write::rule_file(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for EmbeddedRules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = serde_json::Value::deserialize(deserializer)?;
        Rules::from_json(&json).map(Self).map_err(|error| D::Error::custom(error.message()))
    }
}
