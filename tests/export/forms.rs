//! Students fill worksheets in, in Chromium.

use std::fs;

use serde_json::{Value as Json, json};

use super::fairness::solve;
use super::pages::chromium;
use super::{Desk, has};

/// What a student can do. Each `load` is a fresh visit to the page, with the same storage.
const STUDENT: &str = r#"
let page;
async function load(html) {
  const frame = document.createElement("iframe");
  frame.srcdoc = html;
  await new Promise((loaded) => { frame.onload = loaded; document.body.replaceChildren(frame); });
  page = frame.contentDocument;
}
const field = (name) => page.forms[0].elements[name];
function type(name, text) {
  if (!field(name).tagName) return [...field(name)].find((radio) => radio.value === text).click();
  field(name).value = text;
  field(name).dispatchEvent(new Event("input", { bubbles: true }));
}
async function press(label) {
  [...page.querySelectorAll("button")].find((button) => button.textContent.startsWith(label)).click();
  await new Promise((done) => setTimeout(done, 50));
}
const said = (selector) => page.querySelector(selector).textContent;
async function saved() {
  let file = null;
  page.defaultView.Blob = function (parts) { file = parts.join(""); };
  page.defaultView.URL.createObjectURL = () => "";
  page.defaultView.HTMLAnchorElement.prototype.click = () => {};
  await press("Save");
  return file;
}
"#;

/// What `script` returns. It has `data`, and the functions of [`STUDENT`].
fn visit(desk: &Desk, data: Json, script: &str) -> Json {
    let data = data.to_string().replace('<', "\\u003c");
    let page = format!(
        "<meta charset=utf-8><body><script>{STUDENT} const data = {data};\n\
         (async () => {{ {script} }})().catch(String).then((result) => {{\n\
         const bytes = new TextEncoder().encode(JSON.stringify(result));\n\
         document.title = `[${{bytes}}]`; }});</script>"
    );
    fs::write(desk.path("visit.html"), page).unwrap();
    let dom = chromium(desk, "--virtual-time-budget=20000 --dump-dom visit.html");
    let title = dom.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    let result: Json =
        serde_json::from_slice(&serde_json::from_str::<Vec<u8>>(title).unwrap()).unwrap();
    assert!(!result.is_string(), "{result}");
    result
}

#[test]
fn papers_that_are_filled_in_and_handed_in_are_marked() {
    if !has("chromium", "a worksheet is filled in and handed in") {
        return;
    }
    let desk = Desk::new();
    fs::write(
        desk.path("roster.csv"),
        "name,email\nAb </script>,a@example.org\nCd,c@example.org\n",
    )
    .unwrap();
    desk.export("xl --given dist,R,Q,K,V,Rp --roster roster.csv --seed 9 --weight O=2 --questions 2 --format html -o week");
    let names = desk.list("week");
    let table = desk.read("week/answers.csv");
    let mut papers = Vec::new();
    for (name, row) in
        names.iter().filter(|name| name.ends_with(".html")).zip(table.lines().skip(1))
    {
        let html = desk.read(&format!("week/{name}"));
        assert!(!html.contains("class=\"marking\"") && !html.contains("ranges"));
        let mut answers: Vec<(String, String)> = solve(&html)
            .into_iter()
            .map(|(cell, x)| (cell.replace("P.sum[0,0]", "P.sum"), x.to_string()))
            .collect();
        let concepts = row.split(',').skip(2 + answers.len()).take(2);
        answers.extend(
            concepts
                .zip(1..)
                .map(|(answer, number)| (format!("question {number}"), answer.to_owned())),
        );
        papers.push(json!({ "html": html, "answers": answers }));
    }
    // The first comes back to the page before saving. The second gets a cell wrong, and copies.
    let files = visit(
        &desk,
        json!(papers),
        r#"
        await load(data[0].html);
        data[0].answers.forEach(([name, text]) => type(name, text));
        await load(data[1].html);
        const isBlank = field("A[0,0]").value === "";
        data[1].answers.forEach(([name, text]) => type(name, text));
        type("O[0,3]", "77");
        await press("Copy");
        const copied = page.querySelector("textarea").value;
        await load(data[0].html);
        return [await saved(), copied, isBlank];
    "#,
    );
    assert_eq!(files[2], true);
    fs::create_dir(desk.path("in")).unwrap();
    fs::write(desk.path("in/first.json"), files[0].as_str().unwrap()).unwrap();
    fs::write(desk.path("in/second.txt"), files[1].as_str().unwrap()).unwrap();
    let assignment = names.iter().find(|name| name.starts_with("assignment")).unwrap();
    let marked = desk.json(&format!("mark xl in --assignment week/{assignment}"));
    // 37 cells, of which four count twice, and two questions.
    assert_eq!(marked["out_of"], 43);
    let student = |place: usize| ["name", "mark"].map(|key| marked["students"][place][key].clone());
    assert_eq!(
        [student(0), student(1)],
        [[json!("Ab </script>"), json!(43)], [json!("Cd"), json!(41)]]
    );
}

#[test]
fn practice_marks_itself_even_where_storage_is_refused() {
    if !has("chromium", "a practice worksheet marks itself") {
        return;
    }
    let desk = Desk::new();
    desk.export("xl --stages R --given dist --weight R=0.5 -o a.html");
    let refusal = "<head><script>Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } });</script>";
    // sin 3 is 0.1411, cos 3 is -0.99, and sin 2° is 0.0349.
    let seen = visit(
        &desk,
        json!(desk.read("a.html").replace("<head>", refusal)),
        r#"
        await load(data);
        const typed = { "R[0,0]": "0,14", "R[0,1]": "−0.99", "R[1,0]": "0.0349", "R[1,1]": "77", "R[2,0]": "<b>" };
        Object.entries(typed).forEach(([name, text]) => type(name, text));
        await press("Check everything");
        const seen = {
          verdicts: Object.keys(typed).map((name) => field(name).dataset.verdict).join(" "),
          advice: page.getElementById(field("R[1,0]").getAttribute("aria-describedby")).textContent,
          label: field("R[1,0]").ariaLabel,
          total: said(".total p"),
          warning: said(".warning"),
          nameless: await saved(),
        };
        type("student name", "Ef");
        return { ...seen, file: JSON.parse(await saved()), running: said(".running") };
    "#,
    );
    let text = |key: &str| seen[key].as_str().unwrap();
    assert_eq!(text("verdicts"), "right right wrong wrong unread");
    assert!(text("advice").contains("Perhaps") && text("advice").contains("degrees"), "{seen}");
    assert_eq!(text("label"), "R, row 1, column 0");
    assert!(text("total").starts_with("1 of 8 marks."), "{seen}");
    assert!(text("warning").contains("will not keep") && text("running").contains("Ef"));
    assert!(seen["nameless"].is_null());
    assert_eq!([&seen["file"]["name"], &seen["file"]["answers"]["R[2,0]"]], ["Ef", "<b>"]);
}
