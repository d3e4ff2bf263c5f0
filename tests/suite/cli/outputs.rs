//! Where results go: standard output, the browser, and files that other tools must read.

use std::process::Stdio;

use mvm_tests::Folder;

use super::{Output, command, project, run};

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_of_results_is_an_error() {
    for args in [&["run", ".", "-m", "Dial"][..], &["list", ".", "--json"], &["--version"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = Output::from(command(&project(), args).stdout(full).output().unwrap());
        assert_eq!(output.code, 2, "{output:?}");
        assert_eq!(output.stderr.matches("cannot write to standard output").count(), 1, "{output:?}");
    }
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&project(), &["run", ".", "-m", "Dial"]).stdout(Stdio::from(writer)).output();
    let output = Output::from(output.unwrap());
    assert!(output.code == 0 && !output.stderr.contains("error"), "{output:?}");
}

#[test]
fn the_first_browser_that_works_gets_the_page() {
    let folder = project();
    folder.write("my browser.sh", r#"printf '%s\n' "$@" > draft; mv draft opened"#);
    let mut view = command(&folder, &["view", ".", "-m", "Dial"]);
    view.env("BROWSER", "no-such-browser:false:sh 'my browser.sh' --page=%s last:true");
    assert!(!Output::from(view.output().unwrap()).stderr.contains("browser"));
    let is_open = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        folder.path().join("opened").exists()
    };
    assert!((0..1_000).any(is_open));
    let arguments = folder.read("opened");
    assert!(arguments.starts_with("--page=/") && arguments.ends_with("/Dial.html\nlast\n"), "{arguments}");
}

#[test]
fn a_chart_that_mermaid_will_refuse_says_so() {
    for (keys, is_refused) in [(499, false), (500, true)] {
        let script = format!(
            "config A {{ action abstract event static void S.Key(int n); switch StepBound = none; }}
             machine M() : A {{ {} }}",
            Vec::from_iter((0..keys).map(|key| format!("Key({key})"))).join(" | ")
        );
        let folder = Folder::with(&[("Config.cord", &script)]);
        for line in ["run . --out=m.mmd", "view . --out=m.mmd"] {
            let output = run(&folder, line);
            assert_eq!((output.code, output.stderr.contains("501 edges")), (0, is_refused), "{output:?}");
            assert_eq!(folder.read("m.mmd").contains("%% the chart has 501 edges"), is_refused);
        }
    }
}
