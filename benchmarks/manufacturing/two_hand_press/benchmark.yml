format_version: "0.1"
id: two_hand_press
name: "Two-hand control with a half-second window"
domain: manufacturing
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
      seeded_defect: "Letting go in the one scan after the window reads 370 ms fires the ram."
      witness: "Hold one button for exactly 38 scans, then release it."
features: [ton, one_scan_window]
