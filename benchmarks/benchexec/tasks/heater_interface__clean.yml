format_version: "2.0"
input_files:
  - "../../hvac/heater_interface/clean.st"
  - "../../hvac/heater_interface/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
