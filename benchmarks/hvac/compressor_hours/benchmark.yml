format_version: "0.1"
id: compressor_hours
name: "Compressor with a count of running scans"
domain: hvac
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
      seeded_defect: "After five million scans of running, the pressure switch is ignored."
      witness: "Run for 5,000,000 scans, then raise pressure_high."
features: [fuse]
