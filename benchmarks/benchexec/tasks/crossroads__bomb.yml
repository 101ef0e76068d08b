format_version: "2.0"
input_files:
  - "../../traffic/crossroads/bomb.st"
  - "../../traffic/crossroads/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
