format_version: "2.0"
input_files:
  - "../../manufacturing/two_hand_press/bomb.st"
  - "../../manufacturing/two_hand_press/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
