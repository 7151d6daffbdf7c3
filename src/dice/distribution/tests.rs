//! Holds every way of working out a distribution against listing each roll.

use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::prelude::{Just, Strategy, prop, prop_assert, prop_assert_eq, prop_oneof, proptest};
use proptest::test_runner::{Config, RngSeed};

use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::dice::{Chance, Dice, Die, End, Explosion, Formula, Modifier, Random, Test, Tray, Weights};
use crate::limits::Budget;
use crate::number::{Arithmetic, Comparison, Number, Unary};

/// Counts through every sequence of faces, and gives up on those that grow too unlikely.
#[derive(Default)]
struct Odometer {
    /// Each face so far, with the highest that it can be.
    wheels: Vec<(i64, i64)>,
    used: usize,
    chance: f64,
}

impl Chance for Odometer {
    fn face(&mut self, lowest: i64, highest: i64) -> Fallible<i64> {
        if self.chance < 1e-4 {
            return Err(Diagnostic::interrupted());
        }
        if self.used == self.wheels.len() {
            self.wheels.push((lowest, highest));
        }
        self.used += 1;
        self.chance /= (highest - lowest + 1) as f64;
        Ok(self.wheels[self.used - 1].0)
    }

    fn pick(&mut self, _: Weights) -> Fallible<usize> {
        unreachable!("dice pick nothing")
    }
}

fn key(total: Number) -> i64 {
    (total.as_f64() * 1e6).round() as i64
}

/// The chance of each total, and the chance of the rolls given up on.
fn brute_force(formula: &Formula) -> Fallible<(BTreeMap<i64, f64>, f64)> {
    let (mut odometer, mut tray) = (Odometer::default(), Tray::default());
    let (mut chances, mut unfinished) = (BTreeMap::new(), 0.0);
    loop {
        (odometer.used, odometer.chance) = (0, 1.0);
        tray.budget.refill();
        match formula.evaluate(&mut |dice| odometer.total(dice, &mut tray)) {
            Ok(total) => *chances.entry(key(total)).or_default() += odometer.chance,
            Err(error) if error.kind == Kind::Interrupted => unfinished += odometer.chance,
            Err(error) => return Err(error),
        }
        while odometer.wheels.pop_if(|(face, highest)| face == highest).is_some() {}
        match odometer.wheels.last_mut() {
            Some((face, _)) => *face += 1,
            None => return Ok((chances, unfinished)),
        }
    }
}

fn agrees(formula: &Formula) -> Result<(), proptest::test_runner::TestCaseError> {
    let distribution = match formula.distribution(&mut Budget::new(None)) {
        Err(error) if error.kind == Kind::Limit => return Ok(()),
        distribution => distribution,
    };
    let Ok((listed, unfinished)) = brute_force(formula) else {
        prop_assert!(distribution.is_err(), "{formula} can fail");
        return Ok(());
    };
    let Ok(distribution) = distribution else {
        prop_assert!(unfinished > 0.0, "{formula} cannot fail");
        return Ok(());
    };
    let mut computed = BTreeMap::new();
    distribution.outcomes().for_each(|(total, chance)| *computed.entry(key(total)).or_insert(0.0) += chance);
    prop_assert!((computed.values().sum::<f64>() + distribution.left_out() - 1.0).abs() < 1e-12, "{formula}");
    // Both add up to 1, so this leaves no more room for error than the rolls given up on.
    for (total, chance) in &listed {
        prop_assert!(computed.get(total).is_some_and(|ours| *ours > chance - 1e-11), "{formula} at {total}");
    }
    if unfinished == 0.0 {
        prop_assert!(computed.keys().eq(listed.keys()), "{formula}");
    }

    let (low, high) = match formula.bounds(&mut Budget::new(None)) {
        Err(error) if error.kind == Kind::Limit => return Ok(()),
        bounds => bounds.unwrap(),
    };
    let (first, last) = (computed.keys().next().copied(), computed.keys().next_back().copied());
    if distribution.left_out() == 0.0 {
        prop_assert_eq!((low.map(key), high.map(key)), (first, last), "{}", formula);
    } else {
        prop_assert!(low.is_none_or(|low| Some(key(low)) <= first), "{formula}");
        prop_assert!(high.is_none_or(|high| Some(key(high)) >= last), "{formula}");
    }
    Ok(())
}

fn test() -> impl Strategy<Value = Test> {
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less};
    (prop::sample::select(vec![Equal, Less, AtMost, Greater, AtLeast]), 0..7_i64).prop_map(|(is, n)| Test(is, n))
}

fn modifier() -> impl Strategy<Value = Modifier> {
    let end = || prop::sample::select(vec![End::Highest, End::Lowest]);
    let how = prop::sample::select(vec![Explosion::Plain, Explosion::Compound, Explosion::Penetrate, Explosion::Once]);
    prop_oneof![
        2 => (end(), prop_oneof![4 => 0..4_i64, 1 => 4..50_i64]).prop_map(|(end, count)| Modifier::Keep(end, count)),
        2 => (end(), 0..3_i64).prop_map(|(end, count)| Modifier::Drop(end, count)),
        3 => (how, prop::option::weighted(0.3, test())).prop_map(|(how, test)| Modifier::Explode(how, test)),
        1 => test().prop_map(Modifier::RerollOnce),
        1 => test().prop_map(Modifier::RerollAlways),
        1 => (0..5_i64).prop_map(Modifier::Min),
        1 => (0..9_i64).prop_map(Modifier::Max),
        1 => test().prop_map(Modifier::Count),
    ]
}

