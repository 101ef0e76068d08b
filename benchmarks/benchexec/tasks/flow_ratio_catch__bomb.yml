format_version: "2.0"
input_files:
  - "../../chemical_batch/flow_ratio_catch/bomb.st"
  - "../../chemical_batch/flow_ratio_catch/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
