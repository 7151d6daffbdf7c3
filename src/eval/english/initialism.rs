//! Tells letters that are spelt out, as in NPC, from words in capitals, as in RED.

/// The pairs of consonants that a word can start with, and those that it can end with.
const STARTS: &str = "BL BR CH CL CR CT DJ DR DW FJ FL FR GH GL GN GR KH KL KN KR PH PL PR PS PT RH SC SH SK SL SM SN SP \
    SQ ST SV SW TH TR TS TW VR WH WR";
const ENDS: &str = "BB CH CK CT DD FF FT GG GH GN HN HT LB LD LF LK LL LM LN LP LT MB MN MP NC ND NG NK NN NT NX PH PT RB \
    RC RD RF RG RK RL RM RN RP RR RT SH SK SP ST TH TT TZ WD WK WL WN WT XT ZZ";

/// Whether `word` is said one letter at a time.
pub fn is_initialism(word: &str) -> bool {
    let is_consonant = |letter: char| !"AEIOUY".contains(letter);
    let is_sayable = |pair: &str, sayable: &str| !pair.chars().all(is_consonant) || sayable.contains(pair);
    match word.strip_suffix('s').unwrap_or(word) {
        "hp" | "hd" | "sp" | "xp" | "npc" | "rpg" | "mph" | "nth" => true,
        "EU" | "FAQ" | "HIV" | "IOU" | "LED" | "MIA" | "RAF" | "SAS" | "SOS" | "SUV" | "UFO" | "URL" | "UPS" => true,
        "AX" | "HE" | "MY" | "NO" | "OX" | "SO" | "UP" => false,
        letters if letters.len() < 2 || !letters.bytes().all(|letter| letter.is_ascii_uppercase()) => false,
        letters if letters.len() == 2 || letters.chars().all(is_consonant) => true,
        letters => {
            let end = &letters[letters.len() - 2..];
            !is_sayable(&letters[..2], STARTS) || letters.len() <= 4 && !end.ends_with('S') && !is_sayable(end, ENDS)
        }
    }
}
