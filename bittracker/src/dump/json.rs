//! Writes JSON with its members in a chosen order, and with no `<` in it, so that it can also stand inside
//! an HTML script element.

/// The text of one JSON value.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Json(pub String);

impl Json {
    pub fn object() -> Self {
        Self("{}".into())
    }

    /// This object with one more member. `key` must need no escapes.
    pub fn with(mut self, key: &str, value: impl Into<Json>) -> Self {
        self.0.pop();
        self.0.extend([if self.0.len() > 1 { ",\"" } else { "\"" }, key, "\":", &value.into().0, "}"]);
        self
    }

    /// The same, if there is a value.
    pub fn with_some(self, key: &str, value: Option<impl Into<Json>>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// The same with an array, unless it would be empty.
    pub fn with_any(self, key: &str, items: Vec<impl Into<Json>>) -> Self {
        if items.is_empty() { self } else { self.with(key, Self::array(items)) }
    }

    pub fn array(items: impl IntoIterator<Item = impl Into<Json>>) -> Self {
        let mut text = String::from("[");
        for item in items {
            text.extend([if text.len() > 1 { "," } else { "" }, &item.into().0]);
        }
        Self(text + "]")
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self(serde_json::Value::from(text).to_string().replace('<', "\\u003c"))
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

macro_rules! spelt_as_in_rust {
    ($($type:ty),*) => {$(
        impl From<$type> for Json {
            fn from(value: $type) -> Self {
                Self(value.to_string())
            }
        }
    )*};
}

spelt_as_in_rust!(bool, i32, u32, usize);
