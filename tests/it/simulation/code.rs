//! The pull request's code: functions that are each sound or have one defect.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

/// The defects are clearly different and always worded alike, so identity is never in doubt.
pub struct Defect {
    name: &'static str,
    bad: &'static str,
    good: &'static str,
    pub label: &'static str,
    pub title: &'static str,
}

const fn defect(
    name: &'static str,
    [bad, good]: [&'static str; 2],
    label: &'static str,
    title: &'static str,
) -> Defect {
    Defect { name, bad, good, label, title }
}

pub const DEFECTS: [Defect; 6] = [
    defect(
        "lookup",
        ["db.run('SELECT ' + column)", "db.select(Column(column))"],
        "Blocking",
        "SQL injection by column",
    ),
    defect("average", ["mean = total / len(samples)", "mean = fmean(samples or [0])"], "Blocking", "Division by zero"),
    defect(
        "fetch",
        ["reply = get(url, verify=False)", "reply = get(url)"],
        "Blocking",
        "TLS certificates go unchecked",
    ),
    defect("export", ["print('exported', count)", "log.info('exported')"], "Convention", "Use the logger for output"),
    defect("retry", ["deadline = started + 86400", "deadline = started + DAY"], "Convention", "Magic number"),
    defect("greet", ["message = 'Wellcome aboard'", "message = 'Welcome!'"], "Nit", "Typo in the greeting"),
];
/// A file of the pull request that never has a defect.
pub const NOTES: &str = "notes.py";
/// The title of a finding that is false, and that the gate always drops.
pub const DECOY: &str = "Imagined race condition";

impl Defect {
    pub fn blocks(&self) -> bool {
        self.label == "Blocking"
    }
}

#[derive(Clone, Debug)]
struct Function {
    defect: usize,
    bad: bool,
    file: usize,
    indent: usize,
}

#[derive(Clone, Debug)]
pub struct Code {
    functions: Vec<Function>,
    /// For each file, how often it was renamed, and how many imports stand at its top.
    files: [(usize, usize); 2],
    notes: usize,
}

/// A move can leave every file as it was.
impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.tree() == other.tree()
    }
}

impl Code {
    pub fn new(rng: &mut Rng) -> Self {
        let odds = rng.u8(0..4);
        let function = |defect| Function { defect, bad: rng.u8(0..5) < odds, file: rng.usize(0..2), indent: 4 };
        Self { functions: (0..DEFECTS.len()).map(function).collect(), files: [(0, 1); 2], notes: 0 }
    }

    /// Makes one random edit, and names it.
    pub fn edit(&mut self, rng: &mut Rng) -> &'static str {
        let (at, file) = (rng.usize(..DEFECTS.len()), rng.usize(0..2));
        match rng.u8(0..12) {
            0..=2 => {
                let bad = rng.choice(self.functions.iter_mut().filter(|it| it.bad).collect::<Vec<_>>());
                bad.into_iter().for_each(|function| function.bad = false);
                "fix one"
            }
            3 => {
                self.functions.iter_mut().for_each(|function| function.bad = false);
                "fix all"
            }
            4..=6 => {
                self.functions[at].bad = true;
                "break one"
            }
            7 => {
                let moved = Function { file, ..self.functions.remove(at) };
                self.functions.insert(rng.usize(..DEFECTS.len()), moved);
                "move"
            }
            8 => {
                self.functions[at].indent ^= 6;
                "indent"
            }
            9 => {
                self.files[file].0 += 1;
                "rename"
            }
            10 => {
                self.files[file].1 += 3;
                "shift"
            }
            _ => {
                self.notes += 1;
                "edit elsewhere"
            }
        }
    }

    fn function(&self, defect: usize) -> &Function {
        self.functions.iter().find(|function| function.defect == defect).expect("each defect has a function")
    }

    pub fn has(&self, defect: usize) -> bool {
        self.function(defect).bad
    }

    pub fn path(&self, file: usize) -> String {
        format!("src/{}{}.py", ["api", "jobs"][file], self.files[file].0)
    }

    pub fn tree(&self) -> BTreeMap<String, String> {
        let text = |file: usize| {
            let mut text: String = (0..self.files[file].1).map(|n| format!("import module_{file}_{n}\n")).collect();
            for Function { defect, bad, indent, .. } in self.functions.iter().filter(|it| it.file == file) {
                let (Defect { name, .. }, pad) = (&DEFECTS[*defect], " ".repeat(*indent));
                let line = if *bad { DEFECTS[*defect].bad } else { DEFECTS[*defect].good };
                text += &format!("\ndef {name}(request):\n{pad}check_{name}(request)\n{pad}begin_{name}(request)\n");
                text += &format!("{pad}{line}\n{pad}end_{name}(request)\n{pad}audit_{name}(request)\n");
                text += &format!("{pad}return {name}_result(request)\n");
            }
            (self.path(file), text)
        };
        [text(0), text(1), (NOTES.into(), format!("revision = {}\n", self.notes))].into()
    }

    /// The model's report of a defect. Its line number is a little off.
    pub fn finding(&self, defect: usize, rng: &mut Rng) -> Value {
        let (path, Defect { bad, label, title, .. }) = (self.path(self.function(defect).file), &DEFECTS[defect]);
        let line =
            self.tree()[&path].lines().position(|line| line.contains(bad)).expect("it is there") + rng.usize(0..3);
        let (severity, body) = (label.to_lowercase(), format!("{title}, in `{bad}`."));
        json!({"file": path, "line": line, "evidence": bad, "severity": severity, "title": title, "body": body})
    }

    pub fn decoy(&self) -> Value {
        let evidence = format!("revision = {}", self.notes);
        json!({"file": NOTES, "line": 1, "evidence": evidence, "severity": "blocking", "title": DECOY, "body": "No."})
    }
}
