format_version: "0.1"
id: sump_alarm
name: "Sump alarm that must sound in time"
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
      seeded_defect: "Each start of the pump restarts the delay."
      witness: "Hold float_high, and start the pump between one and four seconds later."
features: [ton, response]
