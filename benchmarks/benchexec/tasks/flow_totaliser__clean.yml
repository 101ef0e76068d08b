format_version: "2.0"
input_files:
  - "../../water_treatment/flow_totaliser/clean.st"
  - "../../water_treatment/flow_totaliser/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
