format_version: "0.1"
id: flow_totaliser
name: "Totaliser that carries litres into cubic metres"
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
    violated_properties: [P1]
    verdict_basis:
      method: fault-injection
      base_variant: clean.st
      seeded_defect: "At full flow the register does not roll over."
      witness: "pulses = 255 for 128,502 scans."
features: [overflow, fuse]