fn term(most_dice: i64, most_modifiers: usize) -> impl Strategy<Value = Formula> {
    let die = prop_oneof![8 => (1..7_i64).prop_map(Die::Sides), 1 => Just(Die::Fudge)];
    let net =
        prop::option::weighted(0.25, (test(), test()).prop_map(|(succeeds, fails)| Modifier::Net(succeeds, fails)));
    (0..=most_dice, die, prop::collection::vec(modifier(), 0..=most_modifiers), net)
        .prop_filter_map("it never stops", |(count, die, mut modifiers, net)| {
            modifiers.extend(net);
            Dice { count, die, modifiers }.checked().ok()
        })
        .prop_map(Formula::Roll)
}

fn formula() -> impl Strategy<Value = Formula> {
    use Arithmetic::{Add, Divide, Max, Min, Multiply, Remainder, Subtract};
    let leaf = prop_oneof![(-3..5_i64).prop_map(|number| Formula::Constant(Number::Whole(number))), term(2, 1)];
    leaf.prop_recursive(2, 4, 2, |inner| {
        let unary = prop::sample::select(vec![Unary::Negate, Unary::Abs, Unary::Floor, Unary::Ceil, Unary::Round]);
        let binary = prop::sample::select(vec![Add, Subtract, Multiply, Divide, Remainder, Min, Max]);
        prop_oneof![
            1 => (unary, inner.clone()).prop_map(|(operator, operand)| Formula::Unary(operator, Arc::new(operand))),
            4 => (binary, inner.clone(), inner.clone())
                .prop_map(|(operator, left, right)| Formula::Binary(operator, Arc::new(left), Arc::new(right))),
            1 => (term(1, 0), term(1, 0)).prop_map(|(count, sides)| {
                Formula::NestedRoll(Arc::new(Dice { count, die: Die::Sides(sides), modifiers: Vec::new() }))
            }),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_term_agrees_with_every_roll_listed(term in term(4, 3)) {
        agrees(&term)?;
    }

    #[test]
    fn a_formula_agrees_with_every_roll_listed(formula in formula()) {
        agrees(&formula)?;
    }

    #[test]
    fn watching_changes_neither_the_total_nor_the_luck_that_is_left(
        terms in prop::collection::vec(prop_oneof![term(6, 4), term(90, 2)], 40),
    ) {
        let rolls = |watched| {
            let (mut random, mut tray) = (Random::new(7), Tray::new(Budget::new(None), watched));
            let mut total = |term: &Formula| term.evaluate(&mut |dice| random.total(dice, &mut tray)).unwrap();
            (terms.iter().map(&mut total).collect::<Vec<_>>(), random)
        };
        prop_assert_eq!(rolls(false), rolls(true));
    }
}

fn dice(count: i64, sides: i64, modifiers: &[Modifier]) -> Formula {
    Formula::Roll(Dice { count, die: Die::Sides(sides), modifiers: modifiers.to_vec() })
}

#[test]
fn wide_and_gapped_dice_agree_with_every_roll_listed() {
    let sum = |left, right| Formula::Binary(Arithmetic::Add, Arc::new(left), Arc::new(right));
    let digits = Formula::Roll(Dice { count: 2, die: Die::Digits(2), modifiers: Vec::new() });
    let clamped = dice(2, 30, &[Modifier::Min(20)]);
    for formula in [dice(3, 25, &[]), sum(dice(1, 30, &[]), dice(2, 7, &[])), sum(dice(1, 24, &[]), clamped), digits] {
        agrees(&formula).unwrap();
    }
}

#[test]
fn far_tails_are_accurate_and_every_total_is_listed() {
    for (count, sides, rarest) in [(100, 100, 1e-200), (250, 10, 1e-250), (1000, 6, 0.0)] {
        let distribution = dice(count, sides, &[]).distribution(&mut Budget::new(None)).unwrap();
        assert_eq!(distribution.outcomes().len() as i64, count * (sides - 1) + 1);
        let (_, chance) = distribution.outcomes().next_back().unwrap();
        assert!((chance - rarest).abs() <= rarest * 1e-12, "{chance}");
    }
}

#[test]
fn bounds_need_no_distribution() {
    let (explode, keep) = (Modifier::Explode(Explosion::Plain, None), |end, count| Modifier::Keep(end, count));
    let compound = Modifier::Explode(Explosion::Compound, None);
    for (formula, low, high) in [
        (dice(1_000_000_000, 1_000_000_000, &[]), 1_000_000_000, Some(1_000_000_000_000_000_000)),
        (dice(1_000_000, 6, &[Modifier::Drop(End::Lowest, 1)]), 999_999, Some(5_999_994)),
        (dice(1_000_000, 6, &[explode]), 1_000_000, None),
        (dice(1_000_000, 6, &[explode, keep(End::Highest, 50)]), 50, Some(300)),
        (dice(1_000_000, 6, &[Modifier::Explode(Explosion::Once, None)]), 1_000_000, Some(12_000_000)),
        (dice(50, 100, &[Modifier::Net(Test(Comparison::Equal, 70), Test(Comparison::Equal, 20))]), -50, Some(50)),
        (dice(3, 6, &[explode, keep(End::Lowest, 1)]), 1, Some(5)),
        (dice(2, 6, &[compound, Modifier::Max(100)]), 2, Some(200)),
        (dice(2, 6, &[compound, keep(End::Lowest, 1)]), 1, None),
    ] {
        assert_eq!(
            formula.bounds(&mut Budget::new(None)).unwrap(),
            (Some(Number::Whole(low)), high.map(Number::Whole)),
            "{formula}"
        );
    }
}

#[test]
fn too_much_is_refused() {
    for formula in [dice(1, i64::MAX, &[]), dice(i64::MAX, 6, &[]), dice(100_000, 100, &[])] {
        assert_eq!(formula.distribution(&mut Budget::new(None)).unwrap_err().kind, Kind::Limit);
    }
}
