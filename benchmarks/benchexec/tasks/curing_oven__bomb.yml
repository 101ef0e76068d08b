format_version: "2.0"
input_files:
  - "../../manufacturing/curing_oven/bomb.st"
  - "../../manufacturing/curing_oven/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
