//! Results are replaced as a set, and nothing that is not ours is lost.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Stdio;

use crate::workdir::Workdir;

const DIE: &str = "expr = '1d6'\ntrials = 1000\n";
const SWEEP: &str = "expr = 'rnd(n)'\ntrials = 1000\nparams.n = '1..60'\n";

/// Every file under a folder, hidden or not, by its path from there.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                contents(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            files.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// Runs `q.toml` beside some files of the user's, and gives all that is then in the output folder.
fn results_of_seed(work: &Workdir, seed: &str) -> BTreeMap<String, Vec<u8>> {
    work.write("out/q/notes.txt", "mine").write("out/q/charts/old/a.png", "mine too");
    work.ok(&["run", "q.toml", "--seed", seed]);
    contents(&work.path("out"))
}

#[test]
fn a_new_set_drops_our_stale_files_and_keeps_the_users() {
    let work = Workdir::new();
    work.write("q.toml", DIE).ok(&["run", "q.toml", "--raw", "--format", "json"]);
    let found = results_of_seed(&work, "1");
    let names = ["q/charts/old/a.png", "q/distribution.csv", "q/notes.txt", "q/run.json", "q/summary.csv"];
    assert_eq!(found.keys().collect::<Vec<_>>(), names);
    assert_eq!([work.read("out/q/notes.txt"), work.read("out/q/charts/old/a.png")], ["mine", "mine too"]);
}

#[test]
fn a_strangers_file_under_one_of_our_names_is_not_overwritten() {
    for name in ["out/q/summary.csv", "out/q/run.json", "out/q/trials.csv", "out/q", "out/summary.csv"] {
        let work = Workdir::new();
        let ran = work.write("all/q.toml", DIE).write(name, "{}").run(&["run", "all", "--raw"]);
        assert!(ran.code == Some(2) && ran.stderr.contains("in the way"), "{name}: {}", ran.stderr);
        assert_eq!(work.read(name), "{}");
    }
}

#[test]
fn a_result_that_the_user_replaced_is_not_overwritten() {
    let work = Workdir::new();
    work.write("q.toml", DIE).ok(&["run", "q.toml"]);
    let before = contents(&work.write("out/q/summary.csv", "my,own\n").path("out"));
    assert_eq!(work.run(&["run", "q.toml"]).code, Some(2));
    assert!(contents(&work.path("out")) == before);
}

#[cfg(unix)]
#[test]
fn a_users_read_only_folder_and_link_survive() {
    use std::os::unix::fs::PermissionsExt;
    let work = Workdir::new();
    let before = results_of_seed(work.write("q.toml", DIE), "1");
    let (folder, link) = (work.path("out/q/charts"), work.path("out/q/link"));
    std::os::unix::fs::symlink("nowhere", &link).unwrap();
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o555)).unwrap();
    work.ok(&["run", "q.toml", "--seed", "1"]);
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o555);
    assert_eq!(link.read_link().unwrap(), Path::new("nowhere"));
    std::fs::remove_file(link).unwrap();
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o755)).unwrap();
    assert!(contents(&work.path("out")) == before);
}

#[test]
fn a_record_cannot_reach_outside_its_folder() {
    let work = Workdir::new();
    work.write("q.toml", DIE).write("out/mine.txt", "mine").ok(&["run", "q.toml"]);
    let record: serde_json::Value = serde_json::from_str(&work.read("out/q/run.json")).unwrap();
    let with = |key: &str, value: serde_json::Value| {
        let mut changed = record.clone();
        changed[key] = value;
        changed.to_string()
    };
    let elsewhere = work.path("elsewhere");
    for name in ["../elsewhere", "a/../../elsewhere", elsewhere.to_str().unwrap(), "", ".", "..\\elsewhere"] {
        let ran = work.write("run.json", with("scenario", name.into())).run(&["run", "run.json"]);
        assert!(ran.code == Some(2) && ran.stderr.contains("no folder of its own"), "{name}: {}", ran.stderr);
    }
    assert_eq!(work.write("...toml", DIE).run(&["run", "...toml"]).code, Some(2));
    assert!(!elsewhere.exists() && !work.path("summary.csv").exists());

    work.write("out/q/run.json", with("results", serde_json::json!(["../mine.txt"]))).ok(&["run", "q.toml"]);
    assert_eq!(work.read("out/mine.txt"), "mine");
}

