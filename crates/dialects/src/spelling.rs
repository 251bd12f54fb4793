//! What a misspelt word may have been meant to be.

/// The one of `others` that is closest to `word`, if it is within `limit` slips.
pub fn closest<'a>(
    word: &str,
    limit: usize,
    others: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let lowercase = word.to_lowercase();
    let near = (others.into_iter())
        .filter(|other| other.len().abs_diff(word.len()) <= limit && *other != word);
    let rated = near.map(|other| {
        let distance = strsim::osa_distance(&lowercase, &other.to_lowercase());
        let shared = word.bytes().zip(other.bytes()).take_while(|(a, b)| a == b);
        ((distance, usize::MAX - shared.count()), other)
    });
    let ((distance, _), closest) = rated.min_by_key(|(rating, _)| *rating)?;
    (distance <= limit).then_some(closest)
}
