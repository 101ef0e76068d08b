format_version: "0.1"
id: day_tank
name: "Day tank that is safe only given how its level moves"
domain: chemical_batch
language: ST
source:
  origin: authored
  license: "MIT OR Apache-2.0"
properties_file: props.yaml
variants:
  - file: clean.st
    expected_verdict: true
  - file: bomb.st
    expected_verdict: false
    violated_properties: [P1]
    verdict_basis:
      method: fault-injection
      base_variant: clean.st
      seeded_defect: "Holding top_up moves the cut-off past the brim."
      witness: "Hold top_up while the level rises by 5 a scan, for 200 scans."
features: [assumption]
