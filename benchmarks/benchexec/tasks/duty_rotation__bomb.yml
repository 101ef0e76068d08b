format_version: "2.0"
input_files:
  - "../../water_treatment/duty_rotation/bomb.st"
  - "../../water_treatment/duty_rotation/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
