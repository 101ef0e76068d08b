format_version: "2.0"
input_files:
  - "../../elevator/lift_door_dwell/clean.st"
  - "../../elevator/lift_door_dwell/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
