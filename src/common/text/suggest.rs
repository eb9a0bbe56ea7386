//! The known name that a misspelt one was meant to be.

/// The nearest of `names`, if it is near enough to be a slip.
pub fn closest<T: AsRef<str>>(given: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    let given = given.to_lowercase();
    let allowed = given.chars().count().div_ceil(3).min(4);
    names
        .into_iter()
        .map(|name| (strsim::osa_distance(&given, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// "; did you mean `name`?" for the end of a message, or nothing.
pub fn did_you_mean<T: AsRef<str>>(given: &str, names: impl IntoIterator<Item = T>) -> String {
    closest(given, names).map_or_else(String::new, |n| format!("; did you mean `{}`?", n.as_ref()))
}

/// Such as "`A`, `B`", or "none". A long list is cut short, and the rest counted.
pub fn quoted_list(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let quoted = names.iter().take(SHOWN).map(|name| format!("`{:.80}`", name.as_ref()));
    let list = super::escape::line(&quoted.collect::<Vec<_>>().join(", ")).into_owned();
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => list,
        all => format!("{list} and {} more", super::grouped((all - SHOWN) as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_names_are_suggested() {
        let names = ["depth", "width", "KING"];
        assert_eq!(closest("dpeth", names), Some("depth"));
        assert_eq!(closest("king", names), Some("KING"));
        assert_eq!(closest("banana", names), None);
    }
}
