format_version: "0.1"
id: crossroads
name: "Traffic lights with an all-red clearance"
domain: traffic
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
      seeded_defect: "A bus at the end of the side road's amber skips the clearance."
      witness: "Go once round the phases, with bus and no side_waiting as the amber ends."
features: [ton, state_machine]
