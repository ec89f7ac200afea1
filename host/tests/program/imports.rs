//! The imports of `host/src` run one way. `docs/architecture.md` has the map.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The floors from the bottom. A module imports only from its own floor and those below.
const FLOORS: [&[&str]; 6] = [
    &["files", "formats", "in_use", "interval", "output", "plot", "shard", "workers"],
    &["machine", "weights"],
    &["player"],
    &["games", "run", "uci"],
    &["inspection", "reproduce", "study", "synthesis", "tuning"],
    &["commands", "fuzzing", "main"],
];

/// A path from the crate's root.
type Module = Vec<String>;

/// The text of each module that has a file.
struct Sources(BTreeMap<Module, String>);

impl Sources {
    fn read(&mut self, folder: &Path, parent: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let module =
                if name == "mod" || name == "lib" { parent.to_vec() } else { [parent, &[name]].concat() };
            if path.is_dir() {
                self.read(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(module, fs::read_to_string(path).unwrap());
            }
        }
    }

    fn is_folder(&self, module: &[String]) -> bool {
        self.0.keys().any(|other| other.len() > module.len() && other.starts_with(module))
    }

    /// Each module with each other module that it names.
    fn imports(&self) -> BTreeSet<(Module, Module)> {
        let mut imports = BTreeSet::new();
        for (module, text) in &self.0 {
            let (code, tests) = text.split_once("\nmod tests {").unwrap_or((text, ""));
            for (text, scope) in [(code, module.clone()), (tests, [module, &["tests".into()][..]].concat())] {
                let named = paths(text).into_iter().map(|path| absolute(&scope, path));
                imports.extend(named.map(|path| (module.clone(), self.home(&path))));
            }
        }
        imports
    }

    /// The module that declares what a path names, behind any re-export.
    fn home(&self, path: &[String]) -> Module {
        let length = (0..=path.len()).rfind(|&length| self.0.contains_key(&path[..length])).unwrap();
        let (module, item) = (&path[..length], path.get(length));
        let exports = self.0[module].lines().filter_map(|line| line.strip_prefix("pub use "));
        let mut exports = exports.flat_map(|line| expand(&mut tokens(line).into_iter().peekable()));
        match exports.find(|export| export.last() == item) {
            Some(export) => self.home(&absolute(module, export)),
            None => module.to_vec(),
        }
    }

    fn faults(&self) -> Vec<String> {
        let floor = |module: &Module| FLOORS.iter().position(|floor| floor.contains(&module[0].as_str()));
        let homeless = self.0.keys().filter(|module| module.len() == 1 && floor(module).is_none());
        let mut faults: Vec<_> = homeless.map(|module| format!("{} is on no floor", module[0])).collect();
        // An import counts between the two siblings where the paths part.
        let mut edges = BTreeSet::new();
        for (from, to) in self.imports() {
            let Some(fork) = from.iter().zip(&to).position(|(ours, theirs)| ours != theirs) else { continue };
            if floor(&to) > floor(&from) {
                faults.push(format!("{} imports {} from above", from.join("/"), to.join("/")));
            }
            edges.insert((from[..=fork].to_vec(), to[..=fork].to_vec()));
        }
        for start in self.0.keys().filter(|module| module.len() == 1 || self.is_folder(module)) {
            if let Some(way) = way(&edges, start, start, &mut BTreeSet::new()) {
                faults.push(format!("a circle: {way}"));
            }
        }
        faults
    }
}

fn way(
    edges: &BTreeSet<(Module, Module)>,
    from: &Module,
    goal: &Module,
    seen: &mut BTreeSet<Module>,
) -> Option<String> {
    edges.iter().filter(|edge| edge.0 == *from).find_map(|(_, next)| {
        let rest = match next == goal {
            true => goal.join("/"),
            false => seen.insert(next.clone()).then(|| way(edges, next, goal, seen))??,
        };
        Some(format!("{} -> {rest}", from.join("/")))
    })
}

fn absolute(scope: &[String], path: Vec<String>) -> Module {
    let mut module = scope.to_vec();
    for name in path {
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ => module.push(name),
        }
    }
    module
}

/// Words, `::` and single marks, without comments.
fn tokens(text: &str) -> Vec<String> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let letters: Vec<char> = code.flat_map(|line| line.chars().chain(['\n'])).collect();
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let tokens = letters.chunk_by(|&a, &b| in_word(a) && in_word(b) || (a, b) == (':', ':'));
    tokens.filter(|token| !token[0].is_whitespace()).map(String::from_iter).collect()
}

/// The paths that begin with `crate` or `super`, in `use` declarations and in code.
fn paths(text: &str) -> Vec<Vec<String>> {
    let (mut tokens, mut paths) = (tokens(text).into_iter().peekable(), Vec::new());
    while let Some(token) = tokens.peek() {
        if token == "crate" || token == "super" {
            paths.extend(expand(&mut tokens).into_iter().filter(|path| path.len() > 1));
        } else {
            tokens.next();
        }
    }
    paths
}

/// Reads a path, and multiplies its braces out.
fn expand(tokens: &mut std::iter::Peekable<impl Iterator<Item = String>>) -> Vec<Vec<String>> {
    let Some(first) = tokens.next() else { return Vec::new() };
    if first == "{" {
        let mut paths = Vec::new();
        while tokens.peek().is_some_and(|token| token != "}") {
            paths.extend(expand(tokens));
            while tokens.next_if(|token| token != "," && token != "}").is_some() {}
            tokens.next_if_eq(",");
        }
        tokens.next();
        return paths;
    }
    let tails = if tokens.next_if_eq("::").is_some() { expand(tokens) } else { vec![Vec::new()] };
    tails.into_iter().map(|tail| [vec![first.clone()], tail].concat()).collect()
}

#[test]
fn imports_run_down_the_floors_and_in_no_circle() {
    let mut sources = Sources(BTreeMap::new());
    sources.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    assert!(sources.imports().len() > 100, "the sources were not understood");
    assert_eq!(sources.faults(), [""; 0]);
}

#[test]
fn each_kind_of_fault_is_found() {
    let files = [
        ("", ""),
        ("attic", ""),
        ("games", "use crate::{player, study::{Plan, report}};"),
        ("player", "// crate::games is only named here"),
        ("study", "pub use sweep::{Grid, Plan};"),
        ("study/report", "use super::Grid;"),
        ("study/sweep", ""),
        ("study/sweep/results", "fn write() { super::super::report::write() }"),
    ];
    let module = |path: &str| path.split_terminator('/').map(str::to_owned).collect();
    let sources = Sources(files.into_iter().map(|(path, text)| (module(path), text.to_owned())).collect());
    let expected = [
        "attic is on no floor",
        "games imports study/report from above",
        "games imports study/sweep from above",
        "a circle: study/sweep -> study/report -> study/sweep",
    ];
    assert_eq!(sources.faults(), expected);
}
