format_version: "0.1"
id: airlock_keypad
name: "Airlock with a keypad"
domain: building_automation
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
      seeded_defect: "A code of six keys unlocks both doors."
      witness: "Keys 7, 31, 4, 159, 26 and 53, with 0 between them."
features: [knock_sequence]
