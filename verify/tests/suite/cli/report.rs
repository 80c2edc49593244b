use counterplay::internals::games::REGISTRY;
use counterplay::internals::games::plot::{Figure, Layer};

use super::programs::Folder;

#[test]
fn the_page_stands_alone_and_keeps_the_users_text_as_text() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path().join("<script>x</script>")).unwrap();
    let ran = folder.run(
        "verify --claim families-complete --case-dir '<script>x</script>' --report out/page.html",
    );
    assert_eq!(ran.status, 0, "{ran:?}");
    let page = std::fs::read_to_string(folder.path().join("out/page.html")).unwrap();
    assert!(
        page.contains("a = 6, b = 4") && page.contains("&lt;script&gt;") && page.contains("<svg")
    );
    assert!(!["<script", "src=", "url(", "href=\"h"].iter().any(|outside| page.contains(outside)));
}

#[test]
fn the_figures_show_what_their_captions_say() {
    let figures: Vec<Figure> =
        REGISTRY.iter().flat_map(|topic| topic.figures).map(|figure| figure()).collect();
    let claims = || REGISTRY.iter().flat_map(|topic| topic.claims);
    assert!(figures.iter().all(|figure| claims().any(|claim| claim.id == figure.claim)));
    let points = |id: &str, label: &str| {
        let panel =
            figures.iter().flat_map(|figure| &figure.panels).find(|panel| panel.id == id).unwrap();
        panel.layers.iter().find(|layer: &&Layer| layer.label == label).unwrap().points.clone()
    };
    assert_eq!(points("error-of-fast", "nearest double").len(), 101 * 101);
    let nans = points("error-of-post", "nan");
    assert!(!nans.is_empty() && nans.iter().all(|(p, q)| 50.0 * (q - p) > 308.0));

    let worst = |label| {
        points("error-near-one", label).iter().map(|(_, ulps)| *ulps).fold(f64::MIN, f64::max)
    };
    assert!(worst("the post") > 6.0 && worst("counterplay's fast") <= 0.5f64.log10());

    let (lost, members) =
        (points("euclid-positions", "lost"), points("euclid-positions", "family, lost"));
    assert!(members.iter().all(|member| lost.contains(member)) && 2 * members.len() < lost.len());
}
