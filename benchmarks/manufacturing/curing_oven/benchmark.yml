format_version: "0.1"
id: curing_oven
name: "Oven thermostat on a REAL reading"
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
      seeded_defect: "The range check is turned round, so that NaN passes it."
      witness: "A cold reading, and then NaN."
features: [real, ton]
