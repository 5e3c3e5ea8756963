//! Runs a workflow file: triggers, a called workflow, jobs, their needs and matrices, and steps.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::actions::{Artifacts, JOB_TOKEN, Machine};
use super::expression::{Scope, text};
use super::model::Model;
use crate::manifest::{entries, items, yaml};
use crate::support::{Access, Event, Fake, Job, Permissions};

/// One job, or one leg of its matrix, that has run.
pub struct Leg {
    pub matrix: Value,
    pub failed: bool,
    pub outputs: Value,
    /// The `steps` context at its end.
    pub steps: Value,
}

/// A run of a workflow, over all its attempts.
pub struct Run<'a> {
    fake: &'a Fake,
    /// Holds the event and the run's variables. No step runs in it.
    origin: Job,
    jobs: Value,
    contexts: Value,
    /// What the calling job allows a called workflow.
    ceiling: Option<Permissions>,
    pub artifacts: Artifacts,
    /// A skipped job has no legs.
    pub legs: BTreeMap<String, Vec<Leg>>,
    pub log: String,
}

/// The scopes that `level` names, and no access to the others.
pub fn permissions(level: impl Fn(&str) -> String) -> Permissions {
    let access = |scope| match level(scope).as_str() {
        "write" => Access::Write,
        "read" => Access::Read,
        _ => Access::None,
    };
    Permissions {
        contents: access("contents"),
        pull_requests: access("pull-requests"),
        checks: access("checks"),
        statuses: access("statuses"),
        actions: access("actions"),
        issues: access("issues"),
    }
}

fn levels(of: Permissions) -> [Access; 6] {
    [of.contents, of.pull_requests, of.checks, of.statuses, of.actions, of.issues]
}

