//! The manual: the commands of the README and the guide work as shown, and every link leads
//! somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Home, assert_in_order};

fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The language and the text of each block of code on a page.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// Runs a command line as the manual shows it, with no input. Returns what it prints.
fn run_as_shown(home: &Home, line: &str) -> String {
    let command = line.split('#').next().unwrap().replace('"', "'");
    let args = command.strip_prefix("tictactoe").unwrap();
    // A test listens only on loopback.
    let listen = if args.starts_with(" host") { "--listen 127.0.0.1:0" } else { "" };
    let ran = home.run(&format!("{args} {listen}"), "");
    assert!(ran.status == 0 && !ran.out.is_empty(), "{line}: {}", ran.err);
    ran.out
}

#[test]
fn the_commands_of_the_readme_and_the_guide_work_as_shown() {
    let mut commands = 0;
    for path in ["README.md", "docs/guide.md"] {
        let (home, page) = (Home::new(), fs::read_to_string(in_package(path)).unwrap());
        home.run("play", "a1\nb1\na2\nb2\na3\n").ok();
        for (language, text) in blocks(&page) {
            let (first_line, rest) = text.split_once('\n').unwrap();
            match language {
                // A rule file begins with its name, as a comment.
                "yaml" => drop(home.write(&first_line["# ".len()..], text)),
                // The output follows the command. An ellipsis stands for any lines.
                "console" => {
                    let out = run_as_shown(&home, &first_line["$ ".len()..]);
                    assert_in_order(&out, &Vec::from_iter(rest.split("…\n")));
                }
                _ => {
                    for line in text.lines().filter(|line| !line.starts_with("cargo ")) {
                        run_as_shown(&home, line);
                        commands += 1;
                    }
                }
            }
        }
    }
    assert!(commands > 10, "{commands}");
}

/// What follows the `#` in a link to this heading.
fn anchor(heading: &str) -> String {
    let is_kept = |symbol: &char| symbol.is_alphanumeric() || " -_".contains(*symbol);
    heading.trim().to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let folders = ["", "docs", "docs/reference", "docs/developers"].map(in_package);
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let pages = files.map(|file| file.unwrap().path());
    for page in pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let prose = String::from_iter(text.split('`').step_by(2));
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target = fs::read_to_string(path).unwrap_or_default();
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            let has_section = headings.any(|line| anchor(line.trim_start_matches('#')) == section);
            assert!(
                !target.is_empty() && (section.is_empty() || has_section),
                "{}: {link}",
                page.display()
            );
        }
    }
}
