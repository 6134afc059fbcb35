//! A progress file from the release keeps its results, and opens each lesson at the same step.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::record::{find, recorded};
use crate::support::Home;
use crate::support::terminal::Terminal;

/// The step that a stored position meant.
#[derive(Deserialize)]
struct Place {
    lesson: String,
    /// From 0.
    step: usize,
    stage: String,
    title: String,
}

impl Place {
    /// The step's title today. One that was retitled is known by its id, which is its number in
    /// the release, and must still be in its stage.
    fn current_title(&self) -> String {
        let path = format!("{}/lessons/{}.toml", env!("CARGO_MANIFEST_DIR"), self.lesson);
        let lesson: Value = toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        let steps = lesson["steps"].as_array().unwrap();
        if steps.iter().any(|step| step["title"] == self.title) {
            return self.title.clone();
        }
        let id = (self.step + 1).to_string();
        let step = steps.iter().find(|step| step["id"] == id).unwrap();
        assert_eq!(step["stage"], self.stage, "{}: the id {id} has moved", self.lesson);
        step["title"].as_str().unwrap().to_owned()
    }
}

fn home() -> Home {
    Home::with("progress.json", recorded("progress.json"))
}

/// The stored fields, with any number for those that move when steps are added.
fn released() -> Value {
    let mut progress: Value = serde_json::from_str(&recorded("progress.json")).unwrap();
    progress["format"] = json!("<number>");
    for lesson in progress["lessons"].as_object_mut().unwrap().values_mut() {
        lesson["step"] = json!("<number>");
        lesson["steps"] = json!("<number>");
    }
    progress
}

#[test]
fn results_are_read_whole_and_survive_a_save() {
    let (home, mut released) = (home(), released());
    assert_eq!(find(&released, &home.json(&["progress"]), 0.0), Ok(()));

    home.text(&["learn", "heads", "--plain"]);
    released["last"] = json!("heads");
    assert_eq!(find(&released, &home.json(&["progress"]), 0.0), Ok(()));
}

/// All in one home, so that the later places have also been through a save.
#[test]
fn each_lesson_opens_at_the_step_where_it_was_left() {
    let home = home();
    let places: Vec<Place> = serde_json::from_str(&recorded("progress-places.json")).unwrap();
    for place in &places {
        let (lesson, title) = (&place.lesson, &place.current_title());
        let mut terminal = Terminal::open(&home, &["learn", lesson]);
        let screen = terminal.frame().screen();
        assert!(screen.contains(title), "{lesson} was left at {title:?}:\n{screen}");
        assert_eq!(terminal.press("q").finish(), 0);
    }
}
