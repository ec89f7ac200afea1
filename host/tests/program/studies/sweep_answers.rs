//! What a sweep concludes: ties, causes, silicon and strength.

use crate::common::{Folder, repeatable};
use serde_json::{Value, json};

/// Runs a command in a folder that holds its cache too, and gives its JSON and what it remarked.
fn run(folder: &Folder, line: &str) -> (Value, String) {
    let mut command = folder.plywire(format!("{line} --json"));
    let output = command.env("PLYWIRE_CACHE", folder.path("cache")).output().unwrap();
    let remarks = String::from_utf8(output.stderr).unwrap();
    (serde_json::from_slice(&output.stdout).expect(&remarks), remarks)
}

fn sweep(flags: &str) -> Value {
    run(&Folder::new(), &format!("sweep --out out --set host.hash_mb=1 {flags}")).0
}

fn column(study: &Value, name: &str) -> Vec<f64> {
    study["points"].as_array().unwrap().iter().map(|point| point[name].as_f64().unwrap()).collect()
}

fn answer(study: &Value) -> &str {
    study["answer"].as_str().unwrap()
}

const NOISY: &str =
    "--depth 3 --set chip.plies=1 --vary link.latency_us=0.5,500 --vary evaluation.weights=masters,placement";

#[test]
fn noise_names_no_winner_and_a_slow_point_gets_few_positions() {
    let study = sweep(&format!("{NOISY} --precision 0 --budget 32"));
    assert_eq!((&study["tied"], &study["reached_precision"]), (&json!([0, 1]), &json!(false)));
    assert_eq!(column(&study, "timed_positions"), [32.0, 32.0, 16.0, 16.0]);
    assert!(column(&study, "time_ratio_low")[2] > 1.5);
    assert!(answer(&study).starts_with("These are tied for best"), "{}", answer(&study));
    assert!(
        study["points"].as_array().unwrap().iter().all(|run| run["results"].as_array().unwrap().len() == 16)
    );
}

#[test]
fn a_larger_budget_goes_on_in_the_same_folder_and_another_seed_does_not() {
    let (folder, command) = (Folder::new(), format!("sweep {NOISY} --precision 0 --out out"));
    assert!(run(&folder, &format!("{command} --budget 16")).1.contains("the sweep will take about"));
    assert_eq!(column(&run(&folder, &format!("{command} --budget 32")).0, "timed_positions")[0], 32.0);
    folder.assert_refused(format!("sweep {NOISY} --seed 2 --out out"), &["different study", "positions"]);
}

#[test]
fn the_best_split_is_followed_along_another_key() {
    let folder = Folder::new();
    folder.run(
        "sweep --depth 3 --vary chip.plies=0,2 --vary link.latency_us=1,1000000 --set chip.clock_mhz=0.05 \
         --set host.job_us=0 --set host.generation_us=0 --set chip.cycles.load=0 --set chip.cycles.reply=0 \
         --out out",
    );
    let page = folder.read("out/report.html");
    let remark = "As link.latency_us goes 1, 1000000, the best chip.plies goes 0, 2.";
    assert!(page.contains(remark), "{}", &page[..3000]);
}

#[test]
fn a_key_that_changes_nothing_has_no_best_value() {
    // The host tests no move for being singular in so shallow a search.
    let study = sweep("--depth 2 --vary search.singular_margin=16,256");
    assert_eq!((&study["tied"], &study["idle_keys"]), (&json!([0, 1]), &json!(["search.singular_margin"])));
    assert!(answer(&study).starts_with("search.singular_margin changed nothing"), "{}", answer(&study));
    let beside = sweep("--depth 2 --vary search.singular_margin=16,256 --vary chip.clock_mhz=1,2");
    assert!(answer(&beside).starts_with("The best setting is chip.clock_mhz = 2: it"), "{}", answer(&beside));
}

#[test]
fn the_cheapest_of_the_tied_points_is_named() {
    let study = sweep(
        "--depth 2 --set chip.clock_mhz=10000 --set link.latency_us=0 --set link.megabytes_per_second=100000 \
                       --vary chip.count=3,1 --set chip.plies=2 --precision 100",
    );
    assert_eq!((&study["tied"], &study["cheapest"]), (&json!([0, 1]), &json!(1)));
    assert!(answer(&study).contains("The cheapest is chip.count = 1"), "{}", answer(&study));
}

