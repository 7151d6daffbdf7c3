//! The session as a front end with no disk or terminal meets it: JSON in, and JSON out.

use serde_json::{Value, json};
use tumble::Game;
use tumble::session::{Nowhere, Options, Session};

fn attended() -> Session {
    Session::new(Game::new(3), Options { is_attended: true, ..Options::default() })
}

#[track_caller]
fn send(session: &mut Session, kind: &str, text: &str) -> Value {
    let request = serde_json::from_value(json!({kind: text})).unwrap();
    serde_json::to_value(session.respond(request, &mut Nowhere).unwrap()).unwrap()
}

#[track_caller]
fn text_of(reply: Value) -> Value {
    reply["rolled"]["outcome"]["result"]["text"].clone()
}

#[test]
fn a_question_waits_for_its_answer_and_keeps_its_luck() {
    let mut session = attended();
    let asked = send(&mut session, "command", "n = d1000000; say n; say ask(\"How many?\", 1)");
    let said = asked["asked"]["said"].as_str().unwrap().trim();
    assert_eq!(send(&mut session, "answer", "lots")["asked"]["text"], "How many?");
    assert_eq!(text_of(send(&mut session, "answer", "4")), format!("{said}\n4"));
}

#[test]
fn a_question_that_is_given_up_changes_nothing() {
    let mut session = attended();
    send(&mut session, "command", "n = 1");
    send(&mut session, "command", "n = 2; ask(\"Sure?\", yes)");
    assert_eq!(text_of(send(&mut session, "command", "n")), "1");
}

#[test]
fn real_dice_are_asked_for_like_any_answer() {
    let mut session = attended();
    send(&mut session, "command", ":dice");
    assert_eq!(send(&mut session, "command", "d20 + 2d6")["asked"]["wanted"], "dice");
    assert_eq!(send(&mut session, "answer", "21")["asked"]["complaint"], "A d20 cannot show 21.");
    send(&mut session, "answer", "20");
    assert_eq!(text_of(send(&mut session, "answer", "3 4")), "27");
}

#[test]
fn every_reply_is_plain_data() {
    let mut session = attended();
    let replies = [
        ("al = creature(\"Al\"); crit(against: al)", "rolled"),
        (":status", "status"),
        (":why", "explained"),
        (":find prone", "listed"),
        (":show crit", "shown"),
        (":odds 2d6 --vs d12", "odds"),
        (":log", "log"),
        (":help", "help"),
        (":undo", "said"),
    ];
    for (command, kind) in replies {
        let reply = send(&mut session, "command", command);
        assert!(reply.get(kind).is_some() && !reply.to_string().contains("\\u001b"), "{command}: {reply}");
    }
}
