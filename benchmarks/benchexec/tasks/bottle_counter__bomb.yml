format_version: "2.0"
input_files:
  - "../../packaging/bottle_counter/bomb.st"
  - "../../packaging/bottle_counter/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
