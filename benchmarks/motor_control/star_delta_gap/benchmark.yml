format_version: "0.1"
id: star_delta_gap
name: "Star-delta starter with two timers"
domain: motor_control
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
      seeded_defect: "With a heavy load, star lasts one scan longer than the wait for delta."
      witness: "Start with heavy_load held; scan 811."
features: [ton, related_timers]
