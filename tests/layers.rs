//! The layout of `src`, as docs/architecture.md gives it: imports run only one way.

use std::fs;
use std::path::{Path, PathBuf};

/// Each folder may import only from those before it.
const FOLDERS: &str = "engine session rulebook bot text files table net controller study tui cli";
/// Each part of `bot` may import only from those before it.
const PARTS_OF_BOT: &str =
    "interface search specialists solver levels estimate best_play ideas hint tools";

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The names in a folder, without `.rs`, in alphabetical order.
fn entries(folder: &Path) -> Vec<String> {
    let stem = |path: PathBuf| path.file_stem().unwrap().to_str().unwrap().to_string();
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| stem(entry.unwrap().path())).collect();
    names.sort();
    names
}

/// The Rust files of a module, which is a folder or a single file.
fn files_of(module: &Path) -> Vec<PathBuf> {
    if module.is_dir() {
        entries(module).iter().flat_map(|name| files_of(&module.join(name))).collect()
    } else {
        Vec::from_iter(Some(module.with_extension("rs")).filter(|file| file.exists()))
    }
}

/// The first name after each `prefix` in the code of `file`. After `prefix{`, every name up to `;`.
fn names_after(prefix: &str, file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let names = |path: &str| {
        let most = if path.starts_with('{') { usize::MAX } else { 1 };
        let statement = path.split(';').next().unwrap();
        let words = statement.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
        words.filter(|word| !word.is_empty()).take(most).map(String::from).collect::<Vec<_>>()
    };
    code.split(prefix).skip(1).flat_map(names).collect()
}

/// Asserts that `folder` holds just `layers` and `loose` files, and that no layer uses a later one.
/// `path` is the folder's path in Rust, and `home_of` gives the layer that defines a name in it.
fn assert_layered(
    folder: &Path,
    path: &str,
    (layers, loose): (&str, &str),
    home_of: impl Fn(String) -> String,
) {
    let layers: Vec<_> = layers.split(' ').collect();
    let mut expected: Vec<_> = layers.iter().copied().chain(loose.split(' ')).collect();
    expected.sort();
    assert_eq!(entries(folder), expected);
    for (index, layer) in layers.iter().enumerate() {
        for file in files_of(&folder.join(layer)) {
            let module = file.strip_prefix(folder).unwrap();
            let depth = module.iter().count() - usize::from(file.ends_with("mod.rs"));
            let mut names = names_after(path, &file);
            names.extend(names_after(&format!("use {}", "super::".repeat(depth)), &file));
            for used in names.into_iter().map(&home_of) {
                let is_later = layers[index + 1..].contains(&used.as_str());
                assert!(!is_later, "{} uses {used}, which comes after {layer}", file.display());
            }
        }
    }
}

#[test]
fn each_of_the_twelve_folders_imports_only_from_those_before_it() {
    assert_layered(&source(), "crate::", (FOLDERS, "lib main"), |name| name);
}

#[test]
fn each_part_of_bot_imports_only_from_those_before_it() {
    let bot = source().join("bot");
    // `bot/mod.rs` passes on names from its parts, so `crate::bot::Solver` is a use of `solver`.
    let home_of = |name: String| {
        let exports = |part: &&str| {
            names_after(&format!("use {part}::"), &bot.join("mod.rs")).contains(&name)
        };
        PARTS_OF_BOT.split(' ').find(exports).map_or(name.clone(), String::from)
    };
    assert_layered(&bot, "crate::bot::", (PARTS_OF_BOT, "mod"), home_of);
}
