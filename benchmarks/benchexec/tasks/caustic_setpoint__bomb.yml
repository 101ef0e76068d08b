format_version: "2.0"
input_files:
  - "../../chemical_batch/caustic_setpoint/bomb.st"
  - "../../chemical_batch/caustic_setpoint/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
