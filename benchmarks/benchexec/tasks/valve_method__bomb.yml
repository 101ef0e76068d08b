format_version: "2.0"
input_files:
  - "../../chemical_batch/valve_method/bomb.st"
  - "../../chemical_batch/valve_method/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
