format_version: "2.0"
input_files:
  - "../../chemical_batch/day_tank/bomb.st"
  - "../../chemical_batch/day_tank/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
