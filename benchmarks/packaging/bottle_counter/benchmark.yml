format_version: "0.1"
id: bottle_counter
name: "Bottle counter with a guarded capper"
domain: packaging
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
      seeded_defect: "While the count of crates is 750, the door switch is bypassed."
      witness: "18,000 rising edges of bottle, with the door open at the last."
features: [r_trig, ctu, edge_counter]
