format_version: "2.0"
input_files:
  - "../../manufacturing/carousel_jump/clean.st"
  - "../../manufacturing/carousel_jump/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
