//! Finds the noun that a phrase is about: "ring" in "gold ring set with rubies".

use std::sync::LazyLock;

use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It starts what is said about the noun before it.
    Link,
    /// It may lead on to a link, as "made" does.
    Participle,
    Adjective,
    /// An adjective that comes after its noun.
    Trailing,
    Adverb,
    Noun,
}

/// The words whose endings do not give their role away.
const KNOWN: [(Role, &str); 5] = [
    (
        Role::Link,
        "- – — about above across against along among around at atop behind below beneath beside between by called \
        carrying containing de depicting down for from holding in inside into labeled labelled leading like named near \
        o' of off on over that through to under up upon vs vs. wearing which who wielding with without worth",
    ),
    (
        Role::Participle,
        "and bound built cast caught clad cut drawn found full held hewn hidden hung inlaid kept laden lit lost made or \
        reeking set sewn slain smelling stinking stolen stuck taken torn worn woven written wrought",
    ),
    (
        Role::Adjective,
        "ancient angry big black cold dark dirty dusty fat great green grey hairy heavy huge hungry large little long \
        old pale red rusty short small tall thin tiny ugly white young",
    ),
    (Role::Trailing, "apparent errant incarnate martial"),
    (
        Role::Noun,
        "ally being belly blessing building bully carving ceiling changeling clearing crossing drawing dwelling earring \
        engraving family folly gully halfling hatchling herring hireling hundred jelly lily offering opening painting \
        pudding tiefling viking wyrmling",
    ),
];

static ROLES: LazyLock<HashMap<&str, Role>> =
    LazyLock::new(|| KNOWN.iter().flat_map(|&(role, words)| words.split(' ').map(move |word| (word, role))).collect());

/// `word` must be in lower case.
fn role(word: &str) -> Role {
    // "Ring", "bed" and "fly" have no stem before their endings.
    let ends = |ending| word.strip_suffix(ending).is_some_and(|stem| stem.contains(['a', 'e', 'i', 'o', 'u', 'y']));
    match ROLES.get(word) {
        Some(&known) => known,
        None if word.starts_with(['(', '[']) => Role::Link,
        None if is_bonus(word) => Role::Trailing,
        None if ends("ing") || ends("ed") && !word.ends_with("eed") => Role::Participle,
        None if ends("ous") || ends("less") => Role::Adjective,
        None if ends("ly") && !word.ends_with("fly") => Role::Adverb,
        None => Role::Noun,
    }
}

/// Such as `+1`, `-2` or `x3`.
fn is_bonus(word: &str) -> bool {
    word.strip_prefix(['+', '-', '−', 'x', '×']).is_some_and(|rest| rest.starts_with(|digit: char| digit.is_numeric()))
}

/// The phrase, which must be in lower case, up to the end of its head noun.
pub fn through_head_noun(phrase: &str) -> &str {
    let (mut head, mut next) = before_link(phrase);
    while let Some((before, word)) = head.rsplit_once(' ').filter(|(before, _)| !before.trim().is_empty())
        && describes_what_is_before(word.trim_end_matches(','), next)
    {
        (head, next) = (before.trim_end(), word);
    }
    let last_word = head.rfind(' ').map_or(0, |space| space + 1);
    let end = within_compound(&head[last_word..]).map_or(head.len(), |end| last_word + end);
    head[..end].trim_end_matches(|mark: char| !mark.is_alphanumeric())
}

/// The words before the first link or pause, and the link.
fn before_link(phrase: &str) -> (&str, &str) {
    let (mut end, mut previous) = (0, "");
    for word in phrase.split(' ') {
        // In "big, hairy spider" the comma only parts two adjectives.
        let before_comma = previous.strip_suffix(',').map(role);
        if previous.ends_with([':', ';']) || matches!(before_comma, Some(Role::Noun | Role::Trailing)) {
            return (phrase[..end].trim_end(), "");
        }
        if !previous.is_empty() && (matches!(word, "a" | "an" | "the") || role(word) == Role::Link) {
            return (phrase[..end].trim_end(), word);
        }
        end += word.len() + 1;
        previous = if word.is_empty() { previous } else { word };
    }
    (phrase.trim_end(), "")
}

fn describes_what_is_before(word: &str, next: &str) -> bool {
    match role(word) {
        Role::Trailing => true,
        // A "chess set of ivory" and a "brass rubbing of a knight" end in their nouns.
        Role::Participle if next == "of" => word != "set" && (!word.ends_with("ing") || ROLES.contains_key(word)),
        Role::Participle | Role::Adverb => !next.is_empty() && !next.starts_with(['(', '[']),
        _ => false,
    }
}

/// Where the noun ends in a word such as "man-at-arms", "passer-by" or "sword+1".
fn within_compound(word: &str) -> Option<usize> {
    let is_the_end = |&(at, mark): &(usize, &str)| match (&word[..at], &word[at + 1..]) {
        ("", _) => false,
        _ if mark != "-" => true,
        (doer, "by" | "on" | "up") => doer.trim_end_matches('s').ends_with("er"),
        (_, rest) => ["at-", "de-", "in-", "of-", "errant"].iter().any(|link| rest.starts_with(link)),
    };
    word.match_indices(['-', '+', '(']).find(is_the_end).map(|(at, _)| at)
}
