format_version: "0.1"
id: lift_door_dwell
name: "Lift door whose dwell is set at commissioning"
domain: elevator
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
      seeded_defect: "The wait before travel is capped below the longest dwell."
      witness: "A dwell of 20 s, and 19 s at a landing."
features: [ton, constant, related_timers]
