//! The pages in a real browser.

use crate::support::{Project, run};
use crate::{examples, reports, suite, words};

/// What the browser makes of a page in a window of this width.
fn view(project: &Project, page: &str, width: u32) -> serde_json::Value {
    let probe = format!(
        "<iframe width={width} height=900 src='{page}' onload='
            const page = this.contentDocument, root = page.documentElement;
            document.body.textContent = \"@@\" + encodeURIComponent(JSON.stringify({{
                title: page.title, text: page.body.innerText, overflows: root.scrollWidth > root.clientWidth,
                links: [...page.links].map(link => link.getAttribute(\"href\")),
                marked: [...page.querySelectorAll(\"mark\")].map(mark => mark.innerText),
            }})) + \"@@\"'></iframe>"
    );
    let probe = format!("file://{}", project.write("probe.html", probe).display());
    let mut chromium =
        project.command(std::env::var_os("STC_CHROMIUM").expect("this test needs STC_CHROMIUM"));
    chromium.args(["--headless", "--no-sandbox", "--allow-file-access-from-files", "--dump-dom", &probe]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--no-first-run"]);
    let dom =
        run(chromium.arg(format!("--user-data-dir={}", project.path("profile").display()))).exits(0).stdout;
    let encoded = dom.split("@@").nth(1).expect("the probe ran");
    serde_json::from_str(&percent_encoding::percent_decode_str(encoded).decode_utf8_lossy()).expect("JSON")
}

#[test]
#[ignore = "needs STC_CHROMIUM, the path of the browser"]
fn the_pages_open_wide_and_narrow() {
    let project = examples();
    project
        .write("benchmark.yml", suite::description("ends.yaml", &[("fuse.st", false), ("absent.st", true)]));
    project.stc(&words("suite . --out out")).exits(2);
    for width in [1280, 360] {
        let index = view(&project, "out/index.html", width);
        let report = view(&project, &format!("out/{}", index["links"][0].as_str().unwrap()), width);
        assert_eq!((&index["overflows"], &report["overflows"]), (&false.into(), &false.into()));
        assert!(report["marked"][0].as_str().unwrap().contains("i < 4"));
        for phrase in
            ["VIOLATION", "scan 500,001 (2 h 46 min 40 s) never finishes", "intake.pump", "every 20 ms"]
        {
            assert!(report["text"].as_str().unwrap().contains(phrase), "{phrase}");
        }
    }
}

#[test]
#[ignore = "needs STC_CHROMIUM, the path of the browser"]
fn markup_in_a_justification_is_shown_and_not_run() {
    let report = view(&reports::with_markup(), "out/report.html", 1280);
    assert_eq!(report["title"], "VIOLATION: a<b>.st");
    assert!(report["text"].as_str().unwrap().contains("<script>document.title='ran'</script> & ]]>"));
}
