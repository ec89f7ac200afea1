//! The options that an engine declares, and the values that each takes.

use anyhow::{Context, Result, bail, ensure};

const KEYWORDS: [&str; 4] = ["default", "min", "max", "var"];

/// An `option` line.
pub struct Declared {
    pub name: String,
    values: Values,
}

enum Values {
    Between(i64, i64),
    Among(Vec<String>),
    /// A button.
    None,
    Any,
}

impl Declared {
    pub fn parse(line: &str) -> Option<Declared> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let mut parts = words.strip_prefix(&["option", "name"])?.splitn(2, |word| *word == "type");
        let (name, rest) = (parts.next()?.join(" "), parts.next().unwrap_or_default());
        let clauses = || rest.chunk_by(|_, next| !KEYWORDS.contains(next));
        let after = |keyword: &'static str| {
            clauses().filter(move |clause| clause[0] == keyword).map(|clause| clause[1..].join(" "))
        };
        let bound = |keyword| after(keyword).next()?.parse().ok();
        let values = match rest.first().copied() {
            Some("spin") => {
                Values::Between(bound("min").unwrap_or(i64::MIN), bound("max").unwrap_or(i64::MAX))
            }
            Some("check") => Values::Among(vec!["true".into(), "false".into()]),
            Some("combo") => Values::Among(after("var").collect()),
            Some("button") => Values::None,
            _ => Values::Any,
        };
        Some(Declared { name, values })
    }

    /// The command that sets a value, in the engine's own spelling.
    pub fn command(&self, value: &str) -> Result<String> {
        let name = &self.name;
        let spelt = match &self.values {
            Values::Between(least, most) => match value.parse::<i64>() {
                Ok(number) if (least..=most).contains(&&number) => number.to_string(),
                _ => bail!("`{name}` takes a whole number from {least} to {most}, not `{value}`"),
            },
            Values::Among(choices) => {
                let chosen = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)).cloned();
                chosen
                    .with_context(|| format!("`{name}` takes one of {}, not `{value}`", choices.join(", ")))?
            }
            Values::None => {
                ensure!(matches!(value, "" | "true"), "`{name}` is a button, which `{name}=` presses");
                return Ok(format!("setoption name {name}"));
            }
            Values::Any => value.to_owned(),
        };
        Ok(format!("setoption name {name} value {spelt}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_sent_as_declared_or_refused_with_those_allowed() {
        let (spin, combo) =
            ("spin default 5 min -1 max 10", "combo default Very Solid var Very Solid var Risky");
        for (declared, value, expected) in [
            (spin, "+10", Ok(" value 10")),
            (spin, "11", Err("from -1 to 10")),
            (spin, "1.5", Err("a whole number")),
            ("check default false", "TRUE", Ok(" value true")),
            ("check default false", "1", Err("one of true, false")),
            (combo, "very solid", Ok(" value Very Solid")),
            (combo, "Solid", Err("one of Very Solid, Risky")),
            ("button", "", Ok("")),
            ("button", "5", Err("is a button")),
            ("string default <empty>", "C:\\my tables", Ok(" value C:\\my tables")),
        ] {
            let option = Declared::parse(&format!("option name My Style type {declared}")).unwrap();
            match (option.command(value), expected) {
                (Ok(sent), Ok(rest)) => assert_eq!(sent, format!("setoption name My Style{rest}")),
                (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{error}"),
                (found, _) => panic!("{value} gave {found:?}"),
            }
        }
    }
}