/// Elsewhere two folders cannot be swapped in one step.
#[cfg(any(target_os = "linux", target_os = "macos"))]
#[test]
fn a_kill_at_any_moment_leaves_the_old_set_or_the_new() {
    let work = Workdir::new();
    work.write("q.toml", SWEEP);
    let seeds = ["1", "2"];
    let started = std::time::Instant::now();
    let sets = seeds.map(|seed| {
        results_of_seed(&work, seed);
        contents(&work.path("out/q"))
    });
    let step = started.elapsed() / 80;
    for moment in 0..60 {
        let other = usize::from(contents(&work.path("out/q")) == sets[0]);
        let mut child = work.command(&["run", "q.toml", "--quiet", "--seed", seeds[other]]).spawn().unwrap();
        std::thread::sleep(step * moment);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(sets.contains(&contents(&work.path("out/q"))), "a mixed set after {:?}", step * moment);
    }
    work.ok(&["run", "q.toml", "--seed", "1"]);
    assert!(contents(&work.path("out/q")) == sets[0]);
    assert_eq!(contents(&work.path("out")).len(), sets[0].len(), "something was left behind");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_set() {
    let work = Workdir::new();
    let before = results_of_seed(work.write("q.toml", SWEEP), "1");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -f 16; exec \"$0\" run q.toml", env!("CARGO_BIN_EXE_luckstone")]);
    let output = shell.current_dir(work.path("")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains("cannot write"), "{}: {said}", output.status);
    assert!(contents(&work.path("out")) == before);
}

#[cfg(unix)]
#[test]
fn an_unwritable_folder_is_reported() {
    use std::os::unix::fs::PermissionsExt;
    let work = Workdir::new();
    let before = results_of_seed(work.write("q.toml", DIE), "1");
    let ran = work.run(&["run", "q.toml", "--out", "q.toml/out"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("cannot write"), "{}", ran.stderr);

    for folder in ["out", "out/q"].map(|name| work.path(name)) {
        let set_mode = |mode| std::fs::set_permissions(&folder, PermissionsExt::from_mode(mode)).unwrap();
        set_mode(0o555);
        // Permissions do not bind root.
        let ran = tempfile::tempfile_in(&folder).is_err().then(|| work.run(&["run", "q.toml"]));
        set_mode(0o755);
        assert!(ran.is_none_or(|ran| ran.code == Some(2) && ran.stderr.contains("cannot write")));
        assert!(contents(&work.path("out")) == before);
    }
}

#[test]
fn runs_into_one_folder_do_not_corrupt_each_other() {
    let work = Workdir::new();
    work.write("q.toml", SWEEP);
    let seeds = ["1", "2", "3", "4"];
    let sets = seeds.map(|seed| results_of_seed(&work, seed));
    for _ in 0..5 {
        let children =
            seeds.map(|seed| work.command(&["run", "q.toml", "--quiet", "--seed", seed]).spawn().unwrap());
        assert_eq!(children.map(|mut child| child.wait().unwrap().code()), [Some(0); 4]);
        assert!(sets.contains(&contents(&work.path("out"))));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_finished_and_resume_goes_on() {
    use std::io::BufRead;
    let work = Workdir::new();
    work.write("all/a.toml", DIE).write("all/b.toml", DIE).ok(&["run", "all/b.toml"]);
    let earlier = contents(&work.path("out/b"));
    work.write("all/b.toml", "expr = '1d6'\ntrials = 1e14");
    let mut child =
        work.command(&["run", "all"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The first line of output comes when `a` is done.
    std::io::BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let pid = nix::unistd::Pid::from_raw(child.id() as i32);
    nix::sys::signal::kill(pid, nix::sys::signal::Signal::SIGINT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(contents(&work.path("out/b")) == earlier);

    let finished = contents(&work.path("out/a"));
    work.write("all/b.toml", "expr = '1d8'\ntrials = 10").ok(&["run", "all", "--resume"]);
    assert!(contents(&work.path("out/a")) == finished);
    let means: Vec<_> = work.rows("out/summary.csv").iter().map(|row| row["exact_mean"].clone()).collect();
    assert_eq!(means, ["3.5", "4.5"]);
}

#[test]
fn resume_runs_again_when_any_input_changes() {
    let work = Workdir::new();
    let scenario = "event = 'e'\nrules = 'r.rules'\ncases = 'c.csv'\nobserved = 'o.csv'\ntrials = 100\n";
    let rule = "event e { param n: 1..9; outcome face = rnd(n) }\n";
    let files = [
        ("q.toml", scenario, "title = 't'"),
        ("r.rules", rule, "# more"),
        ("c.csv", "n\n4\n", "6"),
        ("o.csv", "face\n1\n", "2"),
    ];
    for (name, text, _) in files {
        work.write(name, text);
    }
    let skips =
        |flags: &[&str]| work.ok(&[&["run", "q.toml", "--resume"], flags].concat()).contains("skipped");
    assert_eq!([skips(&[]), skips(&[])], [false, true]);
    for (name, text, more) in files {
        work.write(name, format!("{text}{more}"));
        assert_eq!([skips(&[]), skips(&[])], [false, true], "{name}");
    }
    std::fs::remove_file(work.path("out/q/distribution.csv")).unwrap();
    assert!(!skips(&[]));
    for flags in [&["--seed", "5"][..], &["--trials", "7"], &["--bom"], &["--format", "json"]] {
        assert_eq!([skips(flags), skips(flags)], [false, true], "{flags:?}");
    }
}
