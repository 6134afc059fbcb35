//! Moodle's and Canvas's files, read by those systems' rules.

use std::collections::HashSet;

use roxmltree::{Document, Node};

use super::{Desk, readers};

fn named<'a>(node: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |inner| inner.has_tag_name(tag))
}

fn text<'a>(node: Node<'a, 'a>, tag: &'a str) -> &'a str {
    named(node, tag).next().unwrap().text().unwrap()
}

/// The numbers of the table that is headed `name`.
fn table(html: &str, name: &str) -> Vec<Vec<f64>> {
    let rest = html.split_once(&format!("<tr><th><code>{name}</code></th>")).unwrap().1;
    let number = |cell: &str| cell.split_once('<').unwrap().0.parse().unwrap();
    let rows = rest.split_once("</table>").unwrap().0.split("<tr>").skip(1);
    rows.map(|row| row.split("<td>").skip(1).map(number).collect()).collect()
}

fn canvas_accepts(item: Node, answer: f64) -> bool {
    let ends = |tag| named(item, tag).map(|end| end.text().unwrap().parse::<f64>().unwrap());
    ends("vargte").zip(ends("varlte")).any(|(low, high)| (low..=high).contains(&answer))
}

#[test]
fn each_canvas_question_is_answered_from_what_it_prints() {
    let desk = Desk::new();
    desk.export(
        "xl --given dist,R,Q,K,V,Rp --variants 3 --weight B=2 --questions 3 --format qti -o quiz",
    );
    let files = readers::unzipped(&desk.path("quiz/quiz.zip"));
    let manifest = Document::parse(&files["imsmanifest.xml"]).unwrap();
    let listed = named(manifest.root(), "file").map(|file| &files[file.attribute("href").unwrap()]);
    let [quiz, settings] = &listed.map(|xml| Document::parse(xml).unwrap()).collect::<Vec<_>>()[..]
    else {
        panic!("the manifest lists two files");
    };
    assert_eq!(text(settings.root(), "points_possible"), "44");
    let groups: Vec<Node> = named(quiz.root(), "section").skip(1).collect();
    assert_eq!(groups.len(), 37 + 3);
    assert!(groups.iter().all(|&group| named(group, "item").count() == 3));
    let ids: HashSet<_> = named(quiz.root(), "item").map(|item| item.attribute("ident")).collect();
    assert_eq!(ids.len(), 120);

    let group =
        |title: &str| *groups.iter().find(|group| group.attribute("title") == Some(title)).unwrap();
    assert_eq!(text(group("B[0,1]"), "points_per_item"), "2");
    for (title, left, right) in [("B[0,1]", "q", "Rp"), ("O[0,1]", "P", "V")] {
        for item in named(group(title), "item") {
            let html = text(item, "mattext");
            let (row, matrix) = (&table(html, left)[0], table(html, right));
            let other = |k: usize| if right == "V" { matrix[k][1] } else { matrix[1][k] };
            let answer = ((0..4).map(|k| row[k] * other(k)).sum::<f64>() * 100.0).round() / 100.0;
            assert!(canvas_accepts(item, answer) && !canvas_accepts(item, answer + 0.1), "{html}");
        }
    }
    // The right choice is where the answer table has it.
    let answers = desk.read("quiz/answers.csv");
    for number in 1..=3 {
        for (item, row) in
            named(group(&format!("Question {number}")), "item").zip(answers.lines().skip(1))
        {
            let answer = row.split(',').nth(2 + 37 + number - 1).unwrap();
            match answer.parse() {
                Ok(number) => assert!(canvas_accepts(item, number)),
                Err(_) => {
                    let choice =
                        named(item, "response_label").nth(usize::from(answer.as_bytes()[0] - b'a'));
                    assert_eq!(choice.unwrap().attribute("ident"), Some(text(item, "varequal")));
                }
            }
        }
    }
}

#[test]
fn each_moodle_export_has_its_own_category() {
    let desk = Desk::new();
    let category = |options: &str| {
        desk.export(&format!("xl --stages B {options} --force -o a.xml"));
        desk.read("a.xml").split_once("</category>").unwrap().0.to_owned()
    };
    let all = ["", "--exam", "--seed 5", "--title Resit"].map(category);
    assert_eq!(HashSet::from(all).len(), 4);
}

#[test]
fn a_moodle_boxs_width_tells_nothing() {
    let desk = Desk::new();
    desk.export("shift -o a.xml");
    let questions = readers::moodle(&desk.read("a.xml"));
    let fields = readers::fields(&questions[0]);
    assert!(
        ["SHORTANSWER", "NUMERICAL"]
            .iter()
            .all(|kind| fields.iter().any(|field| field.starts_with(kind)))
    );
    let length = |answer: &str| {
        answer
            .trim_start_matches("%0%")
            .trim_start_matches('=')
            .split([':', '#'])
            .next()
            .unwrap()
            .chars()
            .count()
    };
    let width =
        |field: &&str| field.split_once(':').unwrap().1.split('~').map(length).max().unwrap();
    let widths: Vec<usize> = fields.iter().map(width).collect();
    assert!(widths.iter().all(|&width| width == widths[0] && width <= 10), "{widths:?}");
}

#[test]
fn moodle_is_given_whole_weights_and_no_mathematics() {
    let desk = Desk::new();
    let words = "export xl --stages A,B --weight B=0.5 --questions 1 -o a.xml --instructions";
    let notes = String::from_utf8(desk.attempt("byhand", words, &[r"$$x$$ \(y\)"]).stderr).unwrap();
    assert!(notes.contains("no follow-through") && notes.contains("multiplied by 2"), "{notes}");
    let question = readers::moodle(&desk.read("a.xml")).remove(0).replace("&#92;", "\\");
    assert_eq!(["{2:", "{1:"].map(|start| question.matches(start).count()), [5, 4]);
    assert!(!question.contains("$$") && !question.contains(r"\("));
    assert!(question.replace('\u{2060}', "").contains(r"$$x$$ \(y\)"));
}

#[test]
fn a_file_past_moodles_limits_is_warned_of() {
    let desk = Desk::new();
    let notes = |words: &str, more: &[&str]| {
        String::from_utf8(
            desk.attempt("byhand", &format!("export xl --force -o a.xml {words}"), more).stderr,
        )
        .unwrap()
    };
    let (small, long) = (notes("--stages B", &[]), "&".repeat(24_000));
    assert!(!small.contains(" MB") && !small.contains("fields"), "{small}");
    assert!(notes("--stages B --variants 11 --instructions", &[&long]).contains("may take only 2"));
    let words = ["cat"; 64].join(" ");
    assert!(notes("--stages Projection --text", &[&words]).contains("1000 fields"));
}