#[test]
fn an_experiment_names_the_limit() {
    let machines = [
        ("chip", "chip.clock_mhz=0.1"),
        ("link", "link.latency_us=5000"),
        ("host", "host.job_us=10000"),
        ("parallelism", "chip.count=500 --set chip.clock_mhz=0.1"),
    ];
    for (limit, settings) in machines {
        let study = sweep(&format!("--depth 3 --set chip.count=2 --set chip.plies=1 --vary {settings}"));
        assert_eq!(study["limited_by"], limit, "{}", answer(&study));
        assert!(limit == "parallelism" || study["gains"][format!("{limit}_low")].as_f64().unwrap() > 1.5);
    }
}

#[test]
fn loading_a_network_is_kept_apart_from_searching() {
    let study = sweep("--machine modern --depth 2 --vary link.megabytes_per_second=10");
    let point = &study["points"][0];
    let [loading, all] = ["loading_seconds", "simulated_seconds"].map(|name| point[name].as_f64().unwrap());
    assert!(loading > 0.9 * all && 16.0 * column(&study, "typical_search_seconds")[0] <= all - loading);
    let searched = column(&study, "simulated_positions_per_second")[0] * (all - loading);
    assert_eq!(searched.round(), point["positions"]["total"].as_f64().unwrap());
}

#[test]
fn a_device_sets_the_clock_and_bars_what_does_not_fit() {
    let grid = "--depth 3 --set chip.plies=1 --set host.job_us=0 --set host.position_us=0.01 --set host.generation_us=0 \
                --set link.count=64 --vary chip.count=1,2,64 --device ecp5-85";
    let study = sweep(grid);
    let points = study["points"].as_array().unwrap();
    assert!(points.iter().all(|point| point["machine"]["chip"]["clock_mhz"] == point["cost"]["mhz"]));
    assert_eq!(points[2]["cost"]["luts"], 64 * points[0]["cost"]["luts"].as_u64().unwrap());
    assert!(points[2]["cost"]["fits"] == false && column(&study, "time_ratio")[2] < 1.0);
    assert_eq!((&study["tied"], &study["front"]), (&json!([1]), &json!([0, 1])));

    let set = sweep(&format!("{grid} --set chip.clock_mhz=500"));
    assert_eq!(set["points"][0]["machine"]["chip"]["clock_mhz"], 500.0);
    assert!(set["warnings"].to_string().contains("500 MHz that you set"));
    Folder::new().assert_refused("sweep --vary chip.count=64 --device ecp5-25 --out out", &["no point fits"]);
}

const MOVES: &str = "sweep --set host.hash_mb=1 --set chip.plies=1 --depth 2 --seconds 0.02 --judge-positions 2000 \
                     --budget 64 --vary evaluation.weights=material,placement --vary chip.clock_mhz=4,0.004";

#[test]
fn moves_in_equal_time_rank_the_points() {
    let folder = Folder::new();
    let study = run(&folder, &format!("{MOVES} --out out")).0;
    let elo = column(&study, "predicted_elo");
    assert_eq!((&study["ranked_by"], elo[2]), (&json!("predicted_elo"), 0.0));
    assert!([0, 2].contains(&study["best"].as_u64().unwrap()), "{elo:?}");
    assert!(column(&study, "predicted_elo_high")[1] < 0.0, "{elo:?}");

    let cache = std::fs::read_dir(folder.path("cache/judge")).unwrap().next().unwrap().unwrap().path();
    let answers = std::fs::read(&cache).unwrap();
    assert_eq!(repeatable(run(&folder, &format!("{MOVES} --out again")).0), repeatable(study));
    assert_eq!(std::fs::read(&cache).unwrap(), answers, "the judge was asked nothing new");
}

#[test]
fn shards_that_race_apart_merge_into_the_same_answer() {
    for command in [&format!("sweep {NOISY} --precision 0.5 --budget 64"), MOVES] {
        let folder = Folder::new();
        for shard in 1..=3 {
            let printed = run(&folder, &format!("{command} --shard {shard}/3")).0;
            folder.write(&format!("{shard}.json"), printed.to_string());
        }
        let merged = run(&folder, "merge 1.json 2.json 3.json --out merged").0;
        assert_eq!(repeatable(merged), repeatable(run(&folder, &format!("{command} --out whole")).0));
        assert_eq!(folder.read("merged/report.html"), folder.read("whole/report.html"));
    }
}
