//! The contents of a grammar's `node-types.json`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct KindName {
    #[serde(rename = "type")]
    pub name: String,
    pub named: bool,
}

/// What a field may hold, or the children that have no field.
#[derive(Deserialize)]
pub struct Slot {
    pub multiple: bool,
    pub types: Vec<KindName>,
}

#[derive(Deserialize)]
pub struct NodeType {
    #[serde(flatten)]
    pub kind: KindName,
    #[serde(default)]
    pub fields: BTreeMap<String, Slot>,
    #[serde(default)]
    pub subtypes: Vec<KindName>,
}

/// The named kinds and supertypes, by name.
pub struct NodeTypes(pub BTreeMap<String, NodeType>);

impl NodeTypes {
    pub fn read(grammar: &Path) -> Result<Self> {
        let all: Vec<NodeType> =
            serde_json::from_slice(&fs::read(grammar.join("src/node-types.json"))?)?;
        let named = all.into_iter().filter(|node| node.kind.named);
        Ok(Self(
            named.map(|node| (node.kind.name.clone(), node)).collect(),
        ))
    }

    pub fn concrete(&self) -> impl Iterator<Item = &NodeType> {
        self.0.values().filter(|node| node.subtypes.is_empty())
    }

    pub fn supertypes(&self) -> impl Iterator<Item = &NodeType> {
        self.0.values().filter(|node| !node.subtypes.is_empty())
    }

    /// The concrete kinds that `name` stands for.
    pub fn leaves<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        match self.0.get(name) {
            Some(node) if !node.subtypes.is_empty() => node
                .subtypes
                .iter()
                .flat_map(|subtype| self.leaves(&subtype.name))
                .collect(),
            _ => vec![name],
        }
    }

    /// The one kind in `slot`, or else the narrowest supertype that covers all of them.
    pub fn common_kind<'a>(&'a self, slot: &'a Slot) -> Option<&'a str> {
        if slot.types.iter().any(|kind| !kind.named) {
            return None;
        }
        if let [only] = slot.types.as_slice() {
            return Some(&only.name);
        }
        let needed: Vec<_> = slot
            .types
            .iter()
            .flat_map(|kind| self.leaves(&kind.name))
            .collect();
        self.supertypes()
            .map(|supertype| {
                (
                    self.leaves(&supertype.kind.name),
                    supertype.kind.name.as_str(),
                )
            })
            .filter(|(leaves, _)| needed.iter().all(|kind| leaves.contains(kind)))
            .min_by_key(|(leaves, _)| leaves.len())
            .map(|(_, name)| name)
    }
}
