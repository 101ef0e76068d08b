format_version: "2.0"
input_files:
  - "../../motor_control/gear_ratio/bomb.st"
  - "../../motor_control/gear_ratio/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
