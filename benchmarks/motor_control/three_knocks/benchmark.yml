format_version: "0.1"
id: three_knocks
name: "Reversing conveyor with three ways past its interlock"
domain: motor_control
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
      seeded_defect: "Three separate conditions close both contactors."
      witness: "jog AND maintenance AND NOT guard_closed; speed = -1234; jog with a recipe from 200 to 203."
features: [interlock]
