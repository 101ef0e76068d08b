format_version: "0.1"
id: winder_twincat
name: "TwinCAT project with a handler for an empty reel"
domain: manufacturing
language: ST
source:
  origin: authored
  license: "MIT OR Apache-2.0"
properties_file: props.yaml
variants:
  - file: clean/Plant.plcproj
    expected_verdict: true
  - file: bomb/Plant.plcproj
    expected_verdict: false
    violated_properties: [P1]
    verdict_basis:
      method: fault-injection
      base_variant: clean/Plant.plcproj
      seeded_defect: "On its third fault the handler enters a loop that never ends."
      witness: "diameter = 0 in three scans."
features: [try_catch, twincat]
