format_version: "2.0"
input_files:
  - "../../building_automation/airlock_keypad/clean.st"
  - "../../building_automation/airlock_keypad/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
