format_version: "2.0"
input_files:
  - "../../motor_control/star_delta_gap/bomb.st"
  - "../../motor_control/star_delta_gap/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
