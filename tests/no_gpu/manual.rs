//! Every file that the README and the manual name exists, and so does every heading that they link to.

use std::fs;
use std::path::{Path, PathBuf};

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Each page, with its text outside blocks of code.
fn pages() -> Vec<(PathBuf, String)> {
    let in_docs = fs::read_dir(checkout().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let prose = |page: &Path| fs::read_to_string(page).unwrap().split("```").step_by(2).collect();
    in_docs.chain([checkout().join("README.md")]).map(|page| (page.clone(), prose(&page))).collect()
}

fn paths_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_source = |path: &PathBuf| !["target", ".git", ".toolkits"].iter().any(|name| path.ends_with(name));
    entries.filter(is_source).flat_map(|path| [paths_below(&path), vec![path]].concat()).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let (pages, mut links, mut broken) = (pages(), 0, vec![]);
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (page, text) in &pages {
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = pages
                .iter()
                .find(|(page, _)| page.file_name() == target.file_name())
                .map_or("", |(_, text)| text);
            let mut headings = text
                .lines()
                .filter(|line| line.starts_with('#'))
                .map(|line| anchor(line.trim_start_matches('#')));
            if !target.exists() || !(heading.is_empty() || headings.any(|own| own == heading)) {
                broken.push(format!("{}: {link}", page.display()));
            }
            links += 1;
        }
    }
    assert!(broken.is_empty() && links > 50, "{broken:#?}");
}

#[test]
fn every_path_of_the_checkout_exists() {
    let (all, mut paths, mut absent) = (paths_below(checkout()), 0, vec![]);
    for (page, text) in pages() {
        for word in text.split('`').skip(1).step_by(2).filter_map(|code| code.split(' ').next()) {
            // Elsewhere a path may be one of the reader's own crate, or of a toolkit.
            let is_ours = match page.ends_with("architecture.md") {
                true => word.ends_with(".rs") || word.contains('/'),
                false => word
                    .split_once('/')
                    .is_some_and(|(top, _)| !top.is_empty() && all.contains(&checkout().join(top))),
            };
            let word = word.split('*').next().unwrap_or_default().trim_end_matches("/format-");
            paths += usize::from(is_ours);
            if is_ours && !all.iter().any(|path| path.ends_with(word)) {
                absent.push(format!("{}: {word}", page.display()));
            }
        }
    }
    assert!(absent.is_empty() && paths > 50, "{absent:#?}");
}

#[test]
fn every_message_in_the_table_of_errors_is_in_the_code() {
    let packages = ["build-support", "cuda-driver-sys", "cuda-runtime-sys", "hip-runtime-sys"];
    let files = packages.iter().flat_map(|package| paths_below(&checkout().join(package)));
    let code: String = files.filter_map(|file| fs::read_to_string(file).ok()).collect();
    let table = fs::read_to_string(checkout().join("docs/errors.md")).unwrap();
    let first_cells = table.lines().filter_map(|row| row.strip_prefix("| ")?.split(" |").next());
    let parts = Vec::from_iter(
        first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).flat_map(|it| it.split('…')),
    );
    let absent = Vec::from_iter(parts.iter().filter(|part| !code.contains(part.trim())));
    // The system's loader says that one.
    assert!(absent == [&"cannot open shared object file"] && parts.len() > 30, "{absent:#?}");
}
