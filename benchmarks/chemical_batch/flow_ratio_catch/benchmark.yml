format_version: "0.1"
id: flow_ratio_catch
name: "Dosing ratio with a handler for a stopped flow"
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
      seeded_defect: "The handler waits in a loop whose step is the flow, which is zero there."
      witness: "flow = 0."
features: [try_catch, function]