impl<'a> Run<'a> {
    /// `None` when the workflow does not listen for the event.
    pub fn start(fake: &'a Fake, workflow: &Value, event: Event, model: &Model) -> Option<Self> {
        // The push is long enough ago that `prepare` has nothing left to wait for.
        fake.world().pr.updated_at -= jiff::SignedDuration::from_mins(2);
        let origin = fake.job_for(event);
        let payload: Value = serde_json::from_str(&origin.read(&origin.vars["GITHUB_EVENT_PATH"])).unwrap();
        let types = &workflow["on"].get(&origin.vars["GITHUB_EVENT_NAME"])?["types"];
        if types.is_array() && !items(types).contains(&payload["action"]) {
            return None;
        }
        let names = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "REVIEW_APP_PRIVATE_KEY"];
        let given = names.iter().filter(|_| !fake.world().pr.fork);
        let contexts = json!({
            "github": {"event": payload, "token": JOB_TOKEN, "ref": origin.vars["GITHUB_REF"]},
            "secrets": given.map(|name| (*name, format!("dummy-{name}"))).collect::<Value>(),
            "vars": {"REVIEW_APP_CLIENT_ID": "dummy-client"},
        });
        let (mut jobs, artifacts, legs) = (workflow["jobs"].clone(), Artifacts::new(), BTreeMap::new());
        for job in jobs.as_object_mut().unwrap().values_mut().filter(|job| job["permissions"].is_null()) {
            job["permissions"] = workflow["permissions"].clone();
        }
        let mut run = Self { fake, origin, jobs, contexts, ceiling: None, artifacts, legs, log: String::new() };
        if let Some((_, caller)) = entries(&workflow["jobs"]).find(|(_, job)| job["uses"].is_string()) {
            run.call(caller);
        }
        run.attempt(model);
        Some(run)
    }

    /// Puts a called workflow's jobs in the place of its caller, which must be the only job.
    fn call(&mut self, caller: &Value) {
        assert_eq!(entries(&self.jobs).count(), 1);
        let uses = text(&caller["uses"]);
        let path = uses.trim_start_matches("OWNER/review-action/").trim_start_matches("$/").split('@').next().unwrap();
        let (called, scope) = (yaml(path), Scope(self.contexts.clone()));
        for (context, key) in [("inputs", "with"), ("secrets", "secrets")] {
            let declared = &called["on"]["workflow_call"][context];
            let mut values: Value = entries(declared).map(|(name, it)| (name, it["default"].clone())).collect();
            for (name, value) in entries(&caller[key]) {
                *values.get_mut(name).unwrap_or_else(|| panic!("{path} takes no {name}")) = scope.fill(value);
            }
            self.contexts[context] = values;
        }
        self.ceiling = Some(permissions(|scope| text(&caller["permissions"][scope])));
        self.jobs = called["jobs"].clone();
    }

    /// "Re-run failed jobs": the legs that failed, and every job that depends on one.
    pub fn rerun_failed(&mut self, model: &Model) {
        let attempt = self.origin.vars.get_mut("GITHUB_RUN_ATTEMPT").unwrap();
        *attempt = (attempt.parse::<u32>().unwrap() + 1).to_string();
        self.attempt(model);
    }

    fn attempt(&mut self, model: &Model) {
        let jobs = self.jobs.clone();
        let needs = |job: &Value| items(&job["needs"]).iter().map(text).collect::<Vec<_>>();
        let (mut done, mut touched) = (BTreeSet::new(), BTreeSet::new());
        while let Some((name, job)) =
            entries(&jobs).find(|(name, job)| !done.contains(*name) && needs(job).iter().all(|it| done.contains(it)))
        {
            done.insert(name.to_owned());
            let mut scope = Scope(self.contexts.clone());
            scope.0["needs"] = needs(job).iter().map(|need| (need, self.as_need(need))).collect();
            scope.0["failed"] = needs(job).iter().any(|need| self.result(need) != "success").into();
            let earlier = self.legs.remove(name).filter(|_| !needs(job).iter().any(|need| touched.contains(need)));
            let (again, mut legs): (Vec<Value>, Vec<Leg>) = match earlier {
                Some(legs) => {
                    let (failed, passed): (Vec<_>, _) = legs.into_iter().partition(|leg| leg.failed);
                    (failed.into_iter().map(|leg| leg.matrix).collect(), passed)
                }
                None if scope.allows(&job["if"]) => (matrix(&scope.fill(&job["strategy"]["matrix"])), Vec::new()),
                None => (Vec::new(), Vec::new()),
            };
            for matrix in again {
                touched.insert(name.to_owned());
                let leg = self.leg(name, job, &scope, matrix, model);
                let cancels_the_rest = leg.failed && job["strategy"]["fail-fast"] != false;
                legs.push(leg);
                if cancels_the_rest {
                    break;
                }
            }
            self.legs.insert(name.to_owned(), legs);
        }
        assert_eq!(done.len(), entries(&jobs).count(), "a job needs one that does not exist");
        assert!(self.fake.world().traffic.unmodelled().is_empty());
    }

    fn leg(&mut self, name: &str, job: &Value, outer: &Scope, matrix: Value, model: &Model) -> Leg {
        let fork = self.fake.world().pr.fork;
        let level = |scope: &str| text(&job["permissions"][scope]);
        if let Some(ceiling) = self.ceiling {
            let within = levels(permissions(level)).into_iter().zip(levels(ceiling)).all(|(own, most)| own <= most);
            assert!(within, "{name} asks for more than its caller has");
        }
        let rights = permissions(|scope| if fork { level(scope).replace("write", "read") } else { level(scope) });
        let mut folders = self.origin.next_job().without_checkout();
        folders.vars.insert("GITHUB_JOB".into(), name.into());
        let mut machine = Machine::new(self.fake, folders, rights, &mut self.artifacts, model);

        let mut scope = Scope(outer.0.clone());
        (scope.0["matrix"], scope.0["steps"], scope.0["failed"]) = (matrix.clone(), json!({}), false.into());
        scope.0["env"] = scope.fill(&job["env"]);
        for step in items(&job["steps"]) {
            let uses = step["uses"].as_str().expect("no example has a `run:` step");
            let mut outcome = "skipped";
            if scope.allows(&step["if"]) {
                let done = machine.run(uses, &scope.fill(&step["with"]), &scope.fill(&step["env"]));
                outcome = if done.is_ok() { "success" } else { "failure" };
                self.log += &format!("== {name} {matrix}: {uses}: {done:?}\n{}", std::mem::take(&mut machine.log));
            }
            if outcome == "failure" && step["continue-on-error"] != true {
                scope.0["failed"] = true.into();
            }
            let outputs = std::mem::take(&mut machine.outputs);
            if let Some(id) = step["id"].as_str() {
                scope.0["steps"][id] = json!({"outputs": outputs, "outcome": outcome});
            }
        }
        Leg {
            matrix,
            failed: scope.0["failed"] == true,
            outputs: scope.fill(&job["outputs"]),
            steps: scope.0["steps"].take(),
        }
    }

    fn as_need(&self, job: &str) -> Value {
        json!({"result": self.result(job), "outputs": self.legs[job].last().map(|leg| &leg.outputs)})
    }

    /// `success`, `failure` or `skipped`.
    pub fn result(&self, job: &str) -> &'static str {
        match &self.legs[job][..] {
            [] => "skipped",
            legs if legs.iter().any(|leg| leg.failed) => "failure",
            _ => "success",
        }
    }

    /// An output of the step with this id, in whichever job has one.
    pub fn output(&self, step: &str, name: &str) -> String {
        let step = self.legs.values().flatten().find_map(|leg| leg.steps.get(step));
        step.map(|step| text(&step["outputs"][name])).unwrap_or_default()
    }

    /// Asserts the `result` of `post`, and whether the run is green.
    #[track_caller]
    pub fn ends(&self, result: &str, green: bool) -> &Self {
        let passed = !self.legs.values().flatten().any(|leg| leg.failed);
        assert_eq!((self.output("post", "result").as_str(), passed), (result, green), "{}", self.log);
        self
    }
}

/// The legs of a matrix of at most one dimension.
fn matrix(matrix: &Value) -> Vec<Value> {
    match entries(matrix).collect::<Vec<_>>()[..] {
        [] => vec![json!({})],
        [(name, Value::Array(values))] if !values.is_empty() => values.iter().map(|it| json!({name: it})).collect(),
        _ => panic!("the matrix {matrix} is empty or not understood"),
    }
}
