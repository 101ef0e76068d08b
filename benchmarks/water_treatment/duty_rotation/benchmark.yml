format_version: "0.1"
id: duty_rotation
name: "Duty and standby pumps that swap at each stop"
domain: water_treatment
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
    violated_properties: [P2]
    verdict_basis:
      method: fault-injection
      base_variant: clean.st
      seeded_defect: "Rotation stops at pump A's 40,000th start."
      witness: "80,000 rising edges of demand."
features: [f_trig, related_counters]
