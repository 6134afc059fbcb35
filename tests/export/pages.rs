//! pdflatex and Chromium set the pages.

use std::fs;

use super::{AWKWARD, Desk, has, is_full};

const KINDS: [&str; 4] = ["", "--key", "--notes", "--summary"];

/// Checks that no word of a PDF reaches into the outer margin, and counts its pages.
fn pages_of(desk: &Desk, pdf: &str, what: &str) -> usize {
    const MARGIN: f64 = 28.0;
    let boxes = desk.run("pdftotext", &format!("-bbox {pdf} -"), &[]);
    let number = |tag: &str, name: &str| -> f64 {
        tag.split_once(&format!("{name}=\"")).unwrap().1.split('"').next().unwrap().parse().unwrap()
    };
    let pages: Vec<&str> = boxes.split("<page ").skip(1).collect();
    for page in &pages {
        let (right, bottom) = (number(page, "width") - MARGIN, number(page, "height") - MARGIN);
        let is_outside =
            |word: &&str| number(word, "xMax") > right || number(word, "yMax") > bottom;
        assert_eq!(page.split("<word ").skip(1).find(is_outside), None, "{what}");
    }
    assert!(boxes.matches("<word ").count() > 50, "{what}");
    pages.len()
}

/// Each lesson in each kind, and then awkward words and a long sentence.
fn each_handout(desk: &Desk, file: &str, check: impl Fn(&str)) {
    let export = |words: String, more: &[&str]| {
        desk.run("byhand", &format!("export {words} --force -o {file}"), more);
        check(&words);
    };
    for lesson in desk.lessons() {
        KINDS.iter().for_each(|kind| export(format!("{lesson} {kind}"), &[]));
    }
    export("xl --key --stages Inputs,A".to_owned(), &["--text", AWKWARD]);
    if is_full() {
        let long = ["Donaudampfschifffahrtsgesellschaftskapitän", "cat"].repeat(32).join(" ");
        ["xl", "xl --key"].iter().for_each(|words| export((*words).to_owned(), &["--text", &long]));
    }
}

#[test]
fn pdflatex_sets_everything_inside_the_page() {
    let check = "LaTeX handouts compile and fit the page";
    if !has("pdflatex", check) || !has("pdftotext", check) {
        return;
    }
    let desk = Desk::new();
    each_handout(&desk, "a.tex", |what| {
        assert!(desk.read("a.tex").is_ascii());
        let log = desk.run("pdflatex", "-interaction=nonstopmode -halt-on-error a.tex", &[]);
        assert!(!log.contains("Overfull") && !log.contains("Missing character"), "{what}: {log}");
        let pages = pages_of(&desk, "a.pdf", what);
        assert!(pages == 1 || !what.contains("--summary"), "{what}");
    });
}

pub fn chromium(desk: &Desk, words: &str) -> String {
    const QUIET: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --user-data-dir=profile";
    #[cfg(unix)]
    let is_root = std::os::unix::fs::MetadataExt::uid(&fs::metadata(desk.path("")).unwrap()) == 0;
    #[cfg(not(unix))]
    let is_root = false;
    desk.run(
        "chromium",
        &format!("{QUIET} {} {words}", if is_root { "--no-sandbox" } else { "" }),
        &[],
    )
}

#[test]
fn chromium_prints_everything_inside_the_page() {
    let check = "HTML handouts print on A4 and Letter";
    if !has("chromium", check) || !has("pdftotext", check) {
        return;
    }
    let desk = Desk::new();
    each_handout(&desk, "a.html", |what| {
        // A4 is the narrower, and Letter the shorter.
        let size = if what.contains("--summary") {
            "210mm 279mm"
        } else if what.contains("--key") {
            "A4"
        } else {
            "letter"
        };
        let sized = desk.read("a.html").replace("@page {", &format!("@page {{ size: {size};"));
        fs::write(desk.path("a.html"), sized).unwrap();
        chromium(&desk, "--no-pdf-header-footer --print-to-pdf=a.pdf a.html");
        let pages = pages_of(&desk, "a.pdf", what);
        assert!(pages == 1 || !what.contains("--summary"), "{what}");
    });
}

#[test]
fn a_key_can_be_stepped_through() {
    if !has("chromium", "a key steps cell by cell") {
        return;
    }
    let desk = Desk::new();
    desk.export("xl --stages B --key -o key.html");
    let reader = r#"<script type="module">
        const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
        const state = () => {
          const working = [...document.querySelectorAll(".working")].filter((w) => w.offsetHeight);
          const count = (selector) => document.querySelectorAll(selector).length;
          return `${working.map((w) => w.dataset.of)} ${count("td.later")} ${count("td.operand")}`;
        };
        const states = [state()];
        // Past the given matrices.
        press("ArrowRight");
        for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", "Escape"]) {
          press(key);
          states.push(state());
        }
        document.querySelector('[data-cell="B[0,3]"]').click();
        document.title = [...states, state()].join("; ");
    </script></body>"#;
    fs::write(desk.path("key.html"), desk.read("key.html").replace("</body>", reader)).unwrap();
    let page = chromium(&desk, "--dump-dom key.html");
    // The working in sight, the cells still hidden, and the operands marked.
    let expected = "B[0,1] 0 0; B[0,1] 3 8; B[0,0] 2 8; B[0,1] 3 8; B[0,1] 0 0; B[0,3] 0 8";
    assert_eq!(page.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0, expected);
}
