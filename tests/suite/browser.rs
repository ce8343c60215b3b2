//! Lays the pages out in headless Chromium, and measures what a reader would see.

use std::process::Command;

use crate::workdir::Workdir;
use serde_json::Value;

const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--allow-file-access-from-files",
    "--dump-dom",
];
const DARK: &str = "--blink-settings=preferredColorScheme=0";
const LIGHT: &str = "--blink-settings=preferredColorScheme=1";

/// Reports on each frame, since a headless window cannot be as narrow as a phone.
const MEASURE: &str = r#"<pre></pre><script>
onload = () => document.querySelector("pre").textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
    const [page, view] = [frame.contentDocument, frame.contentWindow];
    const all = selector => [...page.querySelectorAll(selector)];
    const boxes = selector => all(selector).map(element => element.getBoundingClientRect());
    const brightness = colour => colour.match(/\d+/g).slice(0, 3).reduce((sum, part) => sum + part / 3, 0);
    const style = view.getComputedStyle(page.body);
    return {
        page: frame.getAttribute("src"),
        title: page.querySelector("h1").textContent,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        clipped: boxes("svg text").filter(box => box.left < 0 || box.right > view.innerWidth || box.height < 12).length,
        active: all("script, img, [onerror]").length,
        paper: brightness(style.backgroundColor),
        ink: brightness(style.color),
        bars: boxes("rect").map(box => box.height),
    };
}));
</script>"#;

fn is_root(dir: &Workdir) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::uid(&dir.path("").metadata().unwrap()) == 0;
    #[cfg(not(unix))]
    false
}

fn measure(dir: &Workdir, pages: &[String], width: u32, scheme: &str) -> Vec<Value> {
    let frame = |page| format!("<iframe width={width} height=800 src='out/{page}'></iframe>");
    dir.write("frames.html", pages.iter().map(frame).collect::<String>() + MEASURE);
    let output = Command::new("chromium")
        .args(FLAGS)
        .arg(scheme)
        .args(is_root(dir).then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", dir.path("profile").display()))
        .arg(dir.path("frames.html"))
        .output()
        .expect("chromium should be on the PATH");
    let dom = String::from_utf8_lossy(&output.stdout);
    let found = dom.split_once("<pre>").and_then(|split| split.1.split_once("</pre>"));
    let json = found.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr))).0;
    let measured: Vec<Value> = serde_json::from_str(&json.replace("&lt;", "<").replace("&gt;", ">")).unwrap();
    assert_eq!(measured.len(), pages.len());
    measured
}

#[test]
#[ignore = "needs Chromium"]
fn every_shipped_page_fits_a_phone_and_a_desktop_in_either_scheme() {
    let dir = Workdir::new();
    dir.ok(&[
        "run",
        concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios"),
        "--format",
        "html",
        "--trials",
        "2000",
    ]);
    let index = dir.read("out/index.html");
    let links = index.split("<a href=\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned());
    let pages: Vec<_> = links.chain(["index.html".to_owned()]).collect();
    assert!(pages.len() > 10);
    for (width, scheme) in [(390, DARK), (1200, LIGHT)] {
        for page in measure(&dir, &pages, width, scheme) {
            assert!(page["overflow"] == 0 && page["clipped"] == 0, "at {width}: {page}");
            let contrast = page["ink"].as_f64().unwrap() - page["paper"].as_f64().unwrap();
            assert!(if scheme == DARK { contrast > 150.0 } else { contrast < -150.0 }, "{page}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn bars_are_as_tall_as_their_chances_and_a_title_is_only_text() {
    let (dir, title) = (Workdir::new(), "</title><img src=x onerror=alert(1)> 'a' \"b\"");
    dir.write("s.toml", format!("title = {title:?}\nexpr = '2d6'\nmethod = 'exact'"));
    dir.ok(&["run", "s.toml", "--format", "html"]);
    let page = measure(&dir, &["s/report.html".to_owned()], 800, LIGHT).remove(0);
    assert!(page["title"] == title && page["active"] == 0, "{page}");
    let bars: Vec<_> =
        page["bars"].as_array().unwrap().iter().map(|height| height.as_f64().unwrap()).collect();
    let ways: Vec<_> = bars.iter().map(|height| (height / bars[0]).round() as u32).collect();
    assert_eq!(ways, [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]);
}
