use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::source::FileId;
use crate::syntax::ast::File;
use crate::syntax::key::Key;

/// What simple rows are made of, and all that could make the bypass wrong about one. Bars part them.
const WORDS: &str = "orc|Old Tom|d|D|F|x|a|an|to|or|more|where|unique|end|End|table|Deck|test|é|“|–|−|\u{a0}|\u{ad}|1|6|00|12|\
                     -|+|.|,|)|(|:|%|!|#|'|_|/|^|^3| ^12|`|\\|\t| | | | | |[|]|[Name]|[Old Tom]|[x]|[2 x y]|[a where b]|\n|\n|\r\n|\n1 |\n2-3 ";
const CODE: &str = "\ntable T\n|\nproc p\n|\neffect e\n|\nwhen ended\n|\nend\n|\nif a\n|\nelse\n|for x in y|say |let |var v = |use |\
                    title:| then |{|}|[|]|(|)|\"|;|=|d6|1|a| + |,|.|#|\\|\n|\r| |\u{feff}";

fn strung(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(pieces.split('|').chain(["|"]).collect::<Vec<_>>());
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

fn source(text: &str) -> Arc<Source> {
    Source::new(FileId::COMMAND, "", text.to_owned())
}

fn assert_is_the_grammars_tree(text: &str) {
    let source = source(text);
    assert_eq!(Tree::of_file(&source).nodes, Builder::new(&source).read(None, Rule::file).nodes, "{text:?}");
}

#[test]
fn the_bundled_trees_are_the_grammars() {
    bundled::BUNDLED.iter().for_each(|(_, text)| assert_is_the_grammars_tree(text));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn simple_rows_are_read_as_the_grammar_reads_them(rows in strung(WORDS), head in "table|Table") {
        assert_is_the_grammars_tree(&format!("{head} T\nfirst\n{rows}\nend"));
    }

    #[test]
    fn simple_keys_are_read_as_the_grammar_reads_them(line in "[0-9]{1,3}(-[0-9]{1,2})?", rest in strung(WORDS)) {
        let line = line + &rest;
        prop_assert_eq!(Key::parse(&line), Key::by_grammar(&line));
    }

    #[test]
    fn any_text_has_a_tree_in_the_order_of_the_text(text in strung(CODE)) {
        assert_is_the_grammars_tree(&text);
        for tree in [Tree::of_file(&source(&text)), Tree::of_script(&source(&text), Some(Rule::command))] {
            prop_assert_eq!(tree.root().text(), &text);
            for node in std::iter::once(tree.root()).chain(tree.root().descendants()) {
                let inside = node.children().flat_map(|child| [child.range().start, child.range().end]);
                prop_assert!([node.range().start].into_iter().chain(inside).chain([node.range().end]).is_sorted());
            }
            let mistakes = File::of(&Arc::new(tree)).with_rows_checked().mistakes;
            prop_assert!(mistakes.iter().all(|mistake| mistake.span().is_some_and(|span| text.get(span.range()).is_some())));
        }
    }
}
