//! Settings that are one word out of a few, in any letter case.

use super::did_you_mean;

#[derive(Debug, thiserror::Error)]
#[error("`{given}` is not one of {}{}", names.join(", "), did_you_mean(given, names))]
pub struct ChoiceError {
    given: String,
    names: Vec<&'static str>,
}

/// Finds the value that `given` names. Each value's usual name comes first, then its aliases.
pub fn choose<T: Copy>(given: &str, options: &[(T, &[&'static str])]) -> Result<T, ChoiceError> {
    let letters = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
    let wanted = letters(given);
    let fits = |name: &&str| *name == given || letters(name) == wanted;
    options.iter().find(|(_, names)| names.iter().any(fits)).map(|&(value, _)| value).ok_or_else(
        || ChoiceError {
            given: given.to_owned(),
            names: options.iter().map(|(_, names)| names[0]).collect(),
        },
    )
}

pub fn parse_switch(given: &str) -> Result<bool, ChoiceError> {
    choose(given, &[(true, &["true", "yes", "on", "1"]), (false, &["false", "no", "off", "0"])])
}

/// Declares an enum of named choices, with `name`, `FromStr`, `Display` and serde.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* $visibility:vis enum $kind:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String")]
        $visibility enum $kind {
            $($(#[$variant_meta])* #[serde(rename = $name)] $variant,)+
        }

        impl $kind {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::str::FromStr for $kind {
            type Err = $crate::text::ChoiceError;

            fn from_str(given: &str) -> Result<Self, Self::Err> {
                $crate::text::choose(given, &[$((Self::$variant, &[$name $(, $alias)*]),)+])
            }
        }

        impl TryFrom<String> for $kind {
            type Error = $crate::text::ChoiceError;

            fn try_from(given: String) -> Result<Self, $crate::text::ChoiceError> {
                given.parse()
            }
        }

        impl std::fmt::Display for $kind {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

#[cfg(test)]
mod tests {
    choices! {
        enum Pairing {
            RoundRobin = "round-robin" | "all",
            Gauntlet = "gauntlet",
        }
    }

    #[test]
    fn case_separators_and_aliases_do_not_matter() {
        for given in ["round-robin", "Round Robin", "ROUND_ROBIN", "All"] {
            assert_eq!(given.parse::<Pairing>().unwrap().to_string(), "round-robin");
        }
    }

    #[test]
    fn a_slip_gets_the_choices_and_the_nearest() {
        assert_eq!(
            "gantlet".parse::<Pairing>().unwrap_err().to_string(),
            "`gantlet` is not one of round-robin, gauntlet; did you mean `gauntlet`?"
        );
    }
}
