//! Chances and sizes, as people read them.

const LARGEST_DENOMINATOR: u64 = 10_000;

/// A chance that is possible and not certain never shows as 0% or 100%, however it rounds.
pub fn percent(chance: f64, decimals: usize) -> String {
    let least = (0..decimals).fold(1.0, |least, _| least / 10.0);
    match chance * 100.0 {
        tiny if tiny < least / 2.0 => format!("<{least:.decimals$}%"),
        certain if certain > 100.0 - 1e-11 => "100%".to_owned(),
        nearly if nearly >= 100.0 - least / 2.0 => format!(">{:.decimals$}%", 100.0 - least),
        // The nudge rounds a true half upwards, whichever side of it the arithmetic landed.
        percent => format!("{:.decimals$}%", percent + 1e-11),
    }
}

/// The fraction in small numbers that `chance` is, if it is one.
pub fn fraction(chance: f64) -> Option<String> {
    let below = denominator(chance, LARGEST_DENOMINATOR)? as f64;
    let above = (chance * below).round();
    ((above / below - chance).abs() < chance * 1e-12).then(|| format!("{above}/{below}"))
}

/// The least multiplier, up to `most`, that makes `value` whole. It is found by continued fractions.
pub fn denominator(value: f64, most: u64) -> Option<u64> {
    // Sums of chances carry rounding errors of about this share, which an exact fraction would take for real.
    const SLACK: f64 = 1e-10;
    let (mut before, mut multiplier, mut rest) = (0.0, 1.0, value);
    while multiplier <= most as f64 {
        let scaled = value * multiplier;
        if (scaled - scaled.round()).abs() <= (scaled * SLACK).min(1e-6) {
            return Some(multiplier as u64);
        }
        rest = rest.fract().recip();
        (before, multiplier) = (multiplier, rest.floor() * multiplier + before);
    }
    None
}

/// To two decimal places, or to two figures where that would be nothing.
pub fn rounded(value: f64) -> String {
    let has_two_figures = |&decimals: &u32| value.abs() * 10_u64.pow(decimals) as f64 >= 10.0;
    let decimals = if value == 0.0 { 0 } else { (2..12).find(has_two_figures).unwrap_or(12) as usize };
    let text = format!("{:.decimals$}", value * (1.0 + 1e-14));
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

#[cfg(test)]
mod tests {
    use super::{fraction, percent, rounded};

    #[test]
    fn only_small_true_fractions_are_found() {
        for (chance, expected) in [(5.0 / 36.0, "5/36"), (0.1 + 0.2, "3/10"), (1.0 / 7776.0, "1/7776"), (1.0, "1/1")] {
            assert_eq!(fraction(chance).as_deref(), Some(expected));
        }
        for chance in [0.0, 1.0 / 46656.0, 0.5 + 1e-9, 1e-300, std::f64::consts::FRAC_1_PI] {
            assert_eq!(fraction(chance), None);
        }
    }

    #[test]
    fn rounding_never_hides_a_chance() {
        let shown = [0.0, 1e-5, 0.03125, 0.99999, 1.0].map(|chance| percent(chance, 2));
        assert_eq!(shown, ["<0.01%", "<0.01%", "3.13%", ">99.99%", "100%"]);
        assert_eq!([0.0, 100.0, 12.2446, -0.00123].map(rounded), ["0", "100", "12.24", "-0.0012"]);
    }
}
