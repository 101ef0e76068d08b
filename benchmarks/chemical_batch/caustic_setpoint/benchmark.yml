format_version: "0.1"
id: caustic_setpoint
name: "Caustic dosing with a clamped setpoint"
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
      seeded_defect: "After 250,000 scans, a batch code that matches the setpoint bypasses the clamp."
      witness: "Wait 250,000 scans; then setpoint = 1007 and batch_code = 915234, for instance."
features: [fuse, rare_value]
