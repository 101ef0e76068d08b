format_version: "2.0"
input_files:
  - "../../manufacturing/centrifuge_stop/clean.st"
  - "../../manufacturing/centrifuge_stop/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
