//! Makes the tables that are timed.

/// A made-up word of about ten letters, different for each number.
pub fn word(number: usize) -> String {
    const SYLLABLES: [&str; 16] =
        ["ba", "dor", "el", "fen", "gri", "hu", "ith", "ka", "lo", "mur", "ne", "os", "pra", "ru", "sti", "va"];
    let scrambled = number.wrapping_mul(40_503) ^ (number >> 3);
    (0..4).map(|place| SYLLABLES[(scrambled >> (4 * place)) & 15]).collect()
}

/// A row such as a table of rumours might have.
pub fn phrase(number: usize) -> String {
    format!("The {} of {}, number {number}", word(number), word(number * 7 + 1))
}

/// Each of `count` numbers from 1, made into a line.
pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

/// Commands of four kinds, for a file that has the tables Big and Colour.
pub fn typed_lines(count: usize) -> String {
    lines(count, |line| ["big", "4d6kh3", "gold = 3d6 * 10", "2 x colour"][line % 4].to_owned())
}

/// The same lists as a `.tbl` file and as a Tracery grammar.
#[derive(Default)]
pub struct Generator {
    tables: String,
    rules: Vec<String>,
}

impl Generator {
    /// Adds a list whose rows differ in the two languages. Each is given as Tumble's and then as Tracery's.
    fn translated(mut self, name: &str, count: usize, row: impl Fn(usize) -> [String; 2]) -> Generator {
        let (ours, theirs): (Vec<_>, Vec<_>) = (0..count).map(|number| <(_, _)>::from(row(number))).unzip();
        self.tables += &format!("table {name}\n{}\nend\n", ours.join("\n"));
        self.rules.push(format!("\"{name}\": [\"{}\"]", theirs.join("\", \"")));
        self
    }

    /// Adds a list in which `[name]` refers to another.
    fn list(self, name: &str, count: usize, row: impl Fn(usize) -> String) -> Generator {
        self.translated(name, count, |number| [row(number), row(number).replace(['[', ']'], "#")])
    }

    fn words(self, name: &str, words: &str) -> Generator {
        let words: Vec<&str> = words.split(' ').collect();
        self.list(name, words.len(), |number| words[number].to_owned())
    }

    pub fn tbl(&self) -> &str {
        &self.tables
    }

    pub fn json(&self) -> String {
        format!("{{{}}}", self.rules.join(",\n"))
    }
}

/// Six lists of twenty rows. A result takes eight expansions, and comes to about 96 bytes.
pub fn nested() -> Generator {
    nested_with(["[colour]", "#colour#"])
}

/// The same, with a capital in each row of one list.
pub fn nested_with_capitals() -> Generator {
    nested_with(["{sentence(colour)}", "#colour.capitalize#"])
}

fn nested_with([ours, theirs]: [&str; 2]) -> Generator {
    Generator::default()
        .list("origin", 20, |row| format!("[person] of {} has a [colour] [thing] from [place].", word(row)))
        .translated("person", 20, |row| {
            [format!("{ours} {} the [trade]", word(row + 20)), format!("{theirs} {} the #trade#", word(row + 20))]
        })
        .list("thing", 20, |row| format!("{} [trade]", &word(row + 40)[..3]))
        .list("place", 20, |row| word(row + 60))
        .list("colour", 20, |row| word(row + 80))
        .list("trade", 20, |row| word(row + 100))
}

/// An adventure's hook, with capitals, plurals, articles and two values that are kept and used again.
pub fn hooks() -> Generator {
    let hook = |row| {
        let place = word(row);
        [
            format!(
                "{{let hero = person}}{{let beast = monster}}{{sentence(hero)}}, a/an [mood] [trade] of {place}, hunts \
                 {{plural(beast)}}. {{sentence(mood)}} {{plural(trade)}} say that a/an {{beast}} took {{hero}}'s [thing]."
            ),
            format!(
                "#hero.capitalize#, #mood.a# #trade# of {place}, hunts \
                 #beast.s#. #mood.capitalize# #trade.s# say that #beast.a# took #hero#'s #thing#."
            ),
        ]
    };
    // Tracery keeps values in a rule that leads to the others. Tumble starts from its first table.
    let rules = vec![r##""origin": ["#[hero:#person#][beast:#monster#]hook#"]"##.to_owned()];
    with_cast(Generator { rules, ..Generator::default() }.translated("hook", 20, hook))
}

/// A formatted notice of several lines, whose tables share two values.
pub fn notices() -> Generator {
    let tables = "same hero = person\nsame beast = monster\ntext notice\n**{sentence(hero)}**\n\
                  **Trade:** [trade]. [boast]\n- Carries *[thing]*\n- Hunts {plural(beast)}\nend\n";
    let rules = [
        r##""origin": ["#[hero:#person#][beast:#monster#]notice#"]"##,
        r###""notice": ["**#hero.capitalize#**\n**Trade:** #trade#. #boast#\n- Carries *#thing#*\n- Hunts #beast.s#"]"###,
    ];
    let boast = |row| {
        let place = word(row);
        [
            format!("I am {{hero}} of {place}, and I fear no [mood] {{beast}}."),
            format!("I am #hero# of {place}, and I fear no #mood# #beast#."),
        ]
    };
    with_cast(
        Generator { tables: tables.to_owned(), rules: rules.map(str::to_owned).into() }.translated("boast", 20, boast),
    )
}

fn with_cast(generator: Generator) -> Generator {
    generator
        .list("person", 20, |row| format!("{} the [mood]", word(row + 20)))
        .list("thing", 20, |row| format!("[mood] {}", word(row + 40)))
        .words("monster", "ogre wolf harpy goblin lich imp wyvern troll spider elf witch owlbear")
        .words("trade", "miller archer fletcher reeve apothecary tinker cooper innkeeper mason spy")
        .words("mood", "angry sly old grim idle merry pious envious bold weary")
}

pub fn plain_rows(count: usize) -> Generator {
    Generator::default().list("origin", count, phrase)
}

pub fn rows_with_brackets(count: usize) -> Generator {
    Generator::default()
        .list("origin", count, |row| format!("The [leaf] of {}, number {row}, and its [leaf]", word(row)))
        .list("leaf", 20, word)
}
