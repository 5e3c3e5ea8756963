//! The JSON Schema that editors use.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::Settings;

/// The text of `review.schema.json`.
pub fn schema() -> String {
    let mut options = SchemaSettings::draft07().with_transform(RecursiveTransform(as_people_write));
    options.inline_subschemas = true;
    let mut schema = options.into_generator().into_root_schema_for::<Settings>().to_value();
    schema["title"] = "review-action settings".into();
    schema["type"] = json!(["object", "null"]);
    schema.sort_all_objects();
    format!("{schema:#}\n")
}

/// The loader also takes an optional key without a value, and a lone value for a list.
fn as_people_write(schema: &mut Schema) {
    // Formats such as `uint32` are not in the standard, and strict validators refuse them.
    schema.remove("format");
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) else { return };
    for (_, property) in properties.iter_mut().filter(|(key, _)| !required.contains(&json!(key))) {
        let Some(own) = property["type"].as_str() else { continue };
        property["type"] = match property["items"]["type"].as_str() {
            Some(item @ ("string" | "integer")) => json!([own, item, "null"]),
            _ => json!([own, "null"]),
        };
        if let Some(choices) = property.get_mut("enum").and_then(Value::as_array_mut) {
            choices.push(Value::Null);
        }
    }
}
