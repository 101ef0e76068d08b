format_version: "0.1"
id: centrifuge_stop
name: "Controlled stop of a centrifuge"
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
      seeded_defect: "A start in the last scan of braking cancels the stop."
      witness: "Start, touch stop, and hold start."
features: [tof, latched_response]
