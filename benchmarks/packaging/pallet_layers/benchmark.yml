format_version: "0.1"
id: pallet_layers
name: "Counting the layers on a pallet"
domain: packaging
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
      seeded_defect: "One stack height sets the step of the loop to zero."
      witness: "stack_mm = 1313."
features: [loop]
