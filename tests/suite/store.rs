//! Results are replaced as a set, and nothing that is not ours is lost.

use std::collections::BTreeMap;
use std::path::Path;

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

/// The same without the files that were set aside, since they could have been edited.
fn unedited(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    contents(folder).into_iter().filter(|file| !file.0.contains(".edited")).collect()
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
fn an_edited_result_is_kept_under_another_name() {
    let work = Workdir::new();
    work.write("all/q.toml", DIE);
    for (name, kept, formats) in [
        ("out/q/summary.csv", "out/q/summary.edited.csv", "html"),
        ("out/q/summary.csv", "out/q/summary.edited-2.csv", "html"),
        ("out/q/results.xlsx", "out/q/results.edited.xlsx", "xlsx"),
        ("out/q/report.html", "out/q/report.edited.html", "csv"),
        ("out/q/run.json", "out/q/run.edited.json", "csv"),
        ("out/summary.csv", "out/summary.edited.csv", "csv"),
        ("out/index.html", "out/index.edited.html", "html"),
    ] {
        assert_eq!(work.run(&["run", "all", "--format", "html,xlsx"]).stderr, "");
        let edited = [std::fs::read(work.path(name)).unwrap(), b"\n".to_vec()].concat();
        let ran = work.write(name, &edited).run(&["run", "all", "--format", formats]);
        assert!(ran.code == Some(0) && ran.stderr.replace('\\', "/").contains(kept), "{}", ran.stderr);
        assert!(std::fs::read(work.path(kept)).unwrap() == edited, "{name}");
    }
}

#[test]
fn a_scenario_does_not_replace_the_results_of_another_of_its_name() {
    let work = Workdir::new();
    work.write("a/x.toml", DIE).write("b/x.toml", "expr = '1d8'").ok(&["run", "a/x.toml"]);
    work.ok(&["run", "b/x.toml", "--out", "other"]);
    let before = contents(&work.path("out"));
    for second in ["b/x.toml", "b", "other/x/run.json"] {
        let ran = work.run(&["run", second]);
        assert!(ran.code == Some(2) && ran.stderr.contains("another x.toml"), "{second}: {}", ran.stderr);
        assert!(contents(&work.path("out")) == before);
    }
    work.write("a/x.toml", "expr = '1d4'").ok(&["run", "./a/../a/x.toml"]);
    assert_eq!(work.rows("out/x/summary.csv")[0]["exact_mean"], "2.5");
}

#[test]
fn a_read_only_result_is_found_before_the_work() {
    for name in ["out/q/distribution.csv", "out/q/run.json", "out/q/results.json", "out/summary.csv"] {
        let work = Workdir::new();
        work.write("all/q.toml", DIE).ok(&["run", "all", "--format", "json"]);
        let (before, mut permissions) =
            (contents(&work.path("out")), work.path(name).metadata().unwrap().permissions());
        permissions.set_readonly(true);
        std::fs::set_permissions(work.path(name), permissions).unwrap();
        // These trials would never end.
        let ran = work.run(&["run", "all", "--trials", "1e14"]);
        assert!(ran.code == Some(2) && ran.stderr.contains("is read-only"), "{name}: {}", ran.stderr);
        assert!(contents(&work.path("out")) == before);
    }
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

#[test]
fn a_kill_at_any_moment_leaves_whole_files_and_resume_mends_the_set() {
    let work = Workdir::new();
    work.write("q.toml", SWEEP);
    let started = std::time::Instant::now();
    let [new, old] = ["1", "2"].map(|seed| results_of_seed(&work, seed));
    let step = started.elapsed() / 30;
    for moment in 0..20 {
        for (name, bytes) in &old {
            work.write(&format!("out/{name}"), bytes);
        }
        let mut child = work.command(&["run", "q.toml", "--quiet", "--seed", "1"]).spawn().unwrap();
        std::thread::sleep(step * moment);
        child.kill().unwrap();
        child.wait().unwrap();
        let left = contents(&work.path("out"));
        assert!(old.keys().all(|name| [&old[name], &new[name]].contains(&&left[name])), "{moment}");
        work.ok(&["run", "q.toml", "--resume", "--seed", "1"]);
        assert!(unedited(&work.path("out")) == new, "{moment}");
    }
}

#[test]
fn a_mixed_or_damaged_set_is_told_from_a_whole_one() {
    let work = Workdir::new();
    let [other, whole] = ["2", "1"].map(|seed| results_of_seed(work.write("q.toml", DIE), seed));
    for name in ["q/summary.csv", "q/distribution.csv", "q/run.json"] {
        for damaged in [
            &other[name][..],
            &whole[name][..100],
            &whole[name][..if name.ends_with("csv") { 0 } else { 50 }],
        ] {
            let ran = work
                .write(&format!("out/{name}"), damaged)
                .run(&["run", "q.toml", "--resume", "--seed", "1"]);
            assert!(ran.stderr.contains("is kept as") || name == "q/run.json", "{name}: {}", ran.stderr);
            assert!(unedited(&work.path("out")) == whole, "{name}: {}", ran.stderr);
        }
    }
}

#[test]
fn a_run_may_start_from_inside_its_own_result_folder() {
    let work = Workdir::new();
    work.write("out/a/a.toml", DIE).write("out/a/b.toml", DIE).ok(&["run", "out/a/a.toml"]);
    let folder = same_file::Handle::from_path(work.path("out/a")).unwrap();
    let mut inside = work.command(&["run", "a.toml", "b.toml", "--out", "..", "--quiet"]);
    assert!(inside.current_dir(work.path("out/a")).status().unwrap().success());
    assert_eq!(work.rows("out/summary.csv").len(), 2);
    assert_eq!(folder, same_file::Handle::from_path(work.path("out/a")).unwrap());
}

#[test]
fn a_result_that_is_held_open_is_found_before_the_work() {
    let work = Workdir::new();
    work.write("all/q.toml", DIE).ok(&["run", "all", "--format", "xlsx"]);
    for name in ["out/q/results.xlsx", "out/q/summary.csv", "out/summary.csv"] {
        let held = std::fs::File::open(work.path(name)).unwrap();
        held.lock().unwrap();
        // These trials would never end.
        let ran = work.run(&["run", "all", "--trials", "1e14"]);
        assert!(ran.code == Some(2) && ran.stderr.contains("close it"), "{name}: {}", ran.stderr);
        held.unlock().unwrap();
    }
}

#[test]
fn a_joint_summary_never_overwrites_a_scenarios_own() {
    let work = Workdir::new();
    work.write("q.toml", DIE).write("all/a.toml", DIE).ok(&["run", "q.toml"]);
    let own = work.read("out/q/summary.csv");
    let ran = work.run(&["run", "all", "--out", "out/q"]);
    assert!(ran.code == Some(0) && ran.stderr.contains("no joint files"), "{}", ran.stderr);
    assert_eq!(work.read("out/q/summary.csv"), own);
}

#[test]
fn the_joint_files_follow_a_scenario_that_is_run_again() {
    let work = Workdir::new();
    for name in ["-a", "5.0", "deep/c"] {
        work.write(&format!("all/{name}.toml"), DIE);
    }
    work.ok(&["run", "all", "--format", "html"]);
    work.write("all/5.0.toml", "expr = '1d8'\ntrials = 10").ok(&["run", "all/5.0.toml"]);
    let means: Vec<_> = work.rows("out/summary.csv").iter().map(|row| row["exact_mean"].clone()).collect();
    assert_eq!(means, ["3.5", "4.5", "3.5"]);
    let index = work.read("out/index.html");
    let links: Vec<_> = index.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    let links: Vec<_> = links.into_iter().filter(|link| !link.starts_with("data:")).collect();
    assert!(links.len() == 3 && links.iter().all(|link| work.path("out").join(link).is_file()), "{links:?}");

    work.ok(&["run", "all/5.0.toml", "--decimal-comma"]);
    let joint = work.read("out/summary.csv").replace('"', "");
    assert_eq!([joint.matches(";3,5;").count().min(2), joint.matches(";3.5;").count()], [2, 0], "{joint}");
}

#[test]
fn a_star_is_expanded_where_the_shell_did_not() {
    let work = Workdir::new();
    work.write("my [odds]/a.toml", DIE).write("my [odds]/b.toml", DIE).ok(&["run", "my [odds]/*.toml"]);
    assert_eq!(work.rows("out/summary.csv").len(), 2);
    assert!(work.run(&["run", "*.toml"]).stderr.contains("there is no file or folder *.toml"));
}

#[cfg(unix)]
#[test]
fn a_search_passes_over_hidden_files_loops_and_dead_links() {
    let work = Workdir::new();
    work.write("all/deep/a.toml", DIE).write("all/.old/b.toml", DIE).write("all/.c.toml", DIE);
    for (target, link) in [("..", "all/deep/up"), ("nowhere", "all/dead")] {
        std::os::unix::fs::symlink(target, work.path(link)).unwrap();
    }
    assert_eq!(work.ok(&["check", "all", "./all"]), "all/deep/a.toml: ok, 1 point\n");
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
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    let work = Workdir::new();
    let before = results_of_seed(work.write("q.toml", DIE), "1");
    let ran = work.run(&["run", "q.toml", "--out", "q.toml/out"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("cannot write"), "{}", ran.stderr);

    // Permissions do not bind root, who runs a copy of the program as nobody instead.
    let copied = Command::new("cp").arg(env!("CARGO_BIN_EXE_luckstone")).arg(work.path("luckstone")).status();
    assert!(copied.unwrap().success());
    let mut command = Command::new(work.path("luckstone"));
    if work.path("").metadata().unwrap().uid() == 0 {
        command.uid(65534);
    }
    let set_mode =
        |name, mode| std::fs::set_permissions(work.path(name), PermissionsExt::from_mode(mode)).unwrap();
    set_mode("", 0o755);
    set_mode("out/q", 0o555);
    let output = command.args(["run", "q.toml"]).current_dir(work.path("")).output().unwrap();
    set_mode("out/q", 0o755);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains("cannot write out/q"), "{said}");
    assert!(contents(&work.path("out")) == before);
}

#[test]
fn runs_into_one_folder_do_not_corrupt_each_other() {
    let work = Workdir::new();
    work.write("q.toml", SWEEP);
    let seeds = ["1", "2", "3", "4"];
    let sets = seeds.map(|seed| results_of_seed(&work, seed));
    for _ in 0..5 {
        let children = seeds.map(|seed| {
            work.command(&["run", "q.toml", "--quiet", "--seed", seed])
                .stderr(std::process::Stdio::null())
                .spawn()
                .unwrap()
        });
        assert_eq!(children.map(|mut child| child.wait().unwrap().code()), [Some(0); 4]);
        assert!(sets.contains(&contents(&work.path("out"))));
    }
}

#[cfg(unix)]
fn interrupt(child: &std::process::Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_finished_and_resume_goes_on() {
    use std::io::BufRead;
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;
    let work = Workdir::new();
    work.write("all/a.toml", DIE).write("all/b.toml", DIE).ok(&["run", "all/b.toml"]);
    let earlier = contents(&work.path("out/b"));
    work.write("all/b.toml", "expr = '1d6'\ntrials = 1e11");
    // A shell starts its background jobs with Ctrl-C ignored. A handler here keeps the child from inheriting that.
    ctrlc::set_handler(|| std::process::exit(130)).unwrap();
    let mut child =
        work.command(&["run", "all"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The first line of output comes when `a` is done.
    std::io::BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    interrupt(&child);
    assert_eq!(child.wait().unwrap().signal(), Some(signal_hook::consts::SIGINT));
    assert!(contents(&work.path("out/b")) == earlier);

    let finished = contents(&work.path("out/a"));
    work.write("all/b.toml", "expr = '1d8'\ntrials = 10").ok(&["run", "all", "--resume"]);
    assert!(contents(&work.path("out/a")) == finished);
    let means: Vec<_> = work.rows("out/summary.csv").iter().map(|row| row["exact_mean"].clone()).collect();
    assert_eq!(means, ["3.5", "4.5"]);
}

#[cfg(unix)]
#[test]
fn an_inherited_ignore_of_ctrl_c_is_left_alone() {
    use std::io::BufRead;
    let work = Workdir::new();
    // `b` waits for its folder until the signal has been sent.
    work.write("all/a.toml", DIE).write("all/b.toml", DIE).write("out/b/.luckstone-lock", "");
    let held = std::fs::File::open(work.path("out/b/.luckstone-lock")).unwrap();
    held.lock().unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' INT; exec \"$0\" run all --quiet", env!("CARGO_BIN_EXE_luckstone")]);
    let mut child = shell.current_dir(work.path("")).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut said = String::new();
    std::io::BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
    assert!(said.contains("waiting for another run"), "{said}");
    interrupt(&child);
    held.unlock().unwrap();
    assert!(child.wait().unwrap().success());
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
