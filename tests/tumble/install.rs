//! `tumble add` and `tumble remove`, and what `tumble list` says of them.

use crate::support::Desk;

const MARSH: &str = "title: The marsh\nauthor: Marsh Blog\nlicense: CC0\nuse \"hue.tbl\"\ntable Bog\n[Hue] mud\nend\n";

fn desk() -> Desk {
    let desk = Desk::with("My Marsh (2).tbl", MARSH);
    desk.write("hue.tbl", "table Hue\ngrey\nend\n");
    desk
}

#[test]
fn an_installed_file_needs_no_other_and_can_be_removed() {
    let desk = desk();
    assert!(desk.run(&["add", "My Marsh (2).tbl"]).success().contains("use my_marsh_2"));
    ["My Marsh (2).tbl", "hue.tbl"].into_iter().for_each(|file| std::fs::remove_file(desk.path(file)).unwrap());
    desk.write("mine.tbl", "use my_marsh_2\ntable Mine\nDeep [Bog]\nend\n");
    assert_eq!((desk.roll(&["bog"]), desk.roll(&["mine.tbl"])), ("grey mud".into(), "Deep grey mud".into()));
    desk.run(&["remove", "My Marsh (2).tbl"]).success();
    desk.run(&["roll", "bog"]).failure(&["bog"]);
}

#[test]
fn list_shows_where_a_table_came_from_and_who_wrote_it() {
    let desk = desk();
    desk.run(&["add", "My Marsh (2).tbl", "--as", "marsh"]).success();
    assert!(desk.run(&["list"]).success().contains("marsh  The marsh, by Marsh Blog, CC0, installed"));
    let listed = desk.run(&["list", "--json"]).json();
    let bog = listed.as_array().unwrap().iter().find(|entry| entry["name"] == "Bog").unwrap();
    assert_eq!([&bog["origin"], &bog["author"], &bog["license"]], ["installed", "Marsh Blog", "CC0"]);
}

#[test]
fn never_replaces_a_file_unasked() {
    let desk = desk();
    desk.run(&["add", "hue.tbl"]).success();
    assert!(desk.run(&["add", "hue.tbl"]).success().contains("already installed"));
    desk.write("new/HUE.tbl", "table Hue\nred\nend\n");
    desk.run(&["add", "new/HUE.tbl"]).failure(&["already installed", "--force", "--as"]);
    assert_eq!(desk.roll(&["hue"]), "grey");
    desk.run(&["add", "new/HUE.tbl", "--force"]).success();
    assert_eq!(desk.roll(&["hue"]), "red");
}

#[test]
fn the_files_that_it_uses_take_no_name_from_those_installed() {
    let desk = desk();
    desk.run(&["add", "hue.tbl"]).success();
    desk.run(&["add", "My Marsh (2).tbl"]).success();
    assert_eq!((desk.roll(&["hue"]), desk.roll(&["bog"])), ("grey".into(), "grey mud".into()));
}

#[test]
fn says_which_names_were_in_use() {
    let desk = Desk::with("house.tbl", "table Crit\nOuch\nend\n");
    assert!(desk.run(&["add", "house.tbl"]).success().contains("The bundled one is `crit.crit`"));
    assert!(desk.run(&["add", "house.tbl", "--as", "other"]).success().contains("`other.crit` or `house.crit`"));
    assert_eq!(desk.roll(&["other.crit"]), "Ouch");
}

#[test]
fn a_file_that_was_installed_before_its_name_was_bundled_keeps_it() {
    let desk = Desk::with("mine.tbl", "use attacking\ntable Mine\n[Feint]\nend\n");
    desk.write(".home/tables/attacking.tbl", "var feints = 0\ntable Feint\n{feints += 1; feints}\nend\n");
    for (command, told) in [("mine.tbl", "1"), ("attacking", "2")] {
        assert_eq!(desk.roll(&[command, "--campaign", "c.json"]), told);
    }
    assert!(desk.roll(&["meet ogre"]).starts_with("Ogre: "));
    desk.run(&["remove", "attacking"]).success();
}

#[test]
fn installs_nothing_that_is_broken_or_has_a_bundled_name() {
    let desk = Desk::with("Crit.tbl", "table Mine\nx\nend\n");
    desk.write("broken.tbl", "table A\n[Missing]\nend\n");
    desk.run(&["add", "Crit.tbl", "--force"]).failure(&["bundled", "--as"]);
    desk.run(&["add", "Crit.tbl", "--as", "..."]).failure(&["no letters"]);
    desk.run(&["add", "broken.tbl"]).failure(&["Missing"]);
    desk.run(&["add", "."]).failure(&["is a folder"]);
    assert!(!desk.path(".home/tables").exists());
}

#[test]
fn stays_inside_the_folder_of_installed_files() {
    let desk = desk();
    desk.run(&["add", "hue.tbl", "--as", "../../out"]).success();
    assert!(desk.path(".home/tables/out.tbl").exists());
    desk.run(&["remove", "../../hue.tbl"]).failure(&["No installed file"]);
    assert!(desk.path("hue.tbl").exists());
}

#[test]
fn remove_explains_what_it_cannot_remove() {
    let desk = desk();
    desk.run(&["add", "My Marsh (2).tbl", "--as", "marsh"]).success();
    desk.run(&["remove", "crit"]).failure(&["bundled"]);
    desk.run(&["remove", "bog"]).failure(&["tumble remove marsh"]);
    desk.run(&["remove", "mersh"]).failure(&["Did you mean `marsh`?"]);
}

#[test]
fn a_file_s_name_rolls_its_first_table_unless_something_else_has_it() {
    let desk = desk();
    desk.run(&["add", "My Marsh (2).tbl", "--as", "send"]).success();
    assert_eq!(desk.roll(&["send"]), "grey mud");
    desk.write("mine.tbl", "table Send\nmine\nend\n");
    assert_eq!(desk.roll(&["mine.tbl", "send"]), "mine");
    desk.write("mine.tbl", "proc send(what)\nsay what\nend\n");
    desk.run(&["roll", "mine.tbl", "send"]).failure(&["needs a value for `what`"]);
}
