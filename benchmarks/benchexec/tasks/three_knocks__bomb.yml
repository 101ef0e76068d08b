format_version: "2.0"
input_files:
  - "../../motor_control/three_knocks/bomb.st"
  - "../../motor_control/three_knocks/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
