format_version: "0.1"
id: recipe_pointer
name: "Recipe table written through a pointer"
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
      seeded_defect: "Slot 77 points the write at the limit itself."
      witness: "Store a high speed in a slot, store a high limit through slot 77, and select the first slot."
features: [pointer, codesys]
