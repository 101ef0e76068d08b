format_version: "2.0"
input_files:
  - "../../water_treatment/tank_strapping/clean.st"
  - "../../water_treatment/tank_strapping/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
